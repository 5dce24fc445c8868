package engine

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// address is a target as it is written: path, path:line or path::name.
type address struct {
	path string
	line int
	name string
}

const maxTargetBytes = 4096

func parseAddress(target string) (address, error) {
	if len(target) > maxTargetBytes {
		return address{}, badRequest("the target is longer than %d bytes; give path, path:line or path::Class.method", maxTargetBytes)
	}
	if file, name, found := strings.Cut(target, "::"); found {
		name = strings.TrimSuffix(strings.ReplaceAll(name, "::", "."), "()")
		for part := range strings.SplitSeq(name, ".") {
			if part == "" || strings.ContainsFunc(part, func(r rune) bool { return !isNameRune(r) }) {
				return address{}, badRequest("%q is not a function's name; write the target as path::function or path::Class.method", name)
			}
		}
		return address{path: file, name: name}, nil
	}
	a := address{path: target}
	// Compilers and editors add a column.
	for range 2 {
		colon := strings.LastIndexByte(a.path, ':')
		line, err := strconv.Atoi(a.path[colon+1:])
		if colon < 0 || err != nil {
			break
		}
		if a.path, a.line = a.path[:colon], line; line < 1 {
			return address{}, badRequest("the target %q has line %d, but lines count from 1", target, line)
		}
	}
	return a, nil
}

func isNameRune(r rune) bool {
	return r == '_' || r == '$' || r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// Place is where a function is or will be, in the real file.
type Place struct {
	Language *lang.Language
	// File holds the real file's facts. For a file that doesn't exist yet, IsNew
	// is set and it has only a module.
	File  *code.File
	IsNew bool
	// Function is nil for one that doesn't exist yet. That goes in Owner, a type
	// or File's module, and is called Name, which may be empty.
	Function, Owner *code.Entity
	Name            string
}

// relative turns a path as the user wrote it into one from the root.
func (m Moment) relative(written string) (string, error) {
	from := func(base string) (string, bool) {
		full := written
		if !filepath.IsAbs(full) {
			full = filepath.Join(base, full)
		}
		// The root has no links in it, but the way to it may.
		dir, rest := filepath.Dir(full), filepath.Base(full)
		for ; dir != filepath.Dir(dir); dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
			if resolved, err := filepath.EvalSymlinks(dir); err == nil {
				dir = resolved
				break
			}
		}
		relative, err := filepath.Rel(m.Root, filepath.Join(dir, rest))
		return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
	}
	relative, isInside := from(m.engine.base)
	// featlens prints paths from the root, so those work from any folder.
	if fromRoot, ok := from(m.Root); ok && !m.Has(relative) && m.Has(fromRoot) {
		return fromRoot, nil
	}
	if !isInside {
		return "", badRequest("%q is outside the repository %s; give a path inside it, or choose another with --repo", written, m.Root)
	}
	return relative, nil
}

// locate finds the place that a target names.
func (m Moment) locate(view *index.View, target string) (*Place, error) {
	a, err := parseAddress(target)
	if err != nil {
		return nil, err
	}
	if a.path, err = m.relative(a.path); err != nil {
		return nil, err
	}
	language, role := m.Languages.Of(a.path)
	place := &Place{Language: language, File: view.File(a.path), IsNew: !m.Has(a.path)}
	if place.IsNew {
		if err := m.checkNewFile(a, role); err != nil {
			return nil, err
		}
		place.File = newFile(view, a.path)
	}
	place.Owner = place.File.Module()
	switch {
	case a.line > 0:
		err = place.findLine(a.line)
	case a.name != "":
		err = place.findName(view, a.name)
	}
	if err == nil && place.Function == nil && place.Owner.Index == 0 {
		place.Owner = cmp.Or(language.MainClass(place.File), place.Owner)
	}
	return place, err
}

func (m Moment) checkNewFile(a address, role lang.Role) error {
	for _, skip := range m.Skipped() {
		if skip.Path == a.path || strings.HasPrefix(a.path, skip.Path+"/") {
			return badRequest("%s is not indexed: %s", skip.Path, skip.Reason)
		}
	}
	_, err := os.Lstat(filepath.Join(m.Root, a.path))
	switch {
	case role != lang.Source:
		return badRequest("%q is not a source file in a language that featlens reads; a target is path, path:line or path::Class.method%s", a.path, m.nearestPaths(a.path))
	case err == nil:
		return badRequest("%s is not indexed, because .gitignore or .featlensignore excludes it or it belongs to an installed package; remove that rule, or make its folder the root with --repo", a.path)
	case a.line > 0:
		return m.unknownFile(a.path)
	}
	return nil
}

