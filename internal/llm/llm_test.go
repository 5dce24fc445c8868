package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"featlens/internal/llm/llmtest"
)

const key = "a-key-that-must-not-show"

func clearEnv(t *testing.T) {
	for _, name := range []string{
		"FEATLENS_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
		"FEATLENS_EMBED_URL", "FEATLENS_EMBED_MODEL", "FEATLENS_EMBED_KEY",
	} {
		t.Setenv(name, "")
	}
}

var hello = Request{System: "Be brief.", Messages: []Message{{User, "Hello"}}, MaxTokens: 20}

func TestRepliesAndFaults(t *testing.T) {
	type step = llmtest.Step
	counted := Usage{100, 10}
	for name, c := range map[string]struct {
		steps    []step
		want     Reply
		failure  string
		requests int
	}{
		"reply":          {[]step{{Text: "hi"}}, Reply{Text: "hi", Usage: counted}, "", 1},
		"no usage":       {[]step{{Text: "hi", NoUsage: true}}, Reply{Text: "hi"}, "", 1},
		"empty":          {[]step{{}}, Reply{Usage: counted}, "", 1},
		"truncated":      {[]step{{Text: "h", Truncated: true}}, Reply{"h", true, counted}, "", 1},
		"429 then 500":   {[]step{{Status: 429}, {Status: 500}, {Text: "hi"}}, Reply{Text: "hi", Usage: counted}, "", 3},
		"always 429":     {[]step{{Status: 429}}, Reply{}, "rate limit", 4},
		"always 500":     {[]step{{Status: 500, Text: "out of memory"}}, Reply{}, "out of memory", 4},
		"echoed key":     {[]step{{Status: 401, Text: "bad key " + key}}, Reply{}, "_API_KEY", 1},
		"stall":          {[]step{{Stall: true}}, Reply{}, "timed out", 1},
		"no temperature": {[]step{{Status: 400, Text: "'temperature' is not supported"}, {Text: "hi"}}, Reply{Text: "hi", Usage: counted}, "", 2},
	} {
		for _, provider := range []string{"openai", "anthropic"} {
			t.Run(provider+"/"+name, func(t *testing.T) {
				clearEnv(t)
				server := llmtest.Script(t, c.steps...)
				t.Setenv(strings.ToUpper(provider)+"_BASE_URL", server.URL)
				t.Setenv(strings.ToUpper(provider)+"_API_KEY", key)
				options := Options{}
				if c.steps[0].Stall {
					options.Timeout = time.Second
				}
				client, err := New(provider+"/m", options)
				if err != nil {
					t.Fatal(err)
				}
				reply, err := client.Complete(context.Background(), hello)
				if reply != c.want || (err != nil) != (c.failure != "") || !strings.Contains(fmt.Sprint(err), c.failure) || strings.Contains(fmt.Sprint(err), key) {
					t.Errorf("got %+v and %v, want %+v and %q", reply, err, c.want, c.failure)
				}
				requests := server.Requests()
				if len(requests) != c.requests || !strings.Contains(fmt.Sprint(requests[0].Header), key) {
					t.Fatalf("the server got %d requests, want %d with the key", len(requests), c.requests)
				}
				if sent := strings.Contains(requests[len(requests)-1].Body, `"temperature":0`); sent == (name == "no temperature") {
					t.Errorf("the last request was %s", requests[len(requests)-1].Body)
				}
			})
		}
	}
}

func TestABareNameGoesToTheBaseURLWithNoOtherKey(t *testing.T) {
	clearEnv(t)
	server := llmtest.Script(t, llmtest.Step{Status: 400, Text: "use 'max_completion_tokens' instead"}, llmtest.Step{Text: "hi"})
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Setenv("ANTHROPIC_API_KEY", key)
	client, err := New("org/claude-like", Options{})
	if err == nil {
		_, err = client.Complete(context.Background(), hello)
	}
	if err != nil {
		t.Fatal(err)
	}
	last := server.Requests()[1]
	if last.Path != "/v1/chat/completions" || !strings.Contains(last.Body, `"org/claude-like"`) || !strings.Contains(last.Body, "max_completion_tokens") ||
		strings.Contains(fmt.Sprint(last.Header), key) {
		t.Errorf("the request was %+v", last)
	}
}

func TestNothingConfigured(t *testing.T) {
	clearEnv(t)
	for _, model := range []string{"", "gpt", "openai/gpt", "anthropic/claude"} {
		if _, err := New(model, Options{}); !errors.Is(err, ErrNotConfigured) {
			t.Errorf("New(%q) gives %v", model, err)
		}
	}
	t.Setenv("OPENAI_API_KEY", key)
	if embedder, err := EmbedderFromEnv(); embedder != nil || err != nil {
		t.Errorf("a chat key chose an embedder: %v", err)
	}
}

func TestCancelling(t *testing.T) {
	clearEnv(t)
	ctx, cancel := context.WithCancel(context.Background())
	t.Setenv("OPENAI_BASE_URL", llmtest.Serve(t, func(int, llmtest.Received) llmtest.Step {
		cancel()
		return llmtest.Step{Stall: true}
	}).URL)
	client, _ := New("m", Options{})
	if _, err := client.Complete(ctx, hello); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEmbedderOrdersAndChecksVectors(t *testing.T) {
	for answer, want := range map[string]string{
		`[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]`: "[[1 2] [3 4]] <nil>",
		`[{"index":0,"embedding":[1,2]}]`:                               "not 2 vectors",
		`[{"index":0,"embedding":[1,2]},{"index":0,"embedding":[1,2]}]`: "not 2 vectors",
		`[{"index":0,"embedding":[1,2]},{"index":1,"embedding":[1]}]`:   "not 2 vectors",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"data":%s}`, answer)
		}))
		t.Cleanup(server.Close)
		t.Setenv("FEATLENS_EMBED_URL", strings.Replace(server.URL, "://", "://user:"+key+"@", 1))
		t.Setenv("FEATLENS_EMBED_MODEL", "m")
		embedder, _ := EmbedderFromEnv()
		if got := fmt.Sprintln(embedder.Embed(context.Background(), []string{"a", ""})); !strings.Contains(got, want) || strings.Contains(got+embedder.ID(), key) {
			t.Errorf("%s gives %s from %s", answer, got, embedder.ID())
		}
	}
}
