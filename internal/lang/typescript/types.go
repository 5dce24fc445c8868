package typescript

import (
	"slices"

	"featlens/internal/code"
)

type kind uint8

const (
	deferred     kind = iota // not worked out until it is forced
	instance                 // of the class or interface entity, with env holding its type arguments
	static                   // the class, enum, namespace or function entity itself
	moduleType               // file
	objectType               // the opObject at file and expr
	functionType             // the opFunction at file and expr
	mappedType               // the opMapped at file and expr
	tuple                    // parts, which are deferred
	union                    // parts
	intersection             // parts; also a list of overloads
	literal                  // name
	primitive                // name
	keys                     // keyof parts[0]
	variable                 // the type parameter name, while it is being inferred
)

// typ is a type. Nil is the unknown type, which has no members.
type typ struct {
	kind   kind
	name   string
	entity *code.Entity
	place
	parts []*typ
	// typeArgs are the explicit type arguments of a class or a function.
	typeArgs []*typ

	compute func() *typ
	result  *typ
	running bool
	// question is the number of the only linker call for which result is valid, or forever.
	question int
}

// place is an expression with the meaning of its type parameters.
type place struct {
	file *code.File
	expr code.ExprID
	env  *env
}

func (p place) node() *code.Expr { return &p.file.Exprs[p.expr] }

func (p place) arg(i int) place { return place{p.file, p.node().Args[i], p.env} }

// env binds type parameters by name.
type env struct {
	bound map[string]*typ
	outer *env
	// origin is what was instantiated, and caller is the env in which that happened.
	// A recursive type is cut off by counting along them, so the point at which that
	// happens doesn't depend on what was cached before.
	origin any
	caller *env
	depth  int
}

const (
	forever = -1
	// maxInstantiations bounds a chain of generic types that lead to each other.
	maxInstantiations = 24
	// maxSteps bounds the work on one question, since generic types can take exponential time.
	maxSteps = 100_000
)

func newEnv(outer, caller *env, origin any) *env {
	e := &env{bound: map[string]*typ{}, outer: outer, origin: origin, caller: caller}
	if caller != nil {
		e.depth = caller.depth + 1
	}
	return e
}

func (e *env) lookUp(name string) (*typ, bool) {
	for ; e != nil; e = e.outer {
		if t, ok := e.bound[name]; ok {
			return t, true
		}
	}
	return nil, false
}

func (e *env) timesWithin(origin any) (times int) {
	for ; e != nil; e = e.caller {
		if e.origin == origin {
			times++
		}
	}
	return times
}

func later(compute func() *typ) *typ { return &typ{compute: compute} }

// lazy returns the type of an expression without working it out.
func (l *linker) lazy(p place) *typ {
	if p.expr == 0 || p.env != nil && p.env.depth > maxInstantiations {
		return nil
	}
	return l.types.Get(p, func() *typ { return &typ{place: p} })
}

func (l *linker) typeAt(p place) *typ { return l.force(l.lazy(p)) }

// force works a type out. A result that a cycle cut short is kept only for the
// current question, so no answer depends on earlier questions.
func (l *linker) force(t *typ) *typ {
	switch {
	case t == nil || t.kind != deferred:
		return t
	case t.question == forever:
		return t.result
	case t.running || l.exhausted():
		l.cuts++
		return nil
	case t.question == l.question:
		l.cuts++
		return t.result
	}
	cuts := l.cuts
	t.running = true
	if t.compute != nil {
		t.result = l.force(t.compute())
	} else {
		t.result = l.force(l.evaluate(t.place))
	}
	t.running, t.question = false, l.question
	if l.cuts == cuts {
		t.question = forever
	}
	return t.result
}

func (l *linker) exhausted() bool {
	if l.steps++; l.steps <= maxSteps {
		return false
	}
	l.cuts++
	return true
}

func (l *linker) newQuestion() { l.question, l.steps = l.question+1, 0 }

func (t *typ) is(k kind) bool { return t != nil && t.kind == k }

func (t *typ) isNever() bool { return t.is(primitive) && t.name == "never" }

// alternatives returns the parts of a union, or else the type alone.
func (t *typ) alternatives() []*typ {
	switch {
	case t == nil:
		return nil
	case t.kind == union:
		return t.parts
	}
	return []*typ{t}
}

// join forces the parts and makes a flat union or intersection of the known ones.
func (l *linker) join(k kind, parts []*typ) *typ {
	const most = 256
	var flat []*typ
	var impossible *typ
	add := func(part *typ) {
		same := func(other *typ) bool {
			return other == part || other.kind == part.kind && other.name == part.name && other.entity == part.entity &&
				other.place == part.place && other.parts == nil && other.typeArgs == nil
		}
		if len(flat) < most && !slices.ContainsFunc(flat, same) {
			flat = append(flat, part)
		}
	}
	for _, part := range parts {
		switch part = l.force(part); {
		case part == nil:
		case part.isNever():
			impossible = part
		case part.kind == k:
			for _, inner := range part.parts {
				add(inner)
			}
		default:
			add(part)
		}
	}
	switch len(flat) {
	case 0:
		return impossible
	case 1:
		return flat[0]
	}
	return &typ{kind: k, parts: flat}
}

// across applies f to each alternative and unites the results.
func (l *linker) across(t *typ, f func(*typ) *typ) *typ {
	var results []*typ
	for _, one := range l.force(t).alternatives() {
		results = append(results, f(one))
	}
	return l.join(union, results)
}
