package engine

import (
	"context"
	"strings"

	"featlens/internal/llm"
	"featlens/internal/prompt"
)

// Spent is what a model was asked to read and write.
type Spent struct {
	Requests int `json:"requests"`
	Input    int `json:"input"`
	Output   int `json:"output"`
	// Estimated is set if a server gave no counts, so that they were made here.
	Estimated bool `json:"estimated"`
}

func (s *Spent) add(more Spent) {
	*s = Spent{s.Requests + more.Requests, s.Input + more.Input, s.Output + more.Output, s.Estimated || more.Estimated}
}

// ask returns the model's next turn, and adds its cost to spent. The turns are
// the user's and the model's by turns.
func ask(ctx context.Context, model *llm.Client, instructions string, turns []string, maxTokens int, spent *Spent) (llm.Reply, error) {
	request := llm.Request{System: instructions, MaxTokens: maxTokens}
	for i, turn := range turns {
		request.Messages = append(request.Messages, llm.Message{Role: [...]llm.Role{llm.User, llm.Assistant}[i%2], Text: turn})
	}
	reply, err := model.Complete(ctx, request)
	switch {
	case err != nil:
	case reply.Usage == llm.Usage{}:
		spent.add(Spent{1, prompt.Tokens(instructions + strings.Join(turns, "\n")), prompt.Tokens(reply.Text), true})
	default:
		spent.add(Spent{1, reply.Usage.Input, reply.Usage.Output, false})
	}
	return reply, err
}
