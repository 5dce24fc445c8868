package java

import "featlens/internal/lang/syntax"

// parse returns the tree of the text and the lines that don't parse.
func parse(text []byte) (root syntax.Node, errorLines []int32, err error) {
	root, err = parser().Parse(text)
	return root, root.ErrorLines(), err
}
