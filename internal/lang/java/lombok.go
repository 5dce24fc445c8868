package java

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// Lombok's members are added as it would add them with no lombok.config, which a
// file's facts can't depend on. The methods that Object has already are left out.

// settings are the arguments of an annotation, without quotes. It is nil for an absent annotation.
type settings map[string]string

// lombok returns the settings of Lombok's annotation of that name on a declaration.
func (x *extractor) lombok(declaration syntax.Node, name string) settings {
	for n := range declaration.OfKind("modifiers").Children() {
		written := n.Field("name").Text()
		isQualified := strings.HasPrefix(written, "lombok.") && strings.HasSuffix(written, "."+name)
		if !isQualified && (written != name || !x.importsFromLombok(name)) {
			continue
		}
		found := settings{}
		for argument := range n.Field("arguments").Children() {
			found[cmp.Or(argument.Field("key").Text(), "value")] = strings.Trim(cmp.Or(argument.Field("value"), argument).Text(), `"`)
		}
		return found
	}
	return nil
}

// importsFromLombok lets an import by name, such as Spring's Value, win over "import lombok.*".
func (x *extractor) importsFromLombok(name string) (found bool) {
	for _, imported := range x.File.Imports {
		if imported.Local == name {
			return isLombokImport(imported)
		}
		found = found || imported.Name == "*" && isLombokImport(imported)
	}
	return found
}

func isLombokImport(imported code.Import) bool {
	return imported.Module == "lombok" || strings.HasPrefix(imported.Module, "lombok.")
}

// access returns the modifier for the AccessLevel under the key, and false if nothing is to be generated.
func (s settings) access(key string) (modifier string, isWanted bool) {
	switch level := s[key][strings.LastIndexByte(s[key], '.')+1:]; level {
	case "PRIVATE", "PROTECTED":
		return strings.ToLower(level), true
	case "PACKAGE", "MODULE", "NONE":
		return "", level != "NONE"
	}
	return "public", s != nil
}

// first returns the first of the annotations that is present.
func first(annotations ...settings) settings {
	if i := slices.IndexFunc(annotations, func(s settings) bool { return s != nil }); i >= 0 {
		return annotations[i]
	}
	return nil
}

// spelledType is a type with the text that a signature shows for it.
type spelledType struct {
	text string
	expr code.ExprID
}

// property is a field or a parameter, from which members are generated.
type property struct {
	name string
	spelledType
	node syntax.Node
	// origin lends its lines and its documentation to those members.
	origin        *code.Entity
	isInitialised bool
}

// lombokClass is a class that Lombok may add to.
type lombokClass struct {
	*extractor
	class *code.Entity
	node  syntax.Node
	self  spelledType
	// members holds the children of each entity, which File can't list until it is complete.
	members map[int32][]*code.Entity
	fields  []property
}

// addLombokMembers runs last, so that every written entity has the index that it has without Lombok.
func (x *extractor) addLombokMembers() {
	if !strings.Contains(x.root.Source(), "lombok.") {
		return
	}
	written, members := x.File.Entities[1:], map[int32][]*code.Entity{}
	for _, e := range written {
		members[e.Parent] = append(members[e.Parent], e)
	}
	for _, class := range written {
		if class.Kind != code.Class {
			continue
		}
		class.Flags |= flagAnnotated
		c := &lombokClass{extractor: x, class: class, node: x.declarations[class.Index].node, members: members}
		c.self = spelledType{class.Name + typeArguments(c.node), x.Expr(opThis, "", class.Index)}
		c.readFields()
		c.addConstructors()
		for _, field := range c.fields {
			c.addAccessors(field)
		}
		c.addBuilders()
		c.addLogger()
		c.addFieldNames()
	}
}

// typeArguments returns "<K, V>" for a declaration with those type parameters.
func typeArguments(declaration syntax.Node) string {
	var names []string
	for parameter := range declaration.Field("type_parameters").Children() {
		names = append(names, parameter.OfKind("type_identifier").Text())
	}
	if names == nil {
		return ""
	}
	return "<" + strings.Join(names, ", ") + ">"
}

