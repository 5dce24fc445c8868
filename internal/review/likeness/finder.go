// Package likeness finds the existing functions that do what some new code does, though in other words.
//
// The index proposes the functions that share rare words with the code. Each is compared with it by what a rewrite can't
// help keeping, such as the library's names, the strings and the numbers, and a forest turns that into a chance.
package likeness

import (
	"math"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// Subject is a function with new code in it.
type Subject struct {
	Function *code.Entity
	// Source is the text of its file.
	Source string
	// IsNew is set if the function as a whole is new.
	IsNew bool
	// IsNewLine picks the lines among which a part of it may repeat a helper. If it is nil, no part is looked for.
	IsNewLine func(line int32) bool
	// Admits picks the functions that it could have used.
	Admits func(helper *code.Entity) bool
}

// Match is a helper, compared with the subject or with some of its lines.
type Match struct {
	Helper *code.Entity
	// IsWhole is set if the helper is compared with the whole function, and else it is with the lines from First to Last.
	IsWhole     bool
	First, Last int32
	Signals     []float32
	Chance      float32
}

// Finder searches the functions of one language. It serves one goroutine.
type Finder struct {
	view     *index.View
	language *lang.Language
	analyzer *text.Analyzer
	sources  map[string]string
	helpers  map[*code.Entity]*helper
	vectors  map[code.Term]embed.Vector
	declared map[string]bool
}

// NewFinder returns a finder of the helpers in a view, whose scope is one language.
func NewFinder(view *index.View, language *lang.Language) *Finder {
	return &Finder{
		view: view, language: language, analyzer: text.NewAnalyzer(), sources: map[string]string{},
		helpers: map[*code.Entity]*helper{}, vectors: map[code.Term]embed.Vector{}, declared: map[string]bool{},
	}
}

// helper is an existing function, read.
type helper struct {
	*code.Entity
	// body has only the body's traits, and whole the header's words too.
	body, whole *profile
	// standing is a row with the signals that depend on the helper alone.
	standing []float32
}

func (f *Finder) helper(e *code.Entity) *helper {
	if f.helpers[e] == nil {
		source, isRead := f.sources[e.File.Path]
		if !isRead {
			source = string(f.view.Text(e.File.Path))
			f.sources[e.File.Path] = source
		}
		if len(source) < e.Whole.End {
			return nil // The view has the reason.
		}
		r := f.read(e, source)
		h := &helper{Entity: e, body: r.profile(0, len(r.tokens)), whole: f.wholeProfile(r)}
		f.helpers[e], h.standing = h, f.measureStanding(h)
	}
	return f.helpers[e]
}

// nameOf returns the words of a function's name, which for a default export are those of its file.
func (f *Finder) nameOf(e *code.Entity) []code.Term {
	if slices.Contains(f.language.StandInNames, e.Name) {
		return e.File.Module().Terms.Name
	}
	return e.Terms.Name
}

func (f *Finder) wholeProfile(r *reading) *profile {
	const docWords = 12
	terms := r.entity.Terms
	return r.profile(0, len(r.tokens), f.nameOf(r.entity), terms.Signature, terms.Doc[:min(len(terms.Doc), docWords)])
}

// search is the work for one subject.
type search struct {
	*Finder
	Subject
	*reading
	query *index.Query
	// positions finds a word in the query.
	positions map[code.Term]int
	rows      []row
	whole     *profile
}

// Compare returns a subject's matches with the helpers that are worth comparing with it, without their chances.
func (f *Finder) Compare(subject Subject) []Match {
	e := subject.Function
	if e.Body.End <= e.Body.Start {
		return nil
	}
	s := &search{Finder: f, Subject: subject, reading: f.read(e, subject.Source), positions: map[code.Term]int{}}
	if subject.IsNewLine != nil {
		s.rows = s.reading.rows(subject.IsNewLine)
	}
	var words []trait
	if subject.IsNew {
		s.whole = f.wholeProfile(s.reading)
		words = slices.Clone(s.whole.traits)
	}
	for _, r := range s.rows {
		for i := 0; r.isNew && !subject.IsNew && i < len(r.traits); i++ {
			words = append(words, r.traits[i].trait)
		}
	}
	s.ask(words)
	var wholes, parts []Match
	for _, h := range s.propose() {
		if subject.IsNew {
			wholes = append(wholes, Match{h.Entity, true, e.Line, e.End, s.measure(h, s.whole), 0})
		}
		// Lines that make up nearly all of a new function are the function.
		if window := bestWindow(s.rows, h.body); window != nil && (!subject.IsNew || len(window) < len(s.rows)) {
			first, last := window[0], window[len(window)-1]
			parts = append(parts, Match{h.Entity, false, first.line, last.line, s.measure(h, s.profile(first.from, last.to)), 0})
		}
	}
	isUnlike := func(m Match) bool { return m.Signals == nil }
	wholes, parts = slices.DeleteFunc(wholes, isUnlike), slices.DeleteFunc(parts, isUnlike)
	measureRivalry(wholes)
	measureRivalry(parts)
	return slices.Concat(wholes, parts)
}

func (s *search) ask(traits []trait) {
	var terms []code.Term
	var boosts []float32
	for _, t := range traits {
		if _, isAsked := s.positions[t.key]; t.class == word && !isAsked {
			s.positions[t.key], terms, boosts = len(terms), append(terms, t.key), append(boosts, 1)
		}
	}
	s.query = s.view.Query(terms, boosts)
}

// propose returns the admitted functions that share most with the code, and those that the code has most of.
func (s *search) propose() (found []*helper) {
	// Tens of helpers are compared, of twice as many that the index names, since some aren't admitted.
	wanted := 12 + min(len(s.query.Terms)/12, 12)
	alike, covered := index.NewTop[index.Hit](2*wanted), index.NewTop[index.Hit](2*wanted)
	s.query.Overlapping(func(shared float32, terms int, hit func() index.Hit) {
		if score := shared / float32(math.Sqrt(float64(terms+4))); alike.Wants(score) {
			alike.Offer(hit(), score)
		}
		if score := shared / float32(terms+4); covered.Wants(score) {
			covered.Offer(hit(), score)
		}
	})
	for _, hits := range [][]index.Hit{alike.Sorted(), covered.Sorted()} {
		taken := 0
		for i := 0; i < len(hits) && taken < wanted; i++ {
			if e := s.view.Entity(hits[i]); IsHelper(e) && s.Admits(e) {
				if h := s.helper(e); h != nil && !slices.Contains(found, h) {
					found = append(found, h)
				}
				taken++
			}
		}
	}
	return found
}

// IsHelper reports whether an entity is a function that other code can call by name, and is short enough to be rewritten.
func IsHelper(e *code.Entity) bool {
	const mostLines = 120
	return e.Kind.Callable() && e.Body.End > e.Body.Start && e.End-e.Line < mostLines &&
		!e.Is(code.Local|code.Anonymous|code.Hidden|code.Stub|code.Constructor|code.Implicit|code.Generated|code.Markup|code.Test)
}

// CouldCall reports whether a function could be replaced by a call of a helper, going by their names alone.
// It can't if one is a wrapper of the other, or if they are namesakes in two classes, which is how siblings implement one design.
func CouldCall(function, helper *code.Entity) bool {
	// A helper named Chtimes may call os.Chtimes, and then so does its rewrite.
	names := func(user, used *code.Entity) bool { return user.RefersTo(used.Name) && !used.RefersTo(used.Name) }
	areMembers := function.Kind != code.Function && helper.Kind != code.Function && !helper.Is(code.Static)
	isOverload := function.File == helper.File && function.LocalName() == helper.LocalName()
	return !names(function, helper) && !names(helper, function) && !function.Overlaps(helper) && !isOverload &&
		(function.Name != helper.Name || !areMembers)
}
