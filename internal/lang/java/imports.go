package java

import (
	"slices"

	"featlens/internal/code"
)

// Imports implements lang.Linker. A package is no entity, so a wildcard gives
// the definitions that the file takes through it.
func (l *linker) Imports(file *code.File) []*code.Entity {
	var found []*code.Entity
	opened := map[string]bool{}
	for _, imported := range file.Imports {
		switch {
		case imported.Name == "*":
			opened[imported.Module] = true
		case !imported.Unused:
			for _, e := range l.importedBy(file, imported) {
				// A file's own declarations keep such an import in use, though only a masked body may have needed it.
				if e.File != file {
					found = append(found, l.representative(e))
				}
			}
		}
	}
	if len(opened) == 0 {
		return inRepository(found)
	}
	for id, expr := range file.Exprs {
		var e *code.Entity
		switch expr.Op {
		case opTypeName, opName, opQualifier:
			e = l.evaluate(file, code.ExprID(id)).entity
		case opCall:
			if methods := l.methodsInScope(file, expr.Args[0], expr.Name); len(methods) > 0 {
				e = methods[0].Entity
			}
		}
		if e != nil && e.File != file && opened[l.container(e)] {
			found = append(found, l.representative(e))
		}
	}
	return inRepository(found)
}

// container returns the name of the class or the package that declares e.
func (l *linker) container(e *code.Entity) string {
	if e.Parent == 0 {
		return e.File.Package
	}
	return l.Name(e.Enclosing())
}

// importedBy returns what one import of a single name binds.
func (l *linker) importedBy(file *code.File, imported code.Import) (bound []*code.Entity) {
	outer := l.qualified(file, imported.Module, finalRound)
	if t := l.typeWithin(file, outer, imported.Name, finalRound); t.is(declared) {
		bound = append(bound, t.class)
	}
	if imported.Flags&importStatic == 0 {
		return bound
	}
	if field := l.field(file, outer, imported.Name).entity; field != nil && field.Is(code.Static) {
		bound = append(bound, field)
	}
	methods := l.methods(file, outer, imported.Name)
	if i := slices.IndexFunc(methods, func(m method) bool { return m.Is(code.Static) }); i >= 0 {
		bound = append(bound, methods[i].Entity)
	}
	return bound
}

// Import implements lang.Linker. A static member is imported by itself only if
// the file already takes others from its class that way. Where the simple name
// is taken, no import can help, and the qualified name must be written out.
func (l *linker) Import(file *code.File, e *code.Entity) string {
	if e.Index == 0 || e.File.Path == file.Path || !e.Outermost().Kind.IsType() {
		return ""
	}
	if e.Kind.IsType() {
		return l.importClass(file, e)
	}
	owner := e.Enclosing()
	if e.Is(code.Constructor) {
		return l.importClass(file, owner)
	}
	if !e.Is(code.Static) || l.fileInherits(file, e) {
		return ""
	}
	takesOthers := false
	for _, imported := range file.Imports {
		if imported.Flags&importStatic != 0 && imported.Module == l.Name(owner) {
			if imported.Name == "*" || imported.Name == e.Name {
				return ""
			}
			takesOthers = true
		}
	}
	if takesOthers && !l.canName(file, owner) {
		return "import static " + l.Name(e) + ";"
	}
	return l.importClass(file, owner)
}

// importClass reaches a nested class through an outer one that the file has.
func (l *linker) importClass(file *code.File, class *code.Entity) string {
	for outer := class; outer.Index != 0; outer = outer.Enclosing() {
		if l.canName(file, outer) {
			return ""
		}
	}
	// A generated class is reached through the one that it is made for, and a protected one can't be imported.
	for class.Is(code.Generated|flagProtected) && class.Parent != 0 {
		class = class.Enclosing()
	}
	for ; class.Index != 0 && class.File.Package != ""; class = class.Enclosing() {
		isTaken := slices.ContainsFunc(file.Imports, func(i code.Import) bool { return i.Local == class.Name }) ||
			slices.ContainsFunc(file.Entities[1:], func(e *code.Entity) bool { return e.Name == class.Name && e.Kind.IsType() }) ||
			slices.ContainsFunc(file.Exprs, func(e code.Expr) bool { return e.Name == class.Name && e.Op == opTypeName }) &&
				!l.typeInFile(file, class.Name, finalRound).is(namespace)
		if !isTaken {
			return "import " + l.Name(class) + ";"
		}
	}
	return ""
}

func (l *linker) canName(file *code.File, class *code.Entity) bool {
	t := l.typeInFile(file, class.Name, finalRound)
	return t.is(declared) && l.Name(t.class) == l.Name(class) || l.fileInherits(file, class)
}

// fileInherits reports whether every top-level class of the file has the member.
func (l *linker) fileInherits(file *code.File, member *code.Entity) bool {
	owner, classes := member.Enclosing(), file.Module().Children()
	if owner.Index == 0 || len(classes) == 0 || owner.Kind == code.Type && member.Kind.Callable() {
		return false
	}
	return !slices.ContainsFunc(classes, func(class *code.Entity) bool { return !l.inherits(class, owner) })
}

// Binds implements lang.Linker.
func (l *linker) Binds(file *code.File, imported code.Import) *code.Entity {
	for _, e := range l.importedBy(file, imported) {
		if e != nil && !isOutline(e) {
			return e
		}
	}
	return nil
}
