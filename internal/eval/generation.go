package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"featlens/internal/eval/testrun"
	"featlens/internal/index"
	"featlens/internal/llm"
	"featlens/internal/retrieve"
	"featlens/internal/usage"
)

// Generation is a run of the generation benchmark.
type Generation struct {
	Sets []*CompletionSet
	// Export are the variants whose prompts the report should hold.
	Export []Variant
	// Testing is nil to run no code.
	Testing *Testing
	// MaxTasks bounds the tasks of each project; zero means all. A mined task that its tests can't judge takes no place.
	MaxTasks int
	// Progress hears how many of a project's tasks are done.
	Progress func(done, total int)
}

// Testing says how tasks' tests are run.
type Testing struct {
	// Environments holds an environment for each project, under its project_path.
	Environments string
	// Command tests a mined task; see testrun.Expand.
	Command string
	// Timeout bounds one run of a task's tests.
	Timeout time.Duration
}

// Covers reports whether the project has an environment.
func (t *Testing) Covers(project Project) bool {
	_, err := os.Stat(testrun.Interpreter(filepath.Join(t.Environments, project.Name)))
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
	Prompts    []Exchange
	LeftOut    []LeftOut
	// Failure is what the first command that failed on a repository as it is printed.
	Failure string
}

// Run asks for the completions that are still missing, and scores them all.
func (g Generation) Run(ctx context.Context, projects []Project) (*GenerationReport, error) {
	report := &GenerationReport{}
	for _, project := range projects {
		s := &projectRun{Generation: g, project: project, isMined: project.Tasks == nil, report: report}
		if err := s.run(ctx); err != nil {
			return nil, fmt.Errorf("evaluating %s: %w", project.Name, err)
		}
	}
	return report, nil
}

// projectRun is the work on one project.
type projectRun struct {
	Generation
	project Project
	isMined bool
	report  *GenerationReport
	// original is the project as it is, and copied an engine for the scratch copy.
	original *index.Snapshot
	copy     *testrun.Scratch
	copied   *Opened
	// tester is nil if the project's tests aren't run.
	tester *testrun.Tester
}

func (s *projectRun) leaveOut(task Task, reason string) {
	s.report.LeftOut = append(s.report.LeftOut, LeftOut{s.project.Name, task.Name, reason})
}

// isWanted reports whether there is anything to do for the task.
func (s *projectRun) isWanted(task Task) bool {
	return len(s.Export) > 0 || slices.ContainsFunc(s.Sets, func(set *CompletionSet) bool { return set.covers(task) })
}

