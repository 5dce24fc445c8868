package java

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// extractor turns one file's tree into facts.
type extractor struct {
	*code.Builder
	text []byte
	root syntax.Node
	// declarations is indexed like File.Entities.
	declarations []declaration

	// scope is the innermost class, and result what a return statement must give.
	scope, result code.ExprID
	locals        resolve.Locals[localName, local]
	localMembers  map[localMember]code.ExprID
	localClasses  int32
	mentions      []mention
}

// declaration is an entity's syntax, with the comments that lead up to it.
type declaration struct {
	node     syntax.Node
	comments []syntax.Node
}

// mention is a reference that waits to be put in source order.
type mention struct {
	offset int
	ref    code.Ref
}

func extractFacts(path string, text []byte) (*code.File, error) {
	x, err := read(path, text)
	if err != nil {
		return nil, err
	}
	x.addLombokMembers()
	x.markUnusedImports()
	return x.File, nil
}

// outline finds the definitions in text and their syntax.
func outline(text []byte) (*extractor, error) { return read("", text) }

func read(path string, text []byte) (*extractor, error) {
	root, errorLines, err := parse(lang.WithoutConflicts(text))
	if err != nil {
		return nil, err
	}
	x := &extractor{
		Builder: code.NewBuilder(path, text), text: text, root: root,
		declarations: []declaration{{node: root}},
		localMembers: map[localMember]code.ExprID{},
	}
	x.File.Errors = errorLines
	x.File.Module().Flags = code.Hidden
	x.scope = x.Expr(opThis, "", 0)
	x.members(x.File.Module(), root)
	return x, nil
}

func isComment(n syntax.Node) bool { return n.Kind() == "line_comment" || n.Kind() == "block_comment" }

func isTypeDeclaration(n syntax.Node) bool {
	switch n.Kind() {
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		return true
	}
	return false
}

func isCallableDeclaration(n syntax.Node) bool {
	switch n.Kind() {
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
		return true
	}
	return false
}

func (x *extractor) members(owner *code.Entity, body syntax.Node) {
	var comments []syntax.Node
	previousLine := int32(0)
	for n := range body.All() {
		if isComment(n) {
			// A comment at the end of a line is about that line.
			if n.Line() != previousLine || isJavadoc(n) {
				comments = append(comments, n)
			}
			continue
		}
		x.member(owner, declaration{n, comments})
		comments, previousLine = nil, n.EndLine()
	}
}

func (x *extractor) member(owner *code.Entity, d declaration) {
	switch n := d.node; n.Kind() {
	case "package_declaration":
		x.File.Package = dottedName(n.Last())
	case "import_declaration":
		if imported, ok := importOf(n); ok {
			x.File.Imports = append(x.File.Imports, imported)
		}
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		// At the top of a broken file, these are the remains of some body.
		if owner.Index != 0 || len(x.File.Errors) == 0 {
			x.fields(owner, d)
		}
	case "enum_constant":
		x.enumConstant(owner, d)
	case "block", "static_initializer":
		x.collect(owner, func() { x.visit(n) })
	case "enum_body_declarations", "ERROR":
		x.members(owner, n)
	default:
		if isTypeDeclaration(n) {
			x.class(owner, d)
		} else if isCallableDeclaration(n) {
			x.callable(owner, d)
		}
	}
}

// add records a definition, or returns nil if its name is missing.
func (x *extractor) add(owner *code.Entity, d declaration, name syntax.Node, kind code.Kind, flags code.Flags) *code.Entity {
	if name.Text() == "" {
		return nil
	}
	if owner.Kind == code.Type && flags&flagPrivate == 0 {
		flags |= flagPublic
	}
	if flags&(flagPublic|flagProtected) == 0 {
		flags |= code.Private
	}
	e := code.Entity{Parent: owner.Index, Name: name.Text(), Kind: kind, Flags: flags, Line: name.Line()}
	// A brace that mending supplied stands past the last line.
	e.End = max(e.Line, min(d.node.EndLine(), x.File.Module().End))
	e.Doc, e.Start = documentation(d)
	e.Parts = x.partsOf(d, e.Start)
	x.declarations = append(x.declarations, d)
	return x.Add(e)
}

