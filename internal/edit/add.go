package edit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// add returns the edits that put a new function or its new class, and its helpers, at its owner's end.
func (d *Draft) add(r *reply, step string) ([]edit, error) {
	inClass := d.Owner.Index != 0 && !d.Language.MethodsApart
	isExportMember := d.isExportMember(r, r.added)
	function := Definition{r.Source, r.added, inClass || isExportMember}
	if err := d.checkNewFunction(function); err != nil {
		return nil, err
	}
	if d.takesExportStatement(r) {
		return d.addExportStatement(r, step)
	}
	own, used, trailing := r.variants(function), map[string]bool{}, []string(nil)
	if d.Language.MethodsApart && r.added.Kind.IsType() {
		own = append(own, r.methodsOf(r.added)...)
	}
	for _, variant := range own {
		maps.Copy(used, r.namesUsedBy(variant.Entity))
	}
	if function.Kind.IsType() && d.Owner.Index == 0 {
		trailing = r.registrations(function.Name)
		maps.Copy(used, Words(strings.Join(trailing, "\n")))
	}
	// A module that exports nothing yet can take the reply's export with no clash.
	for _, export := range r.Exports {
		clashes := len(d.Exports) > 0 || d.HasExports && export == r.ExportStatement
		if words := Words(r.slice(export)); words[function.Name] && !clashes && !function.IsMember {
			maps.Copy(used, words)
			trailing = append(trailing, r.slice(export))
		}
	}
	helpers, err := d.helpers(r, used)
	if err != nil {
		return nil, err
	}
	helpers = slices.DeleteFunc(helpers, func(helper Definition) bool { return slices.Contains(own, helper) })
	if d.Owner.Kind.IsValue() {
		edits, err := d.atEndOfObject(slices.Concat(own, helpers), step)
		return append(edits, d.beside(d.Owner, helpers, step)...), err
	}
	if all := slices.Concat(own, helpers); !inClass && slices.ContainsFunc(all, Definition.isMember) {
		return d.addExportMembers(all, step)
	}
	// Fields come before the method that uses them, and other members after it.
	if inClass {
		helpers, apart := d.apartFromTrait(helpers, step)
		isLater := func(helper Definition) bool { return !helper.Kind.IsValue() && !helper.Is(code.Constructor) }
		fields := slices.DeleteFunc(slices.Clone(helpers), isLater)
		methods := slices.DeleteFunc(slices.Clone(helpers), func(helper Definition) bool { return !isLater(helper) })
		members := d.render(slices.Concat(fields, own, methods), true, d.bodyIndent(d.Owner, step), step)
		if d.Owner.IsModule() {
			members, helpers = append(members, d.render(helpers, false, d.bodyIndent(d.Owner, step), step)...), nil
		}
		return slices.Concat([]edit{d.atEndOf(d.Owner, strings.Join(members, "\n\n"))}, apart, d.beside(d.Owner, helpers, step)), nil
	}
	for _, e := range slices.Backward(d.File.Entities) {
		if d.Language.MethodsApart && e.Receiver != "" && e.Receiver == function.Receiver {
			return d.beside(e, slices.Concat(own, helpers), step), nil
		}
	}
	if all := slices.Concat(own, helpers); d.Language.Layout.OrderFree {
		if r.added.Is(code.Extension) { // Its type comes first.
			slices.SortStableFunc(all, func(a, b Definition) int { return a.Whole.Start - b.Whole.Start })
		}
		return []edit{d.atEnd(d.render(all, false, "", step))}, nil
	}
	return []edit{d.atEnd(append(d.render(slices.Concat(helpers, own), false, d.topIndent(), step), trailing...))}, nil
}

// variants returns a new function with those that share its name by design: the other
// accessors of a property, and the signatures of its overloads.
func (r *reply) variants(function Definition) (found []Definition) {
	if function.Entity != r.function {
		return []Definition{function}
	}
	for _, e := range function.Enclosing().Children() {
		if e.Name != function.Name || !e.Kind.Callable() {
			continue
		}
		isOtherAccessor := r.accessor(e) != "" && (r.accessor(e) != r.accessor(r.function) || e.Is(code.Stub))
		if e == r.function || e.Body == (code.Span{}) || isOtherAccessor {
			found = append(found, Definition{r.Source, e, function.IsMember})
		}
	}
	return found
}

