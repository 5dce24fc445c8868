package testrun

import (
	"context"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"featlens/internal/apply"
)

// maxTestMemory is in kilobytes. It stops an endless loop that grows a list.
const maxTestMemory = 4 << 20

// Interpreter returns where an environment's Python must be.
func Interpreter(environment string) string { return filepath.Join(environment, "bin", "python") }

// Pytest returns a tester whose tests are pytest's cases, run in a Python environment. Its
// verdicts are kept in the environment's folder, so that building it anew forgets them.
func Pytest(environment string, timeout time.Duration, copied *Scratch) (*Tester, error) {
	environment, err := filepath.Abs(environment)
	if err != nil {
		return nil, err
	}
	packages, err := fs.Glob(os.DirFS(environment), "lib/*/site-packages/*-info")
	if err != nil {
		return nil, err
	}
	r := &Tester{timeout: timeout, copy: copied}
	r.run = func(ctx context.Context, tests []string) (Verdict, error) { return r.pytest(ctx, environment, tests) }
	if r.identity, err = identify(copied.original, packages); err != nil {
		return nil, err
	}
	return r, r.recall(filepath.Join(environment, "featlens-verdicts.jsonl"))
}

// AreRunnable reports whether there are tests, all within the project, and none that pytest would read as an option.
func AreRunnable(tests []string) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test string) bool {
		file, _, _ := strings.Cut(test, "::")
		return !filepath.IsLocal(file) || strings.ContainsAny(file[:1], "-@")
	})
}

// pytest gives the tests a home of their own and none of the user's variables,
// which may hold a model's key.
func (r *Tester) pytest(ctx context.Context, environment string, tests []string) (Verdict, error) {
	home, err := os.MkdirTemp(r.copy.dir, "home")
	if err != nil {
		return Verdict{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	root, bin, report := r.copy.Root, filepath.Join(environment, "bin"), filepath.Join(home, "report.xml")
	words := append([]string{
		"env", "-i", "HOME=" + home, "TMPDIR=" + home, "PATH=" + bin + ":/usr/bin:/bin", "LC_ALL=C.UTF-8", "TZ=UTC",
		"PYTHONHASHSEED=0", "PYTHONPATH=" + root + ":" + filepath.Join(root, "src"),
		"python", "-m", "pytest", "--exitfirst", "--quiet", "--tb=short", "--junitxml=" + report,
	}, tests...)
	for i, word := range words {
		words[i] = apply.QuoteWord(word)
	}
	// A status of the tests' own choosing must not look like a shell that can't start them.
	line := fmt.Sprintf("ulimit -v %d 2>/dev/null; %s || exit 1", maxTestMemory, strings.Join(words, " "))
	v, err := r.shell(ctx, line, r.timeout)
	if v.Passed > 0 {
		v.Passed = passedCases(report)
	}
	return v, err
}

// passedCases reads pytest's report, because its status is zero too when a body
// skips the test or ends the process.
func passedCases(path string) int {
	var report struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Skipped  int `xml:"skipped,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
		} `xml:"testsuite"`
	}
	content, err := os.ReadFile(path)
	if err != nil || xml.Unmarshal(content, &report) != nil || report.Suite.Failures+report.Suite.Errors > 0 {
		return 0
	}
	return report.Suite.Tests - report.Suite.Skipped
}
