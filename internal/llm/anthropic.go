package llm

import (
	"context"
	"errors"

	"github.com/tidwall/gjson"
)

// anthropicVersion names the revision of the API that the requests and replies follow.
const anthropicVersion = "2026-10-21"

func sendToAnthropic(ctx context.Context, c *Client, request Request) (answer, error) {
	blocks := func(text string) any { return []object{{"type": "text", "text": text}} }
	question := c.withSettings(object{"messages": request.messages(blocks), "max_tokens": request.MaxTokens})
	if request.System != "" {
		question["system"] = blocks(request.System)
	}
	body, err := c.post(ctx, call{
		home: "https://api.anthropic.com", path: "v1/messages", body: question, headers: map[string]string{"Anthropic-Version": anthropicVersion},
	})
	if err != nil {
		return answer{}, err
	}
	message := gjson.ParseBytes(body)
	if !gjson.ValidBytes(body) || !message.Get("content").Exists() {
		return answer{}, errors.New("its answer is not a message")
	}
	count := func(kind string) int { return int(message.Get("usage." + kind + "_tokens").Int()) }
	return answer{
		text: textOf(message.Get("content")), finish: message.Get("stop_reason").Str, detail: message.Get("stop_details.explanation").Str,
		input: count("input") + count("cache_read_input") + count("cache_creation_input"), output: count("output"),
	}, nil
}
