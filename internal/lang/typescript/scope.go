package typescript

import (
	"strings"

	"featlens/internal/code"
)

// scope holds the locals of a block, and what conditions say about them.
type scope struct {
	parent        *scope
	values, types map[string]*local
	// narrowed is keyed by the text of a name or of a path such as a.b.
	narrowed   map[string]code.ExprID
	isFunction bool
}

// local is a name that a function binds.
type local struct {
	expr code.ExprID
	// annotated is set when assignments don't change the type.
	annotated bool
	// read walks the declaration. A use that comes before it calls this early.
	read func()
	// unit is the entity of a local function.
	unit *code.Entity
}

func (l *local) resolve() code.ExprID {
	if l.read != nil {
		l.read()
	}
	return l.expr
}

// enter opens a scope, and returns the frame to restore when it ends.
func (x *extractor) enter() frame {
	saved := x.frame
	x.scope = &scope{parent: x.scope}
	return saved
}

func put[K comparable, V any](table *map[K]V, name K, value V) V {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[name] = value
	return value
}

func (x *extractor) bind(name string, value code.ExprID) *local {
	return put(&x.scope.values, name, &local{expr: value})
}

func (x *extractor) bindType(name string, value code.ExprID) *local {
	return put(&x.scope.types, name, &local{expr: value})
}

// typeParameter binds a type parameter, with its constraint and its default.
func (x *extractor) typeParameter(name string, constraint, fallback code.ExprID) code.ExprID {
	return x.bindType(name, x.Expr(opTypeParam, name, 0, constraint, fallback)).expr
}

func (s *scope) boundTypes() (types []code.ExprID) {
	for _, name := range sortedKeys(s.types) {
		types = append(types, s.types[name].expr)
	}
	return types
}

func (x *extractor) localValue(name string) *local {
	for s := x.scope; s != nil; s = s.parent {
		if found := s.values[name]; found != nil {
			return found
		}
	}
	return nil
}

func (x *extractor) localTypeNamed(name string) *local {
	for s := x.scope; s != nil; s = s.parent {
		if found := s.types[name]; found != nil {
			return found
		}
	}
	return nil
}

// narrowedAs returns what conditions made of the path, whose first name is root.
func (x *extractor) narrowedAs(path, root string, plain code.ExprID) code.ExprID {
	for s := x.scope; s != nil; s = s.parent {
		if narrowed, ok := s.narrowed[path]; ok {
			return narrowed
		}
		if s.values[root] != nil {
			break
		}
	}
	return plain
}

// forget drops what conditions said about a path that is assigned to.
func (x *extractor) forget(path string) {
	for s := x.scope; s != nil; s = s.parent {
		delete(s.narrowed, path)
	}
}

// name returns the value of an identifier and records the reference.
func (x *extractor) name(line int32, name string, relation code.Relation) code.ExprID {
	var value code.ExprID
	if found := x.localValue(name); found != nil {
		if value = found.resolve(); found.unit != nil {
			x.refer(line, x.Expr(opEntity, name, found.unit.Index), relation)
		}
		// A class expression's own name stands for its entity.
		if expr := x.File.Exprs[value]; expr.Op == opEntity && !found.annotated && x.File.Entities[expr.N].Kind == code.Class {
			x.refer(line, value, relation)
		}
	} else if value = x.option(name); value != 0 {
		x.refer(line, value, relation)
	} else {
		// In Svelte $count is the value of the store count, while $state(0) is a rune.
		if relation != code.Calls && len(name) > 1 && strings.HasSuffix(x.File.Path, ".svelte") && !strings.HasPrefix(name, "$$") {
			if store, found := strings.CutPrefix(name, "$"); found && !isRune(store) {
				x.name(line, store, code.Uses)
				return 0
			}
		}
		// The grammar may read f<A, B>(x) as comparisons, whose operands are then types.
		if x.localTypeNamed(name) != nil {
			x.Uncheck(name)
		}
		x.mentioned[name] = true
		value = x.refer(line, x.Expr(opName, name, x.namespace.Index), relation)
	}
	return x.narrowedAs(name, name, value)
}

// typeName is like name for a type.
func (x *extractor) typeName(line int32, name string) code.ExprID {
	if found := x.localTypeNamed(name); found != nil {
		return found.resolve()
	}
	x.mentioned[name] = true
	return x.refer(line, x.Expr(opTypeName, name, x.namespace.Index), code.Uses)
}

func (x *extractor) qualifier(name string) code.ExprID {
	x.mentioned[name] = true
	return x.Expr(opQualifier, name, x.namespace.Index)
}

func (x *extractor) refer(line int32, expr code.ExprID, relation code.Relation) code.ExprID {
	if x.owner != nil {
		x.Refer(x.owner, code.Ref{Expr: expr, Line: line, Relation: relation})
	} else if x.declaring != nil {
		x.Refer(x.declaring, code.Ref{Expr: expr, Line: line, Relation: code.Declares})
	}
	return expr
}

func (x *extractor) wrap(op uint8, operand code.ExprID) code.ExprID { return x.Derive(op, 0, operand) }

func (x *extractor) memberOf(object code.ExprID, name string) code.ExprID {
	if op := x.File.Exprs[object].Op; object == 0 || op == opPrimitive || op == opLiteral {
		return 0
	}
	return x.Expr(opMember, name, 0, object)
}

func (x *extractor) builtin(name string, args ...code.ExprID) code.ExprID {
	return x.Expr(opBuiltin, name, 0, args...)
}

func (x *extractor) union(parts ...code.ExprID) code.ExprID { return x.Join(opUnion, parts...) }

func (x *extractor) first(parts ...code.ExprID) code.ExprID { return x.Join(opFirst, parts...) }
