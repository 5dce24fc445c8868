package golang

import (
	"cmp"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

type extractor struct {
	*code.Builder
	*tree
	// locals maps each local name in scope to the expression that stands for it.
	locals resolve.Locals[string, code.ExprID]

	// from receives references. It is nil where there are none to give.
	from *code.Entity
	// declaring is set in a signature or a type.
	declaring bool
	// host is the parent for the members of a struct or an interface. It is nil
	// in functions, where they are no entities.
	host *code.Entity

	topLevel, imported map[string]bool
	// qualifiers are the names that no local binds and that a dot follows.
	qualifiers map[string]bool
	// foreignNames are the exported names that the file uses and doesn't declare.
	foreignNames map[string]bool

	// units holds the entity of each function literal that has one.
	units map[*ast.FuncLit]*code.Entity

	depth   int
	tooDeep bool
}

func extractFacts(path string, text []byte) (*code.File, error) {
	x, err := extract(path, text)
	if err != nil {
		return nil, err
	}
	return x.File, nil
}

func extract(path string, text []byte) (*extractor, error) {
	t, err := parse(text)
	if err != nil {
		return nil, err
	}
	x := &extractor{
		Builder: code.NewBuilder(path, text), tree: t,
		topLevel: map[string]bool{}, imported: map[string]bool{}, qualifiers: map[string]bool{}, foreignNames: map[string]bool{},
		units: map[*ast.FuncLit]*code.Entity{},
	}
	x.header()
	for _, decl := range t.decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			x.function(decl)
		case *ast.GenDecl:
			x.group(decl)
		}
	}
	if x.tooDeep {
		return nil, errTooDeep
	}
	for i, imp := range x.File.Imports {
		x.File.Imports[i].Unused = !x.mayUse(imp)
	}
	x.DropUnreachable()
	return x, nil
}

// header records what is known before any declaration is read.
func (x *extractor) header() {
	module := x.File.Module()
	module.Flags |= code.Hidden
	if x.name != nil {
		x.File.Package, module.Signature, module.Doc = x.name.Name, "package "+x.name.Name, docText(x.doc)
		for _, comment := range x.commentsIn(0, x.offset(x.name.Pos())) {
			// A //go:build line overrules the older form.
			if constraint.IsGoBuild(comment.Text) || module.Extra == 0 && constraint.IsPlusBuild(comment.Text) {
				module.Extra = x.Expr(opConstraint, comment.Text, 0)
			}
		}
	}
	for _, offset := range x.errors {
		x.File.Errors = append(x.File.Errors, x.lineAt(offset))
	}
	for _, decl := range x.decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver, _ := receiverOf(decl); receiver == "" {
				x.topLevel[decl.Name.Name] = true
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				x.noteNames(spec)
			}
		}
	}
}

func (x *extractor) noteNames(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		imp := importOf(spec)
		x.File.Imports, x.imported[imp.Local] = append(x.File.Imports, imp), true
	case *ast.TypeSpec:
		x.topLevel[spec.Name.Name] = true
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			x.topLevel[name.Name] = true
		}
	}
}

func (x *extractor) mayUse(imp code.Import) bool {
	if imp.Local == "." {
		return len(x.foreignNames) > 0
	}
	return x.qualifiers[imp.Local] || x.qualifiers[otherName(imp)]
}

func docText(groups ...*ast.CommentGroup) string {
	group := cmp.Or(groups...)
	// A comment that is still open holds the rest of the code, and Text would cut off an end that it lacks.
	if group == nil || isOpenComment(group.List[len(group.List)-1].Text) {
		return ""
	}
	return strings.TrimSpace(group.Text())
}

func isOpenComment(text string) bool {
	inner, isBlock := strings.CutPrefix(text, "/*")
	return isBlock && !strings.HasSuffix(inner, "*/")
}

// define adds an entity whose text lies between the offsets.
func (x *extractor) define(e code.Entity, name *ast.Ident, start, end int) *code.Entity {
	e.Name, e.Line = name.Name, x.line(name.Pos())
	e.Start, e.End = min(x.lineAt(start), e.Line), max(x.lineAt(max(end-1, 0)), e.Line)
	e.Whole = cmp.Or(e.Whole, code.Span{Start: start, End: max(start, end)})
	e.Signature = strings.ReplaceAll(lang.OneLine(e.Signature), ",)", ")")
	if !name.IsExported() {
		e.Flags |= code.Private
	}
	if e.Name == "_" {
		e.Flags |= code.Hidden
	}
	return x.Add(e)
}

