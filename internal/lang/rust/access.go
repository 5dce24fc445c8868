package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// isTestCode also holds below a "#[cfg(test)] mod name;".
func (l *linker) isTestCode(e *code.Entity) bool {
	return e.Is(code.Test) || isTest(e.File.Path) ||
		slices.ContainsFunc(l.ancestry(e), func(module *code.Entity) bool { return l.mountOf(module).flags&importForTests != 0 })
}

// canReach reports whether e is visible from an entity, if there is a path to it.
func (l *linker) canReach(from, e *code.Entity) bool {
	home := e
	if e.IsModule() {
		home = cmp.Or(l.mountOf(e).parent, e)
	}
	if e.Is(flagSuper) {
		return l.isInside(from, l.ancestor(home, 1))
	} else if e.Index == 0 {
		return l.sees(from, home, l.mountOf(e).flags)
	}
	return l.sees(from, home.Module(), importFlagsOf(e.Flags))
}

// sees reports whether code sees what a module declares or imports with the flags.
func (l *linker) sees(from, module *code.Entity, flags uint8) bool {
	root := l.rootOf(module)
	switch {
	case strings.HasPrefix(from.File.Path, lang.NoPlace):
		return flags&resolve.ImportIsPrivate == 0 || module == root
	case flags&resolve.ImportIsPrivate != 0:
		return l.isInside(from, module)
	}
	return l.isInside(from, root) || flags&importInCrate == 0 && l.dependsOn(l.packageOf(from), root.File.Path)
}

func (l *linker) Usable(from, e *code.Entity) bool {
	switch {
	case l.isTestCode(e) && !l.isTestCode(from) || e.Is(code.Test) && !l.isInside(from, l.rootOf(e)):
		return false
	case e.Index != 0 && !e.Enclosing().IsModule():
		// A private type's values can still get out, and their public members serve.
		return l.canReach(from, e)
	}
	return l.isNamed(from.Module(), e) || len(l.pathsTo(from.Module(), e)) > 0
}

func spaceOf(e *code.Entity) resolve.Space {
	if e.Is(flagMacro) {
		return macros
	} else if fits(e, types) {
		return types
	}
	return values
}

func (l *linker) nameOf(e *code.Entity) string {
	if e.IsModule() {
		return l.mountOf(e).name
	}
	return e.Name
}

// isNamed reports whether a module has e in scope under its own name.
func (l *linker) isNamed(module, e *code.Entity) bool {
	found := l.Lookup(module, l.nameOf(e), spaceOf(e)).Entity
	return found != nil && found.Canonical() == e.Canonical()
}

// pathsTo returns the paths by which a module can name a top-level definition or another module, from "crate" or a crate's name on.
func (l *linker) pathsTo(from, e *code.Entity) []string {
	return l.paths.Guard([2]*code.Entity{from, e}, func() (paths []string) {
		if e == l.rootOf(e) {
			return l.crateNames(from, e)
		}
		add := func(holders []*code.Entity) {
			for _, holder := range holders {
				if name := l.offeredAs(holder, e, from); name != "" {
					for _, prefix := range l.pathsTo(from, holder) {
						paths = append(paths, prefix+"::"+name)
					}
				}
			}
		}
		// A definition is usually passed on by the modules above it, if by any.
		if add(l.ancestry(e)); paths == nil && !e.Is(code.Private) && l.canReach(from, e) {
			for _, file := range l.Importing(l.nameOf(e)) {
				add(l.ancestry(l.moduleAt(file)))
			}
		}
		return resolve.Distinct(paths)
	})
}

func (l *linker) crateNames(from, root *code.Entity) (names []string) {
	if l.isInside(from, root) || strings.HasPrefix(from.File.Path, lang.NoPlace) {
		return []string{"crate"}
	}
	crates := l.cratesOf(l.packageOf(from))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(crates)), func(name string) bool { return crates[name] != root.File.Path })
}

// offeredAs returns the name under which a module declares or passes on e, if other code can see that.
func (l *linker) offeredAs(holder, e, from *code.Entity) string {
	name := l.nameOf(e)
	switch {
	case e.Is(flagExported) && holder == l.rootOf(e):
		return name
	case holder == e || !e.Is(flagMacro) && (!l.canReach(from, e) || !l.canReach(holder, e)):
		return ""
	case e.IsModule() && l.mountOf(e).parent == holder, !e.IsModule() && e.Enclosing() == holder && !e.Is(flagMacro):
		return name
	}
	if holder.Is(flagOpen) && l.outer(holder, name, spaceOf(e)) == e && !e.Is(flagMacro) {
		return name
	}
	for _, imported := range holder.File.Imports {
		isPassedOn := imported.Flags&resolve.ImportIsPrivate == 0 && imported.Scope == holder.LocalName() && l.sees(from, holder, imported.Flags)
		source, local := resolve.Symbol{Entity: holder}, imported.Local
		if !isPassedOn || imported.Name != name && imported.Name != "*" && local != name {
			continue
		} else if imported.Name == "*" {
			source, local = l.Imported(holder.File, imported), name
		}
		isIt := func(found resolve.Symbol) bool {
			return found.Entity != nil && found.Entity.Canonical() == e.Canonical()
		}
		if local != "_" && isIt(l.Within(source, local, spaceOf(e))) && isIt(l.Lookup(holder, local, spaceOf(e))) {
			return local
		}
	}
	return ""
}

