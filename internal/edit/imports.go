package edit

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Import is one name to import, or a statement that can only be copied.
type Import struct {
	code.Import
	// Verbatim is the statement to copy, if it isn't empty.
	Verbatim string
}

func (s *Source) importsToCopy() (imports []Import) {
	for _, statement := range s.Imports {
		for _, bound := range statement.Binds {
			imports = append(imports, Import{Import: bound})
		}
		if len(statement.Binds) == 0 {
			imports = append(imports, Import{Verbatim: s.slice(statement.Span)})
		}
	}
	return imports
}

// ParseImports returns the imports in lines of the file's language.
func (s *Source) ParseImports(lines string) []Import {
	return (&Source{Text: lines, Outline: s.Language.Outline(s.codePath(), lines)}).importsToCopy()
}

// ImportLine returns the statement for an import, as the file would write it.
func (s *Source) ImportLine(imported Import) string {
	if imported.Verbatim != "" {
		return imported.Verbatim
	}
	return s.Language.Imports.Line(s.File, s.Text, imported.Import)
}

// Binding returns the file's import that binds the same name, or nil. Submodules of
// one package, as in "import os.path", all bind its name and don't count.
func (s *Source) Binding(imported code.Import) *code.Import {
	for i, own := range s.File.Imports {
		isPackage := func(i code.Import) bool { return i.Name == "" && i.Local == s.Language.Imports.Library(i.Module) }
		bindsNothing := own.Local == "" || own.Local == "_" || own.Name == "*"
		isBeside := own.Module != imported.Module && (bindsNothing || isPackage(own) && isPackage(imported))
		if own.Local == imported.Local && own.Scope == imported.Scope && own.Module != "" && !isBeside {
			return &s.File.Imports[i]
		}
	}
	return nil
}

// WithImport returns the file with an import among those most like it. A name that
// the file binds already keeps its meaning.
func (s *Spliced) WithImport(imported Import) (*Spliced, error) {
	source, typeOnly := s.Source, s.Language.Imports.TypeOnly
	imported.Scope = s.Function.Module().LocalName()
	var err error
	switch own := s.Binding(imported.Import); {
	case imported.Verbatim != "":
		if strings.Contains(squeezed(s.code), squeezed(imported.Verbatim)) {
			return s, nil
		}
	case own == nil:
		covers := func(own code.Import) bool {
			return own.Name == "*" && own.Module == imported.Module && own.Flags == imported.Flags && own.Scope == imported.Scope
		}
		if slices.ContainsFunc(s.File.Imports, covers) {
			return s, nil
		}
	case own.Module == imported.Module && own.Flags&^imported.Flags&typeOnly != 0:
		source, err = s.WithoutImports(func(other code.Import) bool { return other.Local == imported.Local })
	default:
		return s, nil
	}
	if err == nil {
		source, err = source.withRoomIn(source.File.Module())
	}
	if err != nil {
		return nil, err
	}
	return s.become(source.with(source.importEdit(imported)))
}

func (s *Spliced) become(source *Source, err error) (*Spliced, error) {
	if err != nil {
		return nil, err
	}
	return &Spliced{source, source.Twin(s.Function), s.Offered, s.Kept}, nil
}

// WithLocalImport returns the file with an import at the top of the function's body.
func (s *Spliced) WithLocalImport(imported Import) (*Spliced, error) {
	at := s.trimmed(s.inside(s.Function)).Start
	if !s.startsLine(at) {
		return s.WithImport(imported)
	}
	return s.become(s.with(insertion(at, s.ImportLine(imported)+"\n\n"+s.indentAt(at))))
}

// WithoutOrphans removes the imports whose last use went with the old body, and those
// that came unused, in a language where they would keep the file from compiling.
func (s *Spliced) WithoutOrphans(before *Source) (*Spliced, error) {
	if !s.Language.Imports.UnusedFail {
		return s, nil
	}
	return s.become(s.WithoutImports(func(imported code.Import) bool {
		// The outline calls an import unused only where it is sure. The facts go by the
		// usual name of its package, which is proof enough if the old body used that name.
		used, unused := imported, imported
		used.Unused, unused.Unused = false, true
		isNew := !slices.ContainsFunc(before.importsToCopy(), func(old Import) bool { return old.Import == unused })
		return imported.Unused && isNew || slices.Contains(before.File.Imports, used) && slices.Contains(s.File.Imports, unused)
	}))
}

