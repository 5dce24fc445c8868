package engine

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/text"
)

// Disguise makes an existing function look like one that isn't written yet, so
// that a benchmark can ask in each of the ways that people do.
type Disguise uint8

// The disguises.
const (
	Undisguised Disguise = iota
	AsName               // path::name, with the function deleted
	AsUnnamed            // a new function in its class or file
	AsNewFile            // a new file in its folder
	AsNowhere            // no target
)

// masked is a place as retrieval may see it.
type masked struct {
	view *index.View
	// target is nil for a task with no place.
	target *code.Entity
}

// mask returns a view in which the place's function has no body.
func (m Moment) mask(ctx context.Context, whole *index.View, place *Place, disguise Disguise) (masked, error) {
	if place == nil {
		view, err := m.View(ctx, index.Scope{}, nil)
		return masked{view: view}, err
	}
	scope := index.Scope{Language: place.Language, WithTests: place.Language.IsTest(place.File.Path)}
	if place.IsNew {
		view, err := m.View(ctx, scope, nil)
		file := newFile(whole, place.File.Path)
		view.Plan(file)
		return masked{view, plan(file, place, place.Owner, place.Name)}, err
	}

	overlay, target, err := m.overlay(ctx, place, disguise)
	if err != nil {
		return masked{}, err
	}
	view, err := m.View(ctx, scope, overlay)
	if err == nil && disguise == AsNewFile {
		file := newFile(whole, path.Join(path.Dir(place.File.Path), "Unwritten"+path.Ext(place.File.Path)))
		view.Plan(file)
		target = plan(file, place, file.Module(), "")
	}
	return masked{view, target}, err
}

// overlay returns the place's file with the function masked, deleted or
// planned, and the target in it.
func (m Moment) overlay(ctx context.Context, place *Place, disguise Disguise) (*index.Overlay, *code.Entity, error) {
	content, err := m.Text(place.File.Path)
	if err != nil {
		return nil, nil, err
	}
	function := place.Function
	if function != nil {
		if content = place.Language.Mask(content, function); disguise != Undisguised {
			content = withoutLines(content, function.Start, function.End)
		}
	}
	file, err := m.Extract(ctx, place.Language, place.File.Path, content)
	if err != nil {
		return nil, nil, fmt.Errorf("reading %s: %w", place.File.Path, err)
	}
	// An import that nothing uses may be the hidden body's. Dropping all such
	// imports, whatever the body was, is what makes every body rank alike.
	file.Imports = slices.DeleteFunc(file.Imports, func(imported code.Import) bool { return imported.Unused })
	overlay := &index.Overlay{File: file, Text: content}

	switch {
	case function == nil:
		return overlay, plan(file, place, place.Owner, place.Name), nil
	case disguise == AsName:
		return overlay, plan(file, place, ownerOf(function), function.Name), nil
	case disguise == AsUnnamed:
		return overlay, plan(file, place, ownerOf(function), ""), nil
	case disguise != Undisguised:
		return overlay, nil, nil
	}
	target := file.At(code.Place{Line: function.Line, Name: function.Name})
	if target == nil || !target.Kind.Callable() {
		return nil, nil, badRequest("the signature of %s at %s:%d doesn't parse; complete it first", function.Name, file.Path, function.Line)
	}
	return overlay, target, nil
}

// ownerOf returns the function's class, or a stand-in for one declared apart from it.
func ownerOf(function *code.Entity) *code.Entity {
	if function.Receiver != "" {
		return &code.Entity{Name: function.Receiver, Kind: code.Class}
	}
	return function.Enclosing()
}

func withoutLines(content []byte, first, last int32) []byte {
	lines := bytes.Split(content, []byte("\n"))
	clear(lines[min(int(first)-1, len(lines)):min(int(last), len(lines))])
	return bytes.Join(lines, []byte("\n"))
}

// plan adds a function that has no text yet to facts that nothing has read yet.
func plan(file *code.File, place *Place, owner *code.Entity, name string) *code.Entity {
	target := &code.Entity{File: file, Index: int32(len(file.Entities)), Name: name, Kind: code.Function, Flags: code.Stub}
	target.Terms.Name = text.NewAnalyzer().Distinct(name)
	if owner.Kind.IsType() {
		target.Kind = code.Method
		if place.Language.MethodsApart {
			target.Receiver = owner.Name
		} else if twin := file.At(code.Place{Line: owner.Line, Name: owner.Name}); twin != nil {
			target.Parent = twin.Index
		}
	}
	target.Line = file.Entities[target.Parent].End + 1
	if place.IsNew {
		target.Line = 1
	}
	target.Start, target.End = target.Line, target.Line
	file.Entities = append(file.Entities, target)
	return target
}
