package typescript

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

type linker struct {
	*lang.Workspace

	specifiers resolve.Memo[specifierKey, resolution]
	options    resolve.Memo[string, *options]
	projects   resolve.Memo[string, *options]
	aliases    resolve.Memo[string, pathMap]
	habits     resolve.Memo[*code.File, *habit]
	entrances  resolve.Memo[string, []entrance]
	manifests  resolve.Memo[string, *manifest]
	packages   resolve.Memo[string, []*manifest]

	exports resolve.Memo[exportKey, symbol]
	globals resolve.Memo[string, symbol]
	// components holds the paths of Vue's components by their tags.
	components map[string][]string

	types      resolve.Memo[place, *typ]
	members    resolve.Memo[memberKey, *lookUp]
	receivers  resolve.Memo[receiverKey, *env]
	objects    resolve.Memo[objectKey, map[string][]code.ExprID]
	forwarding map[*code.Entity]bool
	// question numbers the calls from outside. Steps counts the work on the
	// current one, and cuts counts the evaluations that were ever cut short.
	question, steps, cuts int
}

func link(workspace *lang.Workspace) lang.Linker { return &linker{Workspace: workspace} }

func (l *linker) Name(e *code.Entity) string {
	if e.Index == 0 {
		return withoutExtension(e.File.Path)
	}
	if e.Receiver != "" && e.Parent != 0 {
		return l.Name(e.Enclosing()) + "." + e.LocalName()
	}
	return withoutExtension(e.File.Path) + "." + e.LocalName()
}

// Owner also returns the namespace, object literal or constructor function
// that e is a member of.
func (l *linker) Owner(e *code.Entity) *code.Entity {
	owner := e.Enclosing()
	if owner == nil {
		return nil
	}
	if receivers := l.inside(owner, e.Receiver); e.Receiver != "" && len(receivers) > 0 {
		owner = receivers[0]
	}
	return owner.Canonical()
}

// entitySet collects the repository's canonical entities.
type entitySet []*code.Entity

func (s *entitySet) add(entities ...*code.Entity) {
	for _, e := range entities {
		if e = e.Canonical(); !isForwarder(e) && !isStandard(e) {
			*s = append(*s, e)
		}
	}
}

func (s *entitySet) addSymbol(found symbol) {
	if found.module != nil {
		s.add(found.module.Module())
	}
	s.add(found.entities...)
}

func (l *linker) Members(e *code.Entity) []*code.Entity {
	var members entitySet
	if e.Index != 0 {
		t := l.table(e.File)
		l.newQuestion()
		members.add(where(t.members[t.group[e.Index]], func(member *code.Entity) bool {
			return !member.Is(flagAssigned) || slices.Contains(l.member(&typ{kind: instance, entity: e}, member.Name).entities, member)
		})...)
		members.add(where(e.Children(), func(child *code.Entity) bool { return child.Is(flagReturned) })...)
		return resolve.Distinct(members)
	}
	for _, name := range l.exportedNames(e.File) {
		found := l.forwarded(l.export(e.File, name), asAnything, maxAlternatives)
		if found.module != e.File {
			members.addSymbol(found)
		}
		// The members of `module.exports = object` are the module's.
		if name == wholeExport && len(found.entities) > 0 && found.entities[0].Kind == code.Variable {
			members.add(l.Members(found.entities[0])...)
		}
	}
	return resolve.Distinct(members)
}

// exportedNames lists what a module exports, through `export *` too.
func (l *linker) exportedNames(file *code.File) (names []string) {
	seen := map[*code.File]bool{file: true}
	for queue := []*code.File{file}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Module().Children() {
			if e.Is(flagExported) || isDeclarationFile(e.File.Path) {
				names = append(names, e.Name)
			}
		}
		for _, exported := range queue[0].Imports {
			if exported.Flags&importExport == 0 || exported.Flags&importComment != 0 {
				continue
			}
			if exported.Name != "*" {
				names = append(names, exported.Local)
			} else if module := l.module(queue[0], exported.Module); module != nil && !seen[module] {
				seen[module], queue = true, append(queue, module)
			}
		}
	}
	return names
}

func (l *linker) Bases(class *code.Entity) []*code.Entity {
	l.newQuestion()
	var bases entitySet
	for _, e := range l.declarations(class) {
		for _, base := range e.Bases {
			switch t := l.typeAt(place{file: e.File, expr: base}); {
			case t.is(instance):
				bases.add(t.entity)
			case t.is(intersection):
				for _, part := range t.parts {
					if part.is(instance) {
						bases.add(part.entity)
					}
				}
			default:
				l.typesIn(place{file: e.File, expr: base}, &bases, typesDepth)
			}
		}
	}
	return where(resolve.Distinct(bases), func(e *code.Entity) bool { return e != class.Canonical() })
}

