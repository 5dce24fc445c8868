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

func (s *search) taskKeys() []code.Term {
	keys := appendKeys(nil, s.question.Terms, roleInRequirement)
	if s.target != nil {
		keys = appendKeys(keys, s.target.Terms.Name, roleInTargetName)
	}
	return keys
}

func candidateKeys(n *node) []code.Term {
	keys := append(make([]code.Term, 0, 16), text.Hash(text.Fold(n.Name))+roleWholeName, text.Hash(n.Kind.String())+roleInContext)
	keys = appendKeys(keys, n.Terms.Name, roleInName)
	return appendKeys(keys, firstOf(n.Terms.Doc, 6), roleInContext)
}

// Traced is a candidate as the trainer sees it.
type Traced struct {
	Entity  *code.Entity
	Signals *Signals
	// IsFinalist is set if the late signals are filled in.
	IsFinalist bool
	Preference float32
	// Keys are the candidate's rows in Pairs, and TaskKeys the task's.
	Keys, TaskKeys []code.Term
}

func (s *search) trace() []Traced {
	traced, taskKeys := make([]Traced, len(s.nodes)), s.taskKeys()
	for i, n := range s.nodes {
		traced[i] = Traced{n.Entity, &n.signals, i < finalists, n.preference, candidateKeys(n), taskKeys}
	}
	return traced
}
