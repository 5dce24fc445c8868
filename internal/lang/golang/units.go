package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// isSuite knows the calls of Ginkgo whose function only holds tests.
var isSuite = resolve.Words("Describe FDescribe PDescribe XDescribe Context FContext PContext XContext When")

// declareCallback declares a call's last argument, if that is a function with a title as a route's handler
// or a subtest is, or if it stands directly in a suite.
func (x *extractor) declareCallback(call *ast.CallExpr) {
	if len(call.Args) == 0 || x.from == nil {
		return
	}
	function, _ := call.Args[len(call.Args)-1].(*ast.FuncLit)
	title := ""
	if first, ok := call.Args[0].(*ast.BasicLit); ok && first.Kind == token.STRING {
		title = strings.TrimSpace(strings.Trim(first.Value, "\"`"))
	}
	if function == nil || title == "" && !x.from.Kind.IsType() {
		return
	}
	// Of a chain such as r.With(auth).Get("/", …), only the last link is the function's own.
	start := call.Pos()
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && strings.Contains(x.sourceOf(selector.X), "(") {
		start = selector.Sel.Pos()
	}
	callee := strings.Join(strings.Fields(x.source(start, call.Lparen)), "")
	e := code.Entity{Name: code.Label(callee, title), Kind: code.Function, Flags: code.Local | code.Anonymous}
	if isSuite(callee[strings.LastIndexByte(callee, '.')+1:]) && (x.from.Index == 0 || x.from.Kind.IsType()) {
		e.Kind, e.Flags = code.Type, code.Anonymous
	}
	e.Name = x.Distinguish(x.from, e.Name)
	x.declareUnit(e, start, call.End(), function)
}

// declareField declares a function such as RunE in `&cobra.Command{RunE: func(…) {…}}`.
func (x *extractor) declareField(pair *ast.KeyValueExpr) {
	key, _ := pair.Key.(*ast.Ident)
	if function, ok := pair.Value.(*ast.FuncLit); ok && key != nil && x.from != nil {
		x.declareUnit(code.Entity{Name: key.Name, Kind: code.Function, Flags: code.Local}, pair.Pos(), pair.End(), function)
	}
}

// declareUnit gives a function literal an entity, which receives its references once it is read.
func (x *extractor) declareUnit(e code.Entity, start, end token.Pos, function *ast.FuncLit) {
	e.Whole = code.Span{Start: x.offset(start), End: x.offset(end)}
	e.Body = code.Span{Start: x.offset(function.Body.Lbrace), End: x.offset(function.Body.End())}
	// The parser makes up the end of a function that is half typed.
	if !e.Whole.Contains(e.Body) || e.Body.End <= e.Body.Start || x.text[e.Body.End-1] != '}' {
		return
	}
	e.Parent, e.Signature = x.from.Index, lang.OneLine(x.source(start, function.Body.Lbrace))
	e.Start, e.Line, e.End = x.line(start), x.line(start), x.lineAt(e.Whole.End-1)
	if e.Flags |= code.Hidden | code.Private; isStub(function.Body) {
		e.Flags |= code.Stub
	}
	x.units[function] = x.Add(e)
}
