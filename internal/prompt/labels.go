package prompt

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// label is how the prompt's own words name an entity.
func (g *page) label(e *code.Entity) string {
	return Inline(Safe(cmp.Or(g.labels[e], g.plainName(e))))
}

func (g *page) plainName(e *code.Entity) string {
	if e.Kind == code.Module {
		return g.Graph.Name(e)
	}
	return e.LocalName()
}

// tellApart returns a longer name for each entity that the prompt lists without its path, and whose
// own name doesn't say which it is. They are fixed before the budget is spent, so that all lists agree.
func (g *page) tellApart() map[*code.Entity]string {
	listed := slices.Concat(g.picks(), g.Siblings, []*code.Entity{g.Base, g.Target})
	for _, edge := range g.Edges {
		listed = append(listed, edge.From, edge.To)
	}
	if g.Target != nil {
		listed = append(listed, g.newOwner())
	}
	namesakes := map[string][]*code.Entity{}
	for _, e := range listed {
		if e != nil {
			namesakes[g.plainName(e)] = append(namesakes[g.plainName(e)], e)
		}
	}
	labels := map[*code.Entity]string{}
	for name, entities := range namesakes {
		first, _, _ := strings.Cut(name, ".")
		for _, e := range entities {
			others := slices.DeleteFunc(slices.Clone(entities), func(other *code.Entity) bool { return other.File == e.File })
			isUnclear := len(others) > 0 || slices.Contains(g.View.Language(e.File.Path).StandInNames, first)
			// The task says where the target and its new class stand.
			if isUnclear && e != g.Target && !e.IsPlanned() {
				labels[e] = g.qualified(e, others)
			}
		}
	}
	return labels
}

// qualified puts as little of its module or package before an entity's name as sets it apart from
// the others, as in "mysql.DB". Where that is the same too, as under two build tags, the path does it.
func (g *page) qualified(e *code.Entity, others []*code.Entity) string {
	dotted := func(e *code.Entity) string { return lang.Dotted(g.Graph.Name(e)) }
	full, separator := dotted(e), "."
	qualifier := strings.TrimSuffix(strings.TrimSuffix(full, g.plainName(e)), ".")
	if strings.Contains(qualifier, "/") {
		separator = "/" // A dot is then part of a file's name, as in user.service.
	}
	for start := len(qualifier); start > 0; {
		start = strings.LastIndex(qualifier[:start], separator)
		name := full[start+1:]
		isShared := func(other *code.Entity) bool {
			return strings.HasSuffix(separator+dotted(other), separator+name)
		}
		if !slices.ContainsFunc(others, isShared) {
			return name
		}
	}
	return strings.TrimSuffix(e.File.Path+"::"+e.LocalName(), "::")
}
