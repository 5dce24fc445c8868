package rust

import (
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// lead is what stands before an item and belongs to it: its comments and attributes.
type lead []syntax.Node

// itemsOf yields the items of a file or a block, each with its lead.
func itemsOf(list syntax.Node) iter.Seq2[syntax.Node, lead] {
	return func(yield func(syntax.Node, lead) bool) {
		var pending lead
		for node := range list.All() {
			source, last := node.Source(), len(pending)-1
			// A blank line parts a plain comment from what follows.
			if last >= 0 && node.Line() > pending[last].EndLine()+1 && !slices.ContainsFunc(pending, isAttached) {
				pending = pending[:0]
			}
			switch {
			case isComment(node):
				if !node.Field("inner").Exists() && strings.TrimSpace(source[lang.LineStart(source, node.Start()):node.Start()]) == "" {
					pending = append(pending, node)
				}
			case node.Kind() == "attribute_item":
				pending = append(pending, node)
			case node.IsNamed():
				if !yield(node, pending) {
					return
				}
				pending = pending[:0]
			}
		}
	}
}

func isAttached(node syntax.Node) bool { return !isComment(node) || node.Field("outer").Exists() }

// commentSpan leaves out the line end, which the grammar counts to a doc comment.
func commentSpan(comment syntax.Node) code.Span {
	return code.Span{Start: comment.Start(), End: comment.Start() + len(strings.TrimSuffix(comment.Text(), "\n"))}
}

// docs returns the doc comments, or else the plain ones.
func (l lead) docs() (text string, spans []code.Span) {
	var marked, plain []syntax.Node
	for _, node := range l {
		if isComment(node) {
			if spans, plain = append(spans, commentSpan(node)), append(plain, node); isAttached(node) {
				marked = append(marked, node)
			}
		}
	}
	if marked == nil {
		marked = plain
	}
	return withoutMarks(marked), spans
}

func withoutMarks(comments []syntax.Node) string {
	var text strings.Builder
	for _, comment := range comments {
		for line := range strings.Lines(strings.TrimSuffix(comment.Text(), "*/")) {
			text.WriteString(strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "/*!"), " ") + "\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// isInert holds for the attributes and derives that give a module nothing, and a type no member beyond those of isLibraryMember.
var isInert = resolve.Words(`derive cfg allow expect warn deny doc must_use non_exhaustive repr deprecated serde path skip
	Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash Serialize Deserialize Error`)

// flags returns what the attributes say of their item.
func (l lead) flags() (flags code.Flags) {
	for _, node := range l {
		if !isComment(node) {
			flags |= attributeFlags(node.First())
		}
	}
	return flags
}

func attributeFlags(attribute syntax.Node) (flags code.Flags) {
	name := attribute.First().Text()
	switch name = name[strings.LastIndexByte(name, ':')+1:]; {
	case name == "cfg":
		words := strings.FieldsFunc(attribute.Field("arguments").Text(), func(r rune) bool { return r != '"' && r != '-' && lang.IsSeparator(r) })
		has := func(names ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
		}
		if at := slices.Index(words, "test"); at >= 0 && !slices.Contains(words[:at], "not") && words[0] != "any" {
			return code.Test | code.Unusual
		}
		// Of twins, the one for Linux with every feature stands for all.
		if isOther := has("windows", "test", "target_os", "target_arch", "target_family") && !has("unix", `"unix"`, `"linux"`); isOther != has("not") {
			return flagConditional | code.Unusual
		}
		return flagConditional
	case name == "test" || strings.HasSuffix(name, "_test") || name == "rstest" || name == "test_case" || name == "bench":
		return code.Test
	case name == "macro_export":
		return flagExported
	case name == "macro_use":
		return flagMacroUse
	case name == "derive":
		for word := range strings.FieldsFuncSeq(attribute.Text(), lang.IsSeparator) {
			if resolve.IsCapitalised(word) && !isInert(word) {
				return flagOpen
			}
		}
	case !isInert(name):
		return flagOpen
	}
	return 0
}

// paths returns the files that #[path] names, also within #[cfg_attr].
func (l lead) paths() (paths []string) {
	for _, node := range l {
		if before, rest, _ := strings.Cut(node.Text(), `.rs"`); !isComment(node) && rest != "" && strings.Contains(before, "path") {
			paths = append(paths, before[strings.LastIndexByte(before, '"')+1:]+".rs")
		}
	}
	return paths
}

func visibility(item syntax.Node) code.Flags {
	switch strings.ReplaceAll(item.OfKind("visibility_modifier").Text(), " ", "") {
	case "pub":
		return 0
	case "", "pub(self)":
		return code.Private
	case "pub(super)":
		return flagSuper
	}
	return flagCrate
}
