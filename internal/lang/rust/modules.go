package rust

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// mount is a module's place in its crate's tree. A root has no parent.
type mount struct {
	parent *code.Entity
	name   string
	// flags are those of the declaration, as an import's.
	flags uint8
}

func (l *linker) moduleAt(file string) *code.Entity {
	if facts := l.File(file); facts != nil {
		return facts.Module()
	}
	return nil
}

func (l *linker) packageOf(e *code.Entity) *manifest { return l.manifestOf(path.Dir(e.File.Path)) }

// fileOf returns the file that "mod name;" in a module loads, or "". The name ends in ".rs" if it is a #[path].
func (l *linker) fileOf(module *code.Entity, name string) string {
	own, inner := module.File.Path, strings.ReplaceAll(module.LocalName(), ".", "/")
	// The modules of a root, of a mod.rs and of a file that a #[path] names stand beside it, and those of others in a folder.
	dirs := []string{path.Join(strings.TrimSuffix(own, ".rs"), inner), path.Join(path.Dir(own), inner)}
	if base := path.Base(own); base == "mod.rs" || base == "lib.rs" || base == "main.rs" || strings.HasSuffix(name, ".rs") && inner == "" {
		slices.Reverse(dirs)
	}
	for _, dir := range dirs {
		for _, ending := range []string{"", ".rs", "/mod.rs"} {
			if file := path.Join(dir, name+ending); file != own && l.Has(file) {
				return file
			}
		}
	}
	return ""
}

func (l *linker) mountOf(module *code.Entity) mount {
	if module.Index != 0 {
		return mount{module.Enclosing().Module(), module.Name, importFlagsOf(module.Flags)}
	}
	return l.mounts.Get(module.File.Path, func() mount { return l.findMount(module.File.Path) })
}

// findMount looks for the file that declares this one. A file that none does, such as a new one, gets its usual place.
func (l *linker) findMount(file string) mount {
	m, location := l.manifestOf(path.Dir(file)), strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod")
	if m.namesRoot(file) {
		return mount{}
	}
	var usual []string
	for dir := path.Dir(location); ; dir = path.Dir(dir) {
		usual = append(usual, dir+".rs", path.Join(dir, "mod.rs"), path.Join(dir, "lib.rs"), path.Join(dir, "main.rs"))
		if dir == m.dir || dir == "." || dir == "/" {
			break
		}
	}
	usual = slices.DeleteFunc(append(usual, m.library()), func(other string) bool { return other == file || !l.Has(other) })
	// An inline module's files lie a folder below the file that declares them.
	beside := func() []string { return slices.Concat(l.In(path.Dir(location)), l.In(path.Dir(path.Dir(location)))) }
	for _, candidates := range []func() []string{func() []string { return usual }, func() []string { return l.Mentioning(path.Base(file)) }, beside} {
		for _, other := range candidates() {
			if found := l.declaredIn(l.moduleAt(other), file); found.parent != nil {
				return found
			}
		}
	}
	folder := strings.TrimPrefix(path.Dir(file), m.dir+"/")
	if len(usual) == 0 || path.Base(file) == "main.rs" || slices.Contains([]string{"tests", "examples", "benches", "src/bin"}, folder) {
		return mount{}
	}
	return mount{parent: l.moduleAt(usual[0]), name: path.Base(location)}
}

func (l *linker) declaredIn(other *code.Entity, file string) mount {
	for i := 0; other != nil && i < len(other.File.Imports); i++ {
		imported := other.File.Imports[i]
		mayBe := imported.Flags&importModule != 0 && strings.Contains(file, path.Base(imported.Module))
		if mayBe && l.fileOf(other.File.ModuleOf(imported), imported.Module[len("./"):]) == file {
			return mount{other.File.ModuleOf(imported), imported.Local, imported.Flags}
		}
	}
	return mount{}
}

// missingDeclaration implements lang.Traits.NewFileNeeds.
func missingDeclaration(workspace *lang.Workspace, file string) string {
	m := newLinker(workspace).findMount(file)
	if m.parent == nil || bindsByName(m.parent, m.name) {
		return ""
	}
	return fmt.Sprintf("%s is compiled only once it is declared with \"mod %s;\", most likely in %s.", file, m.name, m.parent.File.Path)
}

// ancestry returns the module around an entity, and then its ancestors up to the crate's root.
func (l *linker) ancestry(e *code.Entity) []*code.Entity {
	return l.ancestries.Get(e.Module(), func() (modules []*code.Entity) {
		for module := e.Module(); module != nil && !slices.Contains(modules, module); module = l.mountOf(module).parent {
			modules = append(modules, module)
		}
		return modules
	})
}

// ancestor returns the module that is some steps above an entity's, or the root.
func (l *linker) ancestor(e *code.Entity, steps int) *code.Entity {
	modules := l.ancestry(e)
	return modules[min(steps, len(modules)-1)]
}

func (l *linker) rootOf(e *code.Entity) *code.Entity { return l.ancestor(e, len(l.ancestry(e))) }

// isInside reports whether an entity stands in a module or below it. The entity may be of another version of its file.
func (l *linker) isInside(e, module *code.Entity) bool {
	return slices.ContainsFunc(l.ancestry(e), func(around *code.Entity) bool {
		return around == module || around.Index == 0 && module.Index == 0 && around.File.Path == module.File.Path
	})
}

