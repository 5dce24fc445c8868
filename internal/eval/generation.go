package eval

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"featlens/internal/eval/deveval"
	"featlens/internal/index"
	"featlens/internal/llm"
	"featlens/internal/retrieve"
	"featlens/internal/usage"
)

// Generation is a run of the generation benchmark.
type Generation struct {
	Sets []*CompletionSet
	// Testing is nil to run no code.
	Testing *Testing
	// MaxTasks bounds the tasks of each project; zero means all.
	MaxTasks int
	// Progress hears how many tasks are done.
	Progress func(done, total int)
}

// Testing says how tasks' tests are run.
type Testing struct {
	// Environments holds an environment for each project, under its project_path.
	Environments string
	// Timeout bounds one run of a task's tests.
	Timeout time.Duration
}

// Covers reports whether the project has an environment.
func (t *Testing) Covers(project Project) bool {
	_, err := os.Stat(deveval.Interpreter(filepath.Join(t.Environments, project.Name)))
	return err == nil
}

// Attempt is the result of one completion.
type Attempt struct {
	Project string `json:"project"`
	Task    string `json:"task"`
	Set     string `json:"completions"`
	// Problem says why the completion is no usable code.
	Problem      string       `json:"problem,omitempty"`
	Dependencies []Dependency `json:"dependencies"`
	Reused       []string     `json:"reused"`
	// Lines counts the body's lines that are neither blank nor comments.
	Lines int        `json:"lines"`
	Spent *llm.Spent `json:"tokens,omitempty"`
	// Passed is nil if the task doesn't count towards Pass@1.
	Passed  *bool  `json:"passed"`
	Failure string `json:"failure,omitempty"`
}

// GenerationReport is the result of a run.
type GenerationReport struct {
	Attempts []Attempt
	// References are the real bodies, scored in the same way.
	References []Attempt
	LeftOut    []LeftOut
}

// Run asks for the completions that are still missing, and scores them all.
func (g Generation) Run(ctx context.Context, projects []Project) (*GenerationReport, error) {
	report, done, total := &GenerationReport{}, 0, 0
	for _, project := range projects {
		total += len(Sample(project.Tasks, g.MaxTasks))
	}
	advance := func() {
		if done++; g.Progress != nil {
			g.Progress(done, total)
		}
	}
	for _, project := range projects {
		project.Tasks = Sample(project.Tasks, g.MaxTasks)
		s := &projectRun{Generation: g, project: project, report: report}
		if err := s.run(ctx, advance); err != nil {
			return nil, fmt.Errorf("evaluating %s: %w", project.Name, err)
		}
	}
	return report, nil
}

// projectRun is the work on one project.
type projectRun struct {
	Generation
	project Project
	report  *GenerationReport
	// original is the project as it is, and copied an engine for the scratch copy.
	original *index.Snapshot
	copy     *deveval.Scratch
	copied   *Opened
	// tester is nil if the project's tests aren't run.
	tester *deveval.Tester
}

func (s *projectRun) leaveOut(task Task, reason string) {
	s.report.LeftOut = append(s.report.LeftOut, LeftOut{s.project.Name, task.Name, reason})
}

