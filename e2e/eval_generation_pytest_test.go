//go:build integration

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"featlens/internal/llm/llmtest"
)

// addEnvironment gives the library a real pytest, whose every start adds a line to the file "runs".
func (r *repo) addEnvironment() {
	r.t.Helper()
	venv, err := exec.Command("../tools/env.sh", "lint").Output()
	if err != nil {
		r.t.Fatalf("tools/env.sh can't install pytest: %v", err)
	}
	const python = "environments/Books/library/bin/python"
	r.write(python, fmt.Sprintf("#!/bin/sh\necho >>'%s'\nexec '%s/bin/python' \"$@\"\n", r.path("runs"), strings.TrimSpace(string(venv))))
	if err := os.Chmod(r.path(python), 0o755); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) projectsListing() (listing string) {
	r.t.Helper()
	err := fs.WalkDir(os.DirFS(r.dir), "projects", func(path string, entry fs.DirEntry, err error) error {
		if listing += path + "\n"; err == nil && !entry.IsDir() {
			listing += r.read(path)
		}
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return listing
}

func TestEvalGenerationRunsTests(t *testing.T) {
	r := newLibraryBenchmark(t)
	r.addEnvironment()
	r.env = []string{"OPENAI_API_KEY=for-no-test-to-see", "TMPDIR=" + t.TempDir()}
	r.writeCompletions("wrong.jsonl", "label", "import os\nos.remove('library/words.py')\nos._exit(0)", "fine", "return whole(days) * 2", "unchecked", "return 1", "broken", "return 2")
	r.writeCompletions("right.jsonl", "label", "return title.strip().upper()", "fine", "return int(days) * 2")
	r.writeCompletions("skips.jsonl", "label", "import pytest\npytest.skip()", "fine", "import os\nos._exit(127)")
	args := []string{"--completions", "wrong.jsonl,right.jsonl,skips.jsonl"}
	before := r.projectsListing()

	r.evalGeneration(args...)
	if _, err := os.Stat(r.path("runs")); err == nil {
		t.Fatal("code was run without --run-tests")
	}
	args = append(args, "--run-tests", "environments")
	tables, results := r.evalGeneration(args...)
	mustContain(t, tables, "wrong 2 0.000 (0.000–0.658) 2 0.000", "right 2 0.000 (0.000–0.658) 2 1.000", "skips 2 0.000 (0.000–0.658) 2 0.000",
		"library.shelf.unchecked: from Pass@1 only, as a body that only raises passes", "library.shelf.broken: from Pass@1 only, as the real body doesn't pass")
	mustContain(t, results["wrong fine"].Failure, "name 'whole' is not defined")
	mustContain(t, results["the real bodies broken"].Failure, "test_broken")
	if r.projectsListing() != before {
		t.Errorf("the project changed:\n%s", r.projectsListing())
	}
	if left, _ := os.ReadDir(strings.TrimPrefix(r.env[1], "TMPDIR=")); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}

	runs := r.read("runs")
	if again, _ := r.evalGeneration(args...); again != tables || r.read("runs") != runs {
		t.Errorf("a second run repeated tests or gave other figures:\n%s", again)
	}

	t.Run("a model's code gets the imports that featlens adds, and not the real body's", func(t *testing.T) {
		r.env = llmtest.Serve(t, func(_ int, request llmtest.Received) llmtest.Step { return libraryModel(request) }).Env()
		_, results := r.evalGeneration("--out", "run", "--run-tests", "environments")
		if !*results["featlens label"].Passed || *results["featlens fine"].Passed {
			t.Errorf("got %+v", results)
		}
	})

	t.Run("an endless body is stopped", func(t *testing.T) {
		r.writeCompletions("endless.jsonl", "label", "import time\ntime.sleep(1000)")
		_, results := r.evalGeneration("--completions", "endless.jsonl", "--run-tests", "environments", "--test-timeout", "2s")
		if a := results["endless label"]; *a.Passed || !strings.Contains(a.Failure, "stopped after 2s") {
			t.Errorf("got %+v", a)
		}
	})

	t.Run("a changed test is run again", func(t *testing.T) {
		const tests = "projects/Books/library/tests/test_shelf.py"
		r.write(tests, strings.Replace(r.read(tests), "broken() == 2", "broken() == 1", 1))
		r.writeCompletions("one.jsonl", "broken", "return 1")
		if _, results := r.evalGeneration("--completions", "one.jsonl", "--run-tests", "environments"); results["one broken"].Passed == nil {
			t.Error("the task still doesn't count")
		}
	})
}
