package rust

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

func (l *linker) Unresolved(callables ...*code.Entity) []lang.Unknown {
	return resolve.Unresolved(l.Workspace, callables, func(from *code.Entity, ref code.Ref) lang.Unknown {
		// Of twins, such code means the one that names don't resolve to.
		unknown := l.judge(from, ref)
		unknown.Certain = unknown.Certain && (!from.Is(code.Unusual) || from.Is(code.Test)) && !l.hasTwin(from.Module())
		return unknown
	})
}

func (l *linker) judge(from *code.Entity, ref code.Ref) lang.Unknown {
	switch expr := from.File.Exprs[ref.Expr]; expr.Op {
	case resolve.OpGlobal:
		module, space := resolve.Place(from.File, expr)
		if macro := l.Lookup(module, expr.Name, space).Entity; macro != nil && macro.Is(flagMacro) {
			return l.judgeExpansion(module, macro)
		}
		return l.judgeName(module, expr.Name, space)
	case resolve.OpMember:
		return l.judgeMember(from, expr)
	case opFirst:
		// A glob in the body may have the name.
		if last := expr.Args[len(expr.Args)-1]; l.target(from.File, expr) == nil {
			return lang.Unknown{Name: l.judge(from, code.Ref{Expr: last}).Name}
		}
	case opField:
		if made := l.made(from.File, expr.Args[0]); made != nil && made.Child(expr.Name) == nil && made.Kind != code.Type {
			return lang.Unknown{Name: made.Name + "." + expr.Name, Certain: !l.hasTwin(made)}
		}
	}
	return lang.Unknown{}
}

// judgeExpansion returns a name that a macro's rules take for granted, and that the module which calls it lacks.
func (l *linker) judgeExpansion(module, macro *code.Entity) lang.Unknown {
	for _, ref := range macro.Refs {
		expr := macro.File.Exprs[ref.Expr]
		if expr.Op == resolve.OpGlobal && len(l.Targets(macro.File, expr)) > 0 && l.judgeName(module, expr.Name, resolve.Space(expr.N)).Name != "" {
			return lang.Unknown{Name: expr.Name}
		}
	}
	return lang.Unknown{}
}

func (l *linker) judgeName(module *code.Entity, name string, space resolve.Space) (unknown lang.Unknown) {
	_, isCrate := l.crateNamed(module, name)
	if l.Lookup(module, name, space).Entity != nil || (isCrate || isStandardCrate(name)) && space == types {
		return unknown
	}
	// Of twins, it is enough that one works.
	for _, imported := range module.File.Imports {
		if imported.Local == name && imported.Scope == module.LocalName() {
			if unknown = l.JudgeImport(module.File, imported); unknown.Name == "" {
				return unknown
			}
		}
	}
	isBuiltin := isInPrelude
	if space == macros {
		isBuiltin = isStandardMacro
	}
	if bound, isCertain := l.binds(module, name, map[*code.Entity]bool{}); unknown.Name == "" && !bound && isBuiltin(name) {
		if needsAlloc(name) && l.rootOf(module).Is(flagNoStd) {
			return lang.Unknown{Name: name, IsGlobal: true}
		}
	} else if unknown.Name == "" && !bound {
		// Any "#[macro_use] extern crate" may give a macro.
		mayBeOuter := space == macros || space == types && !resolve.IsCapitalised(name) && l.mayBeCrate(module, name)
		isOuterGlob := func(imported code.Import) bool { return imported.Name == "*" && l.isLibrary(module, imported.Module) }
		isLikely := !mayBeOuter && !slices.ContainsFunc(l.importsInSight(module), isOuterGlob)
		// The grammar takes a constant among type arguments for a type, and an attribute may make a type of a function.
		if other := l.Lookup(module, name, values).Entity; space == types && other != nil && (other.Is(flagOpen) || other.Kind == code.Variable) {
			return unknown
		}
		return lang.Unknown{Name: name, Certain: isLikely && isCertain && !mayBeDerived(module, name), IsLikely: isLikely}
	}
	return unknown
}

// mayBeDerived reports whether one of the file's derives may add a type of that name, or of any if it is empty. Most are named after
// the derive's own type or one of its variants, as OrderBuilder is.
func mayBeDerived(module *code.Entity, name string) bool {
	return slices.ContainsFunc(module.File.Entities, func(e *code.Entity) bool {
		return (e.Kind == code.Class && e.Is(flagOpen) || isVariant(e) && e.Enclosing().Is(flagOpen)) && (name == "" || strings.Contains(name, e.Name))
	})
}

