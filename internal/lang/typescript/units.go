package typescript

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// This file finds the functions that have no top-level name. Whether one is a unit may depend
// on its body's being a block, but never on what is in it, so a masked unit stays one.

// declareUnit makes an entity of a function that is about to be walked, or returns nil where
// there is none to hold it, as in a default argument. The outer node is what declares it.
func (x *extractor) declareUnit(name string, line int32, outer, function node, kind code.Kind, flags code.Flags) *code.Entity {
	body := function.Field("body")
	isTaken := x.units[function] != nil || function == x.defining.function || function == x.wrapping
	if !body.Exists() || x.owner == nil || x.inTemplate || isTaken {
		return nil
	}
	if flags&code.Anonymous != 0 {
		name, flags = x.Distinguish(x.owner, name), flags|code.Hidden
	}
	e := x.add(x.owner, name, line, outer, kind, flags|code.Local)
	if !e.Is(code.Hidden) {
		e.Scope = x.enclosingBlock.Span()
	}
	x.describeFunction(e, function)
	x.units[function] = e
	return e
}

// declareLocal declares the function that a local variable holds, if it holds one.
func (x *extractor) declareLocal(statement, declarator node) *code.Entity {
	name, value := declarator.Field("name"), declarator.Field("value")
	function := functionIn(value)
	if name.Kind() != "identifier" || !function.Exists() {
		return nil
	}
	// In `const user = useSelector((state) => state.user)` the variable holds no function.
	wrapper := strings.ToLower(lastName(unwrap(value).Field("function")))
	if function != unwrap(value) && !hasBlock(function) && !containsAny(wrapper, "callback", "debounce", "throttle", "memoize", "fn") {
		return nil
	}
	if statement.Count() > 1 {
		statement = declarator
	}
	return x.declareUnit(name.Text(), name.Line(), statement, function, code.Function, 0)
}

func hasBlock(function node) bool { return function.Field("body").Kind() == "statement_block" }

// declareMember declares a function in a literal whose other members are no entities. Code can
// name it only if the literal is kept: returned, as by a store, or held in a variable.
func (x *extractor) declareMember(literal, member, key node) *code.Entity {
	function, flags := member, code.Hidden
	if value := member.Field("value"); value.Exists() {
		if function = functionIn(value); function != unwrap(value) && !hasBlock(function) {
			return nil
		}
	}
	switch {
	case x.function != nil && literal == x.function.returned:
		flags = flagReturned
	case literal == x.assigned:
		flags = 0
	}
	return x.declareUnit(nameOf(key), key.Line(), member, function, methodKind(member), flags)
}

// returnedLocal finds the function that `return { name }` hands out, as a hook or a store does.
func (x *extractor) returnedLocal(literal, member node) *code.Entity {
	l := x.localValue(member.Text())
	if l == nil || l.unit == nil || x.function == nil || literal != x.function.returned || l.unit.Enclosing() != x.owner {
		return nil
	}
	l.unit.Flags |= flagReturned
	return l.unit
}

// declareCallbacks declares the functions that a call is given, if they have a title as a route or a
// test does, or if the call is a statement that sets them up: any outside a function, or a hook.
func (x *extractor) declareCallbacks(call node) {
	callee, arguments := call.Field("function"), call.Field("arguments")
	var callbacks []node
	for argument := range arguments.Children() {
		if functionIn(argument).Exists() {
			callbacks = append(callbacks, argument)
		}
	}
	if len(callbacks) == 0 || x.function != nil && isDataMethod(lastName(callee)) {
		return
	}
	title, isStatement := titleOf(call), call.Start() == x.performed.Start() && x.performed.Exists()
	if title == "" && (!isStatement || x.function != nil && !isHook(lastName(callee)) || lastName(callee) == "forEach") {
		return
	}
	for _, callback := range callbacks {
		outer, isChained := callback, callee.Field("object").Kind() == "call_expression"
		if len(callbacks) == 1 && !isChained {
			outer = call
		}
		if function := functionIn(callback); title != "" || hasBlock(function) {
			x.declareUnit(code.Label(calleeName(callee), title), outer.Line(), outer, function, code.Function, code.Anonymous)
		}
	}
}

