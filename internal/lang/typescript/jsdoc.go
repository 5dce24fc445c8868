package typescript

import (
	"slices"
	"strings"

	"featlens/internal/code"
)

// typeTags yields the tags that give types, which only JavaScript's do.
func (x *extractor) typeTags(doc comment) []tag {
	if !x.javaScript || doc.text == "" {
		return nil
	}
	return slices.Collect(doc.tags())
}

// tagType returns the type in the first tag with the name.
func (x *extractor) tagType(doc comment, name string) code.ExprID {
	if !x.javaScript || !strings.Contains(doc.text, name) {
		return 0
	}
	for t := range doc.tags() {
		if t.name == name {
			return x.typeIn(doc, t).union()
		}
	}
	return 0
}

func (x *extractor) documentedResult(doc comment, params []code.Param) code.ExprID {
	for _, t := range x.typeTags(doc) {
		if t.name == "returns" || t.name == "return" {
			return x.typeIn(doc, t).result(params)
		}
	}
	return 0
}

// templates binds the type parameters that @template tags declare.
func (x *extractor) templates(doc comment) code.ExprID { return x.templatesIn(doc, x.typeTags(doc)) }

func (x *extractor) templatesIn(doc comment, tags []tag) code.ExprID {
	var list []code.ExprID
	for _, t := range tags {
		if t.name != "template" {
			continue
		}
		for name := range strings.SplitSeq(t.subject, ",") {
			name = strings.TrimSpace(name)
			x.typeParameter(name, 0, 0)
			var fallback code.ExprID
			if from := t.subjectAt + len(t.subject) + 1; t.optional && from < t.subjectEnd {
				fallback = x.typeIn(doc, tag{typeFrom: from, typeTo: t.subjectEnd - 1}).union()
			}
			list = append(list, x.typeParameter(name, x.typeIn(doc, t).union(), fallback))
		}
	}
	if list == nil {
		return 0
	}
	return x.Expr(opList, "", 0, list...)
}

type documentedParam struct {
	name     string
	expr     code.ExprID
	optional bool
}

type documentedParams []documentedParam

// find returns the tag for a parameter. A pattern has no name to go by.
func (d documentedParams) find(name string, position int, isPattern bool) (documentedParam, bool) {
	if position < len(d) && d[position].name == name {
		return d[position], true
	}
	for _, param := range d {
		if param.name == name {
			return param, true
		}
	}
	if isPattern && position < len(d) {
		return d[position], true
	}
	return documentedParam{}, false
}

func (x *extractor) parametersIn(doc comment, tags []tag) (params documentedParams) {
	var fields []code.ExprID
	for _, t := range tags {
		if t.name != "param" && t.name != "arg" && t.name != "argument" || t.typeTo == 0 {
			continue
		}
		expr := x.typeIn(doc, t).union()
		// `@param {T} options.name` describes a member of the parameter before it.
		if _, member, isMember := strings.Cut(t.subject, "."); !isMember {
			params, fields = append(params, documentedParam{t.subject, expr, t.optional}), nil
		} else if len(params) > 0 && len(fields) < 4*maxAlternatives {
			fields = append(fields, x.field(member, expr, t.optional))
			params[len(params)-1].expr = x.Expr(opObject, "", 0, fields...)
		}
	}
	return params
}

// declareTypedefs declares the types of the comments that stand before the offset.
func (x *extractor) declareTypedefs(before int) {
	defer x.restore(x.frame)
	for len(x.typedefs) > 0 && x.typedefs[0].Start() < before {
		doc := x.commentOf(x.typedefs[0])
		x.typedefs, x.owner = x.typedefs[1:], nil
		tags := x.typeTags(doc)
		for i, t := range tags {
			switch {
			case t.name == "import":
				x.importTag(doc.text[t.start+len("@import") : t.end])
			case t.name != "typedef" && t.name != "callback" || t.subject == "":
			case !x.importTypedef(doc, t):
				e := x.declareInComment(x.namespace, doc, t, code.Type, flagAlias|flagExported)
				e.Start, e.End = doc.line, doc.node.EndLine()
				if e.Doc = withoutMarkers(doc.text[:tags[0].start]); e.Doc == "" {
					e.Doc = withoutMarkers(doc.text[t.subjectEnd:t.end])
				}
				x.holder = e
				e.Extra, e.Type = x.typedef(doc, tags, i)
				x.holder = nil
			}
		}
	}
}