// binds reports whether a module or one of its globs has the name; and if not, whether it can't come by it unseen.
func (l *linker) binds(module *code.Entity, name string, seen map[*code.Entity]bool) (bound, isCertain bool) {
	isOutermost := len(seen) == 0
	seen[module], isCertain = true, len(module.File.Errors) == 0 && !module.Is(flagOpen)
	isCertain = isCertain && (isOutermost || !mayBeDerived(module, name))
	if module.Is(flagOpen) && module.RefersTo(name) {
		return true, false // A macro's arguments have the name, and likely define it.
	}
	for _, imported := range module.File.Imports {
		if imported.Scope != module.LocalName() {
			continue
		} else if imported.Local == name {
			return true, false
		}
		if imported.Name != "*" {
			continue
		}
		// A private glob passes its names only to the modules below, which reach it by "super".
		if from := l.Imported(module.File, imported).Entity; from == nil {
			isCertain = false
		} else if !seen[from] && from.IsModule() && (isOutermost || imported.Flags&resolve.ImportIsPrivate == 0 || l.isInside(module, from)) {
			hasIt, isSure := l.binds(from, name, seen)
			if isCertain = isCertain && isSure; hasIt && l.Lookup(module, name, 0).External {
				return true, false
			}
		}
	}
	return false, isCertain
}

func (l *linker) JudgeImport(file *code.File, imported code.Import) lang.Unknown {
	module, unknown := file.ModuleOf(imported), lang.Unknown{Name: cmp.Or(imported.Local, imported.Module)}
	names := strings.Split(joined(imported.Module, imported.Name), "::")
	_, isCrate := l.crateNamed(module, names[0])
	if !l.hasStandardCrate(module, imported) {
		return unknown
	}
	if imported.Flags&importModule != 0 || names[0] == "" || isStandardCrate(names[0]) || l.Imported(file, imported).Entity != nil {
		return lang.Unknown{}
	}
	if isCrate && !l.packageOf(module).isForAll(names[0]) && !l.isTestCode(module) && imported.Flags&importForTests == 0 &&
		strings.Contains("/"+l.rootOf(module).File.Path, "/src/") {
		return unknown
	}
	at := l.walk(module, names[0]).Entity
	if bound, isCertain := l.binds(module, names[0], map[*code.Entity]bool{}); at == nil && !isCrate && (!bound || imported.Local == names[0]) && !isInPrelude(names[0]) {
		// A dependency's library may be named unlike its package, so only a guess at a missing one is possible.
		unknown.Module, unknown.Certain = imported.Module, isCertain && resolve.IsCapitalised(names[0])
		return unknown
	}
	for i := 1; i < len(names) && at != nil && names[i] != "*"; i++ {
		next := l.walk(module, strings.Join(names[:i+1], "::")).Entity
		if lacks, isCertain := l.lacks(at, names[i]); next == nil && lacks {
			if unknown.Certain = isCertain; i < len(names)-1 {
				unknown.Module = imported.Module
			}
			return unknown
		}
		at = next
	}
	return lang.Unknown{}
}

// hasStandardCrate is false for an import from alloc in a crate that doesn't declare it, and for a file's only one from std in a crate that does without.
func (l *linker) hasStandardCrate(module *code.Entity, imported code.Import) bool {
	switch root := l.rootOf(module); firstName(imported.Module) {
	case "alloc":
		return root.Is(flagNoStd) || slices.ContainsFunc(root.File.Imports, func(other code.Import) bool { return other.Local == "alloc" })
	case "std":
		isOther := func(other code.Import) bool { return other.Local != imported.Local && firstName(other.Module) == "std" }
		return !root.Is(flagNoStd) || imported.Flags&importConditional != 0 || l.isTestCode(module) || slices.ContainsFunc(module.File.Imports, isOther)
	}
	return true
}

// lacks reports whether a module or an enum has nothing of that name to import.
func (l *linker) lacks(holder *code.Entity, name string) (lacks, isCertain bool) {
	if !holder.IsModule() {
		return holder.Kind == code.Class && holder.Child(name) == nil, !l.hasTwin(holder)
	}
	bound, isCertain := l.binds(holder, name, map[*code.Entity]bool{})
	// An attribute makes a procedural macro of a function, under a name of its own.
	return !bound && l.Lookup(holder, name, 0).Entity == nil, isCertain && !mayBeDerived(holder, "") && !l.packageOf(holder).Lib.IsMacros && !l.hasTwin(holder)
}

// hasTwin reports whether another configuration may have another definition in the place of this one.
func (l *linker) hasTwin(e *code.Entity) bool {
	if e.IsModule() {
		m := l.mountOf(e)
		if e.Index != 0 && slices.ContainsFunc(e.File.Namesakes(e), func(other *code.Entity) bool { return other != e && other.Is(code.Inline) }) {
			return true
		}
		return m.parent != nil && len(slices.DeleteFunc(slices.Clone(m.parent.File.Imports), func(i code.Import) bool { return i.Local != m.name })) > 1
	}
	return slices.ContainsFunc(l.declared(e.Name), func(other *code.Entity) bool {
		return other != e && other.Kind == e.Kind && l.rootOf(other) == l.rootOf(e) && l.ancestor(other, 1) == l.ancestor(e, 1)
	})
}

