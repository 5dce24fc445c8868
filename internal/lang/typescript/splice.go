package typescript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Body implements lang.Editor. For an arrow function without braces it is the
// expression.
func (editor) Body(text []byte, callable *code.Entity) string {
	x, at, found := locate(text, callable)
	if !found {
		return ""
	}
	return x.bodyText(at.function.Field("body"))
}

func (x *extractor) bodyText(body node) string {
	text := x.source(body)
	if body.Kind() != "statement_block" {
		return text
	}
	text = strings.TrimRight(strings.TrimSuffix(text[1:], "}"), " \t\n")
	if first, rest, _ := strings.Cut(text, "\n"); strings.TrimSpace(first) == "" {
		return rest
	}
	return strings.TrimLeft(text, " \t")
}

// splicer collects the edits that put a reply into a file.
type splicer struct {
	file  *extractor
	reply *reply
	unit  string
	edits []edit
}

// Splice implements lang.Editor.
func (language editor) Splice(draft lang.Draft) ([]byte, error) {
	file, err := extract(draft.File.Path, draft.Text)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", draft.File.Path, err)
	}
	s := &splicer{file: file, unit: cmp.Or(indentUnit(file.text), indentUnit(draft.Code), "  ")}
	if draft.Target != nil {
		err = s.replace(draft)
	} else {
		err = s.add(draft)
	}
	if err != nil {
		return nil, err
	}
	if s.reply == nil {
		return draft.Text, nil
	}
	text := language.AddImports(draft.File.Path, applyEdits(string(draft.Text), s.edits), s.reply.imports)
	if _, broken, err := parse(draft.File.Path, text); err != nil || len(broken) > len(file.File.Errors) {
		return nil, errors.New("the code has a syntax error once it stands in the file")
	}
	return text, nil
}

// same returns the entity of a fresh extraction that stands for e.
func (x *extractor) same(e *code.Entity) *code.Entity {
	if int(e.Index) < len(x.File.Entities) && x.File.Entities[e.Index].Name == e.Name {
		return x.File.Entities[e.Index]
	}
	return nil
}

func (s *splicer) replace(draft lang.Draft) (err error) {
	target := s.file.same(draft.Target)
	function := s.file.sites[target].function
	body := function.Field("body")
	switch {
	case !body.Exists():
		return fmt.Errorf("%s is only a declaration, which can't have a body: choose an implementation of it", draft.Target.Name)
	case draft.Code == s.file.bodyText(body) && draft.Code != "":
		return nil
	}
	if s.reply, err = readReply(draft.File.Path, draft.Code, target.Name, cmp.Or(target.Receiver, target.Enclosing().Name), false); err != nil {
		return err
	}
	r, indent := s.reply, indentAt(s.file.text, function.Start())
	statements, start, end := r.root, 0, len(r.text)
	var expression node
	if r.function != nil {
		statements = r.sites[r.function].function.Field("body")
		s.addHelpers(target)
	} else if only := r.root.First(); only == r.root.Last() && only.Kind() == "expression_statement" {
		if body.Kind() != "statement_block" {
			expression = only.First()
		} else if isFunctionValue(only.First()) {
			statements = only.First().Field("body")
		}
	}
	if !has(function, "async") && awaits(statements) {
		return fmt.Errorf("the code uses await, but %s is not async and its signature stays as it is", target.Name)
	}
	if statements.Kind() == "statement_block" {
		start, end = statements.Start()+1, statements.End()-1
	} else if statements != r.root {
		expression = statements
	}
	var text string
	switch {
	case !expression.Exists():
		text = "{\n" + r.moved(start, end, indent+s.unit, s.unit) + "\n" + indent + "}"
	case body.Kind() == "statement_block":
		returned := strings.TrimLeft(r.moved(expression.Start(), expression.End(), indent+s.unit, s.unit), " \t")
		text = "{\n" + indent + s.unit + "return " + returned + ";\n" + indent + "}"
	default:
		text = strings.TrimLeft(r.moved(expression.Start(), expression.End(), indentAt(s.file.text, body.Start()), s.unit), " \t")
	}
	from := body.Start()
	if arrow := function.OfKind("=>"); arrow.Exists() && !expression.Exists() && skipSpace(s.file.text, arrow.End()) == from {
		from, text = arrow.End(), " "+text
	}
	// The repair of a lone opening brace took the space before it.
	if s.file.text[from] == ' ' && text[0] != ' ' {
		text = " " + text
	}
	s.edits = append(s.edits, edit{from, body.End(), text})
	return nil
}