func (m Moment) unknownFile(filePath string) error {
	return badRequest("there is no file %s%s", filePath, m.nearestPaths(filePath))
}

func (m Moment) nearestPaths(written string) string { return nearest(written, m.Paths(), path.Base) }

// newFile returns the facts of an empty file in its folder's package.
func newFile(view *index.View, filePath string) *code.File {
	file := code.NewBuilder(filePath, nil).File
	file.Module().Flags = code.Hidden
	for _, sibling := range view.Beside(filePath) {
		if file.Package = view.File(sibling).Package; !view.Language(sibling).IsTest(sibling) {
			break
		}
	}
	return file
}

func (p *Place) findLine(line int) error {
	if last := int(p.File.Module().End); line > last+1 {
		return badRequest("%s has only %d lines, so there is no line %d%s", p.File.Path, last, line, p.nearestFunctions(""))
	}
	if p.Function = p.File.CallableAt(line); p.Function != nil {
		return nil
	}
	for _, e := range p.File.Entities {
		if e.Kind.IsType() && int(e.Start) <= line && line <= int(e.End) {
			p.Owner = e
		}
	}
	return nil
}

func (p *Place) findName(view *index.View, name string) error {
	var exact, bySuffix []*code.Entity
	main := p.Language.MainClass(p.File)
	for _, e := range p.File.Entities[1:] {
		switch local := e.LocalName(); {
		case e.Canonical() != e:
		case local == name:
			exact = append(exact, e)
		case e.Kind.Callable() && strings.HasSuffix(local, "."+name) && (strings.Contains(name, ".") || e.Enclosing() == main):
			bySuffix = append(bySuffix, e)
		}
	}
	if found := slices.Concat(exact, bySuffix); len(found) > 0 {
		switch e := found[0]; {
		case e.Kind.Callable():
			p.Function = e
		case e.Kind.IsType():
			p.Owner = e
		default:
			return badRequest("%s in %s is of kind %s, and a target is a function%s", name, p.File.Path, e.Kind, p.nearestFunctions(name))
		}
		return nil
	}
	dot := strings.LastIndexByte(name, '.')
	if p.Name = name[dot+1:]; dot < 0 {
		return nil
	}
	if p.Owner = p.findType(view, name[:dot]); p.Owner == nil {
		return badRequest("there is no class %s in %s; add it first, or name another%s", name[:dot], p.File.Path, p.nearestFunctions(name))
	}
	return nil
}

// findType looks in the file, and then beside it for a type whose methods may
// stand in other files than it does.
func (p *Place) findType(view *index.View, name string) *code.Entity {
	for _, e := range p.File.Entities {
		if e.Kind.IsType() && e.LocalName() == name {
			return e
		}
	}
	for _, hit := range view.Declared(name) {
		if path.Dir(hit.Path) == path.Dir(p.File.Path) && view.Language(hit.Path) == p.Language && p.Language.MethodsApart {
			if e := view.Entity(hit); e.Kind.IsType() && e.Name == name {
				return e
			}
		}
	}
	return nil
}

func (p *Place) nearestFunctions(written string) string {
	var names []string
	for _, e := range p.File.Entities {
		if e.Kind.Callable() && e.Canonical() == e {
			names = append(names, p.File.Path+"::"+e.LocalName())
		}
	}
	return nearest(p.File.Path+"::"+written, names, func(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] })
}

// nearest lists the names most like the written one, as a whole and in their last part.
func nearest(written string, names []string, last func(string) string) string {
	const shown, compared = 5, 200
	if len(names) == 0 {
		return ""
	}
	written = strings.ToLower(text.Clip(written, compared))
	distances := make(map[string]int, len(names))
	for _, name := range names {
		lower := strings.ToLower(name)
		distances[name] = levenshtein.ComputeDistance(written, lower) + 2*levenshtein.ComputeDistance(last(written), last(lower))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return "\nThe nearest names are:\n  " + strings.Join(names[:min(shown, len(names))], "\n  ")
}
