package typescript

import (
	"slices"

	"featlens/internal/code"
)

// signatures returns the function types that a call or a `new` may use.
func (l *linker) signatures(t *typ, how string) []*typ { return l.signaturesWithin(t, how, 4) }

func (l *linker) signaturesWithin(t *typ, how string, depth int) (all []*typ) {
	switch t = l.force(t); {
	case t == nil || depth == 0:
	case t.kind == functionType:
		if how == callMember {
			return []*typ{t}
		}
	case t.kind == union || t.kind == intersection:
		for _, part := range t.parts {
			all = append(all, l.signaturesWithin(part, how, depth-1)...)
		}
	case t.kind == instance || t.kind == objectType:
		return l.signaturesWithin(l.member(t, how).typ, callMember, depth-1)
	}
	return all
}

// parameterOf returns the type of a function's parameter at the position.
func parameterOf(function place, position int) place {
	last := len(function.node().Args) - 1
	if functionArgs+position <= last {
		return function.arg(functionArgs + position)
	}
	if last >= functionArgs && function.arg(last).node().Op == opRest {
		return function.arg(last)
	}
	return place{file: function.file}
}

func accepts(function place, count int) bool {
	expr := function.node()
	return int(expr.N) <= count && (count <= len(expr.Args)-functionArgs || parameterOf(function, count).expr != 0)
}

// invocation is a call whose signature is still to be chosen.
type invocation struct {
	callee place
	how    string
	count  int
	// args may stop short of count.
	args     []*typ
	expected *typ
}

func (l *linker) resultOfCall(p place) *typ {
	call := invocation{callee: p.arg(0), how: callMember, count: len(p.node().Args) - 1, args: l.lazyArgs(p, 1)}
	if p.node().Op == opNew {
		call.how = constructMember
	} else if method := call.callee.node(); method.Op == opMember && len(l.signatures(l.lazy(call.callee.arg(0)), callMember)) > 0 {
		switch method.Name {
		case "bind":
			return l.lazy(call.callee.arg(0))
		case "call", "apply":
			call.callee, call.args = call.callee.arg(0), call.args[min(1, len(call.args)):]
			call.count = len(call.args)
		}
	}
	return l.across(l.lazy(call.callee), func(callee *typ) *typ {
		if class := classIn(callee); class != nil && call.how == constructMember {
			bound, _ := l.construction(class, callee.typeArgs, call)
			return &typ{kind: instance, entity: class, place: place{env: bound}}
		}
		if s, ok := l.choose(callee, call); ok {
			return l.lazy(s.arg(functionResult))
		}
		return nil
	})
}

// classIn returns the class or the constructor function that t is.
func classIn(t *typ) *code.Entity {
	for _, part := range append([]*typ{t}, t.parts...) {
		if part.is(static) && (part.entity.Kind == code.Class || part.entity.Kind == code.Function) {
			return part.entity
		}
	}
	return nil
}

// construction returns a class's type arguments in a `new`, and its constructor.
func (l *linker) construction(class *code.Entity, typeArgs []*typ, call invocation) (bound *env, constructor place) {
	constructor = place{file: class.File}
	if class.Kind == code.Function {
		return nil, constructor
	}
	for _, e := range l.inside(class, "constructor") {
		candidate := place{file: e.File, expr: e.Extra}
		if candidate.node().Op == opFunction && (constructor.expr == 0 || !accepts(constructor, call.count)) {
			constructor = candidate
		}
	}
	constructor.env = l.instantiate(place{file: class.File, expr: class.Extra}, constructor, typeArgs, call)
	return constructor.env, constructor
}

// choose returns the first signature that suits the call, with its type
// parameters bound.
func (l *linker) choose(callee *typ, call invocation) (place, bool) {
	all := l.signatures(callee, call.how)
	suitable := slices.DeleteFunc(slices.Clone(all), func(s *typ) bool {
		return !accepts(s.place, call.count) || len(callee.typeArgs) > len(s.arg(functionTypeParams).node().Args)
	})
	if len(suitable) == 0 {
		suitable = all
	}
	if len(suitable) == 0 {
		return place{}, false
	}
	chosen := suitable[len(suitable)-1].place
	for _, s := range suitable[:len(suitable)-1] {
		if l.admits(s.place, call.args) {
			chosen = s.place
			break
		}
	}
	parameters := chosen.arg(functionTypeParams)
	if parameters.expr != 0 && call.callee.env.timesWithin(objectKey{chosen.file, chosen.expr}) > 0 {
		return place{}, false
	}
	chosen.env = l.instantiate(parameters, chosen, callee.typeArgs, call)
	return chosen, true
}

