package llm

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"
)

// openAIOptions lists every setting, so that the SDK reads none on its own.
func (e *endpoint) openAIOptions(x *exchange) []option.RequestOption {
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient), option.WithMaxRetries(retries),
		option.WithMaxRetryDelay(e.timeout), option.WithMiddleware(x.watch), option.WithResponseBodyInto(&x.body),
	}
	if e.url != "" {
		options = append(options, option.WithBaseURL(e.url))
	}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	return options
}

func sendToOpenAI(ctx context.Context, c *Client, request Request) (answer, error) {
	params := openai.ChatCompletionNewParams{Model: c.model}
	if request.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(request.System))
	}
	for i, turn := range request.Turns {
		if i%2 == 1 {
			params.Messages = append(params.Messages, openai.AssistantMessage(turn))
		} else {
			params.Messages = append(params.Messages, openai.UserMessage(turn))
		}
	}
	if !c.omitsTemperature.Load() {
		params.Temperature = openai.Float(c.temperature)
	}
	if c.usesNewerLimit.Load() {
		params.MaxCompletionTokens = openai.Int(int64(request.MaxTokens))
	} else {
		params.MaxTokens = openai.Int(int64(request.MaxTokens))
	}

	var x exchange
	options := c.openAIOptions(&x)
	if organization := os.Getenv("OPENAI_ORG_ID"); organization != "" {
		options = append(options, option.WithOrganization(organization))
	}
	if project := os.Getenv("OPENAI_PROJECT_ID"); project != "" {
		options = append(options, option.WithProject(project))
	}
	service := openai.NewChatCompletionService(options...)
	if _, err := service.New(ctx, params); err != nil {
		return answer{}, x.cause(err)
	}
	return readCompletion(x.body)
}

// readCompletion reads the JSON itself, because compatible servers stray from the
// SDK's types: Mistral's content is a list, and OpenRouter puts an error in a choice.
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
