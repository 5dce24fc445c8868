package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

func (l *linker) Usable(from, e *code.Entity) bool {
	// Python mangles such a member's name outside its class.
	if strings.HasPrefix(e.Name, "__") && e.Is(code.Private) && e.Parent != 0 && e.Enclosing() != from.Enclosing() {
		return false
	}
	return e.File == from.File || l.specifierOf(from.File, e.File) != ""
}

// specifierOf returns how one file can name another in an import, or "". It
// can't where a nearer module has the same name, as with two services that each
// have app.models, or a stub file beside its source.
func (l *linker) specifierOf(from, to *code.File) string {
	location := locationOf(to.Path)
	if l.fileAt(location) != to.Path {
		return ""
	}
	if name := l.Name(to.Module()); l.locate(from, name) == location {
		return name
	}
	if name := path.Base(location); l.locate(from, name) == location {
		return name
	}
	return ""
}

func (l *linker) Import(file *code.File, e *code.Entity) string {
	for e.Parent != 0 {
		if !e.Is(code.Static) && e.Kind != code.Class {
			return ""
		}
		if slices.ContainsFunc(file.Entities, func(own *code.Entity) bool {
			return own.Kind == code.Class && slices.Contains(l.Lineage(own), e.Enclosing())
		}) {
			return ""
		}
		e = e.Enclosing()
	}
	specifier := l.specifierOf(file, e.File)
	if e.File == file || specifier == "" || l.CanName(file, e) {
		return ""
	}
	if e.Kind != code.Module {
		return "from " + specifier + " import " + e.Name
	}
	if dot := strings.LastIndexByte(specifier, '.'); dot > 0 {
		return "from " + specifier[:dot] + " import " + specifier[dot+1:]
	}
	return "import " + specifier
}
