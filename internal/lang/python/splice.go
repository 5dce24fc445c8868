package python

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// body locates what follows a definition's header and docstring.
type body struct {
	source string
	// colon is just past the header, and doc is the docstring if it stands on the
	// header's line.
	colon int
	doc   string
	// start and end bound the code, and are equal if there is none. Code that
	// shares a line with the header or the docstring is inline.
	start, end int
	inline     bool
	// kept is where the header and the docstring end.
	kept int
	// indent is that of the block, or "" if there is none.
	indent string
}

// bodyAt reads the definition whose header's line starts at the offset and
// whose text ends at end.
func bodyAt(source string, header, end int) body {
	b := body{source: source, colon: headerEnd(source, header), end: end}
	if b.colon < 0 || b.colon > end {
		return body{source: source, colon: -1, start: end, end: end, kept: end}
	}
	b.kept, b.start = lineEnd(source, b.colon), -1
	if statements := statementsOf(source[b.colon:end]); len(statements) > 0 {
		first := statements[0]
		from := b.colon + first.start + len(first.indent)
		docEnd := stringsEnd(first.code)
		after, hasMore := strings.CutPrefix(strings.TrimLeft(first.code[docEnd:], " \t"), ";")
		switch {
		case first.isString() || docEnd > 0 && hasMore && after == "":
			b.kept = b.colon + first.end
		case docEnd > 0 && hasMore:
			b.kept, b.start, b.inline = from+docEnd, from+len(first.code)-len(strings.TrimLeft(after, " \t")), true
		case first.start == 0:
			b.kept, b.start, b.inline = b.colon, from, true
		}
		if first.start > 0 {
			b.indent = first.indent
		} else {
			b.doc = strings.TrimLeft(source[b.colon:b.kept], " \t")
		}
	}
	if rest := strings.TrimLeft(source[min(b.kept, end):end], " \t\n\f"); !b.inline && rest == "" {
		b.start, b.end = b.kept, b.kept
	} else if !b.inline {
		b.start = lineStart(source, end-len(rest))
	}
	return b
}

func (b body) code() string { return b.source[b.start:b.end] }

func bodyOf(source string, definition *code.Entity) body {
	header := lineOffset(source, int(definition.Line))
	return bodyAt(source, header, endOf(source, definition))
}

// endOf returns where a definition ends, with the comments that close its block.
func endOf(source string, definition *code.Entity) int {
	indent := indentation(source[lineOffset(source, int(definition.Line)):])
	return deeperLinesEnd(source, lineEnd(source, lineOffset(source, int(definition.End))), indent)
}

// Body implements lang.Editor.
func (editor) Body(text []byte, callable *code.Entity) string {
	return bodyOf(string(text), callable).code()
}

// edit replaces part of a text.
type edit struct {
	start, end int
	text       string
}

// apply takes edits that don't overlap. Those at one offset keep their order.
func apply(source string, edits ...edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		out.WriteString(source[copied:e.start])
		out.WriteString(e.text)
		copied = e.end
	}
	return out.String() + source[copied:]
}

// splicer edits one file.
type splicer struct {
	lang.Draft
	source     string
	statements []statement
	unit       string
}

// Splice implements lang.Editor.
func (editor) Splice(d lang.Draft) ([]byte, error) {
	s := &splicer{Draft: d, source: string(d.Text)}
	s.statements = statementsOf(s.source)
	s.unit = unitOf(s.statements)
	splice := s.addFunction
	if d.Target != nil {
		splice = s.replaceBody
	}
	edits, imports, err := splice()
	if err != nil {
		return nil, err
	}
	return []byte(addImports(apply(s.source, edits...), imports)), nil
}

func (s *splicer) indentOf(e *code.Entity) string {
	return indentation(s.source[lineOffset(s.source, int(e.Line)):])
}

