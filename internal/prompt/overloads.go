package prompt

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// overloads returns the definitions that share e's name: those that take as many arguments as the examples
// pass, or else the first few.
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
	var counts []int
	for _, example := range g.Examples {
		if p := g.sheet(example.File).parts[example.Index]; p != nil && len(all) > 1 {
			counts = append(counts, argumentCounts(p.source[max(p.body().Start, p.Start):p.End], e.Name)...)
		}
	}
	called := slices.DeleteFunc(slices.Clone(all), func(other *code.Entity) bool {
		return !other.Kind.Callable() || !slices.Contains(counts, len(other.Params))
	})
	if len(called) == 0 {
		called = append(all[:min(len(all), few)], e)
	}
	g.overloaded[e] = called
	return called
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