func (l *linker) judgeMember(from *code.Entity, expr code.Expr) lang.Unknown {
	file, objects := from.File, l.Eval(from.File, expr.Args[0])
	if found := cmp.Or(l.Targets(file, expr)...); found != nil {
		if trait := l.traitBehind(found); trait != nil && found.Kind == code.Method && !l.hasTrait(from, trait, objects) {
			return lang.Unknown{Name: trait.Name}
		}
		return lang.Unknown{}
	}
	if len(objects) != 1 || objects[0].Entity == nil {
		return lang.Unknown{}
	}
	holder := objects[0].Entity
	unknown := lang.Unknown{Name: cmp.Or(l.nameOf(holder), "crate") + "." + expr.Name}
	if holder.IsModule() {
		// A module named str leaves the type its members.
		if lacks, isCertain := l.lacks(holder, expr.Name); lacks && !isInPrelude(holder.Name) {
			return lang.Unknown{Name: unknown.Name, Certain: isCertain}
		}
	} else if holder.Kind == code.Class && l.isExact(file, expr.Args[0], 0) && l.behind(objects[0]) == nil && l.Member(holder, "deref") == nil {
		isField := resolve.Space(expr.N) == fields
		if unknown.Certain = !l.hasTwin(holder) && (isField || l.isClosed(holder, from)); isField || !isLibraryMember(expr.Name) || expr.Name == "new" {
			return unknown
		}
	}
	return lang.Unknown{}
}

// hasTrait reports whether code can call the trait's methods on the objects. A trait object and a bounded parameter bring their own.
func (l *linker) hasTrait(from, trait *code.Entity, objects []resolve.Value) bool {
	return len(objects) == 0 && !slices.ContainsFunc(l.implementations(trait), l.isForOthers) ||
		slices.ContainsFunc(objects, func(v resolve.Value) bool { return v.Entity != nil && v.Entity.Is(flagTrait) }) ||
		l.isNamed(from.Module(), trait) || from.File.IsUnchecked(trait.Name) || from.Index != 0 && l.traitBehind(from) == trait ||
		slices.ContainsFunc(from.File.Imports, func(imported code.Import) bool { return imported.Name == trait.Name && imported.Local != trait.Name })
}

// isExact reports whether an expression's type is written out, with no library's wrapper that could have members of its own.
func (l *linker) isExact(file *code.File, id code.ExprID, depth int) bool {
	const deepest = 8
	switch expr := file.Exprs[id]; {
	case depth > deepest:
	case expr.Op == opType:
		named := cmp.Or(l.Targets(file, file.Exprs[expr.Args[0]])...)
		return named != nil && named.Kind == code.Class
	case expr.Op == resolve.OpCall:
		return l.isExact(file, expr.Args[0], depth+1)
	case expr.Op == resolve.OpMember || expr.Op == resolve.OpGlobal:
		named := cmp.Or(l.Targets(file, expr)...)
		// A macro such as thread_local! gives a static another type than the written one.
		return named != nil && named.Kind != code.Variable && !strings.Contains(named.Signature, "async ") && l.isExact(named.File, named.Type, depth+1) &&
			(expr.Op == resolve.OpGlobal || l.isExact(file, expr.Args[0], depth+1))
	}
	return false
}

// isClosed reports whether a type has no methods but the written ones and the standard library's: no macro
// gives it any, it implements no other library's trait, and the file imports none that could serve any type.
func (l *linker) isClosed(class, from *code.Entity) bool {
	file := from.File
	isOpen := func(block *code.Entity) bool {
		isForeign := block.Bases != nil && len(l.traitsOf(block)) == 0
		return block.Is(flagOpen) || isForeign && !isInPrelude(block.File.Exprs[block.Bases[0]].Name) && wellKnownImport(block.File.Exprs[block.Bases[0]].Name, "") == ""
	}
	inMacro := func(other string) bool {
		return l.moduleAt(other).Is(flagOpen) && l.moduleAt(other).RefersTo(class.Name)
	}
	isStray := func(e *code.Entity) bool { return e.Is(code.Extension) && l.extended(e) == nil }
	return !class.Is(flagOpen) && !slices.ContainsFunc(l.declared(class.Name), isStray) && !class.Module().Is(flagOpen) && !slices.ContainsFunc(l.blocksOf(class), isOpen) &&
		!slices.ContainsFunc(l.Mentioning(class.Name), inMacro) && !slices.ContainsFunc(l.importsInSight(from.Module()), func(imported code.Import) bool {
		// What another module imports or passes on is never marked as unused.
		mayBeTrait := imported.Name == "*" || imported.Unused || !slices.Contains(file.Imports, imported)
		return mayBeTrait && !isStandardCrate(firstName(imported.Module)) && l.isLibrary(file.Module(), imported.Module)
	})
}
