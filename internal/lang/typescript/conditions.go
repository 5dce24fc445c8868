package typescript

import (
	"strconv"
	"strings"

	"featlens/internal/code"
)

// maxAlternatives bounds the lists that narrowing and inference make.
const maxAlternatives = 32

// condition walks an expression that assume may be asked about.
func (x *extractor) condition(n node) { x.values[n] = x.value(n, 0) }

// pathOf returns the text of a name or a chain of members, and its first name.
func pathOf(n node) (path, root string) {
	const longest = 120
	inner := n
	for len(n.Text()) <= longest && inner.Kind() == "member_expression" {
		inner = inner.Field("object")
	}
	if inner.Kind() != "identifier" && inner.Kind() != "this" {
		return "", ""
	}
	return strings.ReplaceAll(n.Text(), "?.", "."), inner.Text()
}

// narrow replaces the type of a path for the rest of the scope.
func (x *extractor) narrow(subject node, op uint8, name string, how int32, args ...code.ExprID) {
	for subject.Kind() == "parenthesized_expression" || subject.Kind() == "non_null_expression" {
		subject = subject.First()
	}
	path, _ := pathOf(subject)
	if path == "" {
		return
	}
	value := x.entityName(subject)
	if value != 0 || how != 0 && (op == opIfType || op == opIfGuard) {
		put(&x.scope.narrowed, path, x.Expr(op, name, how, append([]code.ExprID{value}, args...)...))
	}
}

// assume narrows types by a condition, already walked, that has the truth value.
func (x *extractor) assume(n node, truth bool) { x.assumeWithin(n, truth, maxAlternatives) }

func (x *extractor) assumeWithin(n node, truth bool, depth int) {
	if depth == 0 {
		return
	}
	switch n.Kind() {
	case "parenthesized_expression":
		x.assumeWithin(n.First(), truth, depth-1)
	case "unary_expression":
		if has(n, "!") {
			x.assumeWithin(n.Field("argument"), !truth, depth-1)
		}
	case "member_expression":
		x.narrow(n.Field("object"), opIfTag, n.Field("property").Text(), 0, x.literal(strconv.FormatBool(!truth)))
	case "call_expression":
		callee := n.Field("function")
		if guard := x.guards[n]; guard == 0 {
			return
		} else if argument := n.Field("arguments").First(); argument.Exists() {
			x.narrow(argument, opIfGuard, "", number(truth), guard)
		} else {
			x.narrow(callee.Field("object"), opIfGuard, "", number(truth), guard)
		}
	case "binary_expression":
		x.assumeBinary(n, truth, depth-1)
	}
}

func (x *extractor) assumeBinary(n node, truth bool, depth int) {
	left, right := n.Field("left"), n.Field("right")
	switch operator := n.Field("operator").Kind(); operator {
	case "&&", "||":
		if truth == (operator == "&&") {
			x.assumeWithin(left, truth, depth)
			x.assumeWithin(right, truth, depth)
			return
		}
		// Either side may have decided, so only what both narrow is narrowed.
		var sides [2]map[string]code.ExprID
		for i, side := range []node{left, right} {
			saved := x.enter()
			x.assumeWithin(side, truth, depth)
			sides[i] = x.scope.narrowed
			x.restore(saved)
		}
		for _, path := range sortedKeys(sides[0]) {
			if other, ok := sides[1][path]; ok {
				put(&x.scope.narrowed, path, x.union(sides[0][path], other))
			}
		}
	case "instanceof":
		x.narrow(left, opIfType, "", number(truth), x.wrap(opInstance, x.values[right]))
	case "in":
		if left.Kind() == "string" {
			x.narrow(right, opIfHas, nameOf(left), number(truth))
		}
	case "===", "==", "!==", "!=":
		if left.Kind() == "string" {
			left, right = right, left
		}
		x.assumeEqual(left, []code.ExprID{x.values[right]}, truth == (operator[0] == '='))
	}
}

// assumeEqual narrows by the subject being one of the values, or none of them.
func (x *extractor) assumeEqual(subject node, values []code.ExprID, truth bool) {
	switch {
	case len(values) == 0 || values[0] == 0:
	case subject.Kind() == "member_expression":
		x.narrow(subject.Field("object"), opIfTag, subject.Field("property").Text(), number(truth), values...)
	case subject.Kind() == "unary_expression" && has(subject, "typeof") && len(values) == 1:
		x.narrow(subject.Field("argument"), opIfType, "", number(truth), x.Expr(opPrimitive, x.File.Exprs[values[0]].Name, 0))
	}
}

func (x *extractor) assumeAssertion(call node) {
	if argument := call.Field("arguments").First(); argument.Kind() == "identifier" && x.guards[call] != 0 {
		x.narrow(argument, opIfGuard, "", 2, x.guards[call])
	} else {
		x.assume(argument, true)
	}
}
