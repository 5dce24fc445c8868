package edit

import (
	"errors"
	"slices"
	"strings"

	"featlens/internal/code"
)

// This file places methods in a language where they stand in blocks apart from their type, such as Rust's impl.

// addExtension gives the owner an empty block for its methods, and makes that the owner.
func (d *Draft) addExtension() error {
	class, indent := d.Owner, ""
	if class.File == d.File {
		indent = d.indentOf(class)
	}
	block := indent + d.Language.Layout.Extension(class) + " {\n" + indent + "}"
	change := d.atEnd([]string{block})
	if class.File == d.File {
		change = insertion(d.afterComment(class.Whole.End), d.Language.Layout.Gap+block)
	}
	with, err := d.with(change)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(with.File.Entities, func(e *code.Entity) bool { return e.Is(code.Extension) && e.Whole.Start >= change.Start })
	if i < 0 {
		return errors.New("broken syntax leaves no place for the method; fix the syntax first")
	}
	d.Source, d.Owner = with, with.File.Entities[i]
	return nil
}

// apartFromTrait takes out the helper methods that can't stand in the owner, which implements a trait and may have no other
// members. It returns the edit that gives them a block of their own.
func (d *Draft) apartFromTrait(helpers []Definition, step string) ([]Definition, []edit) {
	block, indent := d.owner(), d.indentOf(d.owner())
	if !block.Is(code.Extension) || block.Bases == nil || !slices.ContainsFunc(helpers, Definition.isMember) {
		return helpers, nil
	}
	members := strings.Join(d.render(helpers, true, indent+step, step), "\n\n")
	text := d.Language.Layout.Gap + indent + d.Language.Layout.Extension(block) + " {\n" + members + "\n" + indent + "}"
	return slices.DeleteFunc(slices.Clone(helpers), Definition.isMember), []edit{insertion(d.afterComment(block.Whole.End), text)}
}
