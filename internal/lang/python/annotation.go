package python

import (
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// typeOf returns a value of the annotated type. It reads the annotation's text,
// so that a quoted one, or one quoted in part, is like any other.
func (s *scope) typeOf(node syntax.Node) code.ExprID {
	if !node.Exists() {
		return 0
	}
	reader := typeReader{scope: s, node: node, rest: node.Text()}
	held, end := reader.union(), 0
	// The reader passes over a call's arguments, as in Annotated[User, Depends(current_user)].
	for part := range node.Descendants() {
		if part.Kind() == "call" && part.Start() >= end {
			s.expr(part)
			end = part.End()
		}
	}
	return held
}

// isAlias reports whether an assignment names a type that is no plain class, such as Optional[User].
func isAlias(value, annotation syntax.Node) bool {
	head := value.Field("value").Text()
	head = head[strings.LastIndexByte(head, '.')+1:]
	isForm := head == "Annotated" || head == "Optional" || head == "Union" || head == "list" || head == "dict" ||
		resolve.IsCapitalised(head) && head != strings.ToUpper(head) && isSequenceType(strings.ToLower(head))
	return value.Kind() == "subscript" && isForm || strings.HasSuffix(annotation.Text(), "TypeAlias")
}

type typeReader struct {
	*scope
	node syntax.Node
	rest string
}

// take consumes the byte if it comes next.
func (r *typeReader) take(c byte) bool {
	for {
		r.rest = strings.TrimLeft(r.rest, " \t\n\"'\\")
		if !strings.HasPrefix(r.rest, "#") {
			break
		}
		_, r.rest, _ = strings.Cut(r.rest, "\n")
	}
	var found bool
	r.rest, found = strings.CutPrefix(r.rest, string(c))
	return found
}

func (r *typeReader) union() code.ExprID {
	id := r.single()
	for r.take('|') {
		id = r.Either(id, r.single())
	}
	return id
}

// list reads types up to the closing bracket, passing over what is no type.
func (r *typeReader) list(closing byte) []code.ExprID {
	var types []code.ExprID
	for r.rest != "" && !r.take(closing) {
		before := len(r.rest)
		types = append(types, r.union())
		if !r.take(',') && len(r.rest) == before && before > 0 {
			r.rest = r.rest[1:]
		}
	}
	return types
}

func (r *typeReader) single() code.ExprID {
	if r.take('[') {
		r.list(']')
		return 0
	}
	if r.take('(') {
		return r.Either(r.list(')')...)
	}
	end := 0
	for end < len(r.rest) && (lang.IsWordByte(r.rest[end]) || r.rest[end] == '.') {
		end++
	}
	name := r.rest[:end]
	r.rest = r.rest[end:]
	if name == "" || isKeyword(name) || name[0] <= '9' {
		return 0
	}
	// What follows a quote or a parenthesis may be no name, as in Annotated[int, "seconds"].
	if text := r.node.Text(); strings.ContainsAny(text[:len(text)-len(r.rest)], `"'(`) {
		first, _, _ := strings.Cut(name, ".")
		r.Uncheck(first)
	}
	class := r.dotted(r.node, name)
	simple := strings.ToLower(name[strings.LastIndex(name, ".")+1:])
	if strings.HasPrefix(r.rest, "(") {
		r.rest = r.rest[bracketEnd(r.rest):]
		return 0
	}
	if simple == "literal" && r.take('[') {
		_, r.rest, _ = strings.Cut(r.rest, "]")
		return r.External()
	}
	if !r.take('[') {
		if simple == "self" && r.block.entity.Kind == code.Class {
			return r.Expr(resolve.OpSelf, "", r.block.entity.Index)
		}
		if simple == "any" || simple == "object" {
			return 0
		}
		return r.Wrap(resolve.OpInstance, class)
	}
	return r.generic(simple, class, r.list(']'))
}

func (r *typeReader) generic(name string, class code.ExprID, args []code.ExprID) code.ExprID {
	if len(args) == 0 {
		return 0
	}
	switch {
	case name == "optional" || name == "union":
		return r.Either(args...)
	case isWrapper(name):
		return args[0]
	case name == "awaitable" || name == "coroutine":
		return args[len(args)-1]
	case name == "tuple" && args[len(args)-1] != 0:
		return r.Expr(resolve.OpTuple, "", 0, args...)
	case isSequenceType(name):
		return r.Expr(resolve.OpList, "", 0, args[0])
	case name == "dict" || name == "defaultdict" || name == "ordereddict" || name == "mapping" || name == "mutablemapping":
		return r.Expr(resolve.OpMap, "", 0, args[len(args)-1])
	}
	return r.Wrap(resolve.OpInstance, class)
}

// isWrapper knows the generic forms whose values have the type of their first argument. Mapped is SQLAlchemy's.
var isWrapper = resolve.Words("annotated classvar final type required notrequired readonly mapped")

func isSequenceType(lowerCase string) bool {
	switch lowerCase {
	case "list", "set", "frozenset", "tuple", "deque", "sequence", "mutablesequence", "collection",
		"iterable", "iterator", "generator", "asynciterable", "asynciterator", "asyncgenerator":
		return true
	}
	return false
}