func (s *projectRun) run(ctx context.Context, advance func()) error {
	_, missing := os.Stat(s.project.Dir)
	tasks := slices.DeleteFunc(slices.Clone(s.project.Tasks), func(task Task) bool {
		switch {
		case missing != nil:
			s.leaveOut(task, "the project is missing")
		case !slices.ContainsFunc(s.Sets, func(set *CompletionSet) bool { return set.writer != nil || set.has(task) }):
			s.leaveOut(task, "it has no completion")
		default:
			return false
		}
		advance()
		return true
	})
	if len(tasks) == 0 {
		return nil
	}
	original, err := Open(s.project.Dir)
	if err != nil {
		return err
	}
	defer original.Close()
	if s.original, err = original.Snapshot(ctx, retrieve.Default); err != nil {
		return err
	}
	if s.copy, err = deveval.NewScratch(s.project.Dir); err != nil {
		return err
	}
	defer s.copy.Remove()
	if s.copied, err = Open(s.copy.Root); err != nil {
		return err
	}
	defer s.copied.Close()
	if s.Testing != nil && s.Testing.Covers(s.project) {
		if s.tester, err = deveval.NewTester(filepath.Join(s.Testing.Environments, s.project.Name), s.Testing.Timeout, s.copy); err != nil {
			return err
		}
	}
	view := s.original.View(index.Scope{})
	for _, task := range tasks {
		if function := task.Find(view); function == nil {
			s.leaveOut(task, "its function wasn't found")
		} else if x, err := newExercise(s.original, task, function); err != nil {
			s.leaveOut(task, err.Error())
		} else if err := s.runTask(ctx, x); err != nil {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
		advance()
	}
	return view.Err()
}

func (s *projectRun) runTask(ctx context.Context, x *exercise) error {
	if err := s.writeMissing(ctx, x); usage.Is(err) {
		s.leaveOut(x.Task, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	cases, failure, err := s.casesToPass(ctx, x)
	if err != nil {
		return err
	}
	reference, err := s.score(ctx, x, "the real bodies", completion{Body: &x.reference}, cases)
	if err != nil {
		return err
	}
	reference.Failure = failure
	s.report.References = append(s.report.References, reference)
	for _, set := range s.Sets {
		c := set.completions[x.Name]
		if !set.has(x.Task) {
			s.leaveOut(x.Task, "it has no completion in "+set.path)
			continue
		}
		if c.Blank != "" && c.Blank != deveval.Hash([]byte(x.blank.Text)) {
			return fmt.Errorf("its completion in %s was written for another version of %s; delete that line", set.path, x.Path)
		}
		attempt, err := s.score(ctx, x, set.Name, c, cases)
		if err != nil {
			return err
		}
		s.report.Attempts = append(s.report.Attempts, attempt)
	}
	return nil
}

func (s *projectRun) writeMissing(ctx context.Context, x *exercise) error {
	for _, set := range s.Sets {
		if set.writer == nil || set.has(x.Task) {
			continue
		}
		blank, err := x.encode(x.blank.Text)
		if err == nil {
			err = s.copy.Put(x.Path, blank)
		}
		if err == nil {
			err = set.write(ctx, s.copied, x)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// casesToPass returns how many test cases a body must pass. That is zero, and the
// task doesn't count towards Pass@1, unless the real body passes and one that only
// raises doesn't. The failure is what the real body's tests printed.
func (s *projectRun) casesToPass(ctx context.Context, x *exercise) (cases int, failure string, err error) {
	uncounted := func(reason string) int {
		s.leaveOut(x.Task, "from Pass@1 only, as "+reason)
		return 0
	}
	switch {
	case s.Testing == nil:
		return 0, "", ctx.Err()
	case s.tester == nil:
		return uncounted("the project has no environment"), "", ctx.Err()
	case !deveval.AreRunnable(x.Tests):
		return uncounted("it names no tests within the project"), "", nil
	}
	try := func(body string) (deveval.Verdict, error) {
		content, err := x.with(body)
		if err != nil {
			return deveval.Verdict{Failure: err.Error()}, nil
		}
		return s.test(ctx, x, content)
	}
	reference, err := try(x.reference)
	if err != nil || reference.Passed == 0 {
		return uncounted("the real body doesn't pass"), reference.Failure, err
	}
	raising, err := try(deveval.RaisingBody)
	if err != nil || raising.Passed >= reference.Passed {
		return uncounted("a body that only raises passes"), "", err
	}
	return reference.Passed, "", nil
}

// test runs the task's tests on a version of its file.
func (s *projectRun) test(ctx context.Context, x *exercise, content string) (deveval.Verdict, error) {
	raw, err := x.encode(content)
	if err != nil {
		return deveval.Verdict{Failure: err.Error()}, nil
	}
	return s.tester.Run(ctx, x.Tests, x.Path, raw)
}

// score runs the tests too, if there are cases that the completion must pass.
func (s *projectRun) score(ctx context.Context, x *exercise, set string, c completion, cases int) (Attempt, error) {
	a := Attempt{
		Project: s.project.Name, Task: x.Name, Set: set, Spent: c.Spent,
		Dependencies: append([]Dependency{}, x.Dependencies...), Reused: []string{},
	}
	if cases > 0 {
		a.Passed = new(false)
	}
	filled, err := c.fill(x)
	if err != nil {
		a.Problem = err.Error()
		return a, nil
	}
	a.Lines = filled.CodeLines(filled.Target)
	if a.Reused, err = x.reused(ctx, s.original, filled); err != nil || cases == 0 {
		return a, err
	}
	v, err := s.test(ctx, x, filled.Text)
	*a.Passed, a.Failure = v.Passed >= cases, v.Failure
	return a, err
}
