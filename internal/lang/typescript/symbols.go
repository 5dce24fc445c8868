package typescript

import (
	"slices"

	"featlens/internal/code"
)

// symbol is what a name stands for: a module, or all the declarations that
// share the name in one scope.
type symbol struct {
	entities []*code.Entity
	module   *code.File
	// extended is the CommonJS module that exports the entities as a whole and
	// adds other exports to them.
	extended *code.File
}

func (s symbol) exists() bool { return s.module != nil || len(s.entities) > 0 }

// meaning is the position in which a name is written.
type meaning uint8

const (
	asValue meaning = iota
	asType
	asQualifier
	asAnything
)

func (m meaning) fits(e *code.Entity) bool {
	switch {
	case m == asAnything || isForwarder(e):
		return true
	case m == asValue:
		return e.Kind != code.Type || e.Is(flagNamespace)
	case m == asType:
		return e.Kind.IsType() && !e.Is(flagNamespace) || e.Kind == code.Function && isUntyped(e.File)
	}
	return e.Is(flagNamespace|flagEnum) || isUntyped(e.File)
}

// isForwarder reports whether e only gives another name to a definition.
func isForwarder(e *code.Entity) bool { return e.Kind == code.Variable && e.Is(flagAlias) }

func (s symbol) only(m meaning) symbol {
	s.entities = where(s.entities, m.fits)
	return s
}

// where filters a list, and copies it only if something is left out.
func where(entities []*code.Entity, keep func(*code.Entity) bool) []*code.Entity {
	drop := func(e *code.Entity) bool { return !keep(e) }
	if !slices.ContainsFunc(entities, drop) {
		return entities
	}
	return slices.DeleteFunc(slices.Clone(entities), drop)
}

// table indexes the names of a file. Declarations of one name in one scope
// merge, so they share their members.
type table struct {
	// group holds, for each entity, the index of the first that it merges with.
	group   []int32
	named   map[scopedName][]*code.Entity
	members map[int32][]*code.Entity
	imports map[string]*code.Import
	exports map[string]*code.Import
	// renamed holds the exports by the name that they pass on.
	renamed     map[string][]*code.Import
	stars       []*code.Import
	hasUnscoped bool
}

// table returns the file's, which never changes once made.
func (l *linker) table(file *code.File) *table {
	if t, _ := file.Tables().Load().(*table); t != nil && len(t.group) == len(file.Entities) {
		return t
	}
	t := &table{
		group: make([]int32, len(file.Entities)), named: make(map[scopedName][]*code.Entity, len(file.Entities)),
		members: map[int32][]*code.Entity{}, imports: make(map[string]*code.Import, len(file.Imports)), exports: map[string]*code.Import{},
	}
	for i, e := range file.Entities[1:] {
		if e.Is(code.Local) {
			t.group[i+1] = e.Index
			continue
		}
		key := scopedName{t.group[e.Parent], e.Name}
		if e.Receiver != "" {
			if receivers := t.named[scopedName{key.parent, e.Receiver}]; receivers != nil {
				key.parent = receivers[0].Index
			}
		}
		same := t.named[key]
		if same == nil {
			same = file.Entities[i+1 : i+2 : i+2]
		} else {
			same = append(same, e)
		}
		t.hasUnscoped = t.hasUnscoped || e.Is(flagUnscoped)
		t.named[key], t.group[i+1] = same, same[0].Index
		t.members[key.parent] = append(t.members[key.parent], e)
	}
	for i := range file.Imports {
		switch imported := &file.Imports[i]; {
		case imported.Flags&importExport == 0:
			t.imports[imported.Local] = imported
		case imported.Name == "*":
			t.stars = append(t.stars, imported)
		default:
			t.exports[imported.Local] = imported
			put(&t.renamed, imported.Name, append(t.renamed[imported.Name], imported))
		}
	}
	file.Tables().Store(t)
	return t
}

// inside returns the declarations of the name within e and all that merges with e.
func (l *linker) inside(e *code.Entity, name string) []*code.Entity {
	t := l.table(e.File)
	return t.named[scopedName{t.group[e.Index], name}]
}

// lookUp resolves a name that is written in a module or a namespace. A name
// that an import from outside the repository binds is bound, but has no symbol.
func (l *linker) lookUp(from *code.Entity, name string, m meaning) (found symbol, bound bool) {
	if found, bound = l.lookUpInFile(from, name, m, nil); bound {
		return found, true
	}
	if entities := l.standard(name); entities != nil {
		return symbol{entities: entities}.only(m), true
	}
	if isPlatformName(name) {
		return symbol{}, true
	}
	if found = l.global(name).only(m); !found.exists() {
		found = l.autoImported(from.File, name).only(m)
	}
	return found, found.exists()
}

func (l *linker) lookUpInFile(from *code.Entity, name string, m meaning, seen visits) (symbol, bool) {
	for scope := from; scope != nil; scope = scope.Enclosing() {
		found := where(l.inside(scope, name), func(e *code.Entity) bool { return m.fits(e) && !e.Is(flagUnscoped) && isScoped(e) })
		if len(found) > 0 {
			return symbol{entities: found}, true
		}
	}
	imported := l.table(from.File).imports[name]
	if imported == nil {
		return symbol{}, false
	}
	return l.imported(from.File, imported, seen).only(m), true
}

