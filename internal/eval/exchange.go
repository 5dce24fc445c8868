package eval

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/eval/jsonl"
	"featlens/internal/llm"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
)

// Exchange is a line of a file of prompts, and with its Reply a line of a file of replies.
type Exchange struct {
	Namespace string `json:"namespace"`
	// Variant is empty in a reply for the default method.
	Variant string  `json:"method"`
	System  string  `json:"system"`
	Prompt  string  `json:"prompt"`
	Reply   *string `json:"reply,omitempty"`
}

func (e Exchange) tokens() int { return prompt.Tokens(e.System) + prompt.Tokens(e.Prompt) }

// spent is nil for a reply that came without its prompt, which may not have been the one that would be made now.
func (e Exchange) spent() *llm.Spent {
	if e.Prompt == "" {
		return nil
	}
	return &llm.Spent{Requests: 1, Input: e.tokens(), Output: prompt.Tokens(*e.Reply), Estimated: true}
}

// ReadReplies reads files of replies, and returns a set for each variant in each file.
func ReadReplies(paths []string, defaults answer.Request) (sets []*CompletionSet, err error) {
	for _, path := range paths {
		replies, err := jsonl.Read[Exchange](path)
		if err != nil {
			return nil, fmt.Errorf("reading the replies: %w", err)
		}
		if len(replies) == 0 {
			return nil, fmt.Errorf("%s has no replies", path)
		}
		variantOf := func(e Exchange) string { return cmp.Or(e.Variant, string(retrieve.Default)) }
		for _, own := range groupBy(replies, variantOf) {
			set := &CompletionSet{Name: variantOf(own[0]), path: path, replies: map[string]Exchange{}, completions: map[string]completion{}}
			if set.variant, err = ParseVariant(set.Name, defaults); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			for _, e := range own {
				if e.Namespace == "" || e.Reply == nil {
					return nil, fmt.Errorf("%s: each line needs the namespace of its prompt, and the model's text as \"reply\"", path)
				}
				if set.replies[e.Namespace].Reply != nil {
					return nil, fmt.Errorf("%s has two replies for %s with %s; keep one", path, e.Namespace, set.Name)
				}
				set.replies[e.Namespace] = e
			}
			if len(paths) > 1 {
				set.Name = strings.TrimSuffix(filepath.ToSlash(path), ".jsonl") + ":" + set.Name
			}
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// PromptsTable returns, with tabs between cells, how many prompts each variant has, and their size.
func (r *GenerationReport) PromptsTable() string {
	table := "method\tprompts\tmean tokens\n"
	for _, own := range groupBy(r.Prompts, func(e Exchange) string { return e.Variant }) {
		tokens := 0
		for _, e := range own {
			tokens += e.tokens()
		}
		table += fmt.Sprintf("%s\t%d\t%d\n", own[0].Variant, len(own), tokens/len(own))
	}
	return table + LeftOutLines(r.LeftOut)
}
