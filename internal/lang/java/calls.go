package java

import (
	"maps"

	"featlens/internal/code"
)

// method is a method, a constructor or a record's accessor, with its receiver.
type method struct {
	*code.Entity
	receiver *typ
}

// call is a method that arguments are applied to.
type call struct {
	// params and result are in terms of the variables that are still to be inferred.
	params []*typ
	result *typ
	// spread is set when the last parameter takes the remaining arguments.
	spread   bool
	inferred bindings
}

// mostOverloads bounds the work that one call can cause.
const mostOverloads = 100

// methods returns the type's methods of that name, the nearest first.
func (l *linker) methods(file *code.File, t *typ, name string) (methods []method) {
	classes := t.classes()
	if len(classes) == 0 && t != nil && t.form != primitive && t.form != namespace {
		classes = []*typ{builtin("Object")}
	}
	for _, class := range classes {
		for _, a := range l.hierarchy(class.class).ancestors {
			for _, m := range l.named(a.class, name) {
				if len(methods) == mostOverloads {
					return methods
				}
				isMethod := m.Kind.Callable() && !m.Is(code.Constructor) || m.Is(flagComponent)
				staysInInterface := a.class.Kind == code.Type && m.Is(code.Static) && a.class != class.class
				if isMethod && !staysInInterface && isInherited(m, class.class) && isVisible(m, file) {
					methods = append(methods, method{m, class})
				}
			}
		}
	}
	return methods
}

func (l *linker) invocation(file *code.File, e code.Expr) meaning {
	var methods []method
	receiver := l.typeOf(file, e.Args[0])
	if e.Op == opCall {
		methods = l.methodsInScope(file, e.Args[0], e.Name)
	} else {
		methods = l.methods(file, receiver, e.Name)
	}
	var m meaning
	if len(methods) > 0 {
		operands := l.typesOf(file, e.Args[1:])
		m = l.choose(methods, operands[:e.N], operands[e.N:])
	}
	if m.entity == nil || isOutline(m.entity) {
		if implied := impliedResult(receiver, e.Name); implied != nil {
			m.typ = implied
		}
	}
	return m
}

// impliedResult returns the result of the methods that the language itself types.
func impliedResult(receiver *typ, name string) *typ {
	isEnum := receiver.is(declared) && receiver.class.Is(flagEnum)
	switch {
	case name == "getClass":
		return builtin("Class").with(receiver)
	case name == "clone" && receiver.is(array), name == "valueOf" && isEnum:
		return receiver
	case name == "values" && isEnum:
		return typ{form: array}.with(receiver)
	}
	return nil
}

// construction types a new expression, inferring what a diamond leaves out.
func (l *linker) construction(file *code.File, e code.Expr) meaning {
	t := l.typeOf(file, e.Args[0])
	if !t.is(declared) {
		return meaning{typ: t}
	}
	var constructors []method
	for _, m := range l.named(t.class, t.class.Name) {
		if m.Is(code.Constructor) && len(constructors) < mostOverloads {
			constructors = append(constructors, method{m, t})
		}
	}
	args := l.typesOf(file, e.Args[1:])
	if m := l.choose(constructors, nil, args); m.call != nil {
		return meaning{typ: m.typ, call: m.call}
	}
	if !t.class.Is(flagRecord) {
		return meaning{typ: t}
	}
	canonical := l.newCall(method{t.class, t}, nil)
	for _, component := range t.class.Children() {
		if component.Is(flagComponent) {
			canonical.params = append(canonical.params, l.declaredIn(method{component, t}, true, component.Type))
		}
	}
	return meaning{typ: l.complete(canonical, args), call: canonical}
}

