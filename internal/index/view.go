package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/lang"
	"featlens/internal/source"
	"featlens/internal/text"
)

// Scope says which files a view searches. Resolution sees all of them.
type Scope struct {
	// Language is nil for every language.
	Language  *lang.Language
	WithTests bool
}

func (s Scope) includes(r *region) bool {
	return (s.Language == nil || r.language == s.Language) && (!r.isTest || s.WithTests)
}

// Overlay stands in for an indexed file within a view.
type Overlay struct {
	File *code.File
	Text []byte
}

// View is one query's window on a snapshot. It serves one goroutine.
//
// Its look-ups return nothing for a file that can't be loaded, and Err then
// says that the query's answer is void.
type View struct {
	snapshot *Snapshot
	scope    Scope
	overlay  *Overlay
	// planned is a file that doesn't exist yet.
	planned *code.File
	parts   []part
	// featured are the regions whose features count.
	featured []*region
	// redone holds the features of the overlay's region.
	redone *region
	// Entities and averageLength are BM25's statistics.
	entities      int
	averageLength float32

	declaring map[string][]string
	err       error
}

// part is a region's shard, without the entities from skipFrom up to skipTo.
type part struct {
	*region
	skipFrom, skipTo int
}

func (p *part) has(number int) bool { return number < p.skipFrom || number >= p.skipTo }

// View returns a view in which the overlay, if any, has replaced its file in the
// facts, the shards, the statistics and the features.
func (s *Snapshot) View(ctx context.Context, scope Scope, overlay *Overlay) (*View, error) {
	v := &View{snapshot: s, scope: scope, overlay: overlay, declaring: map[string][]string{}}
	var replaced place
	if overlay != nil {
		replaced = s.places[overlay.File.Path]
	}
	terms := 0
	for _, r := range s.regions {
		if !scope.includes(r) {
			continue
		}
		p := part{region: r}
		for position, counts := range r.shard.files {
			if r == replaced.region && position == replaced.position {
				p.skipFrom, p.skipTo = counts.first, counts.first+counts.entities
			} else {
				v.entities, terms = v.entities+counts.entities, terms+counts.terms
			}
		}
		v.parts = append(v.parts, p)
		if r != replaced.region {
			v.featured = append(v.featured, r)
		}
	}
	if overlay != nil {
		groups, err := v.regroup(ctx, replaced)
		if err != nil {
			return nil, err
		}
		states := []*fileState{{File: source.File{Path: overlay.File.Path}}}
		v.redone = newRegion(nil, states, buildShard([]*code.File{overlay.File}), encodeGroups(groups))
		v.parts, v.featured = append(v.parts, part{region: v.redone}), append(v.featured, v.redone)
		v.entities, terms = v.entities+len(overlay.File.Entities), terms+v.redone.shard.files[0].terms
	}
	v.averageLength = float32(terms+1) / float32(v.entities+1)
	return v, v.err
}

// regroup finds the features of the region as it is with the overlay.
func (v *View) regroup(ctx context.Context, replaced place) ([]feature.Group, error) {
	laid := feature.Source{File: v.overlay.File, Hash: contentHash(append([]byte("overlay"), v.overlay.Text...))}
	var sources []feature.Source
	for position, state := range replaced.region.states {
		if position == replaced.position {
			sources = append(sources, laid)
		} else if file := v.File(state.Path); file != nil {
			sources = append(sources, feature.Source{File: file, Hash: state.hash})
		}
	}
	return v.snapshot.Features.Build(ctx, sources, replaced.region.groups())
}

// Plan adds a file that doesn't exist yet. Linkers see it and searches don't.
func (v *View) Plan(file *code.File) { v.planned = file }

// Err returns the first failure to load a file.
func (v *View) Err() error { return v.err }

// Space returns the space in which the features' vectors lie.
func (v *View) Space() feature.Space { return v.snapshot.Features.Space }

// Language returns the language of a source file.
func (v *View) Language(path string) *lang.Language {
	language, _ := v.snapshot.Languages.Of(path)
	return language
}

func (v *View) isOverlay(path string) bool { return v.overlay != nil && v.overlay.File.Path == path }

// InScope reports whether the view searches the file.
func (v *View) InScope(path string) bool {
	r := v.snapshot.places[path].region
	return r != nil && v.scope.includes(r)
}

// Beside returns the other source files in scope in a file's folder, sorted.
func (v *View) Beside(filePath string) []string {
	workspace := lang.Workspace{Paths: v.snapshot.paths[v.Language(filePath)]}
	return slices.DeleteFunc(workspace.In(path.Dir(filePath)), func(other string) bool { return other == filePath || !v.InScope(other) })
}

// File returns a file's facts, or nil.
func (v *View) File(path string) *code.File {
	if v.isOverlay(path) {
		return v.overlay.File
	}
	if v.planned != nil && v.planned.Path == path {
		return v.planned
	}
	p := v.snapshot.places[path]
	if p.region == nil {
		return nil
	}
	file, err := v.snapshot.facts(p)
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
	if v.isOverlay(path) {
		return v.overlay.Text
	}
	decoded, err := v.snapshot.Text(path)
	v.fail(err)
	return decoded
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
		Declaring: func(name string) []string { return v.declaringPaths(language, name) },
	}
}

func (v *View) declaringPaths(language *lang.Language, name string) []string {
	key := language.Name + " " + name
	paths, known := v.declaring[key]
	if !known {
		for _, hit := range v.Declared(name) {
			if v.Language(hit.Path) == language {
				paths = append(paths, hit.Path)
			}
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
		v.declaring[key] = paths
	}
	return paths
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
	return Hit{Path: p.states[position].Path, Index: number - p.shard.files[position].first, Kind: code.Kind(p.shard.entities[entityBytes*number] &^ hiddenBit)}
}

// Entity loads a hit.
func (v *View) Entity(hit Hit) *code.Entity {
	entities := v.File(hit.Path).Entities
	return entities[min(hit.Index, len(entities)-1)] // Only a file that failed to load is short.
}

// Declared returns the entities that may have the name; hashes can collide.
func (v *View) Declared(name string) []Hit {
	return v.lookUp(name, func(s *shard) *dictionary { return &s.declared })
}

// Mentioning returns the entities that may refer to something by the name.
func (v *View) Mentioning(name string) []Hit {
	return v.lookUp(name, func(s *shard) *dictionary { return &s.mentioned })
}

func (v *View) lookUp(name string, in func(*shard) *dictionary) []Hit {
	var hits []Hit
	key := text.Hash(name)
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
