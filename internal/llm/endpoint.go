package llm

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"featlens/internal/text"
)

// endpoint is a server, and the variables that chose it.
type endpoint struct {
	urlVariable, keyVariable string
	// url is empty for the provider's own.
	url, key string
	timeout  time.Duration
	// isEmbedder is set where the flags for a language model are no remedy.
	isEmbedder bool
}

func endpointFromEnv(urlVariable, keyVariable string) endpoint {
	return endpoint{
		urlVariable: urlVariable, url: strings.TrimSpace(os.Getenv(urlVariable)),
		keyVariable: keyVariable, key: strings.TrimSpace(os.Getenv(keyVariable)),
	}
}

func (e *endpoint) isConfigured() bool { return e.url != "" || e.key != "" }

func (e *endpoint) checkURL() error {
	parsed, err := url.Parse(e.url)
	if e.url != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%s is not a URL; give one such as http://localhost:8080/v1", e.urlVariable)
	}
	return nil
}

// shortestKey spares placeholders such as "x" or "ollama", which local servers
// are given and which also occur in ordinary text.
const shortestKey = 8

func (e *endpoint) withoutKey(s string) string {
	secrets := []string{e.key}
	if parsed, err := url.Parse(e.url); err == nil {
		password, _ := parsed.User.Password()
		secrets = append(secrets, parsed.User.String(), password, parsed.RawQuery)
	}
	for _, secret := range secrets {
		if len(secret) >= shortestKey {
			s = strings.ReplaceAll(s, secret, text.Hidden)
		}
	}
	return s
}