func (l *linker) methodReference(file *code.File, e code.Expr) meaning {
	receiver := l.typeOf(file, e.Args[0])
	methods := l.methods(file, receiver, e.Name)
	var m meaning
	if inputs, _, known := l.functionType(l.typeOf(file, e.Args[1])); known {
		if len(inputs) > 0 && (e.N == 1 || l.evaluate(file, e.Args[0]).isType) {
			// In Type::method, an instance method takes the first input as its receiver.
			var unbound []method
			for _, candidate := range methods {
				if !candidate.Is(code.Static) {
					if seen := l.as(inputs[0], candidate.receiver.class); seen != nil {
						candidate.receiver = seen
					}
					unbound = append(unbound, candidate)
				}
			}
			m = l.choose(unbound, nil, inputs[1:])
		}
		if m.entity == nil {
			m = l.choose(methods, nil, inputs)
		}
	}
	if m.entity == nil && len(methods) > 0 {
		m = meaning{entity: methods[0].Entity, typ: l.complete(l.newCall(methods[0], nil), nil)}
	}
	return meaning{entity: m.entity, typ: typ{form: function, arity: anyArity}.with(m.typ)}
}

// declaredIn evaluates a type in the method's declaration. A constructor leaves
// the variables of a class that has no type arguments to be inferred.
func (l *linker) declaredIn(m method, constructs bool, id code.ExprID) *typ {
	if m.Is(code.Static) || constructs && len(m.receiver.args) == 0 {
		return l.typeOf(m.File, id)
	}
	return l.memberType(m.receiver, m.Entity, id)
}

// newCall starts a call of a method, or of a class's implicit constructor.
func (l *linker) newCall(m method, typeArguments []*typ) *call {
	c := &call{inferred: bindings{}}
	constructs := m.Is(code.Constructor) || m.Kind.IsType()
	for _, param := range m.Params {
		c.params = append(c.params, l.declaredIn(m, constructs, param.Type))
	}
	c.inferred.bind(m.Entity, typeArguments)
	switch {
	case m.Is(flagChains):
		c.result = m.receiver
	case !constructs:
		c.result = l.declaredIn(m, false, m.Type)
	case len(m.receiver.args) > 0:
		c.result = m.receiver
	default:
		c.result = l.thisType(m.receiver.class)
		c.inferred.bind(m.receiver.class, nil)
	}
	return c
}

// param returns the type that the call wants for an argument.
func (c *call) param(i int) *typ {
	last := len(c.params) - 1
	switch {
	case c.spread && i >= last:
		return c.params[last].arg(0)
	case i > last:
		return nil
	}
	return c.params[i]
}

// complete infers the call's variables from its arguments and returns its result.
func (l *linker) complete(c *call, args []*typ) *typ {
	if len(c.inferred) > 0 {
		for i, arg := range args {
			l.infer(c.inferred, c.param(i), arg)
		}
	}
	return c.inferred.apply(c.result)
}

// expected returns what a call wants for an argument, given what is wanted of it.
func (l *linker) expected(c *call, position int, wanted *typ) *typ {
	if c == nil {
		return nil
	}
	return l.inContext(c, wanted).apply(c.param(position))
}

// inContext returns the call's variables, with those that its arguments leave
// open inferred from what is wanted of its result.
func (l *linker) inContext(c *call, wanted *typ) bindings {
	inferred := maps.Clone(c.inferred)
	l.infer(inferred, c.result, wanted)
	return inferred
}

// infer binds the open variables in pattern by matching it with a known type.
func (l *linker) infer(open bindings, pattern, known *typ) {
	switch {
	case pattern == nil || known == nil:
	case known.is(function):
		if pattern.is(declared) {
			_, output, _ := l.functionType(pattern)
			l.infer(open, output, known.arg(0))
		}
	case pattern.is(variable):
		key := typeVariable{pattern.class, pattern.name}
		if value, isOpen := open[key]; isOpen && value == nil {
			open[key] = known.boxed()
		}
	case pattern.is(array) && known.is(array):
		l.infer(open, pattern.arg(0), known.arg(0))
	case pattern.is(declared) && len(pattern.args) > 0:
		if seen := l.as(known, pattern.class); seen != nil {
			known = seen
		} else if !known.is(declared) {
			return
		} else if pattern = l.as(pattern, known.class); pattern == nil {
			return
		}
		for i, arg := range pattern.args {
			l.infer(open, arg, known.arg(i))
		}
	}
}
