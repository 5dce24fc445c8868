package graph

import (
	"iter"
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Users yields what depends on e, each once: first what names e itself, by path, and
// then what names a member that it overrides, which is the edge's To. Files are loaded as it goes.
func (g *Graph) Users(e *code.Entity) iter.Seq[Edge] {
	return g.UsersIn(e, func(_ *code.Entity, paths func() []string) []string { return paths() })
}

// Chooser picks and orders the files to search, of the sorted paths that may name an entity.
// One that knows better needn't wait for those to be looked up.
type Chooser func(used *code.Entity, paths func() []string) []string

// UsersIn is Users within the files that choose keeps for e, and for each member that e overrides.
func (g *Graph) UsersIn(e *code.Entity, choose Chooser) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		seen := map[*code.Entity]bool{e: true}
		for _, users := range []iter.Seq[Edge]{g.directUsers(e, choose), g.usersThroughBases(e, choose)} {
			for edge := range users {
				if !seen[edge.From] && !yield(edge) {
					return
				}
				seen[edge.From] = true
			}
		}
	}
}

func (g *Graph) usersThroughBases(e *code.Entity, choose Chooser) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		if e.Kind.IsType() {
			return
		}
		for _, base := range g.Overrides(e) {
			for edge := range g.directUsers(base, choose) {
				// A sibling override that calls super.save() doesn't reach e. One that wraps an interface's value may.
				callsSuper := edge.From.Name == e.Name && g.Owner(base).Kind == code.Class && g.overrides(edge.From, base)
				if !callsSuper && !yield(edge) {
					return
				}
			}
		}
	}
}

func (g *Graph) directUsers(overload *code.Entity, choose Chooser) iter.Seq[Edge] {
	used, workspace := overload.Canonical(), g.workspace(overload)
	// Instantiating a class runs its constructor.
	class := used
	if used.Is(code.Constructor) {
		class = g.Owner(used)
	}
	isUse := func(link code.Link) bool {
		return link.To.Canonical() == used || link.To == class && link.Relation == code.Calls ||
			used.Kind == code.Module && link.To.File == used.File && link.Relation == code.Imports
	}
	names := append(g.aliases(class), used.Name)
	mayUse := func(e *code.Entity) bool {
		return used.Kind == code.Module && e.Kind == code.Module || used.Kind.IsType() && e.Kind.IsType() ||
			e.RefersTo(names...)
	}
	search := func(name string) []string {
		// A specifier needn't spell the module's name, so any file may import it.
		if used.Kind == code.Module {
			return workspace.Paths
		}
		return slices.Concat(workspace.Mentioning(name), workspace.Deriving(name))
	}
	return func(yield func(Edge) bool) {
		for file := range filesAt(workspace, choose(used, func() []string { return pathsOf(search, names) })) {
			for _, e := range file.Entities {
				if !mayUse(e) || e.Is(code.Extension) && g.Owner(e) == used {
					continue
				}
				links := g.Dependencies(e)
				if e.Canonical() == used || e.Overlaps(used) {
					// Dependencies leaves out the calls among overloads, and those of a function's own units.
					links = g.Linker(file).Uses(e)
				}
				i := slices.IndexFunc(links, isUse)
				if i >= 0 && g.Linker(file).Selects(e, overload) && !yield(Edge{e, overload, links[i].Relation}) {
					return
				}
			}
		}
	}
}

// aliases returns e's name and those that imports and exports give it. Renames can be
// chained: "export default total" in one file, and "import sum from './total'" in the next.
func (g *Graph) aliases(e *code.Entity) []string {
	names, workspace := []string{e.Name}, g.workspace(e)
	for i := 0; i < len(names); i++ {
		for file := range filesOf(workspace, workspace.Deriving, names[i:i+1]) {
			for _, imported := range file.Imports {
				if imported.Name != names[i] || slices.Contains(names, imported.Local) {
					continue
				}
				if imported.Module == "" {
					names = append(names, imported.Local)
				} else if bound := g.Linker(file).Binds(file, imported); bound != nil && bound.Canonical() == e {
					names = append(names, imported.Local)
				}
			}
		}
	}
	return names
}

func (g *Graph) workspace(e *code.Entity) *lang.Workspace {
	return g.repository.Workspace(g.repository.Language(e.File.Path))
}

// filesOf yields the source files that a search finds for any of the names, by path.
func filesOf(workspace *lang.Workspace, search func(name string) []string, names []string) iter.Seq[*code.File] {
	return filesAt(workspace, pathsOf(search, names))
}

func pathsOf(search func(name string) []string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, search(name)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func filesAt(workspace *lang.Workspace, paths []string) iter.Seq[*code.File] {
	return func(yield func(*code.File) bool) {
		for _, path := range paths {
			if file := workspace.File(path); file != nil && !yield(file) {
				return
			}
		}
	}
}
