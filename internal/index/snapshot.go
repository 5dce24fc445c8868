package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"featlens/internal/code"
	"featlens/internal/history"
	"featlens/internal/lang"
	"featlens/internal/parallel"
	"featlens/internal/source"
	"featlens/internal/store"
)

// ErrChanged means that a file is no longer what the snapshot saw. The remedy is
// to refresh and ask again.
var ErrChanged = errors.New("the file changed while it was being read")

// Snapshot is the repository at one moment. It is safe for concurrent use.
type Snapshot struct {
	*Index
	listing source.Listing
	regions []*region
	slots   map[string]slot
	// paths holds each language's source and project files, sorted.
	paths    map[*lang.Language][]string
	skipped  []source.Skip
	allPaths func() []string

	// overlaid holds the texts that stand in for files on disk.
	overlaid map[string][]byte
	// projectFiles and settings hold texts, and projects what the linkers have made of them.
	projectFiles, settings, projects parallel.Memo
	// unread holds the unreadFiles of the folders that were asked about.
	unread parallel.Memo
	// log is nil until the history has been read.
	reading sync.Mutex
	log     *history.Log
}

// slot is where an indexed file is kept.
type slot struct {
	region   *region
	position int
}

// state returns nil for the slot of no file.
func (p slot) state() *fileState {
	if p.region == nil {
		return nil
	}
	return p.region.states[p.position]
}

// slotsOf finds the regions' files by path, the skipped ones too. A nil region has none.
func slotsOf(regions iter.Seq[*region]) map[string]slot {
	slots := map[string]slot{}
	for r := range regions {
		for position := 0; r != nil && position < len(r.states); position++ {
			slots[r.states[position].Path] = slot{r, position}
		}
	}
	return slots
}

func newSnapshot(ix *Index, regions []*region, listing source.Listing) *Snapshot {
	s := &Snapshot{
		Index: ix, listing: listing, regions: regions, skipped: slices.Clone(listing.Skipped),
		slots: make(map[string]slot, len(listing.Files)), paths: map[*lang.Language][]string{},
	}
	s.allPaths = sync.OnceValue(s.findAllPaths)
	for _, r := range regions {
		for position, state := range r.states {
			if state.skip == "" {
				s.slots[state.Path] = slot{r, position}
			} else {
				s.skipped = append(s.skipped, source.Skip{Path: state.Path, Reason: state.skip})
			}
		}
	}
	for _, file := range listing.Files {
		if r := s.slots[file.Path].region; r != nil {
			s.paths[r.language] = append(s.paths[r.language], file.Path)
		} else if language, role := ix.Languages.Of(file.Path); role == lang.Project {
			s.paths[language] = append(s.paths[language], file.Path)
		}
	}
	slices.SortFunc(s.skipped, func(a, b source.Skip) int { return cmp.Compare(a.Path, b.Path) })
	return s
}

// Has reports whether the file is indexed.
func (s *Snapshot) Has(path string) bool { return s.slots[path].region != nil }

// ReadAs returns the path, with the extension that it implies if it is a script's.
func (s *Snapshot) ReadAs(path string) string {
	if lang.IsScript(path) {
		if position, found := findFile(s.listing.Files, path); found {
			return s.listing.Files[position].ReadAs()
		}
	}
	return path
}

// Of is Languages.Of, and also knows the scripts.
func (s *Snapshot) Of(path string) (*lang.Language, lang.Role) { return s.Languages.Of(s.ReadAs(path)) }

// Fence returns the word that marks a source file's code in Markdown.
func (s *Snapshot) Fence(path string) string {
	language, _ := s.Of(path)
	return language.Fence(s.ReadAs(path))
}

// IsVendored reports whether an indexed file is other people's code.
func (s *Snapshot) IsVendored(path string) bool {
	return s.Has(path) && s.slots[path].region.isVendored
}

// Paths returns the indexed source files, sorted.
func (s *Snapshot) Paths() []string { return slices.Sorted(maps.Keys(s.slots)) }

// AllPaths returns the repository's own files of every type, sorted. The list must not be changed.
func (s *Snapshot) AllPaths() []string { return s.allPaths() }

