// Package deveval runs the tests of DevEval's projects, in scratch copies. It holds
// what the generation benchmark knows of Python, its environments and pytest.
package deveval

import (
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"featlens/internal/apply"
	"featlens/internal/eval/jsonl"
)

// Verdict is how a run of a task's tests went. Verdicts are kept in the
// environment's folder, so that building it anew forgets them.
type Verdict struct {
	// Key is a hash of the project, the installed packages, the tests and the changed file.
	Key string `json:"key"`
	// Passed counts the cases that passed, and is zero if any failed.
	Passed int `json:"passed"`
	// Stopped is the time limit, if the run reached it.
	Stopped time.Duration `json:"stopped,omitempty"`
	// Failure is the end of pytest's output.
	Failure string `json:"failure,omitempty"`
}

const verdictsFile = "featlens-verdicts.jsonl"

// maxTestMemory is in kilobytes. It stops an endless loop that grows a list.
const maxTestMemory = 4 << 20

// Tester runs one project's tests.
type Tester struct {
	environment string
	timeout     time.Duration
	copy        *Scratch
	// identity is a hash of the project's files and the environment's packages.
	identity string
	verdicts map[string]Verdict
}

// Interpreter returns where an environment's Python must be.
func Interpreter(environment string) string { return filepath.Join(environment, "bin", "python") }

// NewTester returns a tester that runs in the scratch copy. The timeout bounds each run.
func NewTester(environment string, timeout time.Duration, copied *Scratch) (*Tester, error) {
	environment, err := filepath.Abs(environment)
	if err != nil {
		return nil, err
	}
	r := &Tester{environment: environment, timeout: timeout, copy: copied, verdicts: map[string]Verdict{}}
	if r.identity, err = identify(copied.original, environment); err != nil {
		return nil, err
	}
	verdicts, err := jsonl.Resume[Verdict](filepath.Join(environment, verdictsFile))
	if err != nil {
		return nil, fmt.Errorf("%w; delete the file to run the tests again", err)
	}
	for _, v := range verdicts {
		r.verdicts[v.Key] = v
	}
	return r, nil
}

func identify(project, environment string) (string, error) {
	hash := sha256.New()
	packages, err := fs.Glob(os.DirFS(environment), "lib/*/site-packages/*-info")
	if err != nil {
		return "", err
	}
	_, _ = fmt.Fprintln(hash, packages)
	err = fs.WalkDir(os.DirFS(project), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == bytecodeFolder):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(filepath.Join(project, path))
		_, _ = fmt.Fprintln(hash, path, Hash(content))
		return err
	})
	return Hash(hash.Sum(nil)), err
}

// RaisingBody fails every test that really runs the function.
const RaisingBody = "raise NotImplementedError"

// AreRunnable reports whether there are tests, all within the project, and none that pytest would read as an option.
func AreRunnable(tests []string) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test string) bool {
		file, _, _ := strings.Cut(test, "::")
		return !filepath.IsLocal(file) || strings.ContainsAny(file[:1], "-@")
	})
}

// Hash identifies content in the files that a run keeps.
func Hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content))[:32] }

// Run runs the tests with one file of the project changed, unless that has been done before.
func (r *Tester) Run(ctx context.Context, tests []string, path string, raw []byte) (Verdict, error) {
	key := Hash(fmt.Appendf(nil, "%s %q %q %s", r.identity, tests, path, raw))
	if v, known := r.verdicts[key]; known && (v.Stopped == 0 || v.Stopped >= r.timeout) {
		return v, nil
	}
	if err := r.copy.Put(path, raw); err != nil {
		return Verdict{}, err
	}
	v, err := r.pytest(ctx, tests)
	if err != nil {
		return v, err
	}
	v.Key = key
	r.verdicts[key] = v
	return v, jsonl.Append(filepath.Join(r.environment, verdictsFile), v)
}

// pytest gives the tests a home of their own and none of the user's variables,
// which may hold a model's key.
func (r *Tester) pytest(ctx context.Context, tests []string) (Verdict, error) {
	home, err := os.MkdirTemp(r.copy.dir, "home")
	if err != nil {
		return Verdict{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	root, bin, report := r.copy.Root, filepath.Join(r.environment, "bin"), filepath.Join(home, "report.xml")
	words := append([]string{
		"env", "-i", "HOME=" + home, "TMPDIR=" + home, "PATH=" + bin + ":/usr/bin:/bin", "LC_ALL=C.UTF-8", "TZ=UTC",
		"PYTHONHASHSEED=0", "PYTHONPATH=" + root + ":" + filepath.Join(root, "src"),
		"python", "-m", "pytest", "--exitfirst", "--quiet", "--tb=short", "--junitxml=" + report,
	}, tests...)
	for i, word := range words {
		words[i] = shellQuoted(word)
	}
	// A status of the tests' own choosing must not look like a shell that can't start them.
	line := fmt.Sprintf("ulimit -v %d 2>/dev/null; cd %s && %s || exit 1", maxTestMemory, shellQuoted(root), strings.Join(words, " "))
	start := time.Now()
	var failure *apply.TestFailure
	if err := (apply.Test{Command: line, Timeout: r.timeout}).Run(ctx); !errors.As(err, &failure) {
		return Verdict{Passed: passedCases(report)}, err
	}
	const keptOutput = 600
	v := Verdict{Failure: strings.ToValidUTF8(failure.Output[max(len(failure.Output)-keptOutput, 0):], "")}
	if time.Since(start) >= r.timeout {
		v.Stopped, v.Failure = r.timeout, "the tests "+strings.Replace(failure.How, "was", "were", 1)
	}
	return v, nil
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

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
