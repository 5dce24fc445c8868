package typescript

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

func (l *linker) Usable(from, e *code.Entity) bool {
	if lang.IsScript(e.File.Path) && e.File != from.File {
		return false
	}
	if e.Index == 0 {
		return true
	}
	// Only a component's own code can use its options, and only other code the component.
	if e.Outermost().Is(flagComponent) && e.Is(flagComponent) == (e.File == from.File) {
		return false
	}
	if e.Is(code.Local) {
		return e.IsInScopeOf(from) || e.Is(flagReturned) && !e.Enclosing().Is(code.Hidden) && l.Usable(from, e.Enclosing())
	}
	if e.Is(flagSecret | flagProtected) {
		l.newQuestion()
		class := l.Owner(e)
		for around := from; around != nil; around = l.Owner(around) {
			mayInherit := e.Is(flagProtected) && around.Kind == code.Class
			if around.Canonical() == class || mayInherit && l.supertype(&typ{kind: instance, entity: around}, class) != nil {
				return true
			}
		}
		return false
	}
	// An instance's members need no import, since a call may return the instance.
	if !isStatic(e) {
		return true
	}
	owner := l.Owner(e)
	switch {
	case e.File == from.File && isScoped(e) && e.Parent != 0 && !e.Is(flagExported):
		for around := from; around != nil; around = around.Enclosing() {
			if around.Canonical() == owner {
				return true
			}
		}
		return false
	case owner.Is(code.Anonymous|flagComponent) && e.File == from.File:
		return true
	case owner.Index != 0 && !owner.Is(code.Anonymous):
		return (!isScoped(e) || e.Is(flagExported)) && l.Usable(from, owner)
	case e.File == from.File || e.Is(flagGlobal):
		return true
	}
	if _, exported := l.exportedAs(e.File, e); !exported || e.Kind != code.Type && needsBuild(e.File.Path) && l.runsUnbuilt(from.File) {
		return false
	}
	// The compiler refuses a relative import that leaves its rootDir.
	root := l.optionsFor(path.Dir(from.File.Path)).rootDir
	if root != "" && isWithin(from.File.Path, root) && !isWithin(e.File.Path, root) && !isDeclarationFile(e.File.Path) {
		habit := l.habitFor(from.File, e)
		if specifier, _ := l.specifierFor(from.File, e, habit); isRelative(specifier) && !habit.leaves(root) {
			return false
		}
	}
	home := l.foreignPackage(from.File, e)
	if home == nil || home.folder == "." || strings.HasPrefix(from.File.Path, home.folder+"/") {
		return true
	}
	if home.Exports != nil {
		return slices.ContainsFunc(l.entrancesTo(home, e.File.Path), func(way entrance) bool { return l.offers(way.module, e) })
	}
	// A package with no entry point is an application, unless this one depends on it.
	return l.folderModule(home.folder) != "" || l.importsFrom(from.File, home)
}

// foreignPackage returns the named package that holds e, unless it holds the file too.
func (l *linker) foreignPackage(file *code.File, e *code.Entity) *manifest {
	if home := l.packageOf(path.Dir(e.File.Path)); home != nil && home.Name != "" && home != l.packageOf(path.Dir(file.Path)) {
		return home
	}
	return nil
}

// importsFrom reports whether the file's package depends on another.
func (l *linker) importsFrom(file *code.File, other *manifest) bool {
	own := l.packageOf(path.Dir(file.Path))
	return own == nil || own.dependsOn(other.Name) || !slices.Contains([]string{"", other.Name}, l.installedName(own.folder, other))
}

// exportedAs returns the name under which a module offers e.
func (l *linker) exportedAs(module *code.File, e *code.Entity) (string, bool) {
	names := []string{e.Name}
	for _, exported := range l.table(module).renamed[e.Name] {
		names = append(names, exported.Local)
	}
	if module != e.File {
		for _, exported := range l.table(module).renamed["default"] {
			names = append(names, exported.Local)
		}
	}
	for _, name := range names {
		if l.means(l.export(module, name), e) {
			return name, true
		}
	}
	return "", false
}

