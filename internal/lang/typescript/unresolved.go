package typescript

import (
	"cmp"
	_ "embed"
	"iter"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// globalNames lists the values and types that the language, browsers, workers, Node,
// test runners and jQuery supply, going by TypeScript 5.9 and the package "globals".
//
//go:embed globals.txt
var globalNames string

var isGlobalName = resolve.Words(globalNames)

// noteUnchecked finds what in a file's text makes a missing name no fault.
func (x *extractor) noteUnchecked() {
	for rest := range after(x.text, "typeof ") {
		x.Uncheck(rest[:lang.SkipWord(rest, 0)])
	}
	uncheckWords := func(text string) {
		for word := range strings.FieldsFuncSeq(text, lang.IsSeparator) {
			x.Uncheck(word)
		}
	}
	for rest := range after(x.text, "/* global") {
		names, _, _ := strings.Cut(rest[:min(len(rest), 1000)], "*/")
		uncheckWords(names)
	}
	for rest := range after(x.text, "@ts-") {
		if strings.HasPrefix(rest, "nocheck") {
			x.Uncheck("*")
		} else if lines := strings.SplitN(rest[:min(len(rest), 1000)], "\n", 3); len(lines) > 1 {
			uncheckWords(lines[1])
		}
	}
	if !x.javaScript {
		return
	}
	// As in Object.assign(exports, more) and exports[name] = value.
	for rest := range after(x.text, "exports") {
		if next := rest[skipSpace(rest, 0):]; !strings.HasPrefix(next, ".") && !strings.HasPrefix(next, "=") {
			x.File.Module().Flags |= flagOpenExports
		}
	}
	if containsAny(x.text, "this[", "(this,", ".prototype", "new Proxy(") {
		x.File.Module().Flags |= flagOpenClasses
	}
}

// after yields the rest of the text after each occurrence of the mark.
func after(text, mark string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, rest, found := strings.Cut(text, mark); found && yield(rest); {
			_, rest, found = strings.Cut(rest, mark)
		}
	}
}

func (l *linker) Unresolved(callables ...*code.Entity) []lang.Unknown {
	return resolve.Unresolved(l.Workspace, callables, l.judge, opTypeName, opTypeMember)
}

func (l *linker) judge(from *code.Entity, ref code.Ref) (unknown lang.Unknown) {
	l.newQuestion()
	switch p := (place{file: from.File, expr: ref.Expr}); p.node().Op {
	case opName:
		return l.judgeName(from, p.node())
	case opMember:
		if ref.Relation != code.Defines || !isUntyped(from.File) {
			return l.judgeMember(from, p)
		}
	// In JavaScript types stand in comments, and need no import.
	case opTypeName:
		if !isUntyped(from.File) {
			unknown = l.judgeName(from, p.node())
			// A type in a signature may be a library's global one. Other signatures aren't searched for it,
			// so it is certainly missing only if the repository declares it somewhere.
			unknown.Certain = unknown.Certain && (ref.Relation != code.Declares || len(l.Declaring(unknown.Name)) > 0)
		}
	case opTypeMember:
		if qualifier := p.arg(0).node(); qualifier.Op == opQualifier && !isUntyped(from.File) {
			unknown = l.judgeName(from, qualifier)
			unknown.Certain = false
		}
	}
	return unknown
}

func (l *linker) judgeName(from *code.Entity, expr *code.Expr) lang.Unknown {
	file, name := from.File, expr.Name
	found, bound := l.lookUpInFile(file.Entities[expr.N], name, asAnything, nil)
	if imported := l.table(file).imports[name]; imported != nil && (!found.exists() || imported.Name == "default") {
		return l.judgeImport(file, imported)
	}
	if bound || isKeyword(name) {
		return lang.Unknown{}
	} else if isPlatformWord(name) || isGlobalName(name) {
		return lang.Unknown{Name: name, IsGlobal: true}
	} else if l.global(name).exists() {
		return lang.Unknown{}
	}
	// A script shares its scope with the page's others, and bundlers define names such as __DEV__.
	mayBeGlobal := isScript(from) || strings.HasPrefix(name, "__") || strings.HasPrefix(name, "$")
	// A component's markup also sees its props, what its setup returns and the components that the application registers.
	mayBeGlobal = mayBeGlobal || from.Is(flagComponent)
	// A name that the repository declares only lacks its import.
	mayBeGlobal = mayBeGlobal || len(l.Declaring(name)) == 0 && l.hasUnreadGlobals(path.Dir(file.Path))
	return lang.Unknown{Name: name, Certain: !mayBeGlobal && !l.autoImports(file) && !resolve.IsAssigned(l.Workspace, file, name)}
}

