package eval

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/eval/jsonl"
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

// ReadBenchmark reads tasks in DevEval's format, whose projects are in
// projectsDir under their project_path.
func ReadBenchmark(path, projectsDir string) ([]Project, error) {
	records, err := jsonl.Read[record](path)
	if err != nil {
		return nil, fmt.Errorf("reading the tasks: %w", err)
	}
	tasks := map[string][]Task{}
	for i, r := range records {
		relative := strings.TrimPrefix(r.CompletionPath, r.ProjectPath+"/")
		if r.Namespace == "" || !filepath.IsLocal(r.ProjectPath) || !filepath.IsLocal(relative) {
			return nil, fmt.Errorf("%s: task %d needs a namespace, and a relative project_path and completion_path, as in DevEval's format",
				path, i+1)
		}
		// A task names its file as in a checkout, and an installed package has lost its src folder.
		if _, err := os.Stat(filepath.Join(projectsDir, r.ProjectPath, relative)); err != nil {
			relative = strings.TrimPrefix(relative, "src/")
		}
		requirement := r.Requirement.Functionality + "\n" + r.Requirement.Arguments
		task := Task{Name: r.Namespace, Path: relative, Tests: r.Tests, Requirement: requirement}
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
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		projects = append(projects, Project{Name: name, Dir: filepath.Join(projectsDir, name), Tasks: tasks[name]})
	}
	if len(projects) == 0 {
		return nil, fmt.Errorf("%s has no tasks", path)
	}
	return projects, nil
}
