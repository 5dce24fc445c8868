package browse

import (
	"fmt"
	"math"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/prompt"
)

// Reference names an entity so that Inspect or an editor can find it.
func Reference(e answer.Entity) string { return prompt.Inline(e.Name) + " " + location(e) }

func location(e answer.Entity) string {
	return prompt.Inline(fmt.Sprintf("%s:%d", e.Path, e.StartLine))
}

// Markdown returns the whole inspection.
func (in *Inspection) Markdown() string {
	return in.Title() + "\n" + prompt.Fenced(in.Fence, in.Source) + in.Lists(math.MaxInt, false)
}

// Title says in Markdown what the entity is, and where.
func (in *Inspection) Title() string {
	return fmt.Sprintf("# %s\n\nThe %s at %s.\n", prompt.Inline(in.Entity.Name), in.Entity.Kind, location(in.Entity))
}

// Lists returns in Markdown the lists that aren't empty, each cut to so many items.
func (in *Inspection) Lists(itemsEach int, withMembers bool) string {
	var out strings.Builder
	write := func(heading string, items []answer.Related) {
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n## %s (%d)\n", heading, len(items))
		}
		for _, item := range items[:min(itemsEach, len(items))] {
			out.WriteString("- " + Reference(item.Entity))
			if item.Through != "" {
				fmt.Fprintf(&out, " (%s, through %s)", item.Relation, prompt.Inline(item.Through))
			} else if item.Relation != "" {
				fmt.Fprintf(&out, " (%s)", item.Relation)
			}
			out.WriteString("\n")
		}
		if itemsEach > 0 && itemsEach < len(items) {
			fmt.Fprintf(&out, "- and %d more\n", len(items)-itemsEach)
		}
	}
	write("Also by this name", in.Namesakes)
	write("Uses", in.Uses)
	write("Used by", in.UsedBy)
	write("Overrides or implements", in.Overrides)
	write("Overridden or implemented by", in.OverriddenBy)
	write("Tests", in.Tests)
	if withMembers {
		write("Members", in.Members)
	}
	return out.String()
}