// WithoutImports returns the file without some of its imports. Their comments stay.
func (s *Source) WithoutImports(isRemoved func(code.Import) bool) (*Source, error) {
	for _, statement := range slices.Backward(s.Imports) {
		if !slices.ContainsFunc(statement.Binds, isRemoved) {
			continue
		}
		var lines []string
		for _, bound := range slices.DeleteFunc(slices.Clone(statement.Binds), isRemoved) {
			lines = append(lines, s.ImportLine(Import{Import: bound}))
		}
		change := edit{statement.Span, strings.Join(lines, "\n"+s.indentAt(statement.Start))}
		if len(lines) == 0 {
			change = s.removal(statement)
		}
		fewer, err := s.with(change)
		if err != nil {
			return nil, err
		}
		return fewer.WithoutImports(isRemoved)
	}
	return s, nil
}

// removal takes out a statement with its line, and a blank line that would be left over.
func (s *Source) removal(statement lang.ImportStatement) edit {
	start, end := statement.Start, len(s.Text)-len(strings.TrimLeft(s.Text[statement.End:], "; \t"))
	if !s.startsLine(start) || !strings.HasPrefix(s.Text[end:], "\n") {
		return replacement(start, end, "")
	}
	start, end = lang.LineStart(s.Text, start), end+1
	above, below := s.Text[:start], s.Text[end:]
	switch isFirst := strings.HasSuffix(above, "(\n"); {
	case isFirst && strings.HasPrefix(below, ")") && !strings.Contains(above[lang.LineStart(above, start-1):], "/"):
		return s.removal(lang.ImportStatement{Span: code.Span{Start: lang.LineStart(above, start-1), End: end + 1}})
	case strings.HasPrefix(below, "\n") && (isFirst || strings.HasSuffix(above, "\n\n")):
		end++
	case strings.HasPrefix(below, ")") && strings.HasSuffix(above, "\n\n"):
		start--
	}
	return replacement(start, end, "")
}

// importEdit joins a list of names from the same module, or else adds a line.
func (s *Source) importEdit(imported Import) edit {
	line, module := s.ImportLine(imported), s.File.ModuleOf(imported.Import)
	// An import below the first definition is there for a reason, such as a cycle.
	opening := slices.DeleteFunc(slices.Clone(s.Imports), func(statement lang.ImportStatement) bool {
		isAbove := func(e *code.Entity) bool {
			return !e.Kind.IsValue() && e.Whole.End <= statement.Start && module.Holds(e)
		}
		return scopeOf(statement) != imported.Scope || slices.ContainsFunc(s.File.Entities[1:], isAbove)
	})
	if join := s.Language.Imports.Join; join != nil {
		if span, text, found := join(s.Text, imported.Import); found {
			return edit{span, text}
		}
	}
	if len(opening) == 0 && module.Index != 0 {
		return insertion(s.inside(module).Start, "\n"+s.indentWithin(module)+line+"\n")
	} else if len(opening) == 0 {
		return s.firstImport(line)
	}
	for _, added := range s.Language.Outline(s.codePath(), line).Imports {
		if joined, ok := s.joined(opening, added.List, line[added.LastName.Start:added.LastName.End]); ok {
			return joined
		}
	}
	neighbour, isBefore, gap := s.neighbour(opening, imported)
	indent := s.indentAt(neighbour.Start)
	if neighbour.InGroup {
		_, line, _ = strings.Cut(line, " ")
	}
	if isBefore && s.startsLine(neighbour.Start) {
		return insertion(s.aboveComments(neighbour.Start), indent+line+gap)
	}
	if end := s.afterComment(neighbour.End); end == lang.LineEnd(s.Text, end) {
		return insertion(end, gap+indent+line)
	}
	return insertion(neighbour.Start, line+"\n"+indent) // Other code shares the neighbour's line.
}

func scopeOf(statement lang.ImportStatement) string { return cmp.Or(statement.Binds...).Scope }

// longestImport is the width up to which a name joins a list on one line.
const longestImport = 79