// partsOf clamps each span, since mending may supply braces past the end of the text.
func (x *extractor) partsOf(d declaration, firstLine int32) (parts code.Parts) {
	clamped := func(n syntax.Node) code.Span {
		return code.Span{Start: min(n.Start(), len(x.text)), End: min(n.End(), len(x.text))}
	}
	body := d.node.Field("body")
	parts.Whole, parts.Body = clamped(d.node), clamped(body)
	if i := slices.IndexFunc(d.comments, func(comment syntax.Node) bool { return comment.Line() >= firstLine }); i >= 0 {
		parts.Whole.Start = d.comments[i].Start()
	}
	if !isCallableDeclaration(d.node) {
		return parts
	}
	if end := d.node.OfKind(";"); end.Text() != "" && d.node.Kind() == "method_declaration" {
		parts.Body = clamped(end)
	}
	for _, comment := range d.comments {
		parts.Docs = append(parts.Docs, comment.Span())
	}
	for n := range d.node.Descendants() {
		if n == body {
			break
		}
		if isComment(n) {
			parts.Docs = append(parts.Docs, n.Span())
		}
	}
	return parts
}

// collect gives the entity the references that walk comes across.
func (x *extractor) collect(e *code.Entity, walk func()) {
	x.mentions = x.mentions[:0]
	walk()
	slices.SortStableFunc(x.mentions, func(a, b mention) int { return a.offset - b.offset })
	for _, m := range x.mentions {
		x.Refer(e, m.ref)
	}
}

// declaring gives the entity the references in its signature and its annotations. They
// follow those of its body, which say more of what it does.
func (x *extractor) declaring(e *code.Entity, read func()) {
	x.collect(e, func() {
		read()
		for i := range x.mentions {
			x.mentions[i].ref.Relation = code.Declares
		}
	})
}

func (x *extractor) refer(at syntax.Node, expr code.ExprID, relation code.Relation) code.ExprID {
	x.mentions = append(x.mentions, mention{at.Start(), code.Ref{Expr: expr, Line: at.Line(), Relation: relation}})
	return expr
}

var keywordFlags = map[string]code.Flags{
	"public": flagPublic, "protected": flagProtected, "private": flagPrivate,
	"static": code.Static, "final": flagFinal, "abstract": flagAbstract,
}

func modifierFlags(n syntax.Node) (flags code.Flags) {
	for modifier := range n.OfKind("modifiers").All() {
		flags |= keywordFlags[modifier.Kind()]
	}
	return flags
}

func (x *extractor) class(owner *code.Entity, d declaration) {
	n := d.node
	kind, flags := code.Class, modifierFlags(n)
	switch n.Kind() {
	case "interface_declaration":
		kind = code.Type
	case "annotation_type_declaration":
		kind, flags = code.Type, flags|flagAnnotation
	case "enum_declaration":
		flags |= flagEnum | flagFinal
	case "record_declaration":
		flags |= flagRecord | flagFinal
	}
	if owner.Index != 0 && (owner.Kind == code.Type || n.Kind() != "class_declaration") {
		flags |= code.Static
	}
	class := x.add(owner, d, n.Field("name"), kind, flags)
	if class == nil {
		return
	}
	defer x.leave(x.enter())
	class.Signature = signature(n, n.Field("body").Start())
	class.Extra = x.typeParameters(n, class.Index)
	class.Bases = x.supertypes(n)
	x.scope = x.Expr(opThis, "", class.Index)
	x.declaring(class, func() { x.annotations(n) })
	for component := range n.Field("parameters").Children() {
		name, declared := x.parameter(component)
		if e := x.add(class, declaration{node: component}, name, code.Attribute, flagPublic|flagFinal|flagComponent); e != nil {
			e.Type, e.Signature = declared, signature(component, component.End())
			x.declaring(e, func() { x.parameter(component) })
		}
	}
	x.members(class, n.Field("body"))
}

func (x *extractor) callable(owner *code.Entity, d declaration) {
	n, body := d.node, d.node.Field("body")
	kind, flags := code.Method, modifierFlags(n)
	if owner.Index == 0 {
		kind = code.Function
	}
	if !n.Field("type").Exists() {
		flags |= code.Constructor | code.Hidden
	}
	if isStub(body) {
		flags |= code.Stub
	}
	if owner.Kind == code.Type && !body.Exists() {
		flags |= flagAbstract
	}
	if n.Field("parameters").Last().Kind() == "spread_parameter" {
		flags |= flagVarargs
	}
	e := x.add(owner, d, n.Field("name"), kind, flags)
	if e == nil {
		return
	}
	defer x.leave(x.enter())
	e.Signature = signature(n, cmp.Or(body.Start(), n.End()))
	e.Extra = x.typeParameters(n, e.Index)
	e.Type = x.declaredType(n, n)
	parameters := n.Field("parameters")
	if n.Kind() == "compact_constructor_declaration" {
		parameters = x.declarations[owner.Index].node.Field("parameters")
	}
	e.Params = x.bindParameters(parameters)
	if isImplicit(e) {
		e.Flags |= code.Implicit
	}
	x.result = e.Type
	x.collect(e, func() { x.visit(body) })
	x.declaring(e, func() {
		x.annotations(n)
		x.typeOf(n.Field("type"))
		x.bindParameters(parameters)
		x.typeList(n.OfKind("throws"))
		x.visit(n.Field("value")) // the default of an annotation's element
	})
}

