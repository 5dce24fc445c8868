package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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

var hello = Request{System: "Be brief.", Turns: []string{"Hello"}, MaxTokens: 20}

type step = llmtest.Step

var providers = []string{"openai", "anthropic"}

// scripted returns a client of a server that answers with the steps.
func scripted(t *testing.T, provider string, options Options, steps ...step) (*Client, *llmtest.Server) {
	t.Helper()
	clearEnv(t)
	server := llmtest.Script(t, steps...)
	t.Setenv(strings.ToUpper(provider)+"_BASE_URL", server.URL)
	t.Setenv(strings.ToUpper(provider)+"_API_KEY", key)
	client, err := New(provider+"/m", options)
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

func TestReplies(t *testing.T) {
	hi := Reply{Text: "hi", Spent: Spent{1, 100, 10, false}}
	for name, c := range map[string]struct {
		steps []step
		want  Reply
	}{
		"reply":              {[]step{{Text: "hi"}}, hi},
		"no usage":           {[]step{{Text: "hi", NoUsage: true}}, Reply{Text: "hi", Spent: Spent{1, 4, 1, true}}},
		"empty":              {[]step{{}}, Reply{Spent: hi.Spent}},
		"429 then 500":       {[]step{{Status: 429}, {Status: 500}, {Text: "hi"}}, hi},
		"a 502 inside a 200": {[]step{{Body: `{"error":{"code":502,"message":"down"}}`}, {Text: "hi"}}, hi},
		"no temperature":     {[]step{{Status: 400, Text: "'temperature' is not supported"}, {Text: "hi"}}, hi},
	} {
		for _, provider := range providers {
			t.Run(provider+"/"+name, func(t *testing.T) {
				client, server := scripted(t, provider, Options{}, c.steps...)
				if reply, err := client.Ask(t.Context(), hello); reply != c.want || err != nil {
					t.Errorf("got %+v and %v, want %+v", reply, err, c.want)
				}
				requests := server.Requests()
				if len(requests) != len(c.steps) || !strings.Contains(fmt.Sprint(requests[0].Header), key) {
					t.Fatalf("the server got %d requests, want %d with the key", len(requests), len(c.steps))
				}
				if last := requests[len(requests)-1].Body; strings.Contains(last, `"temperature":0`) == (name == "no temperature") {
					t.Errorf("the last request was %s", last)
				}
			})
		}
	}
}

func TestEachErrorHasItsRemedy(t *testing.T) {
	const credit, window, filter = "credit or quota is spent", "larger context window", "content filter refused"
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	for name, c := range map[string]struct {
		step     step
		says     string
		requests int
	}{
		"rate limit":          {step{Status: 429}, "rate limit", 4},
		"quota of a minute":   {step{Status: 429, Text: "You exceeded your current quota"}, "rate limit", 4},
		"server's fault":      {step{Status: 500, Text: "out of memory"}, "out of memory", 4},
		"echoed key":          {step{Status: 401, Text: "bad key " + key}, "_API_KEY", 1},
		"unknown model":       {step{Status: 404}, "the model's name", 1},
		"stall":               {step{Stall: true}, "--timeout", 1},
		"spent quota":         {step{Status: 429, Body: `{"error":{"type":"insufficient_quota"}}`}, credit, 1},
		"402":                 {step{Status: 402, Text: "Insufficient Balance"}, credit, 1},
		"low balance":         {step{Status: 400, Text: "Your credit balance is too low"}, credit, 1},
		"long wait":           {step{Status: 429, RetryAfter: "3600"}, "a wait of 1h0m0s", 1},
		"wait until a date":   {step{Status: 503, RetryAfter: tomorrow}, "beyond the timeout", 1},
		"OpenAI's window":     {step{Status: 400, Body: `{"error":{"code":"context_length_exceeded"}}`}, window, 1},
		"Anthropic's window":  {step{Status: 400, Text: "prompt is too long: 9 tokens > 8 maximum"}, window, 1},
		"llama.cpp's window":  {step{Status: 500, Text: "request exceeds the available context size"}, window, 1},
		"vLLM's window":       {step{Status: 400, Text: "'max_completion_tokens' exceeds the context length"}, window, 1},
		"limit of a reply":    {step{Status: 400, Text: "max_tokens: 20 > 10, which is the maximum"}, "lower --max-tokens", 1},
		"Azure's filter":      {step{Status: 400, Body: `{"error":{"code":"content_filter"}}`}, filter, 1},
		"moderation":          {step{Status: 403, Text: "This model requires moderation"}, filter, 1},
		"402 inside a 200":    {step{Body: `{"error":{"code":402,"message":"no"}}`}, credit, 1},
		"429 inside a 200":    {step{Body: `{"error":{"code":429,"message":"no"}}`}, "rate limit", 4},
		"limit inside a 200":  {step{Body: `{"error":{"type":"rate_limit_error"}}`}, "rate limit", 4},
		"key inside a 200":    {step{Body: `{"error":{"code":"invalid_api_key"}}`}, "_API_KEY", 1},
		"words inside a 200":  {step{Body: `{"error":"no model is loaded"}`}, "no model is loaded", 1},
		"window inside a 200": {step{Body: `{"error":{"code":"context_length_exceeded"}}`}, window, 1},
		"a web page":          {step{Body: "<html>"}, "_BASE_URL", 1},
		"half an answer":      {step{Body: `{"content":"a","choices":[{"message":{"content":"a"}}`}, "its answer is not", 1},
	} {
		for _, provider := range providers {
			t.Run(provider+"/"+name, func(t *testing.T) {
				options := Options{}
				if c.step.Stall {
					options.Timeout = time.Second
				}
				client, server := scripted(t, provider, options, c.step)
				_, err := client.Ask(t.Context(), hello)
				got := fmt.Sprint(err)
				if !strings.Contains(got, c.says) || strings.Contains(got, key) || len(server.Requests()) != c.requests {
					t.Errorf("got %q after %d requests, want %q after %d", got, len(server.Requests()), c.says, c.requests)
				}
			})
		}
	}
}

func TestAChosenTemperatureIsSentAndNeverDropped(t *testing.T) {
	for _, provider := range providers {
		client, server := scripted(t, provider, Options{Temperature: new(1.5)}, step{Status: 400, Text: "temperature: range is 0..1"})
		_, err := client.Ask(t.Context(), hello)
		requests := server.Requests()
		if !strings.Contains(fmt.Sprint(err), "--temperature") || len(requests) != 1 ||
			!strings.Contains(requests[0].Body, `"temperature":1.5`) {
			t.Errorf("%s gives %v after %+v", provider, err, requests)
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
		_, err = client.Ask(context.Background(), hello)
	}
	if err != nil {
		t.Fatal(err)
	}
	last := server.Requests()[1]
	if last.Path != "/v1/chat/completions" || !strings.Contains(last.Body, `"org/claude-like"`) ||
		!strings.Contains(last.Body, "max_completion_tokens") || strings.Contains(fmt.Sprint(last.Header), key) {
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
	if embedder, err := embedderFromEnv(); embedder != nil || err != nil {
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
	if _, err := client.Ask(ctx, hello); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEmbedderOrdersAndChecksVectors(t *testing.T) {
	const inOrder, malformed = "[[1 2] [3 4]] <nil>", "not 2 vectors"
	for answer, want := range map[string]string{
		`[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]`:       inOrder,
		`[{"embedding":[1,2]},{"embedding":[3,4]}]`:                           inOrder,
		`[{"index":null,"embedding":[1,2]},{"index":null,"embedding":[3,4]}]`: inOrder,
		`[{"index":1,"embedding":[3,4]},{"embedding":[1,2]}]`:                 inOrder,
		`[{"index":0,"embedding":[1,2]}]`:                                     malformed,
		`[{"index":0,"embedding":[1,2]},{"index":0,"embedding":[1,2]}]`:       malformed,
		`[{"index":0,"embedding":[1,2]},{"index":1,"embedding":[1]}]`:         malformed,
		`[{"embedding":[1,null]},{"embedding":[3,4]}]`:                        malformed,
		`[{"embedding":"AAAA"},{"embedding":"AAAA"}]`:                         malformed,
	} {
		server := llmtest.Script(t, step{Body: `{"data":` + answer + `}`})
		t.Setenv("FEATLENS_EMBED_URL", strings.Replace(server.URL, "://", "://user:"+key+"@", 1))
		t.Setenv("FEATLENS_EMBED_MODEL", "m")
		embedder, _ := embedderFromEnv()
		got := fmt.Sprintln(embedder.embedFirst(t.Context(), []string{"a", ""}))
		if !strings.Contains(got, want) || strings.Contains(got+embedder.name(), key) {
			t.Errorf("%s gives %s from %s", answer, got, embedder.name())
		}
	}
}
