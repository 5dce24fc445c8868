package rust

import (
	"cmp"
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

type linker struct {
	*resolve.Resolver
	*lang.Workspace
	manifests  resolve.Memo[string, *manifest]
	crates     resolve.Memo[*manifest, map[string]string]
	reachable  resolve.Memo[*manifest, map[string]bool]
	mounts     resolve.Memo[string, mount]
	ancestries resolve.Memo[*code.Entity, []*code.Entity]
	names      resolve.Memo[*code.Entity, string]
	namesakes  resolve.Memo[string, []*code.Entity]
	blocks     resolve.Memo[*code.Entity, []*code.Entity]
	paths      resolve.Memo[[2]*code.Entity, []string]
}

func newLinker(workspace *lang.Workspace) *linker {
	l := &linker{Workspace: workspace}
	l.Resolver = resolve.New(workspace, resolve.Rules{
		Walk: l.walk, Sees: l.isInside, Fits: fits, Outer: l.outer,
		IsBuiltin: func(name string) bool { return isInPrelude(name) || !resolve.IsCapitalised(name) },
		Bases:     l.traitsOf, Member: l.member, Forward: l.forward, Guess: l.guess,
		Evaluate: l.evaluate, Target: l.target, Select: l.selected, Containers: yields(),
		Operators: map[uint8]string{resolve.OpIndex: "index", resolve.OpElement: "next"},
	})
	return l
}

func isField(e *code.Entity) bool { return e.Kind == code.Attribute && !e.Is(code.Static) }

func isVariant(e *code.Entity) bool {
	return e.Kind == code.Attribute && e.Is(code.Static) && e.Enclosing().Kind == code.Class
}

func fits(e *code.Entity, space resolve.Space) bool {
	switch {
	case e.Is(flagMacro):
		return space == macros
	case isField(e):
		return space == fields
	case e.Kind == code.Class || isVariant(e):
		return space == types || space == values
	case e.Kind == code.Type || e.Kind == code.Module:
		return space == types
	}
	return space == values
}

// Name sets a field off with a dot, since a method may have the same name.
func (l *linker) Name(e *code.Entity) string {
	switch owner := l.Owner(e); {
	case e.IsModule():
		return l.names.Get(e, func() string { return l.moduleName(e) })
	case isField(e):
		return l.Name(owner) + "." + e.Name
	case e.Is(code.Extension) && owner.Kind.IsType() && !owner.IsModule():
		return l.Name(owner)
	default:
		return l.Name(owner) + "::" + e.Name
	}
}

// Owner gives an impl block and its members to their type, if that is the repository's.
func (l *linker) Owner(e *code.Entity) *code.Entity {
	if e.Is(code.Extension) {
		return cmp.Or(l.extended(e), e.Enclosing())
	} else if e.Index != 0 && e.Enclosing().Is(code.Extension) {
		return cmp.Or(l.extended(e.Enclosing()), e.Enclosing())
	}
	return e.Enclosing()
}

// extended returns the type that an impl block is for, or nil. "impl Trait for Box<Foo>" isn't for Foo.
func (l *linker) extended(block *code.Entity) *code.Entity {
	var named []resolve.Value
	if expr := block.File.Exprs[block.Type]; expr.Op == opType {
		named = l.Eval(block.File, expr.Args[0])
	} else if block.IsPlanned() {
		for _, e := range append([]*code.Entity{l.Lookup(block.Module(), block.Name, types).Entity}, l.declared(block.Name)...) {
			if e != nil && e.Kind == code.Class && l.rootOf(e).File.Path == l.rootOf(block).File.Path {
				return e
			}
		}
	}
	if len(named) > 0 && named[0].Kind == resolve.Class {
		for _, v := range l.instanceOf(named[0], nil) {
			if v.Kind == resolve.Instance {
				return v.Entity.Canonical()
			}
		}
	}
	return nil
}

// blocksOf returns a type's impl blocks: its own first and then those of traits, and of twins the usual one first.
func (l *linker) blocksOf(class *code.Entity) []*code.Entity {
	return l.blocks.Guard(class, func() []*code.Entity {
		blocks := slices.DeleteFunc(slices.Clone(l.declared(class.Name)), func(e *code.Entity) bool {
			return !e.Is(code.Extension) || l.extended(e) != class.Canonical()
		})
		slices.SortStableFunc(blocks, func(a, b *code.Entity) int {
			return cmp.Or(len(a.Bases)-len(b.Bases), cmp.Compare(a.Flags&code.Unusual, b.Flags&code.Unusual))
		})
		return blocks
	})
}

// traitsOf implements resolve.Rules.Bases: a trait's supertraits, or the traits that a type or an impl block implements.
func (l *linker) traitsOf(class *code.Entity) (traits []*code.Entity) {
	declarations := []*code.Entity{class}
	if class.Kind == code.Class {
		declarations = l.blocksOf(class)
	}
	for _, declaration := range declarations {
		for _, base := range declaration.Bases {
			if expr := declaration.File.Exprs[base]; expr.Op == opType {
				traits = append(traits, l.Targets(declaration.File, declaration.File.Exprs[expr.Args[0]])...)
			}
		}
	}
	return slices.DeleteFunc(resolve.Distinct(traits), func(e *code.Entity) bool { return e == class || !e.Is(flagTrait) })
}

func (l *linker) member(lineage []*code.Entity, name string, space resolve.Space) *code.Entity {
	for _, class := range lineage {
		if found := l.Declared(class, name, space); found != nil || space == fields {
			return found
		}
		for _, block := range l.blocksOf(class) {
			if found := l.Declared(block, name, space); found != nil {
				return found
			}
		}
	}
	return nil
}

func (l *linker) Members(e *code.Entity) []*code.Entity {
	members := slices.Clone(e.Children())
	if e.IsModule() {
		members = slices.DeleteFunc(members, func(member *code.Entity) bool { return member.Is(code.Hidden) })
		if e.Index == 0 {
			members = append(members, l.Reexports(e.File)...)
		}
	} else if e.Kind.IsType() && !e.Is(code.Extension) {
		for _, block := range l.blocksOf(e) {
			members = append(members, block.Children()...)
		}
	}
	return slices.DeleteFunc(resolve.Distinct(members), func(member *code.Entity) bool { return member.Canonical() != member || member.Is(code.Hidden) })
}

// Uses leaves out the modules that paths lead through.
func (l *linker) Uses(e *code.Entity) []code.Link {
	return slices.DeleteFunc(l.Resolver.Uses(e), func(link code.Link) bool { return link.To.IsModule() })
}

// Types gives a variant the types that it holds, since its own is its enum.
func (l *linker) Types(e *code.Entity) []*code.Entity {
	if isVariant(e) {
		return l.ParamTypes(e)
	}
	return l.withTargets(l.Resolver.Types(e))
}

func (l *linker) ParamTypes(e *code.Entity) []*code.Entity {
	return l.withTargets(l.Resolver.ParamTypes(e))
}

// withTargets adds the types that the given ones dereference to, whose members they offer too.
func (l *linker) withTargets(classes []*code.Entity) []*code.Entity {
	for _, class := range classes {
		if deref := l.member([]*code.Entity{class}, "deref", values); deref != nil {
			classes = append(classes, l.Resolver.Types(deref)...)
		}
	}
	return resolve.Distinct(classes)
}

// Binds refuses what the file doesn't have and may not write: another file's "mod name;", or a path through what is private.
func (l *linker) Binds(file *code.File, imported code.Import) *code.Entity {
	if !slices.Contains(file.Imports, imported) && (imported.Flags&importModule != 0 || !l.isOpenPath(file.ModuleOf(imported), imported)) {
		return nil
	}
	return l.Imported(file, imported).Entity
}

func (l *linker) Overrides(member, base *code.Entity) bool {
	block := member.Enclosing()
	return block.Is(code.Extension) && slices.Contains(l.traitsOf(block), base.Enclosing().Canonical())
}

func (l *linker) Selects(_, _ *code.Entity) bool { return true }

func (l *linker) Peers(*code.File) []string { return nil }
