package typescript

import (
	"cmp"
	"strings"

	"featlens/internal/code"
)

// addImport records an import with the style of its statement.
func (x *extractor) addImport(specifier, statement node, name, local string, flags uint8) {
	if strings.HasPrefix(specifier.Text(), "'") {
		flags |= importSingle
	}
	if !strings.HasSuffix(statement.Text(), ";") {
		flags |= importBare
	}
	x.isModule, x.importedBy[len(x.File.Imports)] = true, statement
	x.File.Imports = append(x.File.Imports, code.Import{Module: nameOf(specifier), Name: name, Local: local, Flags: flags})
}

func typeOnly(n node) uint8 {
	if has(n, "type") {
		return importTypeOnly
	}
	return 0
}

// renaming returns the two names in `name as alias`.
func renaming(specifier node) (name, alias string) {
	original := specifier.Field("name")
	return nameOf(original), nameOf(cmp.Or(specifier.Field("alias"), original))
}

func (x *extractor) importStatement(n node) {
	x.isModule = true
	if clause := n.OfKind("import_require_clause"); clause.Exists() {
		x.addImport(clause.Field("source"), n, wholeExport, clause.First().Text(), 0)
	}
	source, flags := n.Field("source"), typeOnly(n)
	for clause := range n.OfKind("import_clause").Children() {
		switch clause.Kind() {
		case "identifier":
			x.addImport(source, n, "default", clause.Text(), flags)
		case "namespace_import":
			x.addImport(source, n, "", clause.First().Text(), flags)
		case "named_imports":
			for specifier := range clause.Children() {
				name, local := renaming(specifier)
				x.addImport(source, n, name, local, flags|typeOnly(specifier))
			}
		}
	}
}

func (x *extractor) exportStatement(n node) {
	x.isModule = x.isModule || x.namespace.Index == 0
	first := len(x.File.Entities)
	defer func() { x.decorate(cmp.Or(x.File.Entities[first:]...), n.Children()) }()
	source, declaration := n.Field("source"), n.Field("declaration")
	switch {
	case declaration.Exists() && has(n, "default"):
		if e := x.declaration(declaration, n, 0); e != nil {
			x.addImport(node{}, n, e.Name, "default", importExport)
		}
	case declaration.Exists():
		x.declaration(declaration, n, x.ambient|flagExported)
	case has(n, "default"):
		x.exportValue(n.Field("value"), n, "default", 0)
	case has(n, "="):
		x.exportValue(n.Last(), n, wholeExport, 0)
	case has(n, "namespace_export"):
		x.addImport(source, n, "", nameOf(n.OfKind("namespace_export").Last()), importExport)
	case has(n, "*"):
		x.addImport(source, n, "*", "", importExport)
	}
	for specifier := range n.OfKind("export_clause").Children() {
		if name, exported := renaming(specifier); x.namespace.Index == 0 {
			x.addImport(source, n, name, exported, importExport)
		} else {
			const flags = flagExported | flagUnscoped | flagAlias | code.Hidden | code.Stub
			e := x.declareAs(x.namespace, exported, specifier.Line(), specifier, code.Variable, flags)
			e.Type, x.mentioned[name] = x.Expr(opName, name, x.namespace.Index), true
		}
	}
}

// exportValue handles `export default value` and `module.exports = value`.
func (x *extractor) exportValue(value, statement node, exported string, flags uint8) {
	inner := unwrap(value)
	if specifier := specifierOf(inner); specifier.Exists() {
		x.addImport(specifier, statement, wholeExport, exported, flags|importExport)
		return
	}
	if component := x.wrappedComponent(inner); component.Exists() {
		x.value(value, 0)
		inner = component
	}
	if inner.Kind() == "identifier" {
		x.mentionAll(value)
		x.addImport(node{}, statement, inner.Text(), exported, flags|importExport)
		return
	}
	if exported == "default" && x.component != nil && x.self == nil {
		x.declareComponent(value, statement)
		return
	}
	if exported == wholeExport && inner.Kind() == "object" {
		x.exportMembers(inner, statement, flags)
		return
	}
	name, line := "default", statement.Line()
	if exported == wholeExport {
		name = "exports"
	}
	defined := cmp.Or(functionIn(inner), inner)
	if own := defined.Field("name"); own.Exists() && (isFunctionValue(defined) || defined.Kind() == "class") {
		name, line = own.Text(), own.Line()
	}
	x.addImport(node{}, statement, name, exported, flags|importExport)
	x.defineValue(x.declareAs(x.namespace, name, line, statement, valueKind(value, false), 0), node{}, value, 0)
}

