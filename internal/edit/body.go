package edit

import (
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
	return s.margin(s.inside(callable))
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
	return regexp.MustCompile(`\bTODO\b|\btodo!|(?i)not.?(yet.?)?implement|unimplemented|implement (me|this)|must (be )?implement|\byet\b|` +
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
