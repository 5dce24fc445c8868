package browse

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/area"
	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/parallel"
	"featlens/internal/prompt"
	"featlens/internal/usage"
)

// maxDataLines cuts the source of what isn't a function, since a constant may be a table of thousands of lines.
const maxDataLines = 60

// FeatureMap is the code that is neither tests nor vendored, from its areas down to its source.
// Its parts refer to each other by their positions.
type FeatureMap struct {
	// Repository is the name of the root folder.
	Repository string          `json:"repository"`
	Areas      []MappedGroup   `json:"areas"`
	Features   []MappedFeature `json:"features"`
	// Entities has each file, followed by its definitions.
	Entities []MappedEntity `json:"entities"`
	Plan     *MappedPlan    `json:"plan,omitempty"`
}

// MappedGroup is an area or a feature.
type MappedGroup struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Files []int  `json:"files"`
}

// MappedFeature is a feature on the map.
type MappedFeature struct {
	MappedGroup
	Area int `json:"area"`
}

// MappedEntity is a file, a function, a type or a top-level variable.
type MappedEntity struct {
	Excerpt
	Relations
	// Feature is, for a file, the one that has the most of it.
	Feature int `json:"feature"`
	// CutLines counts the lines that Source leaves out at its end.
	CutLines int `json:"cut_lines,omitempty"`
	// Members are a type's.
	Members []int `json:"members,omitempty"`
	// Description is what a model has written of a function's cluster.
	Description string `json:"description,omitempty"`
}

// Map maps the repository.
func Map(ctx context.Context, snapshot *index.Snapshot) (*FeatureMap, error) {
	areas, err := areaMap(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	if len(areas.Areas) == 0 {
		return nil, usage.Errorf("%s has no source outside tests in a language that featlens reads; "+
			"run it in a repository, or name one with --repo", snapshot.Root)
	}
	m := newMapper(snapshot.View(index.Scope{}), areas)
	result := &FeatureMap{Repository: filepath.Base(snapshot.Root)}
	for _, a := range areas.Areas {
		result.Areas = append(result.Areas, m.group(a.ID(), a.Title(), a.Files))
	}
	for _, f := range areas.Features {
		result.Features = append(result.Features, MappedFeature{m.group(f.ID(), f.Title(), f.Files), f.Area.Index})
	}
	// The sources are cut out on another core, with a view of its own.
	cutter := &mapper{view: m.view.Fork(), positions: m.positions}
	cutter.graph, result.Entities = graph.New(cutter.view), make([]MappedEntity, len(m.entities))
	var relations []Relations
	parallel.Do(func() { relations, err = m.relations(ctx) }, func() {
		for i := 0; i < len(m.entities) && ctx.Err() == nil; i++ {
			result.Entities[i] = cutter.entity(m.entities[i])
		}
	})
	if err := cmp.Or(err, ctx.Err(), cutter.view.Err()); err != nil {
		return nil, err
	}
	for i, e := range m.entities {
		mapped := &result.Entities[i]
		mapped.Feature, mapped.Relations = areas.FeatureOf(e).Index, relations[i]
		if e.Kind == code.Module {
			mapped.Feature = areas.FeaturesOf(e.File.Path)[0].Index
		}
	}
	stored := storedDescriptions(snapshot, m.view.Features())
	for _, cluster := range m.view.Features() {
		for _, function := range m.view.Members(cluster) {
			result.Entities[m.position(function)].Description = prompt.Safe(stored[cluster.ID()])
		}
	}
	return result, m.view.Err()
}

// mapper knows which entities are on the map, and where.
type mapper struct {
	view      *index.View
	graph     *graph.Graph
	files     []*code.File
	entities  []*code.Entity
	positions map[*code.Entity]int
}

func newMapper(view *index.View, areas *area.Map) *mapper {
	m := &mapper{view: view, graph: graph.New(view), positions: map[*code.Entity]int{}}
	for _, a := range areas.Areas {
		for _, path := range a.Files {
			file := view.File(path)
			m.files = append(m.files, file)
			for _, e := range file.Entities {
				if isMapped(e) {
					m.positions[e], m.entities = len(m.entities), append(m.entities, e)
				}
			}
		}
	}
	return m
}

func isMapped(e *code.Entity) bool {
	return !e.Is(code.Generated) && (e.Kind == code.Module || e.Kind.Callable() || e.Kind != code.Attribute && !e.Is(code.Hidden))
}

// position lets the nearest entity around it stand for one that isn't on the map, such as a class for its attribute.
func (m *mapper) position(e *code.Entity) int {
	for ; e != nil; e = e.Enclosing() {
		if position, isKnown := m.positions[e]; isKnown {
			return position
		}
	}
	return absent
}

// relations returns each entity's.
func (m *mapper) relations(ctx context.Context) ([]Relations, error) {
	users, err := filesThatUse(ctx, m.graph, m.files)
	all := make([]Relations, len(m.entities))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = relationsOf(m.graph, m.entities[i], users, m.position), ctx.Err()
	}
	return all, err
}

func (m *mapper) group(id, title string, paths []string) MappedGroup {
	group := MappedGroup{id, prompt.Safe(title), []int{}}
	for _, path := range paths {
		group.Files = append(group.Files, m.position(m.view.File(path).Module()))
	}
	return group
}

func (m *mapper) entity(e *code.Entity) MappedEntity {
	last := headEnd(e)
	if e.Kind == code.Module && !slices.ContainsFunc(e.File.Entities[1:], isMapped) {
		last = e.End
	}
	mapped := MappedEntity{Excerpt: excerpt(m.view, m.graph, e, last)}
	// Secrets are hidden before the cut, which might part one from what gives it away.
	if lines := strings.Split(mapped.Source, "\n"); !e.Kind.Callable() && len(lines) > maxDataLines {
		mapped.Source, mapped.CutLines = strings.Join(lines[:maxDataLines], "\n"), len(lines)-maxDataLines
	}
	if e.Kind.IsType() {
		for _, member := range m.graph.Members(e) {
			if position, isKnown := m.positions[member]; isKnown {
				mapped.Members = append(mapped.Members, position)
			}
		}
	}
	return mapped
}
