package python

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

type linker struct {
	*layout
	globals  map[scopedName]found
	values   map[exprKey][]value
	lineages map[*code.Entity][]*code.Entity
	names    map[*code.File]string
	hinted   map[scopedName][]*code.Entity
	depth    int
}

func link(workspace *lang.Workspace) lang.Linker {
	return &linker{
		layout:   newLayout(workspace),
		globals:  map[scopedName]found{},
		values:   map[exprKey][]value{},
		lineages: map[*code.Entity][]*code.Entity{},
		names:    map[*code.File]string{},
		hinted:   map[scopedName][]*code.Entity{},
	}
}

func (l *linker) Name(e *code.Entity) string {
	name, known := l.names[e.File]
	if !known {
		name = l.moduleName(e.File.Path)
		l.names[e.File] = name
	}
	if e.Kind == code.Module {
		return name
	}
	return name + "." + e.LocalName()
}

func (l *linker) Owner(e *code.Entity) *code.Entity { return e.Enclosing() }

func (l *linker) Peers(*code.File) []string { return nil }

func (l *linker) Members(e *code.Entity) []*code.Entity {
	var members []*code.Entity
	for _, child := range e.Children() {
		if child.Canonical() == child {
			members = append(members, child)
		}
	}
	if e.Kind != code.Module || !strings.Contains(e.File.Path, "__init__.py") {
		return members
	}
	// Only a package's imports are meant for others.
	for _, imported := range e.File.Imports {
		switch target := l.imported(e.File, imported).entity; {
		case target == nil || target == e:
		case imported.Name == "*":
			for _, child := range target.Children() {
				if starExports(target, child.Name) {
					members = append(members, child.Canonical())
				}
			}
		case imported.Name != "":
			members = append(members, target)
		}
	}
	return distinct(members)
}

func distinct(entities []*code.Entity) []*code.Entity {
	seen := make(map[*code.Entity]bool, len(entities))
	return slices.DeleteFunc(entities, func(e *code.Entity) bool {
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
}

func (l *linker) Bases(e *code.Entity) []*code.Entity {
	var bases []*code.Entity
	for _, id := range e.Bases {
		for _, base := range l.eval(e.File, id) {
			if base.kind == class && base.entity != e {
				bases = append(bases, base.entity)
			}
		}
	}
	return distinct(bases)
}

func (l *linker) Uses(e *code.Entity) []code.Link {
	var links []code.Link
	seen := map[*code.Entity]int{}
	link := func(to *code.Entity, relation code.Relation) {
		if i, repeated := seen[to]; !repeated {
			seen[to] = len(links)
			links = append(links, code.Link{To: to, Relation: relation})
		} else if links[i].Relation == code.Uses || links[i].Relation == code.Declares {
			links[i].Relation = relation
		}
	}
	for _, ref := range e.Refs {
		expr := e.File.Exprs[ref.Expr]
		for _, target := range l.targets(e.File, expr) {
			if ref.Relation == code.Calls && (target.Kind.IsValue() || target.Kind == code.Property) {
				link(target, code.Uses)
			} else {
				link(target, ref.Relation)
			}
		}
		if ref.Relation != code.Calls {
			continue
		}
		// Calling a class runs its __init__, and calling an instance its __call__.
		for _, callee := range l.eval(e.File, ref.Expr) {
			var method *code.Entity
			switch callee.kind {
			case class:
				method = classMember(l.lineage(callee.entity), "__init__")
			case instance:
				method = classMember(l.lineage(callee.entity), "__call__")
			}
			if method != nil {
				link(method, code.Calls)
			}
		}
	}
	return links
}

// targets returns the definitions that a reference may name.
func (l *linker) targets(file *code.File, expr code.Expr) []*code.Entity {
	var targets []*code.Entity
	switch expr.Op {
	case opGlobal:
		targets = append(targets, l.global(file, expr.Name).entity)
	case opModule:
		targets = append(targets, l.moduleAt(l.locate(file.Path, expr.Name)).entity)
	case opMember:
		objects := l.eval(file, expr.Args[0])
		if len(objects) == 0 {
			targets = append(targets, l.guessMember(file, expr))
		}
		for _, object := range objects {
			targets = append(targets, l.memberOf(object, expr.Name).entity)
		}
	}
	return slices.DeleteFunc(targets, func(e *code.Entity) bool { return e == nil })
}

func (l *linker) Types(e *code.Entity) []*code.Entity {
	return distinct(classesIn(nil, l.eval(e.File, e.Type), 0))
}

func (l *linker) ParamTypes(callable *code.Entity) []*code.Entity {
	var classes []*code.Entity
	for _, param := range callable.Params {
		classes = classesIn(classes, l.eval(callable.File, param.Type), 0)
	}
	return distinct(classes)
}

func classesIn(classes []*code.Entity, values []value, depth int) []*code.Entity {
	for _, v := range values {
		if v.kind == class || v.kind == instance {
			classes = append(classes, v.entity)
		}
		for _, item := range v.items {
			if depth < 2 {
				classes = classesIn(classes, item, depth+1)
			}
		}
	}
	return classes
}

func (l *linker) Imports(file *code.File) []*code.Entity {
	var entities []*code.Entity
	for _, imported := range file.Imports {
		if imported.Unused {
			continue
		}
		target := l.imported(file, imported).entity
		if target != nil && (imported.Name != "*" || l.usesStar(file, target.File)) {
			entities = append(entities, target)
		}
	}
	// The order of the import lines may depend on what a masked body needed.
	slices.SortFunc(entities, func(a, b *code.Entity) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
	return slices.Compact(entities)
}

func (l *linker) usesStar(file, from *code.File) bool {
	return slices.ContainsFunc(file.Exprs, func(expr code.Expr) bool {
		if expr.Op != opGlobal {
			return false
		}
		target := l.global(from, expr.Name)
		return target.inRepository() && target == l.global(file, expr.Name)
	})
}
