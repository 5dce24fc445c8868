package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"featlens/internal/code"
)

// descend reports whether there is room for another level of nesting, in which
// case the caller must ascend.
func (x *extractor) descend() bool {
	if x.depth >= maxDepth {
		x.tooDeep = true
		return false
	}
	x.depth++
	return true
}

func (x *extractor) ascend() { x.depth-- }

func (x *extractor) valueOfType(t code.ExprID) code.ExprID { return x.Derive(opValue, 0, t) }

func (x *extractor) refer(at *ast.Ident, expr code.ExprID, relation code.Relation) code.ExprID {
	if x.declaring {
		relation = code.Declares
	}
	if x.from != nil {
		x.Refer(x.from, code.Ref{Expr: expr, Line: x.line(at.Pos()), Relation: relation})
	}
	return expr
}

func (x *extractor) value(expr ast.Expr) code.ExprID { return x.summarise(expr, code.Uses) }

func (x *extractor) valuesOf(exprs []ast.Expr) []code.ExprID {
	ids := make([]code.ExprID, len(exprs))
	for i, expr := range exprs {
		ids[i] = x.value(expr)
	}
	return ids
}

// summarise records the references in a value or a type, and returns its
// summary. The relation applies to what the expression as a whole names.
func (x *extractor) summarise(expr ast.Expr, relation code.Relation) code.ExprID {
	if expr == nil || !x.descend() {
		return 0
	}
	defer x.ascend()
	switch e := expr.(type) {
	case *ast.Ident:
		return x.identifier(e, relation)
	case *ast.SelectorExpr:
		return x.selector(e, relation)
	case *ast.CallExpr:
		return x.call(e)
	case *ast.CompositeLit:
		return x.literal(e, 0)
	case *ast.FuncLit:
		return x.closure(e)
	case *ast.BinaryExpr:
		return x.binary(e)
	case *ast.ParenExpr:
		return x.summarise(e.X, relation)
	case *ast.StarExpr:
		return x.summarise(e.X, relation)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return x.Derive(opElement, 0, x.value(e.X))
		}
		return x.value(e.X)
	case *ast.IndexExpr:
		return x.index(e.X, []ast.Expr{e.Index}, relation)
	case *ast.IndexListExpr:
		return x.index(e.X, e.Indices, relation)
	case *ast.SliceExpr:
		return x.valuesOf([]ast.Expr{e.X, e.Low, e.High, e.Max})[0]
	case *ast.TypeAssertExpr:
		if operand := x.value(e.X); e.Type == nil {
			return operand
		}
		return x.valueOfType(x.value(e.Type))
	}
	return x.typeLiteral(expr)
}

func (x *extractor) typeLiteral(expr ast.Expr) code.ExprID {
	switch e := expr.(type) {
	case *ast.ArrayType:
		x.value(e.Len)
		return x.Expr(opList, "", 0, x.value(e.Elt))
	case *ast.Ellipsis:
		return x.Expr(opList, "", 1, x.value(e.Elt))
	case *ast.MapType:
		return x.Expr(opMap, "", 0, x.value(e.Key), x.value(e.Value))
	case *ast.ChanType:
		return x.Expr(opChan, "", 0, x.value(e.Value))
	case *ast.FuncType:
		return x.funcType(x.parameters(e.Params), x.parameters(e.Results))
	case *ast.StructType:
		return x.record(e.Fields, false)
	case *ast.InterfaceType:
		return x.record(e.Methods, true)
	}
	return 0
}

func (x *extractor) identifier(ident *ast.Ident, relation code.Relation) code.ExprID {
	if local, found := x.locals.Find(ident.Name); found {
		return local
	}
	if x.isPredeclared(ident.Name) {
		return 0
	}
	x.noteFree(ident)
	return x.refer(ident, x.Expr(opName, ident.Name, 0), relation)
}

func (x *extractor) noteFree(ident *ast.Ident) {
	if ident.IsExported() && !x.topLevel[ident.Name] {
		x.foreignNames[ident.Name] = true
	}
}

// isPredeclared leaves out the names that packages often declare for
// themselves, such as min, since another file may do so.
func (x *extractor) isPredeclared(name string) bool {
	return name == "_" || isSeldomRedeclared(name) && !x.topLevel[name] && !x.imported[name] && !x.isBound(name)
}

func (x *extractor) selector(e *ast.SelectorExpr, relation code.Relation) code.ExprID {
	var operand code.ExprID
	ident, _ := e.X.(*ast.Ident)
	isFree := ident != nil && !x.isBound(ident.Name)
	if isFree {
		x.qualifiers[ident.Name] = true
	}
	if isFree && x.imported[ident.Name] && !x.topLevel[ident.Name] {
		operand = x.Expr(opName, ident.Name, 0)
	} else {
		operand = x.value(e.X)
	}
	if operand == 0 || e.Sel.Name == "_" {
		return 0
	}
	return x.refer(e.Sel, x.Expr(opSelect, e.Sel.Name, 0, operand), relation)
}

