package prompt

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// importLines returns the imports as the target's file would write them, one statement a line. They
// are sorted, since their order and grouping in the file may depend on what a hidden body needed.
func (g *page) importLines(imports []code.Import) (lines []string) {
	home := g.sheet(g.Target.File)
	syntax := home.language.Imports
	imports = slices.DeleteFunc(slices.Clone(imports), func(i code.Import) bool { return i.Module == "" || i.Flags&syntax.PassedOn != 0 })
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
	for _, line := range g.importLines(g.Imports) {
		before := home.imports
		if !g.buy(g.counter.tokens(line+"\n"), func() { home.imports += line + "\n" }, func() { home.imports = before }) {
			g.allow(100, g.Budget)
			more := home.comment("", Omission+" and more imports")
			g.buy(g.counter.tokens(more), func() { home.imports += more }, func() { home.imports = before })
			return
		}
	}
}

// needImportsOf notes the imports that the target's file lacks in order to do as an example does.
func (g *page) needImportsOf(example *code.Entity) {
	p := g.sheet(example.File).parts[example.Index]
	if p == nil || g.Target == nil || example.File == g.Target.File || p.language != g.sheet(g.Target.File).language {
		return
	}
	written := map[string]bool{}
	for name := range text.Identifiers(p.source[p.codeStart():p.End]) {
		written[name] = true
	}
	used := slices.Concat(g.Graph.ParamTypes(example), g.Graph.Types(example))
	for _, link := range g.Graph.Uses(example) {
		used = append(used, link.To)
	}
	for _, e := range used {
		if e.Parent == 0 && written[e.Name] && g.isUsable(e) {
			g.need(example.File, g.Import(e))
		}
	}
	libraries := slices.DeleteFunc(slices.Clone(example.File.Imports), func(imported code.Import) bool {
		isBound := slices.ContainsFunc(g.Imports, func(own code.Import) bool { return own.Local == imported.Local })
		return isBound || !written[imported.Local] || p.language.Imports.Library(imported.Module) == "" ||
			g.Graph.Linker(example.File).Binds(example.File, imported) != nil
	})
	for _, line := range g.importLines(libraries) {
		g.need(example.File, strings.TrimSpace(line))
	}
}
