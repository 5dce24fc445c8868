package typescript

import (
	"strings"

	"featlens/internal/code"
)

// statement walks a statement inside a function, or one that declares no entity.
func (x *extractor) statement(n node) {
	switch n.Kind() {
	case "statement_block":
		defer x.restore(x.enter())
		x.block(n)
	case "expression_statement":
		x.expressionStatement(n)
	case "lexical_declaration", "variable_declaration":
		for _, read := range x.hoist(n) {
			read()
		}
	case "return_statement":
		if x.function == nil {
			x.value(n.First(), 0)
		} else {
			x.function.returned = unwrap(n.First())
			x.function.returns(x.value(n.First(), x.function.expected))
		}
	case "if_statement":
		x.ifStatement(n)
	case "while_statement":
		condition := n.Field("condition")
		x.condition(condition)
		defer x.restore(x.enter())
		x.assume(condition, true)
		x.statement(n.Field("body"))
	case "for_in_statement":
		x.forIn(n)
	case "switch_statement":
		x.switchStatement(n)
	case "catch_clause":
		defer x.restore(x.enter())
		x.pattern(n.Field("parameter"), x.typeOf(n.Field("type")), func(name node, value code.ExprID) { x.bind(name.Text(), value) })
		x.statement(n.Field("body"))
	case "for_statement":
		defer x.restore(x.enter())
		fallthrough
	case "try_statement", "finally_clause", "else_clause", "do_statement", "labeled_statement", "throw_statement", "with_statement":
		for child := range n.Children() {
			x.statement(child)
		}
	default:
		x.value(n, 0)
	}
}

func (x *extractor) expressionStatement(n node) {
	inner := n.First()
	if x.performed = inner; inner.Kind() == "await_expression" {
		x.performed = inner.First()
	}
	switch inner.Kind() {
	case "assignment_expression":
		x.assignment(inner, n)
	case "call_expression":
		x.condition(inner)
		if strings.Contains(strings.ToLower(lastName(inner.Field("function"))), "assert") {
			x.assumeAssertion(inner)
		}
	case "member_expression":
		// JavaScript declares an attribute with a type comment on a bare `this.x`.
		if declared := x.tagType(x.docAt(n.Start()), "type"); declared != 0 && x.class != nil && inner.Field("object").Kind() == "this" {
			x.assignedAttribute(inner.Field("property"), n, declared, 0)
		}
		fallthrough
	default:
		x.value(inner, 0)
	}
}

func lastName(callee node) string {
	if callee.Kind() == "member_expression" {
		callee = callee.Field("property")
	}
	if strings.HasSuffix(callee.Kind(), "identifier") {
		return callee.Text()
	}
	return ""
}

// block walks statements in the current scope. Their declarations are bound
// first, since closures may use them earlier than they stand.
func (x *extractor) block(n node) {
	type step struct {
		statement node
		reads     []func()
	}
	var steps []step
	x.enclosingBlock = n
	for statement := range n.All() {
		if statement.Kind() == "comment" {
			x.localTypedefs(statement)
		} else if statement.IsNamed() && statement.FieldName() != "value" {
			steps = append(steps, step{statement, x.hoist(statement)})
		}
	}
	for _, step := range steps {
		if step.reads == nil {
			x.statement(step.statement)
		}
		for _, read := range step.reads {
			read()
		}
	}
}

// hoistVars binds the names that `var` declares anywhere in a function.
func (x *extractor) hoistVars(n node) {
	if !x.hasVar {
		return
	}
	for child := range n.Children() {
		switch kind := child.Kind(); {
		case kind == "variable_declaration":
			for declarator := range child.Children() {
				eachName(declarator.Field("name"), func(name node) { x.bind(name.Text(), 0) })
			}
		case has(child, "var"):
			eachName(child.Field("left"), func(name node) { x.bind(name.Text(), 0) })
			fallthrough
		case strings.Contains(kind, "statement") || strings.HasSuffix(kind, "_clause") || strings.HasPrefix(kind, "switch_"):
			x.hoistVars(child)
		}
	}
}