// awaits reports whether the code awaits outside any function of its own.
func awaits(n node) bool {
	if n.Kind() == "await_expression" {
		return true
	}
	for child := range n.Children() {
		if !child.Field("parameters").Exists() && !isFunctionValue(child) && awaits(child) {
			return true
		}
	}
	return false
}

func (s *splicer) declaration(e *code.Entity, indent string) string {
	start, end := s.reply.span(e)
	return s.reply.moved(start, end, indent, s.unit)
}

// addHelpers puts new members after the target, and other new definitions before
// the statement that holds it.
func (s *splicer) addHelpers(target *code.Entity) {
	s.addTopLevelHelpers(target)
	if class := target.Enclosing(); class.Kind == code.Class {
		start, end := s.file.span(target)
		if rest := strings.TrimSpace(s.file.text[end:lineEnd(s.file.text, end)]); strings.HasPrefix(rest, "//") {
			end = lineEnd(s.file.text, end)
		}
		for _, helper := range s.newMembers(class) {
			s.edits = append(s.edits, edit{end, end, "\n\n" + s.declaration(helper, indentAt(s.file.text, start))})
		}
	}
}

func (s *splicer) newMembers(class *code.Entity) []*code.Entity {
	if echo := s.reply.function.Enclosing(); echo.Kind == code.Class {
		return s.reply.helpers(echo, func(name string) bool { return class.Child(name) != nil })
	}
	return nil
}

func (s *splicer) topLevelHelpers() []*code.Entity {
	return s.reply.helpers(s.reply.File.Module(), func(name string) bool {
		return s.file.File.Module().Child(name) != nil || s.file.importOf(name) != nil
	})
}

func (s *splicer) addTopLevelHelpers(before *code.Entity) {
	at, _ := s.file.span(outermost(before))
	for statement := range s.file.root.Children() {
		// A member of `module.exports = {...}` is within a statement.
		if statement.Start() < at && at < statement.End() {
			if at = statement.Start(); s.file.docAt(at).text != "" {
				at = s.file.docAt(at).start
			}
		}
	}
	for _, helper := range s.topLevelHelpers() {
		s.edits = append(s.edits, edit{at, at, s.declaration(helper, "") + "\n\n"})
	}
}

func (s *splicer) add(draft lang.Draft) (err error) {
	owner := s.file.File.Module()
	if draft.Owner != nil && draft.Owner.Index != 0 {
		if owner = s.file.same(draft.Owner); owner == nil || draft.Owner.File.Path != draft.File.Path {
			return fmt.Errorf("%s is not declared in %s", draft.Owner.Name, draft.File.Path)
		}
	}
	if s.reply, err = readReply(draft.File.Path, draft.Code, draft.Name, owner.Name, true); err != nil {
		return err
	}
	if s.reply.function == nil {
		return errors.New("a new function needs its signature: write the whole function")
	}
	if name := cmp.Or(draft.Name, s.reply.function.Name); owner.Child(name) != nil {
		return fmt.Errorf("%s exists already: give the new function another name", name)
	}
	if owner.Index == 0 {
		var parts []string
		for _, helper := range s.topLevelHelpers() {
			parts = append(parts, s.declaration(helper, ""))
		}
		text, err := s.newFunction(draft.Name, "", false)
		// A module that has no exports yet can take this one with no clash.
		if name := cmp.Or(draft.Name, s.reply.function.Name); !strings.Contains(s.file.text+text, "exports") && s.reply.exportsByAssignment() {
			text += "\n\nmodule.exports = { " + name + " };"
		}
		kept := len(strings.TrimRight(string(draft.Text), " \t\n"))
		if kept > 0 {
			parts = slices.Insert(parts, 0, "")
		}
		s.edits = append(s.edits, edit{kept, len(draft.Text), strings.Join(append(parts, text), "\n\n") + "\n"})
		return err
	}
	return s.addMember(owner, draft.Name)
}

