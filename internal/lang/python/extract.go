package python

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// extractor turns a syntax tree into facts.
type extractor struct {
	resolve.Builder
	lines []string
	// text is the file as it is, and starts are the offsets of its lines. The tree of
	// a broken file is that of a repaired text, in which only lines keep their places.
	text   string
	starts []int
	// used holds the module-level names that some code refers to.
	used map[string]bool
	// exported holds the strings in __all__, which has more if computesExports is set.
	exported        []string
	computesExports bool
}

// block is the body of a module or a class, where definitions become entities.
type block struct {
	entity  *code.Entity
	defined map[string]*code.Entity
	// assigned are a class's instance attributes. They become entities after its
	// whole body is read, since a later property may claim the name.
	assigned       []code.Entity
	typeParameters []string
}

func extractFacts(path string, text []byte) (*code.File, error) {
	root, errorLines, err := parseTolerantly(text)
	if err != nil {
		return nil, err
	}
	x := &extractor{lines: strings.Split(root.Source(), "\n"), used: map[string]bool{}}
	x.Builder.Builder = code.NewBuilder(path, text)
	x.text, x.starts = root.Source(), []int{0}
	if len(errorLines) > 0 {
		x.text = string(lang.WithoutConflicts(text))
	}
	for line := range strings.Lines(x.text) {
		x.starts = append(x.starts, x.starts[len(x.starts)-1]+len(line))
	}
	module := x.File.Module()
	if module.Name == "__init__" {
		folders := strings.Split(path, "/")
		module.Name = folders[max(len(folders)-2, 0)]
	}
	module.Doc = docstring(root)
	x.File.Errors = errorLines
	x.readBlock(root, &block{entity: module, defined: map[string]*code.Entity{}})
	x.markUnusedImports()
	x.noteExports()
	x.noteSetup()
	return x.File, nil
}

func (x *extractor) readBlock(body syntax.Node, b *block) {
	s := x.newScope(b.entity, b)
	s.atTop = true
	s.statements(body)
	s.close()
}

// define adds a class or a function that stands in a module or a class.
func (s *scope) define(node syntax.Node) {
	e := code.Entity{Parent: s.block.entity.Index, Start: node.Line(), End: lastCodeLine(node)}
	e.Whole.Start = s.spanOf(node).Start
	var decorators []string
	var applied []syntax.Node
	if node.Kind() == "decorated_definition" {
		for decorator := range node.Children() {
			if decorator.Kind() == "decorator" {
				applied = append(applied, decorator.First())
				name, _, _ := strings.Cut(decorator.First().Text(), "(")
				decorators = append(decorators, name[strings.LastIndex(name, ".")+1:])
			}
		}
		node = node.Field("definition")
	}
	name := node.Field("name")
	if name.Text() == "" {
		return
	}
	e.Name, e.Line, e.Flags = name.Text(), name.Line(), nameFlags(name.Text())
	e.End = max(e.End, e.Line)
	e.Signature, e.Doc = header(node), docstring(node.Field("body"))
	s.locateParts(&e, node)
	if node.Kind() == "class_definition" {
		s.defineClass(e, node)
	} else {
		s.defineFunction(e, node, decorators)
	}
	s.declaring(s.block.defined[e.Name], func() {
		for _, decorator := range applied {
			s.expr(decorator)
		}
	})
}

// spanOf returns where a node stands in the file as it is.
func (x *extractor) spanOf(node syntax.Node) code.Span {
	if len(x.File.Errors) == 0 {
		return node.Span()
	}
	offset := func(line int32, repaired int) int {
		start := x.lineStart(line)
		return min(start+repaired-lang.LineStart(node.Source(), repaired), lang.LineEnd(x.text, start))
	}
	return code.Span{Start: offset(node.Line(), node.Start()), End: offset(node.EndLine(), node.End())}
}

func (x *extractor) lineStart(line int32) int { return x.starts[min(int(line), len(x.starts))-1] }

// locateParts ends a definition with the last line that is indented below it, which
// takes in its closing comments and whatever is half-typed.
func (x *extractor) locateParts(e *code.Entity, definition syntax.Node) {
	indent := lang.Indentation(x.text[x.lineStart(e.Line):])
	e.Whole.End = deeperLinesEnd(x.text, lang.LineEnd(x.text, x.lineStart(e.End)), indent)
	if colon := definition.OfKind(":"); colon.Exists() {
		e.Body = code.Span{Start: min(x.spanOf(colon).End, e.Whole.End), End: e.Whole.End}
	}
	if first := definition.Field("body").First(); isDocstring(first) {
		e.Docs = []code.Span{x.spanOf(first)}
	}
}

func (s *scope) defineClass(e code.Entity, node syntax.Node) {
	e.Kind = code.Class
	for base := range node.Field("superclasses").Children() {
		switch base.Kind() {
		case "subscript":
			e.Bases = append(e.Bases, s.quietly(base.Field("value")))
		case "call": // such as with_metaclass(Meta, Base)
			e.Bases = append(e.Bases, s.External())
			for argument := range base.Field("arguments").Children() {
				e.Bases = append(e.Bases, s.quietly(argument))
			}
		case "keyword_argument":
			e.Flags |= flagOpen
		default:
			e.Bases = append(e.Bases, s.quietly(base))
		}
	}
	if e.Start < node.Line() {
		e.Flags |= flagOpen
	}
	class := s.Add(e)
	s.block.defined[e.Name] = class
	inner := &block{entity: class, defined: map[string]*code.Entity{}}
	s.declaring(class, func() {
		inner.typeParameters = s.typeParameters(node.Field("type_parameters"))
		for base := range node.Field("superclasses").Children() {
			if kind := base.Kind(); kind != "identifier" && kind != "attribute" { // A plain base is inherited, and not used.
				s.expr(base)
			}
		}
	})
	s.readBlock(node.Field("body"), inner)
	// The constructor's assignment is the one to show, wherever it stands.
	for _, inConstructor := range []bool{true, false} {
		for _, attribute := range inner.assigned {
			if attribute.Is(code.Constructor) == inConstructor {
				attribute.Flags &^= code.Constructor
				s.addValue(inner, attribute)
			}
		}
	}
}