func (l *linker) admits(function place, args []*typ) bool {
	for i, arg := range args {
		parameter := parameterOf(function, i)
		// An overload for type guards is chosen only for what is known to be one.
		wantsGuard := parameter.node().Op == opFunction && parameter.arg(functionResult).node().Op == opPredicate
		if v := l.fits(arg, l.lazy(parameter), fitDepth); v == no || v == maybe && wantsGuard {
			return false
		}
	}
	return true
}

// placeholders binds a list of type parameters to variables, for inference.
func (l *linker) placeholders(list place, caller *env) *env {
	var variables []*typ
	for _, id := range list.node().Args {
		variables = append(variables, &typ{kind: variable, name: list.file.Exprs[id].Name})
	}
	return l.bindAll(list, variables, caller, nil)
}

// instantiate binds a list of type parameters for a call of the function. Each
// is inferred only when it is needed, and only from the arguments that mention
// it, so that few files are loaded.
func (l *linker) instantiate(list, function place, explicit []*typ, call invocation) *env {
	origin := objectKey{function.file, function.expr}
	if list.node().Op != opList || explicit != nil || function.expr == 0 {
		return l.bindAll(list, explicit, call.callee.env, origin)
	}
	function.env = l.placeholders(list, call.callee.env)
	var inferred []*typ
	for _, id := range list.node().Args {
		name := list.file.Exprs[id].Name
		inferred = append(inferred, later(func() *typ {
			found := map[string]*typ{}
			from := func(pattern place, actual *typ) {
				if l.force(found[name]) == nil && mentions(pattern, name, 8) {
					delete(found, name)
					l.unify(l.lazy(pattern), actual, found, unifyDepth)
				}
			}
			if method := call.callee; method.node().Op == opMember {
				from(function.arg(functionThis), l.lazy(method.arg(0)))
			}
			for i, arg := range call.args {
				from(parameterOf(function, i), arg)
			}
			from(function.arg(functionResult), call.expected)
			return found[name]
		}))
	}
	return l.bindAll(list, inferred, call.callee.env, origin)
}

func mentions(p place, name string, depth int) bool {
	expr := p.node()
	if expr.Op == opTypeParam || depth == 0 {
		return expr.Name == name
	}
	if expr.Op == opEntity {
		e := p.file.Entities[expr.N]
		return mentions(place{file: p.file, expr: max(e.Type, e.Extra)}, name, depth-1)
	}
	for i := range min(len(expr.Args), maxAlternatives) {
		if expr.Op != opCall && expr.Op != opArgument && mentions(p.arg(i), name, depth-1) {
			return true
		}
	}
	return false
}

func (l *linker) expectedArgument(p place) *typ {
	call := invocation{callee: p.arg(0), how: callMember, count: int(p.node().N), args: l.lazyArgs(p, 2), expected: l.lazy(p.arg(1))}
	if p.node().Name == "new" {
		call.how = constructMember
	}
	for _, callee := range l.typeAt(call.callee).alternatives() {
		if class := classIn(callee); class != nil && call.how == constructMember {
			if _, constructor := l.construction(class, callee.typeArgs, call); constructor.expr != 0 {
				return l.lazy(parameterOf(constructor, len(call.args)))
			}
		} else if s, ok := l.choose(callee, call); ok {
			return l.lazy(parameterOf(s, len(call.args)))
		}
	}
	return nil
}

const unifyDepth = 6

