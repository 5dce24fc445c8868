package typescript

import (
	"cmp"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// activation collects what the function being walked returns and yields.
type activation struct {
	expected, yields code.ExprID
	results          []code.ExprID
	// returned is the expression that is being read as the function's result.
	returned node
}

func (a *activation) returns(value code.ExprID) {
	const enough = 6
	if value != 0 && len(a.results) < enough {
		a.results = append(a.results, value)
	}
}

// functionOf walks anything that has parameters, and returns its type.
func (x *extractor) functionOf(n node, expected code.ExprID, doc comment) code.ExprID {
	if n == x.wrapping {
		return 0
	}
	x.declareStray(n)
	defer x.restore(x.enter())
	x.holder, x.scope.isFunction = nil, true
	var e *code.Entity
	if x.defining.function == n {
		e, doc, x.owner = x.defining.entity, x.defining.doc, nil
	}
	x.bindThis(n, e, expected)
	expected = x.first(x.tagType(doc, "type"), expected)
	args := make([]code.ExprID, functionArgs, functionArgs+4)
	args[functionTypeParams] = x.first(x.typeParameters(n.Field("type_parameters")), x.templates(doc))
	if this := x.tagType(doc, "this"); this != 0 {
		x.this = this
	}
	params, required := x.parameters(n, expected, doc, &args)
	annotation := cmp.Or(n.Field("return_type"), n.Field("type"))
	result := x.first(x.resultType(annotation, params), x.documentedResult(doc, params))
	if e = cmp.Or(e, x.units[n]); e != nil {
		x.owner = e
	}
	if body := n.Field("body"); body.Exists() {
		inferred := x.body(n, body, x.first(result, x.wrap(opResult, expected)))
		if !annotation.Exists() && result == 0 {
			result = inferred
		}
	}
	args[functionResult] = result
	function := x.Expr(opFunction, "", required, args...)
	if e != nil {
		e.Params, e.Type, e.Extra = params, result, function
		if has(n, "set") && len(params) > 0 {
			e.Type = params[0].Type
		}
	}
	return function
}

// bindThis sets `this` for a function that is no arrow and no method.
func (x *extractor) bindThis(n node, e *code.Entity, expected code.ExprID) {
	switch n.Kind() {
	case "function_expression", "generator_function":
		if name := n.Field("name").Text(); name != "" && (e == nil || e.Name != name || !isScoped(e) || e.Is(flagUnscoped)) {
			x.bind(name, 0)
		}
	case "function_declaration", "generator_function_declaration":
	default:
		return
	}
	switch {
	case e == nil && expected != 0:
		x.this, x.class = x.Expr(opParameter, "", -1, expected), nil
	case e == nil:
		x.this, x.class = 0, nil
	case e.Kind == code.Function && x.javaScript && resolve.IsCapitalised(e.Name):
		x.this, x.class = x.Expr(opThis, "", e.Index), e
	}
}

// parameters binds a function's parameters and adds their types to args.
func (x *extractor) parameters(n node, expected code.ExprID, doc comment, args *[]code.ExprID) (params []code.Param, required int32) {
	documented := x.parametersIn(doc, x.typeTags(doc))
	declaring := x.declaring
	if x.defining.function == n {
		declaring = x.defining.entity
	}
	add := func(parameter, pattern node) {
		annotation, initial := parameter.Field("type"), parameter.Field("value")
		declared := x.typeOf(annotation)
		if pattern.Kind() == "this" {
			x.this, x.class, (*args)[functionThis] = declared, nil, declared
			return
		}
		x.decorate(declaring, parameter.Children())
		position, name := len(params), pattern.Text()
		isRest := pattern.Kind() == "rest_pattern"
		if isRest {
			name = pattern.First().Text()
		}
		tag, isDocumented := documented.find(name, position, pattern.Kind() != "identifier")
		if declared == 0 {
			declared = x.first(tag.expr, x.tagType(x.docAt(parameter.Start()), "type"))
		}
		value := declared
		if declared == 0 && !annotation.Exists() && !isDocumented && expected != 0 {
			if value = x.Expr(opParameter, "", int32(position), expected); isRest {
				value = x.builtin("Array", value)
			}
		}
		defer func(outer *code.Entity) { x.declaring = outer }(x.declaring)
		x.declaring = declaring
		if fallback := x.value(initial, value); declared == 0 && !annotation.Exists() {
			value, declared = x.first(value, fallback), fallback
		}
		x.pattern(pattern, value, func(name node, value code.ExprID) { x.bind(name.Text(), value).annotated = true })
		params = append(params, code.Param{Name: lang.OneLine(name), Type: value})
		if isRest {
			declared = x.Expr(opRest, "", 0, declared)
		} else if parameter.Kind() != "optional_parameter" && !initial.Exists() && !tag.optional {
			required = int32(len(params))
		}
		*args = append(*args, declared)
	}
	if only := n.Field("parameter"); only.Exists() {
		add(only, only)
	}
	for parameter := range n.Field("parameters").Children() {
		add(parameter, parameter.Field("pattern"))
	}
	return params, required
}

// body walks a function's body, and returns the result that it implies.
func (x *extractor) body(function, body node, expected code.ExprID) code.ExprID {
	isAsync := has(function, "async")
	if isAsync {
		expected = x.wrap(opAwait, expected)
	}
	x.function, x.instance = &activation{expected: expected, returned: unwrap(body)}, 0
	if body.Kind() == "statement_block" {
		x.hoistVars(body)
		x.block(body)
	} else {
		x.function.returns(x.value(body, expected))
	}
	result := x.union(x.function.results...)
	switch {
	case has(function, "*"):
		return x.builtin("Generator", x.function.yields, result)
	case isAsync:
		return x.builtin("Promise", x.wrap(opAwait, result))
	}
	return result
}

// resultType reads a result's annotation, which may be a type predicate.
func (x *extractor) resultType(n node, params []code.Param) code.ExprID {
	assertion := ""
	for {
		switch n.Kind() {
		case "asserts":
			assertion = "asserts"
			fallthrough
		case "asserts_annotation", "type_predicate_annotation":
			n = n.First()
		case "type_predicate":
			return x.predicate(assertion, n.Field("name").Text(), x.typeOf(n.Field("type")), params)
		case "identifier", "this":
			return 0
		default:
			return x.typeOf(n)
		}
	}
}

func (x *extractor) predicate(assertion, subject string, asserted code.ExprID, params []code.Param) code.ExprID {
	var position int32
	for i, param := range params {
		if param.Name == subject {
			position = int32(i)
		}
	}
	return x.Expr(opPredicate, assertion, position, asserted)
}