// isOpenPath reports whether a module can see each step of an import's path.
func (l *linker) isOpenPath(from *code.Entity, imported code.Import) bool {
	names := strings.Split(joined(imported.Module, imported.Name), "::")
	for i := 1; i < len(names); i++ {
		holder := l.walk(from, strings.Join(names[:i], "::"))
		if holder.Entity != nil && holder.Entity.IsModule() && !l.isInside(from, holder.Entity) {
			if next := l.Within(holder, names[i], 0).Entity; next != nil && l.offeredAs(holder.Entity, next, from) == "" {
				return false
			}
		}
	}
	return true
}

// traitBehind returns the trait that must be in scope for a call of the member, or nil.
func (l *linker) traitBehind(member *code.Entity) *code.Entity {
	if block := cmp.Or(member.Enclosing(), member); block.Is(code.Extension) {
		return cmp.Or(l.traitsOf(block)...)
	} else if block.Is(flagTrait) {
		return block
	}
	return nil
}

func (l *linker) Import(file *code.File, e *code.Entity) string {
	if e.Index != 0 && !e.Enclosing().IsModule() {
		if e.Is(code.Static) && !l.Owner(e).Is(code.Extension) {
			e = l.Owner(e)
		} else if e = l.traitBehind(e); e == nil {
			return ""
		}
	}
	module := file.Module()
	isBound := func(imported code.Import) bool {
		bound := l.Imported(file, imported).Entity
		// A function is called through its module, where the file has that.
		return imported.Name != "*" && (bound == e || e.Kind == code.Function && !e.Is(flagMacro) && bound == e.Enclosing())
	}
	if e.File == file || l.isNamed(module, e) || slices.ContainsFunc(file.Imports, isBound) || len(l.pathsTo(module, e)) == 0 {
		return ""
	}
	imported := importOf(l.asUsual(module, l.usualPath(module, e)), "")
	if imported.Name == "" {
		return "" // A crate needs no import.
	} else if l.Lookup(module, imported.Local, spaceOf(e)).Entity != nil || isImported(file, imported.Local) {
		// The name must not hide another, so it gains that of its module.
		prefix := imported.Module[strings.LastIndexByte(imported.Module, ':')+1:]
		if imported.Local = prefix + "_" + imported.Name; e.Kind.IsType() {
			imported.Local = lang.CamelCase(prefix) + imported.Name
		}
	}
	return importLine(file, "", imported)
}

func isImported(file *code.File, name string) bool {
	return slices.ContainsFunc(file.Imports, func(imported code.Import) bool { return imported.Local == name && !imported.Unused })
}

// usualPath returns the path that the nearest importers of e take, or else the shortest.
func (l *linker) usualPath(from, e *code.Entity) string {
	const witnesses = 4
	paths, votes := l.pathsTo(from, e), map[string]int{}
	if len(paths) > 1 {
		importers := slices.Clone(l.Importing(l.nameOf(e)))
		slices.SortStableFunc(importers, func(a, b string) int {
			return lang.SharedFolders(b, from.File.Path) - lang.SharedFolders(a, from.File.Path)
		})
		for _, other := range importers[:min(len(importers), witnesses)] {
			for _, imported := range l.File(other).Imports {
				if other != from.File.Path && imported.Flags&resolve.ImportIsPrivate != 0 {
					votes[joined(imported.Module, imported.Name)]++
				}
			}
		}
	}
	return slices.MinFunc(paths, func(a, b string) int { return cmp.Or(votes[b]-votes[a], strings.Count(a, "::")-strings.Count(b, "::")) })
}

// asUsual starts a path at the module itself or at its parent, if the module's other imports from there do.
func (l *linker) asUsual(module *code.Entity, whole string) string {
	for steps, start := range []string{"self", "super"} {
		base := l.ancestor(module, steps)
		absolute := "crate" + strings.TrimPrefix(l.Name(base), l.Name(l.rootOf(base)))
		rest, isBelow := strings.CutPrefix(whole, absolute+"::")
		lead := map[string]int{}
		for _, imported := range module.File.Imports {
			first, _, _ := strings.Cut(imported.Module, "::")
			switch {
			case imported.Scope != "" || imported.Unused:
			case strings.HasPrefix(imported.Module+"::", absolute+"::"):
				lead[start]--
			case first == start:
				lead[start]++
			case steps == 0 && bindsByName(module, first):
				lead[""]++
			}
		}
		if isBelow && lead[""] > max(lead[start], -lead[start]) {
			return rest
		} else if isBelow && lead[start] > 0 {
			return start + "::" + rest
		}
	}
	return whole
}
