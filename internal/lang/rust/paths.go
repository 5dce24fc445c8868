package rust

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

type local struct {
	name  string
	space resolve.Space
}

// binding is a variable's value, a type parameter, or an import within a block.
type binding struct {
	value    code.ExprID
	imported *code.Import
}

func (r *reader) bind(name string, space resolve.Space, value code.ExprID) {
	r.locals.Bind(local{name, space}, binding{value: value})
}

func (r *reader) refer(id code.ExprID, at syntax.Node, relation code.Relation) code.ExprID {
	if r.inSignature {
		relation = code.Declares
	}
	r.Refer(r.from, code.Ref{Expr: id, Line: at.Line(), Relation: relation})
	return id
}

func (r *reader) module(specifier string) code.ExprID {
	return r.Expr(resolve.OpModule, specifier, types.In(r.from.Module()))
}

// name reads a path's first name.
func (r *reader) name(node syntax.Node, space resolve.Space, relation code.Relation) code.ExprID {
	name := identifier(node)
	found, isLocal := r.locals.Find(local{name, space})
	switch {
	case name == "Self":
		found, _ = r.locals.Find(local{name, types})
		return found.value
	case isLocal && found.imported == nil:
		return found.value
	case isLocal && found.imported.Name == "":
		return r.module(found.imported.Module)
	case isLocal:
		return r.refer(r.Expr(resolve.OpMember, found.imported.Name, int32(space), r.module(found.imported.Module)), node, relation)
	case name == "crate" || name == "$crate":
		return r.module("crate")
	case name == "super" || name == "self" && space == types:
		return r.module(name)
	case name == "self" || name == "_" || name == "":
		return 0
	}
	r.named[name] = true
	id := r.Expr(resolve.OpGlobal, name, space.In(r.from.Module()))
	for _, glob := range r.globs {
		id = r.Expr(opFirst, name, 0, r.Expr(resolve.OpMember, name, int32(space), r.module(glob)), id)
	}
	return r.refer(id, node, relation)
}

// within reads a later name of a path.
func (r *reader) within(qualifier code.ExprID, name syntax.Node, space resolve.Space, relation code.Relation) code.ExprID {
	before := r.File.Exprs[qualifier]
	switch {
	case name.Text() == "super":
		return r.module(before.Name + "::super")
	case qualifier == 0:
		return 0
	case before.Op != opType && resolve.IsCapitalised(before.Name):
		qualifier = r.Expr(opType, before.Name, 0, qualifier) // An alias has the members of its type.
	}
	return r.refer(r.Expr(resolve.OpMember, identifier(name), int32(space), qualifier), name, relation)
}

func (r *reader) path(node syntax.Node, space resolve.Space, relation code.Relation) code.ExprID {
	switch qualifier := node.Field("path"); node.Kind() {
	case "identifier", "type_identifier", "self", "super", "crate":
		return r.name(node, space, relation)
	case "scoped_identifier", "scoped_type_identifier":
		if !qualifier.Exists() {
			return r.module(spelled(node))
		}
		return r.within(r.path(qualifier, types, code.Uses), node.Field("name"), space, relation)
	}
	return r.typeOf(node)
}

// typeName returns the name that a type is known by: that of Foo in &a::Foo<T>.
func typeName(node syntax.Node) syntax.Node {
	for {
		inner := cmp.Or(node.Field("name"), node.Field("type"), node.Field("trait"), node.Field("element"))
		if !inner.Exists() {
			return node
		}
		node = inner
	}
}

// typeOf returns a value of the type. References and pointers count as what they point to.
func (r *reader) typeOf(node syntax.Node) code.ExprID {
	switch node.Kind() {
	case "", "lifetime":
		return 0
	case "type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier":
		return r.instance(r.path(node, types, code.Uses))
	case "generic_type", "generic_type_with_turbofish":
		return r.instance(r.path(node.Field("type"), types, code.Uses), r.typesOf(node.Field("type_arguments"))...)
	case "pointer_type":
		return r.first(r.typeOf(node.Field("type"))) // It has methods of its own too.
	case "reference_type", "type_binding", "higher_ranked_trait_bound", "qualified_type":
		r.typeOf(node.Field("alias"))
		return r.typeOf(node.Field("type"))
	case "abstract_type", "dynamic_type":
		return r.typeOf(node.Field("trait"))
	case "bounded_type", "trait_bounds", "bracketed_type":
		return r.Either(r.typesOf(node)...)
	case "array_type":
		r.expr(node.Field("length"))
		return r.Expr(resolve.OpList, "", 0, r.typeOf(node.Field("element")))
	case "tuple_type":
		return r.Expr(resolve.OpTuple, "", 0, r.typesOf(node)...)
	case "function_type":
		return r.Expr(opFunction, "", 0, slices.Insert(r.typesOf(node.Field("parameters")), 0, r.typeOf(node.Field("return_type")))...)
	case "macro_invocation":
		return r.expr(node)
	}
	return r.External()
}

func (r *reader) typesOf(list syntax.Node) (ids []code.ExprID) {
	for node := range list.Children() {
		// In Iterator<Item: Ord>, the name is the trait's own.
		if node.Kind() != "lifetime" && !strings.HasPrefix(node.Source()[node.End():], ": ") {
			ids = append(ids, r.typeOf(node))
		}
	}
	return ids
}

func (r *reader) instance(path code.ExprID, arguments ...code.ExprID) code.ExprID {
	if expr := r.File.Exprs[path]; expr.Name != "" && expr.Op != opType {
		return r.Expr(opType, expr.Name, 0, slices.Insert(arguments, 0, path)...)
	}
	return path // It is Self or a type parameter.
}

// generics binds an item's type parameters, with their bounds. A type's own are numbered, and an impl's are numbered
// as its type has them, so that a value's type arguments can take their places.
func (r *reader) generics(item syntax.Node) {
	var bounded []syntax.Node
	order := item.Field("type_parameters")
	if item.Kind() == "impl_item" {
		order = item.Field("type").Field("type_arguments")
	}
	for parameter := range item.Field("type_parameters").Children() {
		name, position, count := parameter.Field("name").Text(), int32(resolve.OtherParameter), int32(0)
		for other := range order.Children() {
			if other.Text()[:min(1, len(other.Text()))] != "'" {
				if count++; cmp.Or(other.Field("name"), other).Text() == name && kinds[item.Kind()] != code.Function {
					position = count
				}
			}
		}
		r.bind(name, types, r.Expr(resolve.OpParameter, "", position))
		r.bind(name, values, 0)
		bounded = append(bounded, parameter)
	}
	// A bound tends to name the parameters that come after it.
	for _, node := range slices.Backward(slices.AppendSeq(bounded, item.OfKind("where_clause").Children())) {
		name, bounds := cmp.Or(node.Field("name"), node.Field("left")).Text(), r.typesOf(node.Field("bounds"))
		found, _ := r.locals.Find(local{name, types})
		if old := r.File.Exprs[found.value]; old.Op == resolve.OpParameter && bounds != nil {
			r.bind(name, types, r.Expr(old.Op, "", old.N, slices.Concat(old.Args, bounds)...))
		}
	}
}
