package rank

import (
	"cmp"
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
)

// Function is a function that may change. Its Score is its chance given a change to its file, until Ranking.Functions multiplies that out.
type Function struct {
	*code.Entity
	Scored
	In *File

	holder
	past  activity
	frame *traceFrame
}

// FunctionSignals are what the forest knows of a function. A share is of the highest value in its file.
var FunctionSignals forest.Catalog

// IsRanked reports whether a plan may list an entity as a function. One within another counts as a part of that.
func IsRanked(e *code.Entity) bool {
	return e.Kind.Callable() && !e.Is(code.Generated|code.Test) && !e.IsNested()
}

// Functions returns up to limit functions, best first. It reads files until the next one's chance is too low to matter.
func (s *Ranking) Functions(limit int) (best []*Function) {
	// Few functions have a higher chance than this of being the one that changes in their file.
	const leastFiles, usualBest = 8, 0.6
	for i, f := range firstOf(s.Files, leastFiles+limit) {
		if i >= leastFiles && len(best) >= limit && f.Score*usualBest < best[limit-1].Score {
			break
		}
		own := s.FunctionsOf(f)
		score(s.ranker.Functions, own, func(f *Function) *Scored { return &f.Scored })
		for _, function := range own {
			function.Score *= f.Score
		}
		best = append(best, firstOf(own, limit)...)
		slices.SortStableFunc(best, func(a, b *Function) int { return cmp.Compare(b.Score, a.Score) })
	}
	return firstOf(best, limit)
}

// FunctionsOf returns the likelier of a finalist's functions, with their signals.
func (s *Ranking) FunctionsOf(f *File) []*Function {
	const most = 40
	facts := s.View.File(f.Path)
	var functions []*Function
	// outermost holds, for each entity's index, the function that it is or stands in.
	outermost := make([]*Function, len(facts.Entities))
	var outside float32
	for i, e := range firstOf(facts.Entities, len(f.holders)) {
		switch outermost[i] = outermost[e.Parent]; {
		case outermost[i] != nil:
			outermost[i].names += f.holders[i].names / 2
		case IsRanked(e):
			outermost[i] = &Function{Entity: e, In: f, holder: f.holders[i]}
			functions = append(functions, outermost[i])
		default:
			outside = max(outside, f.holders[i].sum())
		}
	}
	rows := make([]float32, len(functions)*len(FunctionSignals))
	for i, function := range functions {
		function.Signals = rows[i*len(FunctionSignals):][:len(FunctionSignals)]
	}
	s.measureMatches(functions, outside)
	s.measureOwners(facts, functions)
	s.measureLinks(f, functions)
	s.measurePasts(f, functions)
	// Without a forest, and for the cut, this rough score serves.
	for _, function := range functions {
		row := function.Signals
		function.Score = (row[functionShares] + row[functionChurn] + row[functionLongest]/2 + row[functionFrame] +
			(row[functionOwnerSpelled]+row[functionSpelled]+row[functionCallerSum])/6) / 5
	}
	score(nil, functions, func(f *Function) *Scored { return &f.Scored })
	functions = firstOf(functions, most)
	s.measureShapes(f, functions, len(rows)/len(FunctionSignals))
	return functions
}