func (d *Draft) checkNewFunction(function Definition) error {
	owner, isMember := d.ownerName(), d.isMember(function.Source, function.Entity)
	declares := func(sibling *code.File) bool {
		isSame := func(e *code.Entity) bool { return e.LocalName() == function.LocalName() && !e.Is(code.Hidden) }
		return d.isPeer(sibling) && slices.ContainsFunc(sibling.Entities[1:], isSame)
	}
	lacksSelf := function.IsMember && !isMember && d.Language.Layout.IsMethod != nil && !d.Language.HasExtensions() && function.Kind.Callable()
	switch {
	case owner != "" && d.Language.MethodsApart && function.Receiver != owner, lacksSelf:
		return fmt.Errorf("%s must be written as a method of %s", function.Name, owner)
	case function.Kind.IsType() && function.Parent != 0 && owner == "" && function.Enclosing().Name != lang.FrameName:
		return fmt.Errorf("%s must stand at the top of the file, not inside %s", function.Name, function.Enclosing().Name)
	case owner == "" && function.Parent != 0 && !function.IsMember && !d.Language.NeedsClass,
		owner == "" && d.Name != "" && function.Receiver != "":
		return fmt.Errorf("%s must be written as a function, not as a method", function.Name)
	case d.existing(function) != nil || d.Language.MethodsApart && slices.ContainsFunc(d.Siblings, declares):
		return fmt.Errorf("%s exists already; give the new function another name", function.Name)
	}
	return nil
}

// isPeer reports whether another file is in the folder and the package of the draft's.
func (d *Draft) isPeer(other *code.File) bool {
	return path.Dir(other.Path) == path.Dir(d.File.Path) && other.Package == d.File.Package
}

// render lays out the members among the definitions, or else the others.
func (d *Draft) render(definitions []Definition, members bool, indent, step string) (texts []string) {
	for _, definition := range definitions {
		if definition.IsMember != members {
			continue
		}
		s := definition.Source
		span := code.Span{Start: definition.Whole.Start, End: s.afterComment(definition.Whole.End)}
		if s.startsLine(span.Start) {
			span.Start = s.aboveComments(span.Start)
		}
		text := s.moved(span, level{s.indentAt(definition.Whole.Start), indent}, step)
		if adapt := s.Language.Layout.Adapt; adapt != nil && !d.isFilesOwn(definition) {
			text = adapt(text, members && !d.owner().Is(code.Hidden)) // A namespace is a hidden type, and holds plain functions.
		}
		texts = append(texts, text)
	}
	return texts
}

// isFilesOwn reports whether a definition is the class that its file is named after, which alone may be public.
func (d *Draft) isFilesOwn(definition Definition) bool {
	return d.Language.NeedsClass && definition.Name == d.File.Module().Name
}

