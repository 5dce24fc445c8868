package llm

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"featlens/internal/llm/llmtest"
)

// The expected requests are those that openai-go 3.111.0 and anthropic-sdk-go 2.27.0 send for the same calls.
func mustHaveSent(t *testing.T, server *llmtest.Server, path, body string, headers map[string]string) {
	t.Helper()
	sent := server.Requests()[0]
	var got, want any
	if json.Unmarshal([]byte(sent.Body), &got) != nil || json.Unmarshal([]byte(body), &want) != nil || !cmp.Equal(got, want) || sent.Path != path {
		t.Errorf("%s got %s, want %s to get %s", sent.Path, sent.Body, path, body)
	}
	headers["Content-Type"], headers["Accept"] = "application/json", "application/json"
	for name, value := range headers {
		if got := strings.Join(sent.Header.Values(name), ","); got != value {
			t.Errorf("the header %s is %q, want %q", name, got, value)
		}
	}
}

var conversation = Request{System: "Be brief.", Turns: []string{"a < b", "No.", "Why?"}, MaxTokens: 20}

func TestTheRequestToOpenAI(t *testing.T) {
	t.Setenv("OPENAI_ORG_ID", "org")
	t.Setenv("OPENAI_PROJECT_ID", "project")
	client, server := scripted(t, "openai", Options{}, step{Text: "hi"})
	if _, err := client.Ask(t.Context(), conversation); err != nil {
		t.Fatal(err)
	}
	mustHaveSent(t, server, "/chat/completions", `{"model": "m", "max_tokens": 20, "temperature": 0, "messages": [
		{"role": "system", "content": "Be brief."}, {"role": "user", "content": "a < b"},
		{"role": "assistant", "content": "No."}, {"role": "user", "content": "Why?"}]}`,
		map[string]string{"Authorization": "Bearer " + key, "OpenAI-Organization": "org", "OpenAI-Project": "project"})
}

func TestTheRequestToAnthropic(t *testing.T) {
	for _, variable := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		clearEnv(t)
		server := llmtest.Script(t, step{Text: "hi"})
		t.Setenv("ANTHROPIC_BASE_URL", server.URL+"/gateway/")
		t.Setenv("OPENAI_ORG_ID", "org")
		t.Setenv(variable, key)
		client, err := New("anthropic/m", Options{})
		if err == nil {
			_, err = client.Ask(t.Context(), conversation)
		}
		if err != nil {
			t.Fatal(err)
		}
		mustHaveSent(t, server, "/gateway/v1/messages", `{"model": "m", "max_tokens": 20, "temperature": 0,
			"system": [{"type": "text", "text": "Be brief."}], "messages": [{"role": "user", "content": [{"type": "text", "text": "a < b"}]},
			{"role": "assistant", "content": [{"type": "text", "text": "No."}]}, {"role": "user", "content": [{"type": "text", "text": "Why?"}]}]}`,
			map[string]string{"Authorization": "Bearer " + key, "Anthropic-Version": "2026-10-21", "OpenAI-Organization": ""})
	}
}

func TestTheRequestToAnEmbedder(t *testing.T) {
	clearEnv(t)
	server := llmtest.Script(t, step{Body: `{"data": [{"embedding": [1]}]}`})
	t.Setenv("FEATLENS_EMBED_URL", strings.Replace(server.URL, "://", "://a:b@", 1)+"/v1/embeddings")
	t.Setenv("FEATLENS_EMBED_MODEL", "m")
	embedder, err := embedderFromEnv()
	if err == nil {
		_, err = embedder.embedFirst(t.Context(), []string{"a"})
	}
	if err != nil {
		t.Fatal(err)
	}
	mustHaveSent(t, server, "/v1/embeddings", `{"model": "m", "input": ["a "], "encoding_format": "float"}`, map[string]string{"Authorization": "Basic YTpi"})
}

func TestWhatIsTriedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		first      step
		isRepeated bool
	}{
		"a server's timeout":     {step{Status: 408}, true},
		"a conflict":             {step{Status: 409}, true},
		"overload":               {step{Status: 529}, true},
		"a lost connection":      {step{Text: "hi", Drop: true}, true},
		"a wait in milliseconds": {step{Status: 429, RetryAfter: "3600", Header: http.Header{"Retry-After-Ms": {"1"}}}, true},
		"a wait that is over":    {step{Status: 503, RetryAfter: "Mon, 02 Jan 2006 15:04:05 GMT"}, true},
		"a wait in words":        {step{Status: 503, RetryAfter: "soon"}, true},
		"advice to retry":        {step{Status: 400, Header: http.Header{"X-Should-Retry": {"true"}}}, true},
		"advice not to":          {step{Status: 500, Header: http.Header{"X-Should-Retry": {"false"}}}, false},
		"a bad request":          {step{Status: 400}, false},
		"a redirect":             {step{Status: 307, Header: http.Header{"Location": {"/elsewhere"}}}, false},
	} {
		for _, provider := range providers {
			t.Run(provider+"/"+name, func(t *testing.T) {
				client, server := scripted(t, provider, Options{}, c.first, step{Text: "hi"})
				_, err := client.Ask(t.Context(), hello)
				requests := server.Requests()
				if (err == nil) != c.isRepeated || (len(requests) == 2) != c.isRepeated || requests[len(requests)-1].Body != requests[0].Body {
					t.Errorf("got %v after %d requests", err, len(requests))
				}
			})
		}
	}
}
