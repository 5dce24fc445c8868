package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// Flaws returns what is certainly wrong with a file's new version, whatever its names
// mean, in words fit for the code's author.
func Flaws(draft edit.Draft, after *edit.Spliced) (flaws []string) {
	before, isEdit := draft.Source, draft.Change != ""
	// The file may hold the marker for reasons of its own.
	if strings.Count(after.Text, text.Hidden) > strings.Count(before.Text, text.Hidden) {
		remedy := "get that value from the constant, setting or parameter that holds it"
		if isEdit {
			remedy = "keep each of the function's lines that has it exactly as it is, and add it to no other"
		}
		flaws = append(flaws, "the code holds "+text.Hidden+", which only marks a secret in the prompt; "+remedy)
	}
	function := after.Function
	inFunction := func(line int32) bool { return function.Line <= line && line <= function.End }
	if slices.ContainsFunc(after.Awaits, inFunction) || len(after.Awaits) > len(before.Awaits) {
		remedy := "the signature stays as it is: " + function.Signature
		if isEdit {
			remedy = "make it async, or don't await"
		}
		flaws = append(flaws, "the code awaits in a function that isn't async; "+remedy)
	}
	for _, span := range after.Comments {
		if comment := after.Text[span.Start:span.End]; isEdit && elision().MatchString(comment) && !strings.Contains(before.Text, comment) {
			flaws = append(flaws, "the code has the comment "+lang.OneLine(comment)+" in place of code; write out every line of the function")
		}
	}
	return flaws
}

// elision matches a comment that stands for the code that a model didn't care to repeat.
var elision = sync.OnceValue(func() *regexp.Regexp {
	const kept = `(existing|previous|original|remaining|other|same|unchanged|rest of( the)?)`
	return regexp.MustCompile(`(?i)^\W*((\.\.\.|…)\W*($|(keep )?` + kept + `\b)|` + kept +
		` (code|function|method|body|logic|implementation)( (here|as before|unchanged|(is|stays|remains) (unchanged|the same)))?\W*$)`)
})

// Rival returns the definition in another file that a new one of this file would collide
// with or override, or nil: one that the file imports, one of its package, or a member
// that the owner inherits.
func (r *Revision) Rival(definition edit.Definition, owner *code.Entity) *code.Entity {
	var others []*code.Entity
	switch {
	case definition.IsMember:
		if owner.Is(code.Extension) {
			others = slices.Clone(r.Graph.Members(r.Graph.Owner(owner)))
		}
		for _, ancestor := range r.Graph.Lineage(owner)[1:] {
			others = append(others, r.Graph.Members(ancestor)...)
		}
		// An abstract method is there to be defined, and a private one is out of sight.
		others = slices.DeleteFunc(others, func(e *code.Entity) bool {
			return e.Kind.Callable() && e.Is(code.Stub) || !r.Linker.Usable(owner, e)
		})
	default:
		for _, imported := range r.File.Imports {
			if imported.Local == definition.Name && definition.Receiver == "" {
				if e := r.Linker.Binds(r.File, imported); e != nil {
					return e
				}
			}
		}
		for _, path := range r.Linker.Peers(r.File) {
			others = append(others, r.View.File(path).Module().Children()...)
		}
	}
	for _, e := range others {
		if e.Name == definition.Name && e.Receiver == definition.Receiver && definition.Rivals(e) {
			return e
		}
	}
	return nil
}
