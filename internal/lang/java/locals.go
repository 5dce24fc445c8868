package java

import (
	"cmp"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// localName is a name in one of Java's three namespaces.
type localName struct {
	name string
	// arity is that of a method, or one of asVariable and asType.
	arity int
}

const (
	asVariable = anyArity - 1 - iota
	asType
)

// localMember is a member of a class that is declared within a body.
type localMember struct {
	class code.ExprID
	localName
}

// local is a name's type, and the class in which the name was bound.
type local struct{ expr, scope code.ExprID }

// frame is what leaving a block restores.
type frame struct {
	bindings      int
	scope, result code.ExprID
}

func (x *extractor) enter() frame { return frame{x.locals.Mark(), x.scope, x.result} }

func (x *extractor) leave(f frame) {
	x.locals.Leave(f.bindings)
	x.scope, x.result = f.scope, f.result
}

func (x *extractor) bind(name localName, expr code.ExprID) { x.locals.Bind(name, local{expr, x.scope}) }

func (x *extractor) lookUp(name string, arity int) (code.ExprID, bool) {
	found, ok := x.locals.Find(localName{name, arity})
	return found.expr, ok
}

// variableAt reads the use of a local variable. Within a local class, a field
// that the class inherits hides a variable from outside it.
func (x *extractor) variableAt(n syntax.Node, relation code.Relation) (code.ExprID, bool) {
	found, ok := x.locals.Find(localName{n.Text(), asVariable})
	if !ok || found.scope == x.scope || x.File.Exprs[found.expr].Op == opLocalClass {
		return found.expr, ok
	}
	return x.refer(n, x.Expr(opCaptured, n.Text(), 0, x.scope, found.scope, found.expr), relation), true
}

func (x *extractor) bindVariable(name syntax.Node, expr code.ExprID) {
	x.bind(localName{name.Text(), asVariable}, expr)
}

func (x *extractor) bindParameters(list syntax.Node) (params []code.Param) {
	for n := range list.Children() {
		if name, declared := x.parameter(n); name.Exists() {
			x.bindVariable(name, declared)
			params = append(params, code.Param{Name: name.Text(), Type: declared})
		}
	}
	return params
}

func (x *extractor) parameter(n syntax.Node) (name syntax.Node, declared code.ExprID) {
	x.annotations(n)
	if n.Kind() != "spread_parameter" {
		return n.Field("name"), x.declaredType(n, n)
	}
	for part := range n.Children() {
		if element := x.typeOf(part); element != 0 {
			declared = x.Expr(opArray, "", 0, element)
		}
	}
	return n.OfKind("variable_declarator").Field("name"), declared
}

// declareLocalClass binds the name of a class within a body for the rest of the block.
func (x *extractor) declareLocalClass(n syntax.Node) code.ExprID {
	inside := x.enter()
	// The class may name itself among its supertypes' arguments.
	x.bind(localName{n.Field("name").Text(), asType}, 0)
	x.typeParameters(n, 0)
	bases := x.supertypes(n)
	x.leave(inside)
	if n.Kind() == "enum_declaration" {
		bases = append(bases, x.Expr(opBuiltin, "Enum", 0))
	}
	class := x.newLocalClass(bases...)
	x.bind(localName{n.Field("name").Text(), asType}, class)
	return class
}

func (x *extractor) newLocalClass(bases ...code.ExprID) code.ExprID {
	x.localClasses++
	return x.Expr(opLocalClass, "", x.localClasses, append([]code.ExprID{x.scope}, bases...)...)
}

// classBody reads the members of a local or anonymous class. They are all bound
// first, since each may use those that follow it.
func (x *extractor) classBody(n syntax.Node, class code.ExprID) {
	defer x.leave(x.enter())
	x.scope = class
	x.typeParameters(n, 0)
	var members []syntax.Node
	if n.Kind() == "record_declaration" {
		for _, component := range x.bindParameters(n.Field("parameters")) {
			x.bindMember(localName{component.Name, asVariable}, component.Type)
			x.bindMember(localName{component.Name, 0}, component.Type)
		}
	}
	body := cmp.Or(n.Field("body"), n.OfKind("class_body"))
	for _, list := range []syntax.Node{body, body.OfKind("enum_body_declarations")} {
		for member := range list.Children() {
			if member.Kind() != "enum_body_declarations" {
				members = append(members, member)
			}
		}
	}
	nested := make([]code.ExprID, len(members))
	for i, member := range members {
		if isTypeDeclaration(member) {
			nested[i] = x.declareLocalClass(member)
		}
	}
	for _, member := range members {
		x.declareMember(member)
	}
	for i, member := range members {
		switch {
		case nested[i] != 0:
			x.classBody(member, nested[i])
		case isCallableDeclaration(member):
			x.localMethod(member)
		case member.Kind() == "enum_constant":
			x.instantiate(member, class, 0)
		default:
			x.visit(member)
		}
	}
}

func (x *extractor) bindMember(name localName, expr code.ExprID) {
	x.bind(name, expr)
	x.localMembers[localMember{x.scope, name}] = expr
}

func (x *extractor) declareMember(n syntax.Node) {
	switch n.Kind() {
	case "enum_constant":
		x.bindMember(localName{n.Field("name").Text(), asVariable}, x.scope)
	case "field_declaration", "constant_declaration":
		for declarator := range n.Children() {
			if declarator.Kind() == "variable_declarator" {
				x.bindMember(localName{declarator.Field("name").Text(), asVariable}, x.declaredType(n, declarator))
			}
		}
	case "method_declaration":
		inside := x.enter()
		x.typeParameters(n, 0)
		result, arity := x.declaredType(n, n), len(x.bindParameters(n.Field("parameters")))
		x.leave(inside)
		if n.Field("parameters").Last().Kind() == "spread_parameter" {
			arity = anyArity
		}
		x.bindMember(localName{n.Field("name").Text(), arity}, result)
	}
}

func (x *extractor) localMethod(n syntax.Node) {
	defer x.leave(x.enter())
	x.typeParameters(n, 0)
	x.annotations(n)
	x.result = x.declaredType(n, n)
	x.bindParameters(n.Field("parameters"))
	for thrown := range n.OfKind("throws").Children() {
		x.typeOf(thrown)
	}
	x.visit(n.Field("body"))
}
