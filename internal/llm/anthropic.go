package llm

import (
	"context"
	"errors"
	"net/http"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

func sendToAnthropic(ctx context.Context, c *Client, request Request) (Reply, error) {
	params := anthropic.MessageNewParams{Model: c.model, MaxTokens: int64(request.MaxTokens)}
	if request.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: request.System}}
	}
	for _, message := range request.Messages {
		if block := anthropic.NewTextBlock(message.Text); message.Role == Assistant {
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(block))
		} else {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(block))
		}
	}

	// A bare service, unlike the SDK's client, reads no profile or configuration file.
	var response *http.Response
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient), option.WithMaxRetries(retries),
		option.WithRequestTimeout(c.timeout), option.WithoutOpenTelemetry(), option.WithResponseInto(&response),
	}
	if c.url != "" {
		options = append(options, option.WithBaseURL(c.url))
	}
	switch {
	case c.key == "":
	case c.isToken:
		options = append(options, option.WithAuthToken(c.key))
	default:
		options = append(options, option.WithAPIKey(c.key))
	}
	if !c.noTemperature.Load() {
		options = append(options, option.WithJSONSet("temperature", 0))
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, params)
	if err != nil {
		return Reply{}, refusalIn(response, err)
	}
	if message == nil {
		return Reply{}, errors.New("its answer is not a message")
	}
	stop := string(message.StopReason)
	reply := Reply{
		Truncated: stop == "max_tokens" || stop == "model_context_window_exceeded" || stop == "refusal",
		Usage:     Usage{int(message.Usage.InputTokens), int(message.Usage.OutputTokens)},
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			reply.Text += block.Text
		}
	}
	return reply, nil
}
