package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

func (l *linker) Unresolved(callables ...*code.Entity) []lang.Unknown {
	return resolve.Unresolved(l.Workspace, callables, l.judge)
}

func (l *linker) judge(from *code.Entity, ref code.Ref) lang.Unknown {
	file, expr := from.File, from.File.Exprs[ref.Expr]
	switch {
	// The interpreter and tools supply names such as __class__, and gettext installs _.
	case ref.Relation == code.Defines || nameFlags(expr.Name) == code.Implicit || expr.Name == "_":
	case expr.Op == resolve.OpGlobal:
		// A method's defaults and annotations are read in the body of its class.
		if ref.Relation != code.Declares || from.Enclosing().Child(expr.Name) == nil {
			return l.judgeGlobal(file, expr.Name)
		}
	case expr.Op == resolve.OpModule:
		return l.JudgeImport(file, code.Import{Module: expr.Name, Local: expr.Name})
	case expr.Op == resolve.OpMember && expr.N == 1:
		return l.JudgeImport(file, code.Import{Module: file.Exprs[expr.Args[0]].Name, Name: expr.Name, Local: expr.Name})
	case expr.Op == resolve.OpMember && ref.Relation != code.Declares:
		return l.judgeMember(from, expr)
	}
	return lang.Unknown{}
}

func (l *linker) judgeGlobal(file *code.File, name string) (unknown lang.Unknown) {
	if file.Module().Child(name) != nil {
		return unknown
	}
	// Of several imports of one name, it is enough that one works.
	for _, imported := range file.Imports {
		if imported.Local == name {
			if unknown = l.JudgeImport(file, imported); unknown.Name == "" {
				return unknown
			}
		}
	}
	if unknown.Name != "" || isBuiltin(name) {
		return unknown
	}
	if bound, certain := l.binds(file, name); !bound {
		return lang.Unknown{Name: name, Certain: certain}
	}
	return unknown
}

// binds reports whether the file, or one that it star-imports, defines or imports
// the name; and if not, whether they can't come by it in another way.
func (l *linker) binds(file *code.File, name string) (bound, certain bool) {
	files, certain := l.Globbed(file)
	for _, f := range files {
		if f.Module().Child(name) != nil || slices.ContainsFunc(f.Imports, func(i code.Import) bool { return i.Local == name }) {
			return true, false
		}
		// A star import of a package also takes the submodules that it has loaded.
		if f != file && l.exists(path.Join(locationOf(f.Path), name)) {
			return true, false
		}
		certain = certain && len(f.Errors) == 0 && !f.IsUnchecked(name) && !editsNamespace(f)
	}
	return false, certain
}

// editsNamespace reports whether a module may get names that no statement binds.
func editsNamespace(file *code.File) bool {
	return file.Module().Child("__getattr__") != nil || file.Module().Child("__path__") != nil ||
		file.Module().RefersTo("locals", "vars", "setattr", "__dict__", "__path__") ||
		slices.ContainsFunc(file.Entities, func(e *code.Entity) bool { return e.RefersTo("globals", "exec", "execfile") }) ||
		slices.ContainsFunc(file.Exprs, func(e code.Expr) bool {
			exportsEnum := e.Name == "global_enum" || e.Name == "_convert_"
			return exportsEnum || e.Op == resolve.OpMember && e.Name == "modules" && file.Exprs[e.Args[0]].Name == "sys"
		})
}

func (l *linker) JudgeImport(file *code.File, imported code.Import) lang.Unknown {
	top, _, _ := strings.Cut(imported.Module, ".")
	if top != "" && !l.isOwnTop(file, top) {
		return lang.Unknown{}
	}
	module, specifier, name := l.ModuleNamed(file, imported.Module), imported.Module, imported.Name
	// A missing module is judged as a member of the nearest package that exists.
	for module.External {
		dots := len(specifier) - len(strings.TrimLeft(specifier, "."))
		if dots == len(specifier) {
			return lang.Unknown{}
		}
		dot := strings.LastIndexByte(specifier, '.')
		specifier, name = specifier[:max(dot, dots)], specifier[dot+1:]
		module = l.ModuleNamed(file, specifier)
	}
	if lacks, certain := l.moduleLacks(module.Entity, module.Location, name); lacks && name != "" && name != "*" {
		unknown := lang.Unknown{Name: cmp.Or(imported.Local, imported.Module), Certain: certain}
		if specifier != imported.Module {
			// A generated package may have nothing but further folders above its modules.
			whole := path.Join(module.Location, strings.ReplaceAll(imported.Module[len(specifier):], ".", "/"))
			unknown.Module, unknown.Certain = imported.Module, certain && !l.hasUnreadModule(whole) && !l.hasUnreadModule(path.Join(whole, imported.Name))
		}
		return unknown
	}
	return lang.Unknown{}
}

