package java

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// Body implements lang.Editor.
func (editor) Body(text []byte, callable *code.Entity) string {
	return bodyLines(text, locate(text, callable).node.Field("body"))
}

// bodyLines returns what stands between a block's braces.
func bodyLines(text []byte, body syntax.Node) string {
	if !body.Exists() {
		return ""
	}
	start, end := interior(text, body)
	if start == end {
		return ""
	}
	return string(text[start:end]) + "\n"
}

// interior returns the range of a block's lines, without the blank ones around
// them and the last line end.
func interior(text []byte, body syntax.Node) (start, end int) {
	start, end = min(body.Start()+1, len(text)), min(body.End(), len(text))
	if end > start && text[end-1] == '}' {
		end--
	}
	end = start + len(bytes.TrimRight(text[start:end], " \t\n"))
	first := end - len(bytes.TrimLeft(text[start:end], " \t\n"))
	if line := lineStart(text, first); line > start {
		return line, end
	}
	return first, end
}

// splicer gathers the edits that put a reply into a file.
type splicer struct {
	lang.Draft
	file  *extractor
	reply *reply
	step  string
	edits []edit
}

// Splice implements lang.Editor.
func (l editor) Splice(draft lang.Draft) ([]byte, error) {
	r, err := readReply(draft.Code)
	if err != nil {
		return nil, err
	}
	file, err := outline(draft.Text)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", draft.File.Path, err)
	}
	for _, line := range r.imports {
		if rival := rivalImport(file.File, line); rival != "" {
			return nil, fmt.Errorf("%q clashes with the file's %q; write the class's qualified name", line, rival)
		}
	}
	s := &splicer{Draft: draft, file: file, reply: r, step: indentStep(file.root)}
	if draft.Target != nil {
		err = s.replaceBody()
	} else {
		err = s.addFunction()
	}
	if err != nil {
		return nil, err
	}
	text := l.AddImports(draft.File.Path, applyEdits(draft.Text, s.edits...), r.imports)
	if _, errorLines, err := parse(text); err != nil || len(errorLines) > 0 && len(file.File.Errors) == 0 {
		return nil, errors.New("the code doesn't parse once it stands in the file")
	}
	return text, nil
}

func (s *splicer) node(e *code.Entity) syntax.Node { return s.file.declarations[e.Index].node }

func (s *splicer) insert(at int, text string) { s.edits = append(s.edits, edit{at, at, text}) }

func (s *splicer) replaceBody() error {
	target := s.file.counterpart(s.Target)
	if target == nil || s.node(target).End() > len(s.Text) {
		return fmt.Errorf("%s cannot be found in %s", s.Target.Name, s.File.Path)
	}
	body := s.reply.statements
	if len(s.reply.callables()) > 0 || !body.Exists() {
		function, err := s.reply.rewriteOf(target)
		if err != nil {
			return err
		}
		body = s.reply.members.declarations[function.Index].node.Field("body")
		if err := s.addHelpers(function, target.Enclosing(), target); err != nil {
			return err
		}
	} else if old := s.node(target).Field("body"); isOneBlock(body) && !isOneBlock(old) {
		body = body.First()
	}
	s.setBody(target, strings.TrimSuffix(bodyLines(s.reply.textOf(body), body), "\n"))
	return nil
}

func isOneBlock(body syntax.Node) bool { return count(body) == 1 && body.First().Kind() == "block" }

func (s *splicer) setBody(target *code.Entity, lines string) {
	n := s.node(target)
	body, outer := n.Field("body"), indentOf(n)
	indent := outer + s.step
	if !body.Exists() {
		s.makeConcrete(target)
		s.edits = append(s.edits, edit{len(bytes.TrimRight(s.Text[:n.End()], "; {")), n.End(), " {\n" + reindent(lines, indent, s.step) + "\n" + outer + "}"})
		return
	}
	start, end := interior(s.Text, body)
	hasOwnLines := start < end && s.Text[start-1] == '\n' && bytes.Contains(s.Text[end:body.End()], []byte("\n"))
	switch {
	case string(s.Text[start:end]) == lines:
	case hasOwnLines:
		if body.First().Exists() {
			indent = indentOf(body.First())
		}
		s.edits = append(s.edits, edit{start, end, reindent(lines, indent, s.step)})
	default:
		s.edits = append(s.edits, edit{body.Start(), body.End(), "{\n" + reindent(lines, indent, s.step) + "\n" + outer + "}"})
	}
}