func (s *Snapshot) findAllPaths() []string {
	paths := s.listing.Others.Paths()
	for _, file := range slices.Concat(s.listing.Files, s.listing.Bare) {
		if !file.Vendored {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	// A script is listed twice.
	return slices.Compact(paths)
}

// Skipped returns the files that were left out, with the reasons.
func (s *Snapshot) Skipped() []source.Skip { return s.skipped }

// Counts is the size of one language's part of a repository.
type Counts struct {
	Language  string `json:"language"`
	Files     int    `json:"files"`
	Lines     int    `json:"lines"`
	Entities  int    `json:"entities"`
	Functions int    `json:"functions"`
	Features  int    `json:"features"`
}

// Counts returns the sizes of the languages that the repository has, without vendored code.
func (s *Snapshot) Counts() []Counts {
	all := []Counts{}
	for _, language := range s.Languages {
		counts := Counts{Language: language.Name}
		for _, r := range s.regions {
			if r.language != language || r.isVendored {
				continue
			}
			counts.Features += r.featureCount
			for _, file := range r.shard.files {
				counts.Files += min(file.entities, 1)
				counts.Lines += file.lines
				counts.Entities += file.entities
				counts.Functions += file.functions
			}
		}
		if counts.Files > 0 {
			all = append(all, counts)
		}
	}
	return all
}

// Raw returns an indexed file's bytes as the snapshot saw them, or ErrChanged.
// An overlay has only its text.
func (s *Snapshot) Raw(path string) ([]byte, error) {
	if s.IsOverlaid(path) {
		return s.overlaid[path], nil
	}
	raw, err := source.Read(s.Root, path)
	if err != nil || contentHash(raw) != s.slots[path].state().hash {
		return nil, fmt.Errorf("%s: %w", path, ErrChanged)
	}
	return raw, nil
}

// Text is Raw, decoded.
func (s *Snapshot) Text(path string) ([]byte, error) {
	raw, err := s.Raw(path)
	if err != nil || s.IsOverlaid(path) {
		return raw, err
	}
	return lang.Decode(s.slots[path].region.language, raw)
}

// facts loads a file's facts once. If the store has lost them, to damage or to a
// process that saw a later version, they are extracted again.
func (s *Snapshot) facts(state *fileState, language *lang.Language) (*code.File, error) {
	state.loaded.Lock()
	defer state.loaded.Unlock()
	if state.facts != nil {
		return state.facts, nil
	}
	blob := s.Store.Get(store.Facts, state.Path, factsVersion(state.hash))
	if blob == nil {
		decoded, err := s.Text(state.Path)
		if err != nil {
			return nil, err
		}
		file, err := s.Extract(context.Background(), language, state.Path, decoded)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", state.Path, err)
		}
		blob = store.EncodeFacts(file)
		s.Store.Put([]store.Item{factsItem(state, blob)})
	}
	state.facts = store.DecodeFacts(state.Path, blob)
	return state.facts, nil
}

// Preload unpacks the facts of files that a query is about to need. It is meant for another core, and writes nothing.
func (s *Snapshot) Preload(paths ...string) {
	for _, path := range paths {
		state := s.slots[path].state()
		if state == nil || !state.loaded.TryLock() {
			continue
		}
		if state.facts == nil {
			if blob := s.Store.Get(store.Facts, path, factsVersion(state.hash)); blob != nil {
				state.facts = store.DecodeFacts(path, blob)
			}
		}
		file := state.facts
		if state.loaded.Unlock(); file != nil {
			file.Module().Children() // The first look-up builds the file's tables.
		}
	}
}

// RegionMates returns the files that are indexed together with one, which masking it reads.
func (s *Snapshot) RegionMates(path string) (paths []string) {
	for i := 0; s.Has(path) && i < len(s.slots[path].region.states); i++ {
		paths = append(paths, s.slots[path].region.states[i].Path)
	}
	return paths
}

func (s *Snapshot) projectFile(path string) []byte {
	return parallel.Once(&s.projectFiles, path, func() []byte {
		content, isOverlaid := s.overlaid[path]
		if _, role := s.Languages.Of(path); role == lang.Project && !isOverlaid {
			if raw, err := source.Read(s.Root, path); err == nil {
				content, _ = source.Decode(raw, "")
			}
		}
		return content
	})
}
