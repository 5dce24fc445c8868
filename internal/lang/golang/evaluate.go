package golang

import (
	"cmp"

	"featlens/internal/code"
)

// An evaluation is the remembered type of one expression.
type evaluation struct {
	t       *typ
	visited bool
	// cyclic is set while the expression is being evaluated. It stays set on every one that
	// led to a cycle, so their types are unknown whichever of them was asked about first.
	cyclic bool
}

// typeOf returns the type of a value, or the type that an expression denotes.
func (l *linker) typeOf(file *code.File, id code.ExprID) *typ {
	if id == 0 {
		return nil
	}
	state := l.stateOf(file)
	if state.types == nil {
		state.types = make([]evaluation, len(file.Exprs))
	}
	memo := &state.types[id]
	switch {
	case memo.cyclic:
		l.cycles++
	case !memo.visited:
		memo.visited, memo.cyclic = true, true
		before := l.cycles
		if t := l.evaluate(file, id); l.cycles == before {
			memo.t, memo.cyclic = t, false
		}
	}
	return memo.t
}

func (l *linker) typesOf(file *code.File, ids []code.ExprID) []*typ {
	types := make([]*typ, len(ids), len(ids)+1)
	for i, id := range ids {
		types[i] = l.typeOf(file, id)
	}
	return types
}

func (l *linker) evaluate(file *code.File, id code.ExprID) *typ {
	expr := &file.Exprs[id]
	switch expr.Op {
	case opName, opSelect:
		found := l.resolve(file, id)
		if found.entity == nil {
			return found.field
		}
		return substitute(l.typeOfEntity(found.entity), found.bindings)
	case opValue:
		return l.typeOf(file, expr.Args[0])
	case opCall:
		return l.call(file, expr)
	case opIndex:
		return l.index(file, expr)
	case opElement:
		return l.element(l.typeOf(file, expr.Args[0]))
	case opRange:
		return l.rangeVariable(l.typeOf(file, expr.Args[0]), int(expr.N))
	case opResult:
		if t := l.typeOf(file, expr.Args[0]); t.is(kindTuple) {
			return t.arg(int(expr.N))
		} else if expr.N == 0 {
			return t
		}
		return nil
	case opEither:
		if t := l.typeOf(file, expr.Args[0]); t != nil {
			return t
		}
		return l.typeOf(file, expr.Args[1])
	}
	return l.construct(file, expr)
}

// composites gives the kind of each type that is made of its operands alone.
var composites = [...]kind{opBasic: kindBasic, opList: kindList, opMap: kindMap, opChan: kindChan, opFunc: kindFunc, opTuple: kindTuple}

func (l *linker) construct(file *code.File, expr *code.Expr) *typ {
	switch expr.Op {
	case opBasic, opList, opMap, opChan, opFunc, opTuple:
		return &typ{kind: composites[expr.Op], args: l.typesOf(file, expr.Args), variadic: expr.Op == opList && expr.N == 1}
	case opMembers:
		return &typ{kind: kindRecord, file: file, entity: file.Entities[expr.N]}
	case opRecord:
		return &typ{kind: kindRecord, file: file, record: expr}
	case opTypeParam:
		if len(expr.Args) > 0 {
			return &typ{kind: kindParam, index: int(expr.N), entity: file.Entities[file.Exprs[expr.Args[0]].N]}
		}
		if receiver := l.declaration(file, expr.Name); receiver != nil {
			return &typ{kind: kindParam, index: int(expr.N), entity: receiver}
		}
	}
	return nil
}

func (l *linker) typeOfEntity(e *code.Entity) *typ {
	switch {
	case e.Kind.Callable():
		args := append(l.typesOf(e.File, typesOf(e.Params)), l.typeOf(e.File, e.Type))
		return &typ{kind: kindFunc, args: args, generic: e.Is(flagGeneric)}
	case e.Kind.IsType() && !e.Is(flagAlias):
		return &typ{kind: kindNamed, entity: e}
	}
	return l.typeOf(e.File, e.Type)
}

// denotesType tells a conversion from a call, and an instantiation from an index.
func (l *linker) denotesType(file *code.File, id code.ExprID) bool {
	expr := file.Exprs[id]
	if expr.Op == opIndex {
		id = expr.Args[0]
	}
	e := l.resolve(file, id).entity
	return expr.Op >= opBasic || e != nil && e.Kind.IsType()
}

func (l *linker) call(file *code.File, expr *code.Expr) *typ {
	callee := l.typeOf(file, expr.Args[0])
	if callee == nil {
		return l.builtinResult(file, expr)
	}
	if l.denotesType(file, expr.Args[0]) {
		return callee
	}
	function := l.underlying(callee)
	switch {
	case !function.is(kindFunc):
		return nil
	case function.generic:
		return substitute(function.last(), l.infer(function, l.typesOf(file, expr.Args[1:]), expr.N == 1))
	}
	return function.last()
}

// builtinResult covers the built-in functions that a package may have replaced,
// and that extraction therefore left alone.
func (l *linker) builtinResult(file *code.File, call *code.Expr) *typ {
	if callee := file.Exprs[call.Args[0]]; callee.Op == opName && isListed(" new min max ", callee.Name) {
		return cmp.Or(l.typesOf(file, call.Args[1:])...)
	}
	return nil
}

func (l *linker) index(file *code.File, expr *code.Expr) *typ {
	operand := l.typeOf(file, expr.Args[0])
	if operand == nil {
		return nil
	}
	if !operand.generic && !l.denotesType(file, expr.Args[0]) {
		return l.element(operand)
	}
	instance, args := *operand, l.typesOf(file, expr.Args[1:])
	switch {
	case operand.generic:
		instance.explicit = args
	case operand.kind == kindNamed && len(operand.args) == 0:
		instance.args = args
	default:
		return substitute(operand, args)
	}
	return &instance
}

func (l *linker) element(container *typ) *typ {
	if t := l.underlying(container); t.is(kindList) || t.is(kindMap) || t.is(kindChan) {
		return t.last()
	}
	return nil
}

func (l *linker) rangeVariable(operand *typ, position int) *typ {
	switch t := l.underlying(operand); {
	case t.is(kindMap), t.is(kindChan):
		return t.arg(position)
	case t.is(kindList):
		return t.arg(position - 1)
	case t.is(kindFunc):
		return l.underlying(t.arg(0)).arg(position)
	case t.is(kindBasic) && position == 0:
		return operand
	}
	return nil
}