// benchmarkTasks returns the tasks of the sample that can be scored.
func (s *projectRun) benchmarkTasks() (tasks []Task) {
	_, missing := os.Stat(s.project.Dir)
	for _, task := range Sample(s.project.Tasks, s.MaxTasks) {
		switch {
		case missing != nil:
			s.leaveOut(task, "the project is missing")
		case !s.isWanted(task):
			s.leaveOut(task, "it has no completion")
		default:
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// minedTasks returns all the repository's tasks that are wanted, in the order in which samples take them.
func (s *projectRun) minedTasks(ctx context.Context) (tasks []Task, err error) {
	mined, err := Mining{}.Mine(ctx, s.original)
	named := map[string]bool{}
	for _, position := range sampleOrder(mined) {
		// A completion is filed under its function's name, so only the first of several overloads is a task.
		if task := mined[position]; !named[task.Name] && s.isWanted(task) {
			if named[task.Name] = true; s.Testing != nil {
				task.Tests = []string{testrun.Expand(s.Testing.Command, task.Path)}
			}
			tasks = append(tasks, task)
		}
	}
	for _, set := range s.Sets {
		for _, name := range slices.Sorted(maps.Keys(set.replies)) {
			if !named[name] {
				s.leaveOut(Task{Name: name}, "it has a reply, but is no task of this repository")
			}
		}
	}
	return tasks, err
}

func (s *projectRun) run(ctx context.Context) error {
	tasks := s.benchmarkTasks()
	if len(tasks) == 0 && !s.isMined {
		return nil
	}
	original, err := Open(s.project.Dir)
	if err != nil {
		return err
	}
	defer original.Close()
	if s.original, err = original.Snapshot(ctx, retrieve.Default); err == nil && s.isMined {
		tasks, err = s.minedTasks(ctx)
	}
	if err != nil {
		return err
	}
	if s.copy, err = testrun.NewScratch(s.project.Dir); err != nil {
		return err
	}
	defer s.copy.Remove()
	if s.copied, err = Open(s.copy.Root); err != nil {
		return err
	}
	defer s.copied.Close()
	switch {
	case s.Testing == nil:
	case s.isMined:
		s.tester, err = testrun.Commands(s.Testing.Timeout, s.copy)
	case s.Testing.Covers(s.project):
		s.tester, err = testrun.Pytest(filepath.Join(s.Testing.Environments, s.project.Name), s.Testing.Timeout, s.copy)
	}
	if err != nil {
		return err
	}
	return s.runTasks(ctx, tasks)
}

// runTasks goes through the tasks until MaxTasks of them have been taken.
func (s *projectRun) runTasks(ctx context.Context, tasks []Task) error {
	view, before := s.original.View(index.Scope{}), len(s.report.References)
	for i, task := range tasks {
		if function := task.Find(view); function == nil {
			s.leaveOut(task, "its function wasn't found")
		} else if x, err := newExercise(s.original, task, function, s.isMined); err != nil {
			s.leaveOut(task, err.Error())
		} else if err := s.runTask(ctx, x); usage.Is(err) {
			s.leaveOut(task, err.Error())
		} else if err != nil {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
		done, total := i+1, len(tasks)
		if 0 < s.MaxTasks && s.MaxTasks < total {
			done, total = len(s.report.References)-before, s.MaxTasks
		}
		if s.Progress(done, total); done == total {
			break
		}
	}
	return view.Err()
}

// runTask returns a usage error for a task that must be left out.
func (s *projectRun) runTask(ctx context.Context, x *exercise) error {
	if err := x.blank.Check(); err != nil {
		return usage.Errorf("%v", err)
	}
	cases, uncounted, failure, err := s.casesToPass(ctx, x)
	switch {
	case err != nil:
		return err
	case uncounted != "" && s.isMined:
		s.report.Failure = cmp.Or(s.report.Failure, failure)
		return usage.Errorf("%s", uncounted)
	case uncounted != "":
		s.leaveOut(x.Task, "from Pass@1 only, as "+uncounted)
	}
	if err := s.prompt(ctx, x); err != nil {
		return err
	}
	// The real body has been tested.
	reference, err := s.score(ctx, x, "the real bodies", x.reference, 0)
	if err != nil {
		return err
	}
	if reference.Failure = failure; cases > 0 {
		reference.Passed = new(true)
	}
	s.report.References = append(s.report.References, reference)
	for _, set := range s.Sets {
		c := set.completions[x.Name]
		if !set.has(x.Task) {
			s.leaveOut(x.Task, "it has no completion in "+set.path)
			continue
		}
		if c.Blank != "" && c.Blank != testrun.Hash([]byte(x.blank.Text)) {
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

// prompt does what needs the exercise's prompts: it exports them, and makes the completions that are missing.
func (s *projectRun) prompt(ctx context.Context, x *exercise) error {
	missing := slices.DeleteFunc(slices.Clone(s.Sets), func(set *CompletionSet) bool { return set.has(x.Task) || !set.covers(x.Task) })
	if len(missing)+len(s.Export) == 0 {
		return nil
	}
	blank, err := x.encode(x.blank.Text)
	if err == nil {
		err = s.copy.Put(x.Path, blank)
	}
	if err != nil {
		return err
	}
	for _, variant := range s.Export {
		task, err := variant.task(ctx, s.copied, x)
		if err != nil {
			return err
		}
		system, request := task.Messages()
		s.report.Prompts = append(s.report.Prompts, Exchange{Namespace: x.Name, Variant: variant.Name, System: system, Prompt: request})
	}
	for _, set := range missing {
		if err := set.write(ctx, s.copied, x); err != nil {
			return err
		}
	}
	return nil
}

// casesToPass returns how many test cases a body must pass. That is zero unless the real body passes and one that only
// raises doesn't, and uncounted then says why. The failure is what the real body's tests printed.
func (s *projectRun) casesToPass(ctx context.Context, x *exercise) (cases int, uncounted, failure string, err error) {
	try := func(body string) (testrun.Verdict, error) {
		content, err := x.with(body)
		if err != nil {
			return testrun.Verdict{}, usage.Errorf("%v", err)
		}
		return s.test(ctx, x, content)
	}
	var reference testrun.Verdict
	switch {
	case s.Testing == nil:
		return 0, "", "", ctx.Err()
	case s.tester == nil:
		return 0, "the project has no environment", "", ctx.Err()
	case s.isMined:
		reference, err = s.tester.Unchanged(ctx, x.Tests[0])
	case !testrun.AreRunnable(x.Tests) || x.reference.Body == nil:
		return 0, "it names no tests within the project", "", nil
	default:
		reference, err = try(*x.reference.Body)
	}
	if err != nil || reference.Passed == 0 {
		return 0, "the real body doesn't pass", reference.Failure, err
	}
	switch raising, err := try(x.language.Layout.Raise); {
	case err != nil || raising.Passed >= reference.Passed:
		return 0, "a body that only raises passes", "", err
	case raising.Stopped > 0:
		return 0, "its tests take longer than --test-timeout", "", nil
	}
	return reference.Passed, "", "", nil
}

// test runs the task's tests on a version of its file.
func (s *projectRun) test(ctx context.Context, x *exercise, content string) (testrun.Verdict, error) {
	raw, err := x.encode(content)
	if err != nil {
		return testrun.Verdict{Failure: err.Error()}, nil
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
