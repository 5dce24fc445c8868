package check

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// Affected is code that a change to a function's name or signature breaks, or may break.
type Affected struct {
	// Entity is the user or the override, in the new revision, and Line is where it is affected.
	Entity *code.Entity
	Line   int32
	Reason string
	// IsBroken is set if the code can't work as it stands. Otherwise it needs checking.
	IsBroken bool
}

// change is a function in two revisions.
type change struct {
	before, after *Revision
	old, now      *code.Entity
	was, is       lang.Header
	found         []Affected
}

// Callers returns the code that is affected where a function of one revision became one of another: its users, the
// methods that override it, and those that it overrides. It is sorted by place. Users are judged as
// the later revision has them, so those that were changed along with the function aren't named.
func Callers(before, after *Revision, old, now *code.Entity) []Affected {
	c := &change{before: before, after: after, old: old, now: now}
	if twin := after.sameOverload(old); twin != nil && old.Name == now.Name {
		c.now = twin // The old signature is still there, beside the new one.
	}
	was, is := before.headerOf(old), after.headerOf(c.now)
	if was == nil || is == nil || old.Is(code.Anonymous) {
		return nil
	}
	c.was, c.is = *was, *is
	if !c.isRenamed() && reflect.DeepEqual(was, is) && c.judgeKind() == (verdict{}) && old.Is(code.Private) == c.now.Is(code.Private) {
		return nil
	}
	for edge := range before.Graph.Users(old) {
		// A call through a base's method is bound by that one's signature.
		if edge.To == old {
			c.judgeUser(edge.From)
		}
	}
	c.judgeUser(old)
	c.judgeImports()
	c.judgeOverrides()
	return c.sorted()
}

// sorted returns what was found by place, with one for each line.
func (c *change) sorted() []Affected {
	// A unit's references count for the function around it too, and the innermost names the place best.
	slices.SortStableFunc(c.found, func(a, b Affected) int {
		rank := map[bool]int{false: 1}
		return cmp.Or(strings.Compare(a.Entity.File.Path, b.Entity.File.Path), cmp.Compare(a.Line, b.Line),
			rank[a.IsBroken]-rank[b.IsBroken], cmp.Compare(b.Entity.Index, a.Entity.Index))
	})
	return slices.CompactFunc(c.found, func(a, b Affected) bool { return a.Entity.File == b.Entity.File && a.Line == b.Line })
}

// twin finds an entity of another revision, or returns nil.
func (r *Revision) twin(e *code.Entity) *code.Entity {
	if file := r.View.File(e.File.Path); file != nil {
		return edit.TwinIn(file, e)
	}
	return nil
}

// overloads returns the callables of this revision that have the place and the name of one of any revision.
func (r *Revision) overloads(e *code.Entity) (found []*code.Entity) {
	if file := r.View.File(e.File.Path); file != nil && r.View.Language(file.Path).Overloads {
		found = slices.DeleteFunc(file.Namesakes(e), func(other *code.Entity) bool { return !other.Kind.Callable() })
	}
	return found
}

func (r *Revision) sameOverload(old *code.Entity) *code.Entity {
	return cmp.Or(slices.DeleteFunc(r.overloads(old), func(e *code.Entity) bool { return !edit.HaveSameParams(e, old) })...)
}

// headerOf returns a callable's header without a receiver or a place, or nil.
func (r *Revision) headerOf(e *code.Entity) *lang.Header {
	p := r.read(e.File.Path)
	if p == nil || !e.Kind.Callable() || p.calls.HeaderOf(e) == nil {
		return nil
	}
	header := *p.calls.HeaderOf(e)
	if header.List = (code.Span{}); p.Language.Layout.IsMethod != nil && len(header.Parameters) > len(e.Params) {
		header.Parameters = header.Parameters[1:]
	}
	return &header
}

func (c *change) isRenamed() bool { return c.old.Name != c.now.Name }

func (c *change) language() *lang.Language { return c.before.View.Language(c.old.File.Path) }

func (c *change) add(e *code.Entity, line int32, v verdict) {
	if v.reason != "" {
		c.found = append(c.found, Affected{e, line, v.reason, v.isCertain})
	}
}

func (c *change) judgeUser(user *code.Entity) {
	refs, twin := refsTo(c.before.Linker, user, c.old), c.after.twin(user)
	if user == c.old {
		twin = c.now
	}
	if len(refs) == 0 || twin == nil || c.before.read(user.File.Path) == nil || c.after.read(user.File.Path) == nil {
		return
	}
	var names []string
	for _, ref := range refs {
		names = append(names, strings.TrimPrefix(user.File.Exprs[ref.Expr].Name, "#"))
	}
	if c.old.Is(code.Constructor) {
		names = append(names, c.old.Enclosing().Name, c.old.Name)
		names = append(names, c.language().Delegators...)
	}
	mentions := func(r *Revision, e *code.Entity) []mention {
		return slices.DeleteFunc(r.read(e.File.Path).mentions(e, names), func(m mention) bool { return m.call == nil && c.old.Is(code.Constructor) })
	}
	reach, earlier := c.judgeReach(twin, names), mentions(c.before, user)
	if len(earlier) == 0 {
		c.add(twin, twin.Line+refs[0].Line-user.Line, cmp.Or(reach, c.judgeUnseen()))
	}
	isOurs, file := map[string]bool{}, c.after.read(twin.File.Path)
	for _, m := range mentions(c.after, twin) {
		if m.call != nil && len(c.before.overloads(c.old)) > 1 && !fits(m.call.Arguments, c.was.Parameters) {
			continue // It calls another overload.
		}
		v := cmp.Or(reach, c.judgeMention(m, file))
		if _, known := isOurs[m.spelling]; !known && v.reason != "" {
			isOurs[m.spelling] = slices.ContainsFunc(earlier, func(other mention) bool { return other.spelling == m.spelling }) &&
				c.before.spellsUse(user, c.old, earlier, m.spelling)
		}
		if isOurs[m.spelling] {
			c.add(twin, file.lineAt(m.Start), v)
		}
	}
}

