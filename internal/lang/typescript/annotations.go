package typescript

import "featlens/internal/code"

// typeOf walks a type as TypeScript writes it.
func (x *extractor) typeOf(n node) code.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_identifier", "identifier":
		if keyword, ok := x.keywordType(n.Text()); ok {
			return keyword
		} else if module := x.moduleInType(n); module != 0 {
			return module
		}
		return x.typeName(n.Line(), n.Text())
	case "predefined_type":
		keyword, _ := x.keywordType(n.Text())
		return keyword
	case "nested_type_identifier":
		return x.typeMember(n.EndLine(), x.namespaceOf(n.Field("module")), n.Field("name").Text())
	case "member_expression":
		return x.typeMember(n.EndLine(), x.namespaceOf(n.Field("object")), n.Field("property").Text())
	case "generic_type":
		return x.apply(x.typeOf(n.Field("name")), n.Field("type_arguments"))
	case "literal_type", "type_query":
		return x.value(n.First(), 0)
	case "this_type", "this":
		return x.thisType()
	case "array_type":
		return x.builtin("Array", x.typeOf(n.First()))
	case "union_type":
		return x.union(x.operands(n, nil)...)
	case "intersection_type":
		return x.Join(opBoth, x.operands(n, nil)...)
	case "tuple_type":
		return x.Expr(opList, "", 0, x.operands(n, nil)...)
	case "required_parameter", "optional_parameter":
		if has(n, "rest_pattern") {
			return x.wrap(opElement, x.typeOf(n.Field("type")))
		}
		return x.typeOf(n.Field("type"))
	case "rest_type":
		return x.wrap(opElement, x.typeOf(n.First()))
	case "object_type", "interface_body":
		if clause := n.First().OfKind("mapped_type_clause"); clause.Exists() {
			return x.mappedType(clause, n.First().Field("type"))
		}
		return x.object(n, 0)
	case "function_type":
		return x.functionOf(n, 0, comment{})
	case "constructor_type":
		return x.Expr(opObject, "", 0, x.field(constructMember, x.functionOf(n, 0, comment{}), false))
	case "index_type_query":
		return x.Expr(opKeys, "", 0, x.typeOf(n.First()))
	case "lookup_type":
		return x.index(x.typeOf(n.First()), x.typeOf(n.Last()))
	case "conditional_type":
		return x.conditionalType(n)
	case "infer_type":
		var constraint code.ExprID
		if n.Last() != n.First() {
			constraint = x.typeOf(n.Last())
		}
		return x.typeParameter(n.First().Text(), constraint, 0)
	}
	var last code.ExprID
	for child := range n.Children() {
		last = x.typeOf(child)
	}
	if n.Kind() == "template_literal_type" {
		return x.Expr(opPrimitive, "string", 0)
	}
	return last
}

// detachedType is typeOf for a type whose members describe no entity.
func (x *extractor) detachedType(n node) code.ExprID {
	defer x.restore(x.frame)
	if n.Kind() != "object_type" {
		x.holder = nil
	}
	return x.typeOf(n)
}

func (x *extractor) keywordType(word string) (code.ExprID, bool) {
	switch word {
	case "string", "number", "boolean", "bigint", "symbol", "never":
		return x.Expr(opPrimitive, word, 0), true
	case "any", "unknown", "void", "null", "undefined", "object":
		return 0, true
	}
	return 0, false
}

func (x *extractor) thisType() code.ExprID {
	if this := x.File.Exprs[x.this]; this.Op == opThis {
		return x.Expr(opThisType, "", this.N)
	}
	return x.this
}

// operands flattens a union, an intersection or a tuple.
func (x *extractor) operands(n node, into []code.ExprID) []code.ExprID {
	for child := range n.Children() {
		if child.Kind() == n.Kind() && n.Kind() != "tuple_type" {
			into = x.operands(child, into)
		} else {
			into = append(into, x.typeOf(child))
		}
	}
	return into
}

func (x *extractor) typeMember(line int32, namespace code.ExprID, name string) code.ExprID {
	if namespace == 0 {
		return 0
	}
	return x.refer(line, x.Expr(opTypeMember, name, 0, namespace), code.Uses)
}

// namespaceOf reads the part of a type's name before the last dot.
func (x *extractor) namespaceOf(n node) code.ExprID {
	switch n.Kind() {
	case "identifier":
		if module := x.moduleInType(n); module != 0 {
			return module
		}
		return x.qualifier(n.Text())
	case "call_expression":
		return x.Expr(opModule, nameOf(n.Field("arguments").First()), 0)
	case "nested_identifier", "member_expression":
		return x.Expr(opTypeMember, n.Field("property").Text(), 0, x.namespaceOf(n.Field("object")))
	}
	return 0
}

// typeParameters binds a list of type parameters in the current scope.
func (x *extractor) typeParameters(n node) code.ExprID {
	if !n.Exists() {
		return 0
	}
	for parameter := range n.Children() {
		x.typeParameter(parameter.Field("name").Text(), 0, 0)
	}
	var list []code.ExprID
	for parameter := range n.Children() {
		name := parameter.Field("name").Text()
		list = append(list, x.typeParameter(name, x.typeOf(parameter.Field("constraint")), x.typeOf(parameter.Field("value"))))
	}
	return x.Expr(opList, "", 0, list...)
}

func (x *extractor) mappedType(clause, value node) code.ExprID {
	defer x.restore(x.enter())
	name, keys := clause.Field("name").Text(), x.typeOf(clause.Field("type"))
	x.typeParameter(name, 0, 0)
	return x.Expr(opMapped, name, 0, keys, x.typeOf(value), x.typeOf(clause.Field("alias")))
}

func (x *extractor) conditionalType(n node) code.ExprID {
	checked := x.typeOf(n.Field("left"))
	saved := x.enter()
	x.holder = nil
	pattern := x.typeOf(n.Field("right"))
	inferred := x.scope.boundTypes()
	// An `infer` within a function type was bound in that one's scope.
	if right := n.Field("right"); len(right.Text()) < 2000 {
		for inner := range right.Descendants() {
			if name := inner.First().Text(); inner.Kind() == "infer_type" && x.scope.types[name] == nil {
				inferred = append(inferred, x.typeParameter(name, 0, 0))
			}
		}
	}
	x.holder = saved.holder
	consequence := x.typeOf(n.Field("consequence"))
	x.restore(saved)
	return x.Expr(opCondition, "", 0, checked, pattern, consequence, x.typeOf(n.Field("alternative")), x.Expr(opList, "", 0, inferred...))
}