// readFields also gives the members the modifiers that the class's annotations imply.
func (c *lombokClass) readFields() {
	defaults := c.lombok(c.node, "FieldDefaults")
	if defaults == nil && c.lombok(c.node, "Value") != nil {
		defaults = settings{"level": "PRIVATE", "makeFinal": "true"}
	}
	for _, e := range c.members[c.class.Index] {
		n := c.declarations[e.Index].node
		if c.lombok(c.node, "UtilityClass") != nil {
			e.Flags |= code.Static
		}
		if !e.Kind.IsValue() || n.Kind() == "enum_constant" || strings.HasPrefix(e.Name, "$") {
			continue
		}
		field := property{name: e.Name, spelledType: spelledType{n.Field("type").Text(), e.Type}, node: n, origin: e}
		for declarator := range n.Children() {
			if declarator.Kind() == "variable_declarator" && declarator.Field("name").Text() == e.Name {
				field.text, field.isInitialised = field.text+declarator.Field("dimensions").Text(), declarator.Field("value").Exists()
			}
		}
		c.fields = append(c.fields, field)
		if e.Is(code.Static) {
			continue
		}
		if defaults["makeFinal"] == "true" && c.lombok(n, "NonFinal") == nil {
			e.Flags |= flagFinal
		}
		level, _ := defaults.access("level")
		if defaults["level"] != "" && openness(e) == 1 && c.lombok(n, "PackagePrivate") == nil {
			e.Flags, e.Signature = withAccess(e.Flags, level), lang.OneLine(level+" "+e.Signature)
		}
	}
}

func withAccess(flags code.Flags, modifiers string) code.Flags {
	for modifier := range strings.FieldsSeq(modifiers) {
		flags |= keywordFlags[modifier]
	}
	if flags&(flagPublic|flagProtected) == 0 {
		return flags | code.Private
	}
	return flags &^ code.Private
}

// generate adds a member, which stands on the lines of its origin or else on the one that names the class.
func (c *lombokClass) generate(owner, origin *code.Entity, modifiers string, e code.Entity) *code.Entity {
	e.Parent, e.Flags = owner.Index, withAccess(e.Flags|code.Generated, modifiers)
	e.Signature = lang.OneLine(modifiers + " " + e.Signature)
	e.Start, e.Line, e.End = c.class.Line, c.class.Line, c.class.Line
	if origin != nil {
		e.Start, e.Line, e.End, e.Doc = origin.Start, origin.Line, origin.End, origin.Doc
	}
	return c.Add(e)
}

// method generates a method, or a constructor if the result has no text. As in Lombok, a
// written method with that name, in any case, and as many parameters takes its place.
func (c *lombokClass) method(owner, origin *code.Entity, modifiers string, result spelledType, name string, params ...property) {
	e := code.Entity{Name: name, Kind: code.Method, Type: result.expr}
	switch {
	case result.text == "":
		e.Flags = code.Constructor | code.Hidden
	case slices.ContainsFunc(c.members[owner.Index], func(own *code.Entity) bool {
		takesAsMany := len(own.Params) == len(params) || own.Is(flagVarargs) && len(own.Params)-1 <= len(params)
		return own.Kind.Callable() && !own.Is(code.Constructor) && strings.EqualFold(own.Name, name) && takesAsMany &&
			c.lombok(c.declarations[own.Index].node, "Tolerate") == nil
	}):
		return
	case result.expr == 0:
		e.Flags = flagChains
	}
	var spelled []string
	for _, p := range params {
		e.Params, spelled = append(e.Params, code.Param{Name: p.name, Type: p.expr}), append(spelled, p.text+" "+p.name)
	}
	e.Signature = result.text + " " + name + "(" + strings.Join(spelled, ", ") + ")"
	c.generate(owner, origin, modifiers, e)
}

// named returns the member that the class declares under the name, or nil.
func (c *lombokClass) named(name string, sort func(code.Kind) bool) *code.Entity {
	for _, e := range c.members[c.class.Index] {
		if e.Name == name && sort(e.Kind) {
			return e
		}
	}
	return nil
}

