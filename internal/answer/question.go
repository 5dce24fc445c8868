package answer

import (
	"cmp"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/history"
	"featlens/internal/index"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
	"featlens/internal/target"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// The defaults and the limits of a request.
const (
	DefaultLimit  = 15
	MaxLimit      = 200
	DefaultBudget = 3200
	MaxBudget     = 1_000_000
	// MaxRequirement is in bytes.
	MaxRequirement = 256 << 10
)

// Request asks what a function should reuse.
type Request struct {
	// Target is path, path:line, path::Class.method, or empty for no place.
	Target string
	// Dir is the folder from which Target's path starts, or empty for the root.
	Dir string
	// Requirement is empty to use the target's documentation.
	Requirement string
	// Limit, Budget and Method are zero for their defaults.
	Limit, Budget int
	Method        retrieve.Method
	// FileIsOpen leaves the code around the target out of the prompt, for a reader who has it.
	FileIsOpen bool
	// Rewrite hides the target's body though there is a requirement, which would otherwise ask for an edit.
	Rewrite bool
}

// Cleaned returns what a user typed or pasted, as valid text with plain line ends.
func Cleaned(typed string) string {
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(typed, "\r\n", "\n"), "\uFFFD"))
}

// Check fills in the defaults, and refuses what is out of bounds.
func (r *Request) Check() (err error) {
	r.Limit, r.Budget = cmp.Or(r.Limit, DefaultLimit), cmp.Or(r.Budget, DefaultBudget)
	r.Requirement = Cleaned(r.Requirement)
	if r.Method, err = retrieve.ParseMethod(string(r.Method)); err != nil {
		return usage.Errorf("%v", err)
	}
	switch {
	case r.Limit < 1 || r.Limit > MaxLimit:
		return usage.Errorf("the number of entities must be from 1 to %d, not %d", MaxLimit, r.Limit)
	case r.Budget < prompt.MinBudget || r.Budget > MaxBudget:
		return usage.Errorf("the budget must be from %d to %d tokens, not %d", prompt.MinBudget, MaxBudget, r.Budget)
	case len(r.Requirement) > MaxRequirement:
		return usage.Errorf("the requirement is longer than %d KB; describe one function", MaxRequirement>>10)
	case r.Target == "" && r.Requirement == "":
		return usage.Errorf("there is nothing to go on; give a requirement (-r), a target that has a doc comment, or both")
	}
	return nil
}

// Question is a request on its way to an answer. It serves one goroutine.
type Question struct {
	Snapshot *index.Snapshot
	// Request has its defaults and its requirement filled in.
	Request Request
	// Place is nil for a request with no target.
	Place *target.Place
	Mode  Mode
	// IsBlanked is set if the target is a stub only because its body was taken out, and its imports were left.
	IsBlanked bool

	// View and Graph have the target masked, unless it is to be edited, and Masked is the target in them.
	// They are nil until Mask has run.
	View   *index.View
	Graph  *graph.Graph
	Masked *code.Entity

	// History is nil until Mask has run, and for a question that doesn't read it.
	History *history.Log

	whole      *index.View
	wholeGraph *graph.Graph
	// groundwork is nil unless it is being laid while the ranking runs.
	groundwork func() prompt.Groundwork
}

// NewQuestion checks a request, and finds its place and its requirement.
func NewQuestion(snapshot *index.Snapshot, request Request) (*Question, error) {
	err := request.Check()
	if err != nil {
		return nil, err
	}
	q := &Question{Snapshot: snapshot, Request: request, whole: snapshot.View(index.Scope{WithTests: true})}
	q.wholeGraph = graph.New(q.whole)
	if request.Target != "" {
		q.Place, err = target.Locate(q.whole, request.Dir, request.Target)
	} else if len(snapshot.Counts()) == 0 {
		err = usage.Errorf("%s has no source file in a language that featlens reads; run it in a repository, or name one with --repo",
			snapshot.Root)
	}
	if q.Mode = q.chooseMode(); err == nil && request.Requirement == "" {
		var doc string
		doc, err = q.Place.Documentation(snapshot)
		q.Request.Requirement = text.Clip(text.HideSecretsInProse(doc), MaxRequirement)
	}
	return q, cmp.Or(q.whole.Err(), err)
}

// Task returns what retrieval needs to know of a masked question.
func (q *Question) Task() retrieve.Task {
	return retrieve.Task{
		Requirement: q.Request.Requirement, Target: q.Masked, Limit: q.Request.Limit, Method: q.Request.Method,
		Described: q.Snapshot.Descriptions.Lookup(), HidesBody: q.Place != nil && q.Place.Function != nil && q.Mode != Edit,
		IsEdit: q.Mode == Edit, History: q.History,
	}
}

// Ranker returns the ranker for a masked question. With no history, a stub is just what the one for masked functions learned from.
func (q *Question) Ranker() retrieve.Ranker { return q.rankerFor(!q.History.IsEmpty()) }

func (q *Question) rankerFor(hasHistory bool) retrieve.Ranker {
	isPlain := q.Mode == New && !hasHistory && (q.Place == nil || q.Place.Function != nil)
	if isPlain || q.Mode == Rewrite || q.Request.Method != retrieve.Default {
		return retrieve.BuiltIn()
	}
	return retrieve.ForChanges()
}

// TargetLabel names the target briefly, even if it has no name or no place.
func (q *Question) TargetLabel() string {
	if q.Masked != nil && q.Masked.Name != "" {
		return q.Masked.LocalName()
	}
	if q.Masked != nil && q.Masked.Kind == code.Method {
		return "a new method of " + q.Place.Owner.LocalName()
	}
	return "a new function"
}
