package prompt

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
)

// newOwner returns what is to hold the target and doesn't exist either, such as its class, or nil.
func (g *page) newOwner() *code.Entity {
	if owner := g.Graph.Owner(g.Target); owner != nil && owner.IsPlanned() {
		return owner
	}
	return nil
}

// describeNewOwner says that the target's class must be written too, and what it is likely to be like.
func (g *page) describeNewOwner() (written string) {
	owner := g.newOwner()
	if owner == nil {
		return ""
	}
	written = "\n" + g.label(owner) + " is new: write it too."
	if len(g.Siblings) > 0 {
		written += " It is like " + list(g.Siblings, g.label) + "."
	}
	if g.Base != nil {
		verb := "derives from "
		if g.Base.Kind == code.Type {
			verb = "implements "
		}
		written += " It likely " + verb + g.label(g.Base)
		if required := g.required(); len(required) > 0 {
			written += ", which leaves " + list(required, func(e *code.Entity) string { return Inline(e.Name) }) + " to implement"
		}
		written += "."
	}
	return written + "\n"
}

func list(entities []*code.Entity, label func(*code.Entity) string) string {
	const most = 20
	var labels []string
	for _, e := range entities[:min(len(entities), most)] {
		labels = append(labels, label(e))
	}
	if len(entities) > most {
		labels = append(labels, "and more")
	}
	return strings.Join(labels, ", ")
}

// required returns the members of the likely base that have no body. One that no sibling
// implements is an optional hook, such as a method that only passes.
func (g *page) required() []*code.Entity {
	return slices.DeleteFunc(g.membersOf([]*code.Entity{g.Base}), func(e *code.Entity) bool {
		isSkipped := func(sibling *code.Entity) bool {
			return slices.Contains(g.Graph.Lineage(sibling), g.Base) && slices.Contains(g.membersOf([]*code.Entity{sibling}), e)
		}
		return !e.Kind.Callable() || !e.Is(code.Stub) || e.Is(code.Constructor) || slices.ContainsFunc(g.Siblings, isSkipped)
	})
}

// showKin shows the likely base of a new class, and how the classes like it are declared and made. It returns their members.
func (g *page) showKin() (members []*code.Entity) {
	g.allow(20, g.Budget/8)
	if g.Base != nil {
		g.showPick(g.Base)
		g.showAll(slices.Concat([]*code.Entity{g.Base}, g.required()), declared, summarised)
	}
	g.allow(25, g.Budget/8)
	for _, sibling := range g.Siblings {
		if !g.isLeftOut(sibling) && g.showNoted(sibling, declared, "Like the new "+g.newOwner().Name+":") {
			g.showAll(g.constructors(sibling), declared)
			members = append(members, g.Graph.Members(sibling)...)
		}
	}
	for _, sibling := range g.Siblings {
		g.showAll(g.constructors(sibling), coded)
	}
	g.showAll(members, named)
	if len(g.Siblings) > 0 {
		// A plug-in does nothing until it is registered as the others are.
		const few = 3
		g.allow(5, g.Budget)
		g.wiring = g.usersOf(g.Siblings[0], false, few)
		g.listUsers(&g.wiring, "Where "+g.label(g.Siblings[0])+" is used")
	}
	return best(members, func(e *code.Entity) float32 { return forest.Flag(e.Name == g.Target.Name) })
}

// baseTypes returns a new class's likely base, and the types in the signature that the target has there.
func (g *page) baseTypes() []*code.Entity {
	if g.Base == nil {
		return nil
	}
	inherited := slices.DeleteFunc(g.membersOf([]*code.Entity{g.Base}), func(e *code.Entity) bool { return e.Name != g.Target.Name })
	return append([]*code.Entity{g.Base}, g.typesAround(inherited...)...)
}

// constructors returns what makes a type: its first constructor, or where methods stand apart, the first function that returns it.
func (g *page) constructors(class *code.Entity) []*code.Entity {
	candidates := class.Children()
	isApart := class.Kind.IsType() && g.View.Language(class.File.Path).MethodsApart
	inBlocks := g.View.Language(class.File.Path).NeedsExtension(class)
	if isApart {
		candidates = class.File.Module().Children()
	} else if inBlocks {
		candidates = g.Graph.Members(class)
	}
	i := slices.IndexFunc(candidates, func(e *code.Entity) bool {
		mayMake := isApart && e.Kind == code.Function || inBlocks && e.Kind == code.Method && e.Is(code.Static)
		return (e.Is(code.Constructor) || mayMake && g.makes(e, class)) && g.isUsable(e)
	})
	if i < 0 {
		return nil
	}
	return candidates[i : i+1]
}

// makes reports whether a function returns the type, or is named after it and may return an interface in its place.
func (g *page) makes(function, class *code.Entity) bool {
	return slices.Contains(g.Graph.Types(function), class) || strings.EqualFold(function.Name, "new"+class.Name)
}
