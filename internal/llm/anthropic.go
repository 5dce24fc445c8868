package llm

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/tidwall/gjson"
)

// anthropicTokenVariable holds a key that is sent as a bearer token.
const anthropicTokenVariable = "ANTHROPIC_AUTH_TOKEN"

func sendToAnthropic(ctx context.Context, c *Client, request Request) (answer, error) {
	params := anthropic.MessageNewParams{Model: c.model, MaxTokens: int64(request.MaxTokens)}
	if request.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: request.System}}
	}
	for i, turn := range request.Turns {
		if block := anthropic.NewTextBlock(turn); i%2 == 1 {
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(block))
		} else {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(block))
		}
	}

	// A bare service, unlike the SDK's client, reads no profile or configuration file.
	var x exchange
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient), option.WithMaxRetries(retries),
		option.WithRequestTimeout(c.timeout), option.WithoutOpenTelemetry(),
		option.WithMiddleware(x.watch), option.WithResponseBodyInto(&x.body),
	}
	if c.url != "" {
		options = append(options, option.WithBaseURL(c.url))
	}
	if c.keyVariable == anthropicTokenVariable {
		options = append(options, option.WithAuthToken(c.key))
	} else if c.key != "" {
		options = append(options, option.WithAPIKey(c.key))
	}
	if !c.omitsTemperature.Load() {
		options = append(options, option.WithJSONSet("temperature", c.temperature))
	}
	service := anthropic.NewMessageService(options...)
	if _, err := service.New(ctx, params); err != nil {
		return answer{}, x.cause(err)
	}
	message := gjson.ParseBytes(x.body)
	if !gjson.ValidBytes(x.body) || !message.Get("content").Exists() {
		return answer{}, errors.New("its answer is not a message")
	}
	count := func(kind string) int { return int(message.Get("usage." + kind + "_tokens").Int()) }
	return answer{
		text: textOf(message.Get("content")), finish: message.Get("stop_reason").Str, detail: message.Get("stop_details.explanation").Str,
		input: count("input") + count("cache_read_input") + count("cache_creation_input"), output: count("output"),
	}, nil
}
