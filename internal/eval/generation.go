package eval

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"featlens/internal/index"
	"featlens/internal/llm"
	"featlens/internal/retrieve"
	"featlens/internal/usage"
)

// Generation is a run of the generation benchmark.
type Generation struct {
	Entrants []*Entrant
	// Testing is nil to run no code.
	Testing *Testing
	// MaxTasks bounds the tasks of each project; zero means all.
	MaxTasks int
	// Progress hears how many tasks are done.
	Progress func(done, total int)
}

// Attempt is the result of one completion.
type Attempt struct {
	Project string `json:"project"`
	Task    string `json:"task"`
	Entrant string `json:"completions"`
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
		s := &sitting{Generation: g, project: project, report: report}
		if err := s.run(ctx, advance); err != nil {
			return nil, fmt.Errorf("evaluating %s: %w", project.Name, err)
		}
	}
	return report, nil
}

// sitting is the work on one project.
type sitting struct {
	Generation
	project Project
	report  *GenerationReport
	// original is the project as it is, and copied an engine for the scratch copy.
	original *index.Snapshot
	copy     *scratch
	copied   *Opened
	// tester is nil if the project's tests aren't run.
	tester *tester
}

func (s *sitting) leaveOut(task Task, reason string) {
	s.report.LeftOut = append(s.report.LeftOut, LeftOut{s.project.Name, task.Name, reason})
}

func (s *sitting) run(ctx context.Context, advance func()) error {
	_, missing := os.Stat(s.project.Dir)
	tasks := slices.DeleteFunc(slices.Clone(s.project.Tasks), func(task Task) bool {
		switch {
		case missing != nil:
			s.leaveOut(task, "the project is missing")
		case !slices.ContainsFunc(s.Entrants, func(e *Entrant) bool { return e.writer != nil || e.has(task) }):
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
	if s.copy, err = newScratch(s.project.Dir); err != nil {
		return err
	}
	defer s.copy.remove()
	if s.copied, err = Open(s.copy.root); err != nil {
		return err
	}
	defer s.copied.Close()
	if s.Testing != nil && s.Testing.Covers(s.project) {
		if s.tester, err = s.Testing.newTester(s.project, s.copy); err != nil {
			return err
		}
	}
	view := s.original.View(index.Scope{})
	for _, task := range tasks {
		if function := task.Find(view); function == nil {
			s.leaveOut(task, "its function wasn't found")
		} else if x, err := newExercise(s.original, task, function); err != nil {
			s.leaveOut(task, err.Error())
		} else if err := s.sit(ctx, x); err != nil {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
		advance()
	}
	return view.Err()
}

func (s *sitting) sit(ctx context.Context, x *exercise) error {
	if err := s.writeMissing(ctx, x); usage.Is(err) {
		s.leaveOut(x.Task, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	fit, err := fitness{}, ctx.Err()
	if s.tester != nil {
		fit, err = s.tester.check(ctx, x)
	} else if s.Testing != nil {
		fit.reason = "the project has no environment"
	}
	if err != nil {
		return err
	}
	if fit.reason != "" {
		s.leaveOut(x.Task, "from Pass@1 only, as "+fit.reason)
	}
	reference, err := s.score(ctx, x, "the real bodies", completion{Body: &x.reference}, fit.cases)
	if err != nil {
		return err
	}
	reference.Failure = fit.failure
	s.report.References = append(s.report.References, reference)
	for _, e := range s.Entrants {
		c := e.completions[x.Name]
		if !e.has(x.Task) {
			s.leaveOut(x.Task, "it has no completion in "+e.path)
			continue
		}
		if c.Blank != "" && c.Blank != hashOf(x.blank.Text) {
			return fmt.Errorf("its completion in %s was written for another version of %s; delete that line", e.path, x.Path)
		}
		attempt, err := s.score(ctx, x, e.Name, c, fit.cases)
		if err != nil {
			return err
		}
		s.report.Attempts = append(s.report.Attempts, attempt)
	}
	return nil
}

func (s *sitting) writeMissing(ctx context.Context, x *exercise) error {
	for _, e := range s.Entrants {
		if e.writer == nil || e.has(x.Task) {
			continue
		}
		blank, err := x.encode(x.blank.Text)
		if err == nil {
			err = s.copy.put(x.Path, blank)
		}
		if err == nil {
			err = e.write(ctx, s.copied, x)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// score runs the tests too, if there are cases that the completion must pass.
func (s *sitting) score(ctx context.Context, x *exercise, entrant string, c completion, cases int) (Attempt, error) {
	a := Attempt{
		Project: s.project.Name, Task: x.Name, Entrant: entrant, Spent: c.Spent,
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
	for line := range strings.Lines(x.language.Body(filled.Text, filled.Target)) {
		if isCode(line) {
			a.Lines++
		}
	}
	if a.Reused, err = x.reused(ctx, s.original, filled); err != nil || cases == 0 {
		return a, err
	}
	v, err := s.tester.run(ctx, x, filled.Text)
	*a.Passed, a.Failure = v.Passed >= cases, v.Failure
	return a, err
}
