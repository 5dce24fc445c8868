package java

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
)

// addBuilders reads Lombok's @Builder on the class, its constructors and its methods, and @SuperBuilder.
func (c *lombokClass) addBuilders() {
	fields := c.assignable()
	for i, f := range fields {
		fields[i].name = cmp.Or(c.baseName(f), f.name)
	}
	if s := c.lombok(c.node, "Builder"); s != nil {
		c.addBuilder(s, c.self, true, fields)
	} else if s := c.lombok(c.node, "SuperBuilder"); s != nil {
		builder := c.addBuilder(s, c.self, true, fields)
		if c.node.Field("superclass").Exists() && builder != nil && builder.Is(code.Generated) {
			parent := c.class.Bases[0]
			if generic := c.File.Exprs[parent]; generic.Op == opGeneric {
				parent = generic.Args[0]
			}
			builder.Bases = []code.ExprID{c.Expr(opTypeMember, c.File.Exprs[parent].Name+"Builder", 0, parent)}
		}
	}
	for _, e := range c.members[c.class.Index] {
		n := c.declarations[e.Index].node
		s := c.lombok(n, "Builder")
		if s == nil || !e.Kind.Callable() {
			continue
		}
		var params []property
		for parameter := range cmp.Or(n.Field("parameters"), c.node.Field("parameters")).Children() {
			if i := len(params); i < len(e.Params) {
				spelled := spelledType{cmp.Or(parameter.Field("type").Text(), parameter.First().Text()+"[]"), e.Params[i].Type}
				params = append(params, property{name: e.Params[i].Name, spelledType: spelled, node: parameter})
			}
		}
		if e.Is(code.Constructor) {
			c.addBuilder(s, c.self, true, params)
		} else {
			c.addBuilder(s, spelledType{n.Field("type").Text(), e.Type}, e.Is(code.Static), params)
		}
	}
}

func (c *lombokClass) addBuilder(s settings, built spelledType, isStatic bool, properties []property) *code.Entity {
	modifiers, isWanted := s.access("access")
	if !isWanted {
		return nil
	}
	name, _, _ := strings.Cut(built.text, "<")
	arguments := built.text[len(name):]
	name = cmp.Or(s["builderClassName"], capitalised(name[strings.LastIndexByte(name, '.')+1:])+"Builder")
	builder := c.nestedClass(modifiers, name, arguments)
	self := spelledType{name + arguments, c.Expr(opThis, "", builder.Index)}
	if s["toBuilder"] == "true" {
		c.method(c.class, nil, modifiers, self, "toBuilder")
	}
	if start, isNamed := s["builderMethodName"]; !isNamed || start != "" {
		starting := modifiers
		if isStatic {
			starting += " static " + c.node.Field("type_parameters").Text()
		}
		c.method(c.class, nil, starting, self, cmp.Or(start, "builder"))
	}
	// A step returns the builder that it is called on, which may be a subclass's.
	step := func(p property, prefix, name string, params ...property) {
		if prefix != "" {
			name = prefix + capitalised(name)
		}
		c.method(builder, p.origin, modifiers, spelledType{text: self.text}, name, params...)
	}
	for _, p := range properties {
		step(p, s["setterPrefix"], p.name, p)
		if singular := c.lombok(p.node, "Singular"); singular != nil {
			one := cmp.Or(singular["value"], singularOf(p.name))
			step(p, s["setterPrefix"], one, c.elementsOf(p, one)...)
			step(p, "clear", p.name)
		}
	}
	c.method(builder, nil, modifiers, built, cmp.Or(s["buildMethodName"], "build"))
	return builder
}

// elementsOf returns the parameters that add one element to a collection, or one entry to a map.
func (c *lombokClass) elementsOf(collection property, name string) (params []property) {
	arguments := slices.Collect(collection.node.Field("type").OfKind("type_arguments").Children())
	generic := c.File.Exprs[collection.expr]
	if generic.Op != opGeneric || len(generic.Args) != len(arguments)+1 {
		return []property{{name: name, spelledType: spelledType{text: "Object"}}}
	}
	for i, argument := range arguments {
		if argument.Kind() == "wildcard" {
			argument = argument.Last()
		}
		params = append(params, property{name: name, spelledType: spelledType{cmp.Or(argument.Text(), "Object"), generic.Args[i+1]}})
	}
	if len(params) == 2 {
		params[0].name, params[1].name = name+"Key", name+"Value"
	}
	return params
}

// singularOf covers the regular English plurals, and the irregular ones that are usual in code.
func singularOf(plural string) string {
	const endings = "hildren:hild ndices:ndex atrices:atrix ertices:ertex tatuses:tatus liases:lias ovies:ovie " +
		"ies:y sses:ss ches:ch shes:sh xes:x lves:lf oes:o s:"
	for rule := range strings.FieldsSeq(endings) {
		from, to, _ := strings.Cut(rule, ":")
		if stem, found := strings.CutSuffix(plural, from); found {
			return stem + to
		}
	}
	return plural
}
