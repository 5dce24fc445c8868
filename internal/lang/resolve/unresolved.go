package resolve

import (
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Judge says whether anything in sight declares what one of an entity's
// references names. It returns the zero value if so.
type Judge func(from *code.Entity, ref code.Ref) lang.Unknown

// Unresolved implements lang.Linker for a language's judge. The judge also gets
// the expressions in the types of the signature whose operation is one of typeOps.
//
// Whatever the judge says, a name isn't certain if its file doesn't parse or lists
// it as unchecked, or if other code uses it too. A name that the repository already
// relies on comes from out of sight: generated code, a framework or a script tag.
func Unresolved(workspace *lang.Workspace, callables []*code.Entity, judge Judge, typeOps ...uint8) []lang.Unknown {
	found := map[string]lang.Unknown{}
	for _, callable := range callables {
		for _, ref := range references(callable, typeOps) {
			if unknown := judge(callable, ref); unknown.Name != "" && !found[unknown.Name].Certain {
				file, written := callable.File, callable.File.Exprs[ref.Expr].Name
				unknown.Certain = unknown.Certain && len(file.Errors) == 0 && !file.IsUnchecked(written) &&
					!isReferred(workspace, file, written, func(other *code.Entity, ref code.Ref) bool {
						return !slices.ContainsFunc(callables, other.Overlaps) && judge(other, ref).Name == unknown.Name
					})
				found[unknown.Name] = unknown
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b lang.Unknown) int { return strings.Compare(a.Name, b.Name) })
}

// references returns an entity's references, those in its signature's types, and those in a class's bases.
func references(e *code.Entity, typeOps []uint8) []code.Ref {
	refs, seen := slices.Clone(e.Refs), map[code.ExprID]bool{0: true}
	add := func(queue []code.ExprID, isName func(code.Expr) bool) {
		for ; len(queue) > 0; queue = queue[1:] {
			if id := queue[0]; !seen[id] {
				seen[id], queue = true, append(queue, e.File.Exprs[id].Args...)
				if isName(e.File.Exprs[id]) {
					refs = append(refs, code.Ref{Expr: id, Line: e.Line, Relation: code.Declares})
				}
			}
		}
	}
	add(slices.Clone(e.Bases), func(expr code.Expr) bool { return expr.Name != "" })
	if len(typeOps) > 0 {
		types := []code.ExprID{e.Type}
		for _, param := range e.Params {
			types = append(types, param.Type)
		}
		add(types, func(expr code.Expr) bool { return slices.Contains(typeOps, expr.Op) })
	}
	return refs
}

// IsAssigned reports whether any code assigns to something by that name,
// as a dynamic language does to give an object a member from outside.
func IsAssigned(workspace *lang.Workspace, file *code.File, name string) bool {
	return isReferred(workspace, file, name, func(_ *code.Entity, ref code.Ref) bool { return ref.Relation == code.Defines })
}

// isReferred reports whether a reference by that name matches, in the file or in any other.
func isReferred(workspace *lang.Workspace, own *code.File, name string, matches func(*code.Entity, code.Ref) bool) bool {
	inFile := func(file *code.File) bool {
		return file != nil && slices.ContainsFunc(file.Entities, func(e *code.Entity) bool {
			return slices.ContainsFunc(e.Refs, func(ref code.Ref) bool {
				return file.Exprs[ref.Expr].Name == name && matches(e, ref)
			})
		})
	}
	return inFile(own) || slices.ContainsFunc(workspace.Mentioning(name), func(path string) bool {
		return path != own.Path && inFile(workspace.File(path))
	})
}
