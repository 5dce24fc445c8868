// Package eval measures featlens on benchmark tasks, through the same door as
// every other front end.
package eval

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/engine"
	"featlens/internal/feature"
	"featlens/internal/text"
)

// Scope is where a dependency is defined, seen from its task.
type Scope string

// The scopes, as DevEval names them.
const (
	IntraClass Scope = "intra_class"
	IntraFile  Scope = "intra_file"
	CrossFile  Scope = "cross_file"
)

// Scopes lists every scope.
func Scopes() []Scope { return []Scope{IntraClass, IntraFile, CrossFile} }

// Dependency is something that a task's real body refers to.
type Dependency struct {
	Name  string `json:"name"`
	Scope Scope  `json:"scope"`
}

// Task is a function to find the dependencies of.
type Task struct {
	// Name is the function's qualified name.
	Name string
	// Path is from the project's root. Line is the line of the function's name;
	// in a benchmark's record it may be a little off.
	Path         string
	Line         int
	Requirement  string
	Dependencies []Dependency
	// IsMethod is set once the function has been found.
	IsMethod bool
	// Tests are the test cases that a benchmark gives for the function.
	Tests []string
}

// Target returns the task's function as a target.
func (t Task) Target() string { return fmt.Sprintf("%s:%d", t.Path, t.Line) }

// Project is a repository and its tasks.
type Project struct {
	Name, Dir string
	// Tasks is nil to mine them from the repository.
	Tasks []Task
	// References names a file of a compiler's references to use as the answers of
	// mined tasks, in place of featlens's own.
	References string
}

// openProject opens a project as every benchmark sees it: without its tests, and
// with no index left in the cache.
func openProject(dir string, style feature.Style) (*engine.Engine, error) {
	return engine.Open(engine.Options{Repo: dir, InMemory: true, WithoutTests: true, Style: style})
}

// Form is a way of asking.
type Form string

// The forms.
const (
	Full     Form = "full"     // the whole requirement, the signature and the place
	Sentence Form = "sentence" // only the requirement's first sentence
	Name     Form = "name"     // a name with no signature
	Unnamed  Form = "unnamed"  // a new function at the end of its class or file
	NewFile  Form = "new-file" // a new file in its folder; not for methods
	Nowhere  Form = "nowhere"  // no place at all
)

// Forms lists every form.
func Forms() []Form { return []Form{Full, Sentence, Name, Unnamed, NewFile, Nowhere} }

// Suits reports whether the task can be asked in this form.
func (f Form) Suits(task Task) bool { return f != NewFile || !task.IsMethod }

// Request returns the request that asks the task in this form.
func (f Form) Request(task Task) engine.Request {
	request := engine.Request{Target: task.Target(), Requirement: task.Requirement}
	request.Disguise = map[Form]engine.Disguise{
		Name: engine.AsName, Unnamed: engine.AsUnnamed, NewFile: engine.AsNewFile, Nowhere: engine.AsNowhere,
	}[f]
	if f == Sentence {
		request.Requirement = text.FirstSentence(task.Requirement)
	}
	return request
}

// Choose checks that each name is one of the choices.
func Choose[T ~string](what string, names []string, choices []T) ([]T, error) {
	var chosen []T
	for _, name := range names {
		if !slices.Contains(choices, T(name)) {
			return nil, fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Trim(fmt.Sprint(choices), "[]"))
		}
		chosen = append(chosen, T(name))
	}
	return chosen, nil
}

// Sample returns up to limit of the tasks, chosen by a hash of their names, so
// that the choice is fixed and favours no part of a project. Zero means all.
func Sample(tasks []Task, limit int) []Task {
	if limit <= 0 || len(tasks) <= limit {
		return tasks
	}
	order := make([]int, len(tasks))
	for i := range order {
		order[i] = i
	}
	// Multiplying spreads the hashes of names that differ only at their ends.
	key := func(i int) int { return int(uint32(text.Hash(tasks[i].Name)) * 2654435761) }
	slices.SortStableFunc(order, func(a, b int) int { return key(a) - key(b) })
	sample := make([]Task, limit)
	for i, position := range slices.Sorted(slices.Values(order[:limit])) {
		sample[i] = tasks[position]
	}
	return sample
}
