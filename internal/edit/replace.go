package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// asExpression puts an expression in place of an arrow function's, or returns nil if
// the code is something else.
func (d *Draft) asExpression() *Spliced {
	written := strings.Trim(d.Code, whiteSpace+";")
	if d.Target == nil || !d.isExpression(d.Target) || strings.HasPrefix(written, "{") || d.Defines() {
		return nil
	}
	after, err := d.with(edit{d.Target.Body, written})
	if err != nil {
		return nil
	}
	spliced := &Spliced{Source: after, Function: after.Twin(d.Target)}
	if d.Verify(spliced) != nil || after.slice(spliced.Function.Body) != written || len(after.File.Entities) != len(d.File.Entities) {
		return nil
	}
	return spliced
}

// bodyIndent returns the indentation that the entity's body has, or should have.
func (s *Source) bodyIndent(e *code.Entity, step string) string {
	outer := s.indentOf(e)
	if inner := s.margin(s.inside(e)); lang.Width(inner) > lang.Width(outer) && !s.isExpression(e) {
		return inner
	}
	for _, doc := range e.Docs {
		if e.Body.Contains(doc) && s.startsLine(doc.Start) {
			return s.indentAt(doc.Start)
		}
	}
	return outer + cmp.Or(step, s.Language.Layout.Indent)
}

func (d *Draft) replace(r *reply, step string) ([]edit, error) {
	if r.isBare {
		return []edit{d.bodyEdit(r, step)}, nil
	}
	if err := d.checkSignature(r); err != nil {
		return nil, err
	}
	helpers, err := d.helpers(r, r.namesIn(r.function))
	if err != nil {
		return nil, err
	}
	for _, helper := range helpers {
		if d.Language.NeedsClass && d.Target.Is(code.Static) && helper.IsMember && !helper.Is(code.Static) && !helper.Kind.IsType() {
			return nil, fmt.Errorf("%s is static, so %s must be too", d.Target.Name, helper.Name)
		}
	}
	helpers, edits := d.apartFromTrait(helpers, step)
	edits = append(edits, d.bodyEdit(r, step))
	if owner := d.owner(); d.Language.ObjectLiterals && (owner.Index == 0 || owner.Kind.IsValue()) {
		members, err := d.atEndOfObject(helpers, step)
		return slices.Concat(edits, members, d.beside(d.Target, helpers, step)), err
	}
	for _, member := range d.render(helpers, true, d.indentOf(d.Target), step) {
		edits = append(edits, insertion(d.afterComment(d.Target.Whole.End), "\n\n"+member))
	}
	return append(edits, d.beside(d.Target, helpers, step)...), nil
}

// bodyEdit puts the reply's body in place of the target's. A stub's comments stay.
func (d *Draft) bodyEdit(r *reply, step string) edit {
	target, written := d.Target, r.trimmed(r.inside(r.function))
	outer, inner := d.indentOf(target), d.bodyIndent(target, step)
	margin := r.margin(written)
	lines := r.moved(written, level{margin, inner}, step)
	if old := d.trimmed(d.inside(target)); r.slice(written) == d.slice(old) || lines == d.moved(old, level{inner, inner}, step) {
		return edit{target.Body, d.slice(target.Body)}
	}
	if r.isExpression(r.function) {
		if d.isExpression(target) {
			moved := r.moved(written, level{r.indentAt(written.Start), d.indentAt(target.Body.Start)}, step)
			return edit{target.Body, strings.TrimLeft(moved, " \t")}
		}
		// A comment between return and its value would end the statement.
		value := code.Span{Start: written.End - len(strings.TrimLeft(r.code[written.Start:written.End], whiteSpace)), End: written.End}
		lines = inner + "return " + strings.TrimLeft(r.moved(value, level{r.indentAt(value.Start), inner}, step), " \t") + ";"
		if comments := strings.TrimSpace(r.Text[written.Start:value.Start]); comments != "" {
			lines = r.moved(code.Span{Start: written.Start, End: value.Start}, level{margin, inner}, step) + "\n" + lines
		}
	}
	onHeader := ""
	for _, note := range slices.Backward(d.notes(target)) {
		isRepeated := slices.ContainsFunc(r.Comments, func(c code.Span) bool { return written.Contains(c) && r.slice(c) == d.slice(note) })
		switch {
		case !d.inside(target).Contains(note):
		case note.End == lang.LineEnd(d.Text, target.Body.Start) && d.isIndented() && len(target.Docs) == 0:
			onHeader = "  " + d.slice(note)
		case !isRepeated:
			lines = inner + d.slice(note) + "\n" + lines
		}
	}
	switch {
	case d.isIndented():
		block := d.blockEdit(target, lines)
		return edit{block.Span, onHeader + block.text}
	case d.isBlock(target):
		if last := target.Body.End - 1; d.Text[last] == '}' && d.startsLine(last) && last == d.inside(target).End && len(d.Problems()) == 0 {
			outer = d.indentAt(last)
		}
		opening := strings.TrimRight(d.Text[target.Body.Start:d.inside(target).Start], " \t")
		return edit{target.Body, opening + "\n" + lines + "\n" + outer + "}"}
	}
	return replacement(len(strings.TrimRight(d.Text[:target.Body.Start], whiteSpace)), target.Body.End, " {\n"+lines+"\n"+outer+"}")
}

// blockEdit puts indented lines in place of the code in a Python block.
func (s *Source) blockEdit(e *code.Entity, lines string) edit {
	inside := s.inside(e)
	kept := strings.TrimRight(s.Text[e.Body.Start:inside.Start], "; \t")
	if len(e.Docs) > 0 && !s.startsLine(e.Docs[0].Start) {
		kept = "\n" + lang.Indentation(lines) + strings.TrimLeft(kept, " \t")
	}
	blankLines := strings.Count(s.Text[inside.Start:s.trimmed(inside).Start], "\n")
	return edit{e.Body, kept + strings.Repeat("\n", min(max(blankLines, 1), 2)) + lines}
}
