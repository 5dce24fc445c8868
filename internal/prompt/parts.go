package prompt

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// sheet is a file, divided into parts by how the spans of its entities contain each other.
type sheet struct {
	file       *code.File
	language   *lang.Language
	source     string
	lineStarts []int32
	// parts is indexed like the file's entities, and is nil for one that has no text of its own.
	parts []*part
	// imports are the file's own, and needs those that the target's file lacks in order to use this one.
	imports string
	needs   []string
	// mocks are the statements by which a test's file replaces whole modules.
	mocks string
}

// part is the text of one declaration. Several entities may share it.
type part struct {
	*sheet
	code.Span
	// entity is nil for a statement that only groups declarations, such as Go's "const ( … )".
	entity   *code.Entity
	parent   *part
	children []*part
	// inside is where the children can be taken out one by one, or the zero Span. It is set by frame.
	inside   code.Span
	isFramed bool
	bytes    int
	hider    func(start, end int) string

	// level is how much is shown, and cost the tokens that this takes without the children.
	level detail
	cost  int
	note  string
	// hasStatements is set if a suite of tests is shown with the code between its children, such as its variables.
	hasStatements bool
	// listed are the members that are mentioned at its end.
	listed []*code.Entity
}

// newSheet divides a file's text. Masked is the body that the text lacks, or the zero Span.
func newSheet(file *code.File, language *lang.Language, source []byte, masked code.Span) *sheet {
	// Nothing changes the text, and copying a large file takes as long as reading it.
	s := &sheet{file: file, language: language, source: unsafe.String(unsafe.SliceData(source), len(source)), parts: make([]*part, len(file.Entities))}
	s.parts[0] = &part{sheet: s, Span: code.Span{End: len(s.source)}, entity: file.Module()}
	s.lineStarts = make([]int32, 1, 2+strings.Count(s.source, "\n"))
	mayHaveConflicts := false
	for line := range strings.Lines(s.source) {
		s.lineStarts = append(s.lineStarts, s.lineStarts[len(s.lineStarts)-1]+int32(len(line)))
		mayHaveConflicts = mayHaveConflicts || line == "=======\n"
	}
	if mayHaveConflicts {
		s.source = string(lang.WithoutConflicts(source))
	}
	// A masked body ends with a brace at the left edge, where it would seem to close the code around it.
	if strings.HasSuffix(s.source[:masked.End], "\n}") {
		s.source = s.source[:masked.End-2] + " " + s.source[masked.End-1:]
	}
	all, bySpan := make([]*part, 0, len(file.Entities)), make(map[code.Span]*part, len(file.Entities))
	add := func(span code.Span, e *code.Entity) *part {
		p := bySpan[span]
		if p == nil {
			p = &part{sheet: s, Span: span, entity: e}
			all, bySpan[span] = append(all, p), p
		}
		return p
	}
	var wrapper code.Span
	for _, e := range file.Entities[1:] {
		span := e.Whole
		if span.Start >= span.End || span.End > len(s.source) {
			continue
		}
		// A suite may be a variable's value, as in Go's "var _ = Describe(…)", and is no statement without that.
		start := lang.LineStart(s.source, span.Start)
		if e.Parent == 0 && e.Is(code.Anonymous) && s.source[start:span.Start] == language.Tests.SuitePrefix {
			span.Start = start
		}
		if start := s.lineStart(e.Start); span.Start < start && start < span.End {
			add(span, nil)
			span = code.Span{Start: start + len(lang.Indentation(s.source[start:])), End: min(span.End, s.lineStart(e.End+1)-1)}
		} else if e.Parent == 0 && s.marginAt(span.Start) != "" && !wrapper.Contains(span) &&
			(language.HasExtensions() || !(&part{sheet: s, Span: span, entity: e}).isStatement()) {
			if wrapper = s.wrapperOf(span); (&part{sheet: s, Span: wrapper}).brackets().Contains(span) {
				add(wrapper, nil)
			}
		}
		s.parts[e.Index] = add(span, e)
	}
	slices.SortStableFunc(all, func(a, b *part) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	around := s.parts[0]
	for _, p := range all {
		for !around.Contains(p.Span) {
			around = around.parent
		}
		p.parent, around.children, around = around, append(around.children, p), p
	}
	return s
}

// wrapperOf returns the nearest lines around a span that aren't indented, such as "module.exports = {" and "}", or a macro that wraps definitions.
func (s *sheet) wrapperOf(span code.Span) code.Span {
	isInner := func(at int) bool { return at < len(s.source) && strings.IndexByte(" \t\n", s.source[at]) >= 0 }
	start, end := lang.LineStart(s.source, span.Start), lang.LineEnd(s.source, span.End)
	for start > 0 && isInner(start) {
		start = lang.LineStart(s.source, start-1)
	}
	for isInner(end + 1) {
		end = lang.LineEnd(s.source, end+1)
	}
	return code.Span{Start: start, End: lang.LineEnd(s.source, min(end+1, len(s.source)))}
}

func (s *sheet) lineStart(line int32) int {
	return int(s.lineStarts[min(int(max(line, 1)), len(s.lineStarts))-1])
}

func (s *sheet) marginAt(offset int) string {
	return lang.Indentation(s.source[lang.LineStart(s.source, offset):])
}

func (s *sheet) hasBraces() bool { return s.language.Layout.Placeholder == "" }

func (p *part) isCallable() bool { return p.entity != nil && p.entity.Kind.Callable() }

// isOutline reports whether the part is only ever shown member by member.
func (p *part) isOutline() bool {
	return p.parent == nil || (p.entity == nil || p.entity.Kind.IsType()) && p.frame() != code.Span{}
}

// body returns the entity's Body, if that lies in the part.
func (p *part) body() (body code.Span) {
	if p.entity != nil && p.entity.Body.End > 0 && p.Contains(p.entity.Body) {
		body = p.entity.Body
	}
	return body
}

// codeIn returns where the first code of a span stands, after any comments and the bytes of a set.
func (s *sheet) codeIn(span code.Span, passed string) int {
	marks := s.language.Marks
	for rest := s.source[span.Start:max(span.Start, span.End)]; ; {
		switch {
		case rest != "" && (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n' || strings.IndexByte(passed, rest[0]) >= 0):
			rest = rest[1:]
		case strings.HasPrefix(rest, marks.Comment):
			_, rest, _ = strings.Cut(rest, "\n")
		case marks.Open != "" && strings.HasPrefix(rest, marks.Open):
			_, rest, _ = strings.Cut(rest, marks.Close)
		default:
			return span.End - len(rest)
		}
	}
}

// codeStart passes over the documentation, unless there is nothing else, as for a type that a comment declares.
func (p *part) codeStart() int {
	if start := p.codeIn(p.Span, ""); start < p.End {
		return start
	}
	return p.Start
}

// size counts the bytes of the code without its documentation. White space doesn't count, since a
// masked body has as much of it as it had lines.
func (p *part) size() int {
	if p.bytes == 0 {
		for word := range strings.FieldsSeq(p.source[max(p.codeStart(), p.docstring().End):p.End]) {
			p.bytes += len(word) + 1
		}
	}
	return p.bytes
}

// docstring returns the documentation that stands in the body, or the zero Span.
func (p *part) docstring() (doc code.Span) {
	if p.entity != nil && len(p.entity.Docs) > 0 && p.body().Contains(p.entity.Docs[0]) {
		doc = p.entity.Docs[0]
	}
	return doc
}

// frame returns the inside of the part's block or list, or the zero Span if it has none.
func (p *part) frame() code.Span {
	if p.isFramed {
		return p.inside
	}
	p.isFramed = true
	switch body := p.body(); {
	case p.parent == nil:
		p.inside = p.Span
	case body.End > 0 && !p.hasBraces():
		p.inside = body
	case body.End > body.Start+1 && p.source[body.Start] == '{':
		p.inside = code.Span{Start: body.Start + 1, End: body.End - 1}
	case body.End == 0 && !p.isCallable() && len(p.children) > 0:
		p.inside = p.brackets()
	}
	return p.inside
}

// brackets returns the lines between the first, if that ends by opening a bracket, and the last, if that closes it.
func (p *part) brackets() code.Span {
	start := p.codeStart()
	first, last := lang.LineEnd(p.source, start), lang.LineStart(p.source, p.End)
	// A bracket in a template, as in `a${, is no place for a comment.
	if first >= last || p.marginAt(last) != p.marginAt(start) || strings.Count(p.source[start:first], "`")%2 == 1 {
		return code.Span{}
	}
	opener, closer := strings.IndexByte("([{", p.source[first-1]), last+len(p.marginAt(last))
	if opener < 0 || closer >= p.End || p.source[closer] != ")]}"[opener] {
		return code.Span{}
	}
	if strings.ContainsAny(p.source[start:start+1], ")]}") || strings.ContainsAny(p.source[p.End-1:p.End], "([{") {
		return code.Span{} // As in "} else {".
	}
	for line := range strings.Lines(p.source[first+1 : last]) {
		// A line such as "}, {" or "}).then({" closes the bracket early.
		if trimmed := strings.TrimSpace(line); lang.Indentation(line) == p.marginAt(start) && strings.IndexAny(trimmed, ")]}") == 0 {
			return code.Span{}
		}
	}
	return code.Span{Start: first, End: closer}
}

// firstMargin returns the indentation of the first line of a block.
func (p *part) firstMargin(inside code.Span) string {
	first := inside.End - len(strings.TrimLeft(p.source[inside.Start:inside.End], " \t\n"))
	if margin := p.marginAt(first); len(margin) > len(p.marginAt(p.Start)) {
		return margin
	}
	return p.marginAt(p.Start) + p.language.Layout.Indent
}

// separator returns the comma or the semicolon that follows a part and isn't its own.
func (p *part) separator() string {
	rest := strings.TrimLeft(p.source[p.End:], " \t")
	if p.hasBraces() && strings.IndexAny(rest[:min(len(rest), 1)], ",;") == 0 {
		return rest[:1]
	}
	return ""
}

// standsAlone reports whether the part is valid in its parent's frame without the code around it.
func (p *part) standsAlone() bool {
	switch outer := p.parent; {
	case !outer.frame().Contains(p.Span):
		return false
	case outer.parent != nil && outer.body().End == 0:
		// It must be an item of this list, and not of one within it.
		return !strings.ContainsAny(p.before(), "([{") && p.marginAt(p.Start) == outer.firstMargin(outer.frame())
	case outer.parent != nil && !outer.isCallable():
		return true
	}
	return p.isStatement()
}

// isWholeStatements reports whether some code between the part's children has its lines to itself, and closes the brackets that it opens.
func (p *part) isWholeStatements(start, end int) bool {
	depth := 0
	for _, c := range p.source[start:end] {
		if depth += int(forest.Flag(strings.ContainsRune("([{", c)) - forest.Flag(strings.ContainsRune(")]}", c))); depth < 0 {
			return false
		}
	}
	return depth == 0 && strings.TrimSpace(p.source[lang.LineStart(p.source, start):start]+p.source[end:lang.LineEnd(p.source, end)]) == "" &&
		!strings.ContainsAny(p.source[end-1:end], "=,")
}

// before returns what stands before the part on its line.
func (p *part) before() string { return p.source[lang.LineStart(p.source, p.Start):p.Start] }

// isStatement tells a statement from an argument, the member of an object, and an attribute such as onClick={() => {…}}.
func (p *part) isStatement() bool {
	e, above := p.entity, strings.TrimRight(p.source[:p.Start], " \t\n")
	if e == nil || !p.hasBraces() {
		return true
	}
	isItem := strings.ContainsAny(p.before(), "([{,") || p.separator() == "," ||
		p.marginAt(p.Start) != "" && strings.ContainsAny(above[max(len(above)-1, 0):], "([,")
	isMember := e.Receiver == "" && (e.Kind == code.Method || e.Kind == code.Property)
	isAttribute := p.body().End > 0 && strings.HasPrefix(p.source[p.body().End:p.End], "}")
	return !isItem && !isMember && !isAttribute && !e.Is(code.Markup)
}

// cut returns a piece of the part with its secrets hidden. They are sought in the whole of the outermost
// function or value, and no further, since a stray quote in one definition would hide the next one's.
func (p *part) cut(start, end int) string {
	whole := p
	for around := p.parent; around != nil; around = around.parent {
		if !around.isOutline() || around.entity == nil {
			whole = around
		}
	}
	if whole.isOutline() && whole.entity != nil {
		return text.HideSecrets(p.source[start:end])
	}
	if whole.hider == nil {
		whole.hider = text.SecretCutter(p.source[whole.Start:whole.End])
	}
	return whole.hider(start-whole.Start, end-whole.Start)
}