// hoist binds the names that a statement declares, and returns the functions
// that walk their declarations, each at most once.
func (x *extractor) hoist(n node) (reads []func()) {
	later := func(walk func(), locals ...*local) {
		frame, done := x.frame, false
		read := func() {
			if !done {
				done = true
				defer x.restore(x.frame)
				x.frame = frame
				walk()
			}
		}
		for _, l := range locals {
			l.read = read
		}
		reads = append(reads, read)
	}
	switch n.Kind() {
	case "lexical_declaration", "variable_declaration":
		home := x.scope
		for n.Kind() == "variable_declaration" && !home.isFunction && home.parent != nil && home.parent.parent != nil {
			home = home.parent
		}
		for declarator := range n.Children() {
			var locals []*local
			eachName(declarator.Field("name"), func(name node) {
				locals = append(locals, put(&home.values, name.Text(), &local{}))
			})
			later(func() { x.localVariable(n, declarator, home) }, locals...)
		}
		if reads == nil {
			reads = []func(){}
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		l := x.bind(n.Field("name").Text(), 0)
		later(func() {
			l.unit = x.declareUnit(n.Field("name").Text(), n.Field("name").Line(), n, n, code.Function, 0)
			l.expr = x.functionOf(n, 0, x.docAt(n.Start()))
		}, l)
	case "class_declaration", "abstract_class_declaration":
		name := n.Field("name").Text()
		l, t := x.bind(name, 0), x.bindType(name, 0)
		later(func() { l.expr = x.localClass(n); t.expr = x.wrap(opInstance, l.expr) }, l, t)
	case "type_alias_declaration", "interface_declaration":
		t := x.bindType(n.Field("name").Text(), 0)
		later(func() { t.expr = x.localType(n) }, t)
	case "enum_declaration":
		x.bind(n.Field("name").Text(), 0)
		x.bindType(n.Field("name").Text(), 0)
	}
	return reads
}

func (x *extractor) localType(n node) code.ExprID {
	defer x.restore(x.enter())
	parameters := x.typeParameters(n.Field("type_parameters"))
	parts := []code.ExprID{x.typeOf(n.Field("value")), x.typeOf(n.Field("body"))}
	for base := range n.OfKind("extends_type_clause").Children() {
		parts = append(parts, x.typeOf(base))
	}
	return x.generic(parameters, x.Join(opBoth, parts...))
}

func (x *extractor) generic(parameters, body code.ExprID) code.ExprID {
	if parameters == 0 || body == 0 {
		return body
	}
	return x.Expr(opGeneric, "", 0, parameters, body)
}

func (x *extractor) localVariable(statement, declarator node, home *scope) {
	name, annotation, value := declarator.Field("name"), declarator.Field("type"), declarator.Field("value")
	doc := x.docAt(declarator.Start())
	if declarator == statement.First() && doc.text == "" {
		doc = x.docAt(statement.Start())
	}
	if !name.Exists() {
		x.value(declarator, 0)
		return
	}
	// A callback in the initialiser may use the variable that it initialises.
	if l := home.values[name.Text()]; l != nil && annotation.Exists() {
		l.expr = x.typeOf(annotation)
	} else if class := value.Field("constructor"); l != nil && class.Kind() == "identifier" {
		l.expr = x.wrap(opInstance, x.entityName(class))
	}
	if l := home.values[name.Text()]; l != nil {
		l.unit = x.declareLocal(statement, declarator)
	}
	x.assigned = unwrap(value)
	result := x.initialiser(annotation, value, doc, 0)
	annotated := annotation.Exists() || x.javaScript && strings.Contains(doc.text, "@type")
	required := specifierOf(value).Exists() || specifierOf(value.Field("object")).Exists()
	x.pattern(name, result, func(name node, value code.ExprID) {
		if l := home.values[name.Text()]; l != nil {
			l.expr, l.annotated = value, annotated
		}
		if required {
			x.refer(name.Line(), value, code.Uses)
		}
	})
}

// initialiser returns the type of a local declaration.
func (x *extractor) initialiser(annotation, value node, doc comment, expected code.ExprID) code.ExprID {
	declared := x.first(x.typeOf(annotation), x.tagType(doc, "type"))
	if isFunctionValue(value) && doc.text != "" {
		x.comments[value.Start()] = doc.node
	}
	result := x.value(value, x.first(declared, expected))
	if declared != 0 || annotation.Exists() {
		return declared
	}
	return result
}

// eachName visits the names that a pattern binds.
func eachName(pattern node, visit func(node)) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		visit(pattern)
	case "pair_pattern":
		eachName(pattern.Field("value"), visit)
	case "assignment_pattern", "object_assignment_pattern":
		eachName(pattern.Field("left"), visit)
	case "object_pattern", "array_pattern", "rest_pattern":
		for part := range pattern.Children() {
			eachName(part, visit)
		}
	}
}

