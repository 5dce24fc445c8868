package java

import (
	"cmp"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// value summarises an expression and mentions what it names. Lambdas and method
// references take their types from wanted, which is what the context expects.
func (x *extractor) value(n syntax.Node, wanted code.ExprID) code.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier", "field_access":
		return x.access(n, opName, code.Uses)
	case "this":
		return x.scope
	case "super":
		return x.Expr(opSuper, "", 0, x.scope)
	case "method_invocation":
		return x.call(n, wanted)
	case "object_creation_expression":
		return x.creation(n, wanted)
	case "lambda_expression":
		return x.lambda(n, wanted)
	case "method_reference":
		return x.methodReference(n, wanted)
	case "switch_expression":
		return x.switchOver(n, wanted)
	case "parenthesized_expression":
		return x.value(n.First(), wanted)
	case "cast_expression":
		return x.cast(n)
	case "assignment_expression":
		assigned := x.assignee(n.Field("left"))
		x.value(n.Field("right"), assigned)
		return assigned
	case "update_expression":
		return x.assignee(n.First())
	case "unary_expression":
		return x.value(n.Field("operand"), 0)
	case "binary_expression":
		return x.binary(n)
	case "ternary_expression":
		x.visit(n.Field("condition"))
		return x.Join(opEither, x.value(n.Field("consequence"), wanted), x.value(n.Field("alternative"), wanted))
	case "instanceof_expression":
		tested := x.value(n.Field("left"), 0)
		if pattern := n.Field("pattern"); pattern.Exists() {
			x.pattern(pattern, tested)
		} else if declared := x.typeOf(n.Field("right")); n.Field("name").Exists() {
			x.bindVariable(n.Field("name"), declared)
		}
		return x.primitive("boolean")
	case "array_access":
		x.visit(n.Field("index"))
		return x.derive(opElement, 0, x.value(n.Field("array"), 0))
	case "array_creation_expression":
		return x.newArray(n)
	case "array_initializer":
		for element := range n.Children() {
			x.value(element, x.derive(opElement, 0, wanted))
		}
		return wanted
	case "class_literal":
		return x.Expr(opGeneric, "", 0, x.Expr(opBuiltin, "Class", 0), x.typeOf(n.First()))
	}
	if literal := x.literal(n); literal != 0 {
		return literal
	}
	x.statement(n)
	return 0
}

func (x *extractor) literal(n syntax.Node) code.ExprID {
	switch n.Kind() {
	case "string_literal":
		return x.Expr(opBuiltin, "String", 0)
	case "character_literal":
		return x.primitive("char")
	case "true", "false":
		return x.primitive("boolean")
	case "null_literal":
		return x.primitive("null")
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		if strings.ContainsAny(n.Text(), "lL") {
			return x.primitive("long")
		}
		return x.primitive("int")
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		if strings.HasSuffix(strings.ToLower(n.Text()), "f") {
			return x.primitive("float")
		}
		return x.primitive("double")
	}
	return 0
}

// derive is Derive, but takes the element of an array type at once.
func (x *extractor) derive(op uint8, n int32, operand code.ExprID) code.ExprID {
	if array := x.File.Exprs[operand]; op == opElement && array.Op == opArray {
		return array.Args[0]
	}
	return x.Derive(op, n, operand)
}

func (x *extractor) binary(n syntax.Node) code.ExprID {
	left, right := x.value(n.Field("left"), 0), x.value(n.Field("right"), 0)
	switch n.Field("operator").Kind() {
	case "==", "!=", "<", "<=", ">", ">=", "&&", "||":
		return x.primitive("boolean")
	case "<<", ">>", ">>>":
		right = left
	}
	for _, operand := range []code.ExprID{left, right} {
		if x.File.Exprs[operand].Op == opBuiltin {
			return operand
		}
	}
	if operand := x.File.Exprs[left]; left == right && operand.Op == opPrimitive && operand.Name == "int" {
		return left
	}
	return x.Expr(opArithmetic, "", 0, left, right)
}

func (x *extractor) cast(n syntax.Node) code.ExprID {
	var types []code.ExprID
	for part := range n.Children() {
		if part.FieldName() == "type" {
			types = append(types, x.typeOf(part))
		}
	}
	target := cmp.Or(types...)
	if len(types) != 1 {
		target = x.Expr(opList, "", 0, types...)
	}
	x.value(n.Field("value"), target)
	return target
}

func (x *extractor) newArray(n syntax.Node) code.ExprID {
	x.annotations(n)
	array := x.typeOf(n.Field("type"))
	for part := range n.Children() {
		if part.FieldName() == "dimensions" {
			array = x.withDimensions(array, part)
			x.visitChildren(part)
		}
	}
	x.value(n.Field("value"), array)
	return array
}

func (x *extractor) assignee(n syntax.Node) code.ExprID {
	if n.Kind() == "identifier" || n.Kind() == "field_access" {
		return x.access(n, opName, code.Defines)
	}
	return x.value(n, 0)
}

// access reads a name or a field access. A free name gets the operator.
func (x *extractor) access(n syntax.Node, op uint8, relation code.Relation) code.ExprID {
	if n.Kind() == "identifier" {
		if variable, ok := x.variableAt(n, relation); ok {
			return variable
		}
		if class, _ := x.lookUp(n.Text(), asType); x.File.Exprs[class].Op == opLocalClass {
			return class
		}
		return x.refer(n, x.Expr(op, n.Text(), 0, x.scope), relation)
	}
	object, field := x.receiver(n, opQualifier), n.Field("field")
	if field.Kind() == "this" {
		return x.enclosingInstance(n.Field("object"), object)
	}
	if local, ok := x.localMembers[localMember{object, localName{field.Text(), asVariable}}]; ok || object == 0 {
		return local
	}
	if x.File.Exprs[object].Op == opArray {
		return x.primitive("int")
	}
	return x.refer(field, x.Expr(opSelect, field.Text(), 0, object), relation)
}

// enclosingInstance returns Outer.this, which keeps Outer's type variables.
func (x *extractor) enclosingInstance(name syntax.Node, class code.ExprID) code.ExprID {
	scope := x.File.Exprs[x.scope]
	for scope.Op == opLocalClass {
		scope = x.File.Exprs[scope.Args[0]]
	}
	for e := x.File.Entities[scope.N]; e.Index != 0; e = e.Enclosing() {
		if e.Name == name.Text() {
			return x.Expr(opThis, "", e.Index)
		}
	}
	return class
}

// receiver reads what stands before the last dot of an access or a call.
func (x *extractor) receiver(n syntax.Node, op uint8) code.ExprID {
	object := n.Field("object")
	var receiver code.ExprID
	if object.Kind() == "identifier" {
		receiver = x.access(object, op, code.Uses)
	} else {
		receiver = x.value(object, 0)
	}
	if object.Kind() == "super" || !n.OfKind("super").Exists() {
		return receiver
	}
	// In X.super, X is either an enclosing class or an interface of this one.
	if outer := x.enclosingInstance(object, 0); outer != 0 {
		return x.Expr(opSuper, "", 0, outer)
	}
	return receiver
}
