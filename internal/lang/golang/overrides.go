package golang

import (
	"go/ast"
	"go/parser"
	"slices"
	"strings"

	"featlens/internal/code"
)

func isInterface(t *code.Entity) bool { return strings.HasSuffix(t.Signature, " interface") }

// Overrides implements lang.Linker. The facts drop pointers and the types of other modules,
// so the signatures are compared as they are spelled, and the repository's types by identity.
func (l *linker) Overrides(member, base *code.Entity) bool {
	if member.Kind != code.Method || base.Kind != code.Method || len(member.Params) != len(base.Params) ||
		base.Is(code.Private) && !l.samePackage(member.File, base.File) {
		return false
	}
	own, theirs := l.shapeOf(member), l.shapeOf(base)
	ownTypes, theirTypes := append(l.ParamTypes(member), l.Types(member)...), append(l.ParamTypes(base), l.Types(base)...)
	// An alias or a type parameter may stand for any spelling.
	isAlias := func(t *code.Entity) bool { return t.Is(flagAlias) }
	isGeneric := l.Owner(member).Is(flagGeneric) || l.Owner(base).Is(flagGeneric)
	if isGeneric || slices.ContainsFunc(slices.Concat(ownTypes, theirTypes), isAlias) {
		return len(own) == len(theirs)
	}
	return slices.Equal(own, theirs) && slices.Equal(ownTypes, theirTypes)
}

// Selects implements lang.Linker.
func (l *linker) Selects(_, _ *code.Entity) bool { return true }

func (l *linker) shapeOf(method *code.Entity) []string {
	return l.shapes.Get(method, func() []string { return signatureShape(method) })
}

// signatureShape spells the type of each parameter and then of each result. It is empty if the signature doesn't parse.
func signatureShape(method *code.Entity) []string {
	signature := method.Signature
	if method.Receiver != "" {
		_, signature, _ = strings.Cut(signature, ")")
	}
	parsed, _ := parser.ParseExpr("func" + strings.TrimPrefix(strings.TrimSpace(signature), method.Name))
	function, _ := parsed.(*ast.FuncType)
	if function == nil {
		return nil
	}
	return append(spellFields(function.Params), spellFields(function.Results)...)
}

func spellFields(list *ast.FieldList) (spelled []string) {
	for i := 0; list != nil && i < len(list.List); i++ {
		spelled = append(spelled, slices.Repeat([]string{spellType(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
	}
	return spelled
}

// spellType leaves out what may differ between identical types: qualifiers, the names of parameters, and the predeclared aliases.
func spellType(t ast.Expr) string {
	var out strings.Builder
	ast.Inspect(t, func(n ast.Node) bool {
		word, goesOn := "", true
		switch n := n.(type) {
		case *ast.Ident:
			if word = predeclaredAliases[n.Name]; word == "" {
				word = n.Name
			}
		case *ast.SelectorExpr:
			word, goesOn = n.Sel.Name, false
		case *ast.BasicLit:
			word = n.Value
		case *ast.FuncType:
			word, goesOn = "func("+strings.Join(spellFields(n.Params), ",")+")("+strings.Join(spellFields(n.Results), ",")+")", false
		case *ast.StarExpr:
			word = "*"
		case *ast.Ellipsis:
			word = "..."
		case *ast.ArrayType:
			word = "[]"
		case *ast.MapType:
			word = "map"
		case *ast.ChanType:
			word = "chan" + strings.Repeat("<", int(n.Dir))
		case *ast.InterfaceType:
			word = "interface"
		case *ast.StructType:
			word = "struct"
		default:
			return true
		}
		out.WriteString(word + " ")
		return goesOn
	})
	return out.String()
}

var predeclaredAliases = map[string]string{"any": "interface", "byte": "uint8", "rune": "int32"}
