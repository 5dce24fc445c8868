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

// retries is how often the SDKs repeat a request after a rate limit, a server's
// error or a lost connection. They honour Retry-After.
const retries = 3

// Options tune a client.
type Options struct {
	// Timeout bounds one call with its retries, and is zero for DefaultTimeout.
	Timeout time.Duration
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role Role
	Text string
}

// Request asks for the next turn, decoded greedily where the model allows it.
type Request struct {
	System    string
	Messages  []Message
	MaxTokens int
}

// Usage is the tokens that a server counted. Both are zero if it didn't say.
type Usage struct{ Input, Output int }

// Reply is a model's turn, without the reasoning that the API keeps apart.
type Reply struct {
	Text string
	// Truncated is set if the model was stopped before it had finished.
	Truncated bool
	Usage     Usage
}

// quirks are the parameters that a model has rejected.
type quirks struct {
	noTemperature atomic.Bool
	// otherLimit is set to send max_completion_tokens and not max_tokens.
	otherLimit atomic.Bool
}

// Client is one model. It is safe for concurrent use.
type Client struct {
	endpoint
	model string
	send  func(context.Context, *Client, Request) (Reply, error)
	quirks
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
	openAI := endpoint{variable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY", url: os.Getenv("OPENAI_BASE_URL"), key: os.Getenv("OPENAI_API_KEY")}
	anthropic := endpoint{variable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", url: os.Getenv("ANTHROPIC_BASE_URL"), key: os.Getenv("ANTHROPIC_API_KEY")}
	if anthropic.key == "" {
		anthropic.key, anthropic.isToken = os.Getenv("ANTHROPIC_AUTH_TOKEN"), true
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
	c.otherLimit.Store(c.url == "")
	c.timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return c, c.check()
}

// Name returns the model's name at its server.
func (c *Client) Name() string { return c.model }

// Complete returns the model's next turn.
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		otherLimit := c.otherLimit.Load()
		reply, err := c.send(limited, c, request)
		var refused *refusal
		if errors.As(err, &refused) && refused.isBadRequest() && attempt < 3 {
			switch message := strings.ToLower(refused.message); {
			case strings.Contains(message, "temperature"):
				c.noTemperature.Store(true)
				continue
			case strings.Contains(message, "max_completion_tokens") && !strings.Contains(message, "too large"):
				c.otherLimit.Store(!otherLimit)
				continue
			}
		}
		// A key that is one plain word is a placeholder, which code may well contain.
		if strings.TrimFunc(c.key, unicode.IsLower) != "" {
			reply.Text = c.withoutKey(reply.Text)
		}
		return reply, c.explain(ctx, err)
	}
}
