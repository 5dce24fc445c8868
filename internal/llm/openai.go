package llm

import (
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// openAIOptions lists every setting, so that the SDK reads none on its own.
func (e *endpoint) openAIOptions(response **http.Response) []option.RequestOption {
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient), option.WithMaxRetries(retries), option.WithResponseInto(response),
	}
	if e.url != "" {
		options = append(options, option.WithBaseURL(e.url))
	}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	return options
}

func sendToOpenAI(ctx context.Context, c *Client, request Request) (Reply, error) {
	params := openai.ChatCompletionNewParams{Model: c.model}
	if request.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(request.System))
	}
	for _, message := range request.Messages {
		if message.Role == Assistant {
			params.Messages = append(params.Messages, openai.AssistantMessage(message.Text))
		} else {
			params.Messages = append(params.Messages, openai.UserMessage(message.Text))
		}
	}
	if !c.noTemperature.Load() {
		params.Temperature = openai.Float(0)
	}
	if c.otherLimit.Load() {
		params.MaxCompletionTokens = openai.Int(int64(request.MaxTokens))
	} else {
		params.MaxTokens = openai.Int(int64(request.MaxTokens))
	}

	var response *http.Response
	options := c.openAIOptions(&response)
	if organization := os.Getenv("OPENAI_ORG_ID"); organization != "" {
		options = append(options, option.WithOrganization(organization))
	}
	if project := os.Getenv("OPENAI_PROJECT_ID"); project != "" {
		options = append(options, option.WithProject(project))
	}
	service := openai.NewChatCompletionService(options...)
	completion, err := service.New(ctx, params)
	if err != nil {
		return Reply{}, refusalIn(response, err)
	}
	if completion == nil || len(completion.Choices) == 0 {
		return Reply{}, errors.New("its answer is not a chat completion")
	}
	choice := completion.Choices[0]
	return Reply{
		Text:      choice.Message.Content,
		Truncated: choice.FinishReason == "length" || choice.FinishReason == "content_filter",
		Usage:     Usage{int(completion.Usage.PromptTokens), int(completion.Usage.CompletionTokens)},
	}, nil
}
