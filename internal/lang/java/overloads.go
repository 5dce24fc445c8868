package java

import (
	"slices"

	"featlens/internal/code"
)

// fit says how well an argument suits a parameter.
type fit uint8

const (
	misfit   fit = iota
	boxing       // after boxing or unboxing
	possible     // as far as can be told without the libraries
	certain
)

// candidate is a method that accepts the arguments of a call.
type candidate struct {
	method
	call *call
	// phase is that of the language's search: plain, with boxing, then with varargs.
	phase int
	// exact counts the arguments that have just the parameter's type.
	exact int
}

const (
	phasePlain = iota
	phaseBoxing
	phaseVarargs
	phaseMisfit
)

// choose picks the overload that the arguments call.
func (l *linker) choose(methods []method, typeArguments, args []*typ) meaning {
	var best *candidate
	for _, m := range methods {
		if len(m.Params) != len(args) && (!m.Is(flagVarargs) || len(args) < len(m.Params)-1 || len(m.Params) == 0) {
			continue
		}
		c := &candidate{method: m, call: l.newCall(m, typeArguments)}
		l.match(c, args)
		if m.Is(flagVarargs) && c.phase == phaseMisfit {
			c.call.spread = true
			l.match(c, args)
			c.phase = max(c.phase, phaseVarargs)
		}
		if best == nil || l.isBetter(c, best, len(args)) {
			best = c
		}
	}
	// If no overload fits and the class has a library's ancestor, the call is of that one's method.
	if best == nil || best.phase == phaseMisfit && !best.Is(code.Constructor) && !l.isClosed(best.receiver, anyName) {
		return meaning{}
	}
	return meaning{entity: best.Entity, typ: l.complete(best.call, args), call: best.call}
}

func (l *linker) match(c *candidate, args []*typ) {
	c.phase, c.exact = phasePlain, 0
	if !c.call.spread && len(args) != len(c.call.params) {
		c.phase = phaseMisfit
		return
	}
	for i, arg := range args {
		param := c.call.param(i)
		switch l.fits(arg, param) {
		case misfit:
			c.phase = phaseMisfit
		case boxing:
			c.phase = max(c.phase, phaseBoxing)
		default:
			if haveOneErasure(arg, param) {
				c.exact++
			}
		}
	}
}

func haveOneErasure(a, b *typ) bool {
	if a.is(array) && b.is(array) {
		return haveOneErasure(a.arg(0), b.arg(0))
	}
	return a != nil && b != nil && a.name != "" && a.name == b.name
}

func (l *linker) isBetter(c, than *candidate, arguments int) bool {
	if c.phase != than.phase {
		return c.phase < than.phase
	}
	if c.exact != than.exact {
		return c.exact > than.exact
	}
	narrower, wider := true, true
	for i := range max(arguments, len(c.Params), len(than.Params)) {
		mine, theirs := c.call.param(i), than.call.param(i)
		narrower = narrower && l.fits(mine, theirs) == certain
		wider = wider && l.fits(theirs, mine) == certain
	}
	if !narrower || !wider {
		return narrower
	}
	// The two have one signature, so the overriding one wins, and of unrelated
	// abstract ones, that with the narrower result.
	owner, other := c.Enclosing(), than.Enclosing()
	switch {
	case owner == other:
		return than.Is(flagComponent)
	case l.inherits(other, owner) || other.Kind == code.Class && !than.Is(flagAbstract):
		return false
	}
	return l.inherits(owner, other) ||
		l.fits(c.call.result, than.call.result) == certain && l.fits(than.call.result, c.call.result) != certain
}

// fits compares the erasures of an argument's and a parameter's types.
func (l *linker) fits(arg, param *typ) fit {
	if param.is(variable) || param.is(intersection) {
		if len(param.args) == 0 {
			return l.fits(arg, builtin("Object"))
		}
		return l.fits(arg, param.args[0])
	}
	switch {
	case arg == nil || param == nil:
		return possible
	case arg.is(function):
		return l.fitsFunction(arg, param)
	case arg.is(primitive) || param.is(primitive):
		return l.fitsPrimitive(arg, param)
	case param.isObject():
		return certain
	case arg.is(variable) || arg.is(intersection):
		best := misfit
		for _, bound := range arg.args {
			best = max(best, l.fits(bound, param))
		}
		return best
	case arg.is(array) && param.is(array):
		from, to := arg.arg(0), param.arg(0)
		if from != nil && to != nil && (from.is(primitive) || to.is(primitive)) {
			return certainIf(from.name == to.name)
		}
		return l.fits(from, to)
	case arg.is(array) || param.is(array):
		return certainIf(param.name == "Serializable" || param.name == "Cloneable")
	}
	return l.fitsClass(arg, param)
}

func certainIf(holds bool) fit {
	if holds {
		return certain
	}
	return misfit
}

func (l *linker) fitsClass(arg, param *typ) fit {
	// No library extends a class of the repository, or a final one.
	libraryMayExtend := param.is(foreign) || param.is(declared) && isOutline(param.class) && !param.class.Is(flagFinal)
	if arg.is(foreign) {
		if param.is(foreign) && arg.name == param.name {
			return certain
		}
		return min(possible, certainIf(libraryMayExtend))
	}
	h := l.hierarchy(arg.class)
	if param.is(declared) && h.index(param.class) >= 0 || param.is(foreign) && slices.Contains(h.foreign, param.name) {
		return certain
	}
	return min(possible, certainIf(libraryMayExtend && h.hasUnknownBases()))
}

func (l *linker) fitsPrimitive(arg, param *typ) fit {
	switch {
	case arg.isNull():
		return certainIf(!param.is(primitive))
	case arg.is(primitive) && param.is(primitive):
		return certainIf(widens(arg.rank(), param.rank()))
	case param.is(primitive):
		return min(boxing, certainIf(arg.rank() >= 0 && widens(arg.rank(), param.rank())))
	}
	return min(boxing, l.fits(arg.boxed(), param))
}

func (l *linker) fitsFunction(arg, param *typ) fit {
	if param.is(foreign) {
		return possible
	}
	method := l.abstractMethod(param)
	return certainIf(method != nil && (arg.arity == anyArity || arg.arity == len(method.Params)))
}
