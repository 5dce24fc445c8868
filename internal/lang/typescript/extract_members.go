package typescript

import (
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
)

// maxLiteralDepth is how deep in a file's nesting a literal's members are
// still entities.
const maxLiteralDepth = 5

func (x *extractor) canHold() bool {
	depth := 0
	for e := x.holder; e != nil && depth <= maxLiteralDepth; e = e.Enclosing() {
		depth++
	}
	return 0 < depth && depth <= maxLiteralDepth
}

// modifiers returns the flags that the keywords of a member give it.
func modifiers(member node) (flags code.Flags) {
	for child := range member.All() {
		switch child.Kind() {
		case "static", "static get":
			flags |= code.Static
		case "readonly":
			flags |= code.Constant
		case "?":
			flags |= flagOptional
		case "private_property_identifier":
			flags |= code.Private | flagSecret
		case "accessibility_modifier":
			flags |= accessFlags(child.Text())
		}
	}
	return flags
}

func accessFlags(keyword string) code.Flags {
	switch keyword {
	case "private":
		return code.Private | flagSecret
	case "protected":
		return code.Private | flagProtected
	}
	return 0
}

func methodKind(member node) code.Kind {
	if has(member, "get") || has(member, "set") {
		return code.Property
	}
	return code.Method
}

func (x *extractor) defineClass(e *code.Entity, n node) {
	at, body := x.sites[e], n.Field("body")
	e.Signature, e.Body = x.signature(at.statement, max(body.Start(), at.statement.Start())), body.Span()
	defer x.restore(x.enter())
	x.owner, x.holder = nil, nil
	x.decorate(e, n.Children())
	static := x.Expr(opEntity, e.Name, e.Index)
	if name := n.Field("name").Text(); name != "" && (name != e.Name || e.Is(flagUnscoped)) {
		x.bind(name, static)
	}
	doc := at.docs[len(at.docs)-1]
	e.Extra = x.first(x.typeParameters(n.Field("type_parameters")), x.templates(doc))
	x.holder = e
	superclass, instance := x.heritage(n, doc)
	if superclass != 0 {
		e.Flags |= flagExtends
		e.Bases, e.Type = append(e.Bases, instance), superclass
	}
	for implemented := range n.OfKind("class_heritage").OfKind("implements_clause").Children() {
		e.Bases = append(e.Bases, x.typeOf(implemented))
	}
	if last := firstFunction(n.OfKind("class_heritage")); last.Exists() {
		e.Signature = x.signature(at.statement, last.Start()) + " …"
	}
	x.holder = nil
	// A method that the constructor rebinds stays one entity.
	for member := range body.Children() {
		if key := (scopedName{e.Index, nameOf(member.Field("name"))}); x.declared[key] == nil {
			x.declared[key] = e
		}
	}
	var decorators []node
	for member := range body.Children() {
		if member.Kind() == "decorator" {
			decorators = append(decorators, member)
			continue
		}
		x.owner, x.class = e, e
		x.this, x.super = x.Expr(opThis, "", e.Index), instance
		if has(member, "static") {
			x.this, x.super, x.class = static, superclass, nil
		}
		if len(decorators) > 0 {
			x.moveComment(decorators[0], member)
		}
		added := x.member(e, member, 0, 0)
		if added != nil && len(decorators) > 0 {
			added.Start, added.Whole.Start = min(added.Start, decorators[0].Line()), min(added.Whole.Start, decorators[0].Start())
		}
		x.decorate(added, slices.Values(decorators))
		decorators = nil
	}
}

// heritage returns a class's superclass, and the type of that one's instances.
func (x *extractor) heritage(class node, doc comment) (superclass, instance code.ExprID) {
	clause := class.OfKind("class_heritage").OfKind("extends_clause")
	if !clause.Exists() {
		return 0, 0
	}
	superclass = x.value(clause.Field("value"), 0)
	if superclass == 0 {
		superclass = x.Expr(opFirst, "", 0)
	}
	instance = x.wrap(opInstance, x.apply(superclass, clause.Field("type_arguments")))
	return superclass, x.first(x.tagType(doc, "extends"), x.tagType(doc, "augments"), instance)
}

// decorate gives an entity the references in the decorators among the nodes. In a function they are that one's.
func (x *extractor) decorate(e *code.Entity, nodes iter.Seq[node]) {
	defer x.restore(x.frame)
	if x.holder = nil; x.function == nil {
		x.owner, x.declaring = nil, e
	}
	for n := range nodes {
		if n.Kind() == "decorator" {
			x.value(n.First(), 0)
		}
	}
}

