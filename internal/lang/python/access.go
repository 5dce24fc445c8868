package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

func (l *linker) Usable(from, e *code.Entity) bool {
	// Python mangles such a member's name outside its class.
	if strings.HasPrefix(e.Name, "__") && e.Is(code.Private) && e.Parent != 0 && e.Enclosing() != from.Enclosing() {
		return false
	}
	return e.File == from.File || !e.Is(flagWhenRun) && l.specifierOf(from.File, e.File) != ""
}

// specifierOf returns how one file can name another in an import, or "". It
// can't where a nearer module has the same name, as with two services that each
// have app.models, or a stub file beside its source.
func (l *linker) specifierOf(from, to *code.File) string {
	location := locationOf(to.Path)
	if l.fileAt(location) != to.Path {
		return ""
	}
	if name := l.Name(to.Module()); strings.HasPrefix(from.Path, lang.NoPlace) && isModuleName(name) {
		return name // The code will stand in the module's own project, wherever that is.
	}
	// A script finds the modules beside it by their own names, and a package's code by relative ones.
	beside := path.Base(location)
	if l.isPackage(path.Dir(from.Path)) && path.Dir(from.Path) == path.Dir(location) {
		beside = "." + beside
	}
	for _, name := range []string{l.Name(to.Module()), beside} {
		if isModuleName(name) && l.locate(from, name) == location && !l.isShadowed(from, name, location) {
			return name
		}
	}
	return ""
}

// isShadowed reports whether the first part of a module's name may mean another package to the
// file. Python looks no further than the first that it finds, unless all are namespace packages.
func (l *linker) isShadowed(from *code.File, name, location string) bool {
	top := topPackage(name)
	own, found := path.Join(location, strings.Repeat("../", strings.Count(name, "."))), l.locate(from, top)
	if top == "" || found == own || l.mountedName(location) != "" || l.fileAt(own) == "" && (found == "" || l.fileAt(found) == "") {
		return false
	}
	// Of several in other projects, the file's imports tell which one is installed.
	return found != "" || !slices.ContainsFunc(from.Imports, func(imported code.Import) bool {
		return topPackage(imported.Module) == top && strings.HasPrefix(l.locate(from, imported.Module), own+"/")
	})
}

// isModuleName rules out the likes of 0001_initial and run-tests, which no import statement can spell.
func isModuleName(name string) bool {
	return !slices.ContainsFunc(strings.Split(strings.TrimPrefix(name, "."), "."), func(part string) bool {
		return !isIdentifier(part) || isKeyword(part) || strings.Contains(part, "$")
	})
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
	name := e.Name
	if dot := strings.LastIndexByte(specifier, '.'); e.Kind != code.Module {
		specifier = l.specifierOf(file, l.usualSource(file, e))
	} else if dot < 0 {
		return "import " + specifier
	} else {
		specifier, name = specifier[:max(dot, 1)], specifier[dot+1:]
	}
	line := "from " + l.asUsual(file, specifier) + " import " + name
	if !isTaken(file, name) {
		return line
	}
	// The name must not hide another that the file uses, so it gains that of its module.
	prefix := cmp.Or(specifier[strings.LastIndexByte(specifier, '.')+1:], "other")
	if e.Kind == code.Class {
		return line + " as " + lang.CamelCase(prefix) + name
	}
	return line + " as " + prefix + "_" + name
}

func isTaken(file *code.File, name string) bool {
	binds := func(imported code.Import) bool { return imported.Local == name && !imported.Unused }
	return file.Module().Child(name) != nil || slices.ContainsFunc(file.Imports, binds)
}