func (s *Source) joined(statements []lang.ImportStatement, list, name string) (edit, bool) {
	same := slices.DeleteFunc(slices.Clone(statements), func(statement lang.ImportStatement) bool { return statement.List != list })
	// A file that repeats a module wants a line for each name.
	if list == "" || len(same) != 1 {
		return edit{}, false
	}
	last := same[0].LastName
	if s.startsLine(last.Start) {
		if end := s.afterComment(last.End + len(",")); strings.HasPrefix(s.Text[last.End:], ",") && end == lang.LineEnd(s.Text, end) {
			return insertion(end, "\n"+s.indentAt(last.Start)+name+","), !strings.HasSuffix(s.Text[:end], `\`)
		}
		return insertion(last.End, ", "+name), true
	}
	return insertion(last.End, ", "+name), lang.LineEnd(s.Text, last.End)-lang.LineStart(s.Text, last.End)+len(", "+name) <= longestImport
}

// neighbour returns the statement that a new import goes before or after, and what
// parts the two. It keeps the file's groups, and the order among related modules.
func (s *Source) neighbour(statements []lang.ImportStatement, imported Import) (next lang.ImportStatement, isBefore bool, gap string) {
	groupOf := s.Language.Imports.Group
	if groupOf == nil {
		groupOf = func(code.Import) int { return 0 }
	}
	var earlier, related []lang.ImportStatement
	likeness := 0
	for _, statement := range statements {
		own := append(slices.Clone(statement.Binds), code.Import{})[0]
		switch shared := sharedParts(own.Module, imported.Module); {
		case groupOf(own) < groupOf(imported.Import):
			earlier = append(earlier, statement)
		case groupOf(own) > groupOf(imported.Import) || shared < likeness:
		case shared > likeness:
			related, likeness = []lang.ImportStatement{statement}, shared
		default:
			related = append(related, statement)
		}
	}
	switch {
	case len(related) == 0 && len(earlier) > 0:
		return earlier[len(earlier)-1], false, "\n\n"
	case len(related) == 0:
		return statements[0], true, "\n\n"
	case likeness == 0 && s.Language.Imports.Group == nil:
		// Imports may run code, so an unrelated one doesn't jump the queue.
		return related[len(related)-1], false, "\n"
	}
	for _, statement := range slices.Backward(related) {
		if len(statement.Binds) == 0 || compareImports(statement.Binds[0], imported.Import) <= 0 {
			return statement, false, "\n"
		}
	}
	return related[0], true, "\n"
}

// compareImports puts whole modules first, and then goes by name.
func compareImports(a, b code.Import) int {
	return cmp.Or(cmp.Compare(min(len(a.Name), 1), min(len(b.Name), 1)), cmp.Compare(a.Module+"."+a.Name, b.Module+"."+b.Name))
}

// sharedParts counts the leading parts that two specifiers have in common.
func sharedParts(a, b string) (shared int) {
	split := func(module string) []string { return strings.Split(dotted.Replace(module), ".") }
	for as, bs := split(a), split(b); shared < min(len(as), len(bs)) && as[shared] == bs[shared]; {
		shared++
	}
	return shared
}

// firstImport puts a line below the file's head, and above the first code's own comments.
func (s *Source) firstImport(line string) edit {
	if len(s.Scripts) > 0 {
		return insertion(s.Head, "\n"+s.topIndent()+line+"\n")
	}
	first := len(s.code) - len(strings.TrimLeft(s.code[s.Head:], whiteSpace))
	if first == len(s.Text) {
		return s.atEnd([]string{line})
	}
	gap := "\n\n"
	for _, e := range s.File.Entities[1:] {
		if e.Whole.Start <= first && first < e.Whole.End {
			if first = e.Whole.Start; !e.Kind.IsValue() {
				gap = s.Language.Layout.Gap
			}
			break
		}
	}
	if !s.startsLine(first) {
		return insertion(first, "\n"+line+"\n")
	}
	at := s.aboveComments(first)
	if s.Head > 0 && !strings.HasSuffix(s.Text[:at], "\n\n") {
		line = "\n" + line
	}
	return insertion(at, line+gap)
}

var dotted = strings.NewReplacer("/", ".", "::", ".")
