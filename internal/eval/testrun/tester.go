// Package testrun runs a project's tests on changed files, in a scratch copy, and remembers how they went.
package testrun

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"featlens/internal/apply"
	"featlens/internal/eval/jsonl"
)

// Verdict is how a run of a task's tests went.
type Verdict struct {
	// Key is a hash of the project, the installed packages, the tests and the changed file.
	Key string `json:"key"`
	// Passed counts the cases that passed, and is zero if any failed. A command is one case.
	Passed int `json:"passed"`
	// Stopped is the time limit, if the run reached it.
	Stopped time.Duration `json:"stopped,omitempty"`
	// Failure is the end of the tests' output.
	Failure string `json:"failure,omitempty"`
}

// Tester runs one project's tests.
type Tester struct {
	// timeout bounds each run.
	timeout time.Duration
	copy    *Scratch
	run     func(ctx context.Context, tests []string) (Verdict, error)
	// identity is a hash of the project's files and the environment's packages.
	identity string
	// verdicts are those in verdictsFile, and unchanged those of this process for the project as it is.
	verdicts, unchanged map[string]Verdict
	verdictsFile        string
}

func (r *Tester) recall(verdictsFile string) error {
	verdicts, err := jsonl.Resume[Verdict](verdictsFile)
	if err != nil {
		return fmt.Errorf("%w; delete the file to run the tests again", err)
	}
	r.verdictsFile, r.verdicts = verdictsFile, map[string]Verdict{}
	for _, v := range verdicts {
		r.verdicts[v.Key] = v
	}
	return nil
}

func identify(project string, packages []string) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, packages)
	err := fs.WalkDir(os.DirFS(project), ".", func(path string, entry fs.DirEntry, err error) error {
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
	v, err := r.run(ctx, tests)
	if err != nil {
		return v, err
	}
	v.Key = key
	r.verdicts[key] = v
	return v, jsonl.Append(r.verdictsFile, v)
}

// shell runs a command line in the copy's root.
func (r *Tester) shell(ctx context.Context, line string, timeout time.Duration) (Verdict, error) {
	start := time.Now()
	err := apply.Test{Command: line, Dir: r.copy.Root, Timeout: timeout}.Run(ctx)
	failure, failed := errors.AsType[*apply.TestFailure](err)
	switch {
	case !failed:
		return Verdict{Passed: 1}, err
	case time.Since(start) >= timeout:
		return Verdict{Stopped: timeout, Failure: "the tests " + strings.Replace(failure.How, "was", "were", 1)}, nil
	}
	const keptOutput = 600
	return Verdict{Failure: strings.ToValidUTF8(failure.Output[max(len(failure.Output)-keptOutput, 0):], "")}, nil
}
