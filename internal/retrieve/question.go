package retrieve

import (
	"slices"
	"strings"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/forest"
	"featlens/internal/index"
	"featlens/internal/text"
)

// These bound the work that a very long requirement makes.
const (
	maxQuestionTerms = 96
	maxClauses       = 12
	maxUnspaced      = 4000
)

// origin is the set of places in a task where a term stands.
type origin uint8

const (
	inOpening origin = 1 << iota // the first sentence
	inProse                      // any sentence that isn't a field such as ":param"
	inTargetName
	inParams
	inFailure // a sentence about what is raised or thrown
	anywhere
)

// question is the requirement and the target's signature, taken apart.
type question struct {
	*index.Query
	analyzer *text.Analyzer
	position map[code.Term]int
	origins  []origin
	repeats  []float32
	// adjacent holds the terms that follow each other.
	adjacent map[[2]code.Term]bool
	// spellings holds each identifier as written, and whether it looks like code.
	spellings   map[string]bool
	spelledIn   map[string]origin
	identifiers []string
	// folded holds each run of up to three words, folded like a name.
	folded map[string]bool
	// words holds each word in lower case, under its first three letters.
	words map[string][]string

	// unspaced is a requirement in Chinese, Japanese or Korean, folded, in which a name may start anywhere.
	unspaced string

	sentences int
	vector    embed.Vector
	clauses   [][]code.Term
	// vectors holds the unit vectors of the terms that aren't too common.
	vectors []embed.Vector
	// likeness remembers, for a term, the cosine of the nearest in the question.
	likeness map[code.Term]float32
}

// readQuestion takes a task apart, and returns its distinct terms.
func readQuestion(requirement string, target *code.Entity) (*question, []code.Term) {
	q := &question{
		analyzer: text.NewAnalyzer(), position: map[code.Term]int{}, adjacent: map[[2]code.Term]bool{},
		spellings: map[string]bool{}, spelledIn: map[string]origin{},
		folded: map[string]bool{}, words: map[string][]string{}, likeness: map[code.Term]float32{},
	}
	var terms []code.Term
	if target != nil {
		requirement = withoutAsides(requirement, target.Name)
		terms = q.read(terms, target.Name, inTargetName)
		for _, param := range target.Params {
			terms = q.read(terms, param.Name, inParams)
		}
	}
	if text.HasCJK(requirement) {
		q.unspaced = text.Fold(strings.ReplaceAll(text.Clip(requirement, maxUnspaced), " ", ""))
	}
	for sentence := range text.Sentences(requirement) {
		where := inProse
		if sentence[0] == ':' || sentence[0] == '@' {
			where = 0
		} else if q.sentences++; q.sentences == 1 {
			where |= inOpening
		}
		terms = q.read(terms, sentence, where)
		q.readSpellings(text.Spaced(sentence), where)
		for clause := range strings.SplitSeq(strings.ReplaceAll(sentence, " and ", ", "), ", ") {
			if len(q.clauses) < maxClauses && where != 0 {
				q.clauses = append(q.clauses, q.analyzer.Distinct(clause))
			}
		}
	}
	return q, terms
}

func newQuestion(view *index.View, task Task, isChange bool) *question {
	// Words that weigh less, such as "return", are too common in code to have useful synonyms.
	const commonWeight = 2.5
	q, terms := readQuestion(task.Requirement, task.Target)
	// What is new is named after its purpose, which a method's own name, such as "send", may not tell.
	for e := task.Target; isChange && e != nil && e.IsPlanned(); e = e.Enclosing() {
		if owner := e.Enclosing(); e.Receiver != "" {
			terms = q.read(terms, e.Receiver, inParams)
		} else if owner.IsPlanned() || owner.Is(code.Hidden) && !owner.Is(code.Extension) {
			terms = q.read(terms, owner.Name, inParams)
		}
	}
	table, boosts := embed.Meaning(), make([]float32, len(terms))
	q.vector = table.New()
	for i, term := range terms {
		// An edit's name says what it does already, and the requirement what is new.
		if boosts[i] = q.origins[i].weight(); isChange && task.IsEdit && q.origins[i]&inProse == 0 {
			boosts[i] /= 3
		}
		table.Add(q.vector, terms[i:i+1], boosts[i])
		if table.Weight(term) > commonWeight {
			q.vectors = append(q.vectors, table.Of(term))
		}
	}
	q.vector.Normalize()
	q.Query = view.Query(terms, boosts)
	return q
}

func (o origin) weight() float32 {
	switch {
	case o&inTargetName != 0:
		return 2
	case o&inOpening != 0:
		return 1.2
	case o&(inProse|inParams) != 0:
		return 1
	}
	return 0.6
}