func (s *splicer) replaceBody() ([]edit, []code.Import, error) {
	old := bodyOf(s.source, s.Target)
	if old.colon < 0 {
		return nil, nil, fmt.Errorf("the signature of %s doesn't parse", s.Target.Name)
	}
	defIndent, owner := s.indentOf(s.Target), s.Target.Enclosing()
	if width(old.indent) <= width(defIndent) {
		old.indent = defIndent + s.unit
	}
	read, err := readDraft(s.Draft, owner, old.indent)
	if err != nil {
		return nil, nil, err
	}
	written := withoutEchoedDocstring(read.bare, old)
	if read.function.text != "" {
		if err := checkSyntax(read.function.text); err != nil {
			return nil, nil, err
		}
		written = read.function.body().code()
	}
	if len(statementsOf(written)) == 0 {
		return nil, nil, errors.New("the function has no body")
	}
	change, err := s.bodyEdit(old, written)
	if err != nil {
		return nil, nil, err
	}
	header := lineOffset(s.source, int(s.Target.Line))
	if err := checkSyntax(s.source[header:change.start] + change.text); err != nil {
		return nil, nil, err
	}
	members, globals, imports := read.needs(written, s.File, owner)
	memberText, memberErr := s.render(members, defIndent, "\n\n", "")
	globalText, globalErr := s.render(globals, "", "", "\n\n\n")
	change.text += memberText
	above := s.startOfOutermost(s.Target)
	return []edit{{above, above, globalText}, change}, imports, cmp.Or(memberErr, globalErr)
}

// withoutEchoedDocstring drops a string that opens a bare body, unless the old
// body opens with one too.
func withoutEchoedDocstring(written string, old body) string {
	now, before := statementsOf(written), statementsOf(old.code())
	if len(now) == 0 || !now[0].isString() || len(before) > 0 && before[0].isString() {
		return written
	}
	return withoutBlankEnds(written[now[0].end:])
}

func (s *splicer) bodyEdit(old body, written string) (edit, error) {
	statements := statementsOf(written)
	first := statements[0]
	if old.inline && !s.Target.Is(code.Stub) && len(statements) == 1 && first.start == 0 && !first.isCompound() {
		return edit{old.start, old.end, written[len(first.indent):]}, nil
	}
	// Code that is already laid out like the old body needs no change, however
	// irregular that layout is.
	known := stepsOf(statementsOf(old.code()))
	if first.indent != old.indent || slices.ContainsFunc(stepsOf(statements), func(s step) bool { return !slices.Contains(known, s) }) {
		var err error
		if written, err = reindent(written, old.indent, s.unit); err != nil {
			return edit{}, err
		}
	}
	return old.replacedBy(written, "\n"), nil
}

// replacedBy puts indented lines in place of the code. The gap parts them from a
// docstring that has no code below it yet.
func (b body) replacedBy(lines, gap string) edit {
	switch {
	case b.doc != "":
		return edit{b.colon, b.end, "\n" + b.indent + b.doc + gap + lines}
	case b.inline || b.start == b.end:
		return edit{b.kept, b.end, gap + lines}
	}
	return edit{b.start, b.end, lines}
}

// render indents definitions for the file, each between before and after.
func (s *splicer) render(pieces []piece, indent, before, after string) (string, error) {
	var out strings.Builder
	for _, p := range pieces {
		if err := checkSyntax(p.text); err != nil {
			return "", err
		}
		text, err := reindent(p.text, indent, s.unit)
		if err != nil {
			return "", err
		}
		out.WriteString(before + withDocstringsAligned(text, p.text, s.unit) + after)
	}
	return out.String(), nil
}

