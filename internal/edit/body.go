package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// isBlock reports whether the entity's body stands between braces.
func (s *Source) isBlock(e *code.Entity) bool {
	return !s.isIndented() && strings.HasPrefix(s.slice(e.Body), "{")
}

// isExpression reports whether the callable's body is an expression with no braces.
func (s *Source) isExpression(e *code.Entity) bool {
	return !s.isIndented() && !s.isBlock(e) && strings.Trim(s.slice(e.Body), ";") != ""
}

// inside returns the part of a body that a write replaces: neither the braces, nor
// a docstring, nor a comment on the header's line, which may be a linter's directive.
func (s *Source) inside(e *code.Entity) code.Span {
	span := e.Body
	switch {
	case s.isBlock(e):
		span.Start++
		span.End = span.Start + len(strings.TrimSuffix(s.slice(span), "}"))
		span.Start = min(s.afterComment(span.Start), span.End)
	case s.isIndented():
		for _, doc := range e.Docs {
			span.Start = max(span.Start, doc.End)
		}
		span.Start = min(s.afterComment(span.Start), span.End)
		span.Start = span.End - len(strings.TrimLeft(s.slice(span), "; \t"))
	case !s.isExpression(e):
		span.End = span.Start
	}
	return span
}

// Body returns the lines of a callable's body as they stand, without its
// signature, its documentation and its braces.
func (s *Source) Body(callable *code.Entity) string {
	span := s.trimmed(s.inside(callable))
	if span.Start < span.End && s.startsLine(span.Start) {
		span.Start = lang.LineStart(s.Text, span.Start)
	}
	return s.slice(span)
}

// BodyMargin returns the indentation of the statements in Body.
func (s *Source) BodyMargin(callable *code.Entity) string {
	margin, _ := s.margin(s.inside(callable))
	return margin
}

// CodeLines counts the lines of a body that hold more than a comment.
func (s *Source) CodeLines(callable *code.Entity) (count int) {
	inside := s.inside(callable)
	for line := range strings.Lines(s.code[inside.Start:inside.End]) {
		count += min(len(strings.TrimSpace(line)), 1)
	}
	return count
}

// HasRealBody reports whether anything but comments and a placeholder is typed in
// the callable. The body is parsed on its own, since the facts of a broken file
// may show a half-typed body as an empty one.
func (s *Source) HasRealBody(callable *code.Entity) bool {
	body := s.Body(callable)
	if body == "" || s.isExpression(callable) {
		return body != ""
	}
	alone, err := s.readStatements(body)
	return err != nil || !alone.function.Is(code.Stub) || !alone.saysUnwritten(alone.inside(alone.function))
}

// unwritten matches the ways in which code says that it is yet to be written.
var unwritten = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bTODO\b|(?i)not.?(yet.?)?implement|unimplemented|implement (me|this)|must (be )?implement|\byet\b|` +
		`\b(abstract|stub)\b|unsupported\w*\(\)|["'\x60]todo["'\x60:.!]`)
})

// saysUnwritten tells a placeholder from a body that only throws, as "throw new TodoNotFound(id)" does.
// A placeholder computes nothing, and says what it is.
func (s *Source) saysUnwritten(body code.Span) bool {
	statement, bare := s.code[body.Start:body.End], blanked(s.code, s.Literals...)[body.Start:body.End]
	if strings.Trim(strings.ReplaceAll(statement, s.Language.Layout.Placeholder, ""), whiteSpace+".;") == "" {
		return true
	}
	_, arguments, _ := strings.Cut(bare, "(")
	return len(Words(arguments)) == 0 && !strings.Contains(statement, "${") && unwritten().MatchString(statement)
}

// Notes returns the comments in a stub, which are its author's words on what the
// body should do. A real body's comments are part of it, and it has no notes.
func (s *Source) Notes(callable *code.Entity) (notes []string) {
	for _, span := range s.notes(callable) {
		notes = append(notes, s.slice(span))
	}
	return notes
}

func (s *Source) notes(callable *code.Entity) []code.Span {
	if s.HasRealBody(callable) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Comments), func(comment code.Span) bool {
		return !callable.Body.Contains(comment) || slices.Contains(callable.Docs, comment)
	})
}