func (l *linker) means(s symbol, e *code.Entity) bool {
	meant := l.forwarded(s, asAnything, maxAlternatives).entities
	return slices.ContainsFunc(meant, func(other *code.Entity) bool { return other.Canonical() == e.Canonical() })
}

func (l *linker) Import(file *code.File, e *code.Entity) string {
	for e.Index != 0 && l.Owner(e).Index != 0 && !l.Owner(e).Is(code.Anonymous) {
		if !isStatic(e) && !e.Is(flagReturned) {
			return ""
		}
		e = l.Owner(e)
	}
	if e.Index == 0 || e.File == file || e.Is(flagGlobal) {
		return ""
	}
	if bound, _ := l.lookUpInFile(file.Module(), e.Name, asAnything, nil); l.means(bound, e) && !l.lacksValue(file, e) {
		return ""
	}
	if l.reachesThroughModule(file, e) {
		return ""
	}
	if _, exported := l.exportedAs(e.File, e); !exported {
		return ""
	}
	habit := l.habitFor(file, e)
	specifier, module := l.specifierFor(file, e, habit)
	name, _ := l.exportedAs(module, e)
	local := name
	if name == "default" || name == wholeExport {
		local = e.Name
		if local == "default" || local == "exports" {
			local = identifierFor(e.File.Path)
		}
	}
	if imported := l.table(file).imports[local]; imported != nil && l.means(l.imported(file, imported, nil), e) && !l.lacksValue(file, e) {
		return ""
	}
	// An object's key, which module.exports makes an export, may be no valid name for a variable.
	other, taken := l.lookUpInFile(file.Module(), local, asAnything, nil)
	if taken && !l.means(other, e) || isReserved(local) || !isIdentifier(local) {
		local = identifierFor(withoutExtension(e.File.Path) + "-" + strings.ReplaceAll(local, "/", "-") + ".ts")
	}
	imported := code.Import{Module: specifier, Name: name, Local: local}
	if !slices.ContainsFunc(l.export(module, name).entities, asValue.fits) {
		imported.Flags = importTypeOnly
	}
	return habit.line(imported)
}

var isReserved = resolve.Words(`await break case catch class const continue debugger default delete do else enum export extends false
	finally for function if implements import in instanceof interface let new null package private protected public return static
	super switch this throw true try typeof var void while with yield`)

func isIdentifier(name string) bool {
	return name != "" && lang.SkipWord(name, 0) == len(name) && (name[0] < '0' || name[0] > '9')
}

// reachesThroughModule reports whether the file imports the whole of e's
// module, or imports e under another name.
func (l *linker) reachesThroughModule(file *code.File, e *code.Entity) bool {
	for i := range file.Imports {
		imported := &file.Imports[i]
		if imported.Flags&importExport != 0 || imported.Flags&importTypeOnly != 0 && e.Kind != code.Type {
			continue
		}
		if imported.Name != e.Name && l.modulePath(file.Path, imported.Module) != e.File.Path {
			continue
		}
		if found := l.imported(file, imported, nil); l.means(found, e) || found.module == e.File && l.means(l.export(e.File, e.Name), e) {
			return true
		}
	}
	return false
}

// lacksValue reports whether the file imports only the type of something that
// is also a value.
func (l *linker) lacksValue(file *code.File, e *code.Entity) bool {
	imported := l.table(file).imports[e.Name]
	return imported != nil && imported.Flags&importTypeOnly != 0 && e.Kind != code.Type
}

// identifierFor names a module's anonymous export after its file, in camel case.
func identifierFor(filePath string) string {
	stem := withoutExtension(filePath)
	if path.Base(stem) == "index" && path.Dir(stem) != "." {
		stem = path.Dir(stem)
	}
	words := strings.FieldsFunc(path.Base(stem), lang.IsSeparator)
	for i := 1; i < len(words); i++ {
		if words[i][0] < 0x80 {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	name := strings.Join(words, "")
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

func (l *linker) Binds(file *code.File, imported code.Import) *code.Entity {
	switch found := l.forwarded(l.imported(file, &imported, nil), asAnything, maxAlternatives); {
	case len(found.entities) > 0:
		return found.entities[0]
	case found.module != nil:
		return found.module.Module()
	}
	return nil
}