// withDocstringsAligned moves the further lines of docstrings as far as their
// first lines moved from the original. No other string may change.
func withDocstringsAligned(text, original, unit string) string {
	now, before := statementsOf(text), statementsOf(original)
	var edits []edit
	for i := 1; i < min(len(now), len(before)); i++ {
		if _, how := now[i-1].defines(); how != "" && now[i-1].opensBlock() && now[i].isString() {
			lines := strings.Split(now[i].code, "\n")
			for n, line := range lines[1:] {
				if rest, found := strings.CutPrefix(line, before[i].indent); found && rest != "" {
					lines[n+1] = now[i].indent + strings.ReplaceAll(indentation(rest), unitOf(before), unit) + strings.TrimLeft(rest, " \t")
				}
			}
			start := now[i].start + len(now[i].indent)
			edits = append(edits, edit{start, start + len(now[i].code), strings.Join(lines, "\n")})
		}
	}
	return apply(text, edits...)
}

// startOfOutermost returns the start of the module-level statement around e.
func (s *splicer) startOfOutermost(e *code.Entity) int {
	at := lineOffset(s.source, int(e.Line))
	start := 0
	for i, candidate := range s.statements {
		continues := slices.Contains([]string{"else", "elif", "except", "finally"}, candidate.keyword())
		if candidate.start <= at && candidate.indent == "" && !continues && (i == 0 || !s.statements[i-1].isDecorator()) {
			start = candidate.start
		}
	}
	return aboveComments(s.source, start)
}

func (s *splicer) addFunction() ([]edit, []code.Import, error) {
	owner := cmp.Or(s.Owner, s.File.Module())
	read, err := readDraft(s.Draft, owner, "")
	if err != nil {
		return nil, nil, err
	}
	function := read.function
	members, globals, imports := read.needs(function.text, s.File, owner)
	if owner.Kind != code.Class {
		text, err := s.render(append(globals, function), "", "\n\n\n", "")
		return []edit{s.moduleEdit(text)}, imports, err
	}
	if function.class == "" && !function.takesSelf() {
		return nil, nil, fmt.Errorf("%s is a method of %s, so its first parameter must be self", function.name, owner.Name)
	}
	class := bodyOf(s.source, owner)
	if class.colon < 0 {
		return nil, nil, fmt.Errorf("the header of class %s doesn't parse", owner.Name)
	}
	class.indent = cmp.Or(class.indent, s.indentOf(owner)+s.unit)
	memberText, memberErr := s.render(append([]piece{function}, members...), class.indent, "\n\n", "")
	globalText, globalErr := s.render(globals, "", "", "\n\n\n")
	change := edit{class.end, class.end, memberText}
	switch old := strings.TrimSpace(class.code()); {
	case old == "pass" || old == "..." || old == "":
		gap := "\n"
		if owner.Doc != "" {
			gap = "\n\n"
		}
		class.start, class.inline = class.kept, true
		change = class.replacedBy(strings.TrimPrefix(memberText, "\n\n"), gap)
	case class.inline:
		change = class.replacedBy(class.indent+old+memberText, "\n")
	}
	above := s.startOfOutermost(owner)
	return []edit{{above, above, globalText}, change}, imports, cmp.Or(memberErr, globalErr)
}

// moduleEdit adds text, which starts with its blank lines, at the module's end,
// but above the code that runs it as a script.
func (s *splicer) moduleEdit(text string) edit {
	for _, guard := range s.statements {
		if guard.indent == "" && guard.keyword() == "if" && strings.Contains(guard.code, "__name__") && strings.Contains(guard.code, "__main__") &&
			!slices.ContainsFunc(s.statements, func(later statement) bool {
				_, how := later.defines()
				return later.start > guard.start && later.indent == "" && (how == "def" || how == "class")
			}) {
			start := aboveComments(s.source, guard.start)
			if kept := strings.TrimRight(s.source[:start], " \t\n"); kept != "" {
				return edit{lineEnd(s.source, len(kept)), start, text + "\n\n\n"}
			}
			return edit{0, start, strings.TrimLeft(text, "\n") + "\n\n\n"}
		}
	}
	kept := strings.TrimRight(s.source, " \t\n")
	if kept == "" {
		return edit{0, len(s.source), strings.TrimLeft(text, "\n") + "\n"}
	}
	end := lineEnd(s.source, len(kept))
	return edit{end, end, text}
}
