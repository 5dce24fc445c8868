package engine

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/graph"
	"featlens/internal/index"
)

// Inspection is one entity and what surrounds it.
type Inspection struct {
	Excerpt
	// Members are those of a type or a module.
	Members     []Entity
	Uses, Users []Related
	// Namesakes are the other definitions that the name could mean.
	Namesakes []Entity
}

// Related is the entity at the other end of a relation.
type Related struct {
	Entity
	Relation string
}

// Inspect describes the entity with a qualified name, or with the end of one
// such as Class.method, or at path::Class.method, path:line or path.
func (e *Engine) Inspect(ctx context.Context, name string) (*Inspection, error) {
	switch name = strings.TrimSuffix(strings.TrimSpace(name), "()"); {
	case name == "":
		return nil, badRequest("the name is empty; give a qualified name, Class.method, path::Class.method or path:line")
	case len(name) > maxTargetBytes:
		return nil, badRequest("the name is longer than %d bytes; give one entity's name", maxTargetBytes)
	}
	return At(ctx, e, feature.Default, func(m Moment) (*Inspection, error) {
		view, g, err := m.Whole(ctx, index.Scope{WithTests: true})
		if err != nil {
			return nil, err
		}
		found, err := m.find(view, g, name)
		if err = cmp.Or(view.Err(), err); err != nil {
			return nil, err
		}
		entity := found[0]
		inspection := &Inspection{Excerpt: newExcerpter(view, g).excerpt(entity, entity.End), Members: members(g, entity)}
		for _, namesake := range found[1:] {
			inspection.Namesakes = append(inspection.Namesakes, Describe(g, namesake))
		}
		for _, link := range dependencies(g, entity) {
			inspection.Uses = append(inspection.Uses, Related{Describe(g, link.To), link.Relation.String()})
		}
		inspection.Users, err = users(ctx, view, g, entity.Canonical())
		return inspection, cmp.Or(view.Err(), err)
	})
}

// find returns at least one entity that the name may mean, the likeliest first.
func (m Moment) find(view *index.View, g *graph.Graph, name string) ([]*code.Entity, error) {
	a, err := parseAddress(name)
	if err != nil {
		return nil, err
	}
	filePath, err := m.relative(a.path)
	if err == nil && m.Has(filePath) {
		return findInFile(view.File(filePath), a)
	}
	if found := m.findByName(view, g, name); len(found) > 0 {
		return found, nil
	}
	if language, _ := m.Languages.Of(a.path); language != nil {
		return nil, cmp.Or(err, badRequest("%s is not an indexed file%s", filePath, m.nearestPaths(filePath)))
	}
	var similar []string
	for _, hit := range view.Declared(lastName(name)) {
		similar = append(similar, g.Name(view.Entity(hit)))
	}
	slices.Sort(similar)
	return nil, badRequest("nothing is called %q; give a qualified name, Class.method, path::Class.method or path:line%s", name, nearest(name, slices.Compact(similar), lastName))
}

func lastName(name string) string { return name[strings.LastIndexAny(name, "./:")+1:] }

func findInFile(file *code.File, a address) ([]*code.Entity, error) {
	found := []*code.Entity{file.Module()}
	switch {
	case a.line > int(file.Module().End):
		return nil, badRequest("%s has only %d lines, so there is no line %d", file.Path, file.Module().End, a.line)
	case a.line > 0:
		// Parents precede their children, so the last one is the innermost.
		for _, e := range file.Entities {
			if int(e.Start) <= a.line && a.line <= int(e.End) && !found[0].Kind.Callable() {
				found[0] = e
			}
		}
	case a.name != "":
		var exact, bySuffix []*code.Entity
		var names []string
		for _, e := range file.Entities[1:] {
			local := e.LocalName()
			if local == a.name {
				exact = append(exact, e)
			} else if strings.HasSuffix(local, "."+a.name) {
				bySuffix = append(bySuffix, e)
			}
			if e.Canonical() == e {
				names = append(names, file.Path+"::"+local)
			}
		}
		if found = slices.Concat(canonicalFirst(exact), canonicalFirst(bySuffix)); len(found) == 0 {
			return nil, badRequest("there is no %s in %s%s", a.name, file.Path, nearest(file.Path+"::"+a.name, names, lastName))
		}
	}
	return found, nil
}

// canonicalFirst puts overloads and stubs after the definitions that stand for them.
func canonicalFirst(entities []*code.Entity) []*code.Entity {
	var canonical, others []*code.Entity
	for _, e := range entities {
		if e.Canonical() == e {
			canonical = append(canonical, e)
		} else {
			others = append(others, e)
		}
	}
	return append(canonical, others...)
}

func (m Moment) findByName(view *index.View, g *graph.Graph, name string) []*code.Entity {
	var candidates []*code.Entity
	for _, hit := range view.Declared(lastName(name)) {
		if hit.Kind != code.Module {
			candidates = append(candidates, view.Entity(hit))
		}
	}
	// A module is named after its file or its folder.
	for _, filePath := range m.Paths() {
		if strings.Contains(path.Join(path.Base(path.Dir(filePath)), path.Base(filePath)), lastName(name)) {
			candidates = append(candidates, view.File(filePath).Module())
		}
	}
	var exact, bySuffix, inTests []*code.Entity
	for _, e := range canonicalFirst(candidates) {
		qualified := g.Name(e)
		qualifier, endsSo := strings.CutSuffix(qualified, name)
		switch {
		case qualified == name:
			exact = append(exact, e)
		case !endsSo || lastName(qualifier) != "":
		case view.Language(e.File.Path).IsTest(e.File.Path):
			inTests = append(inTests, e)
		default:
			bySuffix = append(bySuffix, e)
		}
	}
	return slices.Concat(exact, bySuffix, inTests)
}
