package python

import (
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// handler reads a nested function as a unit if a decorator registers it with some object, as
// @app.route("/users") does in an application's factory. It reports whether it did.
func (s *scope) handler(decorated syntax.Node) bool {
	node := decorated.Field("definition")
	name, isRegistered := node.Field("name"), false
	for decorator := range decorated.Children() {
		callee, _, _ := strings.Cut(decorator.First().Text(), "(")
		object, method, isMember := strings.Cut(callee, ".")
		isPlain := object == "functools" || object == "contextlib" || object == "typing" || method == "wraps" || isPropertyDecorator(method)
		isRegistered = isRegistered || decorator.Kind() == "decorator" && isMember && !isPlain
	}
	if !isRegistered || node.Kind() != "function_definition" || name.Text() == "" || !s.owner.Kind.Callable() {
		return false
	}
	for decorator := range decorated.Children() {
		if decorator != node {
			s.statement(decorator)
		}
	}
	e := code.Entity{
		Parent: s.owner.Index, Name: name.Text(), Kind: code.Function, Flags: code.Local | code.Hidden | code.Private,
		Start: decorated.Line(), Line: name.Line(), End: max(lastCodeLine(node), name.Line()),
		Signature: header(node), Doc: docstring(node.Field("body")),
	}
	if e.Whole.Start = s.spanOf(decorated).Start; isStub(node.Field("body")) {
		e.Flags |= code.Stub
	}
	s.locateParts(&e, node)
	unit, owner := s.Add(e), s.owner
	s.units = append(s.units, unit)
	s.bind(name, s.External(), syntax.Node{})
	s.bindTypeParameters(s.typeParameters(node.Field("type_parameters")))
	s.closure(node, func() {
		for parameter := range node.Field("parameters").Children() {
			if name := parameterName(parameter); name != "" {
				unit.Params = append(unit.Params, code.Param{Name: name, Type: s.locals[name]})
			}
		}
		s.owner = unit
		s.statements(node.Field("body"))
		s.owner = owner
	})
	return true
}
