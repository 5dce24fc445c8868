package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"featlens/internal/eval"
	"featlens/internal/eval/jsonl"
	"featlens/internal/llm/llmtest"
)

// The import of shout and that of floor each serve one body only.
const libraryBenchmark = `
-- projects/Books/library/library/__init__.py --
-- projects/Books/library/library/words.py --
def shout(text):
    """Put text in capitals."""
    return text.upper()


def tidy(text):
    """Strip the spaces around text."""
    return text.strip()
-- projects/Books/library/library/shelf.py --
from math import floor as whole

from library.words import shout, tidy

DAILY_FINE = 2


def label(title):
    """REAL DOCSTRING"""
    real_variable = tidy(title)
    return shout(real_variable)


def sort_key(title):
    return tidy(title).lower()


def fine(days):
    return whole(days) * DAILY_FINE


def unchecked():
    return 1


def broken():
    return 1
-- projects/Books/library/tests/test_shelf.py --
import os

from library import shelf


def test_label():
    assert "OPENAI_API_KEY" not in os.environ
    assert shelf.label(" emma ") == "EMMA"


def test_fine():
    assert shelf.fine(2.5) == 4


def test_unchecked():
    assert shelf.unchecked


def test_broken():
    assert shelf.broken() == 2
`

func jsonLine(value map[string]any) string {
	line, _ := json.Marshal(value)
	return string(line) + "\n"
}

func newLibraryBenchmark(t *testing.T) *repo {
	r := newRepo(t, libraryBenchmark)
	task := func(name, requirement string, dependency map[string][]string) string {
		return jsonLine(map[string]any{
			"namespace": "library.shelf." + name, "project_path": "Books/library", "completion_path": "Books/library/library/shelf.py",
			"signature_position": []int{1, 1}, "dependency": dependency, "tests": []string{"tests/test_shelf.py::test_" + name},
			"requirement": map[string]string{"Functionality": requirement, "Arguments": ""},
		})
	}
	r.write("tasks.jsonl", task("label", "Tidy a title and put it in capitals.", map[string][]string{"cross_file": {"library.words.shout", "library.words.tidy"}})+
		task("fine", "Charge the daily fine for each whole day.", map[string][]string{"intra_file": {"library.shelf.DAILY_FINE"}})+
		task("unchecked", "Return one.", nil)+task("broken", "Return one.", nil))
	return r
}

// writeCompletions takes functions' names and bodies by turns.
func (r *repo) writeCompletions(file string, pairs ...string) {
	var lines strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		lines.WriteString(jsonLine(map[string]any{"namespace": "library.shelf." + pair[0], "completion": pair[1], "idx": 0}))
	}
	r.write(file, lines.String())
}

func generationArgs(more ...string) []string {
	return append([]string{"eval", "generation", "--tasks", "tasks.jsonl", "--projects", "projects"}, more...)
}

// evalGeneration returns the tables with single spaces between their cells, and
// the results by "COMPLETIONS FUNCTION".
func (r *repo) evalGeneration(args ...string) (string, map[string]eval.Attempt) {
	r.t.Helper()
	tables := r.run(generationArgs(append(args, "--json", "results.jsonl")...)...)
	attempts, err := jsonl.Read[eval.Attempt](r.path("results.jsonl"))
	if err != nil {
		r.t.Fatal(err)
	}
	results := map[string]eval.Attempt{}
	for _, a := range attempts {
		results[a.Set+" "+strings.TrimPrefix(a.Task, "library.shelf.")] = a
	}
	return strings.Join(strings.Fields(tables), " "), results
}

func TestEvalGenerationScoresCompletions(t *testing.T) {
	r := newLibraryBenchmark(t)
	r.writeCompletions("weak.jsonl", "label", "    return shout(tidy(title))", "fine", "    return DAILY_FINE * (")
	r.writeCompletions("strong.jsonl", "label", "from library.words import shout\n# Tidy first.\nreturn shout(tidy(title))", "fine", "\treturn DAILY_FINE\r\n", "unchecked", "return 1")
	tables, results := r.evalGeneration("--completions", "weak.jsonl,strong.jsonl")

	if got := results["weak label"].Reused; !slices.Equal(got, []string{"library.words.tidy"}) {
		t.Errorf("a body that doesn't import shout reuses %q", got)
	}
	if a := results["weak fine"]; a.Problem == "" || len(a.Reused) > 0 {
		t.Errorf("a body that doesn't parse scored %+v", a)
	}
	if a := results["strong label"]; a.Lines != 2 || a.Passed != nil {
		t.Errorf("want two lines of code and no test run, got %+v", a)
	}
	mustContain(t, tables, "weak 2 0.250 (0.000–0.500) 0 -", "strong 2 1.000 (0.342–1.000) 0 -", "the real bodies 2 1.000",
		"gain over weak", "strong 2 +0.750 (+0.500 to +1.000)",
		"library.shelf.broken: it has no completion", "library.shelf.unchecked: it has no completion in weak.jsonl")
}

