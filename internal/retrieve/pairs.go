package retrieve

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/text"
)

// A word has a vector in Ranker.Pairs for each role that it can play. Its key there is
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

// TaskKeys returns the rows of Ranker.Pairs that make up a task's vector.
func TaskKeys(requirement string, target *code.Entity) []code.Term {
	_, terms := readQuestion(requirement, target)
	return taskKeys(terms, target)
}

// MessageKeys is TaskKeys for a requirement that is only known by its terms.
func MessageKeys(terms []code.Term, target *code.Entity) []code.Term {
	return taskKeys(append(slices.Clone(target.Terms.Name), terms...), target)
}

// EntityKeys returns the rows of Ranker.Pairs that make up an entity's vector.
func EntityKeys(e *code.Entity) []code.Term {
	keys := append(make([]code.Term, 0, 16), text.Hash(text.Fold(e.Name))+roleWholeName, text.Hash(e.Kind.String())+roleInContext)
	keys = appendKeys(keys, e.Terms.Name, roleInName)
	return appendKeys(keys, firstOf(e.Terms.Doc, 6), roleInContext)
}
