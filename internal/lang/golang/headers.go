package golang

import (
	"go/ast"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

func readCalls(path, text string) (c lang.Calls) {
	x, err := extract(path, []byte(text))
	if err != nil {
		return c
	}
	results := map[ast.Expr]int{}
	for _, decl := range x.decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.AssignStmt:
				results[n.Rhs[0]] = len(n.Lhs) / len(n.Rhs)
			case *ast.ValueSpec:
				if len(n.Values) == 1 {
					results[n.Values[0]] = len(n.Names)
				}
			case *ast.CallExpr:
				c.Calls = append(c.Calls, x.callOf(n, results[n]))
			case *ast.FuncDecl:
				c.Headers = append(c.Headers, x.headerOf(n.Type))
			case *ast.InterfaceType:
				for _, method := range n.Methods.List {
					if function, ok := method.Type.(*ast.FuncType); ok && len(method.Names) > 0 {
						c.Headers = append(c.Headers, x.headerOf(function))
					}
				}
			}
			return true
		})
	}
	return c
}

func (x *extractor) spanOf(n ast.Node) code.Span {
	return code.Span{Start: x.offset(n.Pos()), End: x.offset(n.End())}
}

func (x *extractor) callOf(call *ast.CallExpr, results int) lang.Call {
	name := call.Fun
	switch generic := name.(type) {
	case *ast.IndexExpr:
		name = generic.X
	case *ast.IndexListExpr:
		name = generic.X
	}
	if selector, ok := name.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	arguments := lang.Arguments{Positional: len(call.Args)}
	if call.Ellipsis.IsValid() {
		arguments = lang.Arguments{Positional: len(call.Args) - 1, IsOpen: true}
	} else if len(call.Args) == 1 {
		_, arguments.IsOpen = call.Args[0].(*ast.CallExpr) // It may give several values.
	}
	return lang.Call{Name: x.spanOf(name), Arguments: arguments, Results: results}
}

func (x *extractor) headerOf(function *ast.FuncType) lang.Header {
	results := spellFields(function.Results)
	h := lang.Header{List: x.spanOf(function.Params), Result: strings.Join(results, ", "), Results: len(results)}
	for _, field := range function.Params.List {
		_, isRest := field.Type.(*ast.Ellipsis)
		for i := range max(len(field.Names), 1) {
			p := lang.Parameter{Type: strings.TrimPrefix(x.sourceOf(field.Type), "..."), ByPosition: true, IsRest: isRest}
			if len(field.Names) > 0 {
				p.Name = field.Names[i].Name
			}
			h.Parameters = append(h.Parameters, p)
		}
	}
	return h
}
