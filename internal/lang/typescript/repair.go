package typescript

import (
	"bytes"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// repairer empties a broken function that would otherwise swallow the definitions
// after it. Indentation tells where each definition ends. No byte moves, so offsets
// stay valid.
type repairer struct {
	grammar *syntax.Grammar
	text    []byte
	// nodes holds the span of each node that the parser finished, and whether it is free of errors.
	nodes map[code.Span]bool
	// lacksCloser is set if the file opens more brackets than it closes. Otherwise a
	// definition that seems unclosed is only indented oddly.
	lacksCloser bool
	// attempts bounds the extra parses.
	attempts int
}

// repaired returns the text with its broken functions emptied, or nil if none needs it.
func repaired(grammar *syntax.Grammar, root node) []byte {
	r := &repairer{grammar: grammar, text: []byte(root.Source()), nodes: map[code.Span]bool{}, attempts: 64}
	var tokens []node
	for n := range root.Descendants() {
		isLeaf := n.End() > n.Start() && n.Kind() != "comment"
		for range n.All() {
			isLeaf = false
			break
		}
		if isLeaf {
			tokens = append(tokens, n)
		}
		if n.Kind() != "ERROR" {
			r.nodes[r.withoutSeparator(n.Span())] = !n.HasError()
		}
	}
	r.lacksCloser = closers(tokens) != ""
	if r.definitions(tokens, r.margin(tokens), lang.Frame{}); string(r.text) == root.Source() {
		return nil
	}
	return r.text
}

func (r *repairer) withoutSeparator(span code.Span) code.Span {
	span.End = span.Start + len(bytes.TrimRight(r.text[span.Start:span.End], ";,"))
	return span
}

// closers returns the brackets that would close those that the tokens leave open.
func closers(tokens []node) string {
	var open []byte
	for _, token := range tokens {
		switch kind := token.Kind(); kind {
		case "{", "${", "(", "[":
			open = append(open, "})]"[strings.IndexByte("{([", kind[len(kind)-1])])
		case "}", ")", "]":
			open = open[:max(len(open)-1, 0)]
		}
	}
	slices.Reverse(open)
	return string(open)
}

// column returns the indentation of a token that starts a line, or else -1.
func (r *repairer) column(token node) int {
	before := bytes.TrimRight(r.text[:token.Start()], " \t")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return -1
	}
	return token.Start() - len(before)
}

// margin returns the indentation of top-level code, which a component's script may have.
func (r *repairer) margin(tokens []node) int {
	if len(tokens) == 0 {
		return 0
	}
	return max(r.column(tokens[0]), 0)
}

func (r *repairer) parse(frame lang.Frame, start, end int, closers string) (root node, ok bool) {
	root, err := r.grammar.Parse([]byte(frame.Before + string(r.text[start:end]) + closers + frame.After))
	return root, err == nil && !root.HasError()
}

// definitions repairs each definition that starts at the column. A whole one parses in the frame.
func (r *repairer) definitions(tokens []node, column int, frame lang.Frame) {
	for len(tokens) > 0 && r.attempts > 0 {
		length := 1 + slices.IndexFunc(tokens[1:], func(token node) bool {
			first := r.text[token.Start()]
			return r.column(token) == column && (lang.IsWordByte(first) || strings.IndexByte("@#[*", first) >= 0)
		})
		if length == 0 {
			length = len(tokens)
		}
		span := code.Span{Start: tokens[0].Start(), End: tokens[length-1].End()}
		if isWhole, staysInside := r.nodes[r.withoutSeparator(span)]; !isWhole {
			if _, ok := r.parse(frame, span.Start, span.End, ""); !ok {
				r.definition(tokens[:length], column, frame, staysInside)
			}
		}
		tokens = tokens[length:]
	}
}

// definition finds the brace that opens a broken definition. It empties a function, and
// goes on among the members of a class, an object or a namespace.
func (r *repairer) definition(tokens []node, column int, frame lang.Frame, staysInside bool) {
	start, end := tokens[0].Start(), tokens[len(tokens)-1].End()
	isUnclosed := r.lacksCloser && closers(tokens) != ""
	for i, open := range tokens {
		if open.Kind() != "{" || r.attempts == 0 {
			continue
		}
		r.attempts--
		closing, rest := closers(tokens[:i+1]), tokens[i+1:]
		head, ok := r.parse(frame, start, open.End(), closing)
		if !ok {
			continue
		}
		block, isFunction := blockAt(head, len(frame.Before)+open.Start()-start)
		closer := slices.IndexFunc(rest, func(token node) bool { return token.Kind() == "}" && r.column(token) == column })
		inner := lang.Frame{Before: frame.Before + string(r.text[start:open.End()]), After: closing + frame.After}
		switch holdsMembers := block == "class_body" || block == "object" || block == "statement_block" && !isFunction; {
		case holdsMembers && len(rest) > 0 && r.column(rest[0]) > column:
			if closer >= 0 {
				rest = rest[:closer]
			}
			r.definitions(rest, r.column(rest[0]), inner)
		case block == "object" || block == "object_pattern" || block == "object_type":
			continue
		case !isUnclosed && (staysInside || closer < 0):
		case closer >= 0:
			// The broken function may be a nested one, such as a handler or a test, and the others stay.
			if r.column(rest[0]) > column {
				r.definitions(rest[:closer], r.column(rest[0]), inner)
			}
			if _, ok := r.parse(frame, start, end, ""); !ok {
				lang.Erase(r.text[open.End():rest[closer].Start()])
			}
		default:
			// The separator after the function is no part of it.
			if last := r.text[end-1]; last == ';' || last == ',' && frame.After != "" && !strings.Contains(frame.Before, "class ") {
				end--
			}
			r.close(start, open.Start(), end, closing)
		}
		return
	}
	if isUnclosed {
		lang.Erase(r.text[start:end])
	}
}

// blockAt returns the kind of the node that a brace opens, and whether it is a function's body.
func blockAt(root node, offset int) (kind string, isFunction bool) {
	for n := range root.Descendants() {
		if n.Field("body").Start() == offset && (n.Field("parameters").Exists() || isFunctionValue(n)) {
			isFunction = true
		}
		if n.Start() == offset && n.IsNamed() {
			kind = n.Kind()
		}
	}
	return kind, isFunction
}

// close empties a body that has no closing brace, and writes its closers over its last bytes.
func (r *repairer) close(start, open, end int, closers string) {
	switch at := end - len(closers); {
	case at > open && !bytes.Contains(r.text[at:end], []byte("\n")):
		lang.Erase(r.text[open+1 : end])
		copy(r.text[at:], closers)
	case end == open+1 && closers == "}" && r.text[max(open-1, 0)] == ' ':
		copy(r.text[open-1:], "{}")
	default:
		lang.Erase(r.text[start:end])
	}
}
