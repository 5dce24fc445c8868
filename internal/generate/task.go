// Package generate has a model write one function: it holds the conversation, reads
// each reply into the file with the imports that it needs, and writes what is sound.
package generate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/apply"
	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/llm"
	"featlens/internal/target"
	"featlens/internal/usage"
)

// Task is a function to write: the context for it, and its file as it was then.
type Task struct {
	*answer.Answer
	// raw is the file's bytes, and draft a draft for it that has no code yet.
	raw   []byte
	draft edit.Draft
	// given are the names that the signature or the file's own statements lack, which are not the model's doing.
	given []lang.Unknown
	// secrets are those in a function that is edited.
	secrets secrets
}

// NewTask fails if the answer's target has no safe place for code.
func NewTask(found *answer.Answer) (*Task, error) {
	t, place := &Task{Answer: found}, found.Place
	var content []byte
	var err error
	if !place.IsNew {
		if t.raw, err = t.Snapshot.Raw(place.File.Path); err == nil {
			content, err = lang.Decode(place.Language, t.raw)
		}
	}
	if err != nil {
		return nil, err
	}
	file, err := edit.Read(place.Language, place.File.Path, string(content))
	if err != nil {
		return nil, err
	}
	t.draft = edit.Draft{Source: file, Owner: place.Owner, NewOwners: place.NewOwners, Name: place.Name}
	if place.Function != nil {
		t.draft.Target = file.Twin(place.Function)
		t.given = t.Graph.Linker(t.Masked.File).Unresolved(t.Masked)
		if t.Mode == answer.Edit {
			t.draft.Change, t.secrets = t.Request.Requirement, findSecrets(file.Text, t.draft.Target.Whole)
		}
	} else if place.Owner.File == place.File {
		t.draft.Owner = file.Twin(place.Owner)
	}
	if len(place.NewOwners) > 0 {
		t.given = t.Graph.Linker(t.Masked.File).Unresolved(t.Masked.File.Module())
	}
	t.draft.Siblings = target.Relatives(t.View, place.File.Path)
	return t, cmp.Or(t.View.Err(), t.checkName(), t.draft.Check())
}

// checkName fails for a new function that context can answer for, but that can't be written on its own.
func (t *Task) checkName() error {
	switch place := t.Place; {
	case place.Taken != nil:
		return usage.Errorf("%s is the %s at %s:%d; remove that first, or give the function another name",
			place.NewName(), place.Taken.Kind, place.File.Path, place.Taken.Line)
	case place.Function == nil && t.Masked.Is(code.Local) && !t.Masked.Is(code.Anonymous):
		return usage.Errorf("%s would be part of %s; make that the target, and ask for %[1]s with -r",
			place.Name, t.Masked.Enclosing().LocalName())
	}
	return nil
}

// Generation is a function that was written for a request. It is what
// "featlens generate --format json" prints.
type Generation struct {
	Target *answer.Target `json:"target"`
	Mode   answer.Mode    `json:"mode"`
	// Problem says why no usable code came. There is then no change, diff or body.
	Problem string `json:"problem,omitempty"`
	// Change holds the file's bytes before and after.
	Change apply.Change `json:"-"`
	Diff   string       `json:"diff"`
	Body   string       `json:"body"`
	// Reused are the retrieved entities that the new code uses, best first.
	Reused []string `json:"reused"`
	// Refers are all the repository's entities that it or its signature names, sorted.
	Refers []string `json:"refers"`
	// Invented are the names in it that certainly don't exist, and Flaws whatever else is
	// known to be wrong with it. Code with either is never written.
	Invented []string `json:"invented"`
	Flaws    []string `json:"flaws"`
	// Breaks is the code that an edit's new name or signature breaks, and ToCheck what it may break.
	Breaks  []Affected `json:"breaks"`
	ToCheck []Affected `json:"to_check"`
	// Notes are sentences on the target and on what became of the reply.
	Notes []string  `json:"notes"`
	Spent llm.Spent `json:"tokens"`
	// Written is set once the change is in the file to stay.
	Written bool `json:"written"`

	// Answer is the context that was retrieved, and Reply what the model made of it.
	Answer *answer.Answer `json:"-"`
	Reply  string         `json:"reply"`

	// doubts are names that probably lack an import. They earn a repair request, but no refusal.
	doubts []string
	// members shows the types and modules that lack an invented name.
	members string
}

// Affected is a caller, another user or an override of an edited function. Its line counts with the edit in place.
type Affected struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

func (t *Task) unusable(problem string) *Generation {
	return &Generation{
		Target: t.Target, Problem: t.secrets.hide(problem), Answer: t.Answer, Mode: t.Mode,
		Reused: []string{}, Refers: []string{}, Invented: []string{}, Flaws: []string{},
		Breaks: []Affected{}, ToCheck: []Affected{}, Notes: append([]string{}, t.Place.Notes...),
	}
}

// faults counts what is wrong, with no code at all as the worst.
func (g *Generation) faults() int {
	if g.Problem != "" {
		return math.MaxInt
	}
	return len(g.Invented) + len(g.Flaws)
}

// Fault says why the generation must not be written, or returns "".
func (g *Generation) Fault() string {
	faults := slices.Clone(g.Flaws)
	if len(g.Invented) > 0 {
		faults = append(faults, "the code uses names that don't exist: "+strings.Join(g.Invented, ", "))
	}
	return cmp.Or(g.Problem, strings.Join(faults, "; "))
}
