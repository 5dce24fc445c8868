package typescript

import (
	"cmp"
	"strconv"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// evaluate returns the type of an expression. Callers go through force.
func (l *linker) evaluate(p place) *typ {
	expr := p.node()
	switch expr.Op {
	case opName:
		return l.valueOf(l.symbolAt(p.file, p.expr, asValue))
	case opTypeName, opTypeMember, opBuiltin:
		return l.namedType(p, l.lazyArgs(p, 0))
	case opMember:
		return l.memberType(l.typeAt(p.arg(0)), expr.Name)
	case opModule:
		module := l.symbolAt(p.file, p.expr, asValue)
		if expr.N == 1 && module.module != nil && l.table(module.module).exports[wholeExport] != nil {
			module = l.export(module.module, wholeExport)
		}
		return l.valueOf(module)
	case opEntity:
		return l.declaredType(p.file.Entities[expr.N:expr.N+1], p.env)
	case opInstance:
		return l.instanceOf(l.typeAt(p.arg(0)), p.env)
	case opThis, opThisType:
		if receiver, ok := p.env.lookUp("this"); ok {
			return receiver
		}
		return &typ{kind: instance, entity: p.file.Entities[expr.N], place: place{env: p.env}}
	case opPrimitive:
		return &typ{kind: primitive, name: expr.Name}
	case opLiteral:
		return &typ{kind: literal, name: expr.Name}
	case opApply:
		return l.applied(p)
	case opTypeParam:
		if bound, _ := p.env.lookUp(expr.Name); l.force(bound) != nil {
			return bound
		}
		return l.lazy(p.arg(0))
	case opGeneric:
		return l.lazy(place{p.file, expr.Args[1], l.bindAll(p.arg(0), nil, p.env, nil)})
	case opList:
		return &typ{kind: tuple, parts: l.lazyArgs(p, 0)}
	case opUnion:
		return l.join(union, l.lazyArgs(p, 0))
	case opBoth:
		return l.join(intersection, l.lazyArgs(p, 0))
	case opFirst:
		for i := range expr.Args {
			if t := l.typeAt(p.arg(i)); t != nil {
				return t
			}
		}
	case opObject:
		return &typ{kind: objectType, place: p}
	case opFunction:
		return &typ{kind: functionType, place: p}
	case opMapped:
		return &typ{kind: mappedType, place: p}
	case opCall, opNew:
		return l.resultOfCall(p)
	case opArgument:
		return l.expectedArgument(p)
	case opParameter, opResult:
		if all := l.signatures(l.typeAt(p.arg(0)), callMember); len(all) > 0 && expr.Op == opResult {
			return l.lazy(all[0].arg(functionResult))
		} else if len(all) > 0 {
			return l.lazy(parameterOf(all[0].place, int(expr.N)))
		}
	case opIndex:
		return l.indexed(l.typeAt(p.arg(0)), l.lazy(p.arg(1)))
	case opElement, opRest:
		return l.elementOf(l.typeAt(p.arg(0)))
	case opAwait:
		return l.across(l.lazy(p.arg(0)), func(t *typ) *typ {
			if isStandardInstance(t, "Promise") {
				return t.env.bound["T"]
			}
			return t
		})
	case opDelegate:
		return l.across(l.lazy(p.arg(0)), func(t *typ) *typ { return l.memberType(l.step(t), "$result") })
	case opKeys:
		return &typ{kind: keys, parts: l.lazyArgs(p, 0)}
	case opCondition:
		return l.conditional(p)
	case opIfTag, opIfHas, opIfType, opIfGuard:
		return l.narrowed(p)
	}
	return nil
}

func (l *linker) lazyArgs(p place, from int) []*typ {
	args := make([]*typ, 0, len(p.node().Args))
	for i := from; i < len(p.node().Args); i++ {
		args = append(args, l.lazy(p.arg(i)))
	}
	return args
}

func isStandardInstance(t *typ, name string) bool {
	return t.is(instance) && t.entity.Name == name && t.env != nil && isStandard(t.entity)
}

func (l *linker) applied(p place) *typ {
	generic, args := p.arg(0), l.lazyArgs(p, 1)
	switch generic.node().Op {
	case opTypeName, opTypeMember:
		return l.namedType(generic, args)
	case opGeneric:
		return l.lazy(place{p.file, generic.node().Args[1], l.bindAll(generic.arg(0), args, p.env, nil)})
	}
	return l.withTypeArgs(l.typeAt(generic), args)
}

func (l *linker) withTypeArgs(t *typ, args []*typ) *typ {
	if t == nil {
		return nil
	}
	applied := *t
	applied.typeArgs = args
	return &applied
}

// bindAll binds the list of type parameters at p to the arguments, or else to
// their defaults.
func (l *linker) bindAll(p place, args []*typ, caller *env, origin any) *env {
	if p.expr == 0 || p.node().Op != opList {
		return p.env
	}
	bound := newEnv(p.env, caller, origin)
	for i, id := range p.node().Args {
		parameter := place{p.file, id, bound}
		if i < len(args) {
			bound.bound[parameter.node().Name] = args[i]
		} else {
			bound.bound[parameter.node().Name] = l.lazy(parameter.arg(1))
		}
	}
	return bound
}

func (l *linker) namedType(p place, args []*typ) *typ {
	if expr := p.node(); expr.Op == opBuiltin {
		return l.typeNamed(l.standard(expr.Name)[0], args, p.env)
	}
	if named := l.symbolAt(p.file, p.expr, asType).entities; len(named) > 0 && !isForwarder(named[0]) {
		return l.typeNamed(named[0], args, p.env)
	}
	// JSDoc may name a value, and a type may name an enum's member.
	value := l.force(l.valueOf(l.symbolAt(p.file, p.expr, asValue)))
	if value != nil && classIn(value) != nil {
		return l.typeNamed(classIn(value), args, p.env)
	}
	return value
}

func (l *linker) typeNamed(e *code.Entity, args []*typ, caller *env) *typ {
	parameters := place{file: e.File, expr: e.Extra}
	if !e.Is(flagAlias) {
		return &typ{kind: instance, entity: e, place: place{env: l.bindAll(parameters, args, caller, nil)}}
	}
	// A generic alias that names itself, as Deep<T> = T | Deep<T[]> does, would expand for
	// ever. One for an object type is safe, since its members are worked out on demand.
	const unrolled = 4
	op, times := e.File.Exprs[e.Type].Op, caller.timesWithin(e)
	if op != opObject && times >= unrolled || op == opCondition && times > 0 && !isStandard(e) {
		return nil
	}
	return l.lazy(place{e.File, e.Type, l.bindAll(parameters, args, caller, e)})
}

func (l *linker) valueOf(s symbol) *typ {
	if s.module != nil {
		return &typ{kind: moduleType, place: place{file: s.module}}
	}
	value := l.declaredType(s.only(asValue).entities, nil)
	if s.extended != nil {
		return l.join(intersection, []*typ{value, l.valueOf(symbol{module: s.extended})})
	}
	return value
}

// declaredType returns the type of the declarations of one name, as a value.
func (l *linker) declaredType(entities []*code.Entity, bound *env) *typ {
	var parts []*typ
	for i, e := range entities {
		switch {
		case e.Kind.IsType():
			parts = append(parts, &typ{kind: static, entity: e})
		case e.Kind == code.Property || e.Kind.IsValue():
			if len(parts) == 0 {
				parts = append(parts, l.lazy(place{e.File, e.Type, bound}))
			}
		// Callers never see the signature of an overloaded function's implementation.
		case i > 0 && i == len(entities)-1 && implements(e, entities[i-1]):
		default:
			parts = append(parts, l.lazy(place{e.File, e.Extra, bound}))
		}
	}
	if len(entities) > 0 && l.actsAsClass(entities[0]) {
		parts = append(parts, &typ{kind: static, entity: entities[0]})
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.join(intersection, parts)
}

func implements(e, overload *code.Entity) bool {
	return overload.Kind.Callable() && overload.Is(code.Stub) && !e.Is(code.Stub) && !isUntyped(e.File)
}

// actsAsClass reports whether e is a constructor function, or is given members as in `f.x = 1`.
func (l *linker) actsAsClass(e *code.Entity) bool {
	if e.Kind.IsType() || !isScoped(e) {
		return false
	}
	t := l.table(e.File)
	members := t.members[t.group[e.Index]]
	return e.Kind == code.Function && isUntyped(e.File) && resolve.IsCapitalised(e.Name) ||
		len(members) > 0 && members[len(members)-1].Receiver != ""
}

// instanceOf returns the type of a class's instances.
func (l *linker) instanceOf(class *typ, caller *env) *typ {
	if class.is(static) {
		return l.typeNamed(class.entity, class.typeArgs, caller)
	}
	if class.is(intersection) {
		var parts []*typ
		for _, part := range class.parts {
			parts = append(parts, l.instanceOf(l.withTypeArgs(part, class.typeArgs), caller))
		}
		return l.join(intersection, parts)
	}
	for _, s := range l.signatures(class, constructMember) {
		return l.lazy(place{s.file, s.node().Args[functionResult], l.bindAll(s.arg(functionTypeParams), class.typeArgs, caller, nil)})
	}
	return nil
}

func (l *linker) indexed(object, key *typ) *typ {
	if object == nil {
		return nil
	}
	if isStandardInstance(object, "Array") {
		return object.env.bound["T"]
	}
	if key = l.force(key); !key.is(literal) && !key.is(union) {
		return l.across(object, l.anyMember)
	}
	return l.across(key, func(key *typ) *typ {
		if !key.is(literal) {
			return l.across(object, l.anyMember)
		}
		return l.memberType(object, key.name)
	})
}

// anyMember returns the type of a member whose name is not known.
func (l *linker) anyMember(t *typ) *typ {
	if t.is(tuple) {
		return l.join(union, t.parts)
	}
	return l.memberType(t, indexMember)
}

func (l *linker) elementOf(t *typ) *typ {
	return l.across(t, func(t *typ) *typ {
		if t.is(tuple) {
			return l.join(union, t.parts)
		}
		if element := l.force(l.memberType(t, "$")); element != nil {
			return element
		}
		if iterator := l.iteratorOf(t); iterator != nil {
			if element := l.force(l.memberType(iterator, "$")); element != nil {
				return element
			}
		}
		return l.memberType(l.step(t), "value")
	})
}

func (l *linker) iteratorOf(t *typ) *typ {
	if iterator := l.resultOfMethod(t, "[Symbol.iterator]"); iterator != nil {
		return iterator
	}
	return l.resultOfMethod(t, "[Symbol.asyncIterator]")
}

// step returns the result of one step of iterating over t.
func (l *linker) step(t *typ) *typ {
	return l.resultOfMethod(cmp.Or(l.iteratorOf(t), t), "next")
}

func (l *linker) resultOfMethod(t *typ, name string) *typ {
	for _, s := range l.signatures(l.force(l.memberType(t, name)), callMember) {
		return l.typeAt(s.arg(functionResult))
	}
	return nil
}

func tupleMember(t *typ, name string) (*typ, bool) {
	position, err := strconv.Atoi(name)
	if err != nil || position < 0 || len(t.parts) == 0 {
		return nil, false
	}
	return t.parts[min(position, len(t.parts)-1)], true
}

// conditional evaluates `A extends B ? C : D`, for each alternative of A if
// that is a type parameter.
func (l *linker) conditional(p place) *typ {
	checked := p.arg(0)
	decide := func(t *typ) *typ {
		bound := newEnv(p.env, p.env, nil)
		if checked.node().Op == opTypeParam && t != nil {
			bound.bound[checked.node().Name] = t
		}
		inferred := place{p.file, p.node().Args[4], bound}
		pattern := l.placeholders(inferred, p.env)
		found := map[string]*typ{}
		wanted := l.lazy(place{p.file, p.node().Args[1], pattern})
		verdict := l.fits(t, wanted, fitDepth)
		if verdict != no {
			l.unify(wanted, t, found, unifyDepth)
		}
		for _, id := range inferred.node().Args {
			bound.bound[p.file.Exprs[id].Name] = found[p.file.Exprs[id].Name]
		}
		consequence, alternative := place{p.file, p.node().Args[2], bound}, place{p.file, p.node().Args[3], bound}
		switch verdict {
		case yes:
			return l.lazy(consequence)
		case no:
			return l.lazy(alternative)
		}
		if either := l.join(union, []*typ{l.lazy(consequence), l.lazy(alternative)}); !either.isNever() {
			return either
		}
		return nil
	}
	t := l.typeAt(checked)
	if checked.node().Op == opTypeParam && t.is(union) {
		return l.across(t, decide)
	}
	return decide(t)
}
