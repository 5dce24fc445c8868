// Package llm talks to the language and embedding models that the user has
// configured. Only the environment and the caller choose an endpoint, never a
// file, and no error holds a key.
package llm

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

// DefaultTimeout suits a local model on a processor.
const DefaultTimeout = 5 * time.Minute

// Options tune a client.
type Options struct {
	// Timeout bounds one call with its retries, and is zero for DefaultTimeout.
	Timeout time.Duration
	// Temperature is the one that the user asked for. If it is nil, 0 is sent to
	// the models that accept it, and none to the others.
	Temperature *float64
}

// Request asks for the model's next turn.
type Request struct {
	System string
	// Turns alternate between the user and the model, and begin and end with the user.
	Turns     []string
	MaxTokens int
}

// messages returns the turns as both APIs take them, given the form of a turn's content.
func (r Request) messages(content func(turn string) any) (messages []object) {
	for i, turn := range r.Turns {
		messages = append(messages, object{"role": []string{"user", "assistant"}[i%2], "content": content(turn)})
	}
	return messages
}

// Client is one model. It is safe for concurrent use.
type Client struct {
	endpoint
	model string
	send  func(context.Context, *Client, Request) (answer, error)

	temperature         float64
	isTemperatureChosen bool
	// These change when the model rejects a parameter. usesNewerLimit sends
	// max_completion_tokens in place of max_tokens.
	omitsTemperature, usesNewerLimit atomic.Bool
}

// ErrNotConfigured says how to choose a model.
var ErrNotConfigured = errors.New(`no model is configured. Name one with --model or FEATLENS_MODEL, and set one of:
  OPENAI_API_KEY     for OpenAI, as --model openai/NAME
  ANTHROPIC_API_KEY  for Anthropic, as --model anthropic/NAME
  OPENAI_BASE_URL    for DeepSeek, Ollama, vLLM or llama.cpp, such as http://localhost:11434/v1`)

// New returns a client for "openai/NAME", "anthropic/NAME" or a bare name. The
// empty name stands for FEATLENS_MODEL. It contacts nothing.
func New(model string, options Options) (*Client, error) {
	model = cmp.Or(model, os.Getenv("FEATLENS_MODEL"))
	openAI := endpointFromEnv("OPENAI_BASE_URL", "OPENAI_API_KEY")
	anthropic := endpointFromEnv("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
	if bearer := endpointFromEnv("ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN"); anthropic.key == "" && bearer.key != "" {
		anthropic = bearer
	}

	c := &Client{endpoint: openAI, model: model, send: sendToOpenAI}
	switch provider, name, _ := strings.Cut(model, "/"); {
	case provider == "openai":
		c.model = name
	case provider == "anthropic":
		c.endpoint, c.model, c.send = anthropic, name, sendToAnthropic
	case openAI.url == "" && anthropic.isConfigured() && (openAI.key == "" || strings.HasPrefix(model, "claude")):
		c.endpoint, c.send = anthropic, sendToAnthropic
	}
	if c.model == "" || !c.isConfigured() {
		return nil, ErrNotConfigured
	}
	// Compatible servers know the older name of the limit, and OpenAI's own the newer.
	c.usesNewerLimit.Store(c.url == "")
	c.timeout = cmp.Or(options.Timeout, DefaultTimeout)
	if options.Temperature != nil {
		c.temperature, c.isTemperatureChosen = *options.Temperature, true
	}
	return c, c.checkURL()
}

// Name returns the model's name at its server.
func (c *Client) Name() string { return c.model }

// Temperature returns the temperature that the model is asked for.
func (c *Client) Temperature() float64 { return c.temperature }

// withSettings adds the model and its temperature to a request's body.
func (c *Client) withSettings(body object) object {
	if body["model"] = c.model; !c.omitsTemperature.Load() {
		body["temperature"] = c.temperature
	}
	return body
}

// Ask returns the model's next turn. An error means that no turn came; one that
// came but can't be trusted has a Problem.
func (c *Client) Ask(ctx context.Context, request Request) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		usedNewerLimit := c.usesNewerLimit.Load()
		answer, err := c.send(limited, c, request)
		if err == nil {
			reply := answer.reply(request)
			reply.Problem = c.withoutKey(reply.Problem)
			// A key that is one plain word is a placeholder, which code may well contain.
			if strings.TrimFunc(c.key, unicode.IsLower) != "" {
				reply.Text = c.withoutKey(reply.Text)
			}
			return reply, nil
		}
		// Each of the two parameters may need one more attempt.
		switch rejected, _ := errors.AsType[*serverError](err); {
		case rejected == nil || attempt == 3:
			return Reply{}, c.explain(ctx, err)
		case rejected.isAbout("temperature") && !c.isTemperatureChosen:
			c.omitsTemperature.Store(true)
		case rejected.isAbout("max_completion_tokens") && !rejected.isAbout(tooManyTokens):
			c.usesNewerLimit.Store(!usedNewerLimit)
		default:
			return Reply{}, c.explain(ctx, err)
		}
	}
}
