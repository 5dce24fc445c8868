package retrieve

import (
	"math"
	"slices"

	"featlens/internal/code"
)

var habit = ofOutcome("habit", "its share, a voter weighing (its byClass weight + half its byFile) * its agreement without it")

// diversify gives the last place to a habit of the target's neighbours. The final model scores each candidate
// alone, so one class can fill the tail while a call that every like method makes, such as to a logger, is left out.
// The pick that makes way shares its owner with a better one, so its owner is still shown.
func (s *search) diversify() {
	const (
		minHabit, minUsers = 0.7, 2
		// A short answer has no place to spare, and neither has one whose last picks are far likelier.
		minLimit, maxLoss = 10, 3
	)
	finalists := s.finalists()
	s.measureHabits(finalists)
	if s.Limit < minLimit {
		return
	}
	hasPlace, redundant := map[*code.Entity]bool{}, -1
	for rank, c := range finalists {
		switch isPick := rank < s.Limit; {
		case isPick && hasPlace[c.owner]:
			redundant = rank
		case isPick || hasPlace[c.owner] || c.signals[habit] <= minHabit || len(c.users) < minUsers:
		case redundant >= 0 && maxLoss*c.score >= finalists[redundant].score:
			// Such a habit is used about as often as the pick that had the last place, so it takes that score too.
			displaced := finalists[redundant]
			c.score = finalists[s.Limit-1].score
			s.pool = slices.Delete(slices.Delete(s.pool, rank, rank+1), redundant, redundant+1)
			s.pool = slices.Insert(s.pool, s.Limit-1, c, displaced)
			return
		}
		hasPlace[c.owner] = true
	}
}

// measureHabits weighs a voter by its agreement: the cube of the cosine between what it uses and the final scores.
// Its vote for a candidate goes by its other uses, or a candidate's own score would count twice.
func (s *search) measureHabits(finalists []*candidate) {
	const prior = 0.02
	squares := float32(1e-6)
	for _, c := range finalists {
		squares += c.score * c.score
	}
	scoresOf := make(map[*voter]float32, len(s.voters))
	weight := func(v *voter, scores float32, uses int) float32 {
		cosine := scores / float32(math.Sqrt(float64(float32(1+uses)*squares)))
		return (v.weights[classChannel] + 0.5*v.weights[fileChannel]) * cosine * cosine * cosine
	}
	all := float32(prior)
	for _, v := range s.voters {
		for _, c := range v.uses {
			scoresOf[v] += c.score
		}
		all += weight(v, scoresOf[v], len(v.uses))
	}
	for _, c := range finalists {
		own, others := float32(0), all
		for _, v := range c.users {
			own += weight(v, scoresOf[v]-c.score, len(v.uses)-1)
			others -= weight(v, scoresOf[v], len(v.uses))
		}
		c.signals[habit] = own / (own + others)
	}
}
