package java

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

var codeLayout = lang.Layout{
	Indent: "    ", Gap: "\n\n", OrderFree: true, MovableLiterals: true, Raise: "throw new UnsupportedOperationException();",
	Definitions: []lang.Frame{{Before: "class " + lang.FrameName + " {\n", After: "\n}"}},
	// A constructor allows all that a method does, and super(...) too.
	Statements: lang.Frame{Before: "class " + lang.FrameName + " { " + lang.FrameName + "() ", After: "\n}"},
	ChangesContract: func(target, other string) bool {
		return strings.Contains(other, ") throws ") && !strings.Contains(target, ") throws ")
	},
	Adapt: adapted, MakeRoom: withRoom, Opening: packageDeclaration,
}

var importSyntax = lang.ImportSyntax{
	Line:  func(_ *code.File, _ string, imported code.Import) string { return importLine(imported) },
	Group: func(imported code.Import) int { return -int(imported.Flags & importStatic) },
	Library: func(pkg string) string {
		parts := strings.Split(pkg, ".")
		return strings.Join(parts[:min(len(parts), 2)], ".") // As in org.apache.
	},
	IsStandard: func(pkg string) bool { return strings.HasPrefix(pkg, "java.") || strings.HasPrefix(pkg, "javax.") },
	WellKnown: func(name, _ string) string {
		if pkg := jdkPackage(name); pkg != "" && pkg != "java.lang" {
			return importLine(code.Import{Module: pkg, Name: name})
		}
		return ""
	},
}

func importLine(imported code.Import) string {
	if imported.Flags&importModule != 0 {
		return "import module " + imported.Module + ";"
	}
	if imported.Flags&importStatic != 0 {
		return "import static " + imported.Module + "." + imported.Name + ";"
	}
	return "import " + imported.Module + "." + imported.Name + ";"
}

// adapted drops the modifiers that a second class at the top of a file can't have.
func adapted(definition string, inClass bool) string {
	if inClass {
		return definition
	}
	return regexp.MustCompile(`(?m)^((public|protected|private|static) )+`).ReplaceAllString(definition, "")
}

// withRoom makes an abstract method a concrete one, and ends an enum's constants.
func withRoom(text string, e *code.Entity) string {
	x, err := outline([]byte(text))
	if err != nil || e.Index == 0 {
		return text
	}
	n := x.declarations[e.Index].node
	body, modifiers := n.Field("body"), n.OfKind("modifiers")
	if e.Is(flagEnum) && !body.OfKind("enum_body_declarations").Exists() {
		end := body.Start() + 1
		for part := range body.All() {
			if part.Kind() == "enum_constant" || part.Kind() == "," {
				end = part.End()
			}
		}
		return text[:end] + ";" + text[end:]
	}
	if body.Exists() {
		return text
	}
	if e.Enclosing().Kind == code.Type && !e.Is(code.Static|flagPrivate) && !modifiers.OfKind("default").Exists() {
		first := cmp.Or(n.Field("type_parameters"), n.Field("type"))
		text = text[:first.Start()] + "default " + text[first.Start():]
	}
	if keyword := cmp.Or(modifiers.OfKind("abstract"), modifiers.OfKind("native")); keyword.Exists() {
		text = text[:keyword.Start()] + strings.TrimLeft(text[keyword.End():], " \t\n")
	}
	return text
}

func packageDeclaration(filePath string, relatives []*code.File, written *code.File) string {
	pkg := written.Package
	if set := sourceSet(filePath); set != "" {
		_, folder, _ := strings.Cut("/"+path.Dir(filePath)+"/", "/src/"+set+"/java/")
		pkg = strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", ".")
	}
	for _, relative := range slices.Backward(relatives) {
		root := strings.TrimSuffix(folderOf(relative.Path), packageFolder(relative.Package))
		below, isBelow := strings.CutPrefix(folderOf(filePath), root)
		if relative.Package != "" && folderOf(relative.Path) == folderOf(filePath) {
			pkg = relative.Package
		} else if isBelow && sourceSet(filePath) == "" && spells(relative.Path, packageFolder(relative.Package)) {
			pkg = strings.ReplaceAll(below, "/", ".")
		}
	}
	if pkg == "" {
		return ""
	}
	return "package " + pkg + ";"
}

func readOutline(_, text string) (o lang.Outline) {
	root, _, err := parseValid([]byte(text))
	if err != nil {
		return o
	}
	o.Comments, o.Literals = root.Spans("line_comment", "block_comment"), root.Spans("string_literal")
	for n := range root.Descendants() {
		for statement := range n.Children() {
			if kind := statement.Kind(); n.Kind() != "ERROR" && (kind == "import_declaration" || kind == "package_declaration") {
				o.Faults = append(o.Faults, lang.Fault{Line: statement.Line(), Message: "an import stands inside a class"})
			}
		}
	}
	for n := range root.Children() {
		if imported, ok := importOf(n); n.Kind() == "import_declaration" && ok && !n.HasError() {
			o.Imports = append(o.Imports, lang.ImportStatement{Span: n.Span(), Binds: []code.Import{imported}})
		} else if n.Kind() == "package_declaration" && !n.HasError() {
			o.Head = n.End()
		}
	}
	return o
}
