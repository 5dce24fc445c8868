package prompt

import (
	"slices"

	"featlens/internal/code"
)

// typesAround returns the functions' classes and the types in their signatures.
func (g *page) typesAround(functions ...*code.Entity) (types []*code.Entity) {
	for _, e := range functions {
		if e != nil {
			types = append(types, g.typesOf(append([]*code.Entity{g.Graph.Owner(e), e}, g.Graph.ParamTypes(e)...))...)
		}
	}
	return types
}

// typesOf returns the types among the entities, and those that the others hold or return.
func (g *page) typesOf(entities []*code.Entity) (types []*code.Entity) {
	for _, e := range entities {
		if e != nil && e.Kind.IsType() {
			types = append(types, e)
		} else if e != nil && e.Kind != code.Module {
			types = append(types, g.Graph.Types(e)...)
		}
	}
	return types
}

// membersOf returns the members of the types or modules that the target may use, inherited ones too. Where methods stand
// apart from their type, so do its constants and the functions that make it.
func (g *page) membersOf(types []*code.Entity) (members []*code.Entity) {
	seen := map[*code.Entity]bool{}
	for _, class := range types {
		if seen[class] {
			continue
		}
		inherited := map[string]bool{}
		for _, ancestor := range g.Graph.Lineage(class) {
			own := g.Graph.Members(ancestor)
			if class.Kind.IsType() && g.View.Language(class.File.Path).MethodsApart {
				own = slices.Concat(own, slices.DeleteFunc(slices.Clone(ancestor.File.Module().Children()), func(e *code.Entity) bool {
					return e.Kind != code.Function && !e.Is(code.Constant) || !slices.Contains(g.Graph.Types(e), ancestor)
				}))
			}
			for _, e := range own {
				isOffered := !e.Is(code.Hidden) || e.Is(code.Constructor) && ancestor == class
				if !seen[ancestor] && !inherited[e.Name] && isOffered && g.isUsable(e) {
					members = append(members, e)
				}
				inherited[e.Name] = true
			}
			seen[ancestor] = true
		}
	}
	return members
}

// neighbours returns the other definitions of the target's file, the nearest first.
func (g *page) neighbours() []*code.Entity {
	if g.Target == nil {
		return nil
	}
	var before, after []*code.Entity
	byLine := func(a, b *code.Entity) int { return int(a.Line - b.Line) }
	for _, e := range slices.SortedStableFunc(slices.Values(g.Target.File.Entities[1:]), byLine) {
		if e.Is(code.Test) && !g.IsInTests {
			continue
		} else if e.Line < g.Target.Line {
			before = append(before, e)
		} else if e != g.Target {
			after = append(after, e)
		}
	}
	slices.Reverse(before)
	var near []*code.Entity
	for i := range max(len(before), len(after)) {
		for _, side := range [][]*code.Entity{before, after} {
			if i < len(side) {
				near = append(near, side[i])
			}
		}
	}
	return near
}

// peers returns what the target sees with no import in the other files that are shown.
func (g *page) peers() (entities []*code.Entity) {
	if g.Target == nil {
		return nil
	}
	paths := g.Graph.Linker(g.Target.File).Peers(g.Target.File)
	for _, s := range g.order {
		if isShown(s.parts[0]) && slices.Contains(paths, s.file.Path) {
			entities = append(entities, s.file.Module().Children()...)
		}
	}
	return slices.DeleteFunc(entities, func(e *code.Entity) bool { return e.Receiver != "" || e.Is(code.Hidden) })
}

func (g *page) isUsable(e *code.Entity) bool {
	if g.Target == nil || g.View.Language(e.File.Path) != g.View.Language(g.Target.File.Path) {
		return !e.Is(code.Private)
	}
	return g.Graph.Linker(g.Target.File).Usable(g.Target, e)
}
