package retrieve

import (
	_ "embed" // for the models
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/forest"
	"featlens/internal/text"
)

// Models are what tools/train learns from mined tasks. Any may be nil.
type Models struct {
	// Pairs puts a task near the entities that such tasks depend on.
	Pairs *embed.Table
	// First scores the pool, and Final the finalists.
	First, Final *forest.Forest
}

var (
	//go:embed models/pairs.bin
	pairsData []byte
	//go:embed models/first.bin
	firstData []byte
	//go:embed models/final.bin
	finalData []byte
)

var builtInModels = sync.OnceValue(func() *Models {
	models, err := parseModels(pairsData, firstData, finalData)
	if err != nil {
		panic(err)
	}
	return models
})

// ReadModels reads whichever of pairs.bin, first.bin and final.bin the folder has.
func ReadModels(dir string) (*Models, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("reading models: %w", err)
	}
	var files [3][]byte
	for i, name := range []string{"pairs.bin", "first.bin", "final.bin"} {
		var err error
		if files[i], err = os.ReadFile(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("reading models: %w", err)
		}
	}
	return parseModels(files[0], files[1], files[2])
}

func parseModels(pairs, first, final []byte) (*Models, error) {
	var models Models
	var errs [3]error
	names, early := SignalNames()
	if len(pairs) > 0 {
		models.Pairs, errs[0] = embed.ParseTable(pairs)
	}
	if len(first) > 0 {
		models.First, errs[1] = forest.Parse(first, names[:early])
	}
	if len(final) > 0 {
		models.Final, errs[2] = forest.Parse(final, names)
	}
	return &models, errors.Join(errs[:]...)
}

// A word has a vector in Pairs for each role that it can play. Its key there is
// its term with the role's number added, which tools/train/pairs.py relies on.
const (
	roleInRequirement code.Term = iota
	roleInTargetName
	roleInName
	roleInContext
	roleWholeName
)

func appendKeys(keys, terms []code.Term, role code.Term) []code.Term {
	for _, term := range terms {
		keys = append(keys, term+role)
	}
	return keys
}

func taskKeys(terms []code.Term, target *code.Entity) []code.Term {
	keys := appendKeys(nil, terms, roleInRequirement)
	if target != nil {
		keys = appendKeys(keys, target.Terms.Name, roleInTargetName)
	}
	return keys
}

// TaskKeys returns the rows of Pairs that make up a task's vector.
func TaskKeys(requirement string, target *code.Entity) []code.Term {
	_, terms := readQuestion(requirement, target)
	return taskKeys(terms, target)
}

// EntityKeys returns the rows of Pairs that make up an entity's vector.
func EntityKeys(e *code.Entity) []code.Term {
	keys := append(make([]code.Term, 0, 16), text.Hash(text.Fold(e.Name))+roleWholeName, text.Hash(e.Kind.String())+roleInContext)
	keys = appendKeys(keys, e.Terms.Name, roleInName)
	return appendKeys(keys, firstOf(e.Terms.Doc, 6), roleInContext)
}

// Traced is a candidate as the trainer sees it.
type Traced struct {
	Entity  *code.Entity
	Signals *Signals
	// IsFinalist is set if the late signals are filled in.
	IsFinalist bool
}

func (s *search) trace() []Traced {
	traced := make([]Traced, len(s.nodes))
	for i, n := range s.nodes {
		traced[i] = Traced{n.Entity, &n.signals, i < finalists}
	}
	return traced
}