// isOwnTop reports whether an absolute import surely starts in the repository.
// In a package, "import celery" means the library and not the celery.py beside it.
func (l *linker) isOwnTop(file *code.File, top string) bool {
	location := l.locate(file, top)
	return location != "" && l.fileAt(location) != "" && (location == "." || !l.isPackage(path.Dir(location)))
}

func (l *linker) moduleLacks(module *code.Entity, location, name string) (lacks, certain bool) {
	if l.exists(path.Join(location, name)) || nameFlags(name) == code.Implicit {
		return false, false
	}
	// Compiled and generated modules, such as _speedups and _version, have no source to be found.
	mayBeBuilt := (module == nil || l.isPackage(location)) && (strings.HasPrefix(name, "_") || strings.Contains(name, "_pb2"))
	mayBeBuilt = mayBeBuilt || l.hasUnreadModule(path.Join(location, name))
	if module == nil {
		return true, !mayBeBuilt && !l.hasUnreadModule(location)
	}
	bound, certain := l.binds(module.File, name)
	return !bound, certain && !mayBeBuilt
}

// hasUnreadModule reports whether a module or a package that the index lacks, ignored or compiled, may be at the location.
func (l *linker) hasUnreadModule(location string) bool {
	return l.HasUnreadModule(location, func(base string) bool { return isModuleExtension(path.Ext(base)) })
}

var isModuleExtension = resolve.Words(".py .pyi .pyx .so .pyd")

// judgeMember judges the members of modules, of self, of classes and of an instance as it is made. The type that is
// inferred for anything else may be a base of the real one.
func (l *linker) judgeMember(from *code.Entity, expr code.Expr) lang.Unknown {
	file, objects := from.File, l.Eval(from.File, expr.Args[0])
	named, isNew := expr.Args[0], l.isInstantiation(file, expr.Args[0])
	if isNew {
		named = file.Exprs[named].Args[0]
	}
	if len(objects) != 1 || objects[0].Entity == nil || !l.isNamedDirectly(file, named) {
		return lang.Unknown{}
	}
	var lacks, certain bool
	switch object := objects[0]; {
	case object.Kind == resolve.Module:
		lacks, certain = l.moduleLacks(object.Entity, object.Location, expr.Name)
	case object.Kind == resolve.Class || object.IsSelf || isNew:
		lacks = l.Member(object.Entity, expr.Name) == nil && l.isClosed(object.Entity) && expr.Name != "mro" && expr.Name != "register"
		// A subclass may declare what its base's methods use.
		lacks = lacks && (!object.IsSelf || len(l.Declaring(expr.Name)) == 0)
		certain = lacks && (!object.IsSelf || !l.mayBeMixin(object.Entity, from))
	}
	if !lacks {
		return lang.Unknown{}
	}
	// A test may put a mock in the place of a module or a class, or show that an instance lacks a member.
	patches := isTest(file.Path) && slices.ContainsFunc(file.Exprs, func(e code.Expr) bool {
		return strings.HasSuffix(e.Name, "patch") || isNew && e.Name == "AttributeError"
	})
	isReplaced := func() bool { return resolve.IsAssigned(l.Workspace, file, file.Exprs[named].Name) }
	certain = certain && !patches && (objects[0].IsSelf || !isReplaced()) && !resolve.IsAssigned(l.Workspace, from.File, expr.Name)
	return lang.Unknown{Name: objects[0].Entity.Name + "." + expr.Name, Certain: certain}
}

