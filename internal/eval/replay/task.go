package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/text"
)

// Kind is a sort of task.
type Kind string

// The kinds.
const (
	NewFunction Kind = "new function"
	Edit        Kind = "edit"
	NewTest     Kind = "new test"
	TestEdit    Kind = "test edit"
)

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{NewFunction, Edit, NewTest, TestEdit} }

// Task is a function that a commit added or changed.
type Task struct {
	Kind Kind
	// Function is in the commit's After. Old is its version in Before, or nil if it is new.
	Function, Old *code.Entity
	// Gained is what Function refers to and Old doesn't, in After.
	Gained []code.Link
}

// Stage is how far the author has come when asking.
type Stage string

// The stages.
const (
	// Start has the parent's tree.
	Start Stage = "start"
	// Midway has the commit's other files changed, and not committed.
	Midway Stage = "midway"
	// Stub has all of the commit done but the body of a new function.
	Stub Stage = "stub"
)

// Stages lists every stage.
func Stages() []Stage { return []Stage{Start, Midway, Stub} }

// Scene is a task at one stage.
type Scene struct {
	Snapshot *index.Snapshot
	// Path is the target's file, and Target is as a user would type it.
	Path, Target string
	// Answer is the task's Gained, as far as it exists in the Snapshot.
	Answer []code.Link
}

// Scene returns a task at a stage. Only a new function has the stage Stub, and others are then taken midway.
func (c *Commit) Scene(ctx context.Context, task Task, stage Stage) (scene Scene, err error) {
	path := task.Function.File.Path
	scene = Scene{Snapshot: c.Before, Path: cmp.Or(c.former[path], path)}
	overlay := index.Overlay{Path: path, Deleted: c.former[path] == ""}
	isStub := stage == Stub && task.Old == nil
	if isStub {
		language, _ := c.After.Of(path)
		overlay.Text, err = c.After.Text(path)
		overlay.Text, overlay.Deleted = edit.Mask(language, overlay.Text, task.Function), false
	} else if stage != Start && !overlay.Deleted {
		overlay.Text, err = c.Before.Text(c.former[path])
	}
	if err == nil && stage != Start {
		scene.Path = path
		scene.Snapshot, err = c.After.With(ctx, overlay)
	}
	if err != nil {
		return scene, err
	}
	switch scene.Target = scene.Path + "::" + task.Function.LocalName(); {
	case isStub:
		scene.Target = fmt.Sprintf("%s:%d", scene.Path, task.Function.Line)
	case task.Old != nil && task.Old.Canonical() != task.Old:
		scene.Target = fmt.Sprintf("%s:%d", scene.Path, task.Old.Line)
	}
	view := scene.Snapshot.View(index.Scope{WithTests: true})
	scene.Answer = c.existing(task.Gained, view)
	return scene, view.Err()
}

// twins returns the entities that stand for one of After in another view: those of its name in its file.
func (c *Commit) twins(e *code.Entity, view *index.View) []*code.Entity {
	file := view.File(e.File.Path)
	if former := c.former[e.File.Path]; file == nil && former != "" {
		file = view.File(former)
	}
	if file == nil {
		return nil
	} else if e.Kind == code.Module {
		return file.Entities[:1]
	}
	return file.Namesakes(e)
}

func (c *Commit) existing(links []code.Link, view *index.View) (found []code.Link) {
	for _, link := range links {
		if twins := c.twins(link.To, view); len(twins) > 0 {
			found = append(found, code.Link{To: twins[0].Canonical(), Relation: link.Relation})
		}
	}
	return found
}

// findTasks keeps the functions whose bodies newly use something that the parent has.
func (c *Commit) findTasks(ofKind int) error {
	scope := index.Scope{WithTests: true}
	before, after := c.Before.View(scope), c.After.View(scope)
	oldGraph, newGraph := graph.New(before), graph.New(after)
	isOld := map[uint64]bool{}
	for _, former := range c.former {
		if before.InScope(former) {
			for _, e := range before.File(former).Entities {
				isOld[e.Digest] = true
			}
		}
	}
	var tasks []Task
	for _, path := range slices.Sorted(maps.Keys(c.former)) {
		if !after.InScope(path) {
			continue
		}
		for _, e := range after.File(path).Entities {
			// A nested function's answer is part of the outer one's. One whose text the parent has is unchanged, or only moved.
			if !e.Kind.Callable() || e.Is(code.Stub|code.Generated) || e.IsNested() || isOld[e.Digest] {
				continue
			}
			if task, ok := c.pair(e, before, after); ok {
				tasks = append(tasks, task)
			}
		}
	}
	order := func(t Task) uint32 { return uint32(text.Hash(c.ID+t.Function.LocalName())) * 2654435761 }
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(order(a), order(b)) })
	taken := map[Kind]int{}
	for _, task := range tasks {
		if taken[task.Kind] == ofKind {
			continue
		}
		task.Gained = slices.DeleteFunc(slices.Clone(newGraph.Uses(task.Function)), func(link code.Link) bool {
			twins := c.twins(link.To, before)
			wasUsed := func(old code.Link) bool { return slices.Contains(twins, old.To) }
			isOwn := task.Function.Start <= link.To.Line && link.To.Line <= task.Function.End && link.To.File == task.Function.File
			return link.To.Is(code.Hidden) || isOwn || task.Old != nil && slices.ContainsFunc(oldGraph.Uses(task.Old), wasUsed)
		})
		if slices.ContainsFunc(c.existing(task.Gained, before), func(link code.Link) bool { return link.Relation != code.Declares }) {
			taken[task.Kind]++
			c.Tasks = append(c.Tasks, task)
		}
	}
	return cmp.Or(before.Err(), after.Err())
}

// pair finds a function's old version. It reports false where there is none to tell: for a new
// overload, whose name would ask for an edit of another, and for a stub that is filled in.
func (c *Commit) pair(function *code.Entity, before, after *index.View) (task Task, ok bool) {
	task = Task{Kind: NewFunction, Function: function}
	if olds, news := c.twins(function, before), c.twins(function, after); len(olds) == len(news) {
		task.Old = olds[slices.Index(news, function)]
	} else if i := slices.IndexFunc(olds, func(old *code.Entity) bool { return old.Signature == function.Signature }); i >= 0 {
		task.Old = olds[i]
	} else if len(olds) > 0 {
		return task, false
	}
	if task.Old != nil && (!task.Old.Kind.Callable() || task.Old.Is(code.Generated)) {
		task.Old = nil
	}
	switch isTest := after.Language(function.File.Path).InTests(function); {
	case task.Old != nil && isTest:
		task.Kind = TestEdit
	case task.Old != nil:
		task.Kind = Edit
	case isTest:
		task.Kind = NewTest
	}
	return task, task.Old == nil || !task.Old.Is(code.Stub)
}