// member declares a member of a class, an interface or a literal. It returns
// nil for one that has no name.
func (x *extractor) member(parent *code.Entity, n node, flags code.Flags, expected code.ExprID) *code.Entity {
	name := n.Field("name")
	flags |= modifiers(n)
	switch n.Kind() {
	case "method_definition", "method_signature", "abstract_method_signature":
		x.computedKey(name)
		if name.Text() == "constructor" && parent.Kind == code.Class {
			flags |= code.Constructor | code.Hidden
		}
		e := x.declare(parent, name, n, methodKind(n), flags)
		x.defineFunction(e, n, n, expected)
		if e.Is(code.Constructor) {
			x.parameterProperties(e, n)
		}
		return e
	case "public_field_definition", "property_signature", "pair":
		if n.Kind() == "pair" {
			name = n.Field("key")
		}
		x.computedKey(name)
		value := n.Field("value")
		e := x.declare(parent, name, n, valueKind(value, true), flags)
		x.decorate(e, n.Children())
		x.defineValue(e, n.Field("type"), value, expected)
		return e
	case "shorthand_property_identifier":
		e := x.declare(parent, n, n, code.Attribute, flags)
		x.defineValue(e, node{}, n, 0)
		return e
	case "class_static_block":
		x.statement(n.Field("body"))
	case "ERROR":
		for inner := range n.Children() {
			x.member(parent, inner, flags, 0)
		}
	default:
		x.mentionAll(n)
	}
	return nil
}

func (x *extractor) computedKey(name node) {
	if name.Kind() == "computed_property_name" {
		x.value(name.First(), 0)
	}
}

func (x *extractor) parameterProperties(constructor *code.Entity, n node) {
	types := map[string]code.ExprID{}
	for _, param := range constructor.Params {
		types[param.Name] = param.Type
	}
	for parameter := range n.Field("parameters").Children() {
		if has(parameter, "accessibility_modifier") || has(parameter, "readonly") || has(parameter, "override_modifier") {
			e := x.declare(constructor.Enclosing(), parameter.Field("pattern"), parameter, code.Attribute, modifiers(parameter))
			e.Type, e.Signature = types[e.Name], x.signature(parameter, parameter.End())
		}
	}
}

// assignedAttribute notes a JavaScript statement `this.name = value`.
func (x *extractor) assignedAttribute(name, statement node, declared, value code.ExprID) {
	e := x.declared[scopedName{x.class.Index, name.Text()}]
	if e == nil {
		e = x.declare(x.class, name, statement, code.Attribute, 0)
		e.Signature = x.signature(statement, statement.End())
		// The compiler lets only an untyped assignment in a constructor shadow.
		if declared != 0 || x.owner == nil || !x.owner.Is(code.Constructor) {
			e.Flags |= flagAssigned
		}
	}
	// Extra marks an attribute whose type is declared and so final.
	switch {
	case e.Kind != code.Attribute || e.Extra != 0:
	case declared != 0:
		e.Type, e.Extra = declared, declared
	case x.File.Exprs[e.Type].Op != opUnion:
		e.Type = x.union(e.Type, value)
	}
}

func (x *extractor) declareInterface(n, outer node, flags code.Flags) *code.Entity {
	e := x.declare(x.namespace, n.Field("name"), outer, code.Type, flags)
	body := n.Field("body")
	e.Signature = x.signature(outer, max(body.Start(), outer.Start()))
	defer x.restore(x.enter())
	x.owner, x.this = nil, x.Expr(opThis, "", e.Index)
	e.Extra = x.typeParameters(n.Field("type_parameters"))
	x.holder = e
	for base := range n.OfKind("extends_type_clause").Children() {
		e.Bases = append(e.Bases, x.typeOf(base))
	}
	x.holder = nil
	var nameless []code.ExprID
	for member := range body.Children() {
		if field := x.namelessMember(member); field != 0 {
			nameless = append(nameless, field)
		} else {
			x.member(e, member, 0, 0)
		}
	}
	if nameless != nil {
		e.Type = x.Expr(opObject, "", 0, nameless...)
	}
	return e
}

// namelessMember returns the field for a call, construct or index signature.
func (x *extractor) namelessMember(n node) code.ExprID {
	switch n.Kind() {
	case "call_signature":
		return x.field(callMember, x.functionOf(n, 0, comment{}), false)
	case "construct_signature":
		return x.field(constructMember, x.functionOf(n, 0, comment{}), false)
	case "index_signature":
		x.typeOf(n.Field("index_type"))
		return x.field(indexMember, x.typeOf(n.Field("type")), true)
	}
	return 0
}

