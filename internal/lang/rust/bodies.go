package rust

import (
	"cmp"
	"strconv"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// expr records the references in an expression or a statement, and returns its value.
func (r *reader) expr(node syntax.Node) (value code.ExprID) {
	switch kind := node.Kind(); kind {
	case "", "label", "attribute_item", "inner_attribute_item":
	case "identifier", "scoped_identifier", "self":
		return r.path(node, values, code.Uses)
	case "string_literal", "raw_string_literal", "integer_literal", "float_literal", "char_literal", "boolean_literal":
		return r.External()
	case "field_expression":
		return r.field(r.expr(node.Field("value")), node.Field("field"), code.Uses)
	case "call_expression":
		return r.call(node)
	case "generic_function":
		r.typesOf(node.Field("type_arguments"))
		return r.expr(node.Field("function"))
	case "macro_invocation":
		return r.macro(r.path(node.Field("macro"), macros, code.Calls), node.OfKind("token_tree"))
	case "struct_expression":
		return r.structure(node)
	case "closure_expression":
		return r.closure(node, 0, 0)
	case "try_expression":
		return r.unwrapped(r.expr(node.First()))
	case "index_expression":
		if value = r.exprs(node)[0]; node.Last().Kind() != "range_expression" {
			return r.Index(value, -1)
		}
	case "tuple_expression":
		return r.Expr(resolve.OpTuple, "", 0, r.exprs(node)...)
	case "array_expression":
		return r.Expr(resolve.OpList, "", 0, r.Alternatives(r.exprs(node))...)
	case "type_cast_expression":
		r.expr(node.Field("value"))
		return r.typeOf(node.Field("type"))
	case "assignment_expression", "compound_assignment_expr":
		if left := node.Field("left"); left.Kind() == "field_expression" {
			r.field(r.expr(left.Field("value")), left.Field("field"), code.Defines)
		} else if left.Kind() == "closure_expression" {
			return r.closure(node, 0, 0)
		} else {
			r.expr(left)
		}
		r.expr(node.Field("right"))
	case "let_declaration", "let_condition":
		r.let(node)
	case "block", "if_expression", "while_expression", "for_expression", "match_expression":
		mark, globs := r.locals.Mark(), r.globs
		value = r.scoped(node)
		r.locals.Leave(mark)
		r.globs = globs
	case "binary_expression":
		value = r.expr(node.Field("left"))
		if r.expr(node.Field("right")); isTruthOperator(node.Field("operator").Text()) {
			return r.External()
		}
	case "return_expression", "break_expression", "let_chain", "range_expression", "ERROR":
		r.exprs(node)
	default:
		if _, isItem := kinds[kind]; isItem {
			r.localItem(node)
		} else if kind != "use_declaration" && kind != "mod_item" && kind != "extern_crate_declaration" {
			// What is left only wraps its last part, as a reference, an await or an unsafe block does.
			for part := range node.Children() {
				value = r.expr(part)
			}
		}
	}
	return value
}

var isTruthOperator = resolve.Words("== != < <= > >= && ||")

func (r *reader) exprs(list syntax.Node) (ids []code.ExprID) {
	for node := range list.Children() {
		ids = append(ids, r.expr(node))
	}
	return ids
}

// scoped reads an expression whose bindings end with it.
func (r *reader) scoped(node syntax.Node) (value code.ExprID) {
	switch mark := r.locals.Mark(); node.Kind() {
	case "block":
		// Items and imports hold in the whole of their block.
		for statement := range node.Children() {
			r.declareLocally(statement)
		}
		isUnusual := false
		for statement := range node.Children() {
			if statement.Kind() == "attribute_item" {
				isUnusual = isUnusual || attributeFlags(statement.First())&code.Unusual != 0
			} else if isUnusual {
				isUnusual = false
				r.uncheckAll(statement)
			}
			if value = r.expr(statement); strings.HasSuffix(statement.Text(), ";") {
				value = 0
			}
		}
	case "match_expression":
		matched := r.expr(node.Field("value"))
		for arm := range node.Field("body").Children() {
			r.pattern(arm.Field("pattern"), matched)
			r.expr(arm.Field("pattern").Field("condition"))
			value = r.Either(value, r.expr(arm.Field("value")))
			r.locals.Leave(mark)
		}
	default:
		r.expr(node.Field("condition"))
		r.pattern(node.Field("pattern"), r.Derive(resolve.OpElement, 0, r.expr(node.Field("value"))))
		value = r.expr(cmp.Or(node.Field("consequence"), node.Field("body")))
		r.locals.Leave(mark)
		value = r.Either(value, r.expr(node.Field("alternative")))
	}
	return value
}

// uncheckAll keeps any name in some code from being certainly unknown.
func (r *reader) uncheckAll(node syntax.Node) {
	for part := range node.Descendants() {
		if strings.HasSuffix(part.Kind(), "identifier") && part.Count() == 0 {
			r.Uncheck(identifier(part))
		}
	}
}

func (r *reader) declareLocally(statement syntax.Node) {
	switch kind := statement.Kind(); {
	case kind == "use_declaration" || kind == "extern_crate_declaration":
		r.useLocally(statement)
	case kind == "foreign_mod_item":
		for item := range statement.Field("body").Children() {
			r.declareLocally(item)
		}
	case kinds[kind] != code.Module || kind == "mod_item":
		for _, space := range []resolve.Space{types, values, macros} {
			r.bind(statement.Field("name").Text(), space, r.External())
		}
	}
}

// localItem reads an item in a body. It is no entity, and what it refers to counts for the function around it.
func (r *reader) localItem(node syntax.Node) {
	defer r.locals.Leave(r.locals.Mark())
	if r.generics(node); node.Kind() == "macro_definition" {
		r.uncheckAll(node) // Its rules may define them.
	}
	if declared := r.typeOf(node.Field("type")); node.Kind() == "impl_item" {
		r.typeOf(node.Field("trait"))
		r.bind("Self", types, declared)
	}
	r.parameters(node)
	r.typeOf(node.Field("return_type"))
	if body := node.Field("body"); body.Kind() != "ordered_field_declaration_list" {
		r.expr(cmp.Or(body, node.Field("value")))
	}
}

func (r *reader) let(node syntax.Node) {
	value, written := r.expr(node.Field("value")), node.Field("type")
	if declared := r.typeOf(written); strings.Contains(written.Text(), "_") {
		value = r.first(declared, value)
	} else if written.Exists() {
		value = declared
	}
	r.expr(node.Field("alternative"))
	if node.Kind() == "let_declaration" && !node.Field("alternative").Exists() {
		r.bindCapitalised(node.Field("pattern"), value)
	}
	r.pattern(node.Field("pattern"), value)
}

// bindCapitalised binds the names of a pattern that can't fail, and so names no variant or constant, whatever their case.
func (r *reader) bindCapitalised(pattern syntax.Node, value code.ExprID) {
	switch pattern.Kind() {
	case "identifier":
		r.bind(identifier(pattern), values, value)
	case "tuple_pattern", "mut_pattern":
		for part := range pattern.Children() {
			r.bindCapitalised(part, 0)
		}
	}
}

func (r *reader) first(alternatives ...code.ExprID) code.ExprID {
	return r.Expr(opFirst, "", 0, alternatives...)
}

func (r *reader) field(object code.ExprID, name syntax.Node, relation code.Relation) code.ExprID {
	if position, err := strconv.Atoi(name.Text()); err == nil {
		return r.Expr(opField, "", int32(position), 0, object)
	}
	return r.refer(r.Expr(resolve.OpMember, identifier(name), int32(fields), object), name, relation)
}

func (r *reader) method(object code.ExprID, name syntax.Node) code.ExprID {
	return r.refer(r.Expr(resolve.OpMember, identifier(name), int32(values), object), name, code.Calls)
}

func (r *reader) unwrapped(value code.ExprID) code.ExprID {
	if value == 0 {
		return 0
	}
	return r.Expr(resolve.OpCall, "", 0, r.Expr(resolve.OpMember, "?", int32(values), value))
}

func (r *reader) call(node syntax.Node) code.ExprID {
	function, callee, argument := node.Field("function"), code.ExprID(0), code.ExprID(0)
	given := r.typesOf(function.Field("type_arguments"))
	if function.Kind() == "generic_function" {
		function = function.Field("function")
	}
	switch function.Kind() {
	case "field_expression":
		if object, name := r.expr(function.Field("value")), function.Field("field"); name.Kind() == "integer_literal" {
			callee = r.field(object, name, code.Uses)
		} else {
			callee = r.method(object, name)
		}
	case "identifier", "scoped_identifier":
		callee = r.path(function, values, code.Calls)
	case "closure_expression":
		return r.expr(function) // The grammar takes "|a| a..(b)" for a call of "|a| a..".
	default:
		callee = r.expr(function)
	}
	position := int32(0)
	for node := range node.Field("arguments").Children() {
		if node.Kind() == "closure_expression" {
			argument = r.closure(node, callee, position)
		} else {
			argument = r.expr(node)
		}
		position++
	}
	// A library's function returns the type that it is given, as parse::<Version>() does.
	switch result := r.result(callee, argument); {
	case given == nil:
		return result
	case r.File.Exprs[callee].Name == "collect":
		return r.first(given[0], result)
	default:
		return r.first(result, given[len(given)-1], result)
	}
}

// result returns what a call gives, which for some of the standard library's depends on the last argument.
func (r *reader) result(callee, argument code.ExprID) code.ExprID {
	expr := r.File.Exprs[callee]
	switch {
	case argument == 0:
	case expr.Name == "Some" || expr.Name == "Ok":
		return r.first(r.Derive(resolve.OpCall, 0, callee), r.Expr(opType, "Option", 0, r.External(), argument))
	case expr.Op != resolve.OpMember:
	case passesThrough(r.File.Exprs[expr.Args[0]].Name + "::" + expr.Name):
		return r.first(r.Derive(resolve.OpCall, 0, callee), argument)
	case yields()[expr.Name].NeedsArgument():
		callee = r.Expr(expr.Op, expr.Name, expr.N, expr.Args[0], argument)
	}
	return r.Derive(resolve.OpCall, 0, callee)
}

// closure reads one that is the argument at a position in a call of callee, which may be unknown.
func (r *reader) closure(node syntax.Node, callee code.ExprID, position int32) code.ExprID {
	defer r.locals.Leave(r.locals.Mark())
	// The grammar takes "|a| _ = f(a)" for an assignment to "|a| _".
	if assigned := node.Field("right"); assigned.Exists() {
		defer r.expr(assigned)
		node = node.Field("left")
	}
	for i, parameter := range positions(node.Field("parameters")) {
		if parameter.Kind() == "parameter" {
			r.pattern(parameter.Field("pattern"), r.typeOf(parameter.Field("type")))
		} else {
			r.pattern(parameter, r.closureParameter(callee, position, i))
		}
	}
	return r.Derive(resolve.OpAlias, 0, cmp.Or(r.typeOf(node.Field("return_type")), r.expr(node.Field("body"))))
}

func (r *reader) closureParameter(callee code.ExprID, argument, parameter int32) code.ExprID {
	return r.Derive(opArgument, mostParameters*argument+min(parameter, mostParameters-1), callee)
}

func (r *reader) structure(node syntax.Node) code.ExprID {
	made := r.path(node.Field("name"), types, code.Calls)
	for initialiser := range node.Field("body").Children() {
		name := cmp.Or(initialiser.Field("field"), initialiser.Last())
		if name.Kind() == "field_identifier" || initialiser.Kind() == "shorthand_field_initializer" {
			r.refer(r.Expr(opField, identifier(name), 0, made, 0), name, code.Uses)
		}
		r.expr(initialiser.Last())
	}
	return r.instance(made)
}

// positions yields the named parts of a list with their places, in which a wildcard counts too. It ends places at a "..".
func positions(list syntax.Node) func(func(int32, syntax.Node) bool) {
	return func(yield func(int32, syntax.Node) bool) {
		const unknown = 1 << 10
		position := int32(0)
		for part := range list.All() {
			switch {
			case part.Kind() == ",":
				position++
			case part.Kind() == "remaining_field_pattern":
				position = unknown
			case part.IsNamed() && !isComment(part) && part.FieldName() == "" && !yield(position, part):
				return
			}
		}
	}
}

// pattern binds the names in a pattern that is matched against the value. By convention, only those in lower case are new.
func (r *reader) pattern(node syntax.Node, value code.ExprID) {
	switch node.Kind() {
	case "identifier", "scoped_identifier":
		if name := identifier(node); node.Kind() == "identifier" && !resolve.IsCapitalised(name) {
			r.bind(name, values, value)
		} else {
			r.path(node, values, code.Uses)
		}
	case "macro_invocation":
		r.expr(node)
	case "tuple_pattern", "tuple_struct_pattern":
		made := r.path(node.Field("type"), values, code.Uses)
		for i, part := range positions(node) {
			r.pattern(part, r.Expr(opField, "", i, made, value))
		}
	case "struct_pattern":
		made := r.path(node.Field("type"), types, code.Uses)
		for field := range node.Children() {
			if name := field.Field("name"); field.Kind() == "field_pattern" {
				held := r.refer(r.Expr(opField, identifier(name), 0, made, value), name, code.Uses)
				if r.pattern(field.Field("pattern"), held); !field.Field("pattern").Exists() {
					r.bind(identifier(name), values, held)
				}
			}
		}
	case "slice_pattern":
		value = r.Derive(resolve.OpElement, 0, value)
		fallthrough
	default:
		for part := range node.Children() {
			if part.FieldName() != "condition" {
				r.pattern(part, value)
			}
		}
	}
}