// beside returns the edits that put top-level definitions next to the outermost one
// around an entity. They go before it, unless the language prefers otherwise or they need
// something that is defined further down.
func (d *Draft) beside(e *code.Entity, definitions []Definition, step string) []edit {
	s, gap := d.Source, d.Language.Layout.Gap
	text := strings.Join(d.render(definitions, false, "", step), gap)
	if text == "" {
		return nil
	}
	// A wrapper can hold them, unless the language has its definitions at the top level alone.
	for e.Parent != 0 && !e.Enclosing().IsModule() && (!e.Enclosing().IsWrapper() || s.Language.Layout.OrderFree) {
		e = e.Enclosing()
	}
	if e.Parent != 0 && e.Enclosing().IsModule() {
		return []edit{insertion(s.afterComment(e.Whole.End), gap+strings.Join(d.render(definitions, false, s.indentOf(e), step), gap))}
	}
	if room := s.roomAround(e); room != s.all() {
		return []edit{s.above(e, room, d.render(definitions, false, s.margin(room), step))}
	}
	if s.Language.Layout.OrderFree {
		if e.Is(code.Local | code.Anonymous) {
			return []edit{s.atEnd([]string{text})} // Its statement may go on.
		}
		return []edit{insertion(s.afterComment(e.Whole.End), gap+text)}
	}
	for _, later := range slices.Backward(s.File.Module().Children()) {
		if later.Whole.Start >= e.Whole.Start && slices.ContainsFunc(definitions, func(d Definition) bool { return d.needsAtOnce(later.Name) }) {
			if s.indentAt(later.Whole.Start) != "" {
				return []edit{s.atEnd([]string{text})}
			}
			return []edit{insertion(s.afterComment(later.Whole.End), gap+text)}
		}
	}
	// The entity may be part of a statement, such as "if x:" or "module.trailing = {".
	at := lang.LineStart(s.Text, e.Whole.Start)
	for at > 0 && s.isWithinStatement(at, e) {
		at = lang.LineStart(s.Text, at-1)
	}
	return []edit{insertion(s.aboveComments(at), text+gap)}
}

// needsAtOnce reports whether a top-level definition uses a name as the file loads, and not only when it is called.
func (d Definition) needsAtOnce(name string) bool {
	end := d.Whole.End
	if d.Kind.Callable() {
		end = max(d.Whole.Start, d.Body.Start)
	}
	return !d.IsMember && Words(d.Source.code[d.Whole.Start:end])[name]
}

func (s *Source) isWithinStatement(line int, e *code.Entity) bool {
	if line == e.Whole.Start {
		return false
	}
	_, isContinued := s.continued[line]
	content := s.code[line:lang.LineEnd(s.Text, line)]
	return isContinued || content == "" || !lang.IsWordByte(content[0]) || s.isIndented() && continuesBlock(content)
}

func continuesBlock(line string) bool {
	word, _, _ := strings.Cut(strings.TrimRight(line, ": "), " ")
	return slices.Contains([]string{"else", "elif", "except", "finally"}, word)
}

// atEnd returns the edit that puts definitions at the file's end, above its tail.
func (s *Source) atEnd(definitions []string) edit {
	gap := s.Language.Layout.Gap
	text := strings.Join(definitions, gap)
	if len(s.Scripts) > 0 {
		return s.atEndOfScript(text)
	}
	if s.Tail > 0 {
		tail := s.aboveComments(s.Tail)
		if above := len(strings.TrimRight(s.Text[:tail], whiteSpace)); above > 0 {
			return replacement(lang.LineEnd(s.Text, above), tail, gap+text+gap)
		}
		return insertion(tail, text+gap)
	}
	kept := len(strings.TrimRight(s.Text, whiteSpace))
	if kept == 0 {
		return edit{s.all(), text + "\n"}
	}
	return replacement(lang.LineEnd(s.Text, kept), len(s.Text), gap+text+"\n")
}

// atEndOf returns the edit that puts members at the end of a class.
func (s *Source) atEndOf(class *code.Entity, members string) edit {
	inside := s.inside(class)
	old := s.trimmed(inside)
	switch written := s.slice(old); {
	case !s.isIndented() && written == "":
		return edit{inside, "\n" + members + "\n" + s.indentOf(class)}
	case !s.isIndented():
		return replacement(old.End, inside.End, "\n\n"+members+"\n"+s.indentOf(class))
	case written == "" || written == "..." || written == s.Language.Layout.Placeholder:
		e := s.blockEdit(class, members)
		if len(class.Docs) > 0 && !strings.HasSuffix(e.text, "\n\n"+members) {
			e.text = strings.TrimSuffix(e.text, members) + "\n" + members
		}
		return e
	case !s.startsLine(old.Start):
		return s.blockEdit(class, lang.Indentation(members)+written+"\n\n"+members)
	}
	return insertion(inside.End, "\n\n"+members)
}
