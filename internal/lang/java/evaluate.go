package java

import "featlens/internal/code"

// meaning is what an expression comes to.
type meaning struct {
	typ *typ
	// entity is the definition that the expression names, if any.
	entity *code.Entity
	// isType is set for the name of a type or a package, as against a value.
	isType bool
	call   *call
}

func typeMeaning(t *typ) meaning {
	if t.is(declared) {
		return meaning{typ: t, entity: t.class, isType: true}
	}
	return meaning{typ: t, isType: true}
}

type exprKey struct {
	file *code.File
	id   code.ExprID
}

// evaluate cannot run in circles: an expression is built from earlier ones, and
// leaves its file only for declared types, which hold no values.
func (l *linker) evaluate(file *code.File, id code.ExprID) meaning {
	if id == 0 {
		return meaning{}
	}
	return l.meanings.Get(exprKey{file, id}, func() meaning { return l.meaningOf(file, id) })
}

// typeOf returns the type of an expression. A name that is bound to nothing is
// taken for a library's class if it is spelled like one.
func (l *linker) typeOf(file *code.File, id code.ExprID) *typ {
	t := l.evaluate(file, id).typ
	if !t.is(namespace) {
		return t
	}
	if op := file.Exprs[id].Op; op == opTypeName || op == opTypeMember {
		return &typ{form: foreign, name: t.simpleName()}
	}
	return nil
}

func (l *linker) typesOf(file *code.File, ids []code.ExprID) []*typ {
	types := make([]*typ, len(ids))
	for i, id := range ids {
		types[i] = l.typeOf(file, id)
	}
	return types
}

func (l *linker) meaningOf(file *code.File, id code.ExprID) meaning {
	switch e := file.Exprs[id]; e.Op {
	case opTypeName, opTypeMember:
		var t *typ
		if e.Op == opTypeName {
			t = l.typeInScope(file, e.Args[0], e.Name, finalRound)
		} else {
			outer := l.evaluate(file, e.Args[0]).typ
			if t = l.typeWithin(file, outer, e.Name, finalRound); outer.is(foreign) {
				t = &typ{form: foreign, name: outer.name + "." + e.Name}
			}
		}
		m := typeMeaning(t)
		// A type also stands for a local that is declared with it.
		m.isType = false
		return m
	case opName, opQualifier:
		return l.name(file, e.Args[0], e.Name)
	case opCaptured:
		for scope := e.Args[0]; scope != e.Args[1] && file.Exprs[scope].Op == opLocalClass; scope = file.Exprs[scope].Args[0] {
			if inherited := l.field(file, l.typeOf(file, scope), e.Name); inherited.entity != nil && !inherited.entity.Is(flagPrivate) {
				return inherited
			}
		}
		return meaning{typ: l.typeOf(file, e.Args[2])}
	case opSelect:
		return l.selection(file, l.evaluate(file, e.Args[0]), e.Name)
	case opCase:
		if selector := l.typeOf(file, e.Args[0]); selector.is(declared) && selector.class.Is(flagEnum) {
			return l.field(file, selector, e.Name)
		}
		if constant := l.name(file, e.Args[1], e.Name); !constant.isType {
			return constant
		}
		return meaning{}
	case opCall, opInvoke:
		return l.invocation(file, e)
	case opNew:
		return l.construction(file, e)
	case opMethodRef:
		return l.methodReference(file, e)
	default:
		return meaning{typ: l.derivedType(file, e)}
	}
}

// derivedType evaluates the expressions that name no definition.
func (l *linker) derivedType(file *code.File, e code.Expr) *typ {
	switch e.Op {
	case opPrimitive:
		return primitiveType(e.Name)
	case opBuiltin:
		return builtin(e.Name)
	case opThis:
		return l.thisType(file.Entities[e.N])
	case opLocalClass:
		return typ{form: intersection}.with(l.typesOf(file, e.Args[1:])...)
	case opInContext:
		m := l.evaluate(file, e.Args[0])
		if m.call == nil || len(m.call.inferred) == 0 {
			return m.typ
		}
		return l.inContext(m.call, l.typeOf(file, e.Args[1])).apply(m.call.result)
	case opExpected:
		return l.expected(l.evaluate(file, e.Args[0]).call, int(e.N), l.typeOf(file, e.Args[1]))
	}
	args := l.typesOf(file, e.Args)
	switch e.Op {
	case opGeneric:
		if args[0] != nil {
			return args[0].with(args[1:]...)
		}
	case opArray:
		return typ{form: array}.with(args...)
	case opVariable:
		return typ{form: variable, class: file.Entities[e.N], name: e.Name}.with(args...)
	case opList:
		return typ{form: intersection}.with(args...)
	case opSuper:
		return l.superclass(args[0])
	case opElement:
		if args[0].is(array) {
			return args[0].arg(0)
		}
		return l.as(args[0], outlined("java.lang", "Iterable")).arg(0)
	case opComponent:
		if args[0].is(declared) && int(e.N) < len(args[0].class.Children()) {
			component := args[0].class.Children()[e.N]
			return l.memberType(args[0], component, component.Type)
		}
	case opArithmetic:
		return arithmetic(args[0], args[1])
	case opEither:
		return l.common(args[0], args[1])
	case opLambda:
		return typ{form: function, arity: int(e.N)}.with(args...)
	case opInput:
		if inputs, _, _ := l.functionType(args[0]); int(e.N) < len(inputs) {
			return inputs[e.N]
		}
	case opOutput:
		_, output, _ := l.functionType(args[0])
		return output
	}
	return nil
}

func (l *linker) superclass(t *typ) *typ {
	base := t.arg(0)
	if t.is(declared) {
		base = nil
		if len(t.class.Bases) > 0 {
			base = l.typeOf(t.class.File, t.class.Bases[0])
		}
	}
	if base == nil || base.is(declared) && base.class.Kind == code.Type {
		if t.is(declared) && t.class.Is(flagEnum) {
			return builtin("Enum").with(t)
		}
		return builtin("Object")
	}
	return base
}

// functionType returns what a lambda of the type takes and gives.
func (l *linker) functionType(t *typ) (inputs []*typ, output *typ, known bool) {
	method := l.abstractMethod(t)
	if method == nil {
		return nil, nil, false
	}
	for _, param := range method.Params {
		inputs = append(inputs, l.memberType(t, method, param.Type))
	}
	return inputs, l.memberType(t, method, method.Type), true
}
