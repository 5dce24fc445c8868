package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// endpoint is a server, and the variables that chose it.
type endpoint struct {
	variable, keyVariable string
	// url is empty for the provider's own.
	url, key string
	// isToken is set for a key that is sent as a bearer token where that isn't usual.
	isToken bool
	timeout time.Duration
}

func (e *endpoint) isConfigured() bool { return e.url != "" || e.key != "" }

func (e *endpoint) check() error {
	e.url, e.key = strings.TrimSpace(e.url), strings.TrimSpace(e.key)
	if parsed, err := url.Parse(e.url); e.url != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%s is not a URL; give one such as http://localhost:8080/v1", e.variable)
	}
	return nil
}

// httpClient follows no redirect, which could carry the key and the code elsewhere.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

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
			s = strings.ReplaceAll(s, secret, "<hidden>")
		}
	}
	return s
}

// refusal is a server's error.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("%d %s: %s", r.status, http.StatusText(r.status), r.message)
}

func (r *refusal) isBadRequest() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

// refusalIn turns an SDK's error into a refusal if the server sent one. It goes
// by the response, since compatible servers shape their errors in many ways.
func refusalIn(response *http.Response, err error) error {
	if err == nil || response == nil || response.StatusCode < http.StatusMultipleChoices {
		return err
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return &refusal{response.StatusCode, strings.Join(strings.Fields(string(body)), " ")}
}

// explain gives an error its cause and remedy. It doesn't wrap the SDK's error,
// which holds the request and so the key.
func (e *endpoint) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	remedy := "check that the server is running and that " + e.variable + " names it"
	var refused *refusal
	var failed *url.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the model timed out after %v; allow it longer with --timeout, or use a faster one", e.timeout)
	case errors.As(err, &failed):
		err = failed.Err // The URL may hold a password.
	case !errors.As(err, &refused):
	case refused.status == http.StatusUnauthorized || refused.status == http.StatusForbidden:
		remedy = "check " + e.keyVariable
	case refused.status == http.StatusTooManyRequests:
		remedy = "the rate limit outlasted several retries, so wait and try again"
	case refused.status >= http.StatusInternalServerError:
		remedy = "it failed several times, so look at its log or try later"
	default:
		remedy = "check the model's name, its limits and " + e.variable
	}
	const longest = 600
	message := e.withoutKey(err.Error())
	return fmt.Errorf("the model's server: %s; %s", strings.ToValidUTF8(message[:min(len(message), longest)], ""), remedy)
}
