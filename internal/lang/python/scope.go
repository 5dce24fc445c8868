package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// scope reads the statements of a function, a class or a module in order,
// keeping what each local holds so far.
type scope struct {
	*extractor
	// block is the class or module that the code stands in.
	block *block
	// atTop is set where assignments and definitions make entities.
	atTop bool
	// owner receives the references.
	owner *code.Entity
	// quiet is set in base lists, whose references don't count.
	quiet       bool
	inSignature bool
	// guarded is set in a try statement that expects a name to be missing.
	guarded bool

	locals map[string]code.ExprID
	// early holds the names that were read as globals. One that turns out to be
	// a local was read before its assignment, as in a loop or a closure.
	early    []string
	declared []string // by "global"
	results  []code.ExprID
	yields   bool
	// units are the nested functions that are entities.
	units []*code.Entity
}

func (x *extractor) newScope(owner *code.Entity, b *block) *scope {
	s := &scope{extractor: x, block: b, owner: owner, locals: map[string]code.ExprID{}}
	s.bindTypeParameters(b.typeParameters)
	return s
}

func (s *scope) bindTypeParameters(names []string) {
	for _, name := range names {
		s.locals[name] = 0
	}
}

func (s *scope) close() {
	misread := false
	for _, name := range s.early {
		if _, isLocal := s.locals[name]; isLocal {
			misread = true
		} else {
			s.used[name] = true
		}
	}
	if !misread {
		return
	}
	for _, e := range append(s.units, s.owner) {
		e.Refs = slices.DeleteFunc(e.Refs, func(ref code.Ref) bool {
			expr := s.File.Exprs[ref.Expr]
			_, isLocal := s.locals[expr.Name]
			return expr.Op == resolve.OpGlobal && isLocal && ref.Relation != code.Declares
		})
	}
}

func (s *scope) refer(at syntax.Node, expr code.ExprID, relation code.Relation) {
	if s.inSignature {
		relation = code.Declares
	}
	if s.guarded {
		s.Uncheck(s.File.Exprs[expr].Name)
	}
	if !s.quiet {
		s.Refer(s.owner, code.Ref{Expr: expr, Line: at.Line(), Relation: relation})
	}
}

func (s *scope) statements(node syntax.Node) {
	for statement := range node.Children() {
		s.statement(statement)
	}
}

func (s *scope) statement(node syntax.Node) {
	switch node.Kind() {
	case "function_definition", "class_definition", "decorated_definition":
		if s.atTop {
			s.define(node)
		} else {
			s.nested(node)
		}
	case "import_statement", "import_from_statement":
		s.importStatement(node)
	case "future_import_statement", "nonlocal_statement":
	case "global_statement":
		for name := range node.Children() {
			s.declared = append(s.declared, name.Text())
			s.Uncheck(name.Text())
		}
	case "return_statement":
		s.results = append(s.results, s.expr(node.First()))
	case "assignment":
		s.assignment(node)
	case "type_alias_statement":
		s.typeAlias(node)
	case "augmented_assignment":
		s.expr(node.Field("left"))
		s.expr(node.Field("right"))
		if node.Field("left").Text() == "__all__" {
			s.export(node.Field("right"))
		}
	case "for_statement":
		s.bind(node.Field("left"), s.Wrap(resolve.OpElement, s.expr(node.Field("right"))), syntax.Node{})
		s.statement(node.Field("body"))
		s.statement(node.Field("alternative"))
	case "try_statement":
		guarded := s.guarded
		s.guarded = guarded || expectsMissingName(node)
		s.statements(node)
		s.guarded = guarded
	case "if_statement":
		before := len(s.File.Entities)
		s.statements(node)
		if test := node.Field("condition").Text(); isMainGuard(test) && !node.Field("alternative").Exists() {
			for _, e := range s.File.Entities[before:] {
				e.Flags |= flagWhenRun
			}
		}
	case "with_item":
		s.bindAlias(node.First(), resolve.OpEntered)
	case "except_clause":
		s.exceptClause(node)
	case "case_pattern":
		s.pattern(node)
	case "block", "expression_statement", "elif_clause", "else_clause", "while_statement",
		"finally_clause", "with_statement", "with_clause", "match_statement", "case_clause", "ERROR":
		s.statements(node)
	default:
		s.expr(node)
	}
}

