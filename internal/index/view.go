package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/lang"
	"featlens/internal/parallel"
	"featlens/internal/source"
	"featlens/internal/text"
)

// Scope says which files a view searches. Resolution sees all of them.
type Scope struct {
	// Language is nil for every language.
	Language             *lang.Language
	WithTests, OnlyTests bool
	// WithVendored is for a target that is itself in vendored code.
	WithVendored bool
}

func (s Scope) includes(r *region) bool {
	return (s.Language == nil || r.language == s.Language) && (r.isTest == s.OnlyTests || s.WithTests) && (!r.isVendored || s.WithVendored)
}

// View is one query's window on a snapshot. It serves one goroutine.
//
// Its look-ups return nothing for a file that can't be loaded, and Err then
// says that the query's answer is void.
type View struct {
	snapshot *Snapshot
	scope    Scope
	// masked stands in for an indexed file, or is nil.
	masked     *code.File
	maskedText []byte
	// planned is a file that doesn't exist yet.
	planned *code.File
	parts   []part
	// featured are the regions whose features count: those in scope, with redone for the masked file's.
	featured []*region
	// redone holds the features of the masked file's region.
	redone *region
	// entities and terms are the totals that BM25 needs.
	entities, terms int

	declaring, lines map[string][]string
	err              error
}

// part is a region's shard, without the entities from skipFrom up to skipTo.
type part struct {
	*region
	skipFrom, skipTo int
}

func (p *part) has(number int) bool { return number < p.skipFrom || number >= p.skipTo }

// View returns a view with nothing masked.
func (s *Snapshot) View(scope Scope) *View {
	v := &View{snapshot: s, scope: scope, declaring: map[string][]string{}, lines: map[string][]string{}}
	for _, r := range s.regions {
		if scope.includes(r) {
			v.parts, v.featured = append(v.parts, part{region: r}), append(v.featured, r)
			for _, counts := range r.shard.files {
				v.entities, v.terms = v.entities+counts.entities, v.terms+counts.terms
			}
		}
	}
	return v
}

// MaskedView returns a view in which the facts and the text stand in for those of
// an indexed file in scope: in look-ups, statistics and features. Unlike With it
// takes facts that the caller has altered, and since every query pays for it, it
// gives the file a shard of its own and doesn't rebuild its region's.
func (s *Snapshot) MaskedView(ctx context.Context, scope Scope, file *code.File, text []byte) (*View, error) {
	v, replaced := s.View(scope), s.slots[file.Path]
	v.masked, v.maskedText = file, text
	var sources []feature.Source
	for position, state := range replaced.region.states {
		if position == replaced.position {
			// The hash must differ from the real file's even for the same text, since the facts do.
			sources = append(sources, feature.Source{File: file, Hash: contentHash(append([]byte("mask"), text...))})
		} else if facts := v.File(state.Path); facts != nil {
			sources = append(sources, feature.Source{File: facts, Hash: state.hash})
		}
	}
	groups, err := s.Features.Build(ctx, sources, replaced.region.groups())
	if err != nil {
		return nil, err
	}
	states := []*fileState{{File: source.File{Path: file.Path}}}
	v.redone = newRegion(nil, states, buildShard([]*code.File{file}), encodeGroups(groups))

	i := slices.Index(v.featured, replaced.region)
	old, redone := replaced.region.shard.files[replaced.position], v.redone.shard.files[0]
	v.parts[i].skipFrom, v.parts[i].skipTo = old.first, old.first+old.entities
	v.parts, v.featured = append(v.parts, part{region: v.redone}), append(slices.Delete(v.featured, i, i+1), v.redone)
	v.entities, v.terms = v.entities+redone.entities-old.entities, v.terms+redone.terms-old.terms
	return v, v.err
}

// Fork returns a view of the same files for another goroutine.
func (v *View) Fork() *View {
	fork := *v
	fork.declaring, fork.lines = map[string][]string{}, map[string][]string{}
	return &fork
}

// Plan adds the target's file where that doesn't exist yet. Linkers see it, so that
// its imports resolve, and searches don't.
func (v *View) Plan(file *code.File) { v.planned = file }

// Snapshot returns what the view looks at.
func (v *View) Snapshot() *Snapshot { return v.snapshot }

// Err returns the first failure to load a file.
func (v *View) Err() error { return v.err }

// Space returns the space in which the features' vectors lie.
func (v *View) Space() feature.Space { return v.snapshot.Features.Space }

// Language returns the language of a source file.
func (v *View) Language(path string) *lang.Language {
	language, _ := v.snapshot.Of(path)
	return language
}

func (v *View) isMasked(path string) bool { return v.masked != nil && v.masked.Path == path }

// InScope reports whether the view searches the file.
func (v *View) InScope(path string) bool {
	r := v.snapshot.slots[path].region
	return r != nil && v.scope.includes(r)
}

// Beside returns the other source files in scope in a file's folder, sorted.
func (v *View) Beside(filePath string) []string {
	workspace := lang.Workspace{Paths: v.snapshot.paths[v.Language(filePath)]}
	return slices.DeleteFunc(workspace.In(path.Dir(filePath)), func(other string) bool { return other == filePath || !v.InScope(other) })
}

