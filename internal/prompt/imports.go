package prompt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// importLines returns the imports as the target's file would write them, one statement a line. They
// are sorted, since their order and grouping in the file may depend on what a hidden body needed.
func (g *page) importLines(imports []code.Import) (lines []string) {
	home := g.sheet(g.Target.File)
	syntax := home.language.Imports
	imports = slices.DeleteFunc(slices.Clone(imports), func(i code.Import) bool {
		return i.Module == "" || i.Flags&syntax.PassedOn != 0 || i.Scope != "" && i.Scope != g.Target.Module().LocalName()
	})
	isPlain := func(i code.Import) bool { return syntax.Lists && i.Name == i.Local && i.Name != "" }
	slices.SortFunc(imports, func(a, b code.Import) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Flags, b.Flags), cmp.Compare(a.Name, b.Name))
	})
	var merged []code.Import
	for _, next := range slices.Compact(imports) {
		switch last := len(merged) - 1; {
		case last >= 0 && merged[last].Module == next.Module && merged[last].Flags == next.Flags && isPlain(merged[last]) && isPlain(next):
			merged[last].Name += ", " + next.Name
			merged[last].Local = merged[last].Name
		case last >= 0 && merged[last].Name == "" && merged[last].Local == next.Local && merged[last].Module == next.Local:
			merged[last] = next // As "import os.path" binds os.
		default:
			merged = append(merged, next)
		}
	}
	for _, imported := range merged {
		// A list takes the place of one name, since Line would quote it as a name that is no identifier.
		names := imported.Name
		if strings.Contains(names, ", ") {
			imported.Name, imported.Local = lang.FrameName, lang.FrameName
		}
		lines = append(lines, text.HideSecrets(strings.Replace(syntax.Line(home.file, home.source, imported), lang.FrameName, names, 1)))
	}
	return lines
}

func (g *page) showImports() {
	if g.Target == nil || g.FileIsOpen {
		return
	}
	home := g.sheet(g.Target.File)
	lines, isTaken := g.importLines(g.Imports), map[string]bool{}
	// If not all fit, those come first whose names the task has.
	named := slices.Collect(text.Identifiers(g.Requirement + " " + g.Target.Signature + " " + g.present))
	wanted := slices.DeleteFunc(slices.Clone(g.Imports), func(i code.Import) bool { return !slices.Contains(named, i.Local) })
	isWanted := func(line string) float32 {
		return forest.Flag(slices.ContainsFunc(wanted, func(i code.Import) bool {
			return strings.Contains(line, i.Module) && strings.Contains(line, i.Local)
		}))
	}
	take := func(line string, is bool) {
		isTaken[line], home.imports = is, ""
		for _, line := range lines {
			if isTaken[line] {
				home.imports += line + "\n"
			}
		}
	}
	for _, line := range best(slices.Clone(lines), isWanted) {
		if !g.buy(g.tokens.Count(line+"\n"), func() { take(line, true) }, func() { take(line, false) }) {
			g.allow(100, g.Budget)
			before, more := home.imports, home.comment("", Omission+" and more imports")
			g.buy(g.tokens.Count(more), func() { home.imports += more }, func() { home.imports = before })
			return
		}
	}
}

// needImport notes the import that the target's file lacks for an entity. A test is never imported, and a
// fixture in a folder's set-up comes as a parameter.
func (g *page) needImport(file *code.File, e *code.Entity) {
	tests := g.View.Language(e.File.Path).Tests
	if !g.IsInTests || !g.isTest(e) && (path.Base(e.File.Path) != tests.FolderSetUp || !strings.Contains(g.header(e), tests.FixtureMark)) {
		g.need(file, g.Import(e))
	}
}

// needImportsOf notes the imports that the target's file lacks in order to do as an example does.
func (g *page) needImportsOf(example *code.Entity) {
	p := g.sheet(example.File).parts[example.Index]
	if p == nil || g.Target == nil || example.File == g.Target.File || p.language != g.sheet(g.Target.File).language {
		return
	}
	written := map[string]bool{}
	source := p.source[p.codeStart():p.End]
	if g.IsInTests && g.newOwner() != nil {
		// A new class of tests takes its base, its runner and its mocks from the example's.
		source += g.write(p.parts[0])
	}
	for name := range text.Identifiers(source) {
		written[name] = true
	}
	used := slices.Concat(g.Graph.ParamTypes(example), g.Graph.Types(example))
	for _, link := range g.Graph.Uses(example) {
		used = append(used, link.To)
	}
	for _, e := range used {
		if e.Parent == 0 && written[e.Name] && g.isUsable(e) {
			g.needImport(example.File, e)
		}
	}
	libraries := slices.DeleteFunc(slices.Clone(example.File.Imports), func(imported code.Import) bool {
		// A test's assertions often come by a wildcard, which no name points to.
		isWildcard := g.IsInTests && imported.Name == "*"
		isBound := slices.ContainsFunc(g.Imports, func(own code.Import) bool {
			return own.Local == imported.Local && (!isWildcard || own.Module == imported.Module)
		})
		return isBound || !written[imported.Local] && !isWildcard || p.language.Imports.Library(imported.Module) == "" ||
			g.Graph.Linker(example.File).Binds(example.File, imported) != nil
	})
	for _, line := range g.importLines(libraries) {
		g.need(example.File, strings.TrimSpace(line))
	}
}
