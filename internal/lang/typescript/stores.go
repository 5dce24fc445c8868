package typescript

import (
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// Stores and components get their shape from libraries, whose types aren't read. These are the
// conventions that they share.

// isSection knows the options whose members Vue, Pinia, Vuex and Redux put on one object.
var isSection = resolve.Words("methods computed props data setup state getters actions reducers")

// isOptions reports whether a literal describes a component or a store, as `{ data() {…}, methods: {…} }` does.
func isOptions(literal node) bool {
	for member := range literal.Children() {
		switch name, value := member.Field("key").Text()+member.Field("name").Text(), member.Field("value"); {
		case !isSection(name):
		case name == "props" && value.Kind() == "object", name == "data" && !value.Exists(), name == "setup" && !value.Exists():
			return true
		case name != "data" && name != "state" && value.Kind() == "object" && hasFunction(value):
			return true
		}
	}
	return false
}

// addSection adds an option's members to the instance, which `this` stood for before they were read.
func (x *extractor) addSection(instance code.ExprID, option *code.Entity) {
	if instance == 0 || !isSection(option.Name) {
		return
	}
	members := x.Expr(opEntity, option.Name, option.Index)
	if option.Kind.Callable() {
		members = x.wrap(opResult, members)
	}
	x.File.Exprs[instance].Args = append(x.File.Exprs[instance].Args, members)
}

// storeResult returns what a call gives if its callee turns out to have no known type.
func (x *extractor) storeResult(call node, callee code.ExprID) code.ExprID {
	if instance := x.instances[unwrap(call.Field("arguments").Last())]; instance != 0 {
		// Pinia's defineStore makes a hook, and Redux's createSlice an object with actions.
		hook := x.field(callMember, x.Expr(opFunction, "", 0, 0, instance, 0), false)
		return x.Expr(opObject, "", 0, hook, x.field("actions", instance, false), x.wrap(opSpread, instance))
	}
	if expr := x.File.Exprs[callee]; expr.Op == opMember && expr.Name == "getState" {
		return x.wrap(opResult, expr.Args[0])
	}
	return 0
}

// selectorType returns the type of the callback in `useStore((state) => state.reset)`, or zero for other calls.
func (x *extractor) selectorType(call node, callee code.ExprID) code.ExprID {
	selector := call.Field("arguments").First()
	if callee == 0 || selector.Kind() != "arrow_function" || !strings.HasPrefix(call.Field("function").Text(), "use") {
		return 0
	}
	return x.Expr(opFunction, "", 1, 0, 0, 0, x.wrap(opResult, callee))
}
