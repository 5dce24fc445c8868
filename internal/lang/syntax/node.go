package syntax

import (
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
)

type tree struct {
	grammar *Grammar
	text    string
	nodes   []flatNode
}

// Node is a place in a tree. The zero Node stands for an absent one: it has no
// kind, text or children, so look-ups can be chained.
type Node struct {
	tree  *tree
	index uint32
}

// Exists reports whether the node is present.
func (n Node) Exists() bool { return n.tree != nil }

func (n Node) flat() *flatNode {
	if n.tree == nil {
		return &flatNode{}
	}
	return &n.tree.nodes[n.index]
}

// Kind returns the grammar's name for the node; for a token, its spelling.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.flat().symbol); symbol < len(n.tree.grammar.kinds) {
		return n.tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// Text returns the node's source without copying it.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.flat().start:n.flat().end]
}

// Source returns the whole text that was parsed.
func (n Node) Source() string { return n.tree.text }

// Relined counts the lines of the tree again, after WithSource has put back line ends, and returns n.
func (n Node) Relined() Node {
	original := n.tree.text
	var ends []uint32
	for at := range len(original) {
		if original[at] == '\n' {
			ends = append(ends, uint32(at))
		}
	}
	for i := range n.tree.nodes {
		node := &n.tree.nodes[i]
		row, _ := slices.BinarySearch(ends, node.start)
		endRow, _ := slices.BinarySearch(ends, node.end)
		node.row, node.endRow = uint32(row), uint32(endRow)
	}
	return n
}

// Start returns the offset of the node's first byte.
func (n Node) Start() int { return int(n.flat().start) }

// End returns the offset just past the node.
func (n Node) End() int { return int(n.flat().end) }

// Line returns the node's first line, counting from 1.
func (n Node) Line() int32 { return int32(n.flat().row) + 1 }

// EndLine returns the line on which the node ends.
func (n Node) EndLine() int32 { return int32(n.flat().endRow) + 1 }

// IsNamed tells a rule of the grammar from a keyword or punctuation.
func (n Node) IsNamed() bool { return n.flat().flags&flagNamed != 0 }

// HasError reports whether there is broken syntax anywhere in the node.
func (n Node) HasError() bool { return n.flat().flags&flagHasError != 0 }

// FieldName returns the role of the node in its parent, or "".
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.fields[n.flat().field]
}

// All yields every child, tokens and comments included.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().next; i < end; i = n.tree.nodes[i].next {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Children yields the named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().next; i < end; i = n.tree.nodes[i].next {
			flags := n.tree.nodes[i].flags
			// Tree-sitter marks skipped, broken text as extra, like a comment.
			isComment := flags&(flagExtra|flagHasError) == flagExtra
			if flags&flagNamed != 0 && !isComment && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Descendants yields everything below the node in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().next; i < end; i++ {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Count returns the number of Children.
func (n Node) Count() (count int) {
	for range n.Children() {
		count++
	}
	return count
}

// First returns the first of Children.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Last returns the last of Children.
func (n Node) Last() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field returns the first child that has the role.
func (n Node) Field(name string) Node {
	for child := range n.All() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// OfKind returns the first child, token or not, of the kind.
func (n Node) OfKind(kind string) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// ErrorLines returns the lines on which broken syntax starts. It is empty only
// if there is none.
func (n Node) ErrorLines() []int32 {
	if !n.HasError() {
		return nil
	}
	var lines []int32
	for node := range n.Descendants() {
		broken := node.Kind() == "ERROR" || node.flat().flags&flagMissing != 0
		if broken && (len(lines) == 0 || lines[len(lines)-1] != node.Line()) {
			lines = append(lines, node.Line())
		}
	}
	if len(lines) > 0 {
		return lines
	}
	// A missing token that the grammar hides has no node, but its parents are marked.
	innermost := n
	for node := range n.Descendants() {
		if node.HasError() {
			innermost = node
		}
	}
	return []int32{innermost.Line()}
}

// Span returns where the node stands.
func (n Node) Span() code.Span { return code.Span{Start: n.Start(), End: n.End()} }

// Spans returns where the outermost nodes of the kinds stand below the node.
func (n Node) Spans(kinds ...string) (spans []code.Span) {
	for node := range n.Descendants() {
		if slices.Contains(kinds, node.Kind()) && (len(spans) == 0 || spans[len(spans)-1].End <= node.Start()) {
			spans = append(spans, node.Span())
		}
	}
	return spans
}

// Header returns enough of the node's text up to the offset for a signature, with a space
// in place of the descendants that are dropped, such as comments.
func (n Node) Header(end int, drops func(Node) bool) string {
	// More text than this can't fit in a signature, however it is indented.
	const enough = 4000
	var kept strings.Builder
	from := n.Start()
	for part := range n.Descendants() {
		if part.Start() >= end || kept.Len()+part.Start()-from > enough {
			break
		}
		if part.Start() >= from && drops(part) {
			kept.WriteString(n.tree.text[from:part.Start()])
			kept.WriteByte(' ')
			from = part.End()
		}
	}
	return kept.String() + strings.ToValidUTF8(n.tree.text[from:max(from, min(end, from+enough))], "")
}

// WithSource makes the nodes of the tree take their text from another of the same length, and returns n.
// It undoes, for the reader, what was rewritten for the parser's sake.
func (n Node) WithSource(text []byte) Node {
	if n.tree != nil && n.tree.text != string(text) {
		n.tree.text = string(text)
	}
	return n
}
