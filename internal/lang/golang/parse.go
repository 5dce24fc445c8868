package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"sort"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

const (
	// maxDepth is the deepest nesting of syntax that is read.
	maxDepth = 4000
	// anyPackage makes a file of a run of declarations.
	anyPackage = "package p\n"
	// origin is the position of a text's first byte. It leaves room for
	// anyPackage before any part of the text.
	origin = len(anyPackage) + 2
)

var errTooDeep = fmt.Errorf("nested more than %d levels deep", maxDepth)

// A tree is the syntax of a file, or as much of it as can be read.
type tree struct {
	text  []byte
	lines *token.File

	// name is nil when the package clause is missing.
	name     *ast.Ident
	doc      *ast.CommentGroup
	decls    []ast.Decl
	comments []*ast.Comment
	// brokenEnd holds where each declaration that doesn't parse ends.
	brokenEnd map[ast.Decl]int
	// errors holds the offset of the first error in each of them.
	errors []int
}

// parse fails only for text that is past a limit.
func parse(text []byte) (*tree, error) {
	t := &tree{text: text, lines: token.NewFileSet().AddFile("", origin, len(text))}
	t.lines.SetLinesForContent(text)
	file, problems := t.parsePart("", 0, len(text))
	// In text that parses, conflict markers are the content of a string.
	if len(problems) > 0 {
		if t.text = lang.WithoutConflicts(text); !bytes.Equal(t.text, text) {
			t.errors = []int{firstOffset(problems)}
			file, problems = t.parsePart("", 0, len(text))
		}
	}
	if len(problems) == 0 {
		t.name, t.doc = file.Name, file.Doc
		t.add(file)
		return t, nil
	}
	if slices.ContainsFunc(problems, func(p *scanner.Error) bool { return strings.Contains(p.Msg, "max nesting depth") }) {
		return nil, errTooDeep
	}
	t.errors = nil
	t.parseByDeclaration()
	if len(t.errors) == 0 {
		t.errors = []int{firstOffset(problems)}
	}
	return t, nil
}

// parsePart gives the nodes the positions that they have in the whole text.
func (t *tree) parsePart(prefix string, start, end int) (*ast.File, scanner.ErrorList) {
	files := token.NewFileSet()
	files.AddFile("", -1, origin+start-len(prefix)-2)
	part := t.text[start:end]
	if prefix != "" {
		part = append([]byte(prefix), part...)
	}
	file, err := parser.ParseFile(files, "", part, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	var problems scanner.ErrorList
	errors.As(err, &problems)
	return file, problems
}

// firstOffset searches the list, which is sorted by lines that //line directives may have changed.
func firstOffset(problems scanner.ErrorList) int {
	return slices.MinFunc(problems, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset }).Pos.Offset
}

func (t *tree) add(file *ast.File) {
	t.decls = append(t.decls, file.Decls...)
	for _, group := range file.Comments {
		t.comments = append(t.comments, group.List...)
	}
}

// parseByDeclaration confines each error to its declaration. Left alone, the
// parser reads all that follows an unclosed brace as statements, and reads
// nothing after a bad package clause.
func (t *tree) parseByDeclaration() {
	t.brokenEnd = map[ast.Decl]int{}
	start := 0
	for i, end := range append(declarationStarts(t.text), len(t.text)) {
		prefix := anyPackage
		if i == 0 {
			prefix = ""
		}
		file, problems := t.parsePart(prefix, start, end)
		if i == 0 && file.Name.Name != "" {
			t.name, t.doc = file.Name, file.Doc
		}
		if len(problems) > 0 {
			contentEnd := start + len(withoutClosingComments(t.text[start:end]))
			t.errors = append(t.errors, min(start+max(0, firstOffset(problems)-len(prefix)), contentEnd))
			// What follows a stray closing brace would pass for declarations.
			if len(file.Decls) > 0 {
				file.Decls = file.Decls[:1]
				t.brokenEnd[file.Decls[0]] = contentEnd
			}
		}
		t.add(file)
		start = end
	}
}

// withoutClosingComments drops the blank lines and the comments at the margin that end a text.
func withoutClosingComments(text []byte) []byte {
	for {
		text = bytes.TrimRight(text, " \t\n")
		last := bytes.LastIndexByte(text, '\n')
		if last < 0 || !bytes.HasPrefix(text[last+1:], []byte("//")) {
			return text
		}
		text = text[:last]
	}
}

// declarationStarts returns the offsets of the lines that open a top-level
// declaration, or the comment above one, judging by their first word.
func declarationStarts(text []byte) []int {
	var starts []int
	offset, comment, afterBlank := 0, -1, true
	var state lexicalState
	for line := range bytes.Lines(text) {
		inCode := state.closer == ""
		word := line[:max(0, bytes.IndexAny(line, " \t("))]
		switch keyword := token.Lookup(string(word)); {
		case !inCode:
		case bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("/*")):
			if comment < 0 {
				comment = offset
			}
		case keyword == token.FUNC, isGenDeclKeyword(keyword) && (state.braces <= 0 || afterBlank || comment >= 0):
			if comment < 0 {
				comment = offset
			}
			starts, state.braces = append(starts, comment), 0
			fallthrough
		default:
			comment = -1
		}
		afterBlank = len(bytes.TrimSpace(line)) == 0
		offset += len(line)
		state.read(line, text[offset:])
	}
	return starts
}