// typeParameters returns the names in the list of "class Box[T: Bound = Default]", and reads their
// bounds and defaults. Those are read before the names are bound, so the names go unchecked.
func (s *scope) typeParameters(list syntax.Node) (names []string) {
	isDefault := false
	for item := range list.All() {
		switch {
		case !item.IsNamed():
			isDefault = item.Text() == "="
		case isDefault:
			s.typeOf(item)
		case item.Kind() != "comment":
			names = append(names, parameterName(item))
			s.Uncheck(parameterName(item))
			s.typeOf(item.OfKind("constrained_type").Last())
		}
	}
	return names
}

// declaring gives the references that read comes across to the entity, as part of its signature.
func (s *scope) declaring(e *code.Entity, read func()) {
	owner, inSignature := s.owner, s.inSignature
	s.owner, s.inSignature = e, true
	read()
	s.owner, s.inSignature = owner, inSignature
}

// typeAlias reads "type Name[T] = value".
func (s *scope) typeAlias(node syntax.Node) {
	name, parameters, owner := node.First().First(), syntax.Node{}, s.owner
	if name.Kind() == "generic_type" {
		name, parameters = name.First(), name.Last()
	}
	s.bind(name, 0, node)
	if alias := s.block.defined[name.Text()]; s.atTop && alias != nil && alias.Kind.IsValue() {
		s.owner = alias
	}
	outer := maps.Clone(s.locals)
	s.bindTypeParameters(s.typeParameters(parameters))
	held := s.Wrap(resolve.OpAlias, s.typeOf(node.Last()))
	s.owner, s.locals = owner, outer
	s.bind(name, held, node)
}

func isMainGuard(test string) bool {
	return strings.HasPrefix(test, "__name__") && strings.Contains(test, "==") && strings.HasSuffix(strings.Trim(test, `"'`), "__main__")
}

func expectsMissingName(try syntax.Node) bool {
	for clause := range try.Children() {
		for _, exception := range []string{"ImportError", "ModuleNotFoundError", "NameError", "AttributeError"} {
			if clause.Kind() == "except_clause" && strings.Contains(clause.First().Text(), exception) {
				return true
			}
		}
	}
	return false
}

// bindAlias reads "x as name", or a plain x, and binds the name to op of x.
func (s *scope) bindAlias(node syntax.Node, op uint8) {
	if node.Kind() != "as_pattern" {
		s.expr(node)
		return
	}
	s.bind(node.Field("alias").First(), s.Wrap(op, s.expr(node.First())), syntax.Node{})
}

func (s *scope) exceptClause(node syntax.Node) {
	for child := range node.Children() {
		switch {
		case child.Kind() == "block":
			s.statements(child)
		case child != node.First() && child.Kind() == "identifier" && child.Text() == strings.ToLower(child.Text()):
			s.bind(child, 0, syntax.Node{}) // Python 2's "except Error, name"
		default:
			s.bindAlias(child, resolve.OpInstance)
		}
	}
}

// pattern reads a pattern of a match statement, where a plain name is a capture
// and a dotted one is a value.
func (s *scope) pattern(node syntax.Node) {
	for child := range node.Children() {
		isClass := node.Kind() == "class_pattern"
		switch {
		case child.Kind() == "dotted_name" && (isClass || strings.Contains(child.Text(), ".")):
			s.dotted(child, child.Text())
		case child.Kind() == "identifier" && node.Kind() != "keyword_pattern":
			s.bind(child, 0, syntax.Node{})
		default:
			s.pattern(child)
		}
	}
}

// nested reads a definition inside a function as part of that function.
func (s *scope) nested(node syntax.Node) {
	if node.Kind() == "decorated_definition" {
		if !s.handler(node) {
			s.statements(node)
		}
		return
	}
	s.bind(node.Field("name"), s.External(), syntax.Node{})
	s.bindTypeParameters(s.typeParameters(node.Field("type_parameters")))
	s.expr(node.Field("superclasses"))
	s.closure(node, func() {
		s.results = nil
		s.statements(node.Field("body"))
		// A factory hands out such a function, and its callers get what that returns.
		if result := s.Wrap(resolve.OpAlias, s.Either(s.results...)); result != 0 && node.Kind() == "function_definition" {
			s.locals[node.Field("name").Text()] = result
		}
	})
}

// closure reads a nested body, whose parameters hide locals only within it.
func (s *scope) closure(node syntax.Node, body func()) {
	hidden := map[string]code.ExprID{}
	for parameter := range node.Field("parameters").Children() {
		if name := parameterName(parameter); name != "" {
			s.expr(parameter.Field("value"))
			if held, isLocal := s.locals[name]; isLocal {
				hidden[name] = held
			}
			s.locals[name] = s.Either(s.typeOf(parameter.Field("type")), s.Expr(resolve.OpUntyped, name, 0))
		}
	}
	results, yields, atTop := s.results, s.yields, s.atTop
	s.atTop = false
	body()
	s.results, s.yields, s.atTop = results, yields, atTop
	maps.Copy(s.locals, hidden)
}

