package typescript

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// extractor walks one file once.
type extractor struct {
	*code.Builder
	frame

	root       node
	text       string
	javaScript bool
	isModule   bool
	hasVar     bool
	// exportsAlias is a variable that holds module.exports.
	exportsAlias string
	// comments are keyed by the offset of what follows them.
	comments map[int]node
	// typedefs are the comments outside functions that still wait to declare types.
	typedefs []node
	// mentioned holds the names that no local binds.
	mentioned map[string]bool
	declared  map[scopedName]*code.Entity
	sites     map[*code.Entity]site
	// importedBy holds the statement of each of File.Imports.
	importedBy map[int]node
	// defining is the function node that is the body of the entity being declared.
	defining definition
	// guards holds the callee of each call, for narrowing.
	guards map[node]code.ExprID
	// values holds the operands of conditions, for narrowing.
	values map[node]code.ExprID
	// units holds the entity of each function node that is a unit.
	units map[node]*code.Entity
	// instances holds what `this` means in each literal of options.
	instances map[node]code.ExprID
	// wrapping is a function whose statements are read as declarations, and not with the call that it is in.
	wrapping node
	// component and self are the layout and the default export of a Vue or Svelte file, and
	// inTemplate is set while its markup is read.
	component  *component
	self       *code.Entity
	inTemplate bool
}

type scopedName struct {
	parent int32
	name   string
}

// site is where an entity stands in the tree.
type site struct {
	statement, function node
	docs                []comment
}

type definition struct {
	function node
	entity   *code.Entity
	doc      comment
}

// frame is the part of the extractor's state that follows the nesting.
type frame struct {
	scope *scope
	// owner receives the references. It is nil outside bodies, where those of a decorator, a default
	// argument or a type alias go to declaring, with the relation Declares.
	owner, declaring *code.Entity
	// holder receives the members of literals. It is nil in a function.
	holder    *code.Entity
	namespace *code.Entity
	// class receives the attributes that JavaScript defines with `this.x =`.
	class       *code.Entity
	this, super code.ExprID
	function    *activation
	// enclosingBlock is the innermost block, assigned the value of the local variable that is being
	// declared, and performed the expression of the statement that is being read.
	enclosingBlock, assigned, performed node
	// instance is what `this` means in the options of a component or a store.
	instance code.ExprID
	// ambient is given to every declaration, as in a `declare` block.
	ambient code.Flags
}

func extract(filePath string, text []byte) (*extractor, error) {
	whole, scriptPath := text, filePath
	var layout *component
	if isComponent(filePath) {
		whole = lang.WithoutConflicts(text)
		layout = readComponent(whole)
		text, scriptPath = only(whole, layout.scripts), filePath+layout.extension
	} else if lang.IsScript(filePath) {
		scriptPath += lang.ScriptExtension(text, interpreters)
	}
	root, errors, err := parse(scriptPath, text)
	if err != nil {
		return nil, err
	}
	x := &extractor{
		Builder: code.NewBuilder(filePath, text), root: root, text: string(lang.WithoutConflicts(text)),
		javaScript: isJavaScript(scriptPath),
		comments:   map[int]node{}, mentioned: map[string]bool{}, declared: map[scopedName]*code.Entity{},
		sites: map[*code.Entity]site{}, importedBy: map[int]node{}, guards: map[node]code.ExprID{}, values: map[node]code.ExprID{},
		units: map[node]*code.Entity{}, instances: map[node]code.ExprID{}, component: layout,
	}
	module := x.File.Module()
	module.Flags = code.Hidden
	x.frame = frame{scope: &scope{}, owner: module, namespace: module}
	if x.javaScript {
		module.Flags |= flagUntyped
	}
	x.hasVar = strings.Contains(x.text, "var ")
	x.collectComments()
	x.declarations(root)
	x.declareTypedefs(len(text))
	if x.File.Errors = errors; layout != nil {
		x.finishComponent(whole)
	}
	x.settleVisibility()
	x.sortUnits()
	return x, nil
}

func (x *extractor) restore(saved frame) { x.frame = saved }

func (x *extractor) declarations(block node) {
	for statement := range block.Children() {
		x.declareTypedefs(statement.Start())
		x.declaration(statement, statement, x.ambient)
	}
}