func (x *extractor) function(decl *ast.FuncDecl) {
	receiver, receiverParams := receiverOf(decl)
	start, end := x.span(decl)
	e := x.define(code.Entity{
		Kind: code.Function, Receiver: receiver, Doc: docText(decl.Doc),
		Signature: x.source(decl.Pos(), decl.Type.End()),
	}, decl.Name, start, end)
	e.Body = code.Span{Start: min(x.bodyStart(decl), e.Whole.End), End: e.Whole.End}
	e.Docs = x.commentSpans(start, e.Body.Start)
	switch {
	case receiver != "":
		e.Kind = code.Method
	case e.Name == "init" || e.Name == "main" && x.File.Package == "main":
		e.Flags |= code.Hidden | code.Implicit
	}
	if isStub(decl.Body) {
		e.Flags |= code.Stub
	}

	defer x.locals.Leave(x.locals.Mark())
	x.from, x.host = nil, nil
	for i, param := range receiverParams {
		if ident, ok := param.(*ast.Ident); ok {
			x.bind(ident, x.Expr(opTypeParam, receiver, int32(i)))
		}
	}
	x.typeParams(e, decl.Type.TypeParams)
	self := x.parameters(decl.Recv)
	params, results := x.parameters(decl.Type.Params), x.parameters(decl.Type.Results)
	e.Params, e.Type = params, x.resultType(results)
	x.from = e
	x.body(decl.Body, self, params, results)
	x.declare(e, func() {
		x.parameters(decl.Type.TypeParams)
		x.typeLiteral(decl.Type)
	})
}

// declare gives the entity the references in its signature or its type.
func (x *extractor) declare(e *code.Entity, read func()) {
	from, declaring := x.from, x.declaring
	x.from, x.declaring = e, true
	read()
	x.from, x.declaring = from, declaring
}

// isStub reports whether a body is absent, empty, or only says that it is to come.
func isStub(body *ast.BlockStmt) bool {
	if body == nil || len(body.List) == 0 {
		return true
	}
	statement, _ := body.List[0].(*ast.ExprStmt)
	if statement == nil || len(body.List) > 1 {
		return false
	}
	call, _ := statement.X.(*ast.CallExpr)
	if call == nil || len(call.Args) != 1 {
		return false
	}
	callee, _ := call.Fun.(*ast.Ident)
	message, _ := call.Args[0].(*ast.BasicLit)
	if callee == nil || callee.Name != "panic" || message == nil {
		return false
	}
	words := strings.ToLower(message.Value)
	return strings.Contains(words, "implement") || strings.Contains(words, "todo")
}

func (x *extractor) typeParams(e *code.Entity, list *ast.FieldList) {
	if list == nil {
		return
	}
	e.Flags |= flagGeneric
	owner, count := x.Expr(opMembers, "", e.Index), int32(0)
	for _, field := range list.List {
		for _, name := range field.Names {
			x.bind(name, x.Expr(opTypeParam, "", count, owner))
			count++
		}
	}
	e.Extra = x.Expr(opTuple, "", 0, typesOf(x.parameters(list))...)
}

// A heading is the place and the documentation of one spec of a declaration.
type heading struct {
	start, end int
	doc        string
	whole      code.Span
}

func (x *extractor) group(decl *ast.GenDecl) {
	groupDoc := docText(decl.Doc)
	var whole code.Span
	whole.Start, whole.End = x.span(decl)
	whole.End = max(whole.Start, whole.End)
	headingOf := func(spec ast.Spec, doc, comment *ast.CommentGroup) heading {
		h := heading{x.offset(startOf(spec, doc)), x.offset(spec.End()), cmp.Or(docText(doc, comment), groupDoc), whole}
		if !decl.Lparen.IsValid() {
			h.start, h.end = whole.Start, whole.End
			h.doc = cmp.Or(groupDoc, h.doc)
		}
		return h
	}
	var previous *ast.ValueSpec
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			x.namedType(spec, headingOf(spec, spec.Doc, spec.Comment))
		case *ast.ValueSpec:
			// A constant with no value repeats the last one that has.
			if previous == nil || decl.Tok == token.VAR || len(spec.Values) > 0 {
				previous = spec
			}
			x.values(decl.Tok, spec, previous, headingOf(spec, spec.Doc, spec.Comment))
		}
	}
}

