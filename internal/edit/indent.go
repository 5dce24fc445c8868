package edit

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// codeLines yields the indentation and the code of each line that starts in the
// span, other than blank lines, comments and the further lines of a string.
func (s *Source) codeLines(span code.Span) iter.Seq2[string, string] {
	return func(yield func(indent, code string) bool) {
		for at := lang.LineStart(s.Text, span.Start); at < span.End; at = lang.LineEnd(s.Text, at) + 1 {
			indent, content := lang.Indentation(s.Text[at:]), strings.TrimSpace(s.code[at:min(lang.LineEnd(s.Text, at), span.End)])
			_, isContinued := s.continued[at]
			if at+len(indent) >= span.Start && !isContinued && content != "" && !yield(indent, content) {
				return
			}
		}
	}
}

func (s *Source) all() code.Span { return code.Span{End: len(s.Text)} }

func (s *Source) opensBlock(code string) bool {
	if s.isIndented() {
		return strings.HasSuffix(code, ":")
	}
	return strings.HasSuffix(code, "{")
}

// margin returns the indentation of the span's first statement that starts a line.
// A label stands further out, and doesn't count.
func (s *Source) margin(span code.Span) string {
	for indent, content := range s.codeLines(span) {
		if s.isIndented() || !strings.HasSuffix(content, ":") {
			return indent
		}
	}
	return ""
}

// step returns the indentation that a block most often adds, or "" with no block.
func (s *Source) step() (step string) {
	counts, outer, opened := map[string]int{}, "", false
	for indent, content := range s.codeLines(s.all()) {
		if added, ok := strings.CutPrefix(indent, outer); opened && ok && added != "" {
			if counts[added]++; counts[added] > counts[step] {
				step = added
			}
		}
		outer, opened = indent, s.opensBlock(content)
	}
	return step
}

// level is an indentation before and after a move.
type level struct{ from, to string }

// moved returns a span's lines with those at base.from moved to base.to, and each
// block one step deeper. With no step, the lines only shift. Strings keep their values.
func (s *Source) moved(span code.Span, base level, step string) string {
	span = s.trimmed(span)
	levels, current, opened, ownStep := []level{base}, base, false, cmp.Or(s.step(), s.Language.Layout.Indent)
	opens := func(line string) bool {
		return s.opensBlock(line) || strings.ContainsAny(line[len(line)-1:], "([{")
	}
	var lines []string
	for at := span.Start; at < span.End; at = lang.LineEnd(s.Text, at) + 1 {
		end := min(lang.LineEnd(s.Text, at), span.End)
		line, own := s.Text[at:end], s.indentAt(at)
		if outer, isContinued := s.continued[at]; isContinued {
			if rest, ok := strings.CutPrefix(line, current.from); ok && line != "" && s.canMove(outer, current.from) {
				line = current.to + rest
			}
			lines = append(lines, line)
			continue
		}
		if line = strings.TrimLeft(line, " \t"); line == "" {
			lines = append(lines, "")
			continue
		}
		if at == span.Start && !s.startsLine(at) {
			own = base.from
		}
		depth := len(levels) - 1
		for depth > 0 && lang.Width(levels[depth].from) > lang.Width(own) {
			depth--
		}
		current = level{own, levels[depth].to}
		switch extra := own[min(len(levels[depth].from), len(own)):]; {
		case lang.Width(own) < lang.Width(base.from):
			current.to = strings.TrimSuffix(base.to, step)
		case lang.Width(own) == lang.Width(levels[depth].from):
		case step == "":
			current.to += extra
		case opened && ownStep != step:
			current.to += step
		default:
			current.to += strings.ReplaceAll(extra, ownStep, step)
		}
		lines = append(lines, current.to+line)
		if content := strings.TrimSpace(s.code[at:end]); content != "" {
			if levels, opened = levels[:depth+1], opens(content); lang.Width(own) > lang.Width(levels[depth].from) {
				levels = append(levels, current)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// canMove reports whether the further lines of a comment or a literal can follow
// its first line, which stands at the indentation.
func (s *Source) canMove(span code.Span, indent string) bool {
	if !s.Language.Layout.MovableLiterals && s.hasCode(span.Start, span.End) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(s.slice(span), "\n")[1:], func(line string) bool {
		return line != "" && !strings.HasPrefix(line, indent)
	})
}

// withFirstLineIndented undoes the trimming of a reply, which costs only its first
// line the indentation.
func (s *Source) withFirstLineIndented() string {
	var indents, contents []string
	for indent, content := range s.codeLines(s.all()) {
		indents, contents = append(indents, indent), append(contents, content)
	}
	if len(indents) < 2 || indents[0] != "" || !s.hasCode(0, lang.LineEnd(s.Text, 0)) {
		return s.Text
	}
	least := slices.MinFunc(indents[1:], func(a, b string) int { return lang.Width(a) - lang.Width(b) })
	last := contents[0][len(contents[0])-1]
	isFinished := (lang.IsWordByte(last) || strings.ContainsRune(`;)]}"'`, rune(last))) && !strings.ContainsAny(contents[1][:1], ".?:&|+")
	if least == indents[1] && !isFinished {
		return s.Text // The deeper lines may be its block, or its own further lines.
	}
	return least + s.Text
}
