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
	files           resolve.Memo[*code.File, *fileState]
	folders         resolve.Memo[string, *folder]
	modules         resolve.Memo[string, *module]
	dirsByModule    map[string]string
	importedFolders resolve.Memo[importKey, *folder]
	shapes          resolve.Memo[*code.Entity, []string]
	// independentOf holds, for a package, those known not to depend on it.
	independentOf resolve.Memo[*folder, map[*folder]bool]
	// cycles counts the times that an evaluation has run into a cycle.
	cycles int
}

// fileState is what the linker has worked out about one file.
type fileState struct {
	folder     *folder
	build      *build
	names      resolve.Memo[string, meaning]
	types      []evaluation // by ExprID
	importable resolve.Memo[*folder, bool]
}

func link(workspace *lang.Workspace) lang.Linker { return &linker{Workspace: workspace} }

func (l *linker) stateOf(file *code.File) *fileState {
	return l.files.Get(file, func() *fileState { return &fileState{} })
}

// inRepository keeps each of the repository's entities once. It reuses the list.
func inRepository(entities []*code.Entity) []*code.Entity {
	return slices.DeleteFunc(resolve.Distinct(entities), isOutline)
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
		// No package declares a type that is only planned.
		if owner := e.File.Module().Child(e.Receiver); owner != nil && owner.IsPlanned() {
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
	var canonical []*code.Entity
	for _, d := range declared {
		canonical = append(canonical, f.find(e.File, packageName, declarationKey{d.Receiver, d.Name}))
	}
	canonical = inRepository(canonical)
	slices.SortFunc(canonical, resolve.ByPlace)
	if e.Index == 0 {
		return canonical
	}
	return slices.DeleteFunc(inRepository(slices.Concat(e.Children(), canonical)), func(member *code.Entity) bool {
		return member.Is(code.Hidden)
	})
}

// Bases implements lang.Linker. A type that is defined as another, or is its
// alias, has that one's fields and so counts it as a base.
func (l *linker) Bases(class *code.Entity) (bases []*code.Entity) {
	if class.Kind.IsType() {
		for _, id := range append(slices.Clip(class.Bases), class.Type) {
			if t := l.typeOf(class.File, id); t.is(kindNamed) && t.entity != class {
				bases = append(bases, t.entity)
			}
		}
	}
	return inRepository(bases)
}

// Uses implements lang.Linker.
func (l *linker) Uses(e *code.Entity) []code.Link {
	var links []code.Link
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
		links = append(links, link)
	}
	inBody := func(declared code.Link) bool {
		return declared.Relation == code.Declares &&
			slices.ContainsFunc(links, func(link code.Link) bool { return link.To == declared.To && link.Relation != code.Declares })
	}
	return resolve.Distinct(slices.DeleteFunc(slices.Clone(links), inBody))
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
	var found []*code.Entity
	seen := map[*typ]bool{nil: true}
	for queue := types; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		queue = append(queue, t.args...)
		if t.is(kindNamed) && !isOutline(t.entity) && !slices.Contains(found, t.entity) {
			found, queue = append(found, t.entity), append(queue, l.typeOf(t.entity.File, t.entity.Type))
		} else if t.is(kindParam) {
			queue = append(queue, l.constraintOf(t))
		}
	}
	return found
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
func (l *linker) Unresolved(callables ...*code.Entity) []lang.Unknown {
	return resolve.Unresolved(l.Workspace, callables, l.judge)
}

func (l *linker) judge(from *code.Entity, ref code.Ref) lang.Unknown {
	if expr := from.File.Exprs[ref.Expr]; expr.Op == opSelect {
		if pkg := l.qualifier(from.File, expr); pkg.isPackage && pkg.folder == nil {
			if dir := l.ownFolder(from.File, pkg.importPath); dir != "" {
				return lang.Unknown{Name: from.File.Exprs[expr.Args[0]].Name + "." + expr.Name, Certain: !l.hasUnread(from.File, dir)}
			}
		}
	}
	found := l.resolve(from.File, ref.Expr)
	return lang.Unknown{Name: cmp.Or(found.missing, found.doubtful), Certain: found.missing != "" && !found.mayBeUnread}
}

// JudgeImport has nothing to add, since Go refuses an import that no code uses.
func (l *linker) JudgeImport(*code.File, code.Import) lang.Unknown { return lang.Unknown{} }

// hasUnread reports whether a folder has code that the viewer is built with and the index lacks, such as an ignored x.pb.go.
func (l *linker) hasUnread(viewer *code.File, dir string) bool {
	seesTests := isTestFile(viewer.Path) && l.folderOf(viewer).dir == dir
	return l.HasUnread(dir, func(base string) bool { return strings.HasSuffix(base, ".go") && (seesTests || !isTestFile(base)) })
}