func parameterName(parameter syntax.Node) string {
	for parameter.Exists() && parameter.Kind() != "identifier" {
		parameter = parameter.First()
	}
	return parameter.Text()
}

// parameters binds a function's parameters. The first is the receiver, if any.
func (s *scope) parameters(function syntax.Node, receiver code.ExprID, documented map[string]string) []code.Param {
	var params []code.Param
	bound := maps.Clone(s.locals)
	for parameter := range function.Field("parameters").Children() {
		name := parameterName(parameter)
		held := s.typeOf(parameter.Field("type"))
		fallback := s.expr(parameter.Field("value"))
		switch {
		case name == "":
			continue
		case strings.HasPrefix(parameter.Text(), "*"):
			held = s.External()
		case receiver != 0:
			bound[name], receiver = receiver, 0
			continue
		case takesFixtures(s.owner) && !parameter.Field("value").Exists():
			fixture := s.Expr(opFixture, name, s.owner.Index)
			s.refer(parameter, fixture, code.Declares)
			held = cmp.Or(held, s.Either(fixture, s.Expr(resolve.OpUntyped, name, 0)))
		case held == 0:
			held = s.Either(s.docType(documented[name]), fallback, s.Expr(resolve.OpUntyped, name, 0))
		}
		bound[name] = held
		params = append(params, code.Param{Name: name, Type: held})
	}
	// A default such as "log=log" reads the global, whatever the function binds.
	s.close()
	s.early, s.locals = nil, bound
	return params
}

// assignment reads "a = b = value" or "a: T = value" and returns what is assigned.
func (s *scope) assignment(node syntax.Node) code.ExprID {
	left, right := node.Field("left"), node.Field("right")
	owner := s.owner
	if s.atTop && left.Kind() == "identifier" {
		s.bind(left, 0, node)
		if value := s.block.defined[left.Text()]; value.Kind.IsValue() {
			s.owner = value
		}
	}
	held, annotation := s.expr(right), node.Field("type")
	if declared := s.typeOf(annotation); isAlias(right, annotation) {
		held = s.Wrap(resolve.OpAlias, s.typeOf(right))
	} else if declared != 0 {
		held = s.Either(declared, held)
	}
	s.owner = owner
	if left.Text() == "__all__" {
		s.export(right)
	}
	s.bind(left, held, node)
	return held
}

// bind gives a value to an assignment's target. Only a target with a statement
// becomes an entity: a loop's variable isn't meant for reuse.
func (s *scope) bind(target syntax.Node, held code.ExprID, statement syntax.Node) {
	switch name := target.Text(); target.Kind() {
	case "identifier":
		switch {
		case s.atTop:
			value := code.Entity{Parent: s.block.entity.Index, Name: name, Kind: code.Variable, Flags: code.Hidden,
				Start: target.Line(), Line: target.Line(), End: target.Line(), Type: held}
			if statement.Exists() {
				value = s.value(s.block, target, statement, held)
				value.Flags |= code.Static
			}
			if e := s.addValue(s.block, value); e.Is(code.Hidden) && statement.Exists() {
				e.Flags, e.Kind, e.Signature = value.Flags, value.Kind, value.Signature
			}
		case slices.Contains(s.declared, name):
			s.refer(target, s.name(name), code.Defines)
		default:
			s.locals[name] = s.Either(held, s.locals[name], s.Expr(resolve.OpUntyped, name, 0))
		}
	case "attribute":
		s.bindAttribute(target, held, statement)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list":
		position := int32(0)
		for part := range target.Children() {
			s.bind(part, s.Index(held, position), statement)
			position++
		}
	case "list_splat_pattern", "list_splat", "parenthesized_expression":
		s.bind(target.First(), 0, statement)
	default:
		s.expr(target)
	}
}

func (s *scope) bindAttribute(target syntax.Node, held code.ExprID, statement syntax.Node) {
	object, name := s.expr(target.Field("object")), target.Field("attribute")
	s.refer(name, s.Member(object, name.Text()), code.Defines)
	receiver := s.File.Exprs[object]
	if receiver.Op != resolve.OpSelf && receiver.Op != resolve.OpClass || receiver.N != s.block.entity.Index || name.Text() == "" {
		return
	}
	attribute := s.value(s.block, name, cmp.Or(statement, target), held)
	attribute.Flags |= s.owner.Flags & code.Constructor
	s.block.assigned = append(s.block.assigned, attribute)
}
