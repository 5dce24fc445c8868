package edit_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"featlens/internal/lang"
	"featlens/internal/lang/all"
)

// dialect writes the same small program in one language. Every value is an integer.
type dialect struct {
	path, opening, indent, gap string
	// header takes a name and a parameter.
	header, closer, end string
	stub, comment, demo string
	// class holds all functions, in a language that needs one.
	class string
}

var dialects = []dialect{
	{
		path: "a.py", indent: "    ", gap: "\n\n\n", header: "def %s(%s):", stub: "raise NotImplementedError", comment: "#",
		demo: "def main():\n    print(total(1))\n\nif __name__ == \"__main__\":\n    main()",
	},
	{
		path: "a.go", opening: "package p\n\n", indent: "\t", gap: "\n\n", header: "func %s(%s int) int {", closer: "\n}",
		stub: `panic("todo")`, comment: "//", demo: "func main() {\n\tprintln(total(1))\n}",
	},
	{
		path: "a.ts", indent: "  ", gap: "\n\n", header: "function %s(%s: number): number {", closer: "\n}", end: ";",
		stub: `throw new Error("todo")`, comment: "//", demo: "function main() {\n  console.log(total(1));\n}\n\nmain();",
	},
	{
		path: "a.js", indent: "  ", gap: "\n\n", header: "const %s = (%s) => {", closer: "\n};", end: ";",
		stub: `throw new Error("todo")`, comment: "//", demo: "const main = () => console.log(total(1));\nmain();",
	},
	{
		path: "A.java", class: "A", indent: "    ", gap: "\n\n", header: "static int %s(int %s) {", closer: "\n}", end: ";",
		stub: "throw new UnsupportedOperationException()", comment: "//",
		demo: "public static void main(String[] args) {\n    System.out.println(total(1));\n}",
	},
	{
		path: "a.rs", indent: "    ", gap: "\n\n", header: "fn %s(%s: i32) -> i32 {", closer: "\n}", end: ";",
		stub: "todo!()", comment: "//", demo: "fn main() {\n    println!(\"{}\", total(1));\n}",
	},
}

// statements ends each line, and spells "#" as the language's comment mark.
func (d dialect) statements(lines ...string) string {
	for i, line := range lines {
		if lines[i] = line + d.end; strings.HasPrefix(line, "#") {
			lines[i] = d.comment + line[1:]
		}
	}
	return strings.Join(lines, "\n")
}

func (d dialect) indented(text string) string {
	return strings.ReplaceAll(d.indent+strings.ReplaceAll(text, "\n", "\n"+d.indent), "\n"+d.indent+"\n", "\n\n")
}

func (d dialect) function(name, param string, lines ...string) string {
	return fmt.Sprintf(d.header, name, param) + "\n" + d.indented(d.statements(lines...)) + d.closer
}

func (d dialect) name(function string) string { return strings.TrimPrefix(d.class+"."+function, ".") }

func (d dialect) placed(function string) string {
	if d.class != "" {
		return d.indented(function)
	}
	return function
}

func (d dialect) file(functions ...string) string {
	if d.class != "" {
		return "class " + d.class + " {\n" + d.placed(strings.Join(functions, d.gap)) + "\n}\n"
	}
	return d.opening + strings.Join(functions, d.gap) + "\n"
}

func TestEveryLanguageHasADialect(t *testing.T) {
	covered := map[*lang.Language]bool{}
	for _, d := range dialects {
		language, _ := all.Languages().Of(d.path)
		covered[language] = true
	}
	if len(covered) != len(all.Languages()) {
		t.Error("a language has no dialect, so the table of replies doesn't run through it")
	}
}