func (x *extractor) declareInComment(parent *code.Entity, doc comment, t tag, kind code.Kind, flags code.Flags) *code.Entity {
	line := doc.line + int32(strings.Count(doc.text[:t.subjectAt], "\n"))
	if t.optional {
		flags |= flagOptional
	}
	return x.Add(code.Entity{
		Parent: parent.Index, Name: t.subject, Kind: kind, Flags: flags, Start: line, Line: line, End: line,
		Parts:     code.Parts{Whole: doc.node.Span()},
		Signature: oneLineComment(doc.text[t.start:t.subjectEnd]),
		Doc:       strings.TrimPrefix(withoutMarkers(doc.text[t.subjectEnd:t.end]), "- "),
	})
}

func (x *extractor) localTypedefs(n node) {
	if !x.javaScript || !declaresTypes(n.Text()) {
		return
	}
	doc := x.commentOf(n)
	tags := x.typeTags(doc)
	for i, t := range tags {
		if t.name == "typedef" || t.name == "callback" {
			l := x.bindType(t.subject, 0)
			l.expr = x.generic(x.typedef(doc, tags, i))
		}
	}
}

// typedef returns the type parameters and the type that tags[i] declares.
func (x *extractor) typedef(doc comment, tags []tag, i int) (parameters, defined code.ExprID) {
	defer x.restore(x.enter())
	holder := x.holder
	x.holder = nil
	parameters = x.templatesIn(doc, tags)
	own := tags[i+1:]
	if next := slices.IndexFunc(own, func(t tag) bool { return t.name == "typedef" || t.name == "callback" }); next >= 0 {
		own = own[:next]
	}
	if tags[i].name == "callback" {
		args := make([]code.ExprID, functionArgs)
		for _, param := range x.parametersIn(doc, own) {
			args = append(args, param.expr)
		}
		args[functionResult] = x.documentedResult(doc, nil)
		return parameters, x.Expr(opFunction, "", 0, args...)
	}
	var fields []code.ExprID
	for _, t := range own {
		switch {
		case t.name != "property" && t.name != "prop" || t.subject == "" || strings.Contains(t.subject, "."):
		case holder == nil:
			fields = append(fields, x.field(t.subject, x.typeIn(doc, t).union(), t.optional))
		default:
			x.holder = x.declareInComment(holder, doc, t, code.Attribute, flagInline)
			x.holder.Type = x.typeIn(doc, t).union()
			fields = append(fields, x.Expr(opEntity, t.subject, x.holder.Index))
		}
	}
	if fields != nil {
		return parameters, x.Expr(opObject, "", 0, fields...)
	}
	x.holder = holder
	return parameters, x.typeIn(doc, tags[i]).union()
}

// importTypedef records `@typedef {import("./x").Name} Local`, which both
// imports a type and exports it.
func (x *extractor) importTypedef(doc comment, t tag) bool {
	p := x.typeIn(doc, t)
	if !p.take("import") || !p.take("(") {
		return false
	}
	imported := code.Import{Module: p.quoted(), Name: wholeExport, Local: t.subject, Flags: importTypeOnly | importComment}
	if p.take(")") && p.take(".") {
		imported.Name = p.word()
	}
	if p.peek() != 0 {
		return false
	}
	x.File.Imports = append(x.File.Imports, imported)
	imported.Flags |= importExport
	x.File.Imports = append(x.File.Imports, imported)
	return true
}

// importTag records what follows @import.
func (x *extractor) importTag(clause string) {
	p := &typeReader{x: x, text: clause}
	var imports []code.Import
	for inBraces := false; p.peek() != 0; {
		switch name := p.word(); {
		case name == "from" && !inBraces:
			module := p.quoted()
			for _, imported := range imports {
				imported.Module, imported.Flags = module, importTypeOnly|importComment
				x.File.Imports = append(x.File.Imports, imported)
			}
			return
		case name == "as" && len(imports) > 0:
			imports[len(imports)-1].Local = p.word()
		case name != "" && inBraces:
			imports = append(imports, code.Import{Name: name, Local: name})
		case name != "":
			imports = append(imports, code.Import{Name: "default", Local: name})
		case p.take("*"):
			imports = append(imports, code.Import{})
		default:
			inBraces = p.peek() == '{' || inBraces && p.peek() != '}'
			p.at++
		}
	}
}
