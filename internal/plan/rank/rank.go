// Package rank finds the files and functions that a request will change, and what changes with them.
//
// A small network weighs each word of the request, which gives every file a first score. One forest scores the best
// of those files, a second their functions, and a third their companions. docs/plan.md has the method.
package rank

import (
	"cmp"
	"context"
	_ "embed" // for the models
	"errors"
	"fmt"
	"slices"
	"sync"

	"featlens/internal/area"
	"featlens/internal/embed"
	"featlens/internal/forest"
	"featlens/internal/history"
	"featlens/internal/index"
)

// Ranker is the models that tools/train makes.
type Ranker struct {
	Weigher Weigher
	Topics  *embed.Table
	// Each forest gives the chance of a change. A function's is that given a change to its file.
	Files, Functions, Companions *forest.Forest
}

// Models names the parts of a Ranker.
func Models() []string { return []string{"weigher", "topics", "files", "functions", "companions"} }

var (
	//go:embed models/weigher.bin
	weigherData []byte
	//go:embed models/topics.bin
	topicsData []byte
	//go:embed models/files.bin
	filesData []byte
	//go:embed models/functions.bin
	functionsData []byte
	//go:embed models/companions.bin
	companionsData []byte
)

// BuiltIn returns the ranker that the binary embeds.
var BuiltIn = sync.OnceValue(func() (r Ranker) {
	err := errors.Join(r.Load("weigher", weigherData), r.Load("topics", topicsData), r.Load("files", filesData),
		r.Load("functions", functionsData), r.Load("companions", companionsData))
	if err != nil {
		panic(err)
	}
	return r
})

// Load replaces one of the Models. After an error the ranker can't be used.
func (r *Ranker) Load(model string, data []byte) (err error) {
	switch model {
	case "weigher":
		r.Weigher, err = parseWeigher(data)
	case "topics":
		r.Topics, err = embed.ParseTable(data)
	case "files":
		r.Files, err = forest.Parse(data, model, FileSignals)
	case "functions":
		r.Functions, err = forest.Parse(data, model, FunctionSignals)
	case "companions":
		r.Companions, err = forest.Parse(data, model, CompanionSignals)
	default:
		err = fmt.Errorf("a plan has no model %q", model)
	}
	return err
}

// Input is what a ranking is made from.
type Input struct {
	Request  string
	Snapshot *index.Snapshot
	Wording  *index.Wording
	// Log and Map may be nil.
	Log *history.Log
	Map *area.Map
}

// Gather loads what a ranking needs from a snapshot. Without history, it is that of a folder with no git.
func Gather(ctx context.Context, snapshot *index.Snapshot, withHistory bool) (Input, error) {
	in := Input{Snapshot: snapshot}
	var loading sync.WaitGroup
	var wordingErr, err error
	loading.Go(func() { in.Wording, wordingErr = snapshot.Wording(ctx) })
	if withHistory {
		in.Log, err = snapshot.History(ctx)
	}
	if err == nil {
		in.Map, err = area.Of(ctx, snapshot, in.Log)
	}
	loading.Wait()
	return in, cmp.Or(err, wordingErr)
}

// Ranking is one request's. It serves one goroutine.
type Ranking struct {
	Input
	// Files are the finalists, best first.
	Files []*File
	// View has the tests too.
	View *index.View

	ranker  Ranker
	request *request
	past    *past
	// leads are all the files, by their positions in the Wording.
	leads []lead
	// mentions holds, by position in the Wording, how the request names a file.
	mentions map[int32]*mention
	// tests are the test files that are most like the request.
	tests []index.Hit
	links links
	// Paths returns the repository's files of every type, sorted.
	Paths func() []string
}

// Rank scores the files.
func (r Ranker) Rank(in Input) *Ranking {
	s := &Ranking{Input: in, ranker: r, request: readRequest(in.Request), View: in.Snapshot.View(index.Scope{WithTests: true})}
	s.Paths = in.Snapshot.AllPaths
	s.findMentions()
	s.past = weighPast(in.Log, s.request)
	s.matchWords()
	s.scoreLeads()
	s.measureFiles()
	score(r.Files, s.Files, func(f *File) *Scored { return &f.Scored })
	// The forest learned from real changes, which are mostly where the last ones were. A request that shares no word with the repository may be none.
	if !slices.ContainsFunc(s.request.words, func(w *word) bool { return w.inputs != nil && w.shape == single }) {
		const doubt = 0.1
		for _, f := range s.Files {
			f.Score *= doubt
		}
	}
	return s
}

// Has reports whether the repository has a file of any type.
func (s *Ranking) Has(path string) bool {
	_, found := slices.BinarySearch(s.Paths(), path)
	return found
}

// Scored is what a forest judges.
type Scored struct {
	Signals []float32
	Score   float32
}

// score sorts the items by a forest's scores. A ranker that is being trained may lack the forest, and the scores then stay.
func score[T any](trees *forest.Forest, items []T, of func(T) *Scored) {
	if trees != nil {
		rows := make([][]float32, len(items))
		for i, item := range items {
			rows[i] = of(item).Signals
		}
		for i, chance := range trees.Probabilities(rows) {
			of(items[i]).Score = chance
		}
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(of(b).Score, of(a).Score) })
}
