// Package edit masks, replaces and adds functions, and adds imports, in every
// language. It works from entities' spans and a language's traits alone.
//
// An edit is a span and its new text. Whatever the edits were, Verify then checks
// that only the target changed.
package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Source is one version of a file, parsed. It never changes.
type Source struct {
	Language *lang.Language
	File     *code.File
	Text     string
	lang.Outline

	// code is Text with spaces in place of its comments.
	code string
	// continued maps the start of each line that begins inside a comment or a
	// literal to that comment or literal.
	continued map[int]code.Span
}

// Read parses a text. Broken syntax is no error, but one of the source's Problems.
func Read(language *lang.Language, path, text string) (*Source, error) {
	file, err := lang.Extract(language, path, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	// Generated members have no text to edit. They come last, so the others keep their indices.
	file.Entities = slices.DeleteFunc(file.Entities, func(e *code.Entity) bool { return e.Is(code.Generated) })
	s := &Source{Language: language, File: file, Text: text, Outline: language.Outline(path, text), continued: map[int]code.Span{}}
	s.code = blanked(text, s.Comments...)
	for _, span := range slices.Concat(s.Comments, s.Literals) {
		for at := lang.LineEnd(text, span.Start) + 1; at < span.End; at = lang.LineEnd(text, at) + 1 {
			s.continued[at] = span
		}
	}
	return s, nil
}

// Problems returns the source's syntax errors, in order.
func (s *Source) Problems() []lang.Fault {
	problems := slices.Clone(s.Faults)
	for _, line := range s.File.Errors {
		problems = append(problems, lang.Fault{Line: line, Message: "invalid syntax"})
	}
	slices.SortStableFunc(problems, func(a, b lang.Fault) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// Twin finds an entity of another version of the file, by its name and its place
// among those of that name. It returns nil if there is none.
func (s *Source) Twin(e *code.Entity) *code.Entity { return TwinIn(s.File, e) }

// TwinIn is Twin for a version of which there are only the facts.
func TwinIn(version *code.File, e *code.Entity) *code.Entity {
	if e.Index == 0 {
		return version.Module()
	}
	namesakes := func(file *code.File) []*code.Entity {
		return slices.DeleteFunc(file.Namesakes(e), func(other *code.Entity) bool { return other.Kind.Callable() != e.Kind.Callable() })
	}
	if place, found := slices.Index(namesakes(e.File), e), namesakes(version); place < len(found) {
		return found[place]
	}
	return nil
}

// edit replaces a span of a text.
type edit struct {
	code.Span
	text string
}

func replacement(start, end int, text string) edit {
	return edit{code.Span{Start: start, End: end}, text}
}

func insertion(at int, text string) edit { return replacement(at, at, text) }

// apply makes edits that don't overlap. Those at one place keep their order.
func apply(text string, edits ...edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var edited strings.Builder
	copied := 0
	for _, e := range edits {
		edited.WriteString(text[copied:max(copied, e.Start)])
		edited.WriteString(e.text)
		copied = max(copied, e.End)
	}
	return edited.String() + text[copied:]
}

func (s *Source) with(edits ...edit) (*Source, error) { return s.version(apply(s.Text, edits...)) }

func (s *Source) version(text string) (*Source, error) {
	if text == s.Text {
		return s, nil
	}
	return Read(s.Language, s.File.Path, text)
}

// withRoomIn returns the version in which the entity can take more code.
func (s *Source) withRoomIn(e *code.Entity) (*Source, error) {
	if s.Language.Layout.MakeRoom == nil {
		return s, nil
	}
	return s.version(s.Language.Layout.MakeRoom(s.Text, e))
}

// codePath is the path that gives a piece of the file's code its syntax.
func (s *Source) codePath() string { return cmp.Or(s.ScriptPath, s.File.Path) }

func (s *Source) isIndented() bool { return s.Language.Layout.Placeholder != "" }

func (s *Source) slice(span code.Span) string { return s.Text[span.Start:span.End] }

func (s *Source) hasCode(start, end int) bool { return strings.TrimSpace(s.code[start:end]) != "" }

func (s *Source) lineAt(offset int) int32 { return int32(strings.Count(s.Text[:offset], "\n")) + 1 }

func (s *Source) indentAt(offset int) string {
	return lang.Indentation(s.Text[lang.LineStart(s.Text, offset):])
}

// indentOf returns the indentation of the line that holds an entity's name.
func (s *Source) indentOf(e *code.Entity) string { return s.indentAt(lang.LineOffset(s.Text, e.Line)) }

func (s *Source) startsLine(offset int) bool {
	return offset == lang.LineStart(s.Text, offset)+len(s.indentAt(offset))
}

// trimmed returns the span without the white space at its ends.
func (s *Source) trimmed(span code.Span) code.Span {
	span.End = span.Start + len(strings.TrimRight(s.slice(span), whiteSpace))
	span.Start = span.End - len(strings.TrimLeft(s.slice(span), whiteSpace))
	return span
}

const whiteSpace = " \t\n\f"

// afterComment returns the end of the line if only a semicolon and comments follow
// the offset there, and else the offset.
func (s *Source) afterComment(offset int) int {
	end := lang.LineEnd(s.Text, offset)
	if _, goesOn := s.continued[end+1]; goesOn || strings.Trim(s.code[offset:end], " \t;") != "" {
		return offset
	}
	return end
}

// aboveComments returns the start of the offset's line, or of the comments that
// stand directly above it and below the file's head.
func (s *Source) aboveComments(offset int) int {
	start := lang.LineStart(s.Text, offset)
	for start > 0 {
		above := lang.LineStart(s.Text, start-1)
		_, isInComment := s.continued[start]
		if !isInComment && (above < s.Head || s.hasCode(above, start) || strings.TrimSpace(s.Text[above:start]) == "") {
			break
		}
		start = above
	}
	return start
}

// blanked returns the text with spaces in the spans, apart from their line ends.
func blanked(text string, spans ...code.Span) string {
	kept := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if kept[i] != '\n' {
				kept[i] = ' '
			}
		}
	}
	return string(kept)
}

// Words returns the identifiers in a text, and whatever looks like one.
func Words(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !lang.IsWordByte(byte(r)) }) {
		words[word] = true
	}
	return words
}
