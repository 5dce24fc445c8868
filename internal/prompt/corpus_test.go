//go:build integration

package prompt_test

import (
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/eval"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
	"featlens/internal/text"
)

var (
	projects = flag.String("projects", langtest.Work("heldout/*/*"), "patterns for the projects' folders, with spaces between them")
	targets  = flag.Int("targets", 10, "how many functions of each project to write a prompt for")
)

func realProjects(t *testing.T) iter.Seq2[string, *index.Snapshot] {
	return func(yield func(string, *index.Snapshot) bool) {
		for pattern := range strings.FieldsSeq(*projects) {
			dirs, _ := filepath.Glob(pattern)
			for _, dir := range dirs {
				snapshot, err := index.New(index.DefaultConfig(dir, all.Languages())).Refresh(t.Context())
				if must(t, err); !yield(dir, snapshot) {
					return
				}
			}
		}
	}
}

func TestCodeInRealPromptsParses(t *testing.T) {
	blocks, broken := 0, 0
	for dir, snapshot := range realProjects(t) {
		tasks, err := eval.Mining{Limit: *targets, Undocumented: true}.Mine(t.Context(), snapshot)
		must(t, err)
		for i, task := range tasks {
			request := answer.Request{Target: task.Target(), Requirement: task.Name, Budget: []int{0, 1000, 0, 12000}[i%4]}
			request.Rewrite = i%8 < 4
			found, err := answer.For(t.Context(), snapshot, request)
			if err != nil {
				t.Logf("%s %s: %v", dir, task.Target(), err)
				continue
			}
			if found.ShowsWholeCode && !holdsBody(found.Context, found.View, found.Masked) {
				t.Errorf("%s %s lacks some of its present code", dir, task.Target())
			}
			count, faults := syntaxErrors(found)
			blocks, broken = blocks+count, broken+len(faults)
			for _, fault := range faults {
				t.Log(fmt.Sprintf("%s %s, budget %d: ", dir, task.Target(), request.Budget), fault)
			}
		}
	}
	if t.Logf("%d of %d blocks don't parse", broken, blocks); blocks == 0 || broken > 0 {
		t.Fail()
	}
}

// Each test's body is hidden, and its name is the requirement.
func TestRealTestsSeeWhatTheyCall(t *testing.T) {
	type tally struct{ tests, withAny, withAll int }
	var total tally
	for dir, snapshot := range realProjects(t) {
		view, before := snapshot.View(index.Scope{WithTests: true}), total
		g := graph.New(view)
		for _, test := range sampleOfTests(view) {
			called := calledBy(view, g, test)
			if len(called) == 0 || total.tests-before.tests == *targets {
				continue
			}
			request := answer.Request{Target: fmt.Sprint(test.File.Path, ":", test.Line), Requirement: text.Phrase(test.Name), Rewrite: true}
			found, err := answer.For(t.Context(), snapshot, request)
			if err != nil || found.Place.Function != test {
				continue
			}
			if _, faults := syntaxErrors(found); len(faults) > 0 {
				t.Errorf("%s %s: %v", dir, request.Target, faults)
			}
			missing := slices.DeleteFunc(slices.Clone(called), func(e *code.Entity) bool { return holdsBody(found.Context, view, e) })
			total.tests++
			if len(missing) == 0 {
				total.withAll++
			}
			if len(missing) < len(called) {
				total.withAny++
			} else {
				t.Logf("%s %s (%s) lacks %s", dir, request.Target, test.LocalName(), missing[0].LocalName())
			}
		}
		t.Logf("%s: %+v", dir, tally{total.tests - before.tests, total.withAny - before.withAny, total.withAll - before.withAll})
	}
	t.Logf("in all: %+v", total)
}

// sampleOfTests returns a project's tests in a fixed random order.
func sampleOfTests(view *index.View) (tests []*code.Entity) {
	isTest := regexp.MustCompile(`^([tT]est|[iI]t\()|@Test`).MatchString
	for _, hit := range view.All() {
		if hit.Kind.Callable() && view.Language(hit.Path).IsTest(hit.Path) {
			if e := view.Entity(hit); isTest(e.Name + view.Lines(hit.Path, e.Start, e.Line)) {
				tests = append(tests, e)
			}
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	return tests
}

// calledBy returns the functions outside test code that a test calls, and whose bodies take more than a line.
func calledBy(view *index.View, g *graph.Graph, test *code.Entity) (called []*code.Entity) {
	for _, link := range g.Uses(test) {
		if e := link.To; link.Relation == code.Calls && e.Kind.Callable() && !e.Is(code.Stub|code.Generated) &&
			!view.Language(e.File.Path).IsTest(e.File.Path) && len(bodyLines(view, e)) > 1 {
			called = append(called, e)
		}
	}
	return called
}

func bodyLines(view *index.View, e *code.Entity) (lines []string) {
	body := e.Body
	if len(e.Docs) > 0 && body.Contains(e.Docs[0]) {
		body.Start = e.Docs[0].End
	}
	for line := range strings.Lines(text.HideSecrets(string(view.Text(e.File.Path)[body.Start:body.End]))) {
		if line = strings.Trim(line, " \t\n{}"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func holdsBody(prompt string, view *index.View, e *code.Entity) bool {
	for _, line := range bodyLines(view, e) {
		var found bool
		if _, prompt, found = strings.Cut(prompt, line); !found {
			return false
		}
	}
	return true
}
