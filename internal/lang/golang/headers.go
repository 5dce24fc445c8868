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
	counts := valueCounts{}
	for _, decl := range x.decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			counts.note(n)
			switch n := n.(type) {
			case *ast.CallExpr:
				c.Calls = append(c.Calls, x.callOf(n, counts.of(n)))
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

// valueCounts has the expressions that needn't give exactly one value, with the number that they must give. Zero is for any.
type valueCounts map[ast.Expr]int

func (v valueCounts) of(e ast.Expr) int {
	if count, found := v[e]; found {
		return count
	}
	return 1
}

// note must see a node before those within it.
func (v valueCounts) note(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		v.noteSole(n.Rhs, len(n.Lhs))
	case *ast.ValueSpec:
		v.noteSole(n.Values, len(n.Names))
	case *ast.CallExpr:
		v.noteSole(n.Args, 0) // In f(g()) the results of g may be all the arguments of f.
	case *ast.ExprStmt:
		v[ast.Unparen(n.X)] = 0
	case *ast.GoStmt:
		v[n.Call] = 0
	case *ast.DeferStmt:
		v[n.Call] = 0
	case *ast.FuncDecl:
		v.noteReturns(n, n.Type)
	case *ast.FuncLit:
		v.noteReturns(n, n.Type)
	}
}

// noteSole notes a list of one expression, which alone may give several values.
func (v valueCounts) noteSole(list []ast.Expr, count int) {
	if len(list) == 1 {
		v[ast.Unparen(list[0])] = count
	}
}

func (v valueCounts) noteReturns(function ast.Node, signature *ast.FuncType) {
	ast.Inspect(function, func(n ast.Node) bool {
		if statement, ok := n.(*ast.ReturnStmt); ok {
			v.noteSole(statement.Results, signature.Results.NumFields())
		}
		_, isLiteral := n.(*ast.FuncLit)
		return n == function || !isLiteral
	})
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
	if len(results) > 0 {
		h.WrittenResult = x.sourceOf(function.Results)
	}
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
