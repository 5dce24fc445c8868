package resolve

import (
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
	file *code.File
	name string
}

// ModuleNamed returns the module that the file means by a specifier.
func (r *Resolver) ModuleNamed(file *code.File, specifier string) Symbol {
	location := r.rules.Locate(file, specifier)
	if location == "" {
		return Symbol{External: true}
	}
	module, _ := r.rules.Module(location)
	return Symbol{Entity: module, Location: location}
}

// Global resolves a name at a file's top level: its own definition, else an
// import of that name, else what a glob brings in.
func (r *Resolver) Global(file *code.File, name string) Symbol {
	return r.globals.Guard(scopedName{file, name}, func() Symbol {
		if found := r.boundByName(file, name); found != (Symbol{}) {
			return found
		}
		return r.globbed(file, name)
	})
}

func (r *Resolver) boundByName(file *code.File, name string) Symbol {
	found := Symbol{Entity: file.Module().Child(name)}
	// A variable yields to an import, since it may be the fallback for one that can fail.
	if found.Entity != nil && !found.Entity.Kind.IsValue() {
		return found
	}
	for _, imported := range slices.Backward(file.Imports) {
		if imported.Local != name || imported.Flags&ImportBindsNothing != 0 {
			continue
		}
		if target := r.Imported(file, imported); target.inRepository() {
			return target
		}
		found.External = found.Entity == nil
	}
	return found
}

func (r *Resolver) globbed(file *code.File, name string) (found Symbol) {
	for _, imported := range slices.Backward(file.Imports) {
		if imported.Name != "*" {
			continue
		}
		if from := r.ModuleNamed(file, imported.Module).Entity; from == nil {
			found.External = true
		} else if target := r.Global(from.File, name); !target.inRepository() {
			found.External = found.External || target.External
		} else if r.rules.GlobTakes(from, name) {
			return target
		}
	}
	return found
}

// Imported returns what an import binds, which for a glob is its module.
func (r *Resolver) Imported(file *code.File, imported code.Import) Symbol {
	module := r.ModuleNamed(file, imported.Module)
	if imported.Name == "" || imported.Name == "*" || module.External {
		return module
	}
	return r.Within(module, imported.Name)
}

// Within returns what a module of the repository defines or passes on under the
// name, or else its submodule.
func (r *Resolver) Within(module Symbol, name string) Symbol {
	var member Symbol
	if module.Entity != nil {
		if member = r.Global(module.Entity.File, name); member.inRepository() {
			return member
		}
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
			if from := r.ModuleNamed(files[i], imported.Module).Entity; from == nil {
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
		case target == nil || target == file.Module():
		case imported.Name == "*":
			for _, child := range target.Children() {
				if r.rules.GlobTakes(target, child.Name) {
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
		if target == nil || target.Kind != code.Module || imported.Name == "*" && !r.rules.GlobTakes(target, e.Name) {
			return target == e
		}
		return target == e && imported.Name != "*" || r.Global(target.File, e.Name).Entity == e && e.Kind != code.Module
	})
}
