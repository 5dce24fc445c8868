package java

import (
	"bytes"
	"cmp"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// visit reads a statement, or an expression whose value is not wanted.
func (x *extractor) visit(n syntax.Node) { x.value(n, 0) }

func (x *extractor) visitChildren(n syntax.Node) {
	for child := range n.Children() {
		x.visit(child)
	}
}

// statement reads any node that is no expression. The variables of a pattern
// stay bound to the end of the block, as they do after `if (!(x instanceof T t)) return`.
func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "block", "constructor_body", "for_statement", "catch_clause":
		defer x.leave(x.enter())
		x.visitChildren(n)
	case "if_statement":
		x.ifStatement(n)
	case "try_with_resources_statement":
		resources := x.enter()
		for child := range n.Children() {
			x.visit(child)
			if child.FieldName() == "body" {
				x.leave(resources)
			}
		}
	case "local_variable_declaration", "field_declaration", "constant_declaration":
		x.annotations(n)
		declared := x.typeOf(n.Field("type"))
		for declarator := range n.Children() {
			if declarator.Kind() == "variable_declarator" {
				x.variable(declarator, declared)
			}
		}
	case "resource":
		if n.Field("name").Exists() {
			x.variable(n, x.typeOf(n.Field("type")))
		} else {
			x.visitChildren(n)
		}
	case "enhanced_for_statement":
		defer x.leave(x.enter())
		x.annotations(n)
		element, iterated := x.declaredType(n, n), x.value(n.Field("value"), 0)
		if element == 0 {
			element = x.derive(opElement, 0, iterated)
		}
		x.bindVariable(n.Field("name"), element)
		x.visit(n.Field("body"))
	case "catch_formal_parameter":
		var caught code.ExprID
		for _, alternative := range x.typeList(n.OfKind("catch_type")) {
			caught = x.Join(opEither, caught, alternative)
		}
		x.bindVariable(n.Field("name"), caught)
	case "explicit_constructor_invocation":
		x.delegate(n)
	case "labeled_statement":
		if labelled := n.Last(); labelled.Kind() != "identifier" {
			x.visit(labelled)
		}
	case "break_statement", "continue_statement":
	case "return_statement":
		x.value(n.First(), x.result)
	case "annotation", "marker_annotation":
		x.annotation(n)
	default:
		switch {
		case isTypeDeclaration(n):
			x.classBody(n, x.declareLocalClass(n))
		case x.typeOf(n) == 0:
			x.visitChildren(n)
		}
	}
}

// ifStatement lets a condition's pattern variables outlive the statement only
// if the condition negates something, since no other can bind them there.
func (x *extractor) ifStatement(n syntax.Node) {
	before, condition := x.enter(), n.Field("condition")
	x.visit(condition)
	outlive := false
	if x.locals.Mark() > before.bindings {
		for part := range condition.Descendants() {
			outlive = outlive || part.Kind() == "!"
		}
	}
	x.visit(n.Field("consequence"))
	x.visit(n.Field("alternative"))
	if !outlive && !n.Field("alternative").Exists() {
		x.leave(before)
	}
}

func (x *extractor) variable(declarator syntax.Node, element code.ExprID) {
	name, declared := declarator.Field("name"), x.withDimensions(element, declarator.Field("dimensions"))
	x.bindVariable(name, declared)
	if initial := x.value(declarator.Field("value"), declared); declared == 0 {
		x.bindVariable(name, initial)
	}
}

// delegate reads this(...) or super(...), which call a class as new does.
func (x *extractor) delegate(n syntax.Node) {
	x.visit(n.Field("object"))
	x.typeList(n.Field("type_arguments"))
	class := x.scope
	if n.Field("constructor").Kind() == "super" || n.Field("name").Text() == patternDot+"uper" {
		class = x.Expr(opSuper, "", 0, x.scope)
	}
	x.refer(n, x.asWritten(class), code.Calls)
	x.apply(opNew, "", []code.ExprID{class}, n.Field("arguments"), 0)
}

// asWritten returns the name under which this or super is declared, so that the
// index can find the reference by that name.
func (x *extractor) asWritten(class code.ExprID) code.ExprID {
	scope := x.File.Exprs[x.scope]
	var bases []code.ExprID
	switch {
	case scope.Op == opLocalClass && class != x.scope:
		bases = scope.Args[1:]
	case scope.Op == opLocalClass:
	case class == x.scope:
		return x.Expr(opTypeName, x.File.Entities[scope.N].Name, 0, x.scope)
	case x.declarations[scope.N].node.Field("superclass").Exists():
		bases = x.File.Entities[scope.N].Bases
	}
	if len(bases) == 0 {
		return 0
	}
	if base := x.File.Exprs[bases[0]]; base.Op == opGeneric {
		return base.Args[0]
	}
	return bases[0]
}

// switchOver reads a switch and returns the value that its arrows give.
func (x *extractor) switchOver(n syntax.Node, wanted code.ExprID) (result code.ExprID) {
	selector := x.value(n.Field("condition"), 0)
	defer x.leave(x.enter())
	for arm := range n.Field("body").Children() {
		before, isRule := x.enter(), arm.Kind() == "switch_rule"
		for part := range arm.Children() {
			switch {
			case part.Kind() == "switch_label":
				x.switchLabel(part, selector)
			case isRule && part.Kind() == "expression_statement":
				result = x.Join(opEither, result, x.value(part.First(), wanted))
			default:
				x.visit(part)
			}
		}
		if isRule {
			x.leave(before)
		}
	}
	return result
}

func (x *extractor) switchLabel(label syntax.Node, selector code.ExprID) {
	// A list of patterns was rewritten as that of their classes.
	listsClasses := !bytes.HasPrefix(x.text[min(label.Start(), len(x.text)):], []byte(label.Text()))
	for n := range label.Children() {
		_, isLocal := x.lookUp(n.Text(), asVariable)
		switch {
		case n.Kind() == "pattern":
			x.pattern(n.First(), selector)
		case n.Kind() == "identifier" && listsClasses:
			x.typeOf(n)
		case n.Kind() == "identifier" && !isLocal:
			if _, ok := x.localMembers[localMember{selector, localName{n.Text(), asVariable}}]; !ok {
				x.refer(n, x.Expr(opCase, n.Text(), 0, selector, x.scope), code.Uses)
			}
		default:
			x.visit(n)
		}
	}
}

// pattern binds the variables of a pattern that is matched against a value.
func (x *extractor) pattern(n syntax.Node, matched code.ExprID) {
	if n.Kind() != "record_pattern" {
		x.bindVariable(n.Last(), cmp.Or(x.typeOf(n.First()), matched))
		return
	}
	matched = x.typeOf(n.First())
	position := int32(0)
	for component := range n.OfKind("record_pattern_body").Children() {
		x.pattern(component, x.derive(opComponent, position, matched))
		position++
	}
}
