package golang

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

type linker struct {
	*lang.Workspace
	files           map[*code.File]*fileState
	folders         map[string]*folder
	modules         map[string]*module
	dirsByModule    map[string]string
	importedFolders map[importKey]*folder
	// independentOf holds, for a package, those known not to depend on it.
	independentOf map[*folder]map[*folder]bool
	// cycles counts the times that an evaluation has run into a cycle.
	cycles int
}

// fileState is what the linker has worked out about one file.
type fileState struct {
	folder     *folder
	build      *build
	names      map[string]meaning
	types      []evaluation // by ExprID
	importable map[*folder]bool
}

func link(workspace *lang.Workspace) lang.Linker {
	return &linker{
		Workspace: workspace, files: map[*code.File]*fileState{}, folders: map[string]*folder{}, modules: map[string]*module{},
		importedFolders: map[importKey]*folder{}, independentOf: map[*folder]map[*folder]bool{},
	}
}

func (l *linker) stateOf(file *code.File) *fileState {
	state := l.files[file]
	if state == nil {
		state = &fileState{}
		l.files[file] = state
	}
	return state
}

// entitySet lists the repository's entities once each, in order of addition.
type entitySet struct {
	list []*code.Entity
	has  map[*code.Entity]bool
}

func (s *entitySet) add(e *code.Entity) (added bool) {
	if e == nil || s.has[e] || isOutline(e) {
		return false
	}
	if s.has == nil {
		s.has = map[*code.Entity]bool{}
	}
	s.list, s.has[e] = append(s.list, e), true
	return true
}

// Name implements lang.Linker. The files of a package share its import path.
func (l *linker) Name(e *code.Entity) string {
	name := l.folderOf(e.File).importPath()
	if isExternalTest(e.File) {
		name += "_test"
	}
	if e.Index == 0 {
		return name
	}
	return name + "." + e.LocalName()
}

func isExternalTest(file *code.File) bool {
	return isTestFile(file.Path) && strings.HasSuffix(file.Package, "_test")
}

// Owner implements lang.Linker.
func (l *linker) Owner(e *code.Entity) *code.Entity {
	if e.Receiver != "" {
		if owner := l.declaration(e.File, e.Receiver); owner != nil && owner.Kind.IsType() {
			return owner
		}
	}
	owner := e.Enclosing()
	for owner != nil && owner.Kind.IsValue() {
		owner = owner.Enclosing()
	}
	return owner
}

// Members implements lang.Linker. A module offers all that its package exports.
func (l *linker) Members(e *code.Entity) []*code.Entity {
	f, packageName := l.folderOf(e.File), l.packageName(e.File)
	f.indexFor(e.File, "")
	var declared []*code.Entity
	if e.Index == 0 {
		for key, twins := range f.declared {
			if key.receiver == "" && token.IsExported(key.name) {
				declared = append(declared, twins[0])
			}
		}
	} else if e.Kind.IsType() {
		declared = f.methods[e.Name]
	}
	var canonical entitySet
	for _, d := range declared {
		canonical.add(f.find(e.File, packageName, declarationKey{d.Receiver, d.Name}))
	}
	slices.SortFunc(canonical.list, func(a, b *code.Entity) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
	if e.Index == 0 {
		return canonical.list
	}
	var members entitySet
	for _, member := range slices.Concat(e.Children(), canonical.list) {
		if !member.Is(code.Hidden) {
			members.add(member)
		}
	}
	return members.list
}

// Bases implements lang.Linker. A type that is defined as another, or is its
// alias, has that one's fields and so counts it as a base.
func (l *linker) Bases(class *code.Entity) []*code.Entity {
	var bases entitySet
	if class.Kind.IsType() {
		for _, id := range append(slices.Clip(class.Bases), class.Type) {
			if t := l.typeOf(class.File, id); t.is(kindNamed) && t.entity != class {
				bases.add(t.entity)
			}
		}
	}
	return bases.list
}

// Uses implements lang.Linker.
func (l *linker) Uses(e *code.Entity) []code.Link {
	var links []code.Link
	seen := map[code.Link]bool{}
	for _, ref := range e.Refs {
		link := code.Link{To: l.resolve(e.File, ref.Expr).entity, Relation: ref.Relation}
		if link.To == nil || isOutline(link.To) {
			continue
		}
		isConversion := link.Relation == code.Calls && link.To.Kind == code.Type
		isMapKey := e.File.Exprs[ref.Expr].Op == opKey && link.To.Kind != code.Attribute
		if isConversion || isMapKey {
			link.Relation = code.Uses
		}
		if !seen[link] {
			links, seen[link] = append(links, link), true
		}
	}
	return links
}

// Types implements lang.Linker.
func (l *linker) Types(e *code.Entity) []*code.Entity {
	return l.namedIn(l.typeOf(e.File, e.Type))
}

// ParamTypes implements lang.Linker.
func (l *linker) ParamTypes(callable *code.Entity) []*code.Entity {
	return l.namedIn(l.typesOf(callable.File, typesOf(callable.Params))...)
}

// namedIn returns the repository's types that the types are made of. It looks
// into named containers and functions, but not into structs.
func (l *linker) namedIn(types ...*typ) []*code.Entity {
	var found entitySet
	seen := map[*typ]bool{nil: true}
	for queue := types; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		queue = append(queue, t.args...)
		if t.is(kindNamed) && found.add(t.entity) {
			queue = append(queue, l.typeOf(t.entity.File, t.entity.Type))
		} else if t.is(kindParam) {
			queue = append(queue, l.constraintOf(t))
		}
	}
	return found.list
}

// Peers implements lang.Linker.
func (l *linker) Peers(file *code.File) []string {
	var peers []string
	for _, path := range l.folderOf(file).paths {
		if path != file.Path && (isTestFile(path) && isTestFile(file.Path) || !isTestFile(path) && !isExternalTest(file)) {
			peers = append(peers, path)
		}
	}
	return peers
}

// Unresolved implements lang.Linker.
func (l *linker) Unresolved(callable *code.Entity) []lang.Unknown {
	var names resolve.Unknowns
	var exprs []code.ExprID
	for _, ref := range callable.Refs {
		exprs = append(exprs, ref.Expr)
	}
	for _, id := range slices.Concat(exprs, lang.SignatureExprs(callable, opName), lang.SignatureExprs(callable, opSelect)) {
		names.Add(l.resolve(callable.File, id).missing, true)
	}
	return names
}
