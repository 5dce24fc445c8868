package prompt

import (
	"slices"
	"strings"

	"featlens/internal/code"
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
		written += " It is like " + g.labels(g.Siblings) + "."
	}
	if g.Base != nil {
		written += " It likely derives from " + g.label(g.Base)
		if required := g.required(); len(required) > 0 {
			written += ", which leaves " + g.labels(required) + " to implement"
		}
		written += "."
	}
	return written + "\n"
}

func (g *page) labels(entities []*code.Entity) string {
	const most = 12
	var labels []string
	for _, e := range entities[:min(len(entities), most)] {
		labels = append(labels, g.label(e))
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
	return members
}

// constructors returns what makes a type: its first constructor, or where methods stand apart, the first function that returns it.
func (g *page) constructors(class *code.Entity) []*code.Entity {
	candidates := class.Children()
	isApart := class.Kind.IsType() && g.View.Language(class.File.Path).MethodsApart
	if isApart {
		candidates = class.File.Module().Children()
	}
	i := slices.IndexFunc(candidates, func(e *code.Entity) bool {
		return (e.Is(code.Constructor) || isApart && e.Kind == code.Function && g.makes(e, class)) && g.isUsable(e)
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
