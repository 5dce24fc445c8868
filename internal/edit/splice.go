package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
)

// Draft is code on its way into a file.
type Draft struct {
	// Source is the file, with no text if it is new.
	*Source
	// Siblings are the facts of the folder's other files in this language, or else of the
	// nearest file. A new file learns its package from them.
	Siblings []*code.File
	// Target is the callable of Source whose body is replaced. When it is nil, a
	// function is added at the end of Owner: Source's module, an object, a function, or a
	// type, which may be declared in a sibling.
	Target, Owner *code.Entity
	// NewOwners stand between Owner and a new function, outermost first. Code defines them too.
	NewOwners []string
	// Name is the new function's name, or "" to take the one in Code.
	Name string
	// Code is a bare body or the whole function, at any indentation. The function may
	// come with imports, inside an echo of its class, or among other definitions.
	Code string
	// Change is the requirement of an edit. With one, Code may also change Target's name, signature,
	// decorators and documentation.
	Change string
	// Admits judges a definition that the function needs, given the file's own that it
	// would collide with, or nil. Without it, only those that collide are left out.
	Admits func(definition Definition, existing *code.Entity) bool

	imports    []Import
	isNewClass bool
}

// Spliced is a file with a draft in it.
type Spliced struct {
	*Source
	Function *code.Entity
	// Offered are the draft's imports that its code uses. They are not in the file
	// yet, since only the repository can tell whether they are right.
	Offered []Import
	// Kept are the decorators and the like that an edit left out unasked, and that are still there.
	Kept []string
}

func (d *Draft) name() string {
	if d.Target != nil {
		return d.Target.Name
	}
	return d.Name
}

func (d *Draft) owner() *code.Entity {
	if d.Target != nil {
		return d.Target.Enclosing()
	}
	if d.Owner.Index == 0 && len(d.NewOwners) == 0 {
		return cmp.Or(d.Language.MainClass(d.File), d.Owner)
	}
	return d.Owner
}

// hasMembers reports whether other members could stand beside the function, which none can beside a unit.
func (d *Draft) hasMembers() bool {
	return d.owner().Index != 0 && (d.Target == nil || !d.Target.Is(code.Local)) && !d.addsCallback()
}

func (d *Draft) addsCallback() bool { return d.Target == nil && code.IsLabel(d.newNames()[0]) }

func (d *Draft) ownerName() string {
	if d.Target != nil {
		return ownerName(d.Target)
	}
	if d.owner().Index == 0 {
		return ""
	}
	return d.owner().Name
}

// Check fails if the file has no safe place for the function, whatever its code.
func (d Draft) Check() error {
	switch problems := d.Problems(); {
	case d.Target != nil && d.Target.Body == code.Span{} && len(problems) > 0 && !d.parsesAlone(d.Target):
		return fmt.Errorf("%s:%d: the signature of %s doesn't parse; complete it first", d.File.Path, d.Target.Line, d.Target.Name)
	case d.Target != nil && d.Target.Body == code.Span{}:
		return fmt.Errorf("%s is only a declaration, with no place for a body; choose an implementation of it", d.Target.LocalName())
	case d.Target != nil:
		return d.CheckExtent(d.Target)
	case len(problems) > 0 && d.isHalfTyped():
		return fmt.Errorf("%s:%d: broken syntax makes it unclear whether %s exists; fix the syntax first", d.File.Path, problems[0].Line, d.Name)
	}
	if d.Language.NeedsExtension(d.Owner) {
		return nil
	}
	if err := d.checkPlace(); err != nil || d.Owner.Index == 0 || d.Language.MethodsApart && !d.addsCallback() {
		return err
	}
	if d.Owner.Kind.IsValue() && len(d.Problems()) > 0 {
		return fmt.Errorf("%s:%d: broken syntax makes it unclear where %s ends; fix the syntax first", d.File.Path, d.Problems()[0].Line, d.Owner.Name)
	}
	return d.CheckExtent(d.Owner)
}

// isHalfTyped reports whether the new function's name stands where no body can be using it.
func (d *Draft) isHalfTyped() bool {
	var bodies []code.Span
	for _, e := range d.File.Entities {
		if e.Kind.Callable() && d.CheckExtent(e) == nil {
			bodies = append(bodies, e.Whole)
		}
	}
	return Words(blanked(d.Text, bodies...))[d.Name]
}