// declaration handles a statement of a module or a namespace. The outer node
// includes the keywords, such as export, that wrap n. It returns the entity
// that n declares, if there is just one.
func (x *extractor) declaration(n, outer node, flags code.Flags) *code.Entity {
	switch n.Kind() {
	case "import_statement":
		x.importStatement(n)
	case "export_statement":
		x.exportStatement(n)
	case "import_alias":
		x.alias(n.First(), outer, flags, x.entityName(n.Last()))
	case "ambient_declaration":
		defer x.restore(x.frame)
		x.ambient |= flagExported
		if has(n, "global") {
			x.ambient |= flagGlobal
			x.declarations(n.Last())
			return nil
		}
		return x.declaration(n.First(), outer, flags)
	case "function_declaration", "generator_function_declaration", "function_signature":
		e := x.declare(x.namespace, n.Field("name"), outer, code.Function, flags)
		x.defineFunction(e, n, n, 0)
		return e
	case "class_declaration", "abstract_class_declaration":
		e := x.declare(x.namespace, n.Field("name"), outer, code.Class, flags)
		x.defineClass(e, n)
		return e
	case "interface_declaration":
		return x.declareInterface(n, outer, flags)
	case "type_alias_declaration":
		e := x.declare(x.namespace, n.Field("name"), outer, code.Type, flags|flagAlias)
		e.Signature = x.signature(outer, outer.End())
		defer x.restore(x.enter())
		x.owner, x.declaring = nil, e
		e.Extra = x.typeParameters(n.Field("type_parameters"))
		x.holder = e
		e.Type = x.typeOf(n.Field("value"))
		return e
	case "enum_declaration":
		return x.declareEnum(n, outer, flags)
	case "internal_module", "module":
		x.declareNamespace(n, outer, flags)
	case "lexical_declaration", "variable_declaration":
		x.declareVariables(n, outer, flags)
	case "expression_statement":
		if inner := n.First(); inner.Kind() == "internal_module" {
			x.declareNamespace(inner, outer, flags)
		} else if !x.declareWrapper(n) && (inner.Kind() != "assignment_expression" || !x.declareByAssignment(inner, outer)) {
			x.statement(n)
		}
	case "ERROR":
		x.salvage(n)
	default:
		x.statement(n)
	}
	return nil
}

// salvage keeps the whole declarations within broken syntax.
func (x *extractor) salvage(broken node) {
	for child := range broken.Children() {
		// An indented statement most likely belongs to the broken function.
		if child.Start() == 0 || x.text[child.Start()-1] == '\n' || child.Kind() == "ERROR" {
			x.declaration(child, child, x.ambient)
		} else {
			x.mentionAll(child)
		}
	}
}

func (x *extractor) mentionAll(n node) {
	x.mentioned[n.Text()] = true
	for inner := range n.Descendants() {
		if strings.HasSuffix(inner.Kind(), "identifier") {
			x.mentioned[inner.Text()] = true
		}
	}
}

// declare adds the entity that the name node names and the outer node spans.
func (x *extractor) declare(parent *code.Entity, name, outer node, kind code.Kind, flags code.Flags) *code.Entity {
	name = cmp.Or(name, outer)
	return x.declareAs(parent, nameOf(name), name.Line(), outer, kind, flags)
}

func (x *extractor) declareAs(parent *code.Entity, name string, line int32, outer node, kind code.Kind, flags code.Flags) *code.Entity {
	e := x.add(parent, name, line, outer, kind, flags)
	// Overloads are often documented once, at the first.
	previous := x.File.Entities[e.Index-1]
	isOverload := kind.Callable() && previous.Name == name && previous.Parent == e.Parent && previous.Is(code.Stub)
	if earlier := x.sites[previous]; isOverload && !earlier.function.Field("body").Exists() {
		x.sites[e], e.Doc = site{statement: outer, docs: slices.Concat(earlier.docs, x.sites[e].docs)}, cmp.Or(e.Doc, previous.Doc)
	}
	if key := (scopedName{parent.Index, name}); x.declared[key] == nil {
		x.declared[key] = e
	}
	return e
}

// add is declareAs for an entity that needn't be found by its name.
func (x *extractor) add(parent *code.Entity, name string, line int32, outer node, kind code.Kind, flags code.Flags) *code.Entity {
	doc := x.docAt(outer.Start())
	e := x.Add(code.Entity{
		Parent: parent.Index, Name: name, Kind: kind, Flags: flags | doc.flags(),
		Start: min(outer.Line(), line), Line: line, End: max(outer.EndLine(), line), Doc: doc.prose(),
	})
	if e.Whole = outer.Span(); strings.HasPrefix(x.text[e.Whole.End:], ";") {
		e.Whole.End++
	}
	if doc.text != "" {
		e.Start, e.Whole.Start = min(e.Start, doc.line), doc.start
	}
	if strings.HasPrefix(name, "[") {
		e.Flags |= code.Implicit
	}
	x.sites[e] = site{statement: outer, docs: []comment{doc}}
	return e
}