// File returns a file's facts, or nil.
func (v *View) File(path string) *code.File {
	if v.isMasked(path) {
		return v.masked
	}
	if v.planned != nil && v.planned.Path == path {
		return v.planned
	}
	p := v.snapshot.slots[path]
	if p.region == nil {
		return nil
	}
	file, err := v.snapshot.facts(p.state(), p.region.language)
	if err != nil {
		// Linkers count on a listed file's having facts, so they get empty ones.
		v.fail(err)
		return code.NewBuilder(path, nil).File
	}
	return file
}

func (v *View) fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

// Text returns the text of a file in the view.
func (v *View) Text(path string) []byte {
	if v.isMasked(path) {
		return v.maskedText
	}
	decoded, err := v.snapshot.Text(path)
	v.fail(err)
	return decoded
}

// Lines returns a file's lines from first to last, counting from 1, as far as it has them.
func (v *View) Lines(path string, first, last int32) string {
	lines, known := v.lines[path]
	if !known {
		lines = strings.Split(string(v.Text(path)), "\n")
		v.lines[path] = lines
	}
	end := min(int(last), len(lines))
	return strings.Join(lines[min(int(first)-1, end):end], "\n")
}

// Workspace returns the view as a language's linker needs it.
func (v *View) Workspace(language *lang.Language) *lang.Workspace {
	paths := v.snapshot.paths[language]
	if v.planned != nil && v.Language(v.planned.Path) == language {
		i, _ := slices.BinarySearch(paths, v.planned.Path)
		paths = slices.Insert(slices.Clone(paths), i, v.planned.Path)
	}
	return &lang.Workspace{
		Name: filepath.Base(v.snapshot.Root), Paths: paths, File: v.File, ProjectFile: v.snapshot.projectFile,
		Settings:   v.settings,
		Shared:     &v.snapshot.projects,
		Unread:     v.snapshot.hasUnread,
		Declaring:  func(name string) []string { return v.declaringPaths(language, name) },
		Mentioning: func(name string) []string { return v.pathsOf(language, v.Mentioning(name)) },
		Importing:  func(name string) []string { return v.pathsOf(language, v.Importing(name)) },
		Deriving:   func(name string) []string { return v.pathsOf(language, v.Mentioning(derived+name)) },
	}
}

// settings gives a masked file's masked text, since a configuration may be source code.
func (v *View) settings(path string) []byte {
	if v.isMasked(path) {
		return v.maskedText
	} else if text, isOverlaid := v.snapshot.overlaid[path]; isOverlaid {
		return text
	}
	return parallel.Once(&v.snapshot.settings, path, func() []byte { return source.ReadSettings(v.snapshot.Root, path) })
}

func (v *View) declaringPaths(language *lang.Language, name string) []string {
	key := language.Name + " " + name
	paths, known := v.declaring[key]
	if !known {
		paths = v.pathsOf(language, v.Declared(name))
		v.declaring[key] = paths
	}
	return paths
}

func (v *View) pathsOf(language *lang.Language, hits []Hit) (paths []string) {
	for _, hit := range hits {
		if v.Language(hit.Path) == language {
			paths = append(paths, hit.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Hit is an entity that the index knows of, whose file may not be loaded yet.
type Hit struct {
	Path  string
	Index int
	Kind  code.Kind
	Score float32
}

func (p *part) hit(number int) Hit {
	position := p.shard.fileOf(number)
	kind := code.Kind(p.shard.entities[entityBytes*number] & kindBits)
	return Hit{Path: p.states[position].Path, Index: number - p.shard.files[position].first, Kind: kind}
}

// Entity loads a hit.
func (v *View) Entity(hit Hit) *code.Entity {
	entities := v.File(hit.Path).Entities
	return entities[min(hit.Index, len(entities)-1)] // Only a file that failed to load is short.
}

// Declared returns the entities that may have the name; hashes can collide.
func (v *View) Declared(name string) []Hit { return v.DeclaredAs(text.Hash(name)) }

// DeclaredAs is Declared for a name's hash.
func (v *View) DeclaredAs(name code.Term) []Hit {
	return v.lookUp(name, func(s *shard) *dictionary { return &s.declared })
}

// Mentioning returns the entities that may refer to something by the name.
func (v *View) Mentioning(name string) []Hit {
	return v.lookUp(text.Hash(name), func(s *shard) *dictionary { return &s.mentioned })
}

// Importing returns the modules that may import or export something by the name, whether or not they use it.
func (v *View) Importing(name string) []Hit { return v.Mentioning(imported + name) }

func (v *View) lookUp(key code.Term, in func(*shard) *dictionary) []Hit {
	var hits []Hit
	for i := range v.parts {
		p := &v.parts[i]
		for number := range in(p.shard).find(key).all {
			if p.has(number) {
				hits = append(hits, p.hit(number))
			}
		}
	}
	return hits
}

// All returns every entity in scope.
func (v *View) All() []Hit {
	hits := make([]Hit, 0, v.entities)
	for i := range v.parts {
		p := &v.parts[i]
		for number := range len(p.shard.entities) / entityBytes {
			if p.has(number) {
				hits = append(hits, p.hit(number))
			}
		}
	}
	return hits
}
