package golang

import (
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

var codeLayout = lang.Layout{
	Indent: "\t", Gap: "\n\n", OrderFree: true, Raise: `panic("not implemented")`,
	Definitions: []lang.Frame{{Before: anyPackage}},
	Statements:  lang.Frame{Before: anyPackage + "func " + lang.FrameName + "() "},
	Format:      formatted, ReceiverName: receiverName, MakeRoom: withImportGroup, Opening: packageClause,
	ChangesContract: func(target, other string) bool { return results(target) != results(other) },
	// Formatting a declaration alone undoes its alignment with its former neighbours.
	Adapt: func(definition string, _ bool) string { return formatted(definition) },
}

var importSyntax = lang.ImportSyntax{
	Line: func(_ *code.File, _ string, imp code.Import) string { return "import " + specText(imp) },
	Group: func(imp code.Import) int {
		if isStandard(imp.Module) {
			return 0
		}
		return 1
	},
	Library: func(importPath string) string {
		elements := strings.Split(importPath, "/")
		return strings.Join(elements[:min(len(elements), 3)], "/") // As in github.com/owner/name.
	},
	IsStandard: isStandard, WellKnown: wellKnownImport, UnusedFail: true,
}

func formatted(text string) string {
	if tidy, err := format.Source([]byte(text)); err == nil {
		return string(tidy)
	}
	return text
}

// results spells a signature's result types.
func results(signature string) (spelled string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", anyPackage+signature, parser.SkipObjectResolution)
	if err != nil || len(file.Decls) == 0 {
		return ""
	}
	if function, ok := file.Decls[0].(*ast.FuncDecl); ok && function.Type.Results != nil {
		for _, field := range function.Type.Results.List {
			start, end := int(field.Type.Pos())-1-len(anyPackage), int(field.Type.End())-1-len(anyPackage)
			spelled += strings.Repeat(signature[start:end]+",", max(len(field.Names), 1))
		}
	}
	return strings.ReplaceAll(spelled, "interface{}", "any")
}

func receiverName(method *code.Entity) string {
	rest, isMethod := strings.CutPrefix(method.Signature, "func (")
	receiver, _, _ := strings.Cut(rest, ")")
	if name, _, isNamed := strings.Cut(receiver, " "); isMethod && isNamed {
		return name
	}
	return ""
}

// withImportGroup puts a file's only import in brackets, where the next one can join it.
func withImportGroup(text string, e *code.Entity) string {
	imports := readOutline("", text).Imports
	if e.Index != 0 || len(imports) != 1 || imports[0].InGroup {
		return text
	}
	start, end := imports[0].Start, lang.LineEnd(text, imports[0].End)
	if rest := strings.TrimSpace(text[imports[0].End:end]); rest != "" && !strings.HasPrefix(rest, "//") {
		return text
	}
	return text[:start] + "import (\n\t" + strings.TrimSpace(text[start+len("import"):end]) + "\n)" + text[end:]
}

func packageClause(filePath string, relatives []*code.File, written *code.File) string {
	var ofTests string
	for _, sibling := range relatives {
		switch {
		case path.Dir(sibling.Path) != path.Dir(filePath) || sibling.Package == "" || readBuild(sibling).ignored:
		case !isTestFile(sibling.Path):
			return "package " + sibling.Package
		default:
			ofTests = strings.TrimSuffix(sibling.Package, "_test")
		}
	}
	fromFolder := assumedName(path.Dir(filePath))
	if !token.IsIdentifier(fromFolder) || path.Base(filePath) == "main.go" {
		fromFolder = "main"
	}
	// A model calls its package main for the sake of its demo.
	if written.Package == "main" && path.Base(filePath) != "main.go" && len(written.Entities) > 2 {
		return "package " + cmp.Or(ofTests, fromFolder)
	}
	return "package " + cmp.Or(ofTests, written.Package, fromFolder)
}