// isScript reports whether e stands in a file that is no module.
func isScript(e *code.Entity) bool {
	outermost := e.Outermost()
	return outermost.Is(flagGlobal) || outermost.Is(code.Local|code.Anonymous) && isUntyped(e.File) && len(e.File.Imports) == 0
}

// isKeyword knows the words that reach the linker as names where the grammar misreads a type.
var isKeyword = resolve.Words("any bigint boolean never number object string symbol this unknown void")

// JudgeImport passes over what loads whatever it names: an import in a comment, and a require.
func (l *linker) JudgeImport(file *code.File, imported code.Import) lang.Unknown {
	if l.newQuestion(); imported.Module == "" || imported.Flags&(importComment|importRequire) != 0 {
		return lang.Unknown{}
	}
	return l.judgeImport(file, &imported)
}

func (l *linker) judgeImport(file *code.File, imported *code.Import) lang.Unknown {
	module := l.module(file, imported.Module)
	switch {
	case module == nil && imported.Flags&importRequire == 0 && l.leadsNowhere(file, imported.Module):
		return lang.Unknown{Name: cmp.Or(imported.Local, imported.Module), Module: imported.Module, Certain: true}
	case module == nil || imported.Name == "" || imported.Name == "*" || imported.Name == wholeExport:
	// The default import of a CommonJS module is the module, and a declaration file may add types to it.
	case isJavaScript(module.Path) && (imported.Name == "default" || !isUntyped(file)):
	case l.lacksExport(module, imported.Name, maxBases):
		certain := !isJavaScript(module.Path) || !resolve.IsAssigned(l.Workspace, file, imported.Name)
		return lang.Unknown{Name: imported.Local, Certain: certain}
	}
	return lang.Unknown{}
}

// leadsNowhere reports whether a specifier that resolves to no file points among the
// repository's sources. One with an extension may be an asset, a folder without sources
// may be generated, and ./Button may mean Button.ios.tsx.
func (l *linker) leadsNowhere(from *code.File, specifier string) bool {
	folder := path.Dir(from.Path)
	target := path.Join(folder, specifier)
	if options := l.optionsFor(folder); !isRelative(specifier) {
		pattern, star, found := bestPattern(options.paths, specifier)
		if !found || !strings.HasSuffix(pattern, "/*") || len(options.paths[pattern]) != 1 {
			return false
		}
		target = path.Clean(strings.Replace(options.paths[pattern][0], "*", star, 1))
	}
	target = strings.TrimSuffix(target, ".js")
	beside := l.In(path.Dir(target))
	return !strings.ContainsAny(path.Base(target), ".?$+") && len(beside) > 0 && len(l.Under(target)) == 0 &&
		!slices.ContainsFunc(beside, func(other string) bool { return strings.HasPrefix(other, target+".") }) && !l.hasUnreadModule(target)
}

// hasUnreadModule reports whether a file or a folder that the index lacks may be the module at a path with no extension.
func (l *linker) hasUnreadModule(target string) bool {
	return l.HasUnreadModule(target, func(base string) bool { return role(base) == lang.Source || isLoadedExtension(path.Ext(base)) })
}

var isLoadedExtension = resolve.Words(".json .node .wasm")

// hasUnreadGlobals reports whether a declaration file that the index lacks, such as an ignored env.d.ts, lies in the folder or above.
// Next's declares nothing of the project's, nor does one that was compiled from the source beside it.
func (l *linker) hasUnreadGlobals(dir string) bool {
	return l.HasUnread(dir, func(base string) bool {
		return role(base) == lang.Source && isDeclarationFile(base) && base != "next-env.d.ts" && l.fileModule(path.Join(dir, withoutExtension(base))) == ""
	}) || dir != "." && l.hasUnreadGlobals(path.Dir(dir))
}