// One table of replies gives the same results in every language.
func TestReplies(t *testing.T) {
	for _, d := range dialects {
		f, join := d.function, func(parts ...string) string { return strings.Join(parts, "\n\n") }
		stub, other := f("total", "a", d.stub), f("other", "b", "# Keep this.", "return b")
		right, calling, twice := f("total", "a", "return a + 1"), f("total", "a", "return twice(a)"), f("twice", "b", "return b + b")
		helped := d.file(twice, calling, other)
		if language, _ := all.Languages().Of(d.path); language.Layout.OrderFree || d.class != "" {
			helped = d.file(calling, twice, other)
		}
		noted := f("total", "a", "# Round up.", "# old = a", "return a + 1")
		for _, c := range []struct {
			name, reply string
			// before is the file if it isn't the usual one, and isNew lets the model name a new function.
			before string
			isNew  bool
			// want is the file afterwards, or else a part of the error.
			want, problem string
		}{
			{name: "a bare body", reply: d.statements("return a + 1")},
			{name: "an indented body", reply: d.indented(d.indented(d.statements("return a + 1")))},
			{name: "the function", reply: right},
			{name: "the function, indented", reply: d.indented(right)},
			{name: "the function, indented but trimmed", reply: strings.TrimSpace(d.indented(right))},
			{name: "the whole file", reply: d.file(right, other)},
			{name: "a demo", reply: join(right, d.demo)},
			{name: "an unused helper", reply: join(twice, right)},
			{name: "a correction", reply: join(f("total", "a", "return a - 1"), right)},
			{name: "the stub, quoted last", reply: join(right, stub)},
			{name: "a renamed parameter that isn't used", reply: f("total", "n", "return 2"), want: d.file(f("total", "a", "return 2"), other)},
			{name: "a helper", reply: join(twice, calling, d.demo), want: helped},
			{name: "a corrected helper", reply: join(f("twice", "b", "return b"), calling, twice), want: helped},
			{name: "an echo", reply: join(other, f("total", "a", "return other(a)")), want: d.file(f("total", "a", "return other(a)"), other)},
			{name: "a stub's comments", before: d.file(f("total", "a", "# Round up.", d.stub, "# old = a")), reply: right, want: d.file(noted)},
			{name: "its comments, repeated", before: d.file(f("total", "a", "# Round up.", "# old = a", d.stub)), reply: noted, want: d.file(noted)},
			{name: "a real body's comments", before: d.file(noted, other), reply: right},
			{name: "a half-typed body", before: d.file(f("total", "a", "return other(a *"), other), reply: right},
			{name: "a new function", before: d.file(other), isNew: true, reply: join(other, right, d.demo), want: d.file(other, right)},
			{name: "a renamed parameter", reply: f("total", "n", "return n + 1"), problem: "changes the parameter n"},
			{name: "another name", reply: f("sum", "a", "return a"), problem: "no function named total"},
			{name: "broken code", reply: f("total", "a", "return (a +"), problem: "doesn't parse"},
			{name: "a broken body", reply: d.statements("return (a +"), problem: "doesn't parse"},
			{name: "a comment", reply: d.statements("# To do."), problem: "no code"},
			{name: "words", reply: "This is it", problem: "not code"},
			{name: "a body for a new function", before: d.file(other), isNew: true, reply: d.statements("return 1"), problem: "whole function"},
		} {
			target := d.name("total")
			if c.isNew {
				target = ""
			}
			got, err := splice(aim(read(t, d.path, cmp.Or(c.before, d.file(stub, other))), target), c.reply)
			if err != nil && (c.problem == "" || !strings.Contains(err.Error(), c.problem)) {
				t.Errorf("%s, %s: %v", d.path, c.name, err)
			} else if err == nil && (c.problem != "" || got.Text != cmp.Or(c.want, d.file(right, other))) {
				t.Errorf("%s, %s: got\n%s", d.path, c.name, got.Text)
			}
		}
	}
}

func TestOnlyCommentsAndAPlaceholderMakeAStub(t *testing.T) {
	for _, d := range dialects {
		for body, isReal := range map[string]bool{
			d.stub: false, "# A note.\n" + d.stub: false,
			"return a": true, "return a *": true, "other(": true, `"half`: true, d.stub + "\nother(a)": true, "a.": true,
		} {
			draft := aim(read(t, d.path, d.file(d.function("total", "a", strings.Split(body, "\n")...))), d.name("total"))
			if draft.Target == nil || draft.HasRealBody(draft.Target) != isReal {
				t.Errorf("%s: %q should be real: %v", d.path, body, isReal)
			}
		}
	}
}

func TestABodyThatThrowsForAReasonIsReal(t *testing.T) {
	for _, c := range []struct {
		dialect int
		body    string
		isReal  bool
	}{
		{0, `raise NotImplementedError("Subclasses do this.")`, false},
		{0, `raise NotImplementedError(f"{a} is gone")`, true},
		{0, "...", false},
		{1, `panic("TODO: round it")`, false},
		{1, `panic("todo list is empty")`, true},
		{2, `throw new Error("Method not implemented.")`, false},
		{2, `throw new TodoNotFoundError()`, true},
		{2, "throw new Error(`TODO ${a}`)", true},
		{4, `throw new UnsupportedOperationException("Not supported yet.")`, false},
		{4, `throw new UnsupportedOperationException("This list is immutable")`, true},
		{5, `unimplemented!("Round it.")`, false},
		{5, `todo!("{}", a)`, true},
		{5, `panic!("the list is empty")`, true},
	} {
		d := dialects[c.dialect]
		if draft := aim(read(t, d.path, d.file(d.function("total", "a", c.body))), d.name("total")); draft.HasRealBody(draft.Target) != c.isReal {
			t.Errorf("%s should be real: %v", c.body, c.isReal)
		}
	}
}
