package eval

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
)

// Testing says how tasks' tests are run.
type Testing struct {
	// Environments holds a Python environment for each project, under its project_path.
	Environments string
	// Timeout bounds one run of a task's tests.
	Timeout time.Duration
}

// verdict is how a run of a task's tests went. Verdicts are kept in the
// environment's folder, so that building it anew forgets them.
type verdict struct {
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

// tester runs one project's tests.
type tester struct {
	environment string
	timeout     time.Duration
	copy        *scratch
	// identity is a hash of the project's files and the environment's packages.
	identity string
	verdicts map[string]verdict
}

// Covers reports whether the project has an environment.
func (t *Testing) Covers(project Project) bool {
	_, err := os.Stat(filepath.Join(t.Environments, project.Name, "bin", "python"))
	return err == nil
}

func (t *Testing) newTester(project Project, copied *scratch) (*tester, error) {
	environment, err := filepath.Abs(filepath.Join(t.Environments, project.Name))
	if err != nil {
		return nil, err
	}
	r := &tester{environment: environment, timeout: t.Timeout, copy: copied, verdicts: map[string]verdict{}}
	if r.identity, err = identify(copied.original, environment); err != nil {
		return nil, err
	}
	verdicts, err := readJournal[verdict](filepath.Join(environment, verdictsFile))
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
		_, _ = fmt.Fprintln(hash, path, hashOf(content))
		return err
	})
	return hashOf(hash.Sum(nil)), err
}

// fitness says whether a task counts towards Pass@1.
type fitness struct {
	// cases is how many cases a body must pass, and zero if the task doesn't count.
	cases int
	// reason says why it doesn't, and failure is what the real body's tests printed.
	reason, failure string
}

// check counts a task whose tests pass with the real body and fail with one that only raises.
func (r *tester) check(ctx context.Context, x *exercise) (fitness, error) {
	if len(x.Tests) == 0 || slices.ContainsFunc(x.Tests, func(test string) bool {
		file, _, _ := strings.Cut(test, "::")
		return !filepath.IsLocal(file) || strings.ContainsAny(file[:1], "-@")
	}) {
		return fitness{reason: "it names no tests within the project"}, nil
	}
	try := func(body string) (verdict, error) {
		content, err := x.with(body)
		if err != nil {
			return verdict{Failure: err.Error()}, nil
		}
		return r.run(ctx, x, content)
	}
	reference, err := try(x.reference)
	if err != nil || reference.Passed == 0 {
		return fitness{reason: "the real body doesn't pass", failure: reference.Failure}, err
	}
	raising, err := try("raise NotImplementedError")
	if err != nil || raising.Passed >= reference.Passed {
		return fitness{reason: "a body that only raises passes"}, err
	}
	return fitness{cases: reference.Passed}, nil
}

// run tests a version of the exercise's file, unless that has been done.
func (r *tester) run(ctx context.Context, x *exercise, content []byte) (verdict, error) {
	key := hashOf(fmt.Appendf(nil, "%s %q %q %s", r.identity, x.Tests, x.Path, content))
	if v, known := r.verdicts[key]; known && (v.Stopped == 0 || v.Stopped >= r.timeout) {
		return v, nil
	}
	raw, err := x.encode(content)
	if err != nil {
		return verdict{Failure: err.Error()}, nil
	}
	if err := r.copy.put(x.Path, raw); err != nil {
		return verdict{}, err
	}
	v, err := r.pytest(ctx, x.Tests)
	if err != nil {
		return v, err
	}
	v.Key = key
	r.verdicts[key] = v
	return v, appendJournal(filepath.Join(r.environment, verdictsFile), v)
}

// pytest gives the tests a home of their own and none of the user's variables,
// which may hold a model's key.
func (r *tester) pytest(ctx context.Context, tests []string) (verdict, error) {
	home, err := os.MkdirTemp(r.copy.dir, "home")
	if err != nil {
		return verdict{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	root, bin, report := r.copy.root, filepath.Join(r.environment, "bin"), filepath.Join(home, "report.xml")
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
		return verdict{Passed: passedCases(report)}, err
	}
	const keptOutput = 600
	v := verdict{Failure: strings.ToValidUTF8(failure.Output[max(len(failure.Output)-keptOutput, 0):], "")}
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
