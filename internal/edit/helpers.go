package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Definition is one that a reply gives.
type Definition struct {
	Source *Source
	*code.Entity
	// IsMember is set if it belongs in the target's class or object.
	IsMember bool
}

func (d Definition) isMember() bool { return d.IsMember }

// Rivals reports whether the definition and another of its name can't stand side by side.
func (d Definition) Rivals(other *code.Entity) bool {
	if d.Is(code.Extension) || other.Is(code.Extension) {
		return false
	}
	if d.Source.Language.FieldsApart {
		return (d.Kind == code.Attribute) == (other.Kind == code.Attribute)
	}
	if !d.Source.Language.Overloads {
		return true
	}
	return d.Kind.Callable() == other.Kind.Callable() && HaveSameParams(d.Entity, other)
}

// Repeats reports whether the definition only shows one that exists: it is a copy, or
// an outline of a type. Models often repeat what they were shown.
func (d Definition) Repeats(s *Source, existing *code.Entity) bool {
	written := func(s *Source, span code.Span) string { return squeezed(s.code[span.Start:span.End]) }
	switch {
	case d.Kind.Callable():
		return written(d.Source, d.Source.inside(d.Entity)) == written(s, s.inside(existing))
	case d.Kind.IsType():
		return existing.Kind.IsType() && !slices.ContainsFunc(d.Children(), func(e *code.Entity) bool { return existing.Child(e.Name) == nil })
	}
	_, value, _ := strings.Cut(squeezed(d.Signature), "=")
	return d.IsMember && existing.Kind.IsValue() || strings.Contains(written(s, existing.Whole), strings.TrimRight(value, ".…"))
}

// existing returns the file's definition that a reply's would collide with, or nil.
func (d *Draft) existing(definition Definition) *code.Entity {
	holder := d.File.Module()
	if owner := d.owner(); owner.File == d.File && definition.IsMember && definition.Receiver == "" {
		holder = owner
	} else if owner.File == d.File {
		holder = owner.Module()
	}
	for _, e := range holder.Children() {
		if e.Name == definition.Name && e.Receiver == definition.Receiver && definition.Rivals(e) {
			return e
		}
	}
	return nil
}

// definitions returns the reply's other definitions that could join the file. Of two
// with one name, the later is the correction.
func (d *Draft) definitions(r *reply) (found []Definition) {
	isEcho := func(e *code.Entity) bool {
		return e.Index == 0 || e.Name == lang.FrameName || e.Whole.Contains(r.added.Whole) && (e != r.added || e == r.function) ||
			e.Kind.IsType() && e.Name == d.ownerName() && !d.Language.MethodsApart
	}
	for _, e := range r.File.Entities[1:] {
		if e.Is(code.Local|code.Anonymous) || r.isPlaced && d.Twin(e) != nil || d.takesExportStatement(r) && d.isExportMember(r, e) {
			continue
		}
		if e == r.added || isEcho(e) || !isEcho(e.Enclosing()) || r.isWithinCallable(e) || e.Kind.Callable() && strings.Trim(r.slice(e.Body), ";") == "" {
			continue
		}
		if d.Language.NeedsExtension(e.Enclosing()) {
			continue // A field has no place among the methods.
		}
		if ownerName(e) != e.Receiver && d.owner().Index == 0 {
			continue // The function stands outside its class, so members have no place beside it.
		}
		// A class beside the echo of the target's class is no member, whatever frame holds both.
		isBeside := e.Kind.IsType() && e.Parent != r.added.Parent && ownerName(e) == ""
		isMember := d.hasMembers() && e.Receiver == "" && d.isMember(r.Source, e) && !isBeside
		definition := Definition{r.Source, e, isMember || d.isExportMember(r, e)}
		isSame := func(other *code.Entity) bool {
			return other.Name == e.Name && other.Receiver == e.Receiver && definition.Rivals(other)
		}
		if !isSame(r.added) {
			found = append(slices.DeleteFunc(found, func(other Definition) bool { return isSame(other.Entity) }), definition)
		}
	}
	return found
}

