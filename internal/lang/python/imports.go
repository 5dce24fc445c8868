package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// importsOf lists what an import statement binds.
func importsOf(statement syntax.Node) []code.Import {
	from := strings.Join(strings.Fields(statement.Field("module_name").Text()), "")
	if statement.OfKind("wildcard_import").Exists() {
		return []code.Import{{Module: from, Name: "*"}}
	}
	var imports []code.Import
	for child := range statement.Children() {
		if child.FieldName() != "name" {
			continue
		}
		name, local := child.Text(), child.Text()
		if child.Kind() == "aliased_import" {
			name, local = child.Field("name").Text(), child.Field("alias").Text()
		}
		top, _, isDotted := strings.Cut(local, ".")
		switch {
		case from != "":
			imports = append(imports, code.Import{Module: from, Name: name, Local: local})
		case isDotted:
			imports = append(imports, code.Import{Module: top, Local: top}, code.Import{Module: name, Local: top, Flags: importDotted})
		default:
			imports = append(imports, code.Import{Module: name, Local: local})
		}
	}
	return imports
}

func (s *scope) importStatement(node syntax.Node) {
	imports := importsOf(node)
	if s.atTop {
		s.File.Imports = append(s.File.Imports, imports...)
	}
	for _, imported := range imports {
		if s.guarded {
			s.Uncheck(imported.Local)
		}
		if s.atTop || imported.Flags&importDotted != 0 || imported.Name == "*" {
			continue
		}
		held := s.Expr(resolve.OpModule, imported.Module, 0)
		if imported.Name != "" {
			held = s.Expr(resolve.OpMember, imported.Name, 1, held)
		}
		s.locals[imported.Local] = held
	}
}

// export counts the names in __all__ as used.
func (s *scope) export(names syntax.Node) {
	for node := range names.Descendants() {
		if node.Kind() == "string_content" {
			s.used[node.Text()], s.exported = true, append(s.exported, node.Text())
		}
	}
	s.computesExports = s.computesExports || names.Kind() != "list" && names.Kind() != "tuple"
	for item := range names.Children() {
		s.computesExports = s.computesExports || item.Kind() != "string"
	}
}

// noteExports records __all__, if literals alone make it.
func (x *extractor) noteExports() {
	isChanged := func(e code.Expr) bool { return e.Op == resolve.OpMember && x.File.Exprs[e.Args[0]].Name == "__all__" }
	if x.exported != nil && !x.computesExports && !slices.ContainsFunc(x.File.Exprs, isChanged) {
		x.File.Module().Extra = x.Expr(opExports, " "+strings.Join(x.exported, " ")+" ", 0)
	}
}

func (x *extractor) markUnusedImports() {
	// paths holds "a.b" for each a.b that the code reads.
	paths := map[string]bool{}
	for _, imported := range x.File.Imports {
		if imported.Flags&importDotted != 0 {
			paths[imported.Module] = false
		}
	}
	if len(paths) > 0 {
		spelled := make([]string, len(x.File.Exprs))
		for id, expr := range x.File.Exprs {
			if expr.Op == resolve.OpGlobal {
				spelled[id] = expr.Name
			} else if expr.Op == resolve.OpMember && spelled[expr.Args[0]] != "" {
				spelled[id] = spelled[expr.Args[0]] + "." + expr.Name
				paths[spelled[id]] = true
			}
		}
	}
	for i := range x.File.Imports {
		imported := &x.File.Imports[i]
		imported.Unused = imported.Name != "*" && !x.used[imported.Local] || imported.Flags&importDotted != 0 && !paths[imported.Module]
	}
}
