package check

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Stranded returns the code of the later revision that still names a definition which only the earlier one has
// in that place, and can't work now. It is sorted by place, and all of it is broken.
func Stranded(before, after *Revision, old *code.Entity) []Affected {
	c := &change{before: before, after: after, old: old}
	if len(after.View.Mentioning(old.Name))+len(after.View.Importing(old.Name))+len(before.View.Workspace(c.language()).Deriving(old.Name)) == 0 {
		return nil
	}
	var users, twins []*code.Entity
	for edge := range before.Graph.Users(old) {
		if twin := after.twin(edge.From); twin != nil && edge.To == old {
			users, twins = append(users, edge.From), append(twins, twin)
		}
	}
	// They are judged together, or each would vouch for the name in the others.
	unknown := after.Linker.Unresolved(twins...)
	for i, user := range users {
		for _, ref := range refsTo(before.Linker, user, old) {
			name := user.File.Exprs[ref.Expr].Name
			isCertain := slices.ContainsFunc(unknown, func(u lang.Unknown) bool { return u.Certain && Written(u.Name) == name })
			isOwn := func(u lang.Unknown) bool { return Written(u.Name) == name }
			if isCertain && slices.ContainsFunc(after.Linker.Unresolved(twins[i]), isOwn) || c.lostMember(user, twins[i], ref) || c.lostModule(user, twins[i], ref) {
				c.add(twins[i], FirstRef(twins[i], name).Line, breaks("still uses it"))
			}
		}
	}
	c.judgeLostImports()
	return c.sorted()
}

// lostMember reports whether a user still reaches for a member that its type no longer has. A linker won't swear that
// an inferred type lacks a member, but here the earlier revision shows where the very same expression led.
func (c *change) lostMember(user, twin *code.Entity, ref code.Ref) bool {
	was := c.before.Graph.Owner(c.old)
	if c.language().TypesRequired || was.Kind != code.Class || !c.old.Kind.Callable() || c.old.Is(code.Implicit|code.Constructor) {
		return false
	}
	owner := c.after.twin(was)
	if owner == nil || owner.Signature != was.Signature || len(owner.File.Errors) > 0 || !c.isClosed(owner, was) {
		return false
	}
	// The value may be of a subtype, and the member may be assigned from outside.
	for _, hit := range c.after.View.Declared(c.old.Name) {
		if slices.Contains(c.after.Graph.Lineage(c.after.Graph.Owner(c.after.View.Entity(hit))), owner) {
			return false
		}
	}
	return c.leadsNowhere(user, twin, ref)
}

// lostModule reports whether a user still reaches for the definition through its module, which is gone, as in utils.notify().
func (c *change) lostModule(user, twin *code.Entity, ref code.Ref) bool {
	if c.after.View.File(c.old.File.Path) != nil || c.hasUnreadSuccessor() || len(twin.File.Errors) > 0 || !c.leadsNowhere(user, twin, ref) {
		return false
	}
	names := operands(user.File, ref.Expr)
	if len(names) < 2 {
		return false
	}
	first := names[len(names)-1]
	isGone := func(imported code.Import) bool {
		unknown := c.after.Linker.JudgeImport(twin.File, imported)
		return c.before.Linker.Binds(user.File, imported) == c.old.File.Module() && !twin.File.IsUnchecked(imported.Local) &&
			(unknown.Certain || unknown.Name == "" && c.after.Linker.Binds(twin.File, imported) == nil)
	}
	bindsFirst := func(imported code.Import) bool { return imported.Local == first }
	if slices.ContainsFunc(user.File.Imports, bindsFirst) {
		return slices.ContainsFunc(twin.File.Imports, func(imported code.Import) bool { return bindsFirst(imported) && isGone(imported) })
	}
	// Where the function imports for itself, the expression starts with the specifier.
	second := names[len(names)-2]
	return isGone(code.Import{Module: first, Local: first}) || isGone(code.Import{Module: first, Name: second, Local: second})
}

// hasUnreadSuccessor reports whether code that the index lacks may stand in for the removed definition's file, as a
// generated api.js or api/index.ts does for api.ts.
func (c *change) hasUnreadSuccessor() bool {
	workspace, stem := c.after.View.Workspace(c.language()), strings.TrimSuffix(c.old.File.Path, path.Ext(c.old.File.Path))
	return workspace.HasUnreadModule(stem, func(base string) bool { return c.language().Role(base) == lang.Source })
}

// leadsNowhere reports whether a user's later version still has the expression of a reference, and it resolves to nothing.
func (c *change) leadsNowhere(user, twin *code.Entity, ref code.Ref) bool {
	spelled := operands(user.File, ref.Expr)
	return slices.ContainsFunc(twin.Refs, func(now code.Ref) bool {
		return now.Relation != code.Defines && slices.Equal(operands(twin.File, now.Expr), spelled) && len(targetsOf(c.after.Linker, twin, now)) == 0
	})
}

// isClosed reports whether a class has only the repository's bases, and gained no hook that could answer for a missing member.
func (c *change) isClosed(owner, was *code.Entity) bool {
	return !slices.ContainsFunc(c.after.Graph.Lineage(owner), func(e *code.Entity) bool { return len(c.after.Graph.Bases(e)) < len(e.Bases) }) &&
		!slices.ContainsFunc(owner.Children(), func(e *code.Entity) bool { return e.Is(code.Implicit) && was.Child(e.Name) == nil })
}

// operands gives the names along an expression's first operands, such as "total" and "cart" for cart.total.
func operands(file *code.File, id code.ExprID) (names []string) {
	const longest = 8
	for expr := file.Exprs[id]; len(names) < longest; expr = file.Exprs[expr.Args[0]] {
		if names = append(names, expr.Name); len(expr.Args) == 0 {
			break
		}
	}
	return names
}

// judgeLostImports finds the imports of a removed definition, which fail even if nothing uses it.
func (c *change) judgeLostImports() {
	for _, importer := range c.after.View.Importing(c.old.Name) {
		old, now := c.before.View.File(importer.Path), c.after.View.File(importer.Path)
		isStale := func(imported code.Import) bool {
			return imported.Name == c.old.Name && imported.Module != "" && c.before.Linker.Binds(old, imported) == c.old.Canonical() &&
				c.after.Linker.Binds(now, imported) == nil && !c.mayStillOffer(now, imported)
		}
		if old == nil || !slices.ContainsFunc(now.Imports, isStale) || c.after.read(now.Path) == nil {
			continue
		}
		for _, line := range c.after.read(now.Path).importLines(c.old.Name, isStale) {
			c.add(now.Module(), line, breaks("still imports it"))
		}
	}
}

// mayStillOffer reports whether the module of an import may have the name from out of sight, as it does by importing it from a library.
func (c *change) mayStillOffer(file *code.File, imported code.Import) bool {
	passesOn := func(i code.Import) bool { return i.Local == c.old.Name || i.Name == "*" }
	home := c.after.View.File(c.old.File.Path)
	if unknown := c.after.Linker.JudgeImport(file, imported); home == nil && (c.hasUnreadSuccessor() || unknown.Name != "" && !unknown.Certain) {
		return true
	}
	if imported.Name = ""; home == nil {
		module := c.after.Linker.Binds(file, imported)
		if module == nil {
			return false
		}
		home = module.File
	}
	return len(home.Errors) > 0 || home.IsUnchecked(c.old.Name) || slices.ContainsFunc(home.Imports, passesOn)
}