func (x *extractor) field(name string, value code.ExprID, optional bool) code.ExprID {
	return x.Expr(opField, name, number(optional), value)
}

func number(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// object returns the type of an object literal, a type literal or the body of
// a local class. Outside functions its members are entities.
func (x *extractor) object(n node, expected code.ExprID) code.ExprID {
	defer x.restore(x.frame)
	flags := flagInline
	if n.Kind() == "object" {
		flags |= code.Static
	}
	holds := x.canHold()
	if !holds {
		x.holder = nil
	}
	if holds && x.instance == 0 && isOptions(n) {
		x.instance = x.Expr(opBoth, "", int32(n.Start()))
		x.instances[n] = x.instance
	}
	var fields []code.ExprID
	for member := range n.Children() {
		key := member.Field("name")
		switch member.Kind() {
		case "spread_element":
			fields = append(fields, x.wrap(opSpread, x.value(member.First(), expected)))
			continue
		case "pair":
			key = member.Field("key")
		case "shorthand_property_identifier":
			key = member
		}
		if field := x.namelessMember(member); field != 0 {
			fields = append(fields, field)
			continue
		}
		wanted, this := x.memberOf(expected, nameOf(key)), x.this
		if n.Kind() == "object" && (member.Kind() == "method_definition" || member.Field("value").Kind() == "function_expression") {
			x.this, x.class = expected, nil
			if holds && x.holder.Kind.IsValue() {
				x.this = x.first(expected, x.Join(opBoth, x.Expr(opEntity, x.holder.Name, x.holder.Index), x.instance))
			}
		}
		if !holds || !key.Exists() {
			fields = append(fields, x.localField(n, member, key, wanted))
		} else if e := x.member(x.holder, member, flags, wanted); e != nil {
			x.addSection(x.instances[n], e)
			fields = append(fields, x.Expr(opEntity, e.Name, e.Index))
		}
		x.this = this
	}
	return x.Expr(opObject, "", 0, fields...)
}

// localField returns the field for a member of a literal that holds no entities but units.
func (x *extractor) localField(literal, member, key node, expected code.ExprID) code.ExprID {
	unit := x.declareMember(literal, member, key)
	value := x.localMember(member, key, expected)
	if unit != nil && unit.Kind != code.Property {
		unit.Extra = x.first(value, unit.Extra)
	} else if member.Kind() == "shorthand_property_identifier" {
		unit = x.returnedLocal(literal, member)
	}
	if unit != nil && !unit.Is(code.Hidden) {
		return x.Expr(opEntity, unit.Name, unit.Index)
	}
	return x.field(nameOf(key), value, has(member, "?"))
}

func (x *extractor) localMember(n, key node, expected code.ExprID) code.ExprID {
	x.computedKey(key)
	switch n.Kind() {
	case "method_definition", "method_signature", "abstract_method_signature":
		function := x.functionOf(n, expected, x.docAt(n.Start()))
		if methodKind(n) == code.Property {
			return x.wrap(opResult, function)
		}
		return function
	case "pair", "public_field_definition", "property_signature":
		return x.initialiser(n.Field("type"), n.Field("value"), x.docAt(n.Start()), expected)
	}
	return x.value(n, 0)
}

// localClass returns the type of a class that is no entity.
func (x *extractor) localClass(n node) code.ExprID {
	defer x.restore(x.enter())
	x.holder, x.class = nil, nil
	x.decorate(nil, n.Children())
	x.bind(n.Field("name").Text(), 0)
	x.typeParameters(n.Field("type_parameters"))
	superclass, inherited := x.heritage(n, comment{})
	for implemented := range n.OfKind("class_heritage").OfKind("implements_clause").Children() {
		x.typeOf(implemented)
	}
	// The methods need the type of `this` before they are read.
	var fields []code.ExprID
	for member := range n.Field("body").Children() {
		if name := member.Field("name"); name.Exists() && !strings.HasPrefix(name.Text(), "[") {
			fields = append(fields, x.field(nameOf(name), x.typeOf(member.Field("type")), false))
		}
	}
	x.this, x.super = x.Expr(opObject, "", 0, append([]code.ExprID{x.wrap(opSpread, inherited)}, fields...)...), inherited
	instance := x.Expr(opObject, "", 0, x.wrap(opSpread, inherited), x.wrap(opSpread, x.object(n.Field("body"), 0)))
	construct := x.field(constructMember, x.Expr(opFunction, "", 0, 0, instance, 0), false)
	return x.Expr(opObject, "", 0, x.wrap(opSpread, superclass), construct)
}