// membersOf returns the node between whose braces an entity's members stand.
func (x *extractor) membersOf(owner *code.Entity) node {
	statement := x.sites[owner].statement
	for n := range statement.Descendants() {
		switch n.Kind() {
		case "class_body":
			if owner.Kind == code.Class {
				return n
			}
		case "statement_block":
			if owner.Is(flagNamespace) {
				return n
			}
		case "object":
			if owner.Kind.IsValue() {
				return n
			}
		}
	}
	return node{}
}

func (s *splicer) addMember(owner *code.Entity, name string) error {
	body := s.file.membersOf(owner)
	if !body.Exists() {
		return fmt.Errorf("%s can't hold a function with a body: choose a class, an object or the file", owner.Name)
	}
	outer := indentAt(s.file.text, body.Start())
	text, err := s.newFunction(name, outer+s.unit, !owner.Is(flagNamespace))
	s.addTopLevelHelpers(owner)
	for _, helper := range s.newMembers(owner) {
		text = s.declaration(helper, outer+s.unit) + "\n\n" + text
	}
	last := body.Last()
	if last.Exists() {
		text = "\n" + text
	}
	if body.Kind() == "object" {
		text += ","
		if last.Exists() && s.file.text[skipSpace(s.file.text, last.End())] != ',' {
			s.edits = append(s.edits, edit{last.End(), last.End(), ","})
		}
	}
	kept := len(strings.TrimRight(s.file.text[:body.End()-1], " \t\n"))
	s.edits = append(s.edits, edit{kept, body.End() - 1, "\n" + text + "\n" + outer})
	return err
}

// newFunction returns the reply's function under the name, as a method or as a
// function, whichever way it was written.
func (s *splicer) newFunction(name, indent string, asMethod bool) (string, error) {
	e := s.reply.function
	name = cmp.Or(name, e.Name)
	text, at := s.declaration(e, indent), s.reply.sites[e]
	if wasMethod := !isScoped(e) && e.Receiver == ""; name == e.Name && wasMethod == asMethod {
		return text, nil
	}
	parameters := at.function.Field("parameters")
	if generics := at.function.Field("type_parameters"); generics.Exists() {
		parameters = generics
	}
	if !parameters.Exists() || at.function.Kind() == "arrow_function" {
		return "", fmt.Errorf("write %s as %s", name, map[bool]string{true: "a method", false: "a function declaration"}[asMethod])
	}
	var head []string
	if !asMethod && has(at.statement, "export") {
		head = append(head, "export")
	}
	for _, keyword := range []string{"accessibility_modifier", "static", "async"} {
		if token := at.function.OfKind(keyword); token.Exists() && (asMethod || keyword == "async") {
			head = append(head, token.Text())
		}
	}
	switch star := at.function.OfKind("*").Text(); {
	case asMethod:
		head = append(head, star+name)
	default:
		head = append(head, "function"+star, name)
	}
	text = indent + strings.Join(head, " ") + strings.TrimLeft(s.reply.moved(parameters.Start(), at.function.End(), indent, s.unit), " \t")
	if doc := at.docs[0]; doc.text != "" {
		text = s.reply.moved(doc.start, doc.start+len(doc.text), indent, s.unit) + "\n" + text
	}
	return text, nil
}
