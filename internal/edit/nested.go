package edit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/usage"
)

// This file adds the functions that aren't simply one more definition of a class or a file: those
// whose class is new too, the members of objects, and callbacks such as tests and routes.

// newNames returns the names of all that is new, from the outermost to the function.
func (d *Draft) newNames() []string { return append(slices.Clone(d.NewOwners), d.Name) }

// isNested reports whether the function must be found by its newNames, and can't be told by its own.
func (d *Draft) isNested() bool {
	return d.Target == nil && (len(d.NewOwners) > 0 && !d.isFilesClass() || code.IsLabel(d.Name))
}

// isFilesClass reports whether all that is new around the function is the class that its file must have.
// A reply may leave that one out.
func (d *Draft) isFilesClass() bool {
	return d.Language.NeedsClass && len(d.File.Entities) == 1 && slices.Equal(d.NewOwners, []string{d.File.Module().Name})
}

// outermost returns the entity that stands for the first of newNames, if e stands for the last.
func (d *Draft) outermost(e *code.Entity) (outer *code.Entity) {
	for _, name := range slices.Backward(d.newNames()) {
		if e == nil || e.Index == 0 || code.Unnumbered(e.Name) != code.Unnumbered(name) {
			return nil
		}
		if outer, e = e, e.Enclosing(); outer.Receiver != "" {
			e = e.Child(outer.Receiver)
		}
	}
	return outer
}

// chooseNested is choose for such a function. Of two versions, the later is the correction.
func (d *Draft) chooseNested(s *Source) *code.Entity {
	for _, e := range slices.Backward(s.File.Entities) {
		if e.Kind.Callable() && e.Body != (code.Span{}) && d.outermost(e) != nil {
			return e
		}
	}
	return nil
}

func (d *Draft) readNested(whole, rest *Source) (*reply, error) {
	frames := d.Language.Layout.Definitions
	if statements := d.Language.Layout.Statements; code.IsLabel(d.newNames()[0]) {
		frames = append(frames[:1:1], lang.Frame{Before: statements.Before + "{\n", After: "\n}" + statements.After})
	}
	// Some callbacks, such as a hook with no title, are only known for what they are within a suite.
	if d.Owner.IsWrapper() {
		suite := d.Owner.Outermost()
		statement, frame := d.statementAround(suite), frames[0]
		frames = append(frames, lang.Frame{
			Before: frame.Before + d.Text[statement.Start:suite.Body.Start] + "{\n", After: "\n}" + d.Text[suite.Body.End:statement.End],
		})
	}
	var broken error
	for _, frame := range frames {
		framed, err := d.framed(frame, rest.Text)
		if err != nil {
			return nil, err
		}
		if function, problems := d.chooseNested(framed), framed.Problems(); function != nil && len(problems) > 0 {
			broken = cmp.Or(broken, framed.syntaxError(problems[0]))
		} else if function != nil {
			return &reply{Source: framed, function: function, imports: d.imports, written: whole.File}, nil
		}
	}
	if len(d.NewOwners) == 0 {
		return nil, cmp.Or(broken, fmt.Errorf("the code holds no %s; give the whole call, with that title and its function", d.Name))
	}
	return nil, cmp.Or(broken, fmt.Errorf("the code holds no %s; give the whole definition of %s too, which doesn't exist yet",
		strings.Join(d.newNames(), "."), d.NewOwners[0]))
}

// methodsOf returns what stands apart from a new type but belongs to it: its methods, its constructors,
// and a function that registers it as the program starts.
func (r *reply) methodsOf(class *code.Entity) (found []Definition) {
	for _, e := range r.File.Module().Children() {
		isMaker := strings.HasPrefix(strings.ToLower(e.Name), "new") || e.Is(code.Implicit) && !isDemo(e)
		belongs := e.Receiver == class.Name || e.Receiver == "" && isMaker && Words(r.slice(e.Whole))[class.Name]
		if belongs && e.Kind.Callable() && !e.Is(code.Local) {
			// Of two versions, the later is the correction.
			found = slices.DeleteFunc(found, func(other Definition) bool { return other.LocalName() == e.LocalName() })
			found = append(found, Definition{Source: r.Source, Entity: e})
		}
	}
	return found
}

