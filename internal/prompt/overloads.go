package prompt

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// overloads returns the definitions that share e's name: those that the examples and the items call, or else the first few.
func (g *page) overloads(e *code.Entity, level detail) []*code.Entity {
	const few = 3
	if level == named || !e.Kind.Callable() && !g.View.Language(e.File.Path).Overloads || e.Index == 0 || g.room() <= 0 {
		return []*code.Entity{e}
	}
	if known := g.overloaded[e]; known != nil {
		return known
	}
	var all []*code.Entity
	for _, other := range e.Enclosing().Children() {
		if other == e || other.Name == e.Name && other.Receiver == e.Receiver && e.Name != "" && other != g.Target && g.isUsable(other) {
			all = append(all, other)
		}
	}
	var called []*code.Entity
	if len(all) > 1 {
		for _, user := range slices.Concat(g.Examples, g.picks()) {
			if user.Canonical() != e.Canonical() {
				called = append(called, g.calledBy(user, all)...)
			}
		}
	}
	if len(called) == 0 {
		called = slices.Concat(all[:min(len(all), few)], []*code.Entity{e})
	}
	// Where only one of them has a body, the others are its declarations.
	if !g.View.Language(e.File.Path).Overloads && !slices.Contains(called, e) {
		called = append(called, e)
	}
	g.overloaded[e] = called
	return called
}

// calledBy returns the overloads that a function calls. Where its linker can't tell, the number of arguments does.
func (g *page) calledBy(user *code.Entity, overloads []*code.Entity) []*code.Entity {
	isUse := func(link code.Link) bool { return link.To == overloads[0].Canonical() }
	if !user.Kind.Callable() || user.Body.End == 0 || !slices.ContainsFunc(g.Graph.Uses(user), isUse) {
		return nil
	}
	selected := slices.DeleteFunc(slices.Clone(overloads), func(e *code.Entity) bool { return !g.Graph.Linker(user.File).Selects(user, e) })
	p := g.sheet(user.File).parts[user.Index]
	if len(selected) < len(overloads) || p == nil {
		return selected
	}
	counts := argumentCounts(p.source[p.body().Start:p.End], overloads[0].Name)
	return slices.DeleteFunc(selected, func(e *code.Entity) bool { return !slices.Contains(counts, len(e.Params)) })
}

// argumentCounts returns how many arguments each call of the name passes.
func argumentCounts(source, name string) (counts []int) {
	for before, after, found := strings.Cut(source, name+"("); found; before, after, found = strings.Cut(after, name+"(") {
		commas, depth, quote, i := 0, 0, byte(0), 0
		for ; i < len(after) && depth >= 0; i++ {
			switch c := after[i]; {
			case quote != 0 && c == '\\':
				i++
			case quote != 0 && c == quote:
				quote = 0
			case quote != 0:
			case c == '"' || c == '\'' || c == '`':
				quote = c
			case c == '(' || c == '[' || c == '{':
				depth++
			case c == ')' || c == ']' || c == '}':
				depth--
			case c == ',' && depth == 0:
				commas++
			}
		}
		if before == "" || !lang.IsWordByte(before[len(before)-1]) {
			counts = append(counts, commas+min(len(strings.TrimSpace(after[:max(min(i, len(after))-1, 0)])), 1))
		}
	}
	return counts
}