// isInstantiation reports whether the expression is a call such as Cart(), which gives just that class. cls() may
// give a subclass, and __new__ anything. A local that holds the result is another expression, since it may be rebound.
func (l *linker) isInstantiation(file *code.File, id code.ExprID) bool {
	if file.Exprs[id].Op != resolve.OpCall {
		return false
	}
	callees := l.Eval(file, file.Exprs[id].Args[0])
	if len(callees) != 1 || callees[0].Kind != resolve.Class || callees[0].IsSelf {
		return false
	}
	becomesAnother := func(e *code.Entity) bool { return e.Child("__new__") != nil || e.Child("__class__") != nil }
	return !slices.ContainsFunc(l.Lineage(callees[0].Entity), becomesAnother)
}

// isNamedDirectly reports whether the expression is self, cls, or the dotted name of
// one of the repository's modules or classes, as against a variable that holds one.
func (l *linker) isNamedDirectly(file *code.File, id code.ExprID) bool {
	switch expr := file.Exprs[id]; expr.Op {
	case resolve.OpSelf, resolve.OpClass:
		return true
	case resolve.OpModule:
		top, _, _ := strings.Cut(expr.Name, ".")
		return top == "" || l.isOwnTop(file, top)
	case resolve.OpMember:
		objects := l.Eval(file, expr.Args[0])
		if len(objects) != 1 || objects[0].Kind != resolve.Module || !l.isNamedDirectly(file, expr.Args[0]) {
			return false
		}
		return isDefinition(l.Within(resolve.Symbol{Entity: objects[0].Entity, Location: objects[0].Location}, expr.Name, 0))
	case resolve.OpGlobal:
		return isDefinition(l.Global(file, expr.Name)) && !slices.ContainsFunc(file.Imports, func(i code.Import) bool {
			top, _, _ := strings.Cut(i.Module, ".")
			return i.Local == expr.Name && top != "" && !l.isOwnTop(file, top)
		})
	}
	return false
}

func isDefinition(s resolve.Symbol) bool { return s.Entity == nil || !s.Entity.Kind.IsValue() }

// mayBeMixin reports whether the class may be meant for use with a library's, whose
// members self then has. Such a class is named for its role. Or it has no constructor,
// and is a base of another class or has other methods that use members which it lacks.
func (l *linker) mayBeMixin(class, from *code.Entity) bool {
	if strings.Contains(strings.ToLower(class.Name), "mixin") {
		return true
	}
	usesMissing := func(method *code.Entity) bool {
		return method != from && slices.ContainsFunc(method.Refs, func(ref code.Ref) bool {
			expr := method.File.Exprs[ref.Expr]
			return expr.Op == resolve.OpMember && method.File.Exprs[expr.Args[0]].Op == resolve.OpSelf && l.Member(class, expr.Name) == nil
		})
	}
	return l.Member(class, "__init__") == nil && (slices.ContainsFunc(class.Children(), usesMissing) || l.isMixedIn(class))
}

// isMixedIn reports whether a class of that name stands beside another among some class's bases.
func (l *linker) isMixedIn(class *code.Entity) bool {
	for _, filePath := range l.Paths {
		file := l.File(filePath)
		isNamed := func(base code.ExprID) bool { return file.Exprs[base].Name == class.Name }
		mixes := func(e *code.Entity) bool { return len(e.Bases) > 1 && slices.ContainsFunc(e.Bases, isNamed) }
		if file != nil && slices.ContainsFunc(file.Entities, mixes) {
			return true
		}
	}
	return false
}

// isClosed reports whether every member of the class is declared in the repository.
func (l *linker) isClosed(class *code.Entity) bool {
	reflects := func(e *code.Entity) bool { return e.RefersTo("setattr", "__setattr__", "__dict__", "vars", "locals") }
	for _, ancestor := range l.Lineage(class) {
		if ancestor.Is(flagOpen) || len(ancestor.File.Errors) > 0 || reflects(ancestor) || slices.ContainsFunc(ancestor.Children(), reflects) {
			return false
		}
		for _, hook := range []string{"__getattr__", "__getattribute__", "__slots__", "__metaclass__"} {
			if ancestor.Child(hook) != nil {
				return false
			}
		}
		for _, id := range ancestor.Bases {
			name, bases := ancestor.File.Exprs[id].Name, l.Eval(ancestor.File, id)
			if (len(bases) != 1 || bases[0].Kind != resolve.Class || !l.isNamedDirectly(ancestor.File, id)) && name != "object" && name != "ABC" {
				return false
			}
		}
	}
	return true
}
