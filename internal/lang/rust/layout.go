package rust

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

var codeLayout = lang.Layout{
	Indent: "    ", Gap: "\n\n", OrderFree: true, Raise: "todo!()", ExportKeywords: []string{"pub"},
	Definitions: []lang.Frame{{}},
	Statements:  lang.Frame{Before: "async fn " + lang.FrameName + "() "},
	IsMethod: func(_ *code.Entity, header string) bool {
		words := strings.FieldsFunc(header, lang.IsSeparator)
		return slices.Contains(words, "self") || slices.Contains(words, "Self")
	},
	Extension: implHeader,
}

// implHeader returns what opens a block of new methods for a type, or for the type of another block.
func implHeader(e *code.Entity) string {
	root, _, err := parse([]byte(e.Signature + " {}"))
	if err != nil {
		return "impl " + e.Name
	}
	item, name := root.First(), e.Name
	var declared, given []string
	for parameter := range item.Field("type_parameters").Children() {
		withoutDefault, _, _ := strings.Cut(parameter.Text(), " = ")
		declared, given = append(declared, cmp.Or(strings.TrimSpace(withoutDefault), parameter.Text())), append(given, parameter.Field("name").Text())
	}
	angled := func(list []string) string {
		if list == nil {
			return ""
		}
		return "<" + strings.Join(list, ", ") + ">"
	}
	if name += angled(given); e.Is(code.Extension) {
		name = item.Field("type").Text()
	}
	return strings.TrimSpace("impl" + angled(declared) + " " + name + " " + strings.TrimSuffix(item.OfKind("where_clause").Text(), ","))
}

var importSyntax = lang.ImportSyntax{
	Line: importLine, Join: joinImport, WellKnown: wellKnownImport, Implied: impliedImports, Lists: true, Conditional: importConditional,
	Library: func(module string) string {
		if first := firstName(module); first != "self" && first != "super" && !strings.HasPrefix(first, ".") {
			return first
		}
		return ""
	},
	IsStandard: func(module string) bool { return isStandardCrate(firstName(module)) },
	Group: func(imported code.Import) int {
		switch first := firstName(imported.Module); {
		case isStandardCrate(first):
			return 0
		case first == "crate" || first == "self" || first == "super":
			return 2
		}
		return 1
	},
	MayActUnnamed: func(imported code.Import) bool { return resolve.IsCapitalised(imported.Name) },
}

func firstName(specifier string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(specifier, "::"), "::")
	return first
}

// usePath returns what follows "use", from some name on.
func usePath(imported code.Import, names []string) string {
	for i, name := range names {
		if isKeyword(name) {
			names[i] = "r#" + name
		}
	}
	if imported.Local != "" && imported.Local != cmp.Or(imported.Name, strings.TrimPrefix(imported.Module, "::")) {
		return strings.Join(names, "::") + " as " + imported.Local
	}
	return strings.Join(names, "::")
}

func importLine(_ *code.File, _ string, imported code.Import) string {
	switch {
	case imported.Flags&importModule != 0:
		return "mod " + imported.Local + ";"
	case imported.Name == lang.FrameName: // A list will take its place.
		return "use " + imported.Module + "::{" + imported.Name + "};"
	}
	return "use " + usePath(imported, strings.Split(joined(imported.Module, imported.Name), "::")) + ";"
}

// joinImport puts an import into a declaration that the module has, as deep as their paths agree. It follows the module: one
// that nests paths in its lists gets another such path, and one that repeats a module on several lines gets no list.
func joinImport(text string, imported code.Import) (span code.Span, replacement string, found bool) {
	root, _, err := parse([]byte(text))
	if err != nil {
		return span, "", false
	}
	var trees []syntax.Node
	nests, lines := false, map[string]int{}
	for scope, declaration := range useDeclarations(root, "") {
		if tree := declaration.Field("argument"); scope == imported.Scope && visibility(declaration) == code.Private {
			_, list, _ := strings.Cut(tree.Text(), "{")
			if trees, nests = append(trees, tree), nests || strings.Contains(list, "::"); list == "" {
				lines[importOf(spelled(tree), "").Module]++
			}
		}
	}
	repeats := false
	for _, count := range lines {
		repeats = repeats || count > 1
	}
	for _, tree := range trees {
		if span, replacement, found = joinTree(tree, imported, strings.Split(joined(imported.Module, imported.Name), "::"), nests); found {
			return span, replacement, !repeats || strings.Contains(tree.Text(), "{")
		}
	}
	return span, "", false
}

// joinTree adds the rest of a path to a tree, if that starts in the same way.
func joinTree(tree syntax.Node, imported code.Import, names []string, nests bool) (code.Span, string, bool) {
	list, prefix := cmp.Or(tree.Field("list"), tree), spelled(tree.Field("path"))
	if tree.Kind() == "use_as_clause" || tree.Kind() == "use_wildcard" || tree.Kind() != "use_list" && prefix == "" {
		return code.Span{}, "", false
	}
	rest, isBelow := strings.CutPrefix(strings.Join(names, "::"), strings.TrimPrefix(prefix+"::", "::"))
	if names = strings.Split(rest, "::"); !isBelow || len(names) > 1 && !nests {
		return code.Span{}, "", false
	}
	added := usePath(imported, slices.Clone(names))
	if name := tree.Field("name"); name.Exists() {
		pair := []string{name.Text(), added}
		slices.SortFunc(pair, compareItems)
		return name.Span(), "{" + strings.Join(pair, ", ") + "}", true
	}
	items := slices.Collect(list.Children())
	for _, item := range items {
		if span, replacement, found := joinTree(item, imported, names, nests); found {
			return span, replacement, true
		}
	}
	if len(items) == 0 {
		return list.Span(), "{" + added + "}", true
	}
	// A list with a line for each item gets another line.
	gap, source := ", ", tree.Source()
	if first := items[0]; first.Line() > list.Line() && (len(items) == 1 || items[1].Line() > first.Line()) {
		gap = ",\n" + lang.Indentation(source[lang.LineStart(source, first.Start()):])
	}
	if next := slices.IndexFunc(items, func(item syntax.Node) bool { return compareItems(added, item.Text()) < 0 }); next >= 0 {
		return code.Span{Start: items[next].Start(), End: items[next].Start()}, added + gap, true
	}
	end := items[len(items)-1].End()
	return code.Span{Start: end, End: end}, gap + added, true
}

// compareItems orders a list with self first.
func compareItems(a, b string) int {
	return strings.Compare(strings.TrimPrefix(a, "self"), strings.TrimPrefix(b, "self"))
}
