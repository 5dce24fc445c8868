package python

import (
	"slices"
	"strconv"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// maxAlternatives bounds how many possible values of one thing are followed.
const maxAlternatives = 4

func (x *extractor) builtin() code.ExprID { return x.Expr(opBuiltin, "", 0) }

// wrap applies a one-argument operation; of the unknown, nothing is known.
func (x *extractor) wrap(op uint8, arg code.ExprID) code.ExprID {
	if arg == 0 || x.File.Exprs[arg].Op == opBuiltin && op != opElement {
		return arg
	}
	return x.Expr(op, "", 0, arg)
}

func (x *extractor) index(container code.ExprID, position int32) code.ExprID {
	if expr := x.File.Exprs[container]; expr.Op == opTuple && position >= 0 && int(position) < len(expr.Args) {
		return expr.Args[position]
	}
	if container == 0 {
		return 0
	}
	return x.Expr(opIndex, "", position, container)
}

// member returns object.name. It is kept even for an unknown object, since the
// name alone may be enough to find the definition.
func (x *extractor) member(object code.ExprID, name string) code.ExprID {
	if x.File.Exprs[object].Op == opBuiltin {
		return 0
	}
	return x.Expr(opMember, name, 0, object)
}

// alternatives returns the first few distinct, known expressions.
func (x *extractor) alternatives(exprs []code.ExprID) []code.ExprID {
	distinct := make([]code.ExprID, 0, maxAlternatives)
	for _, id := range exprs {
		parts := []code.ExprID{id}
		if expr := x.File.Exprs[id]; expr.Op == opEither {
			parts = expr.Args
		}
		for _, part := range parts {
			if part != 0 && len(distinct) < maxAlternatives && !slices.Contains(distinct, part) {
				distinct = append(distinct, part)
			}
		}
	}
	return distinct
}

func (x *extractor) either(exprs ...code.ExprID) code.ExprID {
	switch distinct := x.alternatives(exprs); len(distinct) {
	case 0:
		return 0
	case 1:
		return distinct[0]
	default:
		return x.Expr(opEither, "", 0, distinct...)
	}
}

// name returns what an identifier stands for, without recording a reference.
func (s *scope) name(name string) code.ExprID {
	if held, isLocal := s.locals[name]; isLocal {
		return held
	}
	if class := s.block.entity; s.atTop && class.Kind == code.Class && s.block.defined[name] != nil && s.block.defined[name] != s.owner {
		return s.member(s.Expr(opClass, "", class.Index), name)
	}
	s.early = append(s.early, name)
	return s.Expr(opGlobal, name, 0)
}

// dotted reads a name such as a.b.c that the grammar didn't parse as an expression.
func (s *scope) dotted(at syntax.Node, text string) code.ExprID {
	names := strings.Split(text, ".")
	id := s.identifier(at, strings.TrimSpace(names[0]), code.Uses)
	for _, name := range names[1:] {
		id = s.member(id, strings.TrimSpace(name))
		s.refer(at, id, code.Uses)
	}
	return id
}

func (s *scope) identifier(at syntax.Node, name string, relation code.Relation) code.ExprID {
	id := s.name(name)
	_, isLocal := s.locals[name]
	if expr := s.File.Exprs[id]; !isLocal || expr.Op == opModule || expr.Op == opMember && expr.N == 1 {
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
		return s.builtin()
	case "string", "concatenated_string", "comparison_operator", "not_operator":
		s.operands(node)
		return s.builtin()
	case "keyword_argument", "pair":
		s.expr(node.Field("key"))
		return s.expr(node.Field("value"))
	case "parenthesized_expression", "await", "type":
		return s.expr(node.First())
	case "boolean_operator", "binary_operator":
		return s.either(s.operands(node)...)
	case "conditional_expression":
		if operands := s.operands(node); len(operands) == 3 {
			return s.either(operands[0], operands[2])
		}
	case "list", "set":
		return s.Expr(opList, "", 0, s.alternatives(s.operands(node))...)
	case "dictionary":
		return s.Expr(opDict, "", 0, s.alternatives(s.operands(node))...)
	case "tuple", "expression_list":
		operands := s.operands(node)
		if len(operands) <= maxAlternatives {
			return s.Expr(opTuple, "", 0, operands...)
		}
		return s.Expr(opList, "", 0, s.alternatives(operands)...)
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
			yielded = s.wrap(opList, yielded)
		}
		s.results = append(s.results, yielded)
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
	if receiver := s.File.Exprs[object]; name.Text() == "__class__" && receiver.Op == opSelf {
		return s.Expr(opClass, "", receiver.N)
	}
	id := s.member(object, name.Text())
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
	return s.index(operands[0], int32(position))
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
			return s.Expr(opSuper, "", class.Index)
		}
	case "type":
		if receiver := s.File.Exprs[arguments[0]]; receiver.Op == opSelf {
			return s.Expr(opClass, "", receiver.N)
		}
	case "isinstance":
		if _, isLocal := s.locals[list.First().Text()]; isLocal && s.File.Exprs[arguments[0]].Op != opSelf {
			s.bind(list.First(), s.wrap(opInstance, arguments[1]), syntax.Node{})
		}
	case "cast", "typing.cast":
		return s.typeOf(list.First())
	case "list", "sorted", "reversed", "set", "tuple", "iter", "copy.copy", "copy.deepcopy", "deepcopy":
		return s.either(arguments[0], s.builtin())
	case "next", "min", "max":
		return s.wrap(opElement, arguments[0])
	case "enumerate":
		return s.Expr(opList, "", 0, s.Expr(opTuple, "", 0, s.builtin(), s.wrap(opElement, arguments[0])))
	case "zip":
		return s.Expr(opList, "", 0, s.Expr(opTuple, "", 0, s.wrap(opElement, arguments[0]), s.wrap(opElement, arguments[1])))
	}
	return s.wrap(opCall, callee)
}

// comprehension reads the clauses before the element that they bind names for.
func (s *scope) comprehension(node syntax.Node) code.ExprID {
	atTop := s.atTop
	for clause := range node.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			element := s.wrap(opElement, s.expr(clause.Field("right")))
			s.atTop = false
			s.bind(clause.Field("left"), element, syntax.Node{})
		case "if_clause":
			s.expr(clause)
		}
	}
	element := s.expr(node.Field("body"))
	s.atTop = atTop
	if node.Kind() == "dictionary_comprehension" {
		return s.Expr(opDict, "", 0, element)
	}
	return s.Expr(opList, "", 0, element)
}