// global finds a declaration that needs no import.
func (l *linker) global(name string) symbol {
	return l.globals.Get(name, func() symbol { return l.findGlobal(name) })
}

func (l *linker) findGlobal(name string) (found symbol) {
	const candidates = 8
	paths := l.Declaring(name)
	// Declaration files are the usual home, so they are looked at first.
	for _, declarations := range []bool{true, false} {
		opened := 0
		for _, path := range paths {
			if found.exists() || opened == candidates || isDeclarationFile(path) != declarations {
				continue
			}
			opened++
			if file := l.File(path); file != nil {
				found.entities = where(l.inside(file.Module(), name), func(e *code.Entity) bool { return e.Is(flagGlobal) })
			}
		}
	}
	return found
}

type exportKey struct {
	file *code.File
	name string
}

// visits holds the exports that one search has passed, which ends cycles.
type visits map[exportKey]bool

func (l *linker) imported(file *code.File, imported *code.Import, seen visits) symbol {
	if imported.Module == "" && imported.Flags&importExport != 0 {
		found, _ := l.lookUpInFile(file.Module(), imported.Name, asAnything, seen)
		// An imported value and a local type may share a name.
		if other := l.table(file).imports[imported.Name]; other != nil && len(found.entities) > 0 && found.entities[0].File == file {
			found.entities = slices.Concat(found.entities, l.imported(file, other, seen).entities)
		}
		return found
	}
	module := l.module(file, imported.Module)
	if module == nil || imported.Name == "" {
		return symbol{module: module}
	}
	return l.search(module, imported.Name, seen)
}

// export returns what a module offers under the name.
func (l *linker) export(file *code.File, name string) symbol { return l.search(file, name, nil) }

func (l *linker) search(file *code.File, name string, seen visits) symbol {
	key := exportKey{file, name}
	if seen == nil {
		return l.exports.Get(key, func() symbol { return l.search(file, name, visits{}) })
	}
	if seen[key] {
		return symbol{}
	}
	seen[key] = true
	t := l.table(file)
	own := where(l.inside(file.Module(), name), func(e *code.Entity) bool {
		return e.Is(flagExported) || isDeclarationFile(file.Path) && len(t.exports) == 0
	})
	if exported := t.exports[name]; exported != nil {
		found := l.imported(file, exported, seen)
		found.entities = slices.Concat(own, found.entities)
		if name == wholeExport && found.module == nil && (len(t.exports) > 1 || t.hasUnscoped) {
			found.extended = file
		}
		return found
	}
	switch {
	case len(own) > 0:
		return symbol{entities: own}
	case name == wholeExport:
		return symbol{module: file}
	case name == "default":
		return l.search(file, wholeExport, seen)
	}
	for _, star := range t.stars {
		if module := l.module(file, star.Module); module != nil {
			if found := l.search(module, name, seen); found.exists() {
				return found
			}
		}
	}
	if t.exports[wholeExport] != nil {
		return l.within(l.search(file, wholeExport, seen), name, seen)
	}
	return symbol{}
}

// within returns the static member of a module, a namespace, a class or an object literal.
func (l *linker) within(outer symbol, name string, seen visits) symbol {
	if outer.module != nil {
		return l.search(outer.module, name, seen)
	}
	var found symbol
	if len(outer.entities) > 0 {
		found.entities = where(l.inside(outer.entities[0], name), isStatic)
	}
	if !found.exists() && outer.extended != nil {
		return l.search(outer.extended, name, seen)
	}
	return found
}

func isStatic(e *code.Entity) bool { return e.Is(code.Static) || isScoped(e) }

// symbolAt resolves an expression that is a name, perhaps with qualifiers.
func (l *linker) symbolAt(file *code.File, id code.ExprID, m meaning) symbol {
	return l.symbolWithin(file, id, m, maxAlternatives)
}

func (l *linker) symbolWithin(file *code.File, id code.ExprID, m meaning, depth int) (found symbol) {
	switch expr := &file.Exprs[id]; {
	case depth == 0:
	case expr.Op == opName || expr.Op == opTypeName || expr.Op == opQualifier:
		found, _ = l.lookUp(file.Entities[expr.N], expr.Name, m)
	case expr.Op == opEntity:
		found.entities = file.Entities[expr.N : expr.N+1]
	case expr.Op == opModule && expr.Name == "":
		found.module = file
	case expr.Op == opModule:
		found.module = l.module(file, expr.Name)
	case expr.Op == opTypeMember || expr.Op == opMember:
		found = l.within(l.symbolWithin(file, expr.Args[0], asAnything, depth-1), expr.Name, nil).only(m)
	}
	return l.forwarded(found, m, depth)
}

// forwarded replaces a forwarder by what it names, if that is a definition.
func (l *linker) forwarded(s symbol, m meaning, depth int) symbol {
	if len(s.entities) == 1 && isForwarder(s.entities[0]) && depth > 0 {
		if target := l.symbolWithin(s.entities[0].File, s.entities[0].Type, m, depth/2); target.exists() {
			return target
		}
	}
	return s
}
