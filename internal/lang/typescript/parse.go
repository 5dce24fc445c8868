package typescript

import (
	"bytes"
	"strings"
	"sync"

	grammars "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

type node = syntax.Node

var (
	plainGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammars.LanguageTypescript()) })
	jsxGrammar   = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammars.LanguageTSX()) })
)

// parse returns a tree whose offsets are valid in text.
func parse(filePath string, text []byte) (node, error) {
	text = lang.WithoutConflicts(text)
	if isJavaScript(filePath) {
		return jsxGrammar().Parse(text)
	}
	grammar := plainGrammar
	if strings.HasSuffix(filePath, ".tsx") {
		grammar = jsxGrammar
	}
	respelled := respell(text)
	root, err := grammar().Parse(respelled)
	// Respelling goes by the look of the text, so it may have done harm.
	if err == nil && root.HasError() && !bytes.Equal(respelled, text) {
		if plain, err := grammar().Parse(text); err == nil && !plain.HasError() {
			return plain, nil
		}
	}
	return root, err
}

// respell rewrites, byte for byte, the valid TypeScript that the grammar
// rejects: variance annotations, `export type *`, a generic call signature that
// only a line end parts from the member before it, and a type literal as the
// type argument of a tagged template.
func respell(original []byte) []byte {
	text := bytes.Clone(original)
	for i, c := range text {
		switch c {
		case ',':
			blankVariance(text[i+1:])
		case '<':
			blankVariance(text[i+1:])
			if startsCallSignature(text, i) {
				text[i-1] = ';'
			} else if i > 0 && isWordByte(text[i-1]) && bytes.HasPrefix(text[i:], []byte("<{")) {
				blankTemplateArguments(text[i:])
			}
		case '*':
			if bytes.HasSuffix(text[:i], []byte("export type ")) {
				copy(text[i-len("type "):], "    ")
			}
		}
	}
	return text
}

// afterAngles returns what follows the angle brackets that start the text.
func afterAngles(text []byte) []byte {
	const longest = 4000
	depth := 0
	for i, c := range text[:min(len(text), longest)] {
		if c == '<' {
			depth++
		} else if c == '>' && text[i-1] != '=' {
			if depth--; depth == 0 {
				return text[i+1:]
			}
		}
	}
	return nil
}

func startsCallSignature(text []byte, at int) bool {
	before := bytes.TrimRight(text[:at], " \t")
	if len(before) == at || !bytes.HasSuffix(before, []byte("\n")) || !bytes.HasPrefix(afterAngles(text[at:]), []byte("(")) {
		return false
	}
	for range maxAlternatives {
		before = bytes.TrimRight(before, " \t\n")
		lineStart := bytes.LastIndexByte(before, '\n') + 1
		if bytes.HasSuffix(before, []byte("*/")) {
			before = before[:max(bytes.LastIndex(before, []byte("/*")), 0)]
		} else if bytes.HasPrefix(before[skipSpace(before, lineStart):], []byte("//")) {
			before = before[:lineStart]
		} else {
			break
		}
	}
	if len(before) == 0 || bytes.HasSuffix(before, []byte("=>")) || bytes.HasSuffix(before, []byte(" extends")) || bytes.HasSuffix(before, []byte(" as")) {
		return false
	}
	last := before[len(before)-1]
	return isWordByte(last) || strings.IndexByte(">])}\"'", last) >= 0
}

func blankTemplateArguments(text []byte) {
	if rest := afterAngles(text); bytes.HasPrefix(rest, []byte("`")) {
		for i, c := range text[:len(text)-len(rest)] {
			if c != '\n' {
				text[i] = ' '
			}
		}
	}
}

// blankVariance removes `in` and `out` from a type parameter that starts the text.
func blankVariance(text []byte) {
	start := skipSpace(text, 0)
	name := start
	for _, keyword := range []string{"in ", "out "} {
		if bytes.HasPrefix(text[name:], []byte(keyword)) {
			name += len(keyword)
		}
	}
	if name == start {
		return
	}
	end := skipWord(text, name)
	rest := text[skipSpace(text, end):]
	if end > name && len(rest) > 0 && (strings.IndexByte(",>=", rest[0]) >= 0 || bytes.HasPrefix(rest, []byte("extends"))) {
		copy(text[start:name], "       ")
	}
}

func skipSpace[T string | []byte](text T, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n') {
		at++
	}
	return at
}

func skipWord[T string | []byte](text T, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// unwrap strips parentheses and type assertions.
func unwrap(n node) node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.First()
		case "type_assertion":
			n = n.Last()
		default:
			return n
		}
	}
}

func isFunctionValue(n node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// functionIn returns the function that an initialiser is, or passes to a
// wrapper. The choice among several never depends on their bodies, so it
// survives masking.
func functionIn(value node) node {
	n := unwrap(value)
	if isFunctionValue(n) {
		return n
	}
	if n.Kind() != "call_expression" {
		return node{}
	}
	switch n.Field("function").Field("property").Text() {
	case "map", "flatMap", "filter", "reduce", "reduceRight", "find", "findLast", "findIndex", "some", "every",
		"sort", "toSorted", "from", "then", "catch", "finally", "replace", "replaceAll", "forEach":
		return node{} // These compute data.
	}
	var arrow node
	arguments := n.Field("arguments")
	for argument := range arguments.Children() {
		if argument = unwrap(argument); argument.Kind() == "arrow_function" {
			arrow = argument
		} else if isFunctionValue(argument) {
			return argument
		}
	}
	if only := arguments.First(); !arrow.Exists() && only.Exists() && only == arguments.Last() {
		return functionIn(only)
	}
	return arrow
}

// nameOf returns the name that a key or a string stands for. A computed key
// keeps its brackets.
func nameOf(n node) string {
	text := n.Text()
	if n.Kind() == "string" && len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return text
}

// specifierOf returns the string in require("..."), if that is what n is.
func specifierOf(n node) node {
	if n.Kind() == "call_expression" && n.Field("function").Text() == "require" {
		return n.Field("arguments").OfKind("string")
	}
	return node{}
}

func has(n node, token string) bool { return n.OfKind(token).Exists() }
