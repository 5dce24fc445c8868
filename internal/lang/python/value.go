package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
)

type valueKind uint8

const (
	external valueKind = iota // of a type from outside the repository
	module
	class
	instance
	super
	function
	list
	dict
	tuple
	returning // a built-in method that returns items[0]
)

// value is one thing that an expression may evaluate to.
type value struct {
	kind     valueKind
	entity   *code.Entity
	location string
	// isSelf marks a method's receiver, which at a call becomes the actual one.
	isSelf bool
	// receiver is the class through which a method was reached.
	receiver *code.Entity
	items    [][]value
}

type exprKey struct {
	file *code.File
	id   code.ExprID
}

// maxEvalDepth ends chains of inference that cross too many definitions to be worth it.
const maxEvalDepth = 60

// eval returns what an expression may be. An empty result means that nothing is known.
func (l *linker) eval(file *code.File, id code.ExprID) []value {
	key := exprKey{file, id}
	values, known := l.values[key]
	if known || id == 0 || l.depth > maxEvalDepth {
		return values
	}
	l.values[key] = nil // Recursive code makes cycles.
	l.depth++
	values = l.compute(file, file.Exprs[id])
	l.depth--
	values = values[:min(len(values), maxAlternatives):min(len(values), maxAlternatives)]
	l.values[key] = values
	return values
}

func (l *linker) evalAll(file *code.File, ids []code.ExprID) []value {
	var values []value
	for _, id := range ids {
		values = merge(values, l.eval(file, id))
	}
	return values
}

func merge(into, more []value) []value {
	for _, v := range more {
		if v.items != nil || !slices.ContainsFunc(into, func(have value) bool {
			return have.kind == v.kind && have.entity == v.entity && have.location == v.location
		}) {
			into = append(into, v)
		}
	}
	return into
}

func (l *linker) compute(file *code.File, expr code.Expr) []value {
	switch expr.Op {
	case opGlobal:
		result := l.global(file, expr.Name)
		result.external = result.external || !result.inRepository() && isBuiltin(expr.Name) && expr.Name != "getattr"
		return l.valueOf(result, nil)
	case opModule:
		return l.valueOf(l.moduleAt(l.locate(file.Path, expr.Name)), nil)
	case opMember:
		return l.member(file, expr)
	case opSelf:
		return []value{{kind: instance, entity: file.Entities[expr.N], isSelf: true}}
	case opClass:
		return []value{{kind: class, entity: file.Entities[expr.N], isSelf: true}}
	case opSuper:
		return []value{{kind: super, entity: file.Entities[expr.N]}}
	case opList:
		return []value{{kind: list, items: [][]value{l.evalAll(file, expr.Args)}}}
	case opDict:
		return []value{{kind: dict, items: [][]value{l.evalAll(file, expr.Args)}}}
	case opTuple:
		v := value{kind: tuple}
		for _, arg := range expr.Args {
			v.items = append(v.items, l.eval(file, arg))
		}
		return []value{v}
	case opEither:
		return l.evalAll(file, expr.Args)
	case opDocType:
		if named := l.classNamed(file, expr.Name); named != nil {
			return []value{{kind: instance, entity: named}}
		}
	case opBuiltin:
		return []value{{kind: external}}
	case opCall, opInstance, opElement, opIndex, opEntered:
		var values []value
		for _, operand := range l.eval(file, expr.Args[0]) {
			values = merge(values, l.apply(expr, operand))
		}
		return values
	}
	return nil
}

func (l *linker) apply(expr code.Expr, v value) []value {
	switch op := expr.Op; {
	case v.kind == external && op != opElement && op != opIndex:
		return []value{v}
	case v.kind == class && (op == opCall || op == opInstance):
		return []value{{kind: instance, entity: v.entity, isSelf: v.isSelf}}
	case v.kind == class && op == opIndex: // a generic class with its arguments
		return []value{v}
	case v.kind == function && op == opCall:
		return l.result(v.entity, v.receiver)
	case v.kind == returning && op == opCall:
		return v.items[0]
	case v.kind == instance:
		return l.special(op, v)
	case v.kind == tuple && op == opIndex && expr.N >= 0 && int(expr.N) < len(v.items):
		return v.items[expr.N]
	case v.kind == tuple && op == opInstance:
		var instances []value
		for _, each := range slices.Concat(v.items...) {
			instances = merge(instances, l.apply(expr, each))
		}
		return instances
	case (v.kind == list || v.kind == tuple) && op != opCall, v.kind == dict && op == opIndex:
		// Entering a list covers generators made into context managers.
		return slices.Concat(v.items...)
	}
	return nil
}

