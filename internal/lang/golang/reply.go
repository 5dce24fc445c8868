package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A reply is a draft's code, completed to a file and formatted.
type reply struct {
	*tree
	// packageName is "" when the code has no package clause.
	packageName string
	// bare is set when the code is only a body, which is then the one function's.
	bare bool
}

const bodyOpening = "\nfunc _() {\n"

// readReply takes code for declarations if it parses so and holds a function,
// and otherwise for statements, with any imports before them.
func readReply(code string) (*reply, error) {
	header := anyPackage
	if firstToken(code) == token.PACKAGE {
		header = ""
	}
	asFile, err := parse([]byte(header + code + "\n"))
	if err != nil {
		return nil, fmt.Errorf("the code is %w", err)
	}
	r := &reply{tree: asFile}
	if header == "" && asFile.name != nil {
		r.packageName = asFile.name.Name
	}
	if len(asFile.problems) > 0 || len(asFile.functions()) == 0 {
		at := len(header) + importsEnd(code)
		r.bare = true
		wrapped := []byte((header + code)[:at] + bodyOpening + (header + code)[at:] + "\n}\n")
		if r.tree, err = parse(wrapped); err != nil {
			return nil, fmt.Errorf("the code is %w", err)
		}
		// Recovery by declarations would blame the statements that start a line.
		_, problems := (&tree{text: wrapped}).parsePart("", 0, len(wrapped))
		switch {
		case len(problems) == 0 && len(r.decls) == len(r.importDecls())+1:
		case len(asFile.problems) > 0 && (len(problems) == 0 || slices.ContainsFunc(asFile.functions(), isNamed)):
			return nil, syntaxError(asFile, asFile.problems[0], header)
		case len(problems) > 0:
			return nil, syntaxError(r.tree, problems[0], header+bodyOpening)
		default:
			return nil, errors.New("the code is neither a function nor a body")
		}
	}
	text, err := format.Source(r.text)
	if err == nil {
		r.tree, err = parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the code doesn't parse: %w", err)
	}
	return r, nil
}

func isNamed(decl *ast.FuncDecl) bool { return decl.Name.Name != "_" }

func syntaxError(t *tree, p problem, added string) error {
	return fmt.Errorf("the code doesn't parse: line %d: %s", max(1, int(t.lineAt(p.offset))-strings.Count(added, "\n")), p.message)
}

// scan yields each token of the text, comments aside, with its offset, up to EOF.
func scan(text string, yield func(offset int, t token.Token) bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, 0)
	for {
		pos, t, _ := s.Scan()
		if !yield(file.Offset(pos), t) || t == token.EOF {
			return
		}
	}
}

func firstToken(code string) (first token.Token) {
	scan(code, func(_ int, t token.Token) bool {
		first = t
		return false
	})
	return first
}

// importsEnd returns the offset after any package clause and imports.
func importsEnd(code string) (end int) {
	inClause, depth := false, 0
	scan(code, func(offset int, t token.Token) bool {
		switch {
		case !inClause:
			inClause = t == token.PACKAGE || t == token.IMPORT
			return inClause
		case t == token.LPAREN:
			depth++
		case t == token.RPAREN:
			depth--
		case t == token.SEMICOLON && depth == 0:
			inClause, end = false, min(offset+1, len(code))
		}
		return true
	})
	return end
}

func (t *tree) functions() []*ast.FuncDecl {
	var functions []*ast.FuncDecl
	for _, decl := range t.decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			functions = append(functions, function)
		}
	}
	return functions
}

// choose returns the function that is meant: the one with the name, or else the
// new one that none of the others calls.
func (r *reply) choose(receiver, name string, exists func(string) bool) (*ast.FuncDecl, error) {
	var named, fresh []*ast.FuncDecl
	for _, function := range r.functions() {
		own, _ := receiverOf(function)
		switch {
		case function.Body == nil:
		case r.bare || function.Name.Name == name && own == receiver:
			return function, nil
		case function.Name.Name == name:
			named = append(named, function)
		case !exists(declaredNames(function)[0]) && (own == receiver || receiver == "" && name == ""):
			fresh = append(fresh, function)
		}
	}
	switch {
	case len(named) > 0 && receiver != "":
		return nil, fmt.Errorf("%s must be a method of %s", name, receiver)
	case len(named) > 0:
		return nil, fmt.Errorf("%s must be a function, not a method", name)
	case name != "":
		return nil, fmt.Errorf("the code doesn't define %s", strings.TrimPrefix(receiver+"."+name, "."))
	case len(fresh) == 0 && receiver != "":
		return nil, fmt.Errorf("the code holds no new method of %s", receiver)
	case len(fresh) == 0:
		return nil, errors.New("the code holds no new function")
	}
	called := map[string]bool{}
	for _, function := range fresh {
		for node := range ast.Preorder(function.Body) {
			if ident, ok := node.(*ast.Ident); ok && ident.Name != function.Name.Name {
				called[ident.Name] = true
			}
		}
	}
	return fresh[max(0, slices.IndexFunc(fresh, func(f *ast.FuncDecl) bool { return !called[f.Name.Name] }))], nil
}

// textOf returns a declaration with its documentation.
func (t *tree) textOf(decl ast.Decl) string {
	start, end := t.span(decl)
	return formatted(string(t.text[start:t.afterComment(end)]))
}

// formatted undoes the alignment of a declaration with its former neighbours.
func formatted(declaration string) string {
	if text, err := format.Source([]byte(declaration)); err == nil {
		return strings.TrimSpace(string(text))
	}
	return declaration
}

// afterComment returns the end of the line if no more than a comment follows
// the offset there.
func (t *tree) afterComment(offset int) int {
	rest, _, _ := bytes.Cut(t.text[offset:], []byte("\n"))
	if trimmed := bytes.TrimLeft(rest, " \t;"); len(trimmed) == 0 || bytes.HasPrefix(trimmed, []byte("//")) {
		return offset + len(rest)
	}
	return offset
}

// helpers returns the reply's other declarations, less those that exist.
func (r *reply) helpers(chosen *ast.FuncDecl, exists func(string) bool) []string {
	var texts []string
	for _, decl := range r.decls {
		names := slices.DeleteFunc(declaredNames(decl), func(name string) bool { return name == "_" })
		group, _ := decl.(*ast.GenDecl)
		switch {
		case decl == chosen || len(names) == 0:
		case !slices.ContainsFunc(names, exists):
			texts = append(texts, r.textOf(decl))
		case group != nil:
			for _, spec := range group.Specs {
				if !slices.ContainsFunc(specNames(spec), exists) {
					texts = append(texts, formatted(group.Tok.String()+" "+string(r.text[r.offset(spec.Pos()):r.offset(spec.End())])))
				}
			}
		}
	}
	return texts
}