// isDataMethod knows the methods that compute data from a callback, as in `text.replace("a", (m) => …)`.
var isDataMethod = resolve.Words(`map flatMap filter reduce reduceRight find findLast findIndex some every
	sort toSorted from then catch finally replace replaceAll forEach`)

// isHook knows names such as useEffect, onMounted, watch and the use of app.use.
func isHook(name string) bool {
	return slices.ContainsFunc([]string{"use", "on", "watch", "before", "after"}, func(prefix string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && (rest == "" || resolve.IsCapitalised(rest))
	})
}

// titleOf returns the string that a call starts with, or the path in `app.route("/users").get(…)`.
func titleOf(call node) string {
	for n := call; n.Kind() == "call_expression"; n = n.Field("function").Field("object") {
		first := n.Field("arguments").First()
		isString := (first.Kind() == "string" || first.Kind() == "template_string") && len(first.Text()) > 2
		if isString && (n == call || lastName(n.Field("function")) == "route") {
			return strings.TrimSpace(first.Text()[1 : len(first.Text())-1])
		}
	}
	return ""
}

// calleeName spells a callee without the calls in it, so `it.each(rows)` is it.each.
func calleeName(callee node) string {
	for callee.Kind() == "call_expression" {
		callee = callee.Field("function")
	}
	if path, _ := pathOf(callee); path != "" {
		return strings.Join(strings.Fields(path), "")
	}
	return cmp.Or(lastName(callee), "call")
}

// declareAssigned declares the function in `socket.onmessage = (event) => { … }`.
func (x *extractor) declareAssigned(assignment, statement node) {
	name, function := assignment.Field("left").Field("property"), functionIn(assignment.Field("right"))
	if name.Exists() && hasBlock(function) {
		x.declareUnit(name.Text(), name.Line(), statement, function, code.Function, code.Hidden)
	}
}

// declareStray declares a function that would otherwise belong to no entity, as in
// `passport.use(new Strategy((name, done) => { … }))` outside all functions.
func (x *extractor) declareStray(function node) {
	isLoose := x.function == nil && x.owner == x.namespace && x.performed.Span().Contains(function.Span())
	callee := x.performed.Field("function")
	if isLoose && hasBlock(function) && callee.Exists() && lastName(callee) != "forEach" {
		label := code.Label(calleeName(callee), titleOf(x.performed))
		x.declareUnit(label, function.Line(), function, function, code.Function, code.Anonymous)
	}
}

// declareHandler declares the function in an attribute such as `onClick={() => { … }}`.
func (x *extractor) declareHandler(attribute node) {
	if function := attribute.Last().First(); isFunctionValue(function) && hasBlock(function) {
		x.declareUnit(code.Label(attribute.First().Text(), ""), attribute.Line(), attribute, function, code.Function, code.Anonymous)
	}
}

// sortUnits puts the units in source order. A local function is walked at its first use, which may come
// before others that stand above it.
func (x *extractor) sortUnits() {
	entities := x.File.Entities
	units := slices.DeleteFunc(slices.Clone(entities), func(e *code.Entity) bool { return !e.Is(code.Local) })
	byPlace := func(a, b *code.Entity) int { return cmp.Compare(a.Body.Start, b.Body.Start) }
	if slices.IsSortedFunc(units, byPlace) {
		return
	}
	slices.SortStableFunc(units, byPlace)
	declared := slices.Clone(entities)
	for i, e := range declared {
		if e.Is(code.Local) {
			entities[i], units = units[0], units[1:]
			entities[i].Index = int32(i)
		}
	}
	for _, e := range entities {
		e.Parent = declared[e.Parent].Index
	}
	for i := range x.File.Exprs {
		if expr := &x.File.Exprs[i]; expr.Op == opEntity {
			expr.N = declared[expr.N].Index
		}
	}
}