func isStub(body syntax.Node) bool {
	first := body.First()
	if first.Kind() != "throw_statement" {
		return !first.Exists()
	}
	if first != body.Last() {
		return false
	}
	thrown := first.First().Field("type").Text()
	return strings.HasSuffix(thrown, "UnsupportedOperationException") || strings.HasSuffix(thrown, "NotImplementedException")
}

// isImplicit reports whether the platform is what mostly uses the member.
func isImplicit(e *code.Entity) bool {
	switch e.Name {
	case "hashCode", "toString", "finalize", "readResolve", "writeReplace", "readObjectNoData", "serialVersionUID":
		return len(e.Params) == 0
	case "equals", "readObject", "writeObject", "main":
		return len(e.Params) == 1
	}
	return false
}

func (x *extractor) fields(owner *code.Entity, d declaration) {
	kind, flags := code.Attribute, modifierFlags(d.node)
	if owner.Index == 0 {
		kind = code.Variable
	}
	if owner.Kind == code.Type || flags&(code.Static|flagFinal) == code.Static|flagFinal {
		flags |= code.Static | flagFinal | code.Constant
	}
	prefix := signature(d.node, d.node.Field("type").End())
	element := x.typeOf(d.node.Field("type"))
	for declarator := range d.node.Children() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		e := x.add(owner, d, declarator.Field("name"), kind, flags)
		if e == nil {
			continue
		}
		if isImplicit(e) {
			e.Flags |= code.Implicit
		}
		e.Signature = lang.OneLine(prefix + " " + signature(declarator, declarator.End()))
		e.Type = x.withDimensions(element, declarator.Field("dimensions"))
		x.collect(e, func() { x.value(declarator.Field("value"), e.Type) })
		x.declaring(e, func() {
			x.annotations(d.node)
			x.typeOf(d.node.Field("type"))
		})
	}
}

func (x *extractor) enumConstant(owner *code.Entity, d declaration) {
	n := d.node
	e := x.add(owner, d, n.Field("name"), code.Attribute, flagPublic|flagFinal|code.Static|code.Constant)
	if e == nil {
		return
	}
	e.Type = x.scope
	e.Signature = signature(n, max(n.Field("name").End(), n.Field("arguments").End()))
	x.collect(e, func() { x.instantiate(n, e.Type, 0) })
	x.declaring(e, func() { x.annotations(n) })
}

func dottedName(n syntax.Node) string {
	if n.Kind() == "scoped_identifier" {
		return dottedName(n.Field("scope")) + "." + n.Field("name").Text()
	}
	return n.Text()
}

func importOf(n syntax.Node) (imported code.Import, ok bool) {
	name := n.First()
	if module, isModule := strings.CutPrefix(dottedName(name), "module"+patternDot); isModule {
		imported = code.Import{Module: strings.TrimLeft(module, patternDot), Name: "*", Flags: importModule}
	} else if n.OfKind("asterisk").Exists() {
		imported = code.Import{Module: dottedName(name), Name: "*"}
	} else {
		last := name.Field("name").Text()
		imported = code.Import{Module: dottedName(name.Field("scope")), Name: last, Local: last}
	}
	if n.OfKind("static").Exists() {
		imported.Flags = importStatic
	}
	return imported, imported.Module != "" && imported.Name != ""
}

// markUnusedImports leaves wildcards to the linker, which alone can tell what
// they bind.
func (x *extractor) markUnusedImports() {
	unused := make(map[string]bool, len(x.File.Imports))
	for _, imported := range x.File.Imports {
		unused[imported.Local] = imported.Local != ""
	}
	for top := range x.root.Children() {
		if top.Kind() == "import_declaration" {
			continue
		}
		afterDot := false
		for n := range top.Descendants() {
			kind := n.Kind()
			if (kind == "identifier" || kind == "type_identifier") && !afterDot {
				first, _, _ := strings.Cut(n.Text(), patternDot)
				delete(unused, first)
				delete(unused, n.Text())
			}
			afterDot = kind == "."
		}
	}
	for i, imported := range x.File.Imports {
		x.File.Imports[i].Unused = unused[imported.Local]
	}
}
