// Package syntax parses text with tree-sitter and returns the tree as one flat
// Go array. Crossing into C once a file, and not once a node, halves the cost.
package syntax

// #include <stdlib.h>
// #include "arena.h"
// #include "flatten.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// MaxDepth is the deepest nesting of syntax that is read.
const MaxDepth = 4000

// flatNode has the layout of FlatNode in flatten.h.
type flatNode struct {
	start, end, row, endRow, next uint32
	symbol                        uint16
	field, flags                  uint8
}

const (
	flagNamed    = C.FLAT_NAMED
	flagMissing  = C.FLAT_MISSING
	flagHasError = C.FLAT_HAS_ERROR
	flagExtra    = C.FLAT_EXTRA
)

// Grammar is one tree-sitter grammar. It is safe for concurrent use.
type Grammar struct {
	language      unsafe.Pointer
	kinds, fields []string
}

var useArenas = sync.OnceFunc(func() { C.featlens_use_arenas() })

// NewGrammar wraps the pointer that a grammar's binding returns.
func NewGrammar(language unsafe.Pointer) *Grammar {
	useArenas()
	described := sitter.NewLanguage(language)
	g := &Grammar{language: language, fields: []string{""}}
	for symbol := range described.NodeKindCount() {
		g.kinds = append(g.kinds, described.NodeKindForId(uint16(symbol)))
	}
	for field := range described.FieldCount() {
		g.fields = append(g.fields, described.FieldNameForId(uint16(field+1)))
	}
	return g
}

// Parse returns the root of the text's tree, which marks broken syntax with
// nodes of kind "ERROR". It fails only for text that is past a limit.
func (g *Grammar) Parse(text []byte) (Node, error) {
	flat := C.featlens_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)), MaxDepth)
	defer C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.FLAT_TOO_DEEP:
		return Node{}, fmt.Errorf("nested more than %d levels deep", MaxDepth)
	case C.FLAT_TOO_HARD:
		return Node{}, errors.New("too tangled to parse: it takes many times the work of normal code")
	}
	nodes := slices.Clone(unsafe.Slice((*flatNode)(unsafe.Pointer(flat.nodes)), flat.count))
	return Node{tree: &tree{grammar: g, text: string(text), nodes: nodes}}, nil
}