// libraryModel uses shout only if it was shown it, and imports nothing.
func libraryModel(request llmtest.Received) llmtest.Step {
	switch {
	case strings.Contains(request.Body, "Now write `fine`"):
		return llmtest.Step{Text: "```python\ndef fine(days):\n    return whole(days) * DAILY_FINE\n```"}
	case !strings.Contains(request.Body, "Now write `label`"):
		return llmtest.Step{Text: "```python\nreturn 1", Truncated: true}
	case strings.Contains(request.Body, "def shout"):
		return llmtest.Step{Text: "```python\ndef label(title):\n    return shout(tidy(title))\n```"}
	}
	return llmtest.Step{Text: "```python\ndef label(title):\n    return title.upper()\n```"}
}

func TestEvalGenerationAsksAModelThatNeverSeesTheAnswer(t *testing.T) {
	r := newLibraryBenchmark(t)
	server := llmtest.Serve(t, func(_ int, request llmtest.Received) llmtest.Step { return libraryModel(request) })
	r.env = server.Env()
	tables, results := r.evalGeneration("--method", "none,featlens", "--out", "run")

	mustContain(t, tables, "none 2 0.500", "featlens 2 1.000", "featlens 4 0.500", "100.0 (100.0–100.0) 10.0 (10.0–10.0)")
	mustContain(t, results["featlens broken"].Problem, "cut off")
	if len(server.Requests()) != 8 {
		t.Errorf("four tasks and two methods took %d requests", len(server.Requests()))
	}
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "Now write `label`") && (strings.Contains(request.Body, "real_variable") || strings.Contains(request.Body, "REAL DOCSTRING")) {
			t.Errorf("the model saw the real function:\n%s", request.Body)
		}
	}

	r.env = nil
	again, _ := r.evalGeneration("--completions", "run/none.jsonl,run/featlens.jsonl")
	if again != tables {
		t.Errorf("the run's own files score otherwise:\n%s\n%s", again, tables)
	}
	const shelf = "projects/Books/library/library/shelf.py"
	r.write(shelf, "# Changed.\n"+r.read(shelf))
	mustContain(t, r.try(generationArgs("--completions", "run/none.jsonl")...).stderr, "another version of library/shelf.py")
}

func TestEvalGenerationResumes(t *testing.T) {
	r := newLibraryBenchmark(t)
	var isMended atomic.Bool
	server := llmtest.Serve(t, func(number int, request llmtest.Received) llmtest.Step {
		if number >= 2 && !isMended.Load() {
			return llmtest.Step{Status: 402, Text: "out of credit"}
		}
		return libraryModel(request)
	})
	r.env = server.Env()
	if out := r.try(generationArgs("--out", "run")...); out.code != 1 || !strings.Contains(out.stderr, "out of credit") {
		t.Fatalf("a failing server gave %+v", out)
	}
	r.write("run/featlens.jsonl", r.read("run/featlens.jsonl")+`{"namespace": "library.shelf.unch`)
	isMended.Store(true)
	before := len(server.Requests())
	for range 2 {
		if _, results := r.evalGeneration("--out", "run"); len(results["featlens label"].Reused) != 2 || len(server.Requests()) != before+2 {
			t.Errorf("two missing tasks took %d requests and gave %+v", len(server.Requests())-before, results)
		}
	}
	kept := r.read("run/featlens.jsonl")
	out := r.try(generationArgs("--out", "run", "--budget", "500")...)
	if mustContain(t, out.stderr, "other settings", "--budget 3200"); out.code == 0 || r.read("run/featlens.jsonl") != kept {
		t.Errorf("a run with other settings joined the first: %+v", out)
	}
}

func TestEvalGenerationRefusesBadInput(t *testing.T) {
	r := newLibraryBenchmark(t)
	r.writeCompletions("good.jsonl", "label", "return title")
	r.writeCompletions("twice.jsonl", "label", "return title", "label", "return 1")
	r.writeCompletions("foreign.jsonl", "other", "return 1")
	r.write("torn.jsonl", "{\n")
	good := r.read("good.jsonl")
	for args, want := range map[string]string{
		"":                                             "either --completions",
		"--completions good.jsonl --method bm25":       "either --completions",
		"--out run":                                    "no model is configured",
		"--out run --method best":                      "unknown method",
		"--out run --method none,none":                 "named twice",
		"--out run --budget 1":                         "--budget from",
		"--completions absent.jsonl":                   "absent.jsonl",
		"--completions torn.jsonl":                     "torn.jsonl:1",
		"--completions twice.jsonl":                    "two completions for library.shelf.label",
		"--completions foreign.jsonl":                  "nothing to score",
		"--completions good.jsonl --json good.jsonl":   "would overwrite",
		"--completions good.jsonl --run-tests nowhere": filepath.FromSlash("nowhere/Books/library/bin/python"),
	} {
		if out := r.try(generationArgs(strings.Fields(args)...)...); out.code == 0 || !strings.Contains(out.stderr, want) {
			t.Errorf("%q gave %s, want an error with %q", args, fmt.Sprint(out), want)
		}
	}
	if _, err := os.Stat(r.path("run")); err == nil || r.read("good.jsonl") != good {
		t.Error("a refused command wrote something")
	}
}
