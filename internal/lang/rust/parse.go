package rust

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

var rustGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

// functionOpening matches a function's header up to the brace that ends a line, and captures its indentation.
var functionOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t]*)(?:(?:pub(?:\([^)\n]*\))?|const|async|unsafe|default|extern(?: "\w+")?) )*fn \w[^{}]*?\{[ \t]*(?://.*)?$`)
})

// parse returns a text's tree and its broken lines. A half-typed body would take the definitions below it along, so
// one that doesn't parse alone is read as empty. The indentation tells where it ends.
func parse(text []byte) (root syntax.Node, errorLines []int32, err error) {
	text = lang.WithoutConflicts(text)
	if root, err = rustGrammar().Parse(text); err != nil || !root.HasError() {
		return root, nil, err
	}
	if mended, err := rustGrammar().Parse(withoutGaps(root)); err == nil && !mended.HasError() {
		return mended.WithSource(text), nil, nil
	}
	source, repaired, done := root.Source(), []byte(root.Source()), 0
	// The parser has found the ends of these, and what it made of a broken one is better than nothing.
	ends := map[int]bool{}
	for node := range root.Descendants() {
		if node.Kind() == "function_item" {
			ends[node.Field("body").End()] = strings.Count(node.Text(), "{") == strings.Count(node.Text(), "}")
		}
	}
	for _, match := range functionOpening().FindAllStringSubmatchIndex(source, -1) {
		start, end, margin := match[1], match[1], match[3]-match[2]
		for line := range strings.Lines(source[start:]) {
			if indent := len(lang.Indentation(line)); strings.TrimSpace(line) != "" && indent <= margin {
				end += indent
				break
			}
			end += len(line)
		}
		if start < done || ends[end+1] || !strings.HasPrefix(source[end:], "}") {
			continue
		}
		if alone, err := rustGrammar().Parse([]byte("fn f() {" + source[start:end+1])); err != nil || alone.HasError() {
			lang.Erase(repaired[start:end])
		}
		done = end
	}
	errorLines = root.ErrorLines()
	root, err = rustGrammar().Parse(repaired)
	return root.WithSource(text), errorLines, err
}

// withoutGaps returns a broken tree's text without the valid syntax that the grammar lacks: the macro try!, and an attribute
// in a pattern or beside a parameter's first.
func withoutGaps(root syntax.Node) []byte {
	source := root.Source()
	mended, at, line := []byte(strings.ReplaceAll(source, "try!", "tr_!")), 0, int32(1)
	for _, broken := range slices.Sorted(slices.Values(root.ErrorLines())) {
		at, line = at+lang.LineOffset(source[at:], broken-line+1), broken
		// The error may start on the line above the attribute.
		if before, _, found := strings.Cut(source[at:at+lang.LineOffset(source[at:], 3)], "#["); found {
			lang.Erase(mended[at+len(before) : min(lang.Closing(source, at+len(before)+1, ']')+1, len(source))])
		}
	}
	return mended
}

func isComment(node syntax.Node) bool {
	return node.Kind() == "line_comment" || node.Kind() == "block_comment"
}