// registrations returns the top-level statements that hand a new class itself to something, as
// "admin.site.register(Order, OrderAdmin)" does. A demo makes an instance instead.
func (r *reply) registrations(class string) (statements []string) {
	passes := regexp.MustCompile(`(?m)^[\w$.]+\((?:[^()\n]*[,=] *)?` + regexp.QuoteMeta(class) + `(?:,[^()\n]*)?\);?`)
	for _, match := range passes.FindAllStringIndex(r.withoutDefinitions(), -1) {
		statements = append(statements, r.Text[match[0]:match[1]])
	}
	return statements
}

// withoutDefinitions returns the code with spaces in place of its top-level definitions.
func (s *Source) withoutDefinitions() string {
	var defined []code.Span
	for _, e := range s.File.Module().Children() {
		defined = append(defined, e.Whole)
	}
	return blanked(s.code, defined...)
}

// checkPlace fails if what exists around a new function has no place for it.
func (d *Draft) checkPlace() error {
	first, owner := d.newNames()[0], d.Owner
	isIdentifier := !strings.ContainsFunc(strings.TrimPrefix(first, "#"), lang.IsSeparator)
	switch {
	case code.IsLabel(first) && (d.isIndented() || d.Language.NeedsClass):
		return usage.Errorf("%s names a callback, but in %s a target is a named function; give it a name", first, d.Language.Name)
	case code.IsLabel(first) && d.lastLike(first) != nil:
		return nil
	case owner.Kind.Callable(), code.IsLabel(first) && owner.Index != 0 && !owner.IsWrapper():
		return usage.Errorf("it is unclear where in %s a new %s would go; make %[1]s the target, and ask for it with -r",
			owner.LocalName(), first)
	case owner.Kind.IsValue():
		if _, found := d.closingBrace(owner); !found {
			return usage.Errorf("%s is no object literal, so it has no place for %s; write a stub of that where it belongs, and run generate again",
				owner.LocalName(), first)
		}
	case !isIdentifier && !code.IsLabel(first) && first[0] != '[':
		return usage.Errorf("%q is no identifier, so only an object's member can be called that; choose another name", first)
	case owner.Index != 0 && owner.Body == code.Span{} && !d.Language.MethodsApart:
		return fmt.Errorf("%s can't hold a function with a body; choose a class or the file", owner.Name)
	}
	return nil
}

// lastLike returns the owner's last callback that is passed to the same function as a new one
// is, or else to another method of the same object, as `router.post` is for `router.get`.
func (d *Draft) lastLike(label string) (last *code.Entity) {
	callee := (&code.Entity{Name: label}).Callee()
	object, _, _ := strings.Cut(callee, ".")
	for _, e := range d.Owner.Children() {
		// A callback with no title may be a last resort, such as the handler of missing pages.
		isAlike := strings.HasPrefix(e.Name, object+".") && strings.Contains(e.Name, "(") && (last == nil || last.Callee() != callee)
		if !e.Is(code.Anonymous) || e.Callee() != callee && !isAlike {
			continue
		}
		// Nothing can follow a callback that is only part of a statement, as one in markup or in a branch is.
		if statement := d.statementAround(e); strings.HasPrefix(d.slice(statement), object) {
			last = e
		}
	}
	return last
}

// indentWithin returns the indentation of the statements that stand directly in an entity.
func (s *Source) indentWithin(e *code.Entity) string {
	if e.Index == 0 {
		return s.topIndent()
	}
	return s.bodyIndent(e, s.step())
}

// bare returns the text with spaces in place of its comments and literals.
func (s *Source) bare() string { return blanked(s.code, s.Literals...) }

