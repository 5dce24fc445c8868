package java

import (
	"iter"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

func (t *typ) simpleName() string {
	if t == nil {
		return ""
	}
	return t.name[strings.LastIndexByte(t.name, '.')+1:]
}

// className resolves the name of a class, with the hierarchies of that round.
func (l *linker) className(file *code.File, id code.ExprID, round int) *typ {
	switch e := file.Exprs[id]; e.Op {
	case opGeneric:
		return l.className(file, e.Args[0], round)
	case opTypeName:
		return l.typeInScope(file, e.Args[0], e.Name, round)
	case opTypeMember:
		return l.typeWithin(file, l.className(file, e.Args[0], round), e.Name, round)
	}
	return nil
}

// scopes yields the types whose members are in scope, from the innermost out.
func (l *linker) scopes(file *code.File, scope code.ExprID) iter.Seq[*typ] {
	return func(yield func(*typ) bool) {
		for ; file.Exprs[scope].Op == opLocalClass; scope = file.Exprs[scope].Args[0] {
			if !yield(l.typeOf(file, scope)) {
				return
			}
		}
		for class := file.Entities[file.Exprs[scope].N]; class != nil; class = class.Enclosing() {
			if !yield(l.thisType(class)) {
				return
			}
		}
	}
}

func (l *linker) thisType(class *code.Entity) *typ {
	if class.Extra == 0 {
		return classType(class)
	}
	return classType(class).with(l.typesOf(class.File, class.File.Exprs[class.Extra].Args)...)
}

// typeInScope resolves a simple name. One that is no type is taken for a package.
func (l *linker) typeInScope(file *code.File, scope code.ExprID, name string, round int) *typ {
	for ; file.Exprs[scope].Op == opLocalClass; scope = file.Exprs[scope].Args[0] {
		for _, base := range l.typeOf(file, scope).classes() {
			if found := l.member(base.class, name, code.Kind.IsType, round); found != nil {
				return classType(found)
			}
		}
	}
	for class := file.Entities[file.Exprs[scope].N]; class != nil; class = class.Enclosing() {
		if found := l.member(class, name, code.Kind.IsType, round); found != nil {
			return classType(found)
		}
	}
	return l.typeInFile(file, name, round)
}

type nameKey struct {
	file  *code.File
	name  string
	round int
}

// typeInFile resolves a name that no class in the file declares or inherits.
func (l *linker) typeInFile(file *code.File, name string, round int) *typ {
	return l.names.Get(nameKey{file, name, round}, func() *typ { return l.importedType(file, name, round) })
}

func (l *linker) importedType(file *code.File, name string, round int) *typ {
	if isOutline(file.Module()) {
		return jdkType(jdkPackage(name), name)
	}
	for _, imported := range file.Imports {
		if imported.Local != name {
			continue
		}
		if t := l.typeWithin(file, l.qualified(file, imported.Module, round), name, round); t.is(declared) {
			return t
		}
		if imported.Flags&importStatic == 0 || resolve.IsCapitalised(name) && strings.ToUpper(name) != name {
			return &typ{form: foreign, name: name}
		}
	}
	if class := l.topLevel(file, file.Package, name); class != nil {
		return classType(class)
	}
	for _, imported := range file.Imports {
		if imported.Name != "*" {
			continue
		}
		t := l.typeWithin(file, l.qualified(file, imported.Module, round), name, round)
		if t.is(declared) && isVisible(t.class, file) || t.is(foreign) && jdkPackage(name) == imported.Module {
			return t
		}
	}
	if pkg := jdkPackage(name); pkg == "java.lang" || pkg != "" && importsModuleOf(file, pkg) {
		return jdkType(pkg, name)
	}
	if class := l.auxiliary(file, name); class != nil {
		return classType(class)
	}
	return &typ{form: namespace, name: name}
}

var otherModules = map[string]string{"java.sql": "java.sql", "java.util.logging": "java.logging", "java.net.http": "java.net.http"}

// importsModuleOf reports whether the file imports the JDK's module that has the package.
// A file whose methods stand outside any class imports java.base without saying so.
func importsModuleOf(file *code.File, pkg string) bool {
	module := "java.base"
	for prefix, other := range otherModules {
		if strings.HasPrefix(pkg, prefix) {
			module = other
		}
	}
	isLoose := func(e *code.Entity) bool { return e.Kind.Callable() }
	isCompact := len(file.Errors) == 0 && slices.ContainsFunc(file.Module().Children(), isLoose)
	return isCompact && module == "java.base" || slices.ContainsFunc(file.Imports, func(i code.Import) bool {
		return i.Flags&importModule != 0 && (i.Module == module || i.Module == "java.se")
	})
}

// qualified resolves a dotted name that starts with a package.
func (l *linker) qualified(file *code.File, dotted string, round int) *typ {
	dot := strings.LastIndexByte(dotted, '.')
	if dot < 0 {
		return &typ{form: namespace, name: dotted}
	}
	return l.names.Get(nameKey{file, dotted, round}, func() *typ {
		return l.typeWithin(file, l.qualified(file, dotted[:dot], round), dotted[dot+1:], round)
	})
}

// typeWithin resolves a name in a package or among a class's member types.
func (l *linker) typeWithin(file *code.File, outer *typ, name string, round int) *typ {
	if outer.is(namespace) {
		if class := l.topLevel(file, outer.name, name); class != nil {
			return classType(class)
		}
		if jdkPackage(name) == outer.name {
			return jdkType(outer.name, name)
		}
		return &typ{form: namespace, name: outer.name + "." + name}
	}
	for _, class := range outer.classes() {
		if found := l.member(class.class, name, code.Kind.IsType, round); found != nil {
			return classType(found)
		}
	}
	return nil
}

// staticImports returns the classes from which the file may import the name:
// first those that it names it in, then those that it opens with a wildcard.
func (l *linker) staticImports(file *code.File, name string) (classes []*typ) {
	for _, wanted := range []string{name, "*"} {
		for _, imported := range file.Imports {
			if imported.Flags&importStatic != 0 && imported.Name == wanted {
				classes = append(classes, l.qualified(file, imported.Module, finalRound))
			}
		}
	}
	return classes
}

// name resolves a simple name in an expression, where a field hides a type.
func (l *linker) name(file *code.File, scope code.ExprID, name string) meaning {
	for class := range l.scopes(file, scope) {
		if found := l.field(file, class, name); found.entity != nil {
			return found
		}
	}
	for _, class := range l.staticImports(file, name) {
		if found := l.field(file, class, name); found.entity != nil && found.entity.Is(code.Static) {
			return found
		}
	}
	return typeMeaning(l.typeInScope(file, scope, name, finalRound))
}

// selection resolves object.name.
func (l *linker) selection(file *code.File, object meaning, name string) meaning {
	if object.typ.is(array) {
		return meaning{typ: primitiveType("int")}
	}
	if found := l.field(file, object.typ, name); found.entity != nil || !object.isType {
		return found
	}
	return typeMeaning(l.typeWithin(file, object.typ, name, finalRound))
}

// methodsInScope returns the methods that an unqualified call can mean: those
// of the innermost class that has any with the name, else the imported ones.
func (l *linker) methodsInScope(file *code.File, scope code.ExprID, name string) []method {
	for class := range l.scopes(file, scope) {
		if methods := l.methods(file, class, name); len(methods) > 0 {
			return methods
		}
	}
	var methods []method
	for _, class := range l.staticImports(file, name) {
		methods = append(methods, l.methods(file, class, name)...)
	}
	return slices.DeleteFunc(methods, func(m method) bool { return !m.Is(code.Static) })
}
