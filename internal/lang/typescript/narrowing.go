package typescript

import (
	"slices"
	"strings"

	"featlens/internal/code"
)

// verdict says whether a value of one type can stand for another.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

const fitDepth = 3

// fits compares types roughly: by descent, by tags and by the names of members.
func (l *linker) fits(actual, wanted *typ, depth int) verdict {
	if wanted = l.force(wanted); wanted.is(variable) {
		return yes
	}
	if wanted == nil || depth < 0 || l.exhausted() {
		return maybe
	}
	if actual = l.force(actual); actual == nil || actual.is(variable) {
		return maybe
	}
	switch {
	case actual == wanted || actual.isNever():
		return yes
	case actual.kind == union:
		least, most := yes, no
		for _, part := range actual.parts {
			v := l.fits(part, wanted, depth)
			least, most = min(least, v), max(most, v)
		}
		if least == most {
			return least
		}
		return maybe
	case wanted.kind == union:
		most := no
		for _, part := range wanted.parts {
			if most = max(most, l.fits(actual, part, depth)); most == yes {
				break
			}
		}
		return most
	case wanted.kind == intersection:
		least := yes
		for _, part := range wanted.parts {
			least = min(least, l.fits(actual, part, depth-1))
		}
		return least
	}
	return l.fitsOne(actual, wanted, depth)
}

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

func (l *linker) fitsOne(actual, wanted *typ, depth int) verdict {
	isScalar := actual.kind == literal || actual.kind == primitive
	switch wanted.kind {
	case literal:
		if actual.kind == primitive && actual.name == primitiveOf(wanted) {
			return maybe
		}
		return verdictOf(actual.kind == literal && actual.name == wanted.name)
	case primitive:
		if wanted.name == "function" || wanted.name == "object" {
			return verdictOf(!isScalar && (wanted.name == "function") == (actual.kind == static || len(l.signatures(actual, callMember)) > 0))
		}
		if actual.kind == intersection || actual.kind == keys || actual.kind == instance && actual.entity.Is(flagEnum) {
			return maybe
		}
		return verdictOf(isScalar && primitiveOf(actual) == wanted.name)
	case keys:
		if actual.kind == literal && l.force(wanted.parts[0]) != nil {
			return verdictOf(l.member(wanted.parts[0], actual.name).exists)
		}
	case functionType:
		all := l.signatures(actual, callMember)
		if len(all) > 0 && wanted.arg(functionResult).node().Op == opPredicate {
			return verdictOf(all[0].arg(functionResult).node().Op == opPredicate)
		}
		return verdictOf(len(all) > 0)
	case tuple:
		if actual.kind == tuple && len(actual.parts) == 1 && len(wanted.parts) == 1 {
			return l.fits(actual.parts[0], wanted.parts[0], depth)
		}
		if actual.kind != tuple && !isStandardInstance(actual, "Array") {
			return no
		}
	case instance, objectType:
		return l.fitsShape(actual, wanted, depth)
	}
	return maybe
}

func primitiveOf(t *typ) string {
	switch {
	case t.kind == primitive:
		return t.name
	case t.name == "true" || t.name == "false":
		return "boolean"
	case t.name != "" && strings.Trim(t.name, "0123456789.") == "":
		return "number"
	}
	return "string"
}