// Splice returns the file with the draft in place. For a function that exists, unless it is
// an edit, only the body changes, and its own Body changes nothing. An error is in words fit for
// the draft's author.
func (d Draft) Splice() (*Spliced, error) {
	if d.isFilesClass() {
		d.NewOwners = nil
	}
	d.Owner = d.owner()
	if err := d.Check(); err != nil {
		return nil, err
	}
	if d.Target != nil && d.HasRealBody(d.Target) && strings.TrimSpace(d.Code) == strings.TrimSpace(d.Body(d.Target)) {
		return &Spliced{Source: d.Source, Function: d.Target}, nil
	}
	if spliced := d.asExpression(); spliced != nil {
		return spliced, nil
	}
	r, err := d.readReply()
	if err != nil {
		return nil, err
	}
	if inside := r.inside(r.function); !r.hasCode(inside.Start, inside.End) {
		return nil, errors.New("the function has no body")
	}
	if r.added = r.function; d.isNested() {
		r.added = d.outermost(r.function)
	}
	original := d
	step := cmp.Or(d.step(), r.step(), d.Language.Layout.Indent)
	var kept []string
	if d.Target != nil && d.canRevise(r) {
		kept, err = d.revise(r, step)
	}
	if err == nil {
		err = d.makeRoom(r)
	}
	if err != nil {
		return nil, err
	}
	place := d.add
	if d.Target != nil {
		place = d.replace
	} else if d.addsCallback() {
		place = d.addCallback
	}
	edits, err := place(r, step)
	if err != nil {
		return nil, err
	}
	after, err := d.with(edits...)
	if err != nil {
		return nil, err
	}
	spliced := &Spliced{Source: after, Function: d.find(after, r), Kept: kept}
	if err := original.Verify(spliced); err != nil {
		return nil, err
	}
	written := map[string]bool{"": true, "_": true} // These imports bind no name that the code could use.
	if d.Change != "" {
		maps.Copy(written, Words(after.slice(spliced.Function.Whole)))
	}
	for _, e := range edits {
		maps.Copy(written, Words(e.text))
	}
	spliced.Offered = slices.DeleteFunc(r.imports, func(imported Import) bool {
		// A Go package may be named unlike its path. If it is unused, it goes again later.
		return !written[imported.Local] && !d.Language.Imports.ActsUnnamed(imported.Import) && (!d.Language.Imports.UnusedFail || d.Language.Imports.IsStandard(imported.Module))
	})
	return spliced, nil
}

// find returns the function in the file's new version, or nil.
func (d *Draft) find(after *Source, r *reply) *code.Entity {
	if d.Target != nil {
		return after.Twin(d.Target)
	}
	for _, e := range slices.Backward(after.File.Entities[1:]) {
		if d.isNested() {
			if outer := d.outermost(e); outer != nil && e.Kind.Callable() && d.Twin(outer) == nil && d.isInOwner(outer) {
				return e
			}
			continue
		}
		isPlaced := ownerName(e) == d.ownerName() || d.Owner.Index == 0 && e.Parent == 0
		isNew := d.Twin(e) == nil
		if d.Owner.Is(code.Extension) { // Another block of the type may have a namesake.
			isNew = e.Enclosing() == after.Twin(d.Owner)
		}
		if e.Kind.Callable() && !e.Is(code.Local) && e.Name == r.function.Name && e.Body != (code.Span{}) && isPlaced && isNew {
			return e
		}
	}
	return nil
}

// isInOwner reports whether an entity of the file's new version stands directly in the draft's owner.
func (d *Draft) isInOwner(e *code.Entity) bool {
	return strings.TrimSuffix(strings.TrimSuffix(e.LocalName(), e.Name), ".") == d.Owner.LocalName()
}

// aim moves the draft to another version of its file.
func (d *Draft) aim(s *Source, err error) error {
	if err != nil {
		return err
	}
	if d.Target != nil {
		d.Target = s.Twin(d.Target)
	} else if d.Owner.File == d.File {
		d.Owner = s.Twin(d.Owner)
	}
	d.Source = s
	return nil
}

// makeRoom gives a new file its opening and its class, and lets the language prepare the place.
func (d *Draft) makeRoom(r *reply) error {
	if d.Target != nil {
		return d.aim(d.withRoomIn(d.Target))
	}
	if d.Language.NeedsExtension(d.Owner) {
		return d.addExtension()
	}
	if d.Owner.Index != 0 && d.Owner.File == d.File {
		return d.aim(d.withRoomIn(d.Owner))
	}
	if d.NewScript != "" {
		return d.aim(d.with(insertion(0, d.NewScript+strings.Repeat("\n", 1+min(len(d.Text), 1)))))
	}
	var parts []string
	if opening := d.Language.Layout.Opening; opening != nil && !d.hasCode(0, len(d.Text)) {
		parts = append(parts, opening(d.File.Path, d.Siblings, r.written))
	}
	if d.isNewClass = d.Language.NeedsClass && len(d.File.Entities) == 1 && len(d.NewOwners) == 0; d.isNewClass {
		header := "public class " + d.File.Module().Name + " "
		if echo := r.function.Enclosing(); echo.Name == d.File.Module().Name {
			header = r.Text[echo.Whole.Start:echo.Body.Start]
		}
		parts = append(parts, header+"{\n}")
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		if err := d.aim(d.with(d.atEnd(parts))); err != nil {
			return err
		}
	}
	d.Owner = d.owner()
	return nil
}
