package typescript

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// markup turns a component's markup into statements, each at the place of its expression.
type markup struct {
	text       string
	statements []byte
	// locals are the names that loops and slots bind, anywhere in the markup.
	locals []string
	// tags holds the offset of each tag's name that may be a component's.
	tags []int
}

var (
	// vueSyntax matches a comment, a tag's name, an interpolation, or a directive with its value.
	vueSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<!--.*?-->|<([A-Za-z][\w.-]*)|\{\{(.*?)\}\}|\s((?:v-|[:@#])[^\s="'<>]*)=(?:"([^"]*)"|'([^']*)')`)
	})
	loopKeyword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s(in|of)\s`) })
	// svelteBinding matches where the names that a block binds begin.
	svelteBinding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s(as|then|catch)\s`) })
)

// keep copies an expression, and puts brackets in place of the marks around it.
func (m *markup) keep(start, end int, brackets string) {
	copy(m.statements[start:], m.text[start:end])
	for at, mark := range map[int]byte{start - 1: brackets[0], end: brackets[1]} {
		if m.text[at] != '\n' {
			m.statements[at] = mark
		}
	}
	if start >= 2 && m.statements[start-2] == ' ' {
		m.statements[start-2] = ';'
	}
}

func (m *markup) bind(pattern string) {
	m.locals = append(m.locals, strings.FieldsFunc(pattern, lang.IsSeparator)...)
}

func (m *markup) readVue(span code.Span) {
	for _, match := range vueSyntax().FindAllStringSubmatchIndex(m.text[span.Start:span.End], -1) {
		start, end := span.Start+max(match[4], match[8], match[10]), span.Start+max(match[5], match[9], match[11])
		directive := ""
		if match[6] >= 0 {
			directive = m.text[span.Start+match[6] : span.Start+match[7]]
		}
		switch {
		case match[2] >= 0:
			m.tags = append(m.tags, span.Start+match[2])
		case end <= start:
		case strings.HasPrefix(directive, "#") || strings.HasPrefix(directive, "v-slot"):
			m.bind(m.text[start:end])
		case directive == "v-for":
			if keyword := loopKeyword().FindStringIndex(m.text[start:end]); keyword != nil {
				m.bind(m.text[start : start+keyword[0]])
				m.keep(start+keyword[1], end, "()")
			}
		case strings.HasPrefix(directive, "@") || strings.HasPrefix(directive, "v-on:"):
			m.keep(start, end, "{}")
		default:
			m.keep(start, end, "()")
		}
	}
}

func (m *markup) readSvelte(span code.Span) {
	for at := span.Start; at < span.End; at++ {
		switch rest := m.text[at:span.End]; {
		case strings.HasPrefix(rest, "<!--"):
			at += max(strings.Index(rest, "-->"), 0)
		case rest[0] == '<':
			m.tags = append(m.tags, at+1)
		case rest[0] == '{':
			end := lang.Closing(m.text[:span.End], at, '}')
			if end < span.End {
				m.readSvelteTag(at+1, end)
			}
			at = end
		case rest[0] == ':':
			// As in use:tooltip, transition:fade and bind:value.
			directive, end := m.text[strings.LastIndexAny(m.text[:at], " \t\n")+1:at], lang.SkipWord(m.text[:span.End-1], at+1)
			if directive == "let" {
				m.bind(m.text[at:end])
			} else if isNamingDirective(directive) || (directive == "bind" || directive == "class") && m.text[end] != '=' {
				m.keep(at+1, end, ";;")
			}
		}
	}
}

var isNamingDirective = resolve.Words("use transition in out animate")

// readSvelteTag reads what stands between braces: an expression, or a block such as "#each items as item".
func (m *markup) readSvelteTag(start, end int) {
	content := m.text[start:end]
	if content == "" || content[0] == '/' {
		return
	}
	if strings.HasPrefix(content, "...") {
		m.keep(start, end, "[]")
		return
	}
	if strings.ContainsAny(content[:1], "#:@") {
		keyword := content[1:lang.SkipWord(content, 1)]
		if keyword == "else" && strings.HasPrefix(content, ":else if") {
			keyword = "else if"
		}
		start = min(start+len(keyword)+2, end)
		binding := svelteBinding().FindStringIndex(m.text[start:end])
		switch name, _, _ := strings.Cut(m.text[start:end], "="); {
		case keyword == "then" || keyword == "catch" || keyword == "snippet":
			m.bind(m.text[start:end])
			return
		case keyword == "const":
			m.bind(name)
		case binding != nil && (keyword == "each" || keyword == "await"):
			m.bind(m.text[start+binding[1] : end])
			end = start + binding[0]
		}
	}
	if start < end {
		m.keep(start, end, "()")
	}
}

// readMarkup records what the markup uses as the component's references. A fault in it is no fault of the file's code.
func (x *extractor) readMarkup(text []byte) {
	m, isVue := &markup{text: string(text), statements: only(text, nil)}, strings.HasSuffix(x.File.Path, ".vue")
	for _, span := range x.component.markup {
		if isVue {
			m.readVue(span)
		} else {
			m.readSvelte(span)
		}
	}
	defer x.restore(x.enter())
	x.owner, x.inTemplate = x.self, true
	for _, name := range m.locals {
		x.bind(name, 0)
	}
	line, counted := int32(1), 0
	for _, at := range m.tags {
		line, counted = line+int32(bytes.Count(text[counted:at], []byte("\n"))), at
		end := at
		for end < len(text) && (lang.IsWordByte(text[end]) || isVue && text[end] == '-') {
			end++
		}
		if tag := m.text[at:end]; resolve.IsCapitalised(tag) || strings.Contains(tag, "-") {
			x.name(line, pascalCase(tag), code.Calls)
		}
	}
	if root, err := plainGrammar().Parse(m.statements); err == nil {
		for statement := range root.Children() {
			x.statement(statement)
		}
	}
}

// option returns the member of the component's options that a name in its markup means, or zero.
func (x *extractor) option(name string) code.ExprID {
	if !x.inTemplate {
		return 0
	}
	for _, option := range x.File.Entities[x.self.Index+1:] {
		if section := option.Enclosing(); option.Name == name && isSection(section.Name) && section.Parent == x.self.Index {
			return x.Expr(opEntity, name, option.Index)
		}
	}
	return 0
}

var isRune = resolve.Words("state derived effect props inspect")
