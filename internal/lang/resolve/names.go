package resolve

import (
	"iter"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

// Symbol is what a name refers to: a definition, a module, or something known to
// be outside the repository. The zero value means that the name is unbound.
type Symbol struct {
	Entity *code.Entity
	// Location is set for a module, which has no entity if it is only a folder.
	Location string
	External bool
}

func (s Symbol) inRepository() bool { return s.Entity != nil || s.Location != "" }

type scopedName struct {
	module *code.Entity
	name   string
	space  Space
}

// binder is what a module's own definition or import makes of a name.
type binder struct {
	Symbol
	isPrivate bool
}

// ModuleNamed returns the module that the file means by a specifier.
func (r *Resolver) ModuleNamed(file *code.File, specifier string) Symbol {
	return r.specified(file.Module(), specifier)
}

func (r *Resolver) specified(from *code.Entity, specifier string) Symbol {
	if r.rules.Walk != nil {
		return r.rules.Walk(from, specifier)
	}
	location := r.rules.Locate(from.File, specifier)
	if location == "" {
		return Symbol{External: true}
	}
	module, _ := r.rules.Module(location)
	return Symbol{Entity: module, Location: location}
}

// Global is Lookup at a file's top level, in every namespace.
func (r *Resolver) Global(file *code.File, name string) Symbol {
	return r.Lookup(file.Module(), name, 0)
}

// Lookup resolves a name in a module: its own definition, else an import of that name, else what a glob brings in.
func (r *Resolver) Lookup(module *code.Entity, name string, space Space) Symbol {
	key := scopedName{module, name, space}
	found := r.globals.Guard(key, func() Symbol {
		if own := r.boundByName(key).Symbol; own != (Symbol{}) {
			return own
		}
		return r.globbed(key, true, map[*code.Entity]bool{})
	})
	if !found.inRepository() && r.rules.Outer != nil {
		if outer := r.rules.Outer(module, name, space); outer != nil {
			return Symbol{Entity: outer}
		}
	}
	return found
}

// Declared returns what a module or a type declares directly under the name in a namespace, or nil.
func (r *Resolver) Declared(holder *code.Entity, name string, space Space) *code.Entity {
	first := holder.Child(name)
	if first == nil || r.fits(first, space) {
		return first
	}
	for _, e := range holder.Children() {
		if e.Name == name && !e.Is(code.Extension) && r.fits(e, space) {
			return e
		}
	}
	return nil
}

func (r *Resolver) fits(e *code.Entity, space Space) bool {
	return e == nil || space == 0 || r.rules.Fits == nil || r.rules.Fits(e, space)
}

// importsOf yields a module's own imports, the last first.
func importsOf(module *code.Entity) iter.Seq[code.Import] {
	return func(yield func(code.Import) bool) {
		scope := module.LocalName()
		for _, imported := range slices.Backward(module.File.Imports) {
			if imported.Scope == scope && !yield(imported) {
				return
			}
		}
	}
}

func (r *Resolver) boundByName(key scopedName) binder {
	return r.bindings.Guard(key, func() (found binder) {
		if found.Entity = r.Declared(key.module, key.name, key.space); found.Entity != nil {
			// A variable yields to an import, since it may be the fallback for one that can fail.
			if found.isPrivate = found.Entity.Is(code.Private); !found.Entity.Kind.IsValue() {
				return found
			}
		}
		for imported := range importsOf(key.module) {
			if imported.Local != key.name || imported.Flags&ImportBindsNothing != 0 {
				continue
			}
			target, isPrivate := r.imported(key.module, imported, key.space), imported.Flags&ImportIsPrivate != 0
			// An import of what is only in another namespace leaves this one open.
			isElsewhere := !r.fits(target.Entity, key.space) || target == Symbol{} && key.space != 0 && r.imported(key.module, imported, 0).inRepository()
			if target.inRepository() && !isElsewhere {
				return binder{target, isPrivate}
			} else if found.Entity == nil && !isElsewhere {
				found = binder{Symbol{External: true}, isPrivate}
			}
		}
		return found
	})
}

// globbed searches the modules that a module's globs lead to. Globs often form cycles, in which a
// result depends on where the search began, so only the first question's is remembered.
func (r *Resolver) globbed(key scopedName, withPrivate bool, seen map[*code.Entity]bool) (found Symbol) {
	for imported := range importsOf(key.module) {
		if imported.Name != "*" || imported.Flags&ImportIsPrivate != 0 && !withPrivate {
			continue
		}
		seen[key.module] = true
		target, from := Symbol{External: true}, r.specified(key.module, imported.Module).Entity
		switch {
		case seen[from]:
			continue
		case from != nil && !from.IsModule():
			target = Symbol{Entity: r.Declared(from, key.name, key.space)}
		case from != nil:
			next, sees := scopedName{from, key.name, key.space}, r.rules.Sees == nil || r.rules.Sees(key.module, from)
			bound := r.boundByName(next)
			if target = bound.Symbol; target == (Symbol{}) {
				target = r.globbed(next, sees, seen)
			} else if bound.isPrivate && !sees {
				continue
			}
		}
		if !target.inRepository() {
			found.External = found.External || target.External
		} else if r.globTakes(from, key.name) {
			return target
		}
	}
	return found
}

func (r *Resolver) globTakes(module *code.Entity, name string) bool {
	return r.rules.GlobTakes == nil || r.rules.GlobTakes(module, name)
}

// Imported returns what an import binds, which for a glob is its module.
func (r *Resolver) Imported(file *code.File, imported code.Import) Symbol {
	return r.imported(file.ModuleOf(imported), imported, 0)
}

func (r *Resolver) imported(into *code.Entity, imported code.Import, space Space) Symbol {
	module := r.specified(into, imported.Module)
	if imported.Name == "" || imported.Name == "*" || module.External {
		return module
	}
	return r.Within(module, imported.Name, space)
}

// Within returns what a module of the repository defines or passes on under the
// name, or else its submodule.
func (r *Resolver) Within(module Symbol, name string, space Space) Symbol {
	var member Symbol
	if module.Entity != nil && !module.Entity.IsModule() {
		return Symbol{Entity: r.Declared(module.Entity, name, space)}
	} else if module.Entity != nil {
		member = r.Lookup(module.Entity, name, space)
	}
	if member.inRepository() || module.Location == "" {
		return member
	}
	location := path.Join(module.Location, name)
	if submodule, exists := r.rules.Module(location); exists {
		return Symbol{Entity: submodule, Location: location}
	}
	if member.External {
		return member
	}
	// A package may pass a name on lazily, and a masked one has lost its re-exports.
	// The name then means the only such definition below the package.
	var below []*code.Entity
	for _, filePath := range r.workspace.Declaring(name) {
		if strings.HasPrefix(filePath, module.Location+"/") && len(below) < 2 {
			if e := r.workspace.File(filePath).Module().Child(name); e != nil {
				below = append(below, e)
			}
		}
	}
	if len(below) == 1 {
		return Symbol{Entity: below[0]}
	}
	return Symbol{}
}

// Globbed returns the file and all those that its globs lead to, directly or not.
// It is incomplete if a glob leaves the repository.
func (r *Resolver) Globbed(file *code.File) (files []*code.File, complete bool) {
	files, complete = []*code.File{file}, true
	for i := 0; i < len(files); i++ {
		for _, imported := range files[i].Imports {
			if imported.Name != "*" {
				continue
			}
			if from := r.Imported(files[i], imported).Entity; from == nil {
				complete = false
			} else if !slices.Contains(files, from.File) {
				files = append(files, from.File)
			}
		}
	}
	return files, complete
}

// Reexports returns the definitions that the file's imports bring in, by name or by a glob.
func (r *Resolver) Reexports(file *code.File) (entities []*code.Entity) {
	for _, imported := range file.Imports {
		switch target := r.Imported(file, imported).Entity; {
		case target == nil || imported.Flags&ImportIsPrivate != 0 || target == file.Module():
		case imported.Name == "*":
			for _, child := range target.Children() {
				if r.globTakes(target, child.Name) {
					entities = append(entities, child.Canonical())
				}
			}
		case imported.Name != "":
			entities = append(entities, target)
		}
	}
	return entities
}

// CanName reports whether the file has imported e, or a module that offers it.
func (r *Resolver) CanName(file *code.File, e *code.Entity) bool {
	return slices.ContainsFunc(file.Imports, func(imported code.Import) bool {
		target := r.Imported(file, imported).Entity
		if target == nil || target.Kind != code.Module || imported.Name == "*" && !r.globTakes(target, e.Name) {
			return target == e
		}
		return target == e && imported.Name != "*" || r.Global(target.File, e.Name).Entity == e && e.Kind != code.Module
	})
}
