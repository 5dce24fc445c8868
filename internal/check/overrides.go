package check

import "featlens/internal/code"

// judgeOverrides finds the methods that took the function's place, or whose place it took, and no longer match.
func (c *change) judgeOverrides() {
	for _, member := range c.before.Graph.OverriddenBy(c.old) {
		if twin := c.after.twin(member); twin != nil {
			c.add(twin, twin.Line, c.judgeOverride([2]*code.Entity{member, c.old}, [2]*code.Entity{twin, c.now}, "overrides the function"))
		}
	}
	for _, base := range c.before.Graph.Overrides(c.old) {
		if twin := c.after.twin(base); twin != nil {
			c.add(twin, twin.Line, c.judgeOverride([2]*code.Entity{c.old, base}, [2]*code.Entity{c.now, twin}, "was overridden by the function"))
		}
	}
}

// judgeOverride compares a member and its base before and after the change. A pair that never matched isn't its doing.
func (c *change) judgeOverride(old, now [2]*code.Entity, relation string) verdict {
	before, after := c.before.match(old[0], old[1]), c.after.match(now[0], now[1])
	if after.reason == "" || before.reason != "" && (before.isCertain || !after.isCertain) {
		return verdict{}
	}
	// A method that only shadows an embedded one needn't be like it.
	if language := c.language(); language.Embeds && !language.IsStructural(c.before.Graph.Owner(old[1])) {
		after = after.doubted()
	}
	return verdict{relation + ", but " + after.reason, after.isCertain}
}

// match says why a member can't stand in for its base.
func (r *Revision) match(member, base *code.Entity) verdict {
	language, own, theirs := r.View.Language(member.File.Path), r.headerOf(member), r.headerOf(base)
	switch {
	case member.Name != base.Name:
		return breaks("their names now differ")
	case own == nil || theirs == nil:
		return verdict{}
	case language.TypesRequired && !r.Linker.Overrides(member, base):
		return breaks("their signatures no longer match")
	}
	shortest, longest := bind(fewest(theirs.Parameters), own.Parameters), bind(most(theirs.Parameters), own.Parameters)
	switch {
	case len(shortest.missing) > 0:
		return verdict{"their required parameters differ", !r.read(member.File.Path).calls.IsLoose}
	case shortest.surplus != "":
		return verdict{"their required parameters differ", !language.OverridesTakeFewer}
	case longest.surplus != "" && !language.OverridesTakeFewer:
		return doubt("the override lacks an optional parameter of its base")
	case differ(own.Result, theirs.Result) || own.IsAsync != theirs.IsAsync:
		return doubt("their results differ")
	}
	for i, p := range longest.taken[:min(len(longest.taken), len(theirs.Parameters))] {
		if !language.TypesRequired && differ(p.Type, theirs.Parameters[i].Type) {
			return doubt("the types of %s differ", p.Name)
		}
	}
	return verdict{}
}