// lacksExport reports whether all of a module's exports are known, and the name is none of them.
func (l *linker) lacksExport(file *code.File, name string, depth int) bool {
	t := l.table(file)
	isExported := func(e *code.Entity) bool { return e.Is(flagExported) }
	switch {
	case depth == 0 || len(file.Errors) > 0 || isDeclarationFile(file.Path) || file.Module().Is(flagOpenExports),
		t.exports[wholeExport] != nil || t.exports[name] != nil || slices.ContainsFunc(l.inside(file.Module(), name), isExported),
		len(t.exports) == 0 && len(t.stars) == 0 && !slices.ContainsFunc(file.Entities, isExported):
		return false
	}
	return !slices.ContainsFunc(t.stars, func(star *code.Import) bool {
		module := l.module(file, star.Module)
		// Halving the depth ends the search soon when modules export each other.
		return module == nil || !l.lacksExport(module, name, depth/2)
	})
}

// judgeMember judges the members of `this`, and of what is named as a module or a type.
// Inference is partial, so it may give anything else less than its real type.
func (l *linker) judgeMember(from *code.Entity, p place) lang.Unknown {
	object, name := p.arg(0), p.node().Name
	switch op := object.node().Op; op {
	case opThis, opModule:
	case opName, opTypeName:
		named := l.symbolAt(p.file, object.expr, asAnything)
		// A module is no type, so after `import * as Request` that type is still the platform's.
		if len(named.entities) == 0 && (named.module == nil || op == opTypeName) ||
			slices.ContainsFunc(named.entities, func(e *code.Entity) bool { return !e.Kind.IsType() || e.Is(flagAlias) }) {
			return lang.Unknown{}
		}
	default:
		return lang.Unknown{}
	}
	t := l.typeAt(object)
	if t == nil || isInheritedByAll(name) || l.member(t, name).exists || l.member(t, indexMember).exists {
		return lang.Unknown{}
	}
	switch {
	// A module's own members aren't judged: `this` in its functions is whatever the caller binds.
	case t.is(moduleType) && t.file != p.file && l.lacksExport(t.file, name, maxBases):
		certain := !isUntyped(t.file) || !resolve.IsAssigned(l.Workspace, from.File, name)
		return lang.Unknown{Name: t.file.Module().Name + "." + name, Certain: certain}
	case (t.is(instance) || t.is(static)) && l.isComplete(t.entity, maxBases):
		isChecked := !isUntyped(p.file) && !isUntyped(t.entity.File) && !t.entity.File.IsUnchecked(name)
		// JavaScript may bind a method to an object of another class, as routers do with their controllers.
		mayBeRebound := !isChecked && object.node().Op == opThis && len(l.Declaring(name)) > 0
		certain := (isChecked || !resolve.IsAssigned(l.Workspace, from.File, name)) && !mayBeRebound && !l.subtypeDeclares(t.entity, name)
		return lang.Unknown{Name: t.entity.Name + "." + name, Certain: certain}
	}
	return lang.Unknown{}
}

var isInheritedByAll = resolve.Words(`__proto__ apply bind call constructor default hasOwnProperty isPrototypeOf length name
	propertyIsEnumerable prototype toLocaleString toString valueOf`)

// subtypeDeclares allows for the narrowing that isn't followed, as by `if (node.isLeaf())`.
func (l *linker) subtypeDeclares(class *code.Entity, name string) bool {
	for _, path := range l.Declaring(name) {
		file := l.File(path)
		if file != nil && slices.ContainsFunc(file.Entities[1:], func(e *code.Entity) bool {
			return e.Name == name && l.Owner(e).Kind.IsType() && l.supertype(&typ{kind: instance, entity: l.Owner(e)}, class) != nil
		}) {
			return true
		}
	}
	return false
}

// isComplete reports whether all of a type's members are known.
func (l *linker) isComplete(class *code.Entity, depth int) bool {
	switch {
	case depth == 0 || l.exhausted() || !class.Kind.IsType() || isStandard(class),
		class.Is(flagNamespace|flagGlobal) && class.Kind != code.Class,
		len(class.File.Errors) > 0 || class.File.Module().Is(flagOpenClasses),
		slices.ContainsFunc(l.declarations(class), func(e *code.Entity) bool { return e.Kind == code.Type && e.Type != 0 }):
		return false
	}
	return !slices.ContainsFunc(l.inherited(&typ{kind: instance, entity: class}), func(base *typ) bool {
		base = l.force(base)
		return !base.is(instance) || !l.isComplete(base.entity, depth-1)
	})
}
