// Package eval measures featlens on benchmark tasks. It wraps the product from
// outside, and owns every switch that exists only for measuring.
package eval

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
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
	// Tests are the test cases that a benchmark gives for the function, or the command that tests a mined one.
	Tests []string
	// resolved holds the names that featlens finds in the real body.
	resolved map[string]bool
}

// Target returns the task's function as a target.
func (t Task) Target() string { return fmt.Sprintf("%s:%d", t.Path, t.Line) }

// Sample returns up to limit of the tasks, chosen by a hash of their names, so
// that the choice is fixed and favours no part of a project. Zero means all.
func Sample(tasks []Task, limit int) []Task {
	if limit <= 0 || len(tasks) <= limit {
		return tasks
	}
	order := sampleOrder(tasks)
	sample := make([]Task, limit)
	for i, position := range slices.Sorted(slices.Values(order[:limit])) {
		sample[i] = tasks[position]
	}
	return sample
}

// sampleOrder returns the tasks' positions in the order in which samples take them.
func sampleOrder(tasks []Task) []int {
	order := make([]int, len(tasks))
	for i := range order {
		order[i] = i
	}
	// Multiplying spreads the hashes of names that differ only at their ends.
	key := func(i int) int { return int(uint32(text.Hash(tasks[i].Name)) * 2654435761) }
	slices.SortStableFunc(order, func(a, b int) int { return key(a) - key(b) })
	return order
}

// Find returns the task's function and corrects the task's line to match, or
// returns nil. It goes by name; the line only chooses among namesakes.
func (t *Task) Find(view *index.View) (best *code.Entity) {
	file := view.File(t.Path)
	if file == nil {
		return nil
	}
	dotted := lang.Dotted(t.Name)
	cost := func(e *code.Entity) int { return max(int(e.Line)-t.Line, t.Line-int(e.Line)) - 1e6*len(e.LocalName()) }
	for _, e := range file.Entities {
		// An impl block may know its type by an alias.
		isNamed := strings.HasSuffix("."+dotted, "."+e.LocalName()) || int(e.Line) == t.Line && strings.HasSuffix(t.Name, "::"+e.Name)
		if e.Kind.Callable() && isNamed && (best == nil || cost(e) < cost(best)) {
			best = e
		}
	}
	if best != nil {
		t.Line, t.IsMethod = int(best.Line), best.Kind != code.Function
	}
	return best
}
