package retrieve

import "featlens/internal/forest"

// signals is filled by the files signal_*.go, each of which defines a group and
// measures it. Models find their signals by name, so one whose value changes must
// get a new name. docs/ranking.md explains the words that the definitions use.
var signals forest.Catalog

// Signals returns all that is measured of a finalist.
func Signals() forest.Catalog { return signals }

// FinalSignals returns the signals that are measured before the final model scores, and so may feed it.
func FinalSignals() forest.Catalog { return signals.Except("outcome", "requirement") }

// EarlySignals returns the signals that don't need the first model's scores, and so may feed it.
func EarlySignals() forest.Catalog { return FinalSignals().Except("standing", "picks", "pagerank") }

// ChangeGroups returns the groups that only the ranker for changes measures.
func ChangeGroups() []string { return []string{"change", "body", "kin", "passage", "history"} }

// candidatesPerRun is how many are handed to a core at a time.
const candidatesPerRun = 64

// measure sets the early signals of the candidates that have no score yet.
func (s *search) measure() {
	unscored, ofTask := s.pool[s.scored:], signals.In("task")
	for _, c := range unscored {
		for _, d := range ofTask {
			c.signals[d.Signal] = s.taskSignals[d.Signal]
		}
		measureEntity(c)
		s.measureReach(c)
		s.measureName(c)
		s.measureOwnerName(c)
		s.measureText(c)
		s.measureAgainstTarget(c)
		s.measureIndirectVotes(c)
	}
	s.measureUsage(unscored)
	s.measureLeads(unscored)
}
