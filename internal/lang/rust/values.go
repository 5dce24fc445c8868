package rust

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

func (l *linker) evaluate(file *code.File, expr code.Expr) (found []resolve.Value) {
	switch expr.Op {
	case opType:
		arguments := l.evalEach(file, expr.Args[1:])
		for _, v := range l.Eval(file, expr.Args[0]) {
			if v.Kind == resolve.External {
				return libraryType(expr.Name, arguments)
			}
			found = append(found, l.instanceOf(v, arguments)...)
		}
	case opFunction:
		found = resolve.Returning(nil)
		found[0].Items = l.evalEach(file, expr.Args)
	case opField:
		return l.fieldValue(file, expr)
	case opArgument:
		return l.closureParameter(file, file.Exprs[expr.Args[0]], int(expr.N/mostParameters), int(expr.N%mostParameters))
	case opFirst:
		for _, id := range expr.Args {
			if found = l.Eval(file, id); slices.ContainsFunc(found, isOurs) {
				break
			}
		}
	}
	return found
}

func isOurs(v resolve.Value) bool {
	return v.Entity != nil || slices.ContainsFunc(slices.Concat(v.Items...), isOurs)
}

func (l *linker) evalEach(file *code.File, ids []code.ExprID) (each [][]resolve.Value) {
	for _, id := range ids {
		each = append(each, l.Eval(file, id))
	}
	return each
}

// instanceOf returns a value of the type that a path names, behind any alias.
func (l *linker) instanceOf(named resolve.Value, arguments [][]resolve.Value) []resolve.Value {
	switch e := named.Entity; {
	case named.Kind != resolve.Class:
		return []resolve.Value{named}
	case e.Kind == code.Class || e.Is(flagTrait):
		return []resolve.Value{{Kind: resolve.Instance, Entity: e, Items: arguments}}
	default:
		return l.Result(e, resolve.Value{Items: arguments})
	}
}

func (l *linker) target(file *code.File, expr code.Expr) *code.Entity {
	switch expr.Op {
	case opField:
		if made := l.made(file, expr.Args[0]); made != nil {
			return l.Declared(made, expr.Name, fields)
		}
	case opFirst:
		for _, id := range expr.Args {
			if targets := l.Targets(file, file.Exprs[id]); len(targets) > 0 {
				return targets[0]
			}
		}
	}
	return nil
}

// made returns the variant or the struct that a literal's or a pattern's path names, or nil.
func (l *linker) made(file *code.File, path code.ExprID) *code.Entity {
	if expr := file.Exprs[path]; expr.Op == opType && file.Exprs[expr.Args[0]].Op == resolve.OpMember {
		path = expr.Args[0]
	}
	if named := cmp.Or(l.Targets(file, file.Exprs[path])...); named != nil && isVariant(named) {
		return named
	}
	for _, v := range l.Eval(file, path) {
		for _, instance := range l.instanceOf(v, nil) {
			return instance.Entity
		}
	}
	return nil
}

func (l *linker) fieldValue(file *code.File, expr code.Expr) (found []resolve.Value) {
	made, objects, path := l.made(file, expr.Args[0]), l.Eval(file, expr.Args[1]), file.Exprs[expr.Args[0]].Name
	if made != nil && len(objects) == 0 {
		objects = []resolve.Value{{}}
	}
	for _, object := range objects {
		switch holder := cmp.Or(made, object.Entity); {
		case made == nil && path == "Err":
			found = append(found, object.Item(1)...)
		case made == nil && path != "" && object.IsContainer():
			found = append(found, object.Item(0)...)
		case made == nil && path != "":
			found = append(found, object) // It has lost the library's wrapper already.
		case holder == nil:
			found = append(found, object.Item(int(expr.N))...)
		case holder.Child(expr.Name) != nil:
			found = append(found, l.Result(holder.Child(expr.Name), object)...)
		case expr.Name == "" && int(expr.N) < len(holder.Params):
			found = append(found, resolve.Substitute(l.Eval(holder.File, holder.Params[expr.N].Type), object)...)
		}
	}
	return found
}

// closureParameter returns what the callee's signature says, and for a library's method what its receiver holds.
func (l *linker) closureParameter(file *code.File, callee code.Expr, argument, parameter int) (found []resolve.Value) {
	var objects []resolve.Value
	if callee.Op == resolve.OpMember {
		objects = l.Eval(file, callee.Args[0])
	}
	if function := cmp.Or(l.Targets(file, callee)...); function != nil {
		if argument < len(function.Params) {
			for _, taken := range resolve.Substitute(l.Eval(function.File, function.Params[argument].Type), append(objects, resolve.Value{})[0]) {
				found = append(found, taken.Item(1+parameter)...)
			}
		}
		return found
	}
	for _, object := range objects {
		switch object = l.asContainer(object); {
		case strings.HasSuffix(callee.Name, "_err") || strings.HasSuffix(callee.Name, "_else") && argument == 0:
			found = append(found, object.Item(1)...)
		case strings.HasSuffix(callee.Name, "fold") && parameter == 0:
		case object.Kind == resolve.Mapping:
			found = append(found, object.Item(1-min(parameter, 1))...)
		case object.IsContainer():
			found = append(found, object.Item(0)...)
		case object.Kind == resolve.Instance:
			found = append(found, object)
		}
	}
	return found
}

