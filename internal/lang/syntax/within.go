package syntax

import "strings"

// ParseInside parses what stands between the node's first and last bytes, such as a macro's brackets, as a
// file of its own. The new nodes have their places in the whole text. It returns the zero Node for broken syntax.
func (n Node) ParseInside() Node {
	start := n.Start() + 1
	root, err := n.tree.grammar.Parse([]byte(n.tree.text[start:max(start, n.End()-1)]))
	if err != nil || root.HasError() {
		return Node{}
	}
	offset, row := uint32(start), n.flat().row+uint32(strings.Count(n.tree.text[n.Start():start], "\n"))
	for i := range root.tree.nodes {
		node := &root.tree.nodes[i]
		node.start, node.end, node.row, node.endRow = node.start+offset, node.end+offset, node.row+row, node.endRow+row
	}
	root.tree.text = n.tree.text
	return root
}
