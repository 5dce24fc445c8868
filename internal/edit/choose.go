package edit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// choose returns the function that the draft asks for among a reply's, or nil.
func (d *Draft) choose(s *Source) *code.Entity {
	if d.Target != nil && d.Target.Is(code.Anonymous) {
		return d.chooseCallback(s)
	}
	var functions []*code.Entity
	for _, e := range s.File.Entities[1:] {
		holder := e.Enclosing()
		// A body may build an object that has a method with the target's name.
		isPlaced := !holder.Kind.IsValue() || holder.Name == lang.FrameName || holder.Name == d.ownerName()
		// A reply may quote the method of that name in another of the file's classes.
		isOthers := ownerName(e) != "" && ownerName(e) != d.ownerName() && d.File.Module().Child(ownerName(e)) != nil
		if e.Is(code.Local) {
			// It is part of another function's body, unless the reply echoes the code around the target.
			isPlaced = d.Target != nil && d.Target.Is(code.Local) && !e.Is(code.Anonymous)
		}
		if e.Kind.Callable() && isPlaced && !isOthers && strings.Trim(s.slice(e.Body), ";") != "" {
			functions = append(functions, e)
		}
	}
	found := slices.DeleteFunc(slices.Clone(functions), func(e *code.Entity) bool {
		return e.Name != d.name() && !d.mayBeRenamed(s, e) && (d.name() != "" || d.existing(Definition{s, e, d.isMember(s, e)}) != nil)
	})
	isCalled := func(e *code.Entity) bool {
		return slices.ContainsFunc(functions, func(other *code.Entity) bool {
			return other.Name != e.Name && !isDemo(other) && s.namesIn(other)["."+e.Name]
		})
	}
	// Each wish that some of the functions meet rules out the others.
	for _, wish := range []func(*code.Entity) bool{
		func(e *code.Entity) bool { return !e.Is(code.Stub) },
		func(e *code.Entity) bool { return !isDemo(e) },
		func(e *code.Entity) bool { return d.isMember(s, e) == (d.ownerName() != "") },
		func(e *code.Entity) bool { return slices.Contains([]string{"", d.ownerName()}, ownerName(e)) },
		func(e *code.Entity) bool { return d.Target == nil || d.accessor(d.Target) == s.accessor(e) },
		func(e *code.Entity) bool { return d.Target == nil || HaveSameParams(e, d.Target) },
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

// HaveSameParams reports whether two callables' parameters have the same types, as far as overloads differ by them.
func HaveSameParams(a, b *code.Entity) bool { return slices.Equal(paramTypes(a), paramTypes(b)) }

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

// accessor returns what stands before the name of a getter, a setter or the like, and "" for other callables.
func (s *Source) accessor(e *code.Entity) string {
	header := s.code[e.Whole.Start:max(e.Whole.Start, e.Body.Start)]
	header = header[:max(strings.LastIndex(header, " "+e.Name), 0)]
	if isAccessor := s.Language.Layout.IsAccessor; isAccessor == nil || !isAccessor(header+" "+e.Name) {
		return ""
	}
	return squeezed(header)
}

// namesIn returns the names that a definition and its members refer to, which leaves
// out their locals. Each is there after a dot, and also alone if it may be no member's.
func (s *Source) namesIn(e *code.Entity) map[string]bool {
	names, seen := map[string]bool{}, map[code.ExprID]bool{}
	own := e.Whole
	if e.Is(code.Anonymous) {
		own = e.Body // The call that it is passed to isn't its own.
	}
	free := Words(selection().ReplaceAllString(s.code[own.Start:own.End], "$1 "))
	var visit func(code.ExprID)
	visit = func(id code.ExprID) {
		if expr := e.File.Exprs[id]; !seen[id] {
			if seen[id], names["."+expr.Name] = true, true; free[expr.Name] {
				names[expr.Name] = true
			}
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

// selection matches a member after its dot, but no spread such as "...rest".
var selection = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^.\s])(\s*\.[\w$]+)+`) })

// parameters returns the words that a callable's parameters bind. One may be a pattern, with
// several names and even comments.
func (s *Source) parameters(callable *code.Entity) map[string]bool {
	layout, header := s.Language.Layout, s.code[callable.Whole.Start:callable.Body.Start]
	var names []string
	for i, param := range callable.Params {
		if isSelf := i == 0 && callable.Parent == 0 && layout.IsMethod != nil && layout.IsMethod(callable, ""); !isSelf {
			names = append(names, param.Name)
		}
	}
	if layout.ReceiverName != nil {
		names = append(names, layout.ReceiverName(callable))
	}
	words, declared := Words(strings.Join(names, " ")), Words(header)
	maps.DeleteFunc(words, func(word string, _ bool) bool { return !declared[word] })
	return words
}

// checkSignature fails if the reply's body relies on a signature other than the target's, which stays.
func (d *Draft) checkSignature(r *reply) error {
	inside := r.inside(r.function)
	known, used := d.parameters(d.Target), Words(r.code[inside.Start:inside.End])
	for _, name := range slices.Sorted(maps.Keys(r.parameters(r.function))) {
		if used[name] && !known[name] {
			return fmt.Errorf("the code changes the parameter %s; keep the signature %s", name, d.Target.Signature)
		}
	}
	changes := d.Language.Layout.ChangesContract
	if changes != nil && !d.Target.Is(code.Local) && changes(d.Target.Signature, r.function.Signature) {
		return fmt.Errorf("the code changes what the function returns or throws; keep the signature %s", d.Target.Signature)
	}
	return nil
}

// isMisnamed reports whether a reply's function is the target under another name. A function
// nested in a body wouldn't hide all the target's parameters.
func (d *Draft) isMisnamed(s *Source) bool {
	return d.Target != nil && len(d.Target.Params) > 0 && slices.ContainsFunc(s.File.Module().Children(), func(e *code.Entity) bool {
		return e.Kind.Callable() && !e.Is(code.Local) && e.Body != code.Span{} && maps.Equal(s.parameters(e), d.parameters(d.Target))
	})
}
