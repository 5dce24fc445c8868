package eval

import (
	"bytes"
	"context"
	"path"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/retrieve"
	"featlens/internal/target"
	"featlens/internal/text"
)

// Form is a way of asking.
type Form string

// The forms.
const (
	Full     Form = "full"     // the whole requirement, the signature and the place
	Sentence Form = "sentence" // only the requirement's first sentence
	Name     Form = "name"     // a name with no signature
	Unnamed  Form = "unnamed"  // a new function at the end of its class or file
	NewFile  Form = "new-file" // a new file in its folder; not for methods
	Nowhere  Form = "nowhere"  // no place at all
)

// Forms lists every form.
func Forms() []Form { return []Form{Full, Sentence, Name, Unnamed, NewFile, Nowhere} }

// Suits reports whether the task can be asked in this form.
func (f Form) Suits(task Task) bool { return f != NewFile || !task.IsMethod }

// Question asks the task in this form, with its function masked or gone. The
// request gives the method and the limits.
func (f Form) Question(ctx context.Context, snapshot *index.Snapshot, task Task, request answer.Request) (*answer.Question, error) {
	if request.Target, request.Requirement = task.Target(), task.Requirement; f == Sentence {
		request.Requirement = text.FirstSentence(task.Requirement)
	}
	request.Rewrite = true
	q, err := answer.NewQuestion(snapshot, request)
	switch {
	case err != nil:
		return nil, err
	case f == Full || f == Sentence || q.Place.Function == nil:
		return q, q.Mask(ctx)
	}
	return q, f.maskAsUnwritten(ctx, q)
}

// maskAsUnwritten deletes the question's function, and plans a new one in its stead.
func (f Form) maskAsUnwritten(ctx context.Context, q *answer.Question) error {
	content, err := q.MaskedText()
	if err != nil {
		return err
	}
	function, lines := q.Place.Function, bytes.Split(content, []byte("\n"))
	clear(lines[min(int(function.Start)-1, len(lines)):min(int(function.End), len(lines))])
	content = bytes.Join(lines, []byte("\n"))
	file, err := q.MaskedFacts(ctx, content)
	if err != nil {
		return err
	}
	place := target.Place{Language: q.Place.Language, Owner: function.Enclosing()}
	if function.Receiver != "" {
		place.Owner = &code.Entity{Name: function.Receiver, Kind: code.Class}
	}
	if f == Name {
		place.Name = function.Name
	}
	var planned *code.Entity
	if f == Name || f == Unnamed {
		planned = place.Plan(file)
	}
	view, err := q.Snapshot.MaskedView(ctx, q.Scope(), file, content)
	if err == nil && f == NewFile {
		unwritten := target.NewFile(view, path.Join(path.Dir(file.Path), "Unwritten"+path.Ext(file.Path)))
		view.Plan(unwritten)
		place.Owner = unwritten.Module()
		planned = place.Plan(unwritten)
	}
	q.Use(view, planned)
	return err
}

// Answer is answer.For in this form. Its import lines are those that the masked
// file lacks: a line that the real one has already would tell what the real body uses.
func (f Form) Answer(
	ctx context.Context, snapshot *index.Snapshot, task Task, request answer.Request, ranker retrieve.Ranker,
) (*answer.Answer, error) {
	q, err := f.Question(ctx, snapshot, task, request)
	if err != nil {
		return nil, err
	}
	q.IsBlanked = true
	result, err := ranker.Retrieve(ctx, q.View, q.Graph, q.Task())
	if err != nil {
		return nil, err
	}
	return q.Render(result, q.MaskedImport)
}
