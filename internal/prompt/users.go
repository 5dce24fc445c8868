package prompt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/graph"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// users are the nearest code that refers to an entity.
type users struct {
	of    *code.Entity
	edges []graph.Edge
	// isPartial is set if the search stopped early.
	isPartial bool
	// listed counts the edges that the prompt names, under the title.
	title  string
	listed int
}

func (g *page) usersOf(e *code.Entity, inTests bool, most int) users {
	return g.usersIn(g.Graph, e, inTests, most)
}

// usersIn finds at most so many users, in test code or outside it. It reads only the files that
// are likeliest to have one, since a name such as "get" is in every file.
func (g *page) usersIn(relations *graph.Graph, e *code.Entity, inTests bool, most int) (found users) {
	found.of = e
	language, filesLeft := g.View.Language(e.File.Path), 6*most
	nearest := func(used *code.Entity, all func() []string) []string {
		namesOwner := g.filesNaming(g.Graph.Owner(used))
		paths := slices.DeleteFunc(all(), func(other string) bool {
			return language.IsTest(other) != inTests && (!inTests || language.Tests.Module == "")
		})
		paths = best(paths, func(other string) float32 {
			return 100*forest.Flag(other == e.File.Path) + 10*forest.Flag(inTests)*g.kinship(other, e.File.Path) +
				4*forest.Flag(namesOwner[other]) + 3*forest.Flag(path.Dir(other) == path.Dir(e.File.Path)) + float32(lang.SharedFolders(other, e.File.Path))
		})
		// Half of the files are kept for the members that e overrides, through which most calls may come.
		taken := min(len(paths), filesLeft, 3*most)
		filesLeft, found.isPartial = filesLeft-taken, found.isPartial || taken < len(paths)
		return paths[:taken]
	}
	for edge := range relations.UsersIn(e, nearest) {
		if language.InTests(edge.From) != inTests {
			continue
		}
		// A callback's references are also those of the function around it, which comes first.
		isAround := func(known graph.Edge) bool { return known.From.Overlaps(edge.From) }
		if edge.From.Overlaps(e) || e.Kind.IsType() && g.Graph.Owner(edge.From) == e || slices.ContainsFunc(found.edges, isAround) {
			continue
		}
		if len(found.edges) == most {
			found.isPartial = true
			break
		}
		found.edges = append(found.edges, edge)
	}
	return found
}

// filesNaming returns the files that refer to a type, or to a word of its name, as store.Album().Get(id) reaches an AlbumRepository.
func (g *page) filesNaming(owner *code.Entity) map[string]bool {
	files := map[string]bool{}
	if owner.Kind.IsType() {
		for _, name := range slices.AppendSeq([]string{owner.Name}, text.Words(owner.Name)) {
			for _, hit := range g.View.Mentioning(name) {
				files[hit.Path] = true
			}
		}
	}
	return files
}

// best sorts by falling worth, and keeps the order of equals.
func best[T comparable](items []T, worth func(T) float32) []T {
	worths := make(map[T]float32, len(items))
	for _, item := range items {
		worths[item] = worth(item)
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(worths[b], worths[a]) })
	return items
}

// shortLines is the length below which a user is worth showing whole.
const shortLines = 25

// showUser shows one of the target's users whole if any is short. Else it gives one's header and its call,
// unless the users are listed with their calls already.
func (g *page) showUser(found users, verb string) []*code.Entity {
	edges := slices.DeleteFunc(slices.Clone(found.edges), func(edge graph.Edge) bool {
		return edge.From.Kind == code.Module || edge.From.Kind.IsType() || g.isLeftOut(edge.From)
	})
	isShort := func(edge graph.Edge) float32 { return forest.Flag(edge.From.End-edge.From.Line < shortLines) }
	for _, edge := range best(edges, isShort) {
		e, note := edge.From, verb+" the target"+found.through(edge)+": "
		if isShort(edge) > 0 && g.showNoted(e, coded, note) {
			return []*code.Entity{e}
		}
		if _, call := g.callIn(edge); found.listed == 0 && g.showNoted(e, declared, note+call) {
			return []*code.Entity{e}
		}
	}
	return nil
}

// through names the overridden member that a user calls in the target's place.
func (found users) through(edge graph.Edge) string {
	if edge.To == found.of {
		return ""
	}
	return " through " + edge.To.LocalName()
}

// callIn returns the line on which a user first refers to what it uses, and the code there up to the end of the call.
func (g *page) callIn(edge graph.Edge) (line int32, call string) {
	e, used := edge.From, edge.To.Canonical()
	name := used.Name
	if used.Is(code.Constructor) {
		name = g.Graph.Owner(used).Name
	}
	refs := slices.DeleteFunc(slices.Clone(e.Refs), func(ref code.Ref) bool {
		return e.File.Exprs[ref.Expr].Name != name && e.File.Exprs[ref.Expr].Name != used.Name
	})
	p := g.sheet(e.File).parts[e.Index]
	if p == nil || len(refs) == 0 {
		return e.Line, ""
	}
	// Of session.delete(user) and user.delete(), only one is the call, so each is resolved alone.
	isCall := func(ref code.Ref) bool {
		alone := *e
		alone.Refs = []code.Ref{ref}
		return len(refs) == 1 || slices.ContainsFunc(g.Graph.Linker(e.File).Uses(&alone), func(link code.Link) bool {
			return link.To.Canonical() == used
		})
	}
	line = refs[max(slices.IndexFunc(refs, isCall), 0)].Line
	start := min(max(p.lineStart(line), p.Start), p.End)
	end := min(lang.LineEnd(p.source, start), p.End)
	for end < min(p.End, start+4*shortValue) && strings.Count(p.source[start:end], "(") > strings.Count(p.source[start:end], ")") {
		end = min(lang.LineEnd(p.source, end+1), p.End)
	}
	return line, text.Clip(lang.OneLine(p.cut(start, end)), shortValue)
}

// listUsers names as many of the users as there is room for.
func (g *page) listUsers(found *users, title string) {
	found.title = title
	for i := range found.edges {
		more := *found
		more.listed++
		cost := g.tokens.Count(g.writeUsers(more)) - g.tokens.Count(g.writeUsers(*found))
		if !g.buy(cost, func() { found.listed = i + 1 }, func() { found.listed = i }) {
			return
		}
	}
}

// writeUsers lists users with their calls, but for a call that the reader sees elsewhere.
func (g *page) writeUsers(found users) (written string) {
	if found.listed == 0 {
		return ""
	}
	for _, edge := range found.edges[:found.listed] {
		e := edge.From
		if g.calls[edge] == nil {
			line, call := g.callIn(edge)
			g.calls[edge] = &site{fmt.Sprintf("%s:%d", e.File.Path, line), call}
		}
		written += "- " + g.label(e) + " at " + Inline(g.calls[edge].place) + Safe(found.through(edge))
		if call := g.calls[edge].call; call != "" && !g.isLeftOut(e) && !g.sheet(e.File).parts[e.Index].isWhole() {
			written += ": " + Inline(call)
		}
		written += "\n"
	}
	if found.isPartial || found.listed < len(found.edges) {
		written += "- and maybe others\n"
	}
	return "\n# " + found.title + "\n\n" + written
}

// site is where a user refers to the target, as path:line, and the code there.
type site struct{ place, call string }