// behind returns what one of the repository's types dereferences to, or else what it iterates over as a sequence.
func (l *linker) behind(object resolve.Value) []resolve.Value {
	if object.Kind != resolve.Instance {
		return nil
	} else if deref := l.member([]*code.Entity{object.Entity}, "deref", values); deref != nil {
		return l.Result(deref, object)
	} else if next := l.Member(object.Entity, "next"); next != nil && next.Enclosing().Bases != nil {
		return resolve.Container(resolve.Sequence, l.Apply(resolve.OpElement, []resolve.Value{object}))
	}
	return nil
}

func (l *linker) asContainer(object resolve.Value) resolve.Value {
	if behind := l.behind(object); len(behind) > 0 && behind[0].IsContainer() {
		return behind[0]
	}
	return object
}

// forward implements resolve.Rules.Forward. A member that no container has is its content's, since the
// reader doesn't always see an option being opened. What is left may come from a trait for other people's types.
func (l *linker) forward(file *code.File, expr code.Expr, object resolve.Value) (resolve.Value, *code.Entity) {
	const longestChain = 4
	holder := object
	for range longestChain {
		next := l.behind(holder)
		if holder.IsContainer() && !isLibraryMember(expr.Name) || holder.IsContainer() && resolve.Space(expr.N) == fields {
			next = holder.Item(0)
		}
		if len(next) == 0 {
			break
		} else if holder = next[0]; holder.Kind == resolve.Instance {
			if found := l.member(l.Lineage(holder.Entity), expr.Name, resolve.Space(expr.N)); found != nil {
				return holder, found
			}
		} else if yields()[expr.Name] != resolve.YieldsOther && holder.IsContainer() && !keepsType(expr.Name) {
			return holder, nil
		}
	}
	return object, l.extensionMethod(file, expr, object)
}

// extensionMethod finds a method of a trait that is in scope, and that is implemented for a library's type or for any type.
func (l *linker) extensionMethod(file *code.File, expr code.Expr, object resolve.Value) *code.Entity {
	if resolve.Space(expr.N) != values || isLibraryMember(expr.Name) || object.Kind == resolve.Module {
		return nil
	}
	var declared *code.Entity
	var implemented []*code.Entity
	for _, e := range l.declared(expr.Name) {
		switch block := e.Enclosing(); {
		case e.Kind != code.Method || !l.canReach(file.Module(), e):
		case block.Is(flagTrait) && slices.ContainsFunc(l.implementations(block), l.isForOthers):
			declared = cmp.Or(declared, e)
		case block.Is(code.Extension) && l.isForOthers(block) && len(l.traitsOf(block)) > 0:
			if implemented = append(implemented, e); block.Name == object.Location {
				return e
			}
		}
	}
	if len(implemented) == 1 {
		return implemented[0]
	}
	return declared
}

func (l *linker) isForOthers(block *code.Entity) bool { return l.extended(block) == nil }

// implementations returns the impl blocks of a trait in the trait's own file, where those for other people's types stand.
func (l *linker) implementations(trait *code.Entity) []*code.Entity {
	return slices.DeleteFunc(slices.Clone(trait.Enclosing().Children()), func(e *code.Entity) bool {
		return !e.Is(code.Extension) || !slices.Contains(l.traitsOf(e), trait)
	})
}

// guess takes a member of a value of unknown type for the only one of that name within reach.
func (l *linker) guess(file *code.File, expr code.Expr) (found *code.Entity) {
	space := resolve.Space(expr.N)
	if isLibraryMember(expr.Name) && (space != fields || isOtherLibraryMember(expr.Name)) || file.Exprs[expr.Args[0]].Op == opType || expr.Name == "?" {
		return nil
	}
	for _, e := range l.declared(expr.Name) {
		if e.Enclosing().IsModule() || e.Is(code.Static) || e.Enclosing().Kind.IsValue() || !fits(e, space) || !l.canReach(file.Module(), e) {
			continue
		}
		if found != nil && l.Owner(found) != l.Owner(e) {
			return nil
		}
		found = cmp.Or(found, e)
	}
	// A single word is likely a library's too, unless the file deals with the type.
	if found != nil && !strings.Contains(expr.Name, "_") && found.File != file && !l.isNamed(file.Module(), l.Owner(found)) {
		return nil
	}
	return found
}

// selected implements resolve.Rules.Select, for the members that derives and the standard library give.
func (l *linker) selected(file *code.File, expr code.Expr, object resolve.Value, declared []resolve.Value) []resolve.Value {
	isUndeclared := len(declared) == 0 || declared[0].Kind == resolve.External
	switch {
	case !isUndeclared || resolve.Space(expr.N) != values || object.Kind == resolve.Module:
		return declared
	case len(expr.Args) > 1:
		return l.Yields(file, expr, resolve.Container(resolve.Sequence, nil)[0])
	case keepsType(expr.Name) && (object.Kind != resolve.External || object.Location != ""),
		object.Location != "" && file.Exprs[expr.Args[0]].Op == opType: // A library's constructor, most likely.
		return resolve.Returning([]resolve.Value{object})
	}
	return declared
}