func isGenDeclKeyword(t token.Token) bool {
	return t == token.IMPORT || t == token.TYPE || t == token.VAR || t == token.CONST
}

// lexicalState follows braces, raw strings and block comments from line to line.
type lexicalState struct {
	braces int
	// closer ends the raw string or the comment that is open.
	closer string
	// noCommentEnd is set once the rest of the text is known to close no comment.
	noCommentEnd bool
}

// read ignores an opening mark that nothing closes, so that a half-typed string
// or comment doesn't hide the rest of the file.
func (s *lexicalState) read(line, rest []byte) {
	for i := 0; i < len(line); i++ {
		closes := func(closer string) bool {
			return bytes.Contains(line[i+1:], []byte(closer)) || bytes.Contains(rest, []byte(closer))
		}
		switch c := line[i]; {
		case s.closer != "":
			if bytes.HasPrefix(line[i:], []byte(s.closer)) {
				i, s.closer = i+len(s.closer)-1, ""
			}
		case c == '{':
			s.braces++
		case c == '}':
			s.braces--
		case c == '"' || c == '\'':
			for i++; i < len(line) && line[i] != c; i++ {
				if line[i] == '\\' {
					i++
				}
			}
		case c == '`' && closes("`"):
			s.closer = "`"
		case bytes.HasPrefix(line[i:], []byte("//")):
			return
		case bytes.HasPrefix(line[i:], []byte("/*")) && !s.noCommentEnd:
			i++
			if s.noCommentEnd = !closes("*/"); !s.noCommentEnd {
				s.closer = "*/"
			}
		}
	}
}

// offset is within the text even for the positions that broken syntax leaves.
func (t *tree) offset(pos token.Pos) int { return min(max(int(pos)-origin, 0), len(t.text)) }

// lineAt counts physical lines, whatever //line directives say.
func (t *tree) lineAt(offset int) int32 {
	return int32(max(1, t.lines.PositionFor(token.Pos(origin+offset), false).Line))
}

func (t *tree) line(pos token.Pos) int32 { return t.lineAt(t.offset(pos)) }

// span returns a declaration's offsets, with its documentation.
func (t *tree) span(decl ast.Decl) (start, end int) {
	var doc *ast.CommentGroup
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		doc = decl.Doc
	case *ast.GenDecl:
		doc = decl.Doc
	}
	end, broken := t.brokenEnd[decl]
	if !broken {
		end = t.offset(decl.End())
	}
	return t.offset(startOf(decl, doc)), end
}

func startOf(node ast.Node, doc *ast.CommentGroup) token.Pos {
	if doc != nil {
		return doc.Pos()
	}
	return node.Pos()
}

// commentsIn returns the comments that begin between the offsets.
func (t *tree) commentsIn(start, end int) []*ast.Comment {
	first := func(offset int) int {
		return sort.Search(len(t.comments), func(i int) bool { return t.offset(t.comments[i].Pos()) >= offset })
	}
	return t.comments[first(start):first(max(start, end))]
}

// source returns a signature's worth of the text between the positions, less
// its comments.
func (t *tree) source(from, to token.Pos) string {
	const enough = 4000
	start := t.offset(from)
	end := min(max(start, t.offset(to)), start+enough)
	var text strings.Builder
	for _, comment := range t.commentsIn(start, end) {
		text.Write(t.text[start:max(start, t.offset(comment.Pos()))])
		text.WriteByte(' ')
		start = min(t.offset(comment.End()), end)
	}
	text.Write(t.text[start:end])
	return strings.ToValidUTF8(text.String(), "")
}

func (t *tree) sourceOf(node ast.Node) string { return t.source(node.Pos(), node.End()) }

// receiverOf returns the name of a method's type, and its type parameters.
func receiverOf(decl *ast.FuncDecl) (name string, params []ast.Expr) {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return "", nil
	}
	ident, params := typeName(decl.Recv.List[0].Type)
	if ident == nil {
		return "_", nil
	}
	return ident.Name, params
}

// typeName returns the identifier in a type such as *pkg.Name[T], or nil, and
// the type arguments.
func typeName(expr ast.Expr) (name *ast.Ident, args []ast.Expr) {
	for {
		switch e := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return e, args
		case *ast.SelectorExpr:
			return e.Sel, args
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr, args = e.X, []ast.Expr{e.Index}
		case *ast.IndexListExpr:
			expr, args = e.X, e.Indices
		default:
			return nil, nil
		}
	}
}

// bodyStart returns the offset of a function's opening brace, or its end if it
// has none. After a broken signature the parser may have passed the brace by.
func (t *tree) bodyStart(decl *ast.FuncDecl) int {
	if decl.Body != nil {
		return t.offset(decl.Body.Lbrace)
	}
	_, end := t.span(decl)
	if _, broken := t.brokenEnd[decl]; broken {
		name := min(t.offset(decl.Name.End()), end)
		if brace := bytes.IndexByte(t.text[name:end], '{'); brace >= 0 {
			return name + brace
		}
	}
	return end
}

// commentSpans returns the comments that begin between the offsets, with those that
// only white space parts as one.
func (t *tree) commentSpans(start, end int) (spans []code.Span) {
	for _, comment := range t.commentsIn(start, end) {
		span := code.Span{Start: t.offset(comment.Pos()), End: min(t.offset(comment.End()), end)}
		if last := len(spans) - 1; last >= 0 && len(bytes.TrimSpace(t.text[spans[last].End:span.Start])) == 0 {
			spans[last].End = span.End
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}
