package python

import (
	"cmp"
	"strconv"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// name returns what an identifier stands for, without recording a reference.
func (s *scope) name(name string) code.ExprID {
	if held, isLocal := s.locals[name]; isLocal {
		return held
	}
	if class := s.block.entity; s.atTop && class.Kind == code.Class && s.block.defined[name] != nil && s.block.defined[name] != s.owner {
		return s.Member(s.Expr(resolve.OpClass, "", class.Index), name)
	}
	s.early = append(s.early, name)
	return s.Expr(resolve.OpGlobal, name, 0)
}

// dotted reads a name such as a.b.c that the grammar didn't parse as an expression.
func (s *scope) dotted(at syntax.Node, text string) code.ExprID {
	names := strings.Split(text, ".")
	id := s.identifier(at, strings.TrimSpace(names[0]), code.Uses)
	for _, name := range names[1:] {
		id = s.Member(id, strings.TrimSpace(name))
		s.refer(at, id, code.Uses)
	}
	return id
}

func (s *scope) identifier(at syntax.Node, name string, relation code.Relation) code.ExprID {
	id := s.name(name)
	_, isLocal := s.locals[name]
	if expr := s.File.Exprs[id]; !isLocal || expr.Op == resolve.OpModule || expr.Op == resolve.OpMember && expr.N == 1 {
		s.refer(at, id, relation)
	}
	return id
}

// quietly reads an expression whose references don't count for the owner.
func (s *scope) quietly(node syntax.Node) code.ExprID {
	quiet := s.quiet
	s.quiet = true
	id := s.expr(node)
	s.quiet = quiet
	return id
}

// expr records the references in an expression and returns its value.
func (s *scope) expr(node syntax.Node) code.ExprID { return s.related(node, code.Uses) }

func (s *scope) related(node syntax.Node, relation code.Relation) code.ExprID {
	switch node.Kind() {
	case "", "none":
		return 0
	case "identifier":
		return s.identifier(node, node.Text(), relation)
	case "attribute":
		return s.attribute(node, relation)
	case "call":
		return s.call(node)
	case "integer", "float", "true", "false":
		return s.External()
	case "string", "concatenated_string", "comparison_operator", "not_operator":
		s.operands(node)
		return s.External()
	case "keyword_argument", "pair":
		s.expr(node.Field("key"))
		return s.expr(node.Field("value"))
	case "parenthesized_expression", "await", "type":
		return s.expr(node.First())
	case "boolean_operator", "binary_operator":
		return s.Either(s.operands(node)...)
	case "conditional_expression":
		if operands := s.operands(node); len(operands) == 3 {
			return s.Either(operands[0], operands[2])
		}
	case "list", "set":
		return s.Expr(resolve.OpList, "", 0, s.Alternatives(s.operands(node))...)
	case "dictionary":
		return s.Expr(resolve.OpMap, "", 0, s.Alternatives(s.operands(node))...)
	case "tuple", "expression_list":
		operands := s.operands(node)
		if len(operands) <= resolve.MaxAlternatives {
			return s.Expr(resolve.OpTuple, "", 0, operands...)
		}
		return s.Expr(resolve.OpList, "", 0, s.Alternatives(operands)...)
	case "subscript":
		return s.subscript(node)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return s.comprehension(node)
	case "lambda":
		s.closure(node, func() { s.expr(node.Field("body")) })
	case "named_expression":
		held := s.expr(node.Field("value"))
		s.bind(node.Field("name"), held, syntax.Node{})
		return held
	case "assignment":
		return s.assignment(node)
	case "yield":
		yielded := s.expr(node.First())
		if !node.OfKind("from").Exists() {
			yielded = s.Wrap(resolve.OpList, yielded)
		}
		s.results, s.yields = append(s.results, yielded), true
	default:
		for child := range node.Children() {
			s.expr(child)
		}
	}
	return 0
}

func (s *scope) operands(node syntax.Node) []code.ExprID {
	var operands []code.ExprID
	for child := range node.Children() {
		if id := s.expr(child); !strings.HasPrefix(child.Kind(), "string_") {
			operands = append(operands, id)
		}
	}
	return operands
}

func (s *scope) attribute(node syntax.Node, relation code.Relation) code.ExprID {
	object, name := s.expr(node.Field("object")), node.Field("attribute")
	if receiver := s.File.Exprs[object]; name.Text() == "__class__" && receiver.Op == resolve.OpSelf {
		return s.Expr(resolve.OpClass, "", receiver.N)
	}
	id := s.Member(object, name.Text())
	s.refer(name, id, relation)
	return id
}

func (s *scope) subscript(node syntax.Node) code.ExprID {
	operands := s.operands(node)
	if len(operands) == 0 {
		return 0
	}
	key := node.Field("subscript")
	if key.Kind() == "slice" {
		return operands[0]
	}
	position, err := strconv.ParseInt(key.Text(), 10, 8)
	if err != nil {
		position = -1
	}
	return s.Index(operands[0], int32(position))
}

func (s *scope) call(node syntax.Node) code.ExprID {
	function, list := node.Field("function"), node.Field("arguments")
	callee := s.related(function, code.Calls)
	if _, isLocal := s.locals[function.Text()]; isLocal {
		s.refer(function, callee, code.Calls)
	}
	var arguments []code.ExprID
	if list.Kind() == "generator_expression" {
		arguments = append(arguments, s.expr(list))
	} else {
		arguments = s.operands(list)
	}
	arguments = append(arguments, 0, 0)
	switch class := s.block.entity; function.Text() {
	case "super":
		if class.Kind == code.Class {
			return s.Expr(resolve.OpSuper, "", class.Index)
		}
	case "type":
		if receiver := s.File.Exprs[arguments[0]]; receiver.Op == resolve.OpSelf {
			return s.Expr(resolve.OpClass, "", receiver.N)
		}
	case "isinstance":
		if _, isLocal := s.locals[list.First().Text()]; isLocal && s.File.Exprs[arguments[0]].Op != resolve.OpSelf {
			s.bind(list.First(), s.Wrap(resolve.OpInstance, arguments[1]), syntax.Node{})
		}
	case "hasattr":
		s.Uncheck(strings.Trim(list.Last().Text(), `"'`))
	case "cast", "typing.cast":
		return s.typeOf(list.First())
	case "list", "sorted", "reversed", "set", "tuple", "iter", "copy.copy", "copy.deepcopy", "deepcopy":
		return s.Either(arguments[0], s.External())
	case "next", "min", "max":
		return s.Wrap(resolve.OpElement, arguments[0])
	case "enumerate":
		return s.Expr(resolve.OpList, "", 0, s.Expr(resolve.OpTuple, "", 0, s.External(), s.Wrap(resolve.OpElement, arguments[0])))
	case "zip":
		first, second := s.Wrap(resolve.OpElement, arguments[0]), s.Wrap(resolve.OpElement, arguments[1])
		return s.Expr(resolve.OpList, "", 0, s.Expr(resolve.OpTuple, "", 0, first, second))
	}
	call := s.Wrap(resolve.OpCall, callee)
	return cmp.Or(s.modelCall(node, call, arguments), call)
}

// comprehension reads the clauses before the element that they bind names for.
func (s *scope) comprehension(node syntax.Node) code.ExprID {
	atTop := s.atTop
	for clause := range node.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			element := s.Wrap(resolve.OpElement, s.expr(clause.Field("right")))
			s.atTop = false
			s.bind(clause.Field("left"), element, syntax.Node{})
		case "if_clause":
			s.expr(clause)
		}
	}
	element := s.expr(node.Field("body"))
	s.atTop = atTop
	if node.Kind() == "dictionary_comprehension" {
		return s.Expr(resolve.OpMap, "", 0, element)
	}
	return s.Expr(resolve.OpList, "", 0, element)
}
