package resolve

import (
	"slices"

	"featlens/internal/code"
)

// Uses implements lang.Linker.
func (r *Resolver) Uses(e *code.Entity) []code.Link {
	links := make([]code.Link, 0, len(e.Refs))
	for _, ref := range e.Refs {
		for _, target := range r.Targets(e.File, e.File.Exprs[ref.Expr]) {
			link := code.Link{To: target, Relation: ref.Relation}
			if ref.Relation == code.Calls && (target.Kind.IsValue() || target.Kind == code.Property) {
				link.Relation = code.Uses
			}
			links = append(links, link)
		}
		if ref.Relation != code.Calls || r.rules.Constructor == "" {
			continue
		}
		for _, callee := range r.Eval(e.File, ref.Expr) {
			if method := r.runByCall(callee); method != nil {
				links = append(links, code.Link{To: method, Relation: code.Calls})
			}
		}
	}
	return OnePerTarget(links, func(earlier, later code.Relation) code.Relation {
		if earlier == code.Uses {
			return later
		}
		return earlier
	})
}

// runByCall returns the method that calling a class or an instance runs, or nil.
func (r *Resolver) runByCall(callee Value) *code.Entity {
	switch callee.Kind {
	case Class:
		return r.Member(callee.Entity, r.rules.Constructor)
	case Instance:
		return r.Member(callee.Entity, r.rules.Operators[OpCall])
	}
	return nil
}

// Targets returns the definitions that a reference may name.
func (r *Resolver) Targets(file *code.File, expr code.Expr) (targets []*code.Entity) {
	switch expr.Op {
	case OpGlobal, OpModule:
		targets = append(targets, r.named(file, expr).Entity)
	case OpMember:
		objects := r.Eval(file, expr.Args[0])
		if len(objects) == 0 {
			targets = append(targets, r.rules.Guess(file, expr))
		}
		for _, object := range objects {
			_, member := r.MemberOf(file, expr, object)
			targets = append(targets, member.Entity)
		}
	default:
		targets = append(targets, r.rules.Target(file, expr))
	}
	return slices.DeleteFunc(targets, func(e *code.Entity) bool { return e == nil })
}

// named resolves an OpGlobal or an OpModule.
func (r *Resolver) named(file *code.File, expr code.Expr) Symbol {
	module, space := Place(file, expr)
	if expr.Op == OpModule {
		return r.specified(module, expr.Name)
	}
	return r.Lookup(module, expr.Name, space)
}

// Types implements lang.Linker.
func (r *Resolver) Types(e *code.Entity) []*code.Entity {
	return Distinct(classesIn(nil, r.Eval(e.File, e.Type), 0))
}

// ParamTypes implements lang.Linker.
func (r *Resolver) ParamTypes(callable *code.Entity) (classes []*code.Entity) {
	for _, param := range callable.Params {
		classes = classesIn(classes, r.Eval(callable.File, param.Type), 0)
	}
	return Distinct(classes)
}

func classesIn(classes []*code.Entity, values []Value, depth int) []*code.Entity {
	for _, v := range values {
		if v.Kind == Class || v.Kind == Instance {
			classes = append(classes, v.Entity)
		}
		if v.Kind == Query {
			classes = append(classes, v.Rows, v.Entity)
		}
		for _, item := range v.Items {
			if depth < 2 {
				classes = classesIn(classes, item, depth+1)
			}
		}
	}
	return classes
}

// Imports implements lang.Linker.
func (r *Resolver) Imports(file *code.File) (entities []*code.Entity) {
	for _, imported := range file.Imports {
		if imported.Unused {
			continue
		}
		target := r.Imported(file, imported).Entity
		if target != nil && (imported.Name != "*" || r.usesGlob(file, target)) {
			entities = append(entities, target)
		}
	}
	// The order of the import lines may depend on what a masked body needed.
	slices.SortFunc(entities, ByPlace)
	return slices.Compact(entities)
}

func (r *Resolver) usesGlob(file *code.File, from *code.Entity) bool {
	return slices.ContainsFunc(file.Exprs, func(expr code.Expr) bool {
		if expr.Op != OpGlobal {
			return false
		}
		// A name that the module binds for itself doesn't need the glob.
		module, space := Place(file, expr)
		target := r.Within(Symbol{Entity: from}, expr.Name, space)
		return target.inRepository() && target == r.named(file, expr) && r.boundByName(scopedName{module, expr.Name, space}).Symbol != target
	})
}

// Binds implements lang.Linker.
func (r *Resolver) Binds(file *code.File, imported code.Import) *code.Entity {
	return r.Imported(file, imported).Entity
}