// special applies an operation to an instance through its special method.
func (l *linker) special(op uint8, v value) []value {
	var name string
	switch op {
	case opCall:
		name = "__call__"
	case opIndex:
		name = "__getitem__"
	case opElement:
		name = "__iter__"
	case opEntered:
		name = "__enter__"
	}
	var results []value
	if method := classMember(l.lineage(v.entity), name); method != nil {
		results = l.result(method, v.entity)
	}
	switch {
	case op == opElement:
		var elements []value
		for _, iterator := range results {
			elements = merge(elements, slices.Concat(iterator.items...))
		}
		return elements
	case results == nil && op != opIndex:
		// An instance that is called is most likely a class annotated as Type[X].
		return []value{v}
	}
	return results
}

// result returns what a callable gives, or a value holds, when reached through receiver.
func (l *linker) result(e, receiver *code.Entity) []value {
	values := l.eval(e.File, e.Type)
	if !slices.ContainsFunc(values, func(v value) bool { return v.isSelf }) {
		return values
	}
	values = slices.Clone(values)
	for i := range values {
		if values[i].isSelf && receiver != nil {
			values[i].entity = receiver
		}
	}
	return values
}

func (l *linker) valueOf(f found, receiver *code.Entity) []value {
	switch {
	case f.location != "":
		return []value{{kind: module, entity: f.entity, location: f.location}}
	case f.external:
		return []value{{kind: external}}
	case f.entity == nil:
		return nil
	case f.entity.Kind == code.Class:
		return []value{{kind: class, entity: f.entity}}
	case f.entity.Kind == code.Function || f.entity.Kind == code.Method:
		return []value{{kind: function, entity: f.entity, receiver: receiver}}
	}
	return l.result(f.entity, receiver)
}

func (l *linker) member(file *code.File, expr code.Expr) []value {
	objects := l.eval(file, expr.Args[0])
	if len(objects) == 0 {
		return l.valueOf(found{entity: l.guessMember(file, expr)}, nil)
	}
	var values []value
	for _, object := range objects {
		if object.items != nil {
			values = append(values, containerMethod(object, expr.Name))
		} else {
			values = merge(values, l.valueOf(l.memberOf(object, expr.Name), object.entity))
		}
	}
	// An attribute that a subclass sets to None still holds what its base says.
	if len(values) == 0 && objects[0].kind == instance {
		for _, ancestor := range l.lineage(objects[0].entity) {
			values = merge(values, l.valueOf(found{entity: ancestor.Child(expr.Name)}, objects[0].entity))
		}
	}
	return values
}

func containerMethod(container value, name string) value {
	elements := container.items[0]
	switch name {
	case "get", "pop", "popleft", "setdefault":
	case "values", "itervalues":
		elements = []value{{kind: list, items: [][]value{elements}}}
	case "items", "iteritems":
		elements = []value{{kind: list, items: [][]value{{{kind: tuple, items: [][]value{nil, elements}}}}}}
	default:
		return value{kind: external}
	}
	return value{kind: returning, items: [][]value{elements}}
}

func (l *linker) memberOf(object value, name string) found {
	switch object.kind {
	case module:
		return l.moduleMember(found{entity: object.entity, location: object.location}, name)
	case class, instance:
		return found{entity: classMember(l.lineage(object.entity), name)}
	case super:
		lineage := l.lineage(object.entity)
		return found{entity: classMember(lineage[min(1, len(lineage)):], name)}
	}
	return found{external: true}
}

// classNamed finds the class that prose in the file means by a plain or dotted name.
func (l *linker) classNamed(file *code.File, name string) *code.Entity {
	dot := strings.LastIndexByte(name, '.')
	simple := name[dot+1:]
	result := l.global(file, simple)
	if dot > 0 && result.entity == nil {
		if from := l.moduleAt(l.locate(file.Path, name[:dot])); !from.external {
			result = l.moduleMember(from, simple)
		}
	}
	if result == (found{}) && dot < 0 {
		if paths := l.Declaring(simple); len(paths) == 1 {
			result.entity = l.File(paths[0]).Module().Child(simple)
		}
	}
	if result.entity == nil || result.entity.Kind != code.Class {
		return nil
	}
	return result.entity
}
