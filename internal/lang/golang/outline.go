package golang

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

func readOutline(path, text string) (o lang.Outline) {
	var s scanner.Scanner
	file, first := token.NewFileSet().AddFile("", -1, len(text)), token.ILLEGAL
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for pos, kind, literal := s.Scan(); kind != token.EOF; pos, kind, literal = s.Scan() {
		span := code.Span{Start: file.Offset(pos), End: min(file.Offset(pos)+len(literal), len(text))}
		switch {
		case kind == token.COMMENT && strings.HasPrefix(literal, "/*") && !strings.HasSuffix(literal, "*/"): // It is half-typed.
		case kind == token.COMMENT:
			o.Comments = append(o.Comments, span)
		case kind == token.STRING:
			o.Literals = append(o.Literals, span)
		default:
			first = cmp.Or(first, kind)
		}
	}
	prefix := anyPackage
	if first == token.PACKAGE {
		prefix = ""
	}
	x, err := extract(path, []byte(prefix+text))
	if err != nil {
		return o
	}
	spanOf := func(n ast.Node) code.Span {
		return code.Span{Start: x.offset(n.Pos()) - len(prefix), End: x.offset(n.End()) - len(prefix)}
	}
	if x.name != nil && prefix == "" {
		o.Head = spanOf(x.name).End
	}
	for _, decl := range x.importDecls() {
		for _, spec := range decl.Specs {
			imp, span := importOf(spec.(*ast.ImportSpec)), spanOf(spec)
			if !decl.Lparen.IsValid() {
				span = spanOf(decl)
			}
			// The comment above import "C" is source code, so nothing may come between.
			if imp.Module == "C" || decl.Lparen.IsValid() && x.line(spec.Pos()) == x.line(decl.Lparen) {
				o.Head = max(o.Head, spanOf(decl).End)
				continue
			}
			imp.Unused = x.isSurelyUnused(imp)
			o.Imports = append(o.Imports, lang.ImportStatement{Span: span, Binds: []code.Import{imp}, InGroup: decl.Lparen.IsValid()})
		}
	}
	return o
}

// isSurelyUnused allows for a package that is named unlike its path, as long as a dot
// follows some name that nothing else in the file explains.
func (x *extractor) isSurelyUnused(imp code.Import) bool {
	if imp.Local == "_" || x.mayUse(imp) {
		return false
	}
	for name := range x.qualifiers {
		binds := func(other code.Import) bool { return other.Local == name || otherName(other) == name }
		if !x.topLevel[name] && !slices.ContainsFunc(x.File.Imports, binds) {
			return imp.Flags&importNamed != 0 || isStandard(imp.Module)
		}
	}
	return true
}
