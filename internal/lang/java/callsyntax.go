package java

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

func (x *extractor) call(n syntax.Node, wanted code.ExprID) code.ExprID {
	name, arguments := n.Field("name"), n.Field("arguments")
	if name.Text() == patternDot+"uper" || name.Text() == patternDot+"his" { // As bridgeGaps spells them.
		x.delegate(n)
		return 0
	}
	op, receiver := opCall, x.scope
	if n.Field("object").Exists() {
		op, receiver = opInvoke, x.receiver(n, opName)
	}
	head := append([]code.ExprID{receiver}, x.typeList(n.Field("type_arguments"))...)
	for _, arity := range []int{arguments.Count(), anyArity} {
		method := localName{name.Text(), arity}
		result, isLocal := x.localMembers[localMember{receiver, method}]
		if op == opCall {
			result, isLocal = x.lookUp(method.name, arity)
		}
		if isLocal || receiver == 0 {
			x.visitChildren(arguments)
			return result
		}
	}
	return x.refer(name, x.apply(op, name.Text(), head, arguments, wanted), code.Calls)
}

// apply builds a call from its head and its arguments. Those that need a type
// from the call are read last, against a sketch of it that holds the others.
func (x *extractor) apply(op uint8, name string, head []code.ExprID, arguments syntax.Node, wanted code.ExprID) code.ExprID {
	const mostDeferred = 16 // Each deferred argument costs a sketch of the whole call.
	type deferred struct {
		node     syntax.Node
		position int
	}
	var later []deferred
	parts, typeArguments := head, int32(len(head)-1)
	for argument := range arguments.Children() {
		var part code.ExprID
		switch {
		case len(later) == mostDeferred || !needsContext(argument) && !isCollector(name, argument):
			parts = append(parts, x.value(argument, 0))
			continue
		case argument.Kind() == "lambda_expression":
			part = x.Expr(opLambda, "", lambdaArity(argument), 0)
		case argument.Kind() == "method_reference":
			part = x.Expr(opLambda, "", anyArity, 0)
		}
		later = append(later, deferred{argument, len(parts)})
		parts = append(parts, part)
	}
	for _, argument := range later {
		sketch := x.Expr(op, name, typeArguments, parts...)
		expected := x.Expr(opExpected, "", int32(argument.position-len(head)), sketch, wanted)
		part := x.value(argument.node, expected)
		if !isFunction(argument.node) {
			part = x.Expr(opInContext, "", 0, part, expected)
		}
		parts[argument.position] = part
	}
	return x.Expr(op, name, typeArguments, parts...)
}

func isFunction(n syntax.Node) bool {
	return n.Kind() == "lambda_expression" || n.Kind() == "method_reference"
}

// needsContext reports whether the expression is a function, or a call such as
// comparing(x -> x.name) that hands its own context on to one.
func needsContext(n syntax.Node) bool {
	if n.Kind() == "method_invocation" {
		return slices.ContainsFunc(slices.Collect(n.Field("arguments").Children()), isFunction)
	}
	return isFunction(n)
}

// isCollector reports whether the argument is one like toList(), which learns
// its elements' type from the stream alone. Giving every call its context
// would double the facts for little gain.
func isCollector(method string, argument syntax.Node) bool {
	return method == "collect" && argument.Kind() == "method_invocation"
}

func (x *extractor) creation(n syntax.Node, wanted code.ExprID) code.ExprID {
	x.annotations(n)
	x.typeList(n.Field("type_arguments"))
	class, outer := n.Field("type"), n.First()
	if n.OfKind("new").Start() == n.Start() {
		return x.instantiate(n, x.typeAs(class, code.Calls), wanted)
	}
	// In outer.new Inner(), Inner is a member of outer's class.
	if class.Kind() == "generic_type" {
		x.typeList(class.OfKind("type_arguments"))
		class = class.First()
	}
	return x.instantiate(n, x.refer(class, x.Expr(opTypeMember, class.Text(), 0, x.value(outer, 0)), code.Calls), wanted)
}

// instantiate reads the arguments and the anonymous body of a new expression or
// an enum's constant.
func (x *extractor) instantiate(n syntax.Node, class, wanted code.ExprID) code.ExprID {
	instance := class
	arguments := n.Field("arguments")
	isDiamond := strings.HasSuffix(n.Field("type").Text(), "<>")
	switch {
	case x.File.Exprs[class].Op == opLocalClass:
		x.visitChildren(arguments)
	case isDiamond || slices.ContainsFunc(slices.Collect(arguments.Children()), needsContext):
		instance = x.apply(opNew, "", []code.ExprID{class}, arguments, wanted)
	default:
		x.visitChildren(arguments)
	}
	if n.OfKind("class_body").Exists() {
		instance = x.newLocalClass(instance)
		x.classBody(n, instance)
	}
	return instance
}

func lambdaArity(n syntax.Node) int32 {
	if parameters := n.Field("parameters"); parameters.Kind() != "identifier" {
		return int32(parameters.Count())
	}
	return 1
}

func (x *extractor) lambda(n syntax.Node, wanted code.ExprID) code.ExprID {
	defer x.leave(x.enter())
	parameters := []syntax.Node{n.Field("parameters")}
	if parameters[0].Kind() != "identifier" {
		parameters = slices.Collect(parameters[0].Children())
	}
	for i, name := range parameters {
		var declared code.ExprID
		if name.Kind() != "identifier" {
			name, declared = x.parameter(name)
		}
		if declared == 0 {
			declared = x.derive(opInput, int32(i), wanted)
		}
		x.bindVariable(name, declared)
	}
	x.result = x.derive(opOutput, 0, wanted)
	body := n.Field("body")
	if last := body.Last(); body.Kind() == "block" && last.Kind() == "return_statement" {
		for statement := range body.Children() {
			if statement != last {
				x.visit(statement)
			}
		}
		body = last.First()
	}
	return x.Expr(opLambda, "", int32(len(parameters)), x.value(body, x.result))
}

func (x *extractor) methodReference(n syntax.Node, wanted code.ExprID) code.ExprID {
	x.typeList(n.OfKind("type_arguments"))
	object := n.First()
	if n.OfKind("new").Exists() {
		class := x.typeAs(object, code.Calls)
		if object.Kind() == "field_access" {
			class = x.access(object, opName, code.Calls)
		}
		return x.Expr(opLambda, "", anyArity, class)
	}
	var receiver code.ExprID
	if object.Kind() != "identifier" {
		receiver = x.typeOf(object)
	} else if variable, ok := x.lookUp(object.Text(), asType); ok {
		receiver = variable
	}
	isType := int32(min(receiver, 1))
	if receiver == 0 {
		receiver = x.value(object, 0)
	}
	if receiver == 0 {
		return x.Expr(opLambda, "", anyArity, 0)
	}
	return x.refer(n.Last(), x.Expr(opMethodRef, n.Last().Text(), isType, receiver, wanted), code.Calls)
}