// assignable returns the instance fields that a constructor can set.
func (c *lombokClass) assignable() []property {
	return slices.DeleteFunc(slices.Clone(c.fields), func(f property) bool { return f.origin.Is(code.Static) || c.isFixed(f) })
}

func (c *lombokClass) isFixed(f property) bool {
	hasDefault := c.lombok(f.node, "Default") != nil || strings.Contains(f.node.OfKind("modifiers").Text(), "Builder.Default")
	return f.origin.Is(flagFinal) && f.isInitialised && !hasDefault
}

func (c *lombokClass) addConstructors() {
	all := c.assignable()
	required := slices.DeleteFunc(slices.Clone(all), func(f property) bool {
		return f.isInitialised || !f.origin.Is(flagFinal) && c.lombok(f.node, "NonNull") == nil
	})
	add := func(s settings, factoryKey string, params []property) bool {
		modifier, isWanted := s.access("access")
		if factory := s[factoryKey]; isWanted && factory != "" {
			c.method(c.class, nil, modifier+" static "+c.node.Field("type_parameters").Text(), c.self, factory, params...)
		}
		if s[factoryKey] != "" || c.class.Is(flagEnum) {
			modifier = "private"
		}
		if isWanted {
			c.method(c.class, nil, modifier, spelledType{}, c.class.Name, params...)
		}
		return s != nil
	}
	explicit := []bool{
		add(c.lombok(c.node, "NoArgsConstructor"), "staticName", nil),
		add(c.lombok(c.node, "RequiredArgsConstructor"), "staticName", required),
		add(c.lombok(c.node, "AllArgsConstructor"), "staticName", all),
	}
	switch {
	case slices.Contains(explicit, true), c.named(c.class.Name, code.Kind.Callable) != nil:
	case c.class.Is(flagRecord), c.lombok(c.node, "SuperBuilder") != nil:
	case c.lombok(c.node, "Builder") != nil:
		add(settings{"access": "PACKAGE"}, "staticName", all)
	case !add(c.lombok(c.node, "Value"), "staticConstructor", all):
		add(c.lombok(c.node, "Data"), "staticConstructor", required)
	}
}

// accessorSetting looks in the field's @Accessors, and then in those of the classes around it.
func (c *lombokClass) accessorSetting(field *code.Entity, key string) string {
	for e := field; e.Index != 0; e = e.Enclosing() {
		if value, isSet := c.lombok(c.declarations[e.Index].node, "Accessors")[key]; isSet {
			return value
		}
	}
	return ""
}

// baseName returns a field's name without the prefix that @Accessors lists, or "" if it has none of them.
func (c *lombokClass) baseName(f property) string {
	for prefix := range strings.SplitSeq(c.accessorSetting(f.origin, "prefix"), ",") {
		prefix = strings.Trim(prefix, "{}\" \t\n")
		rest, found := strings.CutPrefix(f.name, prefix)
		endsInLetter := strings.ToUpper(prefix[max(len(prefix)-1, 0):]) != strings.ToLower(prefix[max(len(prefix)-1, 0):])
		switch {
		case prefix == "":
			return f.name
		case found && rest != "" && (!endsInLetter || capitalised(rest) == rest):
			return withFirst(strings.ToLower, rest)
		}
	}
	return ""
}

func withFirst(change func(string) string, name string) string {
	for i := range name {
		if i > 0 {
			return change(name[:i]) + name[i:]
		}
	}
	return change(name)
}

func capitalised(name string) string { return withFirst(strings.ToUpper, name) }

