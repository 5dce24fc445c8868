package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
)

// longestImport is the width up to which a name joins an existing import.
const longestImport = 79

// AddImports implements lang.Editor.
func (editor) AddImports(_ string, text []byte, lines []string) []byte {
	source := string(text)
	var imports []code.Import
	for _, imported := range parseImports(strings.Join(lines, "\n")) {
		imports = append(imports, asUsed(imported, source)...)
	}
	return []byte(addImports(source, imports))
}

// parseImports returns one import for each name that the statements bind.
func parseImports(statements string) []code.Import {
	if statements == "" {
		return nil
	}
	root, err := pythonGrammar().Parse([]byte(statements + "\n"))
	if err != nil {
		return nil
	}
	var imports []code.Import
	for node := range root.Children() {
		if kind := node.Kind(); node.HasError() || kind != "import_statement" && kind != "import_from_statement" {
			continue
		}
		for _, imported := range importsOf(node) {
			if imported.Flags&importDotted != 0 {
				imports = imports[:len(imports)-1] // Its package comes with it.
			}
			imports = append(imports, imported)
		}
	}
	return imports
}

func spell(imported code.Import) string {
	line, bound := "import "+imported.Module, imported.Module
	if imported.Name != "" {
		line, bound = "from "+imported.Module+" import "+imported.Name, imported.Name
	}
	if imported.Local != bound && imported.Local != "" && imported.Flags&importDotted == 0 {
		line += " as " + imported.Local
	}
	return line
}

func addImports(source string, imports []code.Import) string {
	if len(imports) == 0 {
		return source
	}
	file, err := extractFacts("edited.py", []byte(source))
	if err != nil {
		return source
	}
	present := file.Imports
	for _, imported := range imports {
		// A second binding of a name would change what the file's other code means.
		if !slices.ContainsFunc(present, func(old code.Import) bool {
			isSubmodule := imported.Flags&importDotted != 0 && old.Name == "" && topPackage(old.Module) == old.Local
			return old.Local == imported.Local && (old.Module == imported.Module || !isSubmodule && old.Name != "*")
		}) {
			source, present = apply(source, importEdit(source, imported)), append(present, imported)
		}
	}
	return source
}

func topPackage(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}

func importedModule(s statement) string {
	return strings.TrimSuffix(append(strings.Fields(s.code), "")[1], ",")
}

// groupOf orders imports as PEP 8 does.
func groupOf(module string) int {
	switch {
	case module == "__future__":
		return 0
	case isStandardModule(topPackage(module)):
		return 1
	}
	return 2
}

// importEdit places an import beside those most like it.
func importEdit(source string, imported code.Import) edit {
	statements := statementsOf(source)
	line, group := spell(imported), groupOf(imported.Module)
	var earlier, peers, kin []statement
	for _, s := range statements {
		if _, how := s.defines(); how == "def" || how == "class" {
			break
		}
		if s.indent != "" || !s.isImport() {
			continue
		}
		switch module := importedModule(s); {
		case groupOf(module) < group:
			earlier = append(earlier, s)
		case groupOf(module) > group:
		case group == 1 || topPackage(module) == topPackage(imported.Module):
			kin = append(kin, s)
		default:
			peers = append(peers, s)
		}
	}
	switch {
	case len(kin) > 0:
		return amongKin(source, kin, line)
	case len(peers) > 0:
		return after(peers[len(peers)-1], "\n"+line)
	case len(earlier) > 0:
		return after(earlier[len(earlier)-1], "\n\n"+line)
	case len(statements) > 0 && statements[0].isString():
		return after(statements[0], "\n\n"+line)
	case len(statements) == 0 && strings.TrimSpace(source) == "":
		return edit{0, 0, line + "\n"}
	case len(statements) == 0:
		end := len(strings.TrimRight(source, "\n"))
		return edit{end, end, "\n" + line}
	}
	gap := "\n\n"
	if _, how := statements[0].defines(); how == "def" || how == "class" || statements[0].isDecorator() {
		gap = "\n\n\n"
	}
	start := aboveComments(source, statements[0].start)
	return edit{start, start, line + gap}
}

func after(s statement, text string) edit { return edit{s.end, s.end, text} }

// amongKin joins a short import from the same module, or else keeps the order of
// plain imports first and modules by name.
func amongKin(source string, kin []statement, line string) edit {
	added := statementAt(line, 0)
	from, name, isFrom := strings.Cut(line, " import ")
	// A file that repeats a module's name wants a line for each import.
	oneEach := false
	for i := 1; i < len(kin); i++ {
		oneEach = oneEach || importedModule(kin[i]) == importedModule(kin[i-1])
	}
	for _, s := range kin {
		names, isSame := strings.CutPrefix(source[s.start:s.end], from+" import ")
		if isFrom && isSame && !oneEach && !strings.ContainsAny(names+name, "(#;*\\") && len(s.code+", "+name) <= longestImport {
			listed := strings.Split(names, ", ")
			wasSorted := slices.IsSorted(listed)
			if listed = append(listed, name); wasSorted {
				slices.Sort(listed)
			}
			return edit{s.end - len(names), s.end, strings.Join(listed, ", ")}
		}
	}
	for _, s := range slices.Backward(kin) {
		if s.keyword() == added.keyword() && s.code <= line || s.keyword() == "import" && isFrom {
			return after(s, "\n"+line)
		}
	}
	return edit{kin[0].start, kin[0].start, line + "\n"}
}