// pattern takes a value apart, and passes each name to bind with its part.
func (x *extractor) pattern(n node, value code.ExprID, bind func(name node, value code.ExprID)) {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		bind(n, value)
	case "rest_pattern":
		x.pattern(n.First(), value, bind)
	case "assignment_pattern":
		x.pattern(n.Field("left"), x.first(value, x.value(n.Field("right"), value)), bind)
	case "object_pattern":
		for part := range n.Children() {
			x.patternPart(part, value, bind)
		}
	case "array_pattern":
		position := 0
		for part := range n.All() {
			switch {
			case part.Kind() == ",":
				position++
			case part.Kind() == "rest_pattern":
				x.pattern(part, value, bind)
			case part.IsNamed():
				x.pattern(part, x.at(value, position), bind)
			}
		}
	default:
		x.target(n)
	}
}

func (x *extractor) patternPart(part node, object code.ExprID, bind func(name node, value code.ExprID)) {
	take := func(key node) code.ExprID {
		x.computedKey(key)
		if key.Kind() == "computed_property_name" {
			return 0
		}
		if x.owner == nil { // Of a parameter's pattern, only the defaults are references.
			return x.memberOf(object, nameOf(key))
		}
		return x.refer(key.Line(), x.memberOf(object, nameOf(key)), code.Uses)
	}
	switch part.Kind() {
	case "shorthand_property_identifier_pattern":
		bind(part, take(part))
	case "pair_pattern":
		x.pattern(part.Field("value"), take(part.Field("key")), bind)
	case "object_assignment_pattern":
		taken := take(part.Field("left"))
		x.pattern(part.Field("left"), x.first(taken, x.value(part.Field("right"), taken)), bind)
	default:
		x.pattern(part, object, bind)
	}
}

func (x *extractor) forIn(n node) {
	collection := x.value(n.Field("right"), 0)
	element := x.wrap(opElement, collection)
	if has(n, "in") {
		element = 0
	} else if has(n, "await") {
		element = x.wrap(opAwait, element)
	}
	defer x.restore(x.enter())
	x.pattern(n.Field("left"), element, func(name node, value code.ExprID) {
		if n.Field("kind").Exists() {
			x.bind(name.Text(), value)
		} else {
			x.assign(name, value)
		}
	})
	x.statement(n.Field("body"))
}

func (x *extractor) ifStatement(n node) {
	condition, consequence, alternative := n.Field("condition"), n.Field("consequence"), n.Field("alternative")
	x.condition(condition)
	saved := x.enter()
	x.assume(condition, true)
	x.statement(consequence)
	x.restore(saved)
	if alternative.Exists() {
		x.enter()
		x.assume(condition, false)
		x.statement(alternative)
		x.restore(saved)
	}
	if x.function == nil {
		return
	}
	if leaves(consequence) {
		x.assume(condition, false)
	} else if leaves(alternative) {
		x.assume(condition, true)
	}
}

// leaves reports whether control plainly never reaches the end of the statement.
func leaves(n node) bool {
	switch n.Kind() {
	case "return_statement", "throw_statement", "break_statement", "continue_statement":
		return true
	case "statement_block", "else_clause", "switch_case", "switch_default":
		return leaves(n.Last())
	case "if_statement":
		return leaves(n.Field("consequence")) && leaves(n.Field("alternative"))
	}
	return false
}

func (x *extractor) switchStatement(n node) {
	subject := unwrap(n.Field("value"))
	x.condition(n.Field("value"))
	defer x.restore(x.enter())
	var all, open []code.ExprID
	isDefault := false
	for clause := range n.Field("body").Children() {
		label := clause.Field("value")
		x.condition(label)
		if label.Exists() {
			all, open = append(all, x.values[label]), append(open, x.values[label])
		} else {
			isDefault = true
		}
		if clause.Field("body").Exists() {
			saved := x.enter()
			switch {
			case subject.Kind() == "true" && len(open) == 1:
				x.assume(label, true)
			case isDefault:
				x.assumeEqual(subject, all[:len(all)-len(open)], false)
			default:
				x.assumeEqual(subject, open, true)
			}
			x.block(clause)
			// The clauses share one scope for their declarations.
			for name, l := range x.scope.values {
				put(&saved.scope.values, name, l)
			}
			x.restore(saved)
			if leaves(clause) || len(open) > maxAlternatives {
				open, isDefault = nil, false
			}
		}
	}
}
