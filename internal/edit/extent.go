package edit

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// CheckExtent fails if it is unclear where an entity ends. A parser that meets a
// half-typed body may take the definitions below for more of it, so near a syntax
// error the indentation must agree with the parser.
func (s *Source) CheckExtent(e *code.Entity) error {
	problems := s.Problems()
	// A half-typed unit parses well once it has taken the closing brace of the function around it.
	isBroken := len(problems) > 0 && (e.Is(code.Local) || !s.parsesAlone(e))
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
	// A unit's header may be no code on its own, as "onClick={() =>" isn't.
	if e.Is(code.Local) && s.isBlock(e) {
		alone, err := s.framed(s.Language.Layout.Statements, s.slice(e.Body))
		return err == nil && len(alone.Problems()) == 0
	}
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
	// An unclosed callback runs into its call's other arguments, as in "useEffect(() => { load(, [id])".
	isUnclosed := e.Is(code.Local) && s.isBlock(e) && !strings.HasSuffix(s.slice(e.Body), "}")
	if isBroken && (isUnclosed || strings.HasPrefix(s.slice(e.Body), ",")) {
		return e.Body.End - 1, true
	}
	if isBroken && s.isBlock(e) && closesEarly(s.Text[e.Body.Start:min(lang.LineEnd(s.Text, e.Body.Start), e.Body.End)]) {
		return e.Body.Start, true
	}
	for at := lang.LineEnd(s.Text, header) + 1; at < e.Body.End; at = lang.LineEnd(s.Text, at) + 1 {
		line := s.Text[at:lang.LineEnd(s.Text, at)]
		content, width := strings.TrimSpace(line), lang.Width(lang.Indentation(line))
		token, isContinued := s.continued[at]
		isComment, isLast := !s.hasCode(at, at+len(line)), at+len(line) >= e.Body.End
		switch {
		case content == "" || width > margin:
		case strings.HasPrefix(line, "=======") && !isContinued:
			found = true // Each side of a merge conflict has its own idea of the function.
		case isContinued:
			// An unfinished comment or string ends where a later one does, and the file may still parse.
			found = mayBeQuoted || !s.isIndented() && width == margin && (isComment && content == "}" || endsInAFunction(s.Text[at:token.End], margin))
		case isComment:
		case isLast && width < margin && e.Parent != 0 && len(s.Problems()) > 0 && !s.parsesAlone(e.Outermost()):
			found = true // The last method of a class lacks its brace, and took the class's.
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

// endsInAFunction reports whether a text ends within a function that starts at a margin. Code that a string quotes on purpose closes its blocks.
func endsInAFunction(text string, margin int) (isOpen bool) {
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && lang.Width(lang.Indentation(line)) == margin {
			isOpen = strings.HasSuffix(content, "{") && strings.Contains(content, ")") || isOpen && content[0] != '}'
		}
	}
	return isOpen
}

// closesEarly reports whether more code follows the brace that closes the line's first.
func closesEarly(line string) bool {
	depth := 0
	for i, c := range line {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return strings.TrimSpace(line[i+1:]) != ""
			}
		}
	}
	return false
}