// walk implements resolve.Rules.Walk.
func (l *linker) walk(from *code.Entity, specifier string) resolve.Symbol {
	if name, isDeclared := strings.CutPrefix(specifier, "./"); isDeclared {
		module := l.moduleAt(l.fileOf(from, name))
		return resolve.Symbol{Entity: module, External: module == nil}
	}
	at, isFirst := resolve.Symbol{Entity: from}, true
	rest, isGlobal := strings.CutPrefix(specifier, "::")
	for name := range strings.SplitSeq(rest, "::") {
		switch root, isCrate := l.crateNamed(from, name); {
		case at.Entity == nil:
			return resolve.Symbol{External: true}
		case name == "self":
		case name == "crate":
			at.Entity = l.rootOf(from)
		case name == "super":
			at.Entity = l.ancestor(at.Entity, 1)
		case isFirst && (isStandardCrate(name) || isCrate && (isGlobal || !bindsByName(from, name))):
			at.Entity = l.moduleAt(root)
		case isFirst:
			at.Entity = cmp.Or(l.Lookup(from, name, types).Entity, l.Declared(from, rest, macros))
			if edition := l.packageOf(from).Package.Edition; at.Entity == nil && (edition == nil || edition == "2015") {
				at = l.Lookup(l.rootOf(from), name, types) // There, a path starts at the root.
			}
		default:
			at = l.Within(at, name, types)
		}
		isFirst = false
	}
	return resolve.Symbol{Entity: at.Entity, External: at.Entity == nil}
}

// bindsByName reports whether a module has a module of its own with the name, which hides a crate's.
func bindsByName(module *code.Entity, name string) bool {
	own := module.Child(name)
	return own != nil && own.Is(code.Inline) || slices.ContainsFunc(module.File.Imports, func(imported code.Import) bool {
		return imported.Local == name && imported.Flags&importModule != 0 && imported.Scope == module.LocalName()
	})
}

// outer implements resolve.Rules.Outer: a dependency, a macro that is in scope by its place in the text, or what a macro declares.
func (l *linker) outer(module *code.Entity, name string, space resolve.Space) *code.Entity {
	if root, _ := l.crateNamed(module, name); root != "" && space == types {
		return l.moduleAt(root)
	} else if space != macros && space != 0 && !module.Is(flagOpen) || takesExpressions(name) {
		return nil
	}
	// A macro may declare the modules that no file does, and is then taken to pass on what they have.
	isUnseen := func(child *code.Entity) bool {
		return module.Is(flagOpen) && child != nil && l.mountOf(child).parent == module && !bindsByName(module, l.mountOf(child).name)
	}
	for _, e := range l.declared(name) {
		if e.Is(flagMacro) && space != types && space != values && l.seesMacro(module, e) ||
			e.Parent == 0 && !e.Is(code.Private|code.Extension) && (space == 0 || fits(e, space)) && isUnseen(e.Module()) {
			return e
		}
	}
	if child := l.moduleAt(l.fileOf(module, name)); space != values && space != macros && isUnseen(child) {
		return child
	}
	return nil
}

func (l *linker) seesMacro(module, macro *code.Entity) bool {
	home, root := macro.Module(), l.rootOf(module)
	for _, above := range l.ancestry(macro)[1:] {
		if l.mountOf(home).flags&importMacros != 0 {
			home = above
		}
	}
	return l.isInside(module, home) || macro.Is(flagExported) && (module == l.rootOf(macro) || slices.ContainsFunc(root.File.Imports, func(i code.Import) bool {
		// The macros of "#[macro_use] extern crate" are everywhere, and a glob of a crate brings its own.
		return i.Flags&importMacros != 0 && l.Imported(root.File, i).Entity == l.rootOf(macro)
	}) || slices.ContainsFunc(module.File.Imports, func(i code.Import) bool {
		return i.Name == "*" && l.Imported(module.File, i).Entity == l.rootOf(macro)
	}))
}

// declared returns the repository's entities of a name, by place.
func (l *linker) declared(name string) []*code.Entity {
	return l.namesakes.Get(name, func() (found []*code.Entity) {
		for _, file := range l.Declaring(name) {
			for _, e := range l.File(file).Entities[1:] {
				if e.Name == name {
					found = append(found, e)
				}
			}
		}
		return found
	})
}

// moduleName returns a module's path from its crate's name on. A crate that isn't the package's library or its main program is named by its file.
func (l *linker) moduleName(module *code.Entity) string {
	root, m := l.rootOf(module), l.packageOf(l.rootOf(module))
	name, file := cmp.Or(m.libraryName(), crateName(l.Workspace.Name)), strings.TrimPrefix(strings.TrimPrefix(root.File.Path, m.dir+"/"), "src/")
	if root.File.Path != m.library() && file != "main.rs" && file != "lib.rs" {
		name += "::" + strings.ReplaceAll(crateName(strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/main")), "/", "::")
	}
	for _, below := range slices.Backward(l.ancestry(module)) {
		if below != root {
			name += "::" + l.mountOf(below).name
		}
	}
	return name
}
