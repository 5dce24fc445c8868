package text

import (
	"cmp"
	"strings"
	"sync"

	"featlens/internal/code"
)

// Sense says how much a word tells of what some code is about.
type Sense uint8

// The senses of words, least first.
const (
	// A Filler, such as "src" or "get", is never at the start or the end of a title.
	Filler Sense = iota + 1
	// A Role may stand beside a subject, as in "access key" and "search page".
	Role
	Subject
)

// These words are found in any program, and so name no subject. They are matched by their stems.
const (
	roles = `
		app application core common shared util utility helper support tool server client backend frontend web ui gui api rest http
		controller handler route router endpoint resource service manager provider factory builder adapter wrapper
		model entity dto dao repository repo store schema serializer type interface enum constant
		view page screen component container widget fragment layout modal dialog form button panel
		hook context reducer action selector saga slice state mixin module urls
		request response options input output result data info item list detail value name key error exception function method
		class object string test`
	fillers = `
		src source lib pkg package internal main java com org net io www js ts jsx tsx py go rs crates index init mod cmd static assets
		base abstract impl default generic misc v1 v2 v3 const struct func props params args self min str fn id viewset
		use get set add new create update edit delete remove fetch load save find make handle run do has can all not no my should`
)

var genericTerms = sync.OnceValue(func() map[code.Term]Sense {
	senses, analyzer := map[code.Term]Sense{}, NewAnalyzer()
	for _, term := range analyzer.Distinct(roles) {
		senses[term] = Role
	}
	for _, term := range analyzer.Distinct(fillers) {
		senses[term] = Filler
	}
	return senses
})

// Sense returns a word's term and its sense. "Settings" and "indexing" are subjects with terms of their own, though their stems are fillers.
func (a *Analyzer) Sense(word string) (code.Term, Sense) {
	term, hasMeaning := a.Term(word)
	if hasMeaning && SenseOf(term) != Filler {
		return term, SenseOf(term)
	}
	singular := strings.TrimSuffix(strings.ToLower(word), "s")
	if hasMeaning && strings.HasSuffix(singular, "ing") {
		return Hash(singular), Subject
	}
	return Hash(singular), Filler
}

// SenseOf returns a term's sense.
func SenseOf(term code.Term) Sense { return cmp.Or(genericTerms()[term], Subject) }
