package java

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// Unresolved implements lang.Linker.
func (l *linker) Unresolved(callable *code.Entity) []lang.Unknown {
	var names resolve.Unknowns
	for _, ref := range callable.Refs {
		names.Add(l.missing(callable.File, ref.Expr))
	}
	for _, id := range lang.SignatureExprs(callable, opTypeName) {
		names.Add(l.missing(callable.File, id))
	}
	// The facts keep a throws clause only as text, so only the JDK's classes are judged.
	_, thrown, _ := strings.Cut(callable.Signature, ") throws ")
	for name := range strings.SplitSeq(thrown, ",") {
		if name = strings.TrimSpace(name); name != "" && jdkPackage(name) != "" && l.typeInFile(callable.File, name, finalRound).is(namespace) {
			names.Add(name, true)
		}
	}
	return names
}

// missing returns the name in the expression if nothing in sight declares it.
func (l *linker) missing(file *code.File, id code.ExprID) (name string, certain bool) {
	e, m := file.Exprs[id], l.evaluate(file, id)
	if m.entity != nil {
		return "", false
	}
	switch e.Op {
	case opTypeName, opName, opQualifier:
		mayBePackage := e.Op != opName && !isCapitalised(e.Name)
		if m.typ.is(namespace) && !mayBePackage {
			return e.Name, l.seesAll(file, e.Args[0], e)
		}
	case opCall:
		if m.typ == nil && len(l.methodsInScope(file, e.Args[0], e.Name)) == 0 && l.seesAll(file, e.Args[0], e) && !l.isEnumMethod(file, e) {
			return e.Name, true
		}
	case opSelect, opTypeMember, opInvoke, opMethodRef, opCase:
		owner := l.typeOf(file, e.Args[0])
		if !owner.is(declared) || isOutline(owner.class) || !l.isClosed(owner) || impliedResult(owner, e.Name) != nil {
			return "", false
		}
		if e.Op != opSelect && e.Op != opTypeMember && e.Op != opCase && len(l.methods(file, owner, e.Name)) > 0 {
			return "", false
		}
		return owner.class.Name + "." + e.Name, true
	}
	return "", false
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
