package java

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Unresolved implements lang.Linker.
func (l *linker) Unresolved(callable *code.Entity) (names []string) {
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	for _, ref := range callable.Refs {
		add(l.missing(callable.File, ref.Expr))
	}
	for _, id := range lang.SignatureExprs(callable, opTypeName) {
		add(l.missing(callable.File, id))
	}
	// The facts keep a throws clause only as text, so only the JDK's classes are judged.
	_, thrown, _ := strings.Cut(callable.Signature, ") throws ")
	for name := range strings.SplitSeq(thrown, ",") {
		if name = strings.TrimSpace(name); name != "" && jdkPackage(name) != "" && l.typeInFile(callable.File, name, finalRound).is(namespace) {
			add(name)
		}
	}
	return names
}

// missing returns the name in the expression if it certainly doesn't exist.
func (l *linker) missing(file *code.File, id code.ExprID) string {
	e, m := file.Exprs[id], l.evaluate(file, id)
	if m.entity != nil {
		return ""
	}
	switch e.Op {
	case opTypeName, opName, opQualifier:
		mayBePackage := e.Op != opName && !isCapitalised(e.Name)
		if m.typ.is(namespace) && !mayBePackage && l.seesAll(file, e.Args[0], e) {
			return e.Name
		}
	case opCall:
		if m.typ == nil && len(l.methodsInScope(file, e.Args[0], e.Name)) == 0 && l.seesAll(file, e.Args[0], e) && !l.isEnumMethod(file, e) {
			return e.Name
		}
	case opSelect, opTypeMember, opInvoke, opMethodRef, opCase:
		owner := l.typeOf(file, e.Args[0])
		if !owner.is(declared) || isOutline(owner.class) || !l.isClosed(owner) || impliedResult(owner, e.Name) != nil {
			return ""
		}
		if e.Op != opSelect && e.Op != opTypeMember && e.Op != opCase && len(l.methods(file, owner, e.Name)) > 0 {
			return ""
		}
		return owner.class.Name + "." + e.Name
	}
	return ""
}

// isEnumMethod reports whether the call is of values or valueOf, within an enum.
func (l *linker) isEnumMethod(file *code.File, call code.Expr) bool {
	for class := range l.scopes(file, call.Args[0]) {
		if impliedResult(class, call.Name) != nil {
			return true
		}
	}
	return false
}

// seesAll reports whether no library can be what puts the name in scope. A
// library's class is taken to hand down no member type that is named like a
// well-known class of the JDK.
func (l *linker) seesAll(file *code.File, scope code.ExprID, e code.Expr) bool {
	isWellKnown := jdkPackage(e.Name) != ""
	for class := range l.scopes(file, scope) {
		if !isWellKnown && !l.isClosed(class) {
			return false
		}
	}
	mayBeType := e.Op != opCall && isCapitalised(e.Name)
	return !slices.ContainsFunc(file.Imports, func(imported code.Import) bool {
		isStatic := imported.Flags&importStatic != 0
		isRuledOut := !isStatic && !mayBeType || isWellKnown && (isStatic || isOutlinedPackage(imported.Module))
		if imported.Name != e.Name && (imported.Name != "*" || isRuledOut) {
			return false
		}
		outer := l.qualified(file, imported.Module, finalRound)
		return !l.isClosed(outer) && !l.hasPackage(imported.Module)
	})
}
