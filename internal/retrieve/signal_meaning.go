package retrieve

import (
	"math"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/forest"
	"featlens/internal/parallel"
)

// All that comes from word vectors. A term's likeness is its highest cosine with an uncommon term of the
// task, or 1 if the task has it. A highest cosine is never less than 0.
var (
	ofMeaning = signals.Group("meaning")

	meaning              = ofMeaning("meaning", "the cosine of its vector with the task's")
	meaningOfName        = ofMeaning("meaningOfName", "the cosine of its name with the task")
	meaningOfClause      = ofMeaning("meaningOfClause", "the highest cosine of its vector with a clause of the requirement")
	meaningOfDoc         = ofMeaning("meaningOfDoc", "the highest cosine of its doc's first 8 terms with a clause")
	nameCoveredByMeaning = ofMeaning("nameCoveredByMeaning", "the mean likeness of its name's terms, by weight")
	nameWorstByMeaning   = ofMeaning("nameWorstByMeaning", "the lowest likeness of a term of its name")
	pairing              = ofMeaning("pairing", "its cosine with the task in the pair vectors")
	pairingOfClause      = ofMeaning("pairingOfClause", "its highest cosine with a clause in the pair vectors")
	clauseLead           = ofMeaning("clauseLead", "the highest, for any clause, of its cosine over the highest in the pool")
	meaningLeadInOwner   = ofMeaning("meaningLeadInOwner", "meaningOfClause minus the highest among the candidates of its owner")
	pairingLead          = ofMeaning("pairingLead", "pairing minus the highest in the pool")
	pairingLeadInOwner   = ofMeaning("pairingLeadInOwner", "pairing minus the highest among the candidates of its owner")
	byMeaning            = ofMeaning("byMeaning", "its share of the votes, a voter weighing exp(8 * (its cosine with the task - 1))")
	bestByMeaning        = ofMeaning("bestByMeaning", "the highest such weight of a voter that uses it")
	taskBestMeaning      = ofMeaning("taskBestMeaning", "the highest cosine of any voter with the task")
)

// vectors is a text in the space of word meanings and in that of the pair vectors.
type vectors struct{ meaning, pairing embed.Vector }

// embedTask embeds the task, each clause of it and each voter.
func (s *search) embedTask() {
	q, pairs := s.question, s.ranker.Pairs
	s.embedded = vectors{q.vector, pairs.Of(taskKeys(q.Terms, s.Target)...)}
	for _, terms := range q.clauses {
		s.clauses = append(s.clauses, vectors{embed.Meaning().Of(terms...), pairs.Of(taskKeys(terms, nil)...)})
	}
	for _, v := range s.voters {
		v.vector = feature.Vector(v.Entity)
		cosine := v.vector.Dot(q.vector)
		s.bestCosine = max(s.bestCosine, cosine)
		v.weights[meaningChannel] = float32(math.Exp(8 * float64(cosine-1)))
	}
}

// startMeanings takes the cosines of the candidates that have no score yet, while their other signals are measured.
func (s *search) startMeanings() {
	unscored := s.pool[s.scored:]
	s.finishMeanings = parallel.StartEach(len(unscored), func(i int) { s.measureCosines(unscored[i]) })
}

// measureMeanings measures the candidates that have no score yet.
func (s *search) measureMeanings() {
	for _, c := range s.pool[s.scored:] {
		s.measureNameByMeaning(c)
	}
	s.finishMeanings()
	var bestPairing float32
	var bestCosines [maxClauses]float32
	bestIn := map[*code.Entity]*struct{ meaning, pairing float32 }{}
	for _, c := range s.pool {
		v, best := c.signals, entry(bestIn, c.owner)
		best.meaning, best.pairing = max(best.meaning, v[meaningOfClause]), max(best.pairing, v[pairing])
		bestPairing = max(bestPairing, v[pairing])
		for i := range s.clauses {
			bestCosines[i] = max(bestCosines[i], c.clauseCosines[i])
		}
	}
	for _, c := range s.pool[s.scored:] {
		v, best := c.signals, bestIn[c.owner]
		v[meaningLeadInOwner] = v[meaningOfClause] - best.meaning
		v[pairingLead], v[pairingLeadInOwner] = v[pairing]-bestPairing, v[pairing]-best.pairing
		for i := range s.clauses {
			v[clauseLead] = max(v[clauseLead], forest.Ratio(c.clauseCosines[i], bestCosines[i]))
		}
	}
}

func (s *search) measureNameByMeaning(c *candidate) {
	v, table := c.signals, embed.Meaning()
	v[taskBestMeaning], v[nameWorstByMeaning] = s.bestCosine, 1
	for _, term := range c.Terms.Name {
		likeness := s.question.nearest(term)
		v[nameCoveredByMeaning] += forest.Ratio(likeness*table.Weight(term), v[nameWeight])
		v[nameWorstByMeaning] = min(v[nameWorstByMeaning], likeness)
	}
}

func (s *search) measureCosines(c *candidate) {
	v, table := c.signals, embed.Meaning()
	own := vectors{pairing: s.ranker.Pairs.Of(EntityKeys(c.Entity)...)}
	if voter := s.voterOf[c.Entity]; voter != nil && voter.vector != nil {
		own.meaning = voter.vector
	} else {
		own.meaning = feature.Vector(c.Entity)
	}
	v[meaning], v[pairing] = own.meaning.Dot(s.embedded.meaning), own.pairing.Dot(s.embedded.pairing)
	v[meaningOfName] = table.Of(c.Terms.Name...).Dot(s.embedded.meaning)
	doc := table.Of(firstOf(c.Terms.Doc, leadingTerms)...)
	for i, clause := range s.clauses {
		c.clauseCosines[i] = own.meaning.Dot(clause.meaning)
		v[meaningOfClause] = max(v[meaningOfClause], c.clauseCosines[i])
		v[meaningOfDoc] = max(v[meaningOfDoc], doc.Dot(clause.meaning))
		v[pairingOfClause] = max(v[pairingOfClause], own.pairing.Dot(clause.pairing))
	}
}