// makeConcrete changes the modifiers that forbid a method to have a body.
func (s *splicer) makeConcrete(method *code.Entity) {
	n := s.node(method)
	modifiers := n.OfKind("modifiers")
	for _, keyword := range []syntax.Node{modifiers.OfKind("abstract"), modifiers.OfKind("native")} {
		if keyword.Exists() {
			s.edits = append(s.edits, edit{keyword.Start(), len(s.Text) - len(bytes.TrimLeft(s.Text[keyword.End():], " \t\n")), ""})
		}
	}
	if method.Enclosing().Kind == code.Type && !method.Is(code.Static|flagPrivate) && !modifiers.OfKind("default").Exists() {
		first := n.Field("type_parameters")
		if !first.Exists() {
			first = n.Field("type")
		}
		s.insert(first.Start(), "default ")
	}
}

// mainDeclaration prefers the type that the file is named after. It is a member
// in a compact source file that has no type, and nil in an empty one.
func mainDeclaration(file *code.File, name string) *code.Entity {
	return best(file.Module().Children(),
		func(e *code.Entity) bool { return e.Kind.IsType() },
		func(e *code.Entity) bool { return e.Name == name })
}

func (s *splicer) addFunction() error {
	name, class := s.File.Module().Name, (*code.Entity)(nil)
	if s.Owner != nil && s.Owner.Index != 0 {
		if s.Owner.File.Path != s.File.Path {
			return fmt.Errorf("%s is declared in %s, and a Java method must stand in its class", s.Owner.Name, s.Owner.File.Path)
		}
		name, class = s.Owner.Name, s.file.counterpart(s.Owner)
	} else if class = mainDeclaration(s.file.File, name); class != nil {
		if name = class.Name; !class.Kind.IsType() {
			class = s.file.File.Module()
		}
	}
	function, err := s.reply.addition(s.Name, name, class)
	if err != nil {
		return err
	}
	if class == nil {
		s.addClass(name, function)
		return nil
	}
	return s.addHelpers(function, class, nil)
}

// addClass writes the class that a new function needs, and the package too if
// the file is new.
func (s *splicer) addClass(name string, function *code.Entity) {
	text := reindent(trimBlankLines(s.reply.code), "", s.step)
	if function.Enclosing().Name != name {
		members := s.newMembers(function.Enclosing(), nil, nil)
		text = "class " + name + " {\n" + s.layOut(members, s.step) + "\n}"
		if name == s.File.Module().Name {
			text = "public " + text
		}
	}
	end := len(bytes.TrimRight(s.Text, " \t\n"))
	if pkg := s.packageOfNewFile(); s.file.File.Package == "" && !s.file.root.First().Exists() && pkg != "" {
		text = "package " + pkg + ";\n\n" + text
	}
	if end > 0 {
		text = "\n\n" + text
	}
	s.edits = append(s.edits, edit{end, len(s.Text), text + "\n"})
}

func (s *splicer) packageOfNewFile() string {
	for _, sibling := range s.Siblings {
		if sibling.Package != "" {
			return sibling.Package
		}
	}
	if set := sourceSet(s.File.Path); set != "" {
		_, folder, _ := strings.Cut("/"+path.Dir(s.File.Path)+"/", "/src/"+set+"/java/")
		return strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", ".")
	}
	return s.reply.pkg
}

// addHelpers adds what the reply declares around its function and the file
// lacks. With no target to stand beside, that includes the function itself.
func (s *splicer) addHelpers(function, class, target *code.Entity) error {
	echo, skipped := function.Enclosing(), function
	if target == nil {
		skipped = nil
	}
	for {
		if err := s.addMembers(s.newMembers(echo, class, skipped), class, target); err != nil {
			return err
		}
		if echo.Index == 1 || class.Index == 0 {
			return nil
		}
		skipped, echo, class, target = echo, echo.Enclosing(), class.Enclosing(), nil
	}
}

