package java

import (
	"bytes"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// WellKnownImport implements lang.Editor.
func (editor) WellKnownImport(name string) string {
	switch pkg := jdkPackage(name); pkg {
	case "", "java.lang":
		return ""
	default:
		return "import " + pkg + "." + name + ";"
	}
}

func importLine(imported code.Import) string {
	if imported.Flags&importStatic != 0 {
		return "import static " + imported.Module + "." + imported.Name + ";"
	}
	return "import " + imported.Module + "." + imported.Name + ";"
}

func parseImport(line string) (imported code.Import, ok bool) {
	root, err := parser().Parse([]byte(line))
	if err != nil || root.HasError() || root.First().Kind() != "import_declaration" {
		return imported, false
	}
	return importOf(root.First())
}

// rivalImport returns the file's import of another class with the same simple name.
func rivalImport(file *code.File, line string) string {
	wanted, _ := parseImport(line)
	for _, own := range file.Imports {
		if own.Local != "" && own.Local == wanted.Local && own.Module != wanted.Module && (own.Flags|wanted.Flags)&importStatic == 0 {
			return importLine(own)
		}
	}
	return ""
}

// AddImports implements lang.Editor.
func (editor) AddImports(_ string, text []byte, lines []string) []byte {
	for _, line := range lines {
		wanted, ok := parseImport(line)
		x, err := outline(text)
		if !ok || err != nil || rivalImport(x.File, line) != "" || slices.ContainsFunc(x.File.Imports, func(own code.Import) bool {
			return own.Module == wanted.Module && own.Flags == wanted.Flags && (own.Name == wanted.Name || own.Name == "*")
		}) {
			continue
		}
		text = applyEdits(text, x.placeImport(text, wanted))
	}
	return text
}

// placeImport puts an import in order among those that are most like it, which
// keeps whatever groups the file has.
func (x *extractor) placeImport(text []byte, wanted code.Import) edit {
	line := importLine(wanted)
	before := func(n syntax.Node, gap string) edit { return edit{n.Start(), n.Start(), line + gap} }
	after := func(n syntax.Node, gap string) edit {
		end := n.End()
		if rest := text[end:lineEnd(text, end)]; len(bytes.TrimSpace(codeOnly(rest))) == 0 {
			end += len(rest)
		}
		return edit{end, end, gap + line}
	}
	var all, alike []syntax.Node
	likeness := 0
	for n := range x.root.Children() {
		own, ok := importOf(n)
		if n.Kind() != "import_declaration" || !ok {
			continue
		}
		all = append(all, n)
		shared := resolve.SharedFolders(packageFolder(own.Module)+"/", packageFolder(wanted.Module)+"/")
		if own.Flags != wanted.Flags || shared < likeness {
			continue
		}
		if shared > likeness {
			alike, likeness = nil, shared
		}
		alike = append(alike, n)
	}
	next := slices.IndexFunc(alike, func(n syntax.Node) bool { return strings.TrimSuffix(n.Text(), ";") > strings.TrimSuffix(line, ";") })
	switch pkg := x.root.OfKind("package_declaration"); {
	case next >= 0:
		return before(alike[next], "\n")
	case len(alike) > 0:
		return after(alike[len(alike)-1], "\n")
	case len(all) > 0 && wanted.Flags&importStatic != 0:
		return before(all[0], "\n\n")
	case len(all) > 0:
		return after(all[len(all)-1], "\n\n")
	case pkg.Exists():
		return after(pkg, "\n\n")
	case len(x.declarations) == 1:
		return edit{0, 0, line + "\n"}
	}
	// A licence stays on top, and the first definition keeps its documentation.
	first := x.declarations[1]
	_, start := documentation(first)
	for _, comment := range first.comments {
		if comment.Line() >= start {
			return before(comment, "\n\n")
		}
	}
	return before(first.node, "\n\n")
}