// signature returns the source from the start of n to the offset, without
// comments and leading decorators.
func (x *extractor) signature(n node, end int) string {
	const enough = 1200
	var kept strings.Builder
	at := n.Start()
	for inner := range n.Descendants() {
		if inner.Start() >= end || kept.Len()+inner.Start()-at > enough {
			break
		}
		isLeadingDecorator := inner.Kind() == "decorator" && kept.Len() == 0 && skipSpace(x.text, at) == inner.Start()
		if inner.Start() >= at && (inner.Kind() == "comment" || isLeadingDecorator) {
			kept.WriteString(strings.TrimLeft(x.text[at:inner.Start()], "\n"))
			at = inner.End()
		}
	}
	rest := x.text[min(at, end):end]
	if len(rest) > 4*enough {
		rest = strings.ToValidUTF8(rest[:4*enough], "")
	}
	kept.WriteString(rest)
	return strings.TrimRight(lang.OneLine(kept.String()), ";, ")
}

func (x *extractor) declareVariables(n, outer node, flags code.Flags) {
	if has(n, "const") {
		flags |= code.Constant
	}
	for declarator := range n.Children() {
		name, value := declarator.Field("name"), declarator.Field("value")
		span := outer
		if declarator != n.First() {
			span = declarator
		}
		switch {
		case declarator.Kind() != "variable_declarator":
			x.mentionAll(declarator)
		case x.requireDeclaration(name, value, n, flags):
		case name.Kind() == "identifier":
			if value.Text() == "module.exports" {
				x.exportsAlias = name.Text()
			}
			x.defineValue(x.declare(x.namespace, name, span, valueKind(value, false), flags), declarator.Field("type"), value, 0)
		default:
			x.pattern(name, x.first(x.typeOf(declarator.Field("type")), x.value(value, 0)), func(name node, value code.ExprID) {
				e := x.declare(x.namespace, name, span, code.Variable, flags)
				e.Type, e.Signature = value, x.signature(span, span.End())
			})
		}
	}
}

// valueKind returns the kind of the entity that has the initialiser.
func valueKind(value node, isMember bool) code.Kind {
	switch isFunction := functionIn(value).Exists(); {
	case unwrap(value).Kind() == "class":
		return code.Class
	case isFunction && isMember:
		return code.Method
	case isFunction:
		return code.Function
	case isMember:
		return code.Attribute
	}
	return code.Variable
}

// defineValue fills in an entity that has a type annotation, an initialiser or both.
func (x *extractor) defineValue(e *code.Entity, annotation, value node, expected code.ExprID) {
	if e.Kind == code.Class {
		x.defineClass(e, unwrap(value))
		return
	}
	defer x.restore(x.frame)
	around, at := x.owner, x.sites[e]
	x.owner, x.holder = nil, e
	declared := x.typeOf(annotation)
	if doc := at.docs[len(at.docs)-1]; !annotation.Exists() && x.javaScript {
		declared = x.tagType(doc, "type")
	}
	if e.Kind.Callable() {
		x.owner, x.holder = around, nil
		x.defineFunction(e, functionIn(value), value, x.first(declared, expected))
		e.Extra = cmp.Or(declared, e.Extra)
		return
	}
	e.Signature = x.signature(at.statement, at.statement.End())
	x.owner = e
	if object := unwrap(value); object.Kind() == "object" {
		// The members are entities, and a method's body must not show in a signature.
		if hasFunction(object) {
			e.Signature = x.signature(at.statement, object.Start()) + " {…}"
		}
	} else if hasFunction(value) {
		e.Signature = x.signature(at.statement, firstFunction(value).Start()) + " …"
	}
	e.Type = x.value(value, x.first(declared, expected))
	if declared != 0 || annotation.Exists() {
		e.Type = declared
	}
}

func hasFunction(n node) bool { return firstFunction(n).Exists() }

// firstFunction returns the first function in n that may be an entity.
func firstFunction(n node) node {
	for inner := range n.Descendants() {
		if kind := inner.Kind(); kind == "method_definition" || kind == "pair" && functionIn(inner.Field("value")).Exists() {
			return inner
		}
	}
	return node{}
}

// defineFunction fills in a callable whose body is that of the function node,
// which is the value or lies within it.
func (x *extractor) defineFunction(e *code.Entity, function, value node, expected code.ExprID) {
	x.describeFunction(e, function)
	outer, docs := x.defining, x.sites[e].docs
	x.defining = definition{function, e, docs[len(docs)-1]}
	whole := x.value(value, expected)
	x.defining = outer
	e.Extra = x.first(whole, e.Extra)
}

// describeFunction fills in what a callable's text shows.
func (x *extractor) describeFunction(e *code.Entity, function node) {
	at := x.sites[e]
	at.function = function
	x.sites[e] = at
	body := function.Field("body")
	e.Signature = x.signature(at.statement, cmp.Or(body.Start(), at.statement.End()))
	x.locateParts(e, function, at.docs)
	if isStub(body) {
		e.Flags |= code.Stub
	}
}