// newMembers returns the declarations in one of the reply's classes that the
// file's class lacks.
func (s *splicer) newMembers(echo, class, skipped *code.Entity) (members []declaration) {
	draft := s.reply.members
	for _, e := range echo.Children() {
		d := draft.declarations[e.Index]
		isListed := len(members) > 0 && members[len(members)-1].node == d.node
		isPartOfHeader := d.node.Kind() == "enum_constant" || e.Is(flagComponent)
		if e != skipped && !isListed && !isPartOfHeader && !declares(class, e) && !s.isClassInScope(e) {
			members = append(members, d)
		}
	}
	for n := range draft.declarations[echo.Index].node.Field("body").Children() {
		isInitialiser := n.Kind() == "static_initializer" || n.Kind() == "block"
		if isInitialiser && !strings.Contains(strings.Join(strings.Fields(string(s.Text)), ""), strings.Join(strings.Fields(n.Text()), "")) {
			members = append(members, declaration{node: n})
		}
	}
	slices.SortFunc(members, func(a, b declaration) int { return a.node.Start() - b.node.Start() })
	return members
}

// isClassInScope reports whether a class at the top of the reply only repeats
// one of the file or of its package.
func (s *splicer) isClassInScope(e *code.Entity) bool {
	return e.Kind.IsType() && e.Parent == 1 &&
		(slices.ContainsFunc(s.file.File.Entities[1:], func(own *code.Entity) bool { return own.Kind.IsType() && own.Name == e.Name }) ||
			slices.ContainsFunc(s.Siblings, func(sibling *code.File) bool { return declares(sibling.Module(), e) }))
}

func (s *splicer) layOut(members []declaration, indent string) string {
	texts := make([]string, len(members))
	for i, member := range members {
		texts[i] = reindent(s.reply.source(member), indent, s.step)
	}
	return strings.Join(texts, "\n\n")
}

// addMembers puts declarations after the target, or else at the end of the class.
func (s *splicer) addMembers(members []declaration, class, target *code.Entity) error {
	switch {
	case len(members) == 0:
	case target != nil:
		n := s.node(target)
		s.insert(s.endOfTrailingComment(n.End()), "\n\n"+s.layOut(members, indentOf(n)))
	case class.Index == 0:
		// Only the class that the file is named after may be public.
		for _, member := range members {
			text := s.reply.source(member)
			if public := member.node.OfKind("modifiers").OfKind("public"); public.Exists() && isTypeDeclaration(member.node) {
				at := len(text) - (member.node.End() - public.Start())
				text = text[:at] + strings.TrimLeft(text[at+len("public"):], " ")
			}
			s.insert(len(bytes.TrimRight(s.Text, " \t\n")), "\n\n"+reindent(text, "", s.step))
		}
	default:
		return s.appendToClass(members, class)
	}
	return nil
}

// endOfTrailingComment moves past a comment that shares the line, if nothing else does.
func (s *splicer) endOfTrailingComment(offset int) int {
	end := lineEnd(s.Text, offset)
	if bytes.HasPrefix(bytes.TrimSpace(s.Text[offset:end]), []byte("//")) {
		return end
	}
	return offset
}

func (s *splicer) appendToClass(members []declaration, class *code.Entity) error {
	n := s.node(class)
	body := n.Field("body")
	if body.End() > len(s.Text) || !body.Exists() || s.Text[body.End()-1] != '}' {
		return fmt.Errorf("the class %s has no closing brace in %s", class.Name, s.File.Path)
	}
	indent := indentOf(n) + s.step
	if first := body.First(); first.Exists() && first.Line() > body.Line() && first.Kind() != "enum_body_declarations" {
		indent = indentOf(first)
	}
	if class.Is(flagEnum) && !body.OfKind("enum_body_declarations").Exists() {
		constantsEnd := body.Start() + 1
		for part := range body.All() {
			if part.Kind() == "enum_constant" || part.Kind() == "," {
				constantsEnd = part.End()
			}
		}
		s.insert(constantsEnd, ";")
	}
	end := len(bytes.TrimRight(s.Text[:body.End()-1], " \t\n"))
	gap := "\n\n"
	if end == body.Start()+1 {
		gap = "\n"
	}
	s.edits = append(s.edits, edit{end, body.End() - 1, gap + s.layOut(members, indent) + "\n" + indentOf(n)})
	return nil
}