func (l *linker) fitsShape(actual, wanted *typ, depth int) verdict {
	var names []string
	if wanted.kind == objectType {
		for _, id := range wanted.node().Args {
			names = append(names, wanted.file.Exprs[id].Name)
		}
	} else {
		switch {
		case l.supertype(actual, wanted.entity) != nil:
			return yes
		case wanted.entity.Is(flagEnum):
			return maybe
		case isStandardInstance(wanted, "Iterable"):
			return verdictOf(actual.kind == tuple || l.iteratorOf(actual) != nil)
		case isStandard(wanted.entity):
			return verdictOf(actual.kind == tuple && wanted.entity.Name == "Array")
		case wanted.entity.Kind == code.Class:
			return no
		}
		for _, e := range where(wanted.entity.Children(), isInstanceMember) {
			names = append(names, e.Name)
		}
	}
	if actual.kind == literal || actual.kind == primitive {
		return no
	}
	result := yes
	if len(names) == 0 && wanted.kind == instance {
		result = maybe
	}
	for _, name := range names[:min(len(names), 12)] {
		if name == "" || strings.HasPrefix(name, "[") || strings.HasSuffix(name, ")") {
			result = maybe
			continue
		}
		required, given := l.member(wanted, name), l.member(actual, name)
		if !given.exists && !required.optional {
			return no
		}
		if tag := l.force(required.typ); given.exists && (tag.is(literal) || tag.is(union) && tag.parts[0].is(literal)) {
			result = min(result, l.fits(given.typ, tag, depth-1))
		}
	}
	return result
}

// narrowed returns the alternatives of a type that a condition leaves.
func (l *linker) narrowed(p place) *typ {
	expr, t := p.node(), l.typeAt(p.arg(0))
	truth := expr.N != 0
	switch expr.Op {
	case opIfHas:
		return l.keep(t, func(one *typ) bool {
			found := l.member(one, expr.Name)
			return found.exists == truth || found.optional
		})
	case opIfTag:
		return l.keep(t, func(one *typ) bool {
			tag := l.member(one, expr.Name).typ
			for i := range expr.Args[1:] {
				value := l.typeAt(p.arg(i + 1))
				if truth && (!value.is(literal) || l.fits(value, tag, fitDepth) != no) {
					return true
				}
				if !truth && value.is(literal) && l.fits(tag, value, fitDepth) == yes {
					return false
				}
			}
			return !truth
		})
	case opIfGuard:
		all := l.signatures(l.lazy(p.arg(1)), callMember)
		i := slices.IndexFunc(all, func(s *typ) bool {
			result := s.arg(functionResult).node()
			return result.Op == opPredicate && result.N == 0 && (result.Name != "") == (expr.N == 2)
		})
		if i < 0 {
			return t
		}
		guard := all[i].place
		guard.env = l.instantiate(guard.arg(functionTypeParams), guard, nil, invocation{callee: p.arg(1), args: []*typ{t}})
		return l.narrowedTo(t, l.typeAt(guard.arg(functionResult).arg(0)), truth)
	}
	if expr.Name == "=" {
		// An assignment narrows only a declared union.
		return l.keep(t, func(one *typ) bool { return l.fits(l.lazy(p.arg(1)), one, fitDepth) != no })
	}
	return l.narrowedTo(t, l.typeAt(p.arg(1)), truth)
}

// keep filters a union, unless that would leave nothing.
func (l *linker) keep(t *typ, wanted func(*typ) bool) *typ {
	if t.is(intersection) {
		if i := slices.IndexFunc(t.parts, func(part *typ) bool { return part.is(union) }); i >= 0 {
			parts := slices.Clone(t.parts)
			parts[i] = l.keep(parts[i], wanted)
			return l.join(intersection, parts)
		}
	}
	if !t.is(union) {
		return t
	}
	kept := slices.DeleteFunc(slices.Clone(t.parts), func(one *typ) bool { return !wanted(one) })
	if len(kept) == 0 {
		return t
	}
	return l.join(union, kept)
}

func (l *linker) narrowedTo(t, candidate *typ, truth bool) *typ {
	matches := func(one *typ) bool { return l.fits(one, candidate, fitDepth) == yes }
	switch {
	case candidate == nil:
		return t
	case !truth:
		return l.keep(t, func(one *typ) bool { return !matches(one) })
	case slices.ContainsFunc(t.alternatives(), matches):
		return l.keep(t, matches)
	case candidate.is(primitive) && (candidate.name == "object" || candidate.name == "function"):
		return t
	case t == nil || t.is(union) || l.fits(candidate, t, fitDepth) != no:
		return candidate
	}
	return l.join(intersection, []*typ{t, candidate})
}
