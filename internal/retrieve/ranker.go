package retrieve

import (
	_ "embed" // for the models
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"featlens/internal/embed"
	"featlens/internal/forest"
)

// Ranker is the default method: its steps, and the models that tools/train makes.
type Ranker struct {
	Steps []Step
	// IsForChanges makes it read a question as a change: see newQuestion.
	IsForChanges bool
	// Pairs puts a task near the entities that such tasks depend on.
	Pairs *embed.Table
	// First scores the pool and Final the finalists. They give each row of Signals a number from 0 to 1.
	First, Final func(rows [][]float32) []float32
	// Related gives the chance that the requirement is about this repository.
	Related func(rows [][]float32) []float32
	// Calibration turns a final score's log-odds into those of being used, for each taskForm.
	Calibration [4]struct{ Slope, Offset float32 }
}

// Step is one pass over the pool. Steps with the same job have the same name.
type Step struct {
	Name string
	run  func(*search)
}

// stepsFor returns the steps in order. Those for changes also read the present body, the target's kin and the history.
// One whose function starts something hands that to another core. Such work reads only the index, and never the graph.
func stepsFor(isChange bool) []Step {
	forChanges := func(steps ...Step) []Step {
		if isChange {
			return steps
		}
		return nil
	}
	score := slices.Concat(
		[]Step{{"embed", (*search).startMeanings}, {"measure", (*search).measure}, {"embed", (*search).measureMeanings}},
		forChanges(Step{"measure", (*search).measureChange}, Step{"history", (*search).measurePast}),
		[]Step{{"prefer", (*search).prefer}},
	)
	return slices.Concat(
		[]Step{{"match", (*search).startMatching}},
		forChanges(Step{"body", (*search).readBody}, Step{"history", (*search).startWeighingPast}),
		[]Step{
			{"seed", (*search).seedFromFeatures},
			{"match", (*search).admitMatches},
			{"expand", (*search).followNamed},
			{"match", (*search).admitNamed},
			{"vote", (*search).enlistVoters},
			{"expand", (*search).expandFromPlace},
		},
		forChanges(
			Step{"match", (*search).admitContainers},
			Step{"body", (*search).expandFromBody},
			Step{"history", func(s *search) { s.finishPast() }},
			Step{"kin", (*search).findKin},
			Step{"kin", (*search).expandFromKin},
			Step{"history", (*search).followPast},
		),
		[]Step{{"embed", (*search).embedTask}, {"vote", (*search).weighVoters}},
		forChanges(Step{"vote", (*search).weighLastVoters}, Step{"body", (*search).weighVotersByBody}, Step{"vote", (*search).readPassages}),
		[]Step{{"expand", (*search).followVoters}, {"vote", (*search).countVotes}, {"measure", (*search).measureTask}},
		score,
		[]Step{{"expand", (*search).expandFromPicks}},
		score,
		[]Step{
			{"measure", (*search).startReadTogether},
			{"measure", (*search).measureStanding},
			{"measure", (*search).measureWithPicks},
			{"pagerank", (*search).measurePageRank},
			{"decide", (*search).decide},
			{"diversify", (*search).diversify},
			{"calibrate", (*search).calibrate},
		},
	)
}

// Finalists is how many candidates the final model scores, and likelyPicks how many
// of them it may assume will be picked.
const Finalists, likelyPicks = 80, 24

var (
	//go:embed models/pairs.bin
	pairsData []byte
	//go:embed models/first.bin
	firstData []byte
	//go:embed models/final.bin
	finalData []byte
	//go:embed models/related.bin
	relatedData []byte
	//go:embed models/calibration.bin
	calibrationData []byte

	//go:embed models/changes/pairs.bin
	changePairsData []byte
	//go:embed models/changes/first.bin
	changeFirstData []byte
	//go:embed models/changes/final.bin
	changeFinalData []byte
	//go:embed models/changes/calibration.bin
	changeCalibrationData []byte
)

// BuiltIn returns the ranker that learned from masked functions. Its Steps must not be changed in place.
var BuiltIn = sync.OnceValue(func() Ranker { return embedded(false, pairsData, firstData, finalData, calibrationData) })

// ForChanges returns the ranker that also learned from replayed commits.
var ForChanges = sync.OnceValue(func() Ranker {
	return embedded(true, changePairsData, changeFirstData, changeFinalData, changeCalibrationData)
})

func embedded(isForChanges bool, pairs, first, final, calibration []byte) Ranker {
	r := Ranker{Steps: stepsFor(isForChanges), IsForChanges: isForChanges}
	err := errors.Join(r.Load("pairs", pairs), r.Load("first", first), r.Load("final", final),
		r.Load("related", relatedData), r.Load("calibration", calibration))
	if err != nil {
		panic(err)
	}
	return r
}

// Load replaces the model "pairs", "first", "final", "related" or "calibration".
// After an error the ranker can't be used.
func (r *Ranker) Load(model string, data []byte) (err error) {
	var trees *forest.Forest
	switch model {
	case "pairs":
		r.Pairs, err = embed.ParseTable(data)
	case "first":
		trees, err = forest.Parse(data, model, EarlySignals())
		r.First = trees.Probabilities
	case "final":
		trees, err = forest.Parse(data, model, FinalSignals())
		r.Final = trees.Probabilities
	case "related":
		trees, err = forest.Parse(data, model, Signals().In("requirement"))
		r.Related = trees.Probabilities
	case "calibration":
		if size, _ := binary.Decode(data, binary.LittleEndian, &r.Calibration); size == 0 || size != len(data) {
			err = errors.New("a calibration must be a slope and an offset for each form, as little-endian float32")
		}
	default:
		err = fmt.Errorf("a ranker has no model %q", model)
	}
	return err
}

func rowsOf(candidates []*candidate) [][]float32 {
	rows := make([][]float32, len(candidates))
	for i, c := range candidates {
		rows[i] = c.signals
	}
	return rows
}

// prefer scores the candidates that have no preference yet, and sorts the pool by preference.
func (s *search) prefer() {
	unscored := s.pool[s.scored:]
	for i, score := range s.ranker.First(rowsOf(unscored)) {
		unscored[i].preference, unscored[i].score = score, score
	}
	s.scored = len(s.pool)
	sortByScore(s.pool)
}

func (s *search) finalists() []*candidate { return firstOf(s.pool, Finalists) }

// decide scores the finalists again and sorts them. The other candidates stay behind them.
func (s *search) decide() {
	finalists := s.finalists()
	for i, score := range s.ranker.Final(rowsOf(finalists)) {
		finalists[i].score = score
	}
	sortByScore(finalists)
	for _, c := range s.pool[len(finalists):] {
		c.score = min(c.preference, finalists[len(finalists)-1].score)
	}
}