func (c *lombokClass) addAccessors(f property) {
	base := c.baseName(f)
	if base == "" {
		return
	}
	title, get := capitalised(base), "get"
	if f.text == "boolean" {
		// The boolean isActive has the getter isActive and the setter setActive.
		if rest, found := strings.CutPrefix(base, "is"); found && rest != "" && capitalised(rest) == rest {
			title = rest
		}
		get = "is"
	}
	getter, setter, isFluent := get+title, "set"+title, c.accessorSetting(f.origin, "fluent") == "true"
	if isFluent {
		getter, setter = base, base
	}
	// A setter's result has no type of its own, so that a chain resolves even where lombok.config turns chaining on.
	result := spelledType{text: "void"}
	if chain := c.accessorSetting(f.origin, "chain"); (chain == "true" || isFluent && chain == "") && !f.origin.Is(code.Static) {
		result.text = c.self.text
	}
	modifiers := func(name string, implying ...string) (string, bool) {
		s := c.lombok(f.node, name)
		if f.origin.Is(code.Static) {
			modifier, isWanted := s.access("value")
			return modifier + " static", isWanted
		}
		s = first(s, c.lombok(c.node, name))
		for _, other := range implying {
			s = first(s, c.lombok(c.node, other))
		}
		return s.access("value")
	}
	if modifiers, isWanted := modifiers("Getter", "Data", "Value"); isWanted {
		c.method(c.class, f.origin, modifiers, f.spelledType, getter)
	}
	if modifiers, isWanted := modifiers("Setter", "Data"); isWanted && !f.origin.Is(flagFinal) {
		c.method(c.class, f.origin, modifiers, result, setter, f)
	}
	for _, name := range []string{"With", "Wither"} {
		if modifiers, isWanted := modifiers(name); isWanted && !f.origin.Is(code.Static) && !c.isFixed(f) {
			c.method(c.class, f.origin, modifiers, c.self, "with"+title, f)
		}
	}
}

var loggers = [...]struct{ annotation, class string }{
	{"Slf4j", "org.slf4j.Logger"}, {"XSlf4j", "org.slf4j.ext.XLogger"}, {"Log", "java.util.logging.Logger"},
	{"Log4j", "org.apache.log4j.Logger"}, {"Log4j2", "org.apache.logging.log4j.Logger"}, {"CommonsLog", "org.apache.commons.logging.Log"},
	{"JBossLog", "org.jboss.logging.Logger"}, {"Flogger", "com.google.common.flogger.FluentLogger"}, {"CustomLog", "Logger"},
}

func (c *lombokClass) addLogger() {
	for _, logger := range loggers {
		if c.lombok(c.node, logger.annotation) != nil && c.named("log", code.Kind.IsValue) == nil {
			c.generate(c.class, nil, "private static final", code.Entity{Name: "log", Kind: code.Attribute, Signature: logger.class + " log"})
			return
		}
	}
}

// nestedClass returns the nested class of that name, which is generated unless it is written.
func (c *lombokClass) nestedClass(modifiers, name, arguments string) *code.Entity {
	if written := c.named(name, code.Kind.IsType); written != nil {
		return written
	}
	e := code.Entity{Name: name, Kind: code.Class, Flags: flagAnnotated, Signature: "class " + name + arguments}
	return c.generate(c.class, nil, modifiers+" static", e)
}

func (c *lombokClass) addFieldNames() {
	s := c.lombok(c.node, "FieldNameConstants")
	modifier, isWanted := s.access("level")
	if !isWanted {
		return
	}
	holder := c.nestedClass(modifier, cmp.Or(s["innerTypeName"], "Fields"), "")
	constant := spelledType{"String", c.Expr(opBuiltin, "String", 0)}
	if s["asEnum"] == "true" {
		holder.Flags, constant = holder.Flags|flagEnum, spelledType{holder.Name, c.Expr(opThis, "", holder.Index)}
	}
	for _, f := range c.fields {
		marks := f.node.OfKind("modifiers").Text()
		isIncluded := s["onlyExplicitlyIncluded"] != "true" && !f.origin.Is(code.Static) && !strings.Contains(marks, "transient")
		if strings.Contains(marks, "Constants.Include") || isIncluded && !strings.Contains(marks, "Constants.Exclude") {
			e := code.Entity{Name: f.name, Kind: code.Attribute, Flags: code.Constant, Type: constant.expr}
			e.Signature = constant.text + " " + f.name
			c.generate(holder, f.origin, "public static final", e)
		}
	}
}
