package golang

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Body implements lang.Editor.
func (editor) Body(text []byte, callable *code.Entity) string {
	t, err := parse(text)
	if err != nil {
		return ""
	}
	if decl := t.find(callable); decl != nil {
		return t.bodyOf(decl)
	}
	return ""
}

func (t *tree) bodyOf(decl *ast.FuncDecl) string {
	_, end := t.span(decl)
	body := strings.TrimSuffix(strings.TrimPrefix(string(t.text[min(t.bodyStart(decl), end):end]), "{"), "}")
	return strings.TrimRight(strings.TrimLeft(strings.TrimLeft(body, " \t"), "\n"), " \t\n")
}

// A splice is one draft on its way into its file.
type splice struct {
	lang.Draft
	before *extractor
	reply  *reply
	// elsewhere holds the names that the package's other files declare.
	elsewhere map[string]bool
}

// Splice implements lang.Editor. The new code is formatted as gofmt would. An
// import that only the old body used is removed, or the file would not compile.
func (editor) Splice(draft lang.Draft) ([]byte, error) {
	s := splice{Draft: draft, elsewhere: map[string]bool{}}
	var err error
	if s.reply, err = readReply(draft.Code); err != nil {
		return nil, err
	}
	if firstToken(string(s.Text)) == token.EOF {
		s.Text = append(separated(s.Text), "package "+s.newPackageName()+"\n"...)
	}
	if s.before, err = extract(s.File.Path, s.Text); err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.File.Path, err)
	}
	for _, sibling := range s.Siblings {
		if sibling.Package == s.before.File.Package && (!isTestFile(sibling.Path) || isTestFile(s.File.Path)) {
			for _, e := range sibling.Module().Children() {
				s.elsewhere[e.LocalName()] = true
			}
		}
	}
	edit := s.add
	if s.Target != nil {
		edit = s.replace
	}
	text, err := edit()
	if err != nil || bytes.Equal(text, s.Text) {
		return text, err
	}
	return s.settleImports(text)
}

// separated returns a copy of the text that ends in a blank line, unless it is empty.
func separated(text []byte) []byte {
	if text = bytes.TrimRight(text, " \t\n"); len(text) == 0 {
		return nil
	}
	return slices.Concat(text, []byte("\n\n"))
}

func (s *splice) newPackageName() string {
	var ofTests string
	for _, sibling := range s.Siblings {
		switch {
		case sibling.Package == "" || readBuild(sibling).ignored:
		case !isTestFile(sibling.Path):
			return sibling.Package
		default:
			ofTests = strings.TrimSuffix(sibling.Package, "_test")
		}
	}
	fromFolder := assumedName(path.Dir(s.File.Path))
	hasMain := slices.ContainsFunc(s.reply.functions(), func(f *ast.FuncDecl) bool { return declaredNames(f)[0] == "main" })
	if hasMain || !token.IsIdentifier(fromFolder) {
		fromFolder = "main"
	}
	return cmp.Or(ofTests, s.reply.packageName, fromFolder)
}

func (s *splice) exists(name string) bool { return s.before.topLevel[name] || s.elsewhere[name] }

func (s *splice) replace() ([]byte, error) {
	old := s.before.find(s.Target)
	if old == nil {
		return nil, fmt.Errorf("%s has no place for a body: it is an interface's method, or no longer in the file", s.Target.LocalName())
	}
	chosen, err := s.reply.choose(s.Target.Receiver, s.Target.Name, s.exists)
	if err != nil {
		return nil, err
	}
	body := s.reply.bodyOf(chosen)
	_, end := s.before.span(old)
	text := s.insertAfter(s.Text, end, s.reply.helpers(chosen, s.exists))
	if old.Body != nil && s.before.brokenEnd[old] == 0 && sameCode(body, s.before.bodyOf(old)) {
		return text, nil
	}
	if firstToken(body) == token.EOF {
		return nil, errors.New("the code holds no statement")
	}
	// What shared a line with the opening brace has no indentation yet.
	if s.reply.text[s.reply.bodyStart(chosen)+1] != '\n' {
		body = "\t" + body
	}
	start := min(s.before.bodyStart(old), end)
	block := "{\n" + s.indented(body) + "\n}"
	if start == end {
		block = " " + block
	}
	return slices.Concat(text[:start], []byte(block), text[end:]), nil
}

// sameCode reports whether the other body, once formatted, is the first.
func sameCode(body, other string) bool {
	if r, err := readReply(other); err == nil && r.bare {
		other = r.bodyOf(r.functions()[0])
	}
	return strings.TrimSpace(body) == strings.TrimSpace(other)
}

func (s *splice) add() ([]byte, error) {
	receiver := ""
	if s.Owner != nil && s.Owner.Kind.IsType() {
		receiver = s.Owner.Name
	}
	if s.reply.bare {
		return nil, errors.New("a new function needs its whole declaration, from the func keyword to the closing brace")
	}
	chosen, err := s.reply.choose(receiver, s.Name, s.exists)
	if err != nil {
		return nil, err
	}
	if name := declaredNames(chosen)[0]; s.exists(name) && name != "init" {
		return nil, fmt.Errorf("the package has %s already", name)
	}
	at := len(bytes.TrimRight(s.Text, " \t\n"))
	for _, decl := range s.before.decls {
		if slices.ContainsFunc(declaredNames(decl), func(name string) bool { return strings.HasPrefix(name, receiver+".") }) {
			_, at = s.before.span(decl)
		}
	}
	return s.insertAfter(s.Text, at, append([]string{s.reply.textOf(chosen)}, s.reply.helpers(chosen, s.exists)...)), nil
}

// insertAfter puts declarations after the one that ends at the offset.
func (s *splice) insertAfter(text []byte, offset int, declarations []string) []byte {
	if len(declarations) == 0 {
		return text
	}
	offset = s.before.afterComment(offset)
	added := "\n\n" + s.indented(strings.Join(declarations, "\n\n"))
	if offset == len(text) {
		added += "\n"
	}
	return slices.Concat(text[:offset], []byte(added), text[offset:])
}

// indentation returns a tab, or the spaces that the file uses in its place.
func (t *tree) indentation() string {
	for _, function := range t.functions() {
		if function.Body != nil && len(function.Body.List) > 0 {
			first := t.offset(function.Body.List[0].Pos())
			if indent := string(t.text[t.lineStart(first):first]); indent != "" && strings.Trim(indent, " ") == "" {
				return indent
			} else if indent == "\t" {
				break
			}
		}
	}
	return "\t"
}

func (t *tree) lineStart(offset int) int { return bytes.LastIndexByte(t.text[:offset], '\n') + 1 }

// indented turns formatted code's tabs into the file's indentation, except in
// raw strings, where they are data.
func (s *splice) indented(code string) string {
	unit := s.before.indentation()
	var text strings.Builder
	var state lexicalState
	rest := []byte(code)
	for line := range bytes.Lines(rest) {
		rest = rest[len(line):]
		content := line
		if state.closer != "`" {
			content = bytes.TrimLeft(line, "\t")
		}
		text.WriteString(strings.Repeat(unit, len(line)-len(content)))
		text.Write(content)
		state.read(line, rest)
	}
	return text.String()
}
