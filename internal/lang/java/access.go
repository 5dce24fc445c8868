package java

import (
	"slices"

	"featlens/internal/code"
)

// isVisible is the part of the access rules that needs only the file, which is
// enough to steer resolution.
func isVisible(e *code.Entity, from *code.File) bool {
	if e.Is(flagPrivate) {
		return e.File == from
	}
	return e.Is(flagPublic|flagProtected) || e.File.Package == from.Package
}

// openness orders the access levels, from private up.
func openness(e *code.Entity) int {
	switch {
	case e.Is(flagPrivate):
		return 0
	case e.Is(flagProtected):
		return 2
	case e.Is(flagPublic):
		return 3
	}
	return 1
}

// Usable implements lang.Linker. A static method may use the instance members
// of its class, since it can reach them through any instance.
func (l *linker) Usable(from, e *code.Entity) bool {
	if !isSource(e.File.Path) && e.File != from.File || !l.canReach(from.File, e.File) {
		return false
	}
	if top := e.Outermost(); !top.Kind.IsType() {
		return e.File == from.File
	}
	return l.isAccessible(from, e)
}

func (l *linker) isAccessible(from, e *code.Entity) bool {
	owner := e.Enclosing()
	switch {
	case e.Is(flagPrivate):
		// A file's module stands for a method that has no class yet.
		return e.File == from.File && (from.Index == 0 || e.Outermost() == from.Outermost())
	case e.File.Package == from.File.Package, e.Is(flagPublic):
	case !e.Is(flagProtected) || !l.isInSubclass(from, owner):
		return false
	}
	return owner.Index == 0 || l.isAccessible(from, owner) || l.isInSubclass(from, owner) || l.receivesSubclass(from, owner)
}

func (l *linker) isInSubclass(from, class *code.Entity) bool {
	for ; from != nil; from = from.Enclosing() {
		if from.Kind.IsType() && l.inherits(from, class) {
			return true
		}
	}
	return false
}

// receivesSubclass reports whether the callable's signature has a subclass of
// a hidden class, through which the public members of that class can be used.
func (l *linker) receivesSubclass(from, class *code.Entity) bool {
	return slices.ContainsFunc(append(l.ParamTypes(from), l.Types(from)...), func(t *code.Entity) bool {
		return t != class && l.inherits(t, class)
	})
}

// canReach reports whether the build of one file can see the classes of another.
func (l *linker) canReach(from, to *code.File) bool {
	return l.reachable.Get([2]*code.File{from, to}, func() bool {
		return from == to || (to.Package != "" || from.Package == "") && l.distance(from.Path, to.Path) < outOfReach && !l.isShadowed(from, to)
	})
}

// isShadowed reports whether the name of a file's class means a twin in another
// source root.
func (l *linker) isShadowed(from, file *code.File) bool {
	meant := l.topLevel(from, file.Package, file.Module().Name)
	return meant != nil && meant.File.Path != file.Path
}
