package llm

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/tidwall/gjson"
)

func sendToOpenAI(ctx context.Context, c *Client, request Request) (answer, error) {
	messages := request.messages(func(turn string) any { return turn })
	if request.System != "" {
		messages = append([]object{{"role": "system", "content": request.System}}, messages...)
	}
	limit := "max_tokens"
	if c.usesNewerLimit.Load() {
		limit = "max_completion_tokens"
	}
	body, err := c.post(ctx, call{
		home: "https://api.openai.com/v1", path: "chat/completions", body: c.withSettings(object{"messages": messages, limit: request.MaxTokens}),
		headers: map[string]string{"OpenAI-Organization": os.Getenv("OPENAI_ORG_ID"), "OpenAI-Project": os.Getenv("OPENAI_PROJECT_ID")},
	})
	if err != nil {
		return answer{}, err
	}
	return readCompletion(body)
}

// readCompletion is lenient, because compatible servers stray from OpenAI's
// types: Mistral's content is a list, and OpenRouter puts an error in a choice.
func readCompletion(body []byte) (answer, error) {
	choice, usage := gjson.GetBytes(body, "choices.0"), gjson.GetBytes(body, "usage")
	if !gjson.ValidBytes(body) || !choice.IsObject() {
		return answer{}, errors.New("its answer is not a chat completion")
	}
	content, finish := choice.Get("message.content"), choice.Get("finish_reason")
	a := answer{
		text: textOf(content), finish: finish.String(), isOllama: gjson.GetBytes(body, "system_fingerprint").Str == "fp_ollama",
		input: int(usage.Get("prompt_tokens").Int()), output: int(usage.Get("completion_tokens").Int()),
	}
	// Cached tokens are part of prompt_tokens, but a proxy for Anthropic may leave them out.
	cached := int(max(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("cache_read_input_tokens").Int()))
	if cached > a.input {
		a.input += cached
	}
	switch refusal := cmp.Or(choice.Get("message.refusal").Str, content.Get(`#(type=="refusal").refusal`).Str); {
	case refusal != "":
		a.finish, a.detail = "refusal", refusal
	case choice.Get("error").IsObject():
		a.finish, a.detail = "error", choice.Get("error.message").Str
	case !finish.Exists():
		a.finish = finishUnreported
	}
	return a, nil
}
