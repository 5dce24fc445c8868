package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

// found is what a name refers to: a definition, a module, or something known to
// be outside the repository. The zero value means that the name is unbound.
type found struct {
	entity *code.Entity
	// location is set for a module, which has no entity if it is a namespace package.
	location string
	external bool
	// guessed is set when the program's text doesn't prove the answer.
	guessed bool
}

func (f found) inRepository() bool { return f.entity != nil || f.location != "" }

type scopedName struct {
	file *code.File
	name string
}

func (l *linker) moduleAt(location string) found {
	if location == "" {
		return found{external: true}
	}
	module := found{location: location}
	if file := l.File(l.fileAt(location)); file != nil {
		module.entity = file.Module()
	}
	return module
}

// global resolves a name at a module's top level.
func (l *linker) global(file *code.File, name string) found {
	key := scopedName{file, name}
	result, known := l.globals[key]
	if !known {
		l.globals[key] = found{} // Imports may form a cycle.
		result = l.findGlobal(file, name)
		l.globals[key] = result
	}
	return result
}

func (l *linker) findGlobal(file *code.File, name string) found {
	result := found{entity: file.Module().Child(name)}
	// A variable may be only the fallback of an import that can fail.
	if result.entity != nil && !result.entity.Kind.IsValue() {
		return result
	}
	for _, imported := range slices.Backward(file.Imports) {
		if imported.Local != name || imported.Flags&importDotted != 0 {
			continue
		}
		target := l.imported(file, imported)
		if target.inRepository() {
			return target
		}
		result.external = result.entity == nil
	}
	if result != (found{}) {
		return result
	}
	for _, imported := range slices.Backward(file.Imports) {
		if imported.Name != "*" {
			continue
		}
		if from := l.moduleAt(l.locate(file.Path, imported.Module)); from.entity == nil {
			result.external = true
		} else if target := l.global(from.entity.File, name); !target.inRepository() {
			result.external = result.external || target.external
		} else if starExports(from.entity, name) {
			return target
		}
	}
	return result
}

// starExports reports whether "import *" takes the name from the module.
func starExports(module *code.Entity, name string) bool {
	if !strings.HasPrefix(name, "_") {
		return true
	}
	all := module.Child("__all__")
	return all != nil && strings.Contains(all.Signature, name)
}

func (l *linker) imported(file *code.File, imported code.Import) found {
	module := l.moduleAt(l.locate(file.Path, imported.Module))
	if imported.Name == "" || imported.Name == "*" || module.external {
		return module
	}
	return l.moduleMember(module, imported.Name)
}

func (l *linker) moduleMember(module found, name string) found {
	var member found
	if module.entity != nil {
		if member = l.global(module.entity.File, name); member.inRepository() {
			return member
		}
	}
	if location := path.Join(module.location, name); l.exists(location) {
		return l.moduleAt(location)
	}
	if member.external {
		return member
	}
	// A package may pass a name on lazily, and a masked one has lost its re-exports.
	var within []*code.Entity
	for _, filePath := range l.Declaring(name) {
		if strings.HasPrefix(filePath, module.location+"/") && len(within) < 2 {
			if e := l.File(filePath).Module().Child(name); e != nil {
				within = append(within, e)
			}
		}
	}
	if len(within) == 1 {
		return found{entity: within[0], guessed: true}
	}
	return found{}
}

// lineage returns the class and its ancestors in the order in which members are
// looked up. Keeping the last of each repeated ancestor gives Python's own order
// for all but contrived hierarchies.
func (l *linker) lineage(class *code.Entity) []*code.Entity {
	if order, known := l.lineages[class]; known {
		return order
	}
	l.lineages[class] = nil // A class may inherit from an import of its own name.
	order := []*code.Entity{class}
	for _, base := range l.Bases(class) {
		for _, ancestor := range l.lineage(base) {
			if ancestor != class {
				order = append(slices.DeleteFunc(order, func(e *code.Entity) bool { return e == ancestor }), ancestor)
			}
		}
	}
	l.lineages[class] = order
	return order
}

// classMember finds a member along a lineage. Assigning to an inherited property
// or method doesn't define a new attribute.
func classMember(lineage []*code.Entity, name string) *code.Entity {
	var attribute *code.Entity
	for _, class := range lineage {
		switch member := class.Child(name); {
		case member == nil:
		case attribute != nil && member.Kind == code.Property:
			return member
		case attribute != nil:
		case member.Kind == code.Attribute && !member.Is(code.Static):
			attribute = member
		default:
			return member
		}
	}
	return attribute
}
