package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/source"
)

// record is a task in the format that DevEval and EvoCodeBench publish.
type record struct {
	Namespace         string             `json:"namespace"`
	ProjectPath       string             `json:"project_path"`
	CompletionPath    string             `json:"completion_path"`
	SignaturePosition []int              `json:"signature_position"`
	Dependency        map[Scope][]string `json:"dependency"`
	Requirement       struct{ Functionality, Arguments string }
	Tests             []string `json:"tests"`
}

// ReadLines decodes a file that has one JSON value a line.
func ReadLines[T any](path string) ([]T, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, err := source.DecodeText(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var values []T
	for number, line := range bytes.Split(content, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; each line must be one JSON object", path, number+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// ReadBenchmark reads tasks in DevEval's format, whose projects are in
// projectsDir under their project_path.
func ReadBenchmark(path, projectsDir string) ([]Project, error) {
	records, err := ReadLines[record](path)
	if err != nil {
		return nil, fmt.Errorf("reading the tasks: %w", err)
	}
	tasks := map[string][]Task{}
	for i, r := range records {
		relative := strings.TrimPrefix(r.CompletionPath, r.ProjectPath+"/")
		if r.Namespace == "" || !filepath.IsLocal(r.ProjectPath) || !filepath.IsLocal(relative) {
			return nil, fmt.Errorf("%s: task %d needs a namespace, and a relative project_path and completion_path, as in DevEval's format", path, i+1)
		}
		task := Task{Name: r.Namespace, Path: relative, Tests: r.Tests, Requirement: r.Requirement.Functionality + "\n" + r.Requirement.Arguments}
		if len(r.SignaturePosition) > 0 {
			task.Line = r.SignaturePosition[0]
		}
		for _, scope := range Scopes() {
			for _, name := range r.Dependency[scope] {
				if dependency := (Dependency{name, scope}); !slices.Contains(task.Dependencies, dependency) {
					task.Dependencies = append(task.Dependencies, dependency)
				}
			}
		}
		tasks[r.ProjectPath] = append(tasks[r.ProjectPath], task)
	}
	var projects []Project
	for name, own := range tasks {
		projects = append(projects, Project{Name: name, Dir: filepath.Join(projectsDir, name), Tasks: own})
	}
	if len(projects) == 0 {
		return nil, fmt.Errorf("%s has no tasks", path)
	}
	slices.SortFunc(projects, func(a, b Project) int { return strings.Compare(a.Name, b.Name) })
	return projects, nil
}

// Find returns the task's function and corrects the task's place to match, or
// returns nil. It goes by name; the line only chooses among namesakes.
func (t *Task) Find(view *index.View) *code.Entity {
	// An installed package has lost its src folder.
	for _, path := range []string{t.Path, strings.TrimPrefix(t.Path, "src/")} {
		file := view.File(path)
		if file == nil {
			continue
		}
		var best *code.Entity
		cost := func(e *code.Entity) int { return max(int(e.Line)-t.Line, t.Line-int(e.Line)) - 1e6*len(e.LocalName()) }
		for _, e := range file.Entities {
			if e.Kind.Callable() && strings.HasSuffix("."+t.Name, "."+e.LocalName()) && (best == nil || cost(e) < cost(best)) {
				best = e
			}
		}
		if best != nil {
			t.Path, t.Line, t.IsMethod = path, int(best.Line), best.Kind != code.Function
			return best
		}
	}
	return nil
}
