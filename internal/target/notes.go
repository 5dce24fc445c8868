package target

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/text"
)

// noteNearMisses tells of an existing name that a new one may be a slip for. Any name is a valid
// target, so a slip would otherwise get a plausible answer for the wrong place.
func (p *Place) noteNearMisses(view *index.View) {
	note := func(written, meant string) {
		p.Notes = append(p.Notes, text.Printable(fmt.Sprintf("%s is taken as new, but %s exists.", written, meant)))
	}
	if p.IsNew {
		if written, meant := nearPath(p.File.Path, sourcePaths(view, p.Language)); meant != "" {
			note(written, meant)
		}
		if needs := p.Language.NewFileNeeds; needs != nil {
			p.Notes = slices.DeleteFunc(append(p.Notes, text.Printable(needs(view.Workspace(p.Language), p.File.Path))), func(n string) bool { return n == "" })
		}
		return
	}
	if p.Taken != nil {
		p.Notes = append(p.Notes, text.Printable(fmt.Sprintf("%s is taken as a new function, but the %s at %s:%d has that name.",
			p.NewName(), p.Taken.Kind, p.File.Path, p.Taken.Line)))
		return
	}
	// Only the first new part of the name can be a slip, since nothing exists within that.
	names := append(slices.Clone(p.NewOwners), p.Name)
	written := (&Place{Owner: p.Owner, Name: names[0]}).NewName()
	files := []*code.File{p.File}
	if p.Language.MethodsApart {
		for _, sibling := range view.Beside(p.File.Path) {
			files = append(files, view.File(sibling))
		}
	}
	for _, file := range files {
		for _, e := range file.Entities[1:] {
			canBeMeant := !e.Is(code.Generated) && (e.Kind.IsType() || e.Kind.Callable() == (len(names) == 1) && !e.Kind.IsValue() ||
				len(names) > 1 && len(e.Children()) > 0)
			if !canBeMeant || !isSlip(names[0], e.Name) || strings.TrimSuffix(e.LocalName(), e.Name) != strings.TrimSuffix(written, names[0]) {
				continue
			}
			meant, whole := e.LocalName(), strings.Join(append([]string{e.LocalName()}, names[1:]...), ".")
			if slices.ContainsFunc(file.Entities, func(other *code.Entity) bool { return other.LocalName() == whole }) {
				meant, written = whole, p.NewName()
			}
			note(written, file.Path+"::"+meant)
			return
		}
	}
}

// nearPath returns an existing file that a new one's path may be a slip for, or else such a
// folder, and the part of the path that misses it.
func nearPath(written string, paths []string) (part, meant string) {
	stem := func(filePath string) string { return strings.TrimSuffix(filePath, path.Ext(filePath)) }
	folder := path.Dir(written)
	isNewFolder := folder != "." && !slices.ContainsFunc(paths, func(other string) bool { return strings.HasPrefix(other, folder+"/") })
	parts := strings.Split(stem(written), "/")
	for _, other := range paths {
		// The path may also have been written from another folder than the one that featlens runs in.
		if stem(other) == stem(written) || (isNewFolder || folder == ".") && strings.HasSuffix(other, "/"+written) {
			return written, other
		}
		otherParts, same := strings.Split(stem(other), "/"), 0
		for same < min(len(parts), len(otherParts))-1 && parts[same] == otherParts[same] {
			same++
		}
		switch {
		case !isSlip(parts[same], otherParts[same]):
		case slices.Equal(parts[same+1:], otherParts[same+1:]):
			return written, other
		case isNewFolder && same+1 < min(len(parts), len(otherParts)):
			slipped := path.Join(parts[:same+1]...) + "/"
			if !slices.ContainsFunc(paths, func(other string) bool { return strings.HasPrefix(other, slipped) }) {
				part, meant = slipped, path.Join(otherParts[:same+1]...)+"/"
			}
		}
	}
	return part, meant
}

// isSlip reports whether two names differ by no more than their spelling style or one slip of the
// fingers. A change in a digit or in a word's first letter is meant: v1 and v2, getName and setName.
func isSlip(written, existing string) bool {
	const shortest = 4
	plain := func(name string) string { return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name)) }
	if written == existing || max(len(written)-len(existing), len(existing)-len(written)) > shortest {
		return false
	}
	if plain(written) == plain(existing) {
		// A leading mark or capital sets a private twin apart from the public one.
		return written[1:] != existing[1:] && strings.TrimLeft(written, "_") != strings.TrimLeft(existing, "_")
	}
	long, short := []rune(written), []rune(existing)
	if len(long) < len(short) {
		long, short = short, long
	}
	at := 0
	for at < len(short) && long[at] == short[at] {
		at++
	}
	if len(long) < shortest || !unicode.IsLower(long[at]) {
		return false
	}
	isInWord := at > 0 && unicode.IsLetter(long[at-1])
	switch {
	case len(long) == len(short)+1:
		return isInWord && slices.Equal(long[at+1:], short[at:])
	case len(long) != len(short):
		return false
	case slices.Equal(long[at+1:], short[at+1:]):
		return isInWord && unicode.IsLower(short[at])
	}
	return long[at] == short[at+1] && long[at+1] == short[at] && slices.Equal(long[at+2:], short[at+2:])
}
