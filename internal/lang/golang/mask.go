package golang

import (
	"bytes"
	"go/ast"
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Mask implements lang.Language.
func (editor) Mask(text []byte, target *code.Entity) []byte {
	t, err := parse(text)
	if err != nil {
		return text
	}
	text = t.text
	var start, end int
	if decl := t.find(target); decl != nil {
		start, end = t.span(decl)
		if open := t.bodyStart(decl); open < end {
			text = slices.Concat(text[:open], []byte("{"), lang.Blank(text[open:], 0, end-open, "}"))
			end = open
		}
	} else if method := t.interfaceMethod(target); method != nil {
		start, end = t.offset(startOf(method, method.Doc)), t.offset(method.End())
		if method.Comment != nil {
			end = t.offset(method.Comment.End())
		}
	}
	for _, comment := range slices.Backward(t.commentsIn(start, end)) {
		text = lang.Blank(text, t.offset(comment.Pos()), min(t.offset(comment.End()), end), "")
	}
	return text
}

func (t *tree) names(ident *ast.Ident, e *code.Entity) bool {
	return ident.Name == e.Name && t.line(ident.Pos()) == e.Line
}

// find returns the declaration of a function that Extract found, or nil.
func (t *tree) find(e *code.Entity) *ast.FuncDecl {
	for _, decl := range t.decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && e.Parent == 0 && t.names(decl.Name, e) {
			if receiver, _ := receiverOf(decl); receiver == e.Receiver {
				return decl
			}
		}
	}
	return nil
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

func (t *tree) interfaceMethod(e *code.Entity) (method *ast.Field) {
	for _, decl := range t.decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			if field, ok := node.(*ast.Field); ok && method == nil && len(field.Names) == 1 && t.names(field.Names[0], e) {
				method = field
			}
			return method == nil
		})
	}
	return method
}