// judgeReach tells whether the names by which a user knew the function still lead to it.
func (c *change) judgeReach(user *code.Entity, names []string) verdict {
	// A default export can be renamed unnoticed, since its importers have their own names for it.
	stillLeads := func(ref code.Ref) bool { return slices.Contains(names, user.File.Exprs[ref.Expr].Name) }
	switch {
	case c.isRenamed() && !slices.ContainsFunc(refsTo(c.after.Linker, user, c.now), stillLeads):
		if len(c.before.Graph.Overrides(c.old)) > 0 && !c.language().Embeds || len(c.after.overloads(c.old)) > 0 {
			return doubt("uses the old name %s, which now means another method", c.old.Name)
		}
		return breaks("uses the old name %s", c.old.Name)
	case c.now.Is(code.Private) && !c.old.Is(code.Private) && !c.isRenamed() && !c.after.Linker.Usable(user, c.now):
		return breaks("can no longer see it")
	}
	return verdict{}
}

func (c *change) judgeMention(m mention, file *parsed) verdict {
	if m.call == nil {
		return c.judgeUnseen()
	}
	arguments := m.call.Arguments
	// In Base.send(self, to) the first argument is the receiver.
	if passesReceiver := c.language().Layout.IsMethod != nil && c.old.Kind == code.Method && !c.old.Is(code.Static); passesReceiver {
		receiver := strings.TrimSuffix(m.spelling, "."+c.old.Name+"()")
		if strings.HasSuffix(file.Text[:m.Start], "::") {
			arguments.Positional = max(m.call.Positional-1, 0)
		}
		for _, class := range append(c.before.Graph.OverriddenBy(c.old.Enclosing()), c.old.Enclosing()) {
			if receiver != m.spelling && (receiver == class.Name || strings.HasSuffix(receiver, "."+class.Name)) {
				arguments.Positional = max(m.call.Positional-1, 0)
			}
		}
	}
	v := judgeArguments(arguments, c.was.Parameters, c.is.Parameters)
	for _, other := range c.after.overloads(c.now) {
		if header := c.after.headerOf(other); v.isCertain && (header == nil || fits(arguments, header.Parameters)) {
			v = doubt("may now call another overload")
		}
	}
	// A change of kind, as to a static method, also changes what the parameters mean.
	if file.calls.IsLoose || c.after.read(c.now.File.Path).calls.IsLoose || c.judgeKind().reason != "" {
		v = v.doubted()
	}
	if !v.isCertain && m.call.Results > 0 && m.call.Results == c.was.Results && c.is.Results != c.was.Results {
		return breaks("takes %d of its results, but it now has %d", m.call.Results, c.is.Results)
	}
	return cmp.Or(v, c.judgeKind(), c.judgeResult())
}

func fits(arguments lang.Arguments, parameters []lang.Parameter) bool {
	b := bind(arguments, parameters)
	return b.surplus == "" && len(b.missing) == 0
}

// judgeUnseen is for a user whose arguments are out of sight, as they are where it hands the function on.
func (c *change) judgeUnseen() verdict {
	// Where a function's type is checked, even an optional parameter changes it.
	isRetyped := c.language().TypesRequired && len(c.was.Parameters) != len(c.is.Parameters)
	if isRetyped || judgeAnyArguments(c.was.Parameters, c.is.Parameters).reason != "" {
		return doubt("uses it without a plain call, and its parameters changed")
	}
	return cmp.Or(c.judgeKind(), c.judgeResult())
}

func (c *change) judgeKind() verdict {
	switch {
	case c.old.Kind != c.now.Kind:
		return doubt("it was a %s, and is now a %s", c.old.Kind, c.now.Kind)
	case c.old.Is(code.Static) && !c.now.Is(code.Static):
		return doubt("it is no longer static")
	}
	return verdict{}
}

func (c *change) judgeResult() verdict {
	switch {
	case c.is.IsAsync && !c.was.IsAsync:
		return doubt("it is now async")
	case c.was.IsAsync && !c.is.IsAsync:
		return doubt("it is no longer async")
	case differ(c.was.Result, c.is.Result), c.was.Results != c.is.Results:
		written := func(h lang.Header) string { return lang.OneLine(cmp.Or(h.WrittenResult, h.Result, "none")) }
		return doubt("its result changed from %s to %s", written(c.was), written(c.is))
	}
	return verdict{}
}

// judgeImports finds the imports and exports of a function's old name, which fail even if nothing calls it.
func (c *change) judgeImports() {
	if !c.isRenamed() {
		return
	}
	for _, importer := range c.before.View.Importing(c.old.Name) {
		path := importer.Path
		old, now := c.before.View.File(path), c.after.View.File(path)
		isStale := func(imported code.Import) bool {
			if imported.Name != c.old.Name || imported.Module == "" {
				return imported.Name == c.old.Name && old == c.old.File && c.old.Parent == 0 // The file's own export.
			}
			return c.before.Linker.Binds(old, imported) == c.old.Canonical() && c.after.Linker.Binds(now, imported) != c.now.Canonical()
		}
		if old == nil || now == nil || !slices.ContainsFunc(now.Imports, isStale) || c.after.read(path) == nil {
			continue
		}
		for _, line := range c.after.read(path).importLines(c.old.Name, isStale) {
			c.add(now.Module(), line, breaks("imports or exports the old name %s", c.old.Name))
		}
	}
}