func (x *extractor) namedType(spec *ast.TypeSpec, h heading) {
	e := code.Entity{Kind: code.Type, Doc: h.doc, Parts: code.Parts{Whole: h.whole}}
	switch t := spec.Type.(type) {
	case *ast.StructType:
		e.Kind, e.Signature = code.Class, x.source(spec.Pos(), t.Pos())+"struct"
	case *ast.InterfaceType:
		e.Signature = x.source(spec.Pos(), t.Pos()) + "interface"
	default:
		e.Signature = x.sourceOf(spec)
	}
	e.Signature = "type " + e.Signature
	if spec.Assign.IsValid() {
		e.Flags |= flagAlias
	}
	defined := x.define(e, spec.Name, h.start, h.end)

	defer x.locals.Leave(x.locals.Mark())
	x.from, x.host = nil, nil
	x.typeParams(defined, spec.TypeParams)
	x.host = defined
	x.declare(defined, func() { defined.Type = x.value(spec.Type) })
	if ident, ok := spec.Type.(*ast.Ident); ok && defined.Type == 0 && ident.Name != "error" {
		defined.Type = x.Expr(opBasic, "", 0)
	}
}

// values defines the names of spec, which take their type and values from source.
func (x *extractor) values(keyword token.Token, spec, source *ast.ValueSpec, h heading) {
	for i, name := range spec.Names {
		value, shared := ast.Expr(nil), len(source.Values) == 1 && len(spec.Names) > 1
		if shared {
			value = source.Values[0]
		} else if i < len(source.Values) {
			value = source.Values[i]
		}
		e := &code.Entity{}
		x.from, x.host = x.File.Module(), nil
		if name.Name != "_" {
			signature := name.Name
			if source.Type != nil {
				signature += " " + x.sourceOf(source.Type)
			}
			if shared && spec == source {
				signature = x.sourceOf(spec)
			} else if value != nil && spec == source {
				signature += " = " + x.sourceOf(value)
			}
			e = x.define(code.Entity{Kind: code.Variable, Doc: h.doc, Signature: keyword.String() + " " + signature}, name, h.start, h.end)
			e.Whole = h.whole
			x.from, x.host = e, e
		}
		if keyword == token.CONST {
			e.Flags |= code.Constant
		}
		if e.Type = x.value(value); shared {
			e.Type = x.Derive(opResult, int32(i), e.Type)
		}
		if source.Type != nil && e.File != nil {
			x.declare(e, func() { e.Type = x.value(source.Type) })
		} else if source.Type != nil {
			x.value(source.Type)
		}
	}
}

// record summarises a struct or an interface, defining its members where they
// can be named from outside a function.
func (x *extractor) record(list *ast.FieldList, isInterface bool) code.ExprID {
	if list == nil {
		return 0
	}
	host := x.host
	if host == nil {
		return x.localRecord(list)
	}
	for _, field := range list.List {
		x.member(host, field, isInterface)
	}
	x.host = host
	return x.Expr(opMembers, "", host.Index)
}

func (x *extractor) member(host *code.Entity, field *ast.Field, ofInterface bool) {
	names, embedded := field.Names, len(field.Names) == 0
	if name, _ := typeName(field.Type); embedded && !ofInterface && name != nil {
		names = []*ast.Ident{name}
	}
	signature, isMethod := field.Type.(*ast.FuncType)
	isMethod = isMethod && ofInterface

	var members []*code.Entity
	for _, name := range names {
		e := code.Entity{Parent: host.Index, Kind: code.Attribute, Doc: docText(field.Doc, field.Comment), Signature: x.sourceOf(field.Type)}
		if isMethod {
			e.Kind, e.Flags, e.Signature = code.Method, code.Stub, name.Name+e.Signature
			end := field.End()
			if field.Comment != nil {
				end = field.Comment.End()
			}
			e.Docs = x.commentSpans(x.offset(startOf(field, field.Doc)), x.offset(end))
		} else if !embedded {
			e.Signature = name.Name + " " + e.Signature
		}
		members = append(members, x.define(e, name, x.offset(startOf(field, field.Doc)), x.offset(field.End())))
	}

	x.host = nil
	if isMethod && len(members) > 0 {
		x.declare(members[0], func() {
			members[0].Params, members[0].Type = x.parameters(signature.Params), x.resultType(x.parameters(signature.Results))
		})
		return
	}
	var t code.ExprID
	if len(members) > 0 {
		x.host = members[0]
	}
	x.declare(cmp.Or(x.host, x.from), func() { t = x.value(field.Type) })
	for _, e := range members {
		e.Type = t
	}
	if embedded {
		host.Bases = append(host.Bases, t)
	}
}

func (x *extractor) localRecord(list *ast.FieldList) code.ExprID {
	var fields []code.ExprID
	for _, field := range list.List {
		t := x.value(field.Type)
		for _, name := range field.Names {
			fields = append(fields, x.Expr(opField, name.Name, 0, t))
		}
		if name, _ := typeName(field.Type); len(field.Names) == 0 {
			fields = append(fields, x.Expr(opField, cmp.Or(name, &ast.Ident{}).Name, 1, t))
		}
	}
	return x.Expr(opRecord, "", 0, fields...)
}
