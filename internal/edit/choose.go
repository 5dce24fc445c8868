package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// choose returns the function that the draft asks for among a reply's, or nil.
func (d *Draft) choose(s *Source) *code.Entity {
	var functions []*code.Entity
	for _, e := range s.File.Entities[1:] {
		holder := e.Enclosing()
		// A body may build an object that has a method with the target's name.
		isPlaced := !holder.Kind.IsValue() || holder.Name == lang.FrameName || holder.Name == d.ownerName()
		if e.Kind.Callable() && isPlaced && strings.Trim(s.slice(e.Body), ";") != "" {
			functions = append(functions, e)
		}
	}
	found := slices.DeleteFunc(slices.Clone(functions), func(e *code.Entity) bool {
		return e.Name != d.name() && (d.name() != "" || d.existing(Definition{s, e, d.isMember(s, e)}) != nil)
	})
	isCalled := func(e *code.Entity) bool {
		return slices.ContainsFunc(functions, func(other *code.Entity) bool {
			return other.Name != e.Name && !isDemo(other) && namesIn(other)[e.Name]
		})
	}
	// Each wish that some of the functions meet rules out the others.
	for _, wish := range []func(*code.Entity) bool{
		func(e *code.Entity) bool { return !e.Is(code.Stub) },
		func(e *code.Entity) bool { return !isDemo(e) },
		func(e *code.Entity) bool { return d.isMember(s, e) == (d.ownerName() != "") },
		func(e *code.Entity) bool { return slices.Contains([]string{"", d.ownerName()}, ownerName(e)) },
		func(e *code.Entity) bool { return d.Target == nil || slices.Equal(paramTypes(e), paramTypes(d.Target)) },
		func(e *code.Entity) bool { return d.Target == nil || len(e.Params) == len(d.Target.Params) },
		func(e *code.Entity) bool { return d.name() != "" || !isCalled(e) },
		func(e *code.Entity) bool { return !e.Is(code.Private | code.Constructor) },
		func(e *code.Entity) bool { return e.Name == found[0].Name },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(e *code.Entity) bool { return !wish(e) }); len(kept) > 0 {
			found = kept
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found[len(found)-1] // A function that comes twice was corrected.
}

// isDemo reports whether a function is the kind that a model adds to show its code at work.
func isDemo(e *code.Entity) bool {
	name := strings.ToLower(e.Name)
	return name == "main" || strings.HasPrefix(name, "test") || strings.HasPrefix(name, "example")
}

// ownerName returns the name of what holds an entity, or "" for a module or a frame.
func ownerName(e *code.Entity) string {
	if e.Receiver != "" || e.Parent == 0 || e.Enclosing().Name == lang.FrameName {
		return e.Receiver
	}
	return e.Enclosing().Name
}

// isMember reports whether a reply's definition is written as a member of something.
func (d *Draft) isMember(s *Source, e *code.Entity) bool {
	isMethod := d.Language.Layout.IsMethod
	return e.Parent != 0 || e.Receiver != "" || isMethod != nil && e.Kind.Callable() && isMethod(e, s.code[e.Whole.Start:e.Body.Start])
}

// paramTypes spells the parameters' types without their type arguments.
func paramTypes(callable *code.Entity) (types []string) {
	for _, param := range callable.Params {
		expr, spelled := callable.File.Exprs[param.Type], ""
		for ; expr.Name == "" && len(expr.Args) > 0; expr = callable.File.Exprs[expr.Args[0]] {
			spelled += fmt.Sprint(expr.Op, " ")
		}
		types = append(types, spelled+expr.Name)
	}
	return types
}

// namesIn returns the names that a definition and its members refer to, which leaves
// out their locals.
func namesIn(e *code.Entity) map[string]bool {
	names, seen := map[string]bool{}, map[code.ExprID]bool{}
	var visit func(code.ExprID)
	visit = func(id code.ExprID) {
		if expr := e.File.Exprs[id]; !seen[id] {
			seen[id], names[expr.Name] = true, true
			for _, arg := range expr.Args {
				visit(arg)
			}
		}
	}
	for queue := []*code.Entity{e}; len(queue) > 0; queue = append(queue[1:], queue[0].Children()...) {
		for _, ref := range queue[0].Refs {
			if queue[0] != e || ref.Relation != code.Declares {
				visit(ref.Expr)
			}
		}
	}
	return names
}

// checkParameters fails if the reply's body uses a parameter that the target lacks,
// since the target keeps its own signature.
func (d *Draft) checkParameters(r *reply) error {
	var given []string
	if receiver := d.Language.Layout.ReceiverName; receiver != nil {
		given = append(given, receiver(r.function))
	}
	for _, param := range r.function.Params {
		given = append(given, param.Name)
	}
	inside := r.inside(r.function)
	known, used := Words(d.code[d.Target.Whole.Start:d.Target.Body.Start]), Words(r.code[inside.Start:inside.End])
	declared := Words(r.code[r.function.Whole.Start:r.function.Body.Start])
	for _, name := range given {
		// A parameter may be a pattern, with several names and even comments.
		for _, word := range slices.Sorted(maps.Keys(Words(name))) {
			if declared[word] && used[word] && !known[word] {
				return fmt.Errorf("the code changes the parameter %s; keep the signature %s", word, d.Target.Signature)
			}
		}
	}
	return nil
}
