package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"featlens/internal/code"
)

func (x *extractor) isBound(name string) bool {
	_, found := x.locals.Find(name)
	return found
}

func (x *extractor) bind(target ast.Expr, expr code.ExprID) {
	if ident, ok := target.(*ast.Ident); ok {
		x.bindName(ident.Name, expr)
	}
}

func (x *extractor) bindName(name string, expr code.ExprID) {
	if name != "" && name != "_" {
		x.locals.Bind(name, expr)
	}
}

// A block holds the names that it declares. Naming one of them again in a short
// declaration assigns to it, and leaves its type alone.
type block map[string]bool

func (x *extractor) body(body *ast.BlockStmt, paramLists ...[]code.Param) {
	if body == nil {
		return
	}
	defer x.locals.Leave(x.locals.Mark())
	declared := block{}
	for _, params := range paramLists {
		for _, param := range params {
			x.bindName(param.Name, x.valueOfType(param.Type))
			declared[param.Name] = true
		}
	}
	for _, statement := range body.List {
		x.statement(statement, declared)
	}
}

func (x *extractor) block(statements ...ast.Stmt) {
	defer x.locals.Leave(x.locals.Mark())
	declared := block{}
	for _, statement := range statements {
		x.statement(statement, declared)
	}
}

func (x *extractor) statement(statement ast.Stmt, declared block) {
	if statement == nil || !x.descend() {
		return
	}
	defer x.ascend()
	switch s := statement.(type) {
	case *ast.ExprStmt:
		x.value(s.X)
	case *ast.AssignStmt:
		x.assign(s, declared)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			x.localGroup(decl, declared)
		}
	case *ast.ReturnStmt:
		x.valuesOf(s.Results)
	case *ast.IncDecStmt:
		x.summarise(s.X, code.Defines)
	case *ast.SendStmt:
		x.value(s.Chan)
		x.value(s.Value)
	case *ast.GoStmt:
		x.value(s.Call)
	case *ast.DeferStmt:
		x.value(s.Call)
	case *ast.LabeledStmt:
		x.statement(s.Stmt, declared)
	case *ast.BlockStmt:
		x.block(s.List...)
	case *ast.SelectStmt:
		x.block(s.Body.List...)
	case *ast.CaseClause:
		x.valuesOf(s.List)
		x.block(s.Body...)
	case *ast.CommClause:
		x.block(append([]ast.Stmt{s.Comm}, s.Body...)...)
	default:
		x.compound(statement)
	}
}

// compound reads the statements whose heads can declare names.
func (x *extractor) compound(statement ast.Stmt) {
	defer x.locals.Leave(x.locals.Mark())
	switch s := statement.(type) {
	case *ast.IfStmt:
		x.statement(s.Init, block{})
		x.value(s.Cond)
		x.block(s.Body.List...)
		x.block(s.Else)
	case *ast.ForStmt:
		x.statement(s.Init, block{})
		x.value(s.Cond)
		x.block(s.Post, s.Body)
	case *ast.RangeStmt:
		operand := x.value(s.X)
		for i, variable := range []ast.Expr{s.Key, s.Value} {
			if s.Tok == token.DEFINE {
				x.bind(variable, x.Derive(opRange, int32(i), operand))
			} else {
				x.summarise(variable, code.Defines)
			}
		}
		x.block(s.Body.List...)
	case *ast.SwitchStmt:
		x.statement(s.Init, block{})
		x.value(s.Tag)
		x.block(s.Body.List...)
	case *ast.TypeSwitchStmt:
		x.statement(s.Init, block{})
		x.typeSwitch(s)
	}
}

func (x *extractor) typeSwitch(s *ast.TypeSwitchStmt) {
	var variable ast.Expr
	var operand code.ExprID
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		variable, operand = assign.Lhs[0], x.value(assign.Rhs[0])
	} else {
		x.block(s.Assign)
	}
	for _, statement := range s.Body.List {
		clause, ok := statement.(*ast.CaseClause)
		if !ok {
			continue
		}
		narrowed := operand
		if types := x.valuesOf(clause.List); len(types) == 1 && !isNil(clause.List[0]) {
			narrowed = x.valueOfType(types[0])
		}
		mark := x.locals.Mark()
		x.bind(variable, narrowed)
		x.block(clause.Body...)
		x.locals.Leave(mark)
	}
}

func isNil(expr ast.Expr) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == "nil"
}

func (x *extractor) assign(s *ast.AssignStmt, declared block) {
	if s.Tok != token.DEFINE {
		for _, target := range s.Lhs {
			x.summarise(target, code.Defines)
		}
		x.valuesOf(s.Rhs)
		return
	}
	for i, value := range x.spread(s.Rhs, len(s.Lhs)) {
		if ident, ok := s.Lhs[i].(*ast.Ident); ok && !declared[ident.Name] {
			x.bind(ident, value)
			declared[ident.Name] = true
		}
	}
}

// spread returns one value for each of count variables.
func (x *extractor) spread(exprs []ast.Expr, count int) []code.ExprID {
	values := x.valuesOf(exprs)
	if len(values) == count {
		return values
	}
	spread := make([]code.ExprID, count)
	if len(values) == 1 {
		for i := range spread {
			spread[i] = x.Derive(opResult, int32(i), values[0])
		}
	}
	return spread
}

func (x *extractor) localGroup(decl *ast.GenDecl, declared block) {
	var values []code.ExprID
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			x.localType(spec)
		case *ast.ValueSpec:
			if decl.Tok == token.VAR || len(spec.Values) > 0 || len(values) != len(spec.Names) {
				values = x.spread(spec.Values, len(spec.Names))
			}
			if spec.Type != nil {
				values = slices.Repeat([]code.ExprID{x.valueOfType(x.value(spec.Type))}, len(spec.Names))
			}
			for i, name := range spec.Names {
				x.bind(name, values[i])
				declared[name.Name] = true
			}
		}
	}
}

// localType replaces a type's name by its definition, within which the name
// itself and any type parameters are unknown.
func (x *extractor) localType(spec *ast.TypeSpec) {
	mark := x.locals.Mark()
	x.bind(spec.Name, 0)
	if spec.TypeParams != nil {
		for _, field := range spec.TypeParams.List {
			for _, name := range field.Names {
				x.bind(name, 0)
			}
		}
		x.parameters(spec.TypeParams)
	}
	t := x.value(spec.Type)
	x.locals.Leave(mark)
	x.bind(spec.Name, t)
}
