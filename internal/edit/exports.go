package edit

import (
	"fmt"
	"maps"
	"strings"

	"featlens/internal/code"
)

// This file places the members of "module.exports = { … }". They count as top-level
// definitions, but their text is valid only within an object.

func (s *Source) hasExportObject() bool { return s.ExportObject != code.Span{} }

// isExportMember reports whether a reply's definition belongs in the file's export object: it stands
// in the reply's own, or it is written as a member of nothing where the file has such an object.
func (d *Draft) isExportMember(r *reply, e *code.Entity) bool {
	switch {
	case d.owner().Index != 0 || d.addsCallback():
		return false
	case e.Parent == 0:
		return r.ExportObject.Contains(e.Whole)
	}
	return ownerName(e) == "" && d.hasExportObject() && (d.Target == nil || d.ExportObject.Contains(d.Target.Whole))
}

// takesExportStatement reports whether the reply's export object is new as a whole, like a new class.
func (d *Draft) takesExportStatement(r *reply) bool {
	return d.Target == nil && !d.HasExports && d.isExportMember(r, r.added)
}

// addExportStatement returns the edit that puts the reply's export object at the file's end, after its
// helpers. All its members stay, since a framework may read those that the function doesn't.
func (d *Draft) addExportStatement(r *reply, step string) ([]edit, error) {
	statement, used := r.ExportStatement, map[string]bool{}
	for _, e := range r.File.Module().Children() {
		if statement.Contains(e.Whole) {
			maps.Copy(used, r.namesUsedBy(e))
		}
	}
	maps.Copy(used, Words(r.withoutDefinitions()[statement.Start:statement.End]))
	helpers, err := d.helpers(r, used)
	if r.startsLine(statement.Start) {
		statement.Start = r.aboveComments(statement.Start)
	}
	text := r.moved(statement, level{r.indentAt(r.ExportStatement.Start), d.topIndent()}, step)
	return []edit{d.atEnd(append(d.render(helpers, false, d.topIndent(), step), text))}, err
}

// addExportMembers returns the edits that put the members among the definitions in the file's export object, and the others above it.
func (d *Draft) addExportMembers(definitions []Definition, step string) ([]edit, error) {
	edits, err := d.atEndOfObject(definitions, step)
	if others := d.render(definitions, false, d.topIndent(), step); len(others) > 0 {
		gap := d.Language.Layout.Gap
		edits = append(edits, insertion(d.aboveComments(d.ExportStatement.Start), strings.Join(others, gap)+gap))
	}
	return edits, err
}

// objectEnd returns the closing brace of the object literal that takes the draft's members, of which name is one.
func (d *Draft) objectEnd(name string) (int, error) {
	if d.owner().Index == 0 && d.hasExportObject() {
		return d.ExportObject.End - 1, nil
	}
	if d.owner().Index == 0 {
		return 0, fmt.Errorf("the file has no object of exports for %s to join, and a new one would replace what it exports; "+
			"write %[1]s as a statement of its own, as the file's other definitions are", name)
	}
	if closing, found := d.closingBrace(d.owner()); found {
		return closing, nil
	}
	return 0, fmt.Errorf("%s is no object literal, so it has no place for %s", d.ownerName(), name)
}
