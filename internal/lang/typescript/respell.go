package typescript

import (
	"bytes"
	"strings"

	"featlens/internal/lang"
)

// respell rewrites, byte for byte, the valid TypeScript that the grammar
// rejects: variance annotations, `export type *`, a generic call signature that
// only a line end parts from the member before it (likewise a member named
// `in`), a type literal as the type argument of a tagged template, and an escaped
// backquote in a template literal type.
func respell(original []byte) []byte {
	text := bytes.Clone(original)
	for i, c := range text {
		switch c {
		case ',':
			blankVariance(text[i+1:])
		case '<':
			blankVariance(text[i+1:])
			if followsMember(text, i) && bytes.HasPrefix(afterAngles(text[i:]), []byte("(")) {
				text[i-1] = ';'
			} else if i > 0 && lang.IsWordByte(text[i-1]) && bytes.HasPrefix(text[i:], []byte("<{")) {
				blankTemplateArguments(text[i:])
			}
		case ':':
			for _, name := range []string{"in", "in?"} {
				if at := i - len(name); bytes.HasSuffix(text[:i], []byte(name)) && followsMember(text, at) {
					text[at-1] = ';'
				}
			}
		case '`':
			if escapes := i - len(bytes.TrimRight(text[:i], `\`)); escapes%2 == 1 {
				copy(text[i-1:], "  ")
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

// followsMember reports whether the offset starts an indented line, and the
// code before it ends as a type does.
func followsMember(text []byte, at int) bool {
	before := bytes.TrimRight(text[:at], " \t")
	if len(before) == at || !bytes.HasSuffix(before, []byte("\n")) {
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
	if len(before) == 0 || bytes.HasSuffix(before, []byte("=>")) ||
		bytes.HasSuffix(before, []byte(" extends")) || bytes.HasSuffix(before, []byte(" as")) {
		return false
	}
	last := before[len(before)-1]
	return lang.IsWordByte(last) || strings.IndexByte(">])}\"'", last) >= 0
}

func blankTemplateArguments(text []byte) {
	if rest := afterAngles(text); bytes.HasPrefix(rest, []byte("`")) {
		lang.Erase(text[:len(text)-len(rest)])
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
	end := lang.SkipWord(text, name)
	rest := text[skipSpace(text, end):]
	if end > name && len(rest) > 0 && (strings.IndexByte(",>=", rest[0]) >= 0 || bytes.HasPrefix(rest, []byte("extends"))) {
		copy(text[start:name], "       ")
	}
}