// CheckExtent fails if it is unclear where an entity ends. A parser that meets a
// half-typed body may take the definitions below for more of it, so near a syntax
// error the indentation must agree with the parser.
func (s *Source) CheckExtent(e *code.Entity) error {
	problems := s.Problems()
	isBroken := len(problems) > 0 && !s.parsesAlone(e)
	// A string that was left open ends at the next quote, and the error shows only after that.
	mayBeQuoted := isBroken || len(problems) > 0 && problems[0].Line <= s.nextDefinitionLine(e)
	doubtful, found := s.doubtfulLine(e, isBroken, mayBeQuoted)
	if !found {
		return nil
	}
	line := s.lineAt(doubtful)
	if i := slices.IndexFunc(problems, func(p lang.Fault) bool { return p.Line >= e.Start }); len(problems) > 0 {
		line = problems[max(i, 0)].Line
	}
	return fmt.Errorf("%s:%d: broken syntax makes it unclear where %s ends, and whether line %d is part of it; fix the syntax first",
		s.File.Path, line, e.Name, s.lineAt(doubtful))
}

// parsesAlone reports whether a definition is free of syntax errors. The lines of a file's
// errors can't tell, since a parser may blame the start of all that it gave up on, or the end.
func (s *Source) parsesAlone(e *code.Entity) bool {
	text := s.moved(e.Whole, level{s.indentAt(e.Whole.Start), ""}, "")
	return slices.ContainsFunc(s.Language.Layout.Definitions, func(frame lang.Frame) bool {
		alone, err := s.framed(frame, text)
		return err == nil && len(alone.Problems()) == 0
	})
}

func (s *Source) nextDefinitionLine(e *code.Entity) int32 {
	for _, other := range s.File.Entities[e.Index:] {
		if other.Whole.Start >= e.Whole.End {
			return other.Line
		}
	}
	return s.File.Module().End + 1
}

// doubtfulLine returns the offset of a line that the parser and the indentation
// put on different sides of the entity's end.
func (s *Source) doubtfulLine(e *code.Entity, isBroken, mayBeQuoted bool) (offset int, found bool) {
	header, margin := lang.LineOffset(s.Text, e.Line), lang.Width(s.indentOf(e))
	if isBroken && s.isBlock(e) && closesEarly(s.Text[e.Body.Start:min(lang.LineEnd(s.Text, e.Body.Start), e.Body.End)]) {
		return e.Body.Start, true
	}
	for at := lang.LineEnd(s.Text, header) + 1; at < e.Body.End; at = lang.LineEnd(s.Text, at) + 1 {
		line := s.Text[at:lang.LineEnd(s.Text, at)]
		content, width := strings.TrimSpace(line), lang.Width(lang.Indentation(line))
		_, isContinued := s.continued[at]
		isComment, isLast := !s.hasCode(at, at+len(line)), at+len(line) >= e.Body.End
		switch {
		case content == "" || width > margin:
		case strings.HasPrefix(line, "=======") && !isContinued:
			found = true // Each side of a merge conflict has its own idea of the function.
		case isContinued:
			// An unfinished comment ends at the next comment's end, and the file may still parse.
			found = mayBeQuoted || isComment && !s.isIndented() && content == "}" && width == margin
		case isComment:
		case !isBroken:
			// An unfinished expression takes the next statement for its last operand.
			found = s.isExpression(e) && lang.IsWordByte(content[0])
		case at <= e.Body.Start:
			found = lang.IsWordByte(content[0])
		default:
			found = width < margin || !strings.ContainsAny(content[:1], ")]}") || s.isBlock(e) && !isLast
		}
		if found {
			return at, true
		}
	}
	// Deeper code below the supposed end is more of the body.
	next := len(s.code) - len(strings.TrimLeft(s.code[e.Whole.End:], whiteSpace+";,"))
	return next, mayBeQuoted && next < len(s.Text) && s.startsLine(next) && lang.Width(s.indentAt(next)) > margin
}

// closesEarly reports whether more code follows the brace that closes the line's first.
func closesEarly(line string) bool {
	depth := 0
	for i, c := range line {
		if c == '{' {
			depth++
		} else if c == '}' {
			if depth--; depth == 0 {
				return strings.TrimSpace(line[i+1:]) != ""
			}
		}
	}
	return false
}