func (l *linker) Uses(e *code.Entity) []code.Link {
	l.newQuestion()
	var links, declared []code.Link
	inBody := map[*code.Entity]bool{}
	for _, ref := range e.Refs {
		l.steps = 0
		var targets entitySet
		targets.add(l.targets(place{file: e.File, expr: ref.Expr})...)
		for _, to := range targets {
			if link := (code.Link{To: to, Relation: ref.Relation}); ref.Relation == code.Declares {
				declared = append(declared, link)
			} else {
				links, inBody[to] = append(links, link), true
			}
		}
	}
	return resolve.Distinct(append(links, slices.DeleteFunc(declared, func(link code.Link) bool { return inBody[link.To] })...))
}

// targets returns the definitions that a reference may mean.
func (l *linker) targets(p place) []*code.Entity {
	switch expr := p.node(); expr.Op {
	case opMember:
		return l.member(l.lazy(p.arg(0)), expr.Name).entities
	case opName, opEntity:
		return l.definitions(l.symbolAt(p.file, p.expr, asValue))
	case opTypeName, opTypeMember:
		if found := declaration(l.symbolAt(p.file, p.expr, asType).entities); found != nil && !isForwarder(found[0]) {
			return found
		}
		return l.definitions(l.symbolAt(p.file, p.expr, asValue))
	case opModule:
		if module := l.module(p.file, expr.Name); module != nil {
			return declaration(l.export(module, wholeExport).entities)
		}
	}
	return nil
}

const typesDepth = 4

func (l *linker) Types(e *code.Entity) []*code.Entity {
	if e.Kind == code.Class || e.Kind == code.Type && !e.Is(flagAlias) {
		return nil
	}
	l.newQuestion()
	var types entitySet
	l.typesIn(place{file: e.File, expr: e.Type}, &types, typesDepth)
	// The type of an object literal has no name, so the variable that holds it, or the function that returns it, stands for it.
	isMember := func(child *code.Entity) bool {
		return child.Is(flagReturned) || child.Is(flagInline) && e.Kind.IsValue()
	}
	if slices.ContainsFunc(e.Children(), isMember) {
		types.add(e)
	}
	return resolve.Distinct(types)
}

func (l *linker) ParamTypes(callable *code.Entity) []*code.Entity {
	l.newQuestion()
	var types entitySet
	for _, param := range callable.Params {
		l.typesIn(place{file: callable.File, expr: param.Type}, &types, typesDepth)
	}
	return resolve.Distinct(types)
}

// typesIn collects the types that an expression names, and those of its value.
func (l *linker) typesIn(p place, into *entitySet, depth int) {
	if p.expr == 0 || depth == 0 {
		return
	}
	switch expr := p.node(); expr.Op {
	case opTypeName, opTypeMember:
		into.add(where(l.targets(p), func(e *code.Entity) bool { return e.Kind.IsType() })...)
	case opApply, opBuiltin, opUnion, opBoth, opList, opFunction, opRest, opObject, opField:
		for i := range min(len(expr.Args), maxAlternatives) {
			l.typesIn(p.arg(i), into, depth-1)
		}
		if expr.Op != opApply {
			return
		}
	}
	l.typesOf(l.lazy(p), into, depth)
}

func (l *linker) typesOf(t *typ, into *entitySet, depth int) {
	switch t = l.force(t); {
	case t == nil || depth == 0:
	case t.kind == instance || t.kind == static && t.entity.Kind == code.Class:
		into.add(t.entity)
		if t.env != nil && isStandard(t.entity) {
			for _, name := range sortedKeys(t.env.bound) {
				l.typesOf(t.env.bound[name], into, depth-1)
			}
		}
	case t.kind == objectType:
		for _, id := range t.node().Args[:min(1, len(t.node().Args))] {
			if field := t.file.Exprs[id]; field.Op == opEntity && t.file.Entities[field.N].Enclosing().Kind == code.Type {
				into.add(t.file.Entities[field.N].Enclosing())
			}
		}
	case t.kind != keys:
		for _, part := range t.parts[:min(len(t.parts), maxAlternatives)] {
			l.typesOf(part, into, depth-1)
		}
	}
}

func (l *linker) Imports(file *code.File) []*code.Entity {
	var imports entitySet
	for i := range file.Imports {
		if imported := &file.Imports[i]; !imported.Unused && imported.Flags&importExport == 0 {
			imports.addSymbol(l.forwarded(l.imported(file, imported, nil), asAnything, maxAlternatives))
		}
	}
	l.newQuestion()
	for _, e := range file.Module().Children() {
		if isForwarder(e) && !e.Is(flagUnused|flagExported) {
			imports.add(l.definitions(symbol{entities: []*code.Entity{e}})...)
		}
	}
	return resolve.Distinct(imports)
}

// Peers returns nothing. A script's names are global, but it can't be told from a
// module without loading it.
func (l *linker) Peers(*code.File) []string { return nil }
