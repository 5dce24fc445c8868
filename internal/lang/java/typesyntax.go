package java

import (
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// typeOf summarises a type as it is written, and mentions the classes in it. It
// returns 0 for var, for an unbounded wildcard and for what is no type.
func (x *extractor) typeOf(n syntax.Node) code.ExprID { return x.typeAs(n, code.Uses) }

// typeAs is typeOf with the relation in which the outermost class is mentioned.
func (x *extractor) typeAs(n syntax.Node, relation code.Relation) code.ExprID {
	switch n.Kind() {
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return x.primitive(n.Text())
	case "type_identifier", "identifier":
		if local, ok := x.lookUp(n.Text(), asType); ok || n.Text() == "var" {
			return local
		}
		if strings.Contains(n.Text(), patternDot) && x.text[n.Start()+strings.Index(n.Text(), patternDot)] == '.' {
			return x.dottedType(n)
		}
		return x.refer(n, x.Expr(opTypeName, n.Text(), 0, x.scope), relation)
	case "scoped_type_identifier", "scoped_identifier":
		return x.refer(n.Last(), x.Expr(opTypeMember, n.Last().Text(), 0, x.typeOf(n.First())), relation)
	case "generic_type":
		parts := append([]code.ExprID{x.typeAs(n.First(), relation)}, x.typeList(n.OfKind("type_arguments"))...)
		if len(parts) == 1 || x.File.Exprs[parts[0]].Op == opLocalClass {
			return parts[0]
		}
		return x.Expr(opGeneric, "", 0, parts...)
	case "array_type":
		return x.withDimensions(x.typeOf(n.Field("element")), n.Field("dimensions"))
	case "annotated_type", "wildcard":
		x.annotations(n)
		return x.typeAs(n.Last(), relation)
	}
	return 0
}

// dottedType reads a qualified name that bridgeGaps made into one identifier.
func (x *extractor) dottedType(n syntax.Node) code.ExprID {
	op, outer := opTypeName, x.scope
	for name := range strings.SplitSeq(string(x.text[n.Start():n.End()]), ".") {
		op, outer = opTypeMember, x.refer(n, x.Expr(op, name, 0, outer), code.Uses)
	}
	return outer
}

func (x *extractor) primitive(name string) code.ExprID { return x.Expr(opPrimitive, name, 0) }

func (x *extractor) typeList(list syntax.Node) (types []code.ExprID) {
	for n := range list.Children() {
		types = append(types, x.typeOf(n))
	}
	return types
}

func (x *extractor) withDimensions(element code.ExprID, dimensions syntax.Node) code.ExprID {
	x.annotations(dimensions)
	for token := range dimensions.All() {
		if token.Kind() == "[" {
			element = x.Expr(opArray, "", 0, element)
		}
	}
	return element
}

// declaredType joins a declaration's type and the brackets after one of its names.
func (x *extractor) declaredType(declaration, declarator syntax.Node) code.ExprID {
	return x.withDimensions(x.typeOf(declaration.Field("type")), declarator.Field("dimensions"))
}

// typeParameters binds a declaration's type variables and returns their list.
// Within a bound, a variable that is not complete yet has no bounds of its own.
func (x *extractor) typeParameters(declaration syntax.Node, declarer int32) code.ExprID {
	list := declaration.Field("type_parameters")
	if !list.Exists() {
		return 0
	}
	for parameter := range list.Children() {
		name := parameter.OfKind("type_identifier").Text()
		x.bind(localName{name, asType}, x.Expr(opVariable, name, declarer))
	}
	var variables []code.ExprID
	for parameter := range list.Children() {
		name := parameter.OfKind("type_identifier").Text()
		variable := x.Expr(opVariable, name, declarer, x.typeList(parameter.OfKind("type_bound"))...)
		x.bind(localName{name, asType}, variable)
		variables = append(variables, variable)
	}
	return x.Expr(opList, "", 0, variables...)
}

func (x *extractor) supertypes(class syntax.Node) []code.ExprID {
	bases := x.typeList(class.Field("superclass"))
	bases = append(bases, x.typeList(class.Field("interfaces").First())...)
	return append(bases, x.typeList(class.OfKind("extends_interfaces").First())...)
}

// annotations mentions what the annotations on the node name.
func (x *extractor) annotations(n syntax.Node) {
	for child := range n.Children() {
		if child.Kind() == "modifiers" {
			x.annotations(child)
		} else if isAnnotation(child) {
			x.annotation(child)
		}
	}
}

func (x *extractor) annotation(n syntax.Node) {
	annotation := x.typeOf(n.Field("name"))
	for argument := range n.Field("arguments").Children() {
		if key := argument.Field("key"); key.Exists() {
			x.refer(key, x.Expr(opInvoke, key.Text(), 0, annotation), code.Uses)
			argument = argument.Field("value")
		}
		x.visit(argument)
	}
}