func (x *extractor) locateParts(e *code.Entity, function node, docs []comment) {
	switch body := function.Field("body"); {
	case body.Kind() == "statement_block":
		// The repair of a lone opening brace takes the space before it.
		e.Body = code.Span{Start: min(skipSpace(x.text, body.Start()), body.End()), End: body.End()}
	case body.Exists():
		e.Body = code.Span{Start: min(skipSpace(x.text, function.OfKind("=>").End()), body.Start()), End: body.End()}
	}
	for _, doc := range docs {
		if doc.text == "" {
			continue
		}
		// In a masked file, the comments above would become the documentation.
		start := doc.start
		for above := x.docAt(start); above.text != ""; above = x.docAt(start) {
			start = above.start
		}
		e.Docs = append(e.Docs, code.Span{Start: start, End: doc.start + len(doc.text)})
	}
}

func isStub(body node) bool {
	if body.Kind() != "statement_block" {
		return !body.Exists()
	}
	only := body.First()
	if only.Kind() != "throw_statement" || only != body.Last() {
		return !only.Exists()
	}
	message := strings.NewReplacer(" ", "", "_", "").Replace(strings.ToLower(only.Text()))
	return containsAny(message, "notimplemented", "notyetimplemented", "unimplemented", "todo", "abstract")
}

func (x *extractor) alias(name, outer node, flags code.Flags, target code.ExprID) {
	e := x.declare(x.namespace, name, outer, code.Variable, flags|flagAlias|code.Hidden|code.Stub)
	e.Type, e.Signature = target, x.signature(outer, outer.End())
}

func (x *extractor) declareEnum(n, outer node, flags code.Flags) *code.Entity {
	e := x.declare(x.namespace, n.Field("name"), outer, code.Class, flags|flagEnum)
	body := n.Field("body")
	e.Signature = x.signature(outer, max(body.Start(), outer.Start()))
	defer x.restore(x.enter())
	for member := range body.Children() {
		name := member
		if member.Kind() == "enum_assignment" {
			name = member.Field("name")
		}
		constant := x.declare(e, name, member, code.Attribute, code.Static|code.Constant)
		constant.Signature = x.signature(member, member.End())
		constant.Type = x.Expr(opLiteral, e.Name+"."+constant.Name, 0)
		x.owner = constant
		x.value(member.Field("value"), 0)
		x.bind(constant.Name, constant.Type)
	}
	return e
}

func (x *extractor) declareNamespace(n, outer node, flags code.Flags) {
	defer x.restore(x.frame)
	name := n.Field("name")
	parts := []string{nameOf(name)}
	if name.Kind() != "string" {
		parts = strings.SplitN(name.Text(), ".", maxLiteralDepth)
	}
	for _, part := range parts {
		// As a stub, it yields to a class, a function or a type of the same name.
		e := x.declareAs(x.namespace, part, max(name.Line(), outer.Line()), outer, code.Type, flags|flagNamespace|code.Hidden|code.Stub)
		e.Signature, e.Body = "namespace "+part, n.Field("body").Span()
		x.namespace, x.owner, flags = e, e, flagExported
	}
	x.ambient &^= flagGlobal
	if isDeclarationFile(x.File.Path) {
		x.ambient |= flagExported
	}
	x.declarations(n.Field("body"))
}

// settleVisibility marks what the whole file had to be read for: which imports
// are unused, and which definitions no other file can name.
func (x *extractor) settleVisibility() {
	exported := map[string]bool{}
	for _, imported := range x.File.Imports {
		if imported.Flags&importExport != 0 && imported.Module == "" {
			exported[imported.Name], x.mentioned[imported.Name] = true, true
		}
	}
	for i := range x.File.Imports {
		imported := &x.File.Imports[i]
		imported.Unused = imported.Flags&importExport == 0 && !x.mentioned[imported.Local]
	}
	for _, e := range x.File.Entities[1:] {
		switch {
		case strings.HasPrefix(e.Name, "_") && !e.Is(flagExported), e.Is(code.Local) && !e.Is(flagReturned):
			e.Flags |= code.Private
		case !isScoped(e):
		case e.Parent == 0 && !x.isModule:
		case !e.Is(flagExported) && (e.Parent != 0 || !exported[e.Name]):
			e.Flags |= code.Private
		}
		if isForwarder(e) && !x.mentioned[e.Name] {
			e.Flags |= flagUnused
		}
		if e.Parent == 0 && e.Receiver == "" && !x.isModule && !e.Is(code.Local|code.Anonymous) {
			e.Flags |= flagGlobal
		}
	}
}

// isScoped reports whether e is declared in a module or a namespace, and so is
// no member of a value.
func isScoped(e *code.Entity) bool {
	return e.Index != 0 && e.Receiver == "" && !e.Is(code.Local) && (e.Parent == 0 || e.Enclosing().Is(flagNamespace))
}