// isWithinCallable reports whether a method's code declares the entity, as with self.x.
func (s *Source) isWithinCallable(e *code.Entity) bool {
	return slices.ContainsFunc(s.File.Entities, func(other *code.Entity) bool {
		return other.Kind.Callable() && other.Whole != e.Whole && other.Whole.Contains(e.Whole)
	})
}

// helpers returns the reply's definitions that the function needs and the repository
// lacks, in their order. Whatever else the reply holds, such as a demo, is dropped.
func (d *Draft) helpers(r *reply, used map[string]bool) ([]Definition, error) {
	definitions := d.definitions(r)
	kept, judged := map[*code.Entity]bool{}, map[*code.Entity]bool{}
	newTypes := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, definition := range definitions {
			isMember := definition.IsMember || definition.Receiver != ""
			isNeeded := used[definition.Name] || isMember && used["."+definition.Name] || newTypes[definition.Receiver] ||
				d.isNewClass && isMember && !isDemo(definition.Entity)
			if definition.Is(code.Extension) {
				isNeeded = newTypes[definition.Name] // A block for a type that exists only repeats what the model was shown.
			}
			if judged[definition.Entity] || !isNeeded {
				continue
			}
			if judged[definition.Entity], kept[definition.Entity] = true, d.admits(definition); kept[definition.Entity] {
				maps.Copy(used, r.namesUsedBy(definition.Entity))
				grew, newTypes[definition.Name] = true, definition.Kind.IsType()
			}
		}
	}
	var helpers []Definition
	for _, definition := range definitions {
		// One statement may declare several.
		if kept[definition.Entity] && (len(helpers) == 0 || !helpers[len(helpers)-1].Whole.Contains(definition.Whole)) {
			helpers = append(helpers, definition)
		}
	}
	return helpers, r.checkLooseCode(helpers)
}

// namesUsedBy is namesIn with the words of decorators, signatures and types too.
func (s *Source) namesUsedBy(e *code.Entity) map[string]bool {
	end := e.Whole.End
	if e.Kind.Callable() {
		end = e.Body.Start
	}
	names := Words(selection().ReplaceAllString(s.code[e.Whole.Start:max(e.Whole.Start, end)], "$1 "))
	for _, param := range e.Params {
		delete(names, param.Name)
	}
	maps.Copy(names, s.namesIn(e))
	return names
}

// admits leaves out a stub, which only shows something that is defined elsewhere.
func (d *Draft) admits(definition Definition) bool {
	switch existing := d.existing(definition); {
	case definition.Kind.Callable() && definition.Is(code.Stub):
		return false
	case d.Admits != nil:
		return d.Admits(definition, existing)
	default:
		return existing == nil
	}
}

// checkLooseCode fails if statements outside any definition set up a helper's value,
// as a static block or a changed constructor does.
// They aren't carried over, and the value would be wrong.
func (r *reply) checkLooseCode(helpers []Definition) error {
	defined := append(slices.Clone(r.Exports), r.ExportStatement)
	for _, e := range r.File.Entities[1:] {
		setsUp := e.Is(code.Implicit) && e.Is(code.Hidden) && !isDemo(e) || e.Is(code.Constructor) && e.Parent == r.function.Parent
		isWritten := e == r.added || slices.ContainsFunc(helpers, func(helper Definition) bool { return helper.Entity == e })
		if isWritten || !e.Whole.Contains(r.function.Whole) && !setsUp {
			defined = append(defined, e.Whole)
		}
	}
	if r.added.Is(code.Anonymous) && r.added.Parent == 0 {
		defined = append(defined, r.statementAround(r.added))
	}
	loose := Words(blanked(r.code, defined...))
	for _, helper := range helpers {
		if helper.Kind.IsValue() && loose[helper.Name] && !loose[r.function.Name] {
			return fmt.Errorf("the code sets up %s outside its declaration; give it its whole value where it is declared", helper.Name)
		}
	}
	return nil
}
