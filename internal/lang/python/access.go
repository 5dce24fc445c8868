package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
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
	if name := l.Name(to.Module()); l.locate(from.Path, name) == location {
		return name
	}
	if name := path.Base(location); l.locate(from.Path, name) == location {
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
			return own.Kind == code.Class && slices.Contains(l.lineage(own), e.Enclosing())
		}) {
			return ""
		}
		e = e.Enclosing()
	}
	specifier := l.specifierOf(file, e.File)
	if e.File == file || specifier == "" || l.canName(file, e) {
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

// canName reports whether the file has imported e, or a module that offers it.
func (l *linker) canName(file *code.File, e *code.Entity) bool {
	return slices.ContainsFunc(file.Imports, func(imported code.Import) bool {
		target := l.imported(file, imported).entity
		if target == nil || target.Kind != code.Module || imported.Name == "*" && !starExports(target, e.Name) {
			return target == e
		}
		return target == e && imported.Name != "*" || l.global(target.File, e.Name).entity == e && e.Kind != code.Module
	})
}

func (l *linker) Unresolved(callable *code.Entity) []lang.Unknown {
	file := callable.File
	var names resolve.Unknowns
	for _, ref := range callable.Refs {
		switch expr := file.Exprs[ref.Expr]; {
		case ref.Relation == code.Defines || ref.Relation == code.Declares && expr.Op != opGlobal:
		case expr.Op == opGlobal:
			if l.isUnbound(file, expr.Name) {
				names.Add(expr.Name, true)
			}
		case expr.Op == opModule:
			if l.isMissingModule(file, expr.Name) {
				names.Add(expr.Name, true)
			}
		case expr.Op == opMember:
			if owner := l.lacking(file, expr); owner != "" {
				names.Add(owner+"."+expr.Name, true)
			}
		}
	}
	return names
}

func (l *linker) isUnbound(file *code.File, name string) bool {
	if file.Module().Child(name) != nil {
		return false
	}
	for _, imported := range file.Imports {
		if imported.Local == name {
			from := l.moduleAt(l.locate(file.Path, imported.Module))
			return l.isMissingModule(file, imported.Module) || imported.Name != "" && l.moduleLacks(from, imported.Name)
		}
	}
	return l.global(file, name) == found{} && !isBuiltin(name) && !assignsGlobal(file, name)
}

func assignsGlobal(file *code.File, name string) bool {
	return slices.ContainsFunc(file.Entities, func(e *code.Entity) bool {
		return slices.ContainsFunc(e.Refs, func(ref code.Ref) bool {
			expr := file.Exprs[ref.Expr]
			return ref.Relation == code.Defines && expr.Op == opGlobal && expr.Name == name
		})
	})
}

// isMissingModule reports whether a specifier starts in one of the repository's
// packages and leads nowhere.
func (l *linker) isMissingModule(file *code.File, specifier string) bool {
	top, _, _ := strings.Cut(specifier, ".")
	return l.locate(file.Path, specifier) == "" && (top == "" || l.isPackage(l.locate(file.Path, top)))
}

func (l *linker) moduleLacks(from found, name string) bool {
	if from.entity == nil || from.entity.Child("__getattr__") != nil || nameFlags(name) == code.Implicit {
		return false
	}
	member := l.moduleMember(from, name)
	return (member == found{} || member.guessed) && !assignsGlobal(from.entity.File, name)
}

// lacking returns the name of the module or class that certainly has no such
// member, or "". An inferred type may be a subclass's, so only self is judged.
func (l *linker) lacking(file *code.File, expr code.Expr) string {
	objects := l.eval(file, expr.Args[0])
	if len(objects) != 1 {
		return ""
	}
	switch object, op := objects[0], file.Exprs[expr.Args[0]].Op; {
	case object.kind == module && l.moduleLacks(found{entity: object.entity, location: object.location}, expr.Name):
		return object.entity.Name
	case op != opSelf && object.kind != class || nameFlags(expr.Name) == code.Implicit:
	case l.memberOf(object, expr.Name).entity == nil && l.isClosed(object.entity) && !l.isKnownMember(object, expr.Name):
		return object.entity.Name
	}
	return ""
}

// isKnownMember allows for mixins and abstract classes, whose self has members
// that only other classes declare, and for attributes set from outside.
func (l *linker) isKnownMember(object value, name string) bool {
	if !object.isSelf {
		return false
	}
	return len(l.Declaring(name)) > 0 || slices.ContainsFunc(object.entity.Children(), func(method *code.Entity) bool {
		return slices.ContainsFunc(method.Refs, func(ref code.Ref) bool { return method.File.Exprs[ref.Expr].Name == "setattr" })
	})
}

// isClosed reports whether every member of the class is declared in the repository.
func (l *linker) isClosed(e *code.Entity) bool {
	for _, ancestor := range l.lineage(e) {
		if ancestor.Is(flagOpen) || ancestor.Child("__getattr__") != nil || ancestor.Child("__slots__") != nil {
			return false
		}
		for _, id := range ancestor.Bases {
			name := ancestor.File.Exprs[id].Name
			if bases := l.eval(ancestor.File, id); (len(bases) != 1 || bases[0].kind != class) && name != "object" && name != "ABC" {
				return false
			}
		}
	}
	return true
}
