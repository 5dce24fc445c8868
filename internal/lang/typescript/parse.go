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

// parse returns a tree of the text, and the lines that don't parse.
func parse(filePath string, text []byte) (root node, errors []int32, err error) {
	text = lang.WithoutConflicts(text)
	grammar, hasJSX := plainGrammar, isJavaScript(filePath) || strings.HasSuffix(filePath, ".tsx")
	if hasJSX {
		grammar = jsxGrammar
	}
	respelled := respellMisread(text, !isJavaScript(filePath))
	if root, err = grammar().Parse(respelled); err != nil || !root.HasError() {
		return root.WithSource(text), nil, err
	}
	if further := respellRejected(grammar(), respelled, hasJSX); !bytes.Equal(further, respelled) {
		if root, err = grammar().Parse(further); err != nil || !root.HasError() {
			return root.WithSource(text), nil, err
		}
	}
	// Respelling goes by the look of the text, so it may have done harm.
	if !bytes.Equal(respelled, text) {
		if plain, err := grammar().Parse(text); err == nil && !plain.HasError() {
			return plain, nil, nil
		}
	}
	errors = root.ErrorLines()
	if balanced := repaired(grammar(), root); balanced != nil {
		root, err = grammar().Parse(balanced)
	}
	return root.WithSource(text), errors, err
}

func skipSpace[T string | []byte](text T, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n') {
		at++
	}
	return at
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
	if isDataMethod(n.Field("function").Field("property").Text()) {
		return node{}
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