// statementAround returns the lines of the statement that passes a callback, whose own
// span may be as little as one argument.
func (s *Source) statementAround(e *code.Entity) code.Span {
	bare, room := s.bare(), s.roomAround(e)
	statement, depth := code.Span{Start: room.Start}, 0
	for at := room.Start; at < room.End; at++ {
		if at == e.Whole.Start {
			at = e.Whole.End - 1 // The parser has matched its brackets, and knows a regular expression's from real ones.
			continue
		}
		depth += strings.Count("([{", bare[at:at+1]) - strings.Count(")]}", bare[at:at+1])
		if bare[at] != '\n' || depth > 0 || strings.HasPrefix(strings.TrimLeft(bare[at:], whiteSpace), ".") {
			continue
		}
		if at >= e.Whole.End {
			return s.trimmed(code.Span{Start: statement.Start, End: at})
		}
		statement.Start = at + 1
	}
	return s.trimmed(code.Span{Start: statement.Start, End: room.End})
}

// addCallback returns the edits that put the statement of a new callback after those like it.
func (d *Draft) addCallback(r *reply, step string) ([]edit, error) {
	statement := r.statementAround(r.added)
	helpers, err := d.helpers(r, Words(r.code[statement.Start:statement.End]))
	if err != nil {
		return nil, err
	}
	if r.startsLine(statement.Start) {
		statement.Start = max(r.aboveComments(statement.Start), r.roomAround(r.added).Start)
	}
	indent, like := d.indentWithin(d.Owner), d.lastLike(r.added.Name)
	texts := []string{r.moved(statement, level{r.indentAt(r.trimmed(statement).Start), indent}, step)}
	var edits []edit
	if d.Language.Layout.OrderFree && len(helpers) > 0 {
		edits = append(edits, d.atEnd(d.render(helpers, false, "", step)))
	} else {
		texts = append(d.render(helpers, false, indent, step), texts...)
	}
	switch text := strings.Join(texts, "\n\n"); {
	case d.Owner.IsWrapper():
		return append(edits, d.atEndOf(d.Owner, text)), nil
	case like != nil:
		return append(edits, insertion(d.statementAround(like).End, "\n\n"+text)), nil
	}
	return append([]edit{d.atEnd(texts)}, edits...), nil
}

// closingBrace returns the end of the object literal that a variable or a member holds.
func (s *Source) closingBrace(object *code.Entity) (at int, found bool) {
	if !s.Language.ObjectLiterals {
		return 0, false
	}
	bare := s.bare()[:object.Whole.End]
	for _, member := range object.Children() {
		if object.Whole.Contains(member.Whole) && !member.Is(code.Local) {
			at = max(at, member.Whole.End)
		}
	}
	if at == 0 {
		// With no member to go by, the literal must be all of the value.
		at = object.Whole.Start + strings.IndexAny(bare[object.Whole.Start:], "{([") + 1
		before := strings.TrimRight(bare[object.Whole.Start:max(at-1, object.Whole.Start)], whiteSpace)
		if before == "" || bare[at-1] != '{' || !strings.ContainsAny(before[len(before)-1:], "=:") {
			return 0, false
		}
	}
	for depth := 0; at < len(bare); at++ {
		if depth += strings.Count("([{", bare[at:at+1]) - strings.Count(")]}", bare[at:at+1]); depth < 0 {
			return at, bare[at] == '}'
		}
	}
	return 0, false
}

// atEndOfObject returns the edits that put the members among the definitions at the end of their
// object literal, with commas as it has them.
func (d *Draft) atEndOfObject(definitions []Definition, step string) ([]edit, error) {
	first := slices.IndexFunc(definitions, Definition.isMember)
	if first < 0 {
		return nil, nil
	}
	closing, err := d.objectEnd(definitions[first].Name)
	if err != nil {
		return nil, err
	}
	last, outer := len(strings.TrimRight(d.code[:closing], whiteSpace)), d.indentAt(closing)
	members := "\n" + strings.Join(d.render(definitions, true, outer+step, step), ",\n")
	var edits []edit
	if strings.ContainsAny(d.Text[last-1:last], ",{") {
		members += ","
	} else {
		edits = append(edits, insertion(last, ","))
	}
	return append(edits, replacement(len(strings.TrimRight(d.Text[:closing], whiteSpace)), closing, members+"\n"+outer)), nil
}
