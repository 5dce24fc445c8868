package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

// takesFixtures reports whether pytest fills the function's parameters with the fixtures of their names.
func takesFixtures(function *code.Entity) bool {
	return function.Is(flagFixture) || strings.HasPrefix(function.Name, "test") && isTest(function.File.Path)
}

// fixtureOf finds an opFixture as pytest does: in the class, the module, and each conftest.py above
// it. A fixture that overrides another gets that one. Failing those, a plug-in's is taken if it is the only one.
func (l *linker) fixtureOf(file *code.File, expr code.Expr) *code.Entity {
	if expr.Op != opFixture {
		return nil
	}
	asker := file.Entities[expr.N]
	isFixture := func(e *code.Entity) bool { return e != nil && e != asker && e.Kind.Callable() && e.Is(flagFixture) }
	if class := asker.Enclosing(); class.Kind == code.Class && isFixture(l.Member(class, expr.Name)) {
		return l.Member(class, expr.Name)
	}
	for module, dir := file, file.Path; ; {
		if module != nil && isFixture(l.Global(module, expr.Name).Entity) {
			return l.Global(module, expr.Name).Entity
		}
		if dir == "." {
			break
		}
		dir = path.Dir(dir)
		module = l.File(path.Join(dir, conftest))
	}
	found := l.plugins.Get(expr.Name, func() (found []*code.Entity) {
		for _, filePath := range l.Declaring(expr.Name) {
			if base := path.Base(filePath); base != conftest && !strings.HasPrefix(base, "test_") &&
				(isTest(filePath) || strings.Contains(filePath, "fixture")) {
				found = append(found, l.File(filePath).Module().Child(expr.Name))
			}
		}
		return found
	})
	if found = slices.DeleteFunc(slices.Clone(found), func(e *code.Entity) bool { return !isFixture(e) }); len(found) == 1 {
		return found[0]
	}
	return nil
}
