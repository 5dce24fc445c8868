package typescript

import (
	"cmp"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// declareWrapper reads a statement whose function only holds other code, as a namespace does:
// a module in an IIFE, in a UMD or AMD factory or in jQuery's $(…), or a suite of tests.
func (x *extractor) declareWrapper(statement node) bool {
	call := unwrap(statement.First())
	if call.Kind() == "unary_expression" {
		call = unwrap(call.Field("argument"))
	}
	name, function := wrapperOf(call)
	if !hasBlock(function) {
		return false
	}
	defer x.restore(x.enter())
	x.owner = x.namespace
	x.wrapping = function
	x.value(call, 0)
	const flags = flagNamespace | code.Anonymous | code.Hidden | code.Stub
	body := function.Field("body")
	e := x.declareAs(x.namespace, x.Distinguish(x.namespace, name), statement.Line(), statement, code.Type, flags)
	e.Signature, e.Body = x.signature(statement, body.Start()), body.Span()
	if isFunctionValue(unwrap(call.Field("function"))) {
		e.Signature = "(" + x.signature(function, body.Start())
	}
	x.namespace, x.owner, x.this = e, e, 0
	x.parameters(function, 0, comment{}, new([]code.ExprID))
	// CommonJS's own names mean the same when a wrapper is handed them.
	delete(x.scope.values, "exports")
	imports := len(x.File.Imports)
	x.declarations(body)
	x.exportFromWrapper(e, x.File.Imports[imports:])
	return true
}

var isSuite = resolve.Words("describe fdescribe xdescribe context suite")

// wrapperOf returns the function that holds a call's code, and a name for it.
func wrapperOf(call node) (name string, function node) {
	if call.Kind() != "call_expression" {
		return "", node{}
	}
	callee, last := unwrap(call.Field("function")), unwrap(call.Field("arguments").Last())
	if method := lastName(callee); (method == "call" || method == "apply") && isFunctionValue(unwrap(callee.Field("object"))) {
		callee = unwrap(callee.Field("object"))
	}
	if !isFunctionValue(last) {
		last = node{}
	}
	name = calleeName(callee)
	first, rest, _ := strings.Cut(name, ".")
	switch {
	// An async one is a script's main function.
	case isFunctionValue(callee) && !has(callee, "async"):
		return "wrapper", cmp.Or(last, callee)
	case name == "define" || name == "$" || name == "jQuery" || name == "ready":
		return "wrapper", last
	case isSuite(first) && (rest == "" || titleOf(call) != "") || first == "test" && strings.HasPrefix(rest, "describe"):
		return code.Label(name, titleOf(call)), last
	}
	return "", node{}
}

// exportFromWrapper gives the module another name for each definition that a wrapper exports.
func (x *extractor) exportFromWrapper(wrapper *code.Entity, imports []code.Import) {
	for _, e := range x.File.Entities[wrapper.Index+1:] {
		if e.Parent == wrapper.Index && e.Is(flagUnscoped) && e.Receiver == "" {
			x.forward(e.Name, e, flagExported|flagUnscoped)
		}
	}
	for _, exported := range imports {
		e := x.declared[scopedName{wrapper.Index, exported.Name}]
		if e != nil && exported.Module == "" && x.declared[scopedName{0, e.Name}] == nil {
			e.Flags |= flagExported
			x.declared[scopedName{0, e.Name}] = x.forward(e.Name, e, 0)
		}
	}
}

// forward gives the module a name for an entity.
func (x *extractor) forward(name string, e *code.Entity, flags code.Flags) *code.Entity {
	return x.Add(code.Entity{
		Name: name, Kind: code.Variable, Flags: flags | flagAlias | code.Hidden | code.Stub,
		Start: e.Line, Line: e.Line, End: e.Line, Type: x.Expr(opEntity, e.Name, e.Index),
	})
}

// wrappedComponent returns the component in `memo(Button)` or `connect(select)(withRouter(Button))`.
func (x *extractor) wrappedComponent(value node) node {
	if value.Kind() != "call_expression" {
		return node{}
	}
	for value.Kind() == "call_expression" {
		value = unwrap(value.Field("arguments").First())
	}
	e := x.declared[scopedName{x.namespace.Index, value.Text()}]
	if value.Kind() != "identifier" || e == nil || !resolve.IsCapitalised(e.Name) || e.Kind != code.Function && e.Kind != code.Class {
		return node{}
	}
	return value
}