// exportMembers makes each member of `module.exports = {...}` an export.
func (x *extractor) exportMembers(object, statement node, flags uint8) {
	defer x.restore(x.frame)
	x.isModule, x.this = true, x.Expr(opModule, "", 1)
	owner := x.owner
	x.owner = nil
	expected := x.tagType(x.docAt(statement.Start()), "type")
	x.owner = owner
	for member := range object.Children() {
		key := cmp.Or(member.Field("key"), member.Field("name"))
		switch specifier := specifierOf(member.Last()); {
		case member.Kind() == "shorthand_property_identifier":
			x.addImport(node{}, statement, member.Text(), member.Text(), flags|importExport)
		case member.Kind() == "spread_element" && specifier.Exists():
			x.addImport(specifier, statement, "*", "", flags|importExport)
		case member.Kind() == "spread_element":
			x.File.Module().Flags |= flagOpenExports
			x.value(member.First(), 0)
		case specifier.Exists():
			x.addImport(specifier, statement, wholeExport, nameOf(key), flags|importExport)
		default:
			e := x.member(x.namespace, member, flagExported|flagUnscoped, x.memberOf(expected, nameOf(key)))
			if e != nil && e.Kind == code.Method {
				e.Kind = code.Function
			} else if e != nil && e.Kind == code.Attribute {
				e.Kind = code.Variable
			}
		}
	}
}

// requireDeclaration records a variable declaration that is a CommonJS import.
func (x *extractor) requireDeclaration(name, value, statement node, flags code.Flags) bool {
	taken := wholeExport
	if value = unwrap(value); value.Kind() == "member_expression" {
		taken, value = value.Field("property").Text(), value.Field("object")
	}
	specifier := specifierOf(value)
	if !specifier.Exists() || flags&flagExported != 0 || name.Kind() == "array_pattern" {
		return false
	}
	if name.Kind() == "identifier" {
		x.addImport(specifier, statement, taken, name.Text(), importRequire)
		return true
	}
	x.isModule = true
	object := x.Expr(opModule, nameOf(specifier), 1)
	if taken != wholeExport {
		object = x.memberOf(object, taken)
	}
	for part := range name.Children() {
		switch local := part.Field("value"); {
		case taken == wholeExport && part.Kind() == "shorthand_property_identifier_pattern":
			x.addImport(specifier, statement, part.Text(), part.Text(), importRequire)
		case taken == wholeExport && local.Kind() == "identifier":
			x.addImport(specifier, statement, nameOf(part.Field("key")), local.Text(), importRequire)
		default:
			owner := x.owner
			x.owner = nil
			x.patternPart(part, object, func(name node, value code.ExprID) {
				x.alias(name, statement, 0, value)
			})
			x.owner = owner
		}
	}
	return true
}

func isExportsObject(n node) bool { return n.Text() == "exports" || n.Text() == "module.exports" }

// declareByAssignment handles the statements that define something by
// assigning to an export, a prototype or a function's property.
func (x *extractor) declareByAssignment(n, statement node) bool {
	left, value := n.Field("left"), n.Field("right")
	if isExportsObject(left) {
		for value.Kind() == "assignment_expression" && isExportsObject(value.Field("left")) {
			value = value.Field("right")
		}
		x.exportValue(value, statement, wholeExport, importRequire)
		return true
	}
	if left.Kind() != "member_expression" {
		return false
	}
	object, name := left.Field("object"), left.Field("property")
	defer x.restore(x.frame)
	if isExportsObject(object) || object.Text() == x.exportsAlias {
		x.isModule, x.this = true, x.Expr(opModule, "", 1)
		switch specifier := specifierOf(value); {
		case specifier.Exists():
			x.addImport(specifier, statement, wholeExport, name.Text(), importRequire|importExport)
		case value.Kind() == "identifier":
			x.addImport(node{}, statement, value.Text(), name.Text(), importRequire|importExport)
		case value.Kind() == "member_expression":
			x.alias(name, statement, flagExported|flagUnscoped, x.value(value, 0))
		default:
			x.defineValue(x.declare(x.namespace, name, statement, valueKind(value, false), flagExported|flagUnscoped), node{}, value, 0)
		}
		return true
	}
	flags := code.Static
	if object.Field("property").Text() == "prototype" {
		object, flags = object.Field("object"), 0
	}
	receiver := x.declared[scopedName{x.namespace.Index, object.Text()}]
	if receiver == nil || !x.javaScript && receiver.Kind != code.Function && !functionIn(value).Exists() {
		return false
	}
	first := len(x.File.Entities)
	x.this = x.Expr(opEntity, receiver.Name, receiver.Index)
	if flags == 0 || name.Text() == "prototype" {
		x.this, x.class = x.Expr(opThis, "", receiver.Index), receiver
	}
	key := scopedName{receiver.Index, name.Text()}
	switch {
	case name.Text() == "prototype" && value.Kind() == "object":
		for member := range value.Children() {
			x.member(x.namespace, member, 0, 0)
		}
	case name.Text() == "prototype":
		receiver.Flags |= flagExtends
		receiver.Bases = append(receiver.Bases, x.value(value, 0))
	case x.declared[key] != nil && !functionIn(value).Exists():
		return false
	default:
		x.declared[key] = receiver
		var expected code.ExprID
		if receiver.Kind == code.Variable {
			expected = x.memberOf(receiver.Type, name.Text())
		}
		x.defineValue(x.declare(x.namespace, name, statement, valueKind(value, true), flags), node{}, value, expected)
	}
	for _, e := range x.File.Entities[first:] {
		if e.Parent == x.namespace.Index && !e.Is(code.Local) {
			e.Receiver = receiver.Name
			if key := (scopedName{e.Parent, e.Name}); x.declared[key] == e {
				delete(x.declared, key)
			}
		}
	}
	return true
}
