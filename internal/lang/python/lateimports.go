package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
)

// ImportLate moves imports from the top of the file into the functions that use
// them, which is how Python code breaks a cycle of imports. An import stays if
// anything outside a function's block needs it.
func (editor) ImportLate(text []byte, lines []string) []byte {
	source := string(text)
	file, err := extractFacts("edited.py", text)
	if err != nil {
		return text
	}
	for _, wanted := range parseImports(strings.Join(lines, "\n")) {
		i := slices.IndexFunc(file.Imports, func(imported code.Import) bool { return imported.Local == wanted.Local })
		if i >= 0 {
			source = importLate(source, file.Imports[i])
		}
	}
	return []byte(source)
}

func importLate(source string, imported code.Import) string {
	var edits []edit
	var function, served *statement
	statements, removed := statementsOf(source), false
	for i, s := range statements {
		if function != nil && width(s.indent) <= width(function.indent) {
			function = nil
		}
		switch {
		case !wordsIn(s.code)[imported.Local] || function != nil && function == served:
		case function != nil:
			b := bodyAt(source, function.start, len(source))
			if b.inline {
				return source
			}
			edits, served = append(edits, edit{b.start, b.start, b.indent + spell(imported) + "\n\n"}), function
		case s.isImport() && s.indent == "" && !removed:
			edits, removed = append(edits, withoutImport(source, s, imported)), true
		default:
			return source
		}
		if _, how := s.defines(); how == "def" && function == nil {
			function = &statements[i]
		}
	}
	if !removed {
		return source
	}
	return apply(source, edits...)
}

// withoutImport takes back an importEdit.
func withoutImport(source string, s statement, imported code.Import) edit {
	if from, names, _ := strings.Cut(s.code, " import "); s.code != spell(imported) {
		_, name, _ := strings.Cut(spell(imported), " import ")
		kept := slices.DeleteFunc(strings.Split(names, ", "), func(other string) bool { return other == name })
		return edit{s.start, s.start + len(s.code), from + " import " + strings.Join(kept, ", ")}
	}
	rest := strings.TrimLeft(source[s.end:], "\n")
	switch {
	case !strings.HasPrefix(source[s.end:], "\n\n"):
		return edit{s.start, min(s.end+1, len(source)), ""}
	case s.start == 0:
		return edit{0, len(source) - len(rest), ""}
	}
	return edit{len(strings.TrimRight(source[:s.start], "\n")), s.end, ""}
}
