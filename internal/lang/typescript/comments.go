package typescript

import (
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// comment is one block comment or a run of line comments.
type comment struct {
	node  node // the last of a run
	text  string
	start int
	line  int32
}

// tag is a JSDoc tag, such as `@param {type} name prose`. Offsets are within
// the comment.
type tag struct {
	name             string
	start, end       int
	typeFrom, typeTo int
	subject          string
	subjectAt        int
	subjectEnd       int
	optional         bool
}

func (x *extractor) collectComments() {
	bodyEnd := 0
	for n := range x.root.Descendants() {
		switch n.Kind() {
		case "statement_block":
			bodyEnd = max(bodyEnd, n.End())
		case "comment":
			if !x.javaScript || !declaresTypes(n.Text()) {
				x.comments[skipSpace(x.text, n.End())] = n
			} else if n.Start() >= bodyEnd {
				x.typedefs = append(x.typedefs, n)
			}
		}
	}
}

func declaresTypes(text string) bool {
	return strings.HasPrefix(text, "/**") && containsAny(text, "@typedef", "@callback", "@import")
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

func (x *extractor) commentOf(n node) comment {
	return comment{n, x.text[n.Start():n.End()], n.Start(), n.Line()}
}

// moveComment makes the comment above a decorator that of its member.
func (x *extractor) moveComment(decorator, member node) {
	if above, ok := x.comments[decorator.Start()]; ok {
		x.comments[member.Start()] = above
	}
}

// docAt returns the documentation of what starts at the offset: a JSDoc
// comment, even behind a linter's directives, or else the plain comments
// directly above.
func (x *extractor) docAt(offset int) comment {
	var run comment
	for adjacent := true; ; {
		n, ok := x.comments[offset]
		if !ok {
			return run
		}
		text := n.Text()
		if strings.HasPrefix(text, "/**") && !strings.HasPrefix(text, "/***") {
			if !adjacent || containsAny(text, "@fileoverview", "@license") || n.Start() == 0 && x.blankLineAfter(n) {
				return run
			}
			return x.commentOf(n)
		}
		if adjacent = adjacent && !x.blankLineAfter(n) && x.startsLine(n.Start()); !adjacent {
			return run
		}
		if run.text == "" && !isDirective(text) {
			run = x.commentOf(n)
		} else if run.text != "" {
			run.text, run.start, run.line = x.text[n.Start():run.node.End()], n.Start(), n.Line()
		}
		offset = n.Start()
	}
}

func (x *extractor) blankLineAfter(n node) bool {
	return strings.Count(x.text[n.End():skipSpace(x.text, n.End())], "\n") > 1
}

func (x *extractor) startsLine(offset int) bool {
	before := strings.TrimRight(x.text[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

func isDirective(text string) bool {
	text = strings.TrimLeft(text, "/* \t")
	prefixes := []string{
		"eslint-", "@ts-", "prettier-", "biome-", "oxlint-", "istanbul ", "c8 ", "v8 ", "@__", "#", "<reference", "---", "===",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func (c comment) isJSDoc() bool { return strings.HasPrefix(c.text, "/**") }

// prose returns the comment without its markers, or "" if it has only types and
// no words for a reader.
func (c comment) prose() string {
	var said strings.Builder
	at := 0
	for t := range c.tags() {
		said.WriteString(c.text[at:t.start])
		if at = t.start; t.isSignature() && strings.Trim(c.text[t.subjectEnd:t.end], " \t\n*/") == "" {
			at = t.end
		}
	}
	if withoutMarkers(said.String()+c.text[at:]) == "" {
		return ""
	}
	return withoutMarkers(c.text)
}

func withoutMarkers(text string) string {
	var prose strings.Builder
	prose.Grow(len(text))
	for line := range strings.Lines(strings.TrimSuffix(text, "*/")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "/") {
			line = strings.TrimLeft(line, "/*")
		} else {
			line = strings.TrimPrefix(line, "*")
		}
		prose.WriteString(strings.TrimPrefix(line, " "))
		prose.WriteByte('\n')
	}
	return strings.TrimSpace(prose.String())
}

// isSignature reports whether the tag says what TypeScript says in a signature.
func (t tag) isSignature() bool {
	switch t.name {
	case "param", "arg", "argument", "returns", "return", "type", "this", "extends", "augments":
		return t.typeTo > t.typeFrom
	case "template", "private", "protected":
		return true
	}
	return false
}

func (c comment) flags() (flags code.Flags) {
	for t := range c.tags() {
		if t.name == "private" || t.name == "protected" {
			flags |= code.Private
		}
	}
	return flags
}

// tags yields the block tags of a JSDoc comment.
func (c comment) tags() iter.Seq[tag] {
	return func(yield func(tag) bool) {
		if !c.isJSDoc() {
			return
		}
		text := strings.TrimSuffix(c.text, "*/")
		for at := nextTag(text, 0); at < len(text); {
			t := readTag(text, at)
			t.end = nextTag(text, t.subjectEnd)
			if !yield(t) {
				return
			}
			at = t.end
		}
	}
}

func nextTag(text string, from int) int {
	for {
		found := strings.IndexByte(text[from:], '@')
		if found < 0 {
			return len(text)
		}
		from += found + 1
		if from >= 2 && strings.IndexByte(" \t\n*", text[from-2]) >= 0 && lang.SkipWord(text, from) > from {
			return from - 1
		}
	}
}

// skipMargin passes white space and the stars that start a comment's lines.
func skipMargin(text string, at int) int {
	for {
		end := skipSpace(text, at)
		if end == len(text) || text[end] != '*' || !strings.Contains(text[at:end], "\n") {
			return end
		}
		at = end + 1
	}
}

func readTag(text string, start int) tag {
	at := lang.SkipWord(text, start+1)
	t := tag{name: text[start+1 : at], start: start, subjectEnd: at}
	if at = skipMargin(text, at); at < len(text) && text[at] == '{' && t.name != "import" {
		t.typeFrom, t.typeTo = at+1, lang.Closing(text, at, '}')
		t.optional = text[t.typeTo-1] == '='
		t.subjectEnd = min(t.typeTo+1, len(text))
		at = skipMargin(text, t.subjectEnd)
	}
	switch t.name {
	case "param", "arg", "argument", "property", "prop", "typedef", "callback", "template":
	default:
		return t
	}
	bracketEnd := 0
	if at < len(text) && text[at] == '[' {
		t.optional, bracketEnd = true, min(lang.Closing(text, at, ']')+1, len(text))
		at++
	}
	end := lang.SkipWord(text, at)
	for end > at && end < len(text) && (text[end] == '.' || text[end] == ',' && t.name == "template") {
		next := end + 1
		if text[end] == ',' {
			next = skipSpace(text, next)
		}
		if lang.SkipWord(text, next) == next {
			break
		}
		end = lang.SkipWord(text, next)
	}
	if end > at {
		t.subject, t.subjectAt, t.subjectEnd = text[at:end], at, max(end, bracketEnd)
	}
	return t
}

func oneLineComment(text string) string { return lang.OneLine(withoutMarkers(text)) }
