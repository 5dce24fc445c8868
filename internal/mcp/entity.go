package mcp

import (
	"context"
	"fmt"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/browse"
	"featlens/internal/engine"
	"featlens/internal/prompt"
)

// section is a list in a reply.
type section struct {
	heading string
	items   []string
}

func showEntity(ctx context.Context, e *engine.Engine, args entityArguments) (string, error) {
	entity, err := e.Inspect(ctx, args.Name)
	if err != nil {
		return "", err
	}
	title := fmt.Sprintf("# %s\n\nThe %s at %s.\n", prompt.Inline(entity.Name), entity.Kind, location(entity.Entity))
	lines := strings.Split(entity.Source, "\n")
	sections := []section{
		{"Also by this name", references(entity.Namesakes)},
		{"Uses", relations(entity.Uses)},
		{"Used by", relations(entity.Users)},
	}
	whole := prompt.Fenced(entity.Fence, entity.Source)
	if mostThatFit(len(lines), args.Budget/2, func(count int) string { return strings.Join(lines[:count], "\n") }) < len(lines) {
		// The source may be cut short, and then only this list tells what the rest holds.
		sections = append(sections, section{"Members", references(entity.Members)})
	}
	source := func(count int) string {
		switch count {
		case 0:
			return ""
		case len(lines):
			return "\n" + whole
		}
		return fmt.Sprintf("\n%s\nCut before line %d of %d; raise budget for the rest.\n",
			prompt.Fenced(entity.Fence, strings.Join(lines[:count], "\n")), entity.FirstLine+count, entity.EndLine)
	}
	longest := 0
	for _, s := range sections {
		longest = max(longest, len(s.items))
	}
	lists := func(count int) string { return writeSections(sections, count) }

	// The lists get half of the budget, the source gets the rest, and the lists get what it leaves.
	items := mostThatFit(longest, args.Budget/2, lists)
	shown := mostThatFit(len(lines), args.Budget, func(count int) string { return title + source(count) + lists(items) })
	items = mostThatFit(longest, args.Budget, func(count int) string { return title + source(shown) + lists(count) })
	return prompt.Fit(title+source(shown)+lists(items), args.Budget), nil
}

func writeSections(sections []section, itemsEach int) string {
	var out strings.Builder
	for _, s := range sections {
		if len(s.items) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n## %s (%d)\n", s.heading, len(s.items))
		for _, item := range s.items[:min(itemsEach, len(s.items))] {
			out.WriteString("- " + item + "\n")
		}
		if itemsEach > 0 && itemsEach < len(s.items) {
			fmt.Fprintf(&out, "- and %d more\n", len(s.items)-itemsEach)
		}
	}
	return out.String()
}

func references(entities []answer.Entity) []string {
	items := make([]string, len(entities))
	for i, e := range entities {
		items[i] = reference(e)
	}
	return items
}

func relations(related []browse.Related) []string {
	items := make([]string, len(related))
	for i, r := range related {
		items[i] = fmt.Sprintf("%s (%s)", reference(r.Entity), r.Relation)
	}
	return items
}