const (
	flagOpen    = code.FirstLanguageFlag << iota // a class that a decorator or a metaclass may give more members
	flagFixture                                  // a function that is one of pytest's fixtures
	flagWhenRun                                  // defined only when its module runs as a program
)

func (s *scope) defineFunction(e code.Entity, node syntax.Node, decorators []string) {
	e.Kind = code.Function
	receiver := code.ExprID(0)
	if class := s.block.entity; class.Kind == code.Class {
		e.Kind, receiver = code.Method, s.Expr(resolve.OpSelf, "", class.Index)
		switch {
		case slices.ContainsFunc(decorators, isPropertyDecorator):
			e.Kind = code.Property
		case slices.Contains(decorators, "staticmethod"):
			e.Flags, receiver = e.Flags|code.Static, 0
		case slices.Contains(decorators, "classmethod") || e.Name == "__new__":
			e.Flags, receiver = e.Flags|code.Static, s.Expr(resolve.OpClass, "", class.Index)
		case e.Name == "__init__":
			e.Flags |= code.Constructor
		}
	}
	if isStub(node.Field("body")) {
		e.Flags |= code.Stub
	}
	if slices.Contains(decorators, "fixture") {
		e.Flags |= flagFixture
	}
	function := s.Add(e)
	s.block.defined[e.Name] = function

	inner := s.newScope(function, s.block)
	documented := docTypes(e.Doc)
	inner.inSignature = true
	inner.bindTypeParameters(inner.typeParameters(node.Field("type_parameters")))
	function.Type = inner.typeOf(node.Field("return_type"))
	function.Params = inner.parameters(node, receiver, documented)
	inner.inSignature = false
	inner.statements(node.Field("body"))
	if function.Type == 0 {
		function.Type = s.Either(append(inner.results, s.docType(documented[resultKey]))...)
	}
	if function.Is(flagFixture) && inner.yields {
		function.Type = s.Wrap(resolve.OpElement, function.Type)
	}
	inner.close()
}

func isPropertyDecorator(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "property") ||
		name == "setter" || name == "getter" || name == "deleter" || name == "declared_attr"
}

// addValue adds a variable or an attribute, or merges it into an earlier
// assignment of the same name, and returns the entity that has the name.
func (x *extractor) addValue(b *block, e code.Entity) *code.Entity {
	earlier := b.defined[e.Name]
	if earlier == nil {
		earlier = x.Add(e)
		b.defined[e.Name] = earlier
	} else if earlier.Kind.IsValue() {
		earlier.Type = x.Either(earlier.Type, e.Type)
	}
	return earlier
}

// value describes the variable or attribute that a statement assigns.
func (x *extractor) value(b *block, name, statement syntax.Node, held code.ExprID) code.Entity {
	e := code.Entity{
		Parent: b.entity.Index, Name: name.Text(), Kind: code.Variable, Flags: nameFlags(name.Text()),
		Start: statement.Line(), Line: name.Line(), End: statement.EndLine(), Type: held,
		Signature: withoutComments(statement, statement.End()), Parts: code.Parts{Whole: x.spanOf(statement)},
	}
	if b.entity.Kind == code.Class {
		e.Kind = code.Attribute
	}
	if e.Name == strings.ToUpper(e.Name) {
		e.Flags |= code.Constant
	}
	var comments []string
	for ; e.Start > 1; e.Start-- {
		comment, found := strings.CutPrefix(strings.TrimSpace(x.lines[e.Start-2]), "#")
		if !found {
			break
		}
		comments = append(comments, strings.TrimLeft(comment, "#: "))
	}
	slices.Reverse(comments)
	e.Doc = strings.Join(comments, "\n")
	return e
}

func nameFlags(name string) code.Flags {
	switch {
	case len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		return code.Implicit
	case strings.HasPrefix(name, "_"):
		return code.Private
	}
	return 0
}

// header returns a definition's text up to the colon that opens its body.
func header(definition syntax.Node) string {
	return withoutComments(definition, cmp.Or(definition.OfKind(":").Start(), definition.Field("name").End()))
}

func withoutComments(node syntax.Node, end int) string {
	return lang.OneLine(node.Header(end, func(part syntax.Node) bool { return part.Kind() == "comment" }))
}

// lastCodeLine leaves out the comments that the grammar puts at a block's end.
func lastCodeLine(node syntax.Node) int32 {
	for {
		var last syntax.Node
		for child := range node.All() {
			if child.Kind() != "comment" {
				last = child
			}
		}
		if !last.Exists() {
			return node.EndLine()
		}
		node = last
	}
}

func isStub(body syntax.Node) bool {
	for statement := range body.Children() {
		isRefusal := statement.Kind() == "raise_statement" && strings.HasPrefix(statement.First().Text(), "NotImplemented")
		if text := statement.Text(); text != "pass" && text != "..." && !isDocstring(statement) && !isRefusal {
			return false
		}
	}
	return true
}
