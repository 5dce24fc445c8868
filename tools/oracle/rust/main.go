// Command rust writes what rust-analyzer says each function of a project refers to, as lines of code.References.
// It reads the output of "rust-analyzer lsif" on its standard input.
//
// The index says where every name is defined. A parse says which names stand in a function's body, and which
// definitions are items, fields or variants. Locals, modules, type parameters, Self and tuple positions don't count.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// element is a vertex or an edge of the index.
type element struct {
	ID, InV, OutV           int
	InVs                    []int
	Label, URI, ProjectRoot string
	Property                string
	Document                int
	Start                   position
}

// position counts lines from 0, and columns in UTF-16.
type position struct{ Line, Character int }

type place struct {
	path string
	position
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	root, paths, definitions, err := readIndex()
	if err != nil {
		return fmt.Errorf("reading the index: %w", err)
	}
	rust, items, functions := syntax.NewGrammar(grammar.Language()), map[place]code.Location{}, map[string][]syntax.Node{}
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return err
		}
		tree, err := rust.Parse(text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		functions[path] = findItems(tree, path, items)
	}
	out := json.NewEncoder(os.Stdout)
	for _, path := range paths {
		for _, function := range functions[path] {
			if isResolved := func(token syntax.Node) bool { return definitions[placeOf(path, token)] != nil }; !isCompiledWhole(function, isResolved) {
				continue
			}
			line := code.References{Location: items[placeOf(path, function.Field("name"))], Uses: []code.Location{}}
			for token := range function.Field("body").Descendants() {
				for _, definition := range definitions[placeOf(path, token)] {
					if item, counts := items[definition]; counts && isName(token) && token.Text() != "Self" && !slices.Contains(line.Uses, item) {
						line.Uses = append(line.Uses, item)
					}
				}
			}
			if err := out.Encode(line); err != nil {
				return err
			}
		}
	}
	return nil
}

// readIndex returns the project's folder and files, and where each of their names is defined.
func readIndex() (root string, paths []string, definitions map[place][]place, err error) {
	documents, ranges, resultSets, results, targets := map[int]string{}, map[int]place{}, map[int]int{}, map[int]int{}, map[int][]int{}
	for decoder := json.NewDecoder(os.Stdin); decoder.More(); {
		var e element
		if err := decoder.Decode(&e); err != nil {
			return "", nil, nil, err
		}
		address, err := url.Parse(cmp.Or(e.ProjectRoot, e.URI))
		if err != nil {
			return "", nil, nil, err
		}
		switch e.Label {
		case "metaData":
			root = address.Path
		case "document":
			if path, isOwn := strings.CutPrefix(address.Path, root+"/"); isOwn {
				documents[e.ID] = path
			}
		case "range":
			ranges[e.ID] = place{position: e.Start}
		case "contains":
			for _, id := range e.InVs {
				ranges[id] = place{documents[e.OutV], ranges[id].position}
			}
		case "next":
			resultSets[e.OutV] = e.InV
		case "textDocument/definition":
			results[e.OutV] = e.InV
		case "item":
			if e.Property == "" {
				targets[e.OutV] = append(targets[e.OutV], e.InVs...)
			}
		}
	}
	definitions = map[place][]place{}
	for _, id := range slices.Sorted(maps.Keys(resultSets)) {
		for _, target := range targets[results[resultSets[id]]] {
			definitions[ranges[id]] = append(definitions[ranges[id]], ranges[target])
		}
	}
	return root, slices.Compact(slices.Sorted(maps.Values(documents))), definitions, nil
}

// findItems notes the names that may define an item, and returns the functions. Any name in a macro outside all functions may.
func findItems(node syntax.Node, path string, items map[place]code.Location) (functions []syntax.Node) {
	note := func(name syntax.Node) {
		items[placeOf(path, name)] = code.Location{Path: path, Line: name.Line(), Name: strings.TrimPrefix(name.Text(), "r#")}
	}
	switch kind := node.Kind(); {
	case kind == "token_tree":
		for token := range node.Descendants() {
			if isName(token) {
				note(token)
			}
		}
		return nil
	case kind == "attribute_item" || kind == "type_parameters" || kind == "block" || kind == "extern_crate_declaration":
		return nil
	case kind != "mod_item" && !strings.HasPrefix(kind, "scoped_") && isName(node.Field("name")):
		note(node.Field("name"))
	}
	if node.Kind() == "function_item" {
		return []syntax.Node{node}
	}
	for child := range node.Children() {
		functions = append(functions, findItems(child, path, items)...)
	}
	return functions
}

// isCompiledWhole is false for a function that the configuration leaves out, or any part of which it does. The index has no names there.
func isCompiledWhole(function syntax.Node, isResolved func(syntax.Node) bool) bool {
	for node := range function.Descendants() {
		isConditional := false
		for part := range node.Children() {
			if part.Kind() == "attribute_item" {
				isConditional = isConditional || part.First().First().Text() == "cfg"
				continue
			}
			names := slices.DeleteFunc(append(slices.Collect(part.Descendants()), part), func(token syntax.Node) bool { return !isConditional || !isName(token) })
			if len(names) > 0 && !slices.ContainsFunc(names, isResolved) {
				return false
			}
			isConditional = false
		}
	}
	return isResolved(function.Field("name"))
}

func isName(token syntax.Node) bool {
	return token.Count() == 0 && (strings.HasSuffix(token.Kind(), "identifier") || token.Kind() == "default")
}

func placeOf(path string, node syntax.Node) place {
	before := node.Source()[lang.LineStart(node.Source(), node.Start()):node.Start()]
	return place{path, position{int(node.Line()) - 1, len(utf16.Encode([]rune(before)))}}
}
