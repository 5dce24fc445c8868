package mcp

import (
	"context"
	"fmt"
	"strings"

	"featlens/internal/engine"
	"featlens/internal/prompt"
)

func showEntity(ctx context.Context, e *engine.Engine, args entityArguments) (string, error) {
	entity, err := e.Inspect(ctx, args.Name)
	if err != nil {
		return "", err
	}
	title, lines, whole := entity.Title(), strings.Split(entity.Source, "\n"), prompt.Fenced(entity.Fence, entity.Source)
	// Where the source may be cut short, only the list of members tells what the rest holds.
	withMembers := mostThatFit(len(lines), args.Budget/2, func(count int) string { return strings.Join(lines[:count], "\n") }) < len(lines)
	source := func(count int) string {
		switch count {
		case 0:
			return ""
		case len(lines):
			return "\n" + whole
		}
		return fmt.Sprintf("\n%s\nCut before line %d of %d; raise budget for the rest.\n",
			prompt.Fenced(entity.Fence, strings.Join(lines[:count], "\n")), entity.FirstLine+count, entity.Entity.EndLine)
	}
	longest := max(len(entity.Namesakes), len(entity.Uses), len(entity.UsedBy), len(entity.Overrides), len(entity.OverriddenBy),
		len(entity.Tests), len(entity.Members))
	lists := func(count int) string { return entity.Lists(count, withMembers) }

	// The lists get half of the budget, the source gets the rest, and the lists get what it leaves.
	items := mostThatFit(longest, args.Budget/2, lists)
	shown := mostThatFit(len(lines), args.Budget, func(count int) string { return title + source(count) + lists(items) })
	items = mostThatFit(longest, args.Budget, func(count int) string { return title + source(shown) + lists(count) })
	return prompt.Fit(title+source(shown)+lists(items), args.Budget), nil
}