// mayBeGeneric reports whether the expression has the form of a package-level
// name. Only then do arguments and indices bear on a type.
func (x *extractor) mayBeGeneric(id code.ExprID) bool {
	expr := x.File.Exprs[id]
	if expr.Op == opIndex {
		expr = x.File.Exprs[expr.Args[0]]
	}
	return expr.Op == opName || expr.Op == opSelect && x.File.Exprs[expr.Args[0]].Op == opName
}

func (x *extractor) apply(op uint8, n int32, operand code.ExprID, args []code.ExprID) code.ExprID {
	if operand == 0 {
		return 0
	}
	if !x.mayBeGeneric(operand) {
		return x.Derive(op, 0, operand)
	}
	return x.Expr(op, "", n, append([]code.ExprID{operand}, args...)...)
}

func (x *extractor) index(operand ast.Expr, indices []ast.Expr, relation code.Relation) code.ExprID {
	return x.apply(opIndex, 0, x.summarise(operand, relation), x.valuesOf(indices))
}

func (x *extractor) call(e *ast.CallExpr) code.ExprID {
	callee := x.summarise(e.Fun, code.Calls)
	x.declareCallback(e)
	args := x.valuesOf(e.Args)
	if ident, ok := e.Fun.(*ast.Ident); ok && len(args) > 0 && !x.isBound(ident.Name) && !x.topLevel[ident.Name] {
		switch ident.Name {
		case "make":
			return x.valueOfType(args[0])
		case "append":
			return args[0]
		}
	}
	if e.Ellipsis.IsValid() {
		return x.apply(opCall, 1, callee, args)
	}
	return x.apply(opCall, 0, callee, args)
}

// binary walks a chain of operators in a loop, as generated code joins
// thousands of strings in one.
func (x *extractor) binary(e *ast.BinaryExpr) code.ExprID {
	var chain []*ast.BinaryExpr
	for ok := true; ok; e, ok = e.X.(*ast.BinaryExpr) {
		chain = append(chain, e)
	}
	result := x.value(chain[len(chain)-1].X)
	for _, link := range slices.Backward(chain) {
		switch right := x.value(link.Y); {
		case link.Op.Precedence() <= token.EQL.Precedence():
			result = 0
		case link.Op != token.SHL && link.Op != token.SHR:
			result = x.Join(opEither, result, right)
		}
	}
	return result
}

// literal takes the type that a literal has when it names none.
func (x *extractor) literal(e *ast.CompositeLit, t code.ExprID) code.ExprID {
	if e.Type != nil {
		t = x.summarise(e.Type, code.Calls)
	}
	op := x.File.Exprs[t].Op
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && op != opMap && op != opList {
				x.key(key, t)
			} else {
				x.element(pair.Key, opRange, t)
			}
			// The rows of a table, which name no type, hold data and not handlers.
			if element = pair.Value; e.Type != nil {
				x.declareField(pair)
			}
		}
		x.element(element, opElement, t)
	}
	return x.valueOfType(t)
}

// key records a name that is a field if the type turns out to be a struct, and
// a value otherwise.
func (x *extractor) key(key *ast.Ident, t code.ExprID) {
	switch {
	case t == 0:
	case x.isBound(key.Name) || x.isPredeclared(key.Name):
		x.refer(key, x.Expr(opKey, key.Name, 1, t), code.Defines)
	default:
		x.noteFree(key)
		x.refer(key, x.Expr(opKey, key.Name, 0, t), code.Defines)
	}
}

func (x *extractor) element(expr ast.Expr, op uint8, container code.ExprID) {
	if inner, ok := expr.(*ast.CompositeLit); !ok || inner.Type != nil {
		x.value(expr)
	} else if x.descend() {
		x.literal(inner, x.Derive(op, 0, container))
		x.ascend()
	}
}

func (x *extractor) closure(e *ast.FuncLit) code.ExprID {
	host, from := x.host, x.from
	x.host = nil
	params, results := x.parameters(e.Type.Params), x.parameters(e.Type.Results)
	if unit := x.units[e]; unit != nil {
		x.from, unit.Params, unit.Type = unit, params, x.resultType(results)
	}
	x.body(e.Body, params, results)
	x.host, x.from = host, from
	return x.valueOfType(x.funcType(params, results))
}

func (x *extractor) parameters(list *ast.FieldList) []code.Param {
	if list == nil {
		return nil
	}
	var params []code.Param
	for _, field := range list.List {
		t := x.value(field.Type)
		if len(field.Names) == 0 {
			params = append(params, code.Param{Type: t})
		}
		for _, name := range field.Names {
			params = append(params, code.Param{Name: name.Name, Type: t})
		}
	}
	return params
}

func typesOf(params []code.Param) []code.ExprID {
	types := make([]code.ExprID, len(params), len(params)+1)
	for i, param := range params {
		types[i] = param.Type
	}
	return types
}

func (x *extractor) resultType(results []code.Param) code.ExprID {
	switch len(results) {
	case 0:
		return 0
	case 1:
		return results[0].Type
	}
	return x.Expr(opTuple, "", 0, typesOf(results)...)
}

func (x *extractor) funcType(params, results []code.Param) code.ExprID {
	return x.Expr(opFunc, "", 0, append(typesOf(params), x.resultType(results))...)
}