// read adds the words of a passage to the terms.
func (q *question) read(terms []code.Term, passage string, where origin) []code.Term {
	var previous code.Term
	var run [2]string
	for word := range text.Tokens(passage) {
		lower := strings.ToLower(word)
		q.folded[lower], q.folded[run[1]+lower], q.folded[run[0]+run[1]+lower] = true, true, true
		run = [2]string{run[1], lower}
		term, meaningful := q.analyzer.Term(word)
		if !meaningful {
			continue
		}
		q.adjacent[[2]code.Term{previous, term}], previous = true, term
		i, known := q.position[term]
		if !known {
			if i = len(terms); i == maxQuestionTerms {
				continue
			}
			q.position[term] = i
			terms, q.origins, q.repeats = append(terms, term), append(q.origins, 0), append(q.repeats, 0)
			if len(lower) >= 3 {
				q.words[lower[:3]] = append(q.words[lower[:3]], lower)
			}
		}
		q.origins[i] |= where | anywhere
		q.repeats[i]++
	}
	return terms
}

func (q *question) readSpellings(sentence string, where origin) {
	if lower := strings.ToLower(sentence); strings.Contains(lower, "raise") || strings.Contains(lower, "throw") {
		where |= inFailure
	}
	rest := sentence
	for identifier := range text.Identifiers(sentence) {
		before, after, _ := strings.Cut(rest, identifier)
		isFirst := len(rest) == len(sentence)
		rest = after
		isCompound := strings.Contains(identifier, "_") || strings.ContainsFunc(identifier[1:], unicode.IsUpper)
		isCapitalised := !isFirst && identifier != strings.ToLower(identifier)
		isMember := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "#")
		isCode := isCompound || isCapitalised || isMember || strings.HasPrefix(after, "(") || strings.HasPrefix(after, "`")
		if isCode && !q.spellings[identifier] {
			q.identifiers = append(q.identifiers, identifier)
		}
		q.spellings[identifier] = q.spellings[identifier] || isCode
		q.spelledIn[identifier] |= where
	}
}

func (q *question) origin(term code.Term) origin {
	if i, known := q.position[term]; known {
		return q.origins[i]
	}
	return 0
}

// covered returns the share of the terms, by weight, that stand in any of the places.
func (q *question) covered(terms []code.Term, where origin) float32 {
	return shareByWeight(terms, func(term code.Term) bool { return q.origin(term)&where != 0 })
}

func shareByWeight(terms []code.Term, counts func(code.Term) bool) float32 {
	if !slices.ContainsFunc(terms, counts) {
		return 0
	}
	var found, total float32
	for _, term := range terms {
		weight := embed.Meaning().Weight(term)
		total += weight
		found += weight * forest.Flag(counts(term))
	}
	return forest.Ratio(found, total)
}

// spelling grades how plainly the requirement gives a name: 3 as code, 2 as it
// is spelled, 1 as its words in a row.
func (q *question) spelling(name string) float32 {
	isCode, isSpelled := q.spellings[name]
	switch {
	case isCode:
		return 3
	case isSpelled, q.unspaced != "" && text.HasCJK(name) && strings.Contains(q.unspaced, text.Fold(name)):
		return 2
	}
	return forest.Flag(q.folded[text.Fold(name)])
}

// looselyCovered returns the share of a name's letters that the question's words
// account for, allowing abbreviations such as "dir" and names such as "getsize".
func (q *question) looselyCovered(name string) float32 {
	found, total := 0, 0
	for word := range text.Tokens(name) {
		word = strings.ToLower(word)
		total += len(word)
		for len(word) >= 3 {
			shared := 0
			for _, candidate := range q.words[word[:3]] {
				shared = max(shared, sharedPrefix(word, candidate))
			}
			found += shared
			word = word[max(shared, 1):]
		}
	}
	return forest.Ratio(float32(found), float32(total))
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// nearest returns the cosine of the question's term that is most like this one.
func (q *question) nearest(term code.Term) float32 {
	if q.origin(term) != 0 {
		return 1
	}
	best, known := q.likeness[term]
	if !known {
		vector := embed.Meaning().Of(term)
		for _, other := range q.vectors {
			best = max(best, vector.Dot(other))
		}
		q.likeness[term] = best
	}
	return best
}

// bm25 returns an entity's score in each field.
func (q *question) bm25(e *code.Entity) (scores [4]float32) {
	fields := index.Fields(e)
	length := len(fields[0]) + len(fields[1]) + len(fields[2]) + len(fields[3])
	for field, terms := range fields {
		for _, term := range terms {
			if i, known := q.position[term]; known {
				scores[field] += q.Score(i, index.Field(field), length)
			}
		}
	}
	return scores
}

func sum(scores [4]float32) float32 { return scores[0] + scores[1] + scores[2] + scores[3] }

// overlap returns the weighted Jaccard similarity of two sets of terms.
func overlap(a, b []code.Term) float32 {
	var shared, total float32
	for _, term := range a {
		if slices.Contains(b, term) {
			shared += embed.Meaning().Weight(term)
		}
	}
	if shared == 0 {
		return 0
	}
	for _, terms := range [][]code.Term{a, b} {
		for _, term := range terms {
			total += embed.Meaning().Weight(term)
		}
	}
	return shared / (total - shared)
}
