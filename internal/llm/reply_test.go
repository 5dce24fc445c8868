package llm

import (
	"fmt"
	"strings"
	"testing"

	"featlens/internal/prompt"
)

func mustEnd(t *testing.T, reply Reply, err error, says string, retry bool) {
	t.Helper()
	if err != nil || (reply.Problem == "") != (says == "") || !strings.Contains(reply.Problem, says) || reply.Retry != retry {
		t.Errorf("got %+v and %v, want the problem %q and retry %t", reply, err, says, retry)
	}
}

func TestOnlyKnownFinishReasonsAreNormal(t *testing.T) {
	for finish, c := range map[string]struct {
		says  string
		retry bool
	}{
		"stop": {}, "STOP": {}, "end_turn": {}, "stop_sequence": {}, "eos": {}, "eos_token": {},
		"length":                        {"raise --max-tokens", false},
		"max_tokens":                    {"raise --max-tokens", false},
		"model_length":                  {"larger context window", false},
		"model_context_window_exceeded": {"larger context window", false},
		"refusal":                       {"refused", false},
		"content_filter":                {"content filter", false},
		"repetition":                    {"--temperature", true},
		"abort":                         {"broke off", true},
		"error":                         {"broke off", true},
		"insufficient_system_resource":  {"capacity", true},
		"pause_turn":                    {"tool", true},
		"tool_calls":                    {"tool", true},
		"bored":                         {`"bored"`, true},
	} {
		for _, provider := range providers {
			t.Run(provider+"/"+finish, func(t *testing.T) {
				client, _ := scripted(t, provider, Options{}, step{Text: "hi", Finish: finish})
				reply, err := client.Ask(t.Context(), hello)
				mustEnd(t, reply, err, c.says, c.retry)
			})
		}
	}
}

func TestShapesOfAChoice(t *testing.T) {
	const stop = `"finish_reason":"stop",`
	const parts = `[{"type":"thinking","thinking":[{"type":"text","text":"Hmm."}]},{"type":"text","text":"h"},{"type":"text","text":"i"}]`
	for name, c := range map[string]struct {
		choice, text, says string
		retry              bool
	}{
		"parts":                    {stop + `"message":{"content":` + parts + `}`, "hi", "", false},
		"null content":             {stop + `"error":null,"message":{"content":null,"refusal":null}`, "", "", false},
		"a refusal":                {stop + `"message":{"content":null,"refusal":"I won't."}`, "", "refused the request: I won't.", false},
		"a refusal as a part":      {stop + `"message":{"content":[{"type":"refusal","refusal":"No."}]}`, "", "refused", false},
		"an error":                 {stop + `"error":{"message":"lost ` + key + `"},"message":{"content":"h"}`, "h", "lost <hidden>", true},
		"a null reason":            {`"finish_reason":null,"message":{"content":"hi"}`, "hi", "before the model had finished", true},
		"no reason":                {`"message":{"content":"hi"}`, "hi", "", false},
		"no reason, an open fence": {`"message":{"content":"` + "```go" + `"}`, "```go", "before the model had finished", true},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, "openai", Options{}, step{Body: `{"error":null,"choices":[{` + c.choice + `}]}`})
			reply, err := client.Ask(t.Context(), hello)
			if mustEnd(t, reply, err, c.says, c.retry); reply.Text != c.text {
				t.Errorf("the text is %q, want %q", reply.Text, c.text)
			}
		})
	}
}

func TestWhatTheCountsShow(t *testing.T) {
	code := strings.Repeat("total = add(total, price)\n", 600)
	text := strings.Repeat("return total\n", 20)
	sent, written := prompt.Tokens(code), prompt.Tokens(text)
	counts := func(input, output int, more string) string {
		return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d%s}`, input, output, more)
	}
	const ollama, cut = `"system_fingerprint":"fp_ollama",`, "cut the prompt"
	const stop, length = `,"finish_reason":"stop"`, `,"finish_reason":"length"`
	for name, c := range map[string]struct{ sent, finish, usage, says string }{
		"whole":                    {code, stop, ollama + counts(sent+20, written, ""), ""},
		"a wasteful tokenizer":     {code, stop, ollama + counts(sent*3/2, written*3/2, ""), ""},
		"a thrifty tokenizer":      {code, stop, counts(sent*85/100, written*85/100, ""), ""},
		"another script":           {strings.Repeat("कुल कीमत जोड़ें ", 300), stop, ollama + counts(1300, written, ""), ""},
		"made-up counts":           {code, stop, counts(1, 1, ""), ""},
		"counts of words":          {code, stop, counts(len(strings.Fields(code)), len(strings.Fields(text)), ""), ""},
		"a cache counted apart":    {code, stop, counts(300, written, `,"cache_read_input_tokens":4000`), ""},
		"half the window":          {code, stop, ollama + counts(2050, written, ""), cut},
		"half, through a proxy":    {code, stop, counts(2050, written, ""), cut},
		"exactly the window":       {code, stop, ollama + counts(4096, written, ""), cut},
		"exactly, through a proxy": {code, stop, counts(4096, written, ""), cut},
		"only the last turn":       {code, stop, ollama + counts(90, written, ""), cut},
		"cut, and then too long":   {code, length, ollama + counts(2050, 1000, ""), cut},
		"the reply's limit":        {code, length, counts(sent, 1000, ""), "raise --max-tokens"},
		"the window's limit":       {code, length, counts(sent, written, ""), "larger context window"},
		"the limit with no reason": {code, "", counts(sent, 1000, ""), "raise --max-tokens"},
	} {
		t.Run(name, func(t *testing.T) {
			body := fmt.Sprintf(`{"choices":[{"message":{"content":%q}%s}],%s}`, text, c.finish, c.usage)
			client, _ := scripted(t, "openai", Options{}, step{Body: body})
			reply, err := client.Ask(t.Context(), Request{Turns: []string{c.sent}, MaxTokens: 1000})
			mustEnd(t, reply, err, c.says, false)
		})
	}

	client, _ := scripted(t, "anthropic", Options{}, step{Body: `{"content":[],"stop_reason":"end_turn",
		"usage":{"input_tokens":300,"cache_read_input_tokens":3000,"cache_creation_input_tokens":1000,"output_tokens":5}}`})
	reply, err := client.Ask(t.Context(), Request{Turns: []string{code}, MaxTokens: 1000})
	if mustEnd(t, reply, err, "", false); reply.Spent.Input != 4300 {
		t.Errorf("a cached prompt counts as %+v", reply.Spent)
	}
}
