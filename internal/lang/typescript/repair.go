package typescript

import (
	"bytes"
	"slices"

	"featlens/internal/lang/syntax"
)

// repairer confines an unclosed bracket, which would otherwise swallow the
// definitions after it. Indentation tells where each definition ends. No byte
// moves, so offsets stay valid.
type repairer struct {
	grammar *syntax.Grammar
	text    []byte
	// attempts bounds the extra parses.
	attempts int
}

// repaired returns the text with its brackets balanced, or nil if they are.
func repaired(grammar *syntax.Grammar, root node) []byte {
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
	}
	if unclosed(tokens) <= 0 {
		return nil
	}
	r := &repairer{grammar: grammar, text: []byte(root.Source()), attempts: 64}
	r.definitions(tokens, 0, "", "")
	return r.text
}

func unclosed(tokens []node) (count int) {
	for _, token := range tokens {
		switch token.Kind() {
		case "{", "(", "[", "${":
			count++
		case "}", ")", "]":
			count--
		}
	}
	return count
}

// column returns the indentation of a token that starts a line, or else -1.
func (r *repairer) column(token node) int {
	before := bytes.TrimRight(r.text[:token.Start()], " \t")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return -1
	}
	return token.Start() - len(before)
}

// definitions repairs each definition that starts at the column. One parses
// alone when it stands between the prefix and the suffix.
func (r *repairer) definitions(tokens []node, column int, prefix, suffix string) {
	for len(tokens) > 0 {
		length := 1 + slices.IndexFunc(tokens[1:], func(token node) bool {
			first := r.text[token.Start()]
			return r.column(token) == column && (isWordByte(first) || first == '@' || first == '#')
		})
		if length == 0 {
			length = len(tokens)
		}
		if unclosed(tokens[:length]) > 0 {
			r.definition(tokens[:length], prefix, suffix)
		}
		tokens = tokens[length:]
	}
}

func (r *repairer) definition(tokens []node, prefix, suffix string) {
	last := tokens[len(tokens)-1]
	start, end := tokens[0].Start(), last.End()
	for i, token := range tokens {
		if token.Kind() != "{" || r.attempts == 0 {
			continue
		}
		r.attempts--
		head, err := r.grammar.Parse([]byte(prefix + string(r.text[start:token.End()]) + "}" + suffix))
		if err != nil || head.HasError() {
			continue
		}
		isClass := prefix == "" && slices.ContainsFunc(tokens[:i], func(t node) bool { return t.Kind() == "class" })
		switch {
		case isClass && i+2 < len(tokens) && r.column(tokens[i+1]) > 0:
			members := tokens[i+1:]
			if r.column(last) == 0 {
				members = members[:len(members)-1]
			}
			r.definitions(members, r.column(members[0]), "class _ {", "}")
		case token != last:
			blank(r.text[token.End():end])
			r.text[end-1] = '}'
		case token.Start() > 0 && r.text[token.Start()-1] == ' ':
			copy(r.text[token.Start()-1:], "{}")
		default:
			blank(r.text[start:end])
		}
		return
	}
	blank(r.text[start:end])
}

// blank turns all but the line ends into spaces.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