// unify matches a pattern with an actual type, and notes in found what stands
// in the place of each variable. The first match wins.
func (l *linker) unify(pattern, actual *typ, found map[string]*typ, depth int) {
	if pattern = l.force(pattern); pattern == nil || actual == nil || depth == 0 || l.exhausted() {
		return
	}
	switch pattern.kind {
	case variable:
		if earlier := l.force(found[pattern.name]); earlier == nil || earlier.isNever() {
			found[pattern.name] = actual
		}
		return
	case union, intersection:
		// A bare variable matches anything, so it comes last.
		for _, bare := range []bool{false, true} {
			for _, part := range pattern.parts {
				if part.is(variable) == bare {
					l.unify(part, actual, found, depth-1)
				}
			}
		}
		return
	}
	if actual = l.force(actual); actual.is(union) {
		for _, part := range actual.parts {
			l.unify(pattern, part, found, depth-1)
		}
		return
	}
	switch {
	case actual == nil:
	case pattern.kind == instance && pattern.env != nil:
		l.unifyInstance(pattern, actual, found, depth-1)
	case pattern.kind == tuple:
		for i, part := range pattern.parts {
			if actual.is(tuple) && i < len(actual.parts) {
				l.unify(part, actual.parts[i], found, depth-1)
			}
		}
	case pattern.kind == functionType:
		if all := l.signatures(actual, callMember); len(all) > 0 {
			l.unifyFunctions(pattern.place, all[len(all)-1].place, found, depth-1)
		}
	case pattern.kind == objectType:
		for _, id := range pattern.node().Args[:min(len(pattern.node().Args), maxAlternatives)] {
			name := pattern.file.Exprs[id].Name
			if name == constructMember {
				l.unify(l.instanceOf(pattern, pattern.env), l.instanceOf(actual, pattern.env), found, depth-1)
			} else {
				l.unify(l.member(pattern, name).typ, l.member(actual, name).typ, found, depth-1)
			}
		}
	}
}

func (l *linker) unifyFunctions(pattern, actual place, found map[string]*typ, depth int) {
	wanted, given := pattern.arg(functionResult), actual.arg(functionResult)
	if wanted.node().Op == opPredicate && given.node().Op == opPredicate {
		wanted, given = wanted.arg(0), given.arg(0)
	}
	l.unify(l.lazy(wanted), l.lazy(given), found, depth)
	for i := range len(pattern.node().Args) - functionArgs {
		l.unify(l.lazy(parameterOf(pattern, i)), l.lazy(parameterOf(actual, i)), found, depth)
	}
}

func (l *linker) unifyInstance(pattern, actual *typ, found map[string]*typ, depth int) {
	parameters := pattern.entity.File.Exprs[pattern.entity.Extra].Args
	if same := l.supertype(actual, pattern.entity); same != nil {
		for _, id := range parameters {
			name := pattern.entity.File.Exprs[id].Name
			wanted, _ := pattern.env.lookUp(name)
			given, _ := same.env.lookUp(name)
			l.unify(wanted, given, found, depth)
		}
		return
	}
	if isStandardInstance(pattern, "Iterable") || isStandardInstance(pattern, "Array") && actual.is(tuple) {
		l.unify(pattern.env.bound["T"], l.elementOf(actual), found, depth)
		return
	}
	// An interface also matches by its shape.
	if pattern.entity.Kind == code.Type && depth > 2 && !isStandard(pattern.entity) {
		l.unify(l.member(pattern, callMember).typ, actual, found, depth)
		for _, e := range pattern.entity.Children()[:min(len(pattern.entity.Children()), 8)] {
			if given := l.member(actual, e.Name); given.exists {
				l.unify(l.member(pattern, e.Name).typ, given.typ, found, 3)
			}
		}
	}
}

// supertype returns t as an instance of the class or interface, or nil.
func (l *linker) supertype(t *typ, wanted *code.Entity) *typ {
	var seen []*code.Entity
	for queue := []*typ{t}; len(queue) > 0 && len(seen) < 4*maxBases; queue = queue[1:] {
		switch t := l.force(queue[0]); {
		case t.is(intersection):
			queue = append(queue, t.parts...)
		case t.is(static) && t.entity.Is(flagExtends) && !slices.Contains(seen, t.entity):
			seen, queue = append(seen, t.entity), append(queue, l.lazy(place{file: t.entity.File, expr: t.entity.Type}))
		case !t.is(instance) || slices.Contains(seen, t.entity):
		case t.entity.File == wanted.File && t.entity.Canonical() == wanted.Canonical():
			return t
		default:
			seen = append(seen, t.entity)
			for _, e := range l.declarations(t.entity) {
				for _, base := range e.Bases {
					queue = append(queue, l.lazy(place{e.File, base, t.env}))
				}
			}
		}
	}
	return nil
}
