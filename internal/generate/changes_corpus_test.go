//go:build integration

package generate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
)

// writtenFunctions leaves out the long files, which are mostly copied libraries and would supply most of the sample.
func writtenFunctions(t *testing.T, extension string) []realFunction {
	return slices.DeleteFunc(sampleFunctions(t, extension), func(f realFunction) bool {
		return f.File.Module().End > 2000 || f.Whole.Start > 100*int(f.Start)+1000
	})
}

func (f realFunction) editTask(t *testing.T) (*Task, error) {
	found, err := answer.For(t.Context(), f.snapshot, answer.Request{Target: fmt.Sprintf("%s:%d", f.File.Path, f.Line), Requirement: "Change it."})
	if err != nil {
		return nil, err
	}
	return NewTask(found)
}

// The reply to an edit is the function as the model sees it, and then that with one more parameter.
func TestARealFunctionIsEditedByOneLine(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, extension string) {
		var tally struct{ tried, unchanged, withSecrets, extended, oneLine, breaks int }
		functions := writtenFunctions(t, extension)
		for _, f := range functions[:min(len(functions), *perLanguage/2)] {
			tally.tried++
			task, err := f.editTask(t)
			if err != nil {
				t.Logf("%s is refused: %v", f.where(), err)
				continue
			}
			reply, target := task.present(), task.draft.Target
			if g, err := task.Read(t.Context(), "``````\n"+reply+"\n``````"); err != nil || g.Fault() != "" || g.Diff != "" {
				t.Logf("%s doesn't come back as it was: %v %s\n%s", f.where(), err, g.Fault(), g.Diff)
				continue
			}
			tally.unchanged++
			tally.withSecrets += min(len(task.secrets.list), 1)
			header := task.Place.Language.Calls(f.File.Path, task.draft.Text).HeaderOf(target)
			if header == nil || len(header.Parameters) == 0 || f.Is(code.Local) {
				continue
			}
			list := task.draft.Text[header.List.Start:header.List.End]
			if last := header.Parameters[len(header.Parameters)-1]; last.IsRest || !strings.HasSuffix(list, ")") {
				continue
			}
			// Where a language has optional parameters, the new one must break nobody.
			added := map[string]string{".go": "extra ...int", ".java": "int... extra", ".rs": "extra: u8"}[extension]
			if added == "" {
				added = "extra=0"
			}
			kept := strings.TrimRight(list[:len(list)-1], ", \t\n")
			tally.extended++
			g, err := task.Read(t.Context(), "``````\n"+strings.Replace(reply, list, kept+", "+added+list[len(kept):], 1)+"\n``````")
			if err != nil || g.Fault() != "" || strings.Count(g.Diff, "\n+") != 2 || strings.Count(g.Diff, "\n-") != 1 {
				t.Logf("%s doesn't change by one line: %v %s\n%s", f.where(), err, g.Fault(), g.Diff)
				continue
			}
			tally.oneLine++
			if extension != ".rs" && slices.ContainsFunc(g.Breaks, func(a Affected) bool { return !strings.Contains(a.Reason, "overrid") }) {
				tally.breaks++
				t.Errorf("an optional parameter of %s is said to break %v", f.where(), g.Breaks)
			}
		}
		if t.Logf("%s: %+v", extension, tally); 100*tally.unchanged < 97*tally.tried || 100*tally.oneLine < 95*tally.extended {
			t.Error("97% of the functions must come back unchanged, and 95% take a parameter with no other change")
		}
	})
}

// A real class, object's member, test or route is deleted, and is then the reply for a function in it.
func TestARealDefinitionIsWrittenAgain(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, extension string) {
		var tally struct{ tried, refused, written int }
		for _, f := range writtenFunctions(t, extension) {
			gone := f.Entity
			receiver := f.Receiver
			if block := f.Enclosing(); block.Is(code.Extension) && block.Parent == 0 {
				receiver = block.Name
			}
			if class := f.File.Module().Child(receiver); f.Enclosing().Kind == code.Class {
				gone = f.Enclosing()
			} else if class != nil && class.Kind == code.Class {
				gone = class
			} else if !f.Is(code.Anonymous) && (!f.Enclosing().Kind.IsValue() || f.Is(code.Local)) {
				continue
			}
			source := f.read(t, func(_ *lang.Language, content []byte) []byte { return content })
			text, reply, isWhole := source.Text, "", true
			for _, e := range slices.Backward(f.File.Entities[1:]) {
				if e == gone || gone.Kind.IsType() && (e.Receiver == gone.Name || e.Is(code.Extension) && e.Name == gone.Name) && e.Parent == 0 {
					start := lang.LineStart(text, e.Whole.Start)
					isWhole = isWhole && strings.TrimSpace(text[start:e.Whole.Start]) == ""
					text, reply = text[:start]+strings.TrimPrefix(text[e.Whole.End:], ","), text[start:e.Whole.End]+"\n\n"+reply
				}
			}
			if !isWhole || len(f.File.Errors) > 0 {
				continue
			}
			if tally.tried++; tally.tried > *perLanguage/4 {
				tally.tried--
				break
			}
			without, err := f.snapshot.With(t.Context(), index.Overlay{Path: f.File.Path, Text: []byte(text)})
			if err != nil {
				t.Fatal(err)
			}
			found, err := answer.For(t.Context(), without, answer.Request{Target: f.File.Path + "::" + f.LocalName(), Requirement: f.Name})
			if err != nil {
				t.Errorf("%s: %v", f.where(), err)
				continue
			}
			task, err := NewTask(found)
			if err != nil {
				tally.refused++
				t.Logf("%s is refused before a model is asked: %v", f.where(), err)
				continue
			}
			if g, err := task.read(t.Context(), without, "``````\n"+reply+"``````"); err != nil || g.Fault() != "" {
				t.Logf("%s isn't written: %v %s", f.where(), err, g.Fault())
			} else {
				tally.written++
			}
		}
		if t.Logf("%s: %+v", extension, tally); 10*tally.written < 9*(tally.tried-tally.refused) {
			t.Error("nine in ten of the definitions that a model is asked for must be written")
		}
	})
}
