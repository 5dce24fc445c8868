package golang

import (
	"cmp"
	"strings"
	"testing"

	"featlens/internal/lang"
)

// sibling is the other file of the package in which the splices happen.
const sibling = "package p\n\ntype T struct{ n int }\n\nfunc known() int { return 1 }\n"

const stub = "package p\n\n// F is documented.\nfunc F(s string) string {\n\tpanic(\"TODO\")\n}\n"

type spliceCase struct {
	name, text string
	// target is a function to replace, or else owner and newName place a new one.
	target, owner, newName string
	code                   string
	imports                []string
	want                   string
}

func stubWith(imports, body string) string {
	return "package p\n\n" + imports + "// F is documented.\nfunc F(s string) string {\n" + body + "\n}\n"
}

// spliceCases all compile, as the integration test shows.
func spliceCases() []spliceCase {
	trimmed := stubWith("import \"strings\"\n\n", "\treturn strings.TrimSpace(s)")
	return []spliceCase{
		{name: "bare body", text: stub, target: "F", code: "    t := s+s\n    return t", want: stubWith("", "\tt := s + s\n\treturn t")},
		{name: "body that opens with a declaration", text: stub, target: "F", code: "var t string\nfunc() { t = s }()\nreturn t",
			want: stubWith("", "\tvar t string\n\tfunc() { t = s }()\n\treturn t")},
		{name: "body that opens with a label", text: stub, target: "F", code: "again:\ngoto again", want: stubWith("", "again:\n\tgoto again")},
		{name: "body after imports", text: stub, target: "F", code: "import (\n\"os\"\n\"strings\"\n)\nreturn strings.TrimSpace(s)", want: trimmed},
		{name: "import added later", text: stub, target: "F", code: "return strings.TrimSpace(s)",
			imports: []string{Language.WellKnownImport("strings"), `import "strings"`}, want: trimmed},
		{name: "whole function", text: stub, target: "F", code: "  // Other words.\n  func F(s string) string { return s }", want: stubWith("", "\treturn s")},
		{name: "whole file with echoes and a helper", text: stub, target: "F",
			code: "package q\ntype T struct{}\nfunc known() int { return 2 }\n// twice doubles.\nfunc twice(s string) string { return s+s }\nfunc F(s string) string {\nreturn twice(s)\n}",
			want: stubWith("", "\treturn twice(s)") + "\n// twice doubles.\nfunc twice(s string) string { return s + s }\n"},
		{name: "last use of an import", text: trimmed, target: "F", code: "return s", want: stubWith("", "\treturn s")},
		{name: "last use of a package named unlike its path", text: stubWith("import (\n\t\"os\"\n\n\t\"m/odd\"\n)\n\n", "\treturn even.S + os.Args[0]"),
			target: "F", code: "return os.Args[0]", want: stubWith("import (\n\t\"os\"\n)\n\n", "\treturn os.Args[0]")},
		{name: "first use of such a package", text: stub, target: "F", code: "import \"m/odd\"\nreturn even.S", want: stubWith("import \"m/odd\"\n\n", "\treturn even.S")},
		{name: "raw string in a file indented with spaces", text: stubWith("", "  return s"), target: "F", code: "if s == \"\" {\nreturn `a\n\tb`\n}\nreturn s",
			want: stubWith("", "  if s == \"\" {\n    return `a\n\tb`\n  }\n  return s")},
		{name: "unclosed body", text: "package p\n\nfunc F() int {\n\tif x\n\nfunc G() {}\n", target: "F", code: "return 1",
			want: "package p\n\nfunc F() int {\n\treturn 1\n}\n\nfunc G() {}\n"},
		{name: "no body yet", text: "package p\n\nfunc F() int\n", target: "F", code: "return 1", want: "package p\n\nfunc F() int {\n\treturn 1\n}\n"},
		{name: "new function before its helper", text: "package p", code: "func one() int { return 1 }\nfunc G() int { return one() }",
			want: "package p\n\nfunc G() int { return one() }\n\nfunc one() int { return 1 }\n"},
		{name: "new method after the last", text: "package p\n\nfunc (T) A() {} // Kept.\n\nfunc Z() {}\n", owner: "T", newName: "B",
			code: "// B is new.\nfunc (t T) B() int {\n  return t.n\n}",
			want: "package p\n\nfunc (T) A() {} // Kept.\n\n// B is new.\nfunc (t T) B() int {\n\treturn t.n\n}\n\nfunc Z() {}\n"},
		{name: "new file", newName: "G", code: "package main\nimport \"fmt\"\nfunc G() { fmt.Println(known()) }",
			want: "package p\n\nimport \"fmt\"\n\nfunc G() { fmt.Println(known()) }\n"},
	}
}

func (c spliceCase) apply(t *testing.T) (string, error) {
	t.Helper()
	repo := repoOf(t, map[string]string{"a.go": c.text, "b.go": sibling})
	draft := lang.Draft{File: repo.Files["a.go"], Text: []byte(c.text), Name: c.newName, Code: c.code}
	draft.Siblings = append(draft.Siblings, repo.Files["b.go"])
	if c.target != "" {
		draft.Target = repo.Find(t, "m."+c.target)
	} else if draft.Owner = draft.File.Module(); c.owner != "" {
		draft.Owner = repo.Find(t, "m."+c.owner)
	}
	text, err := Language.Splice(draft)
	return string(Language.AddImports("a.go", text, c.imports)), err
}

func TestSplice(t *testing.T) {
	for _, c := range spliceCases() {
		if got, err := c.apply(t); err != nil || got != c.want {
			t.Errorf("%s: error %v, and\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestSpliceRefusals(t *testing.T) {
	for _, c := range []spliceCase{
		{target: "F", code: "t := s\nreturn t +", want: "doesn't parse: line 3"},
		{target: "F", code: "func F(s string) string {\n\tif s == {\n}", want: "doesn't parse: line 2"},
		{target: "F", code: "return s\n}\nfunc G() {", want: "doesn't parse"},
		{target: "F", code: "// Nothing.", want: "no statement"},
		{target: "F", code: "func G() {}", want: "doesn't define F"},
		{target: "I.M", text: "package p\ntype I interface{ M() }", code: "return", want: "no place for a body"},
		{newName: "G", code: "return", want: "whole declaration"},
		{newName: "known", code: "func known() {}", want: "has known already"},
		{owner: "T", newName: "G", code: "func G() {}", want: "must be a method of T"},
	} {
		c.text = cmp.Or(c.text, stub)
		if _, err := c.apply(t); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %s", c.code, err, c.want)
		}
	}
}

func TestAddImports(t *testing.T) {
	const groups = "import (\n\t\"fmt\"\n\t// Why.\n\t\"os\"\n\n\t\"a.org/x\"\n\n\t\"m.org/app/b\"\n)"
	for _, c := range []struct{ imports, line, want string }{
		{groups, `"io"`, strings.Replace(groups, "\t// Why.", "\t\"io\"\n\t// Why.", 1)},
		{groups, `z "m.org/app/c"`, strings.Replace(groups, "\n)", "\n\tz \"m.org/app/c\"\n)", 1)},
		{groups, `"os"`, groups},
		{`import "os" // Why.`, `"a.org/x"`, "import (\n\t\"os\" // Why.\n\n\t\"a.org/x\"\n)"},
		{`import "a.org/x"`, `"os"`, "import (\n\t\"os\"\n\n\t\"a.org/x\"\n)"},
		{`import ("os"; "io")`, `"fmt"`, "import (\"os\"; \"io\")\nimport \"fmt\""},
		{"// #include <a.h>\nimport \"C\"", `"os"`, "// #include <a.h>\nimport \"C\"\n\nimport \"os\""},
	} {
		file := func(imports string) string { return "package p\n\n" + imports + "\n\nvar v int\n" }
		if got := string(Language.AddImports("a.go", []byte(file(c.imports)), []string{"import " + c.line})); got != file(c.want) {
			t.Errorf("adding %s gave\n%s", c.line, got)
		}
	}
}

func TestWellKnownImport(t *testing.T) {
	for name, want := range map[string]string{"json": `import "encoding/json"`, "os": `import "os"`, "rand": "", "text": "", "cobra": ""} {
		if got := Language.WellKnownImport(name); got != want {
			t.Errorf("%s gave %q", name, got)
		}
	}
}

func FuzzSplice(f *testing.F) {
	for _, c := range spliceCases() {
		f.Add(c.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, target := range []string{"F", ""} {
			text, err := spliceCase{text: stub, target: target, code: code}.apply(t)
			if err != nil {
				continue
			}
			if spliced, err := parse([]byte(text)); err != nil || len(spliced.problems) > 0 {
				t.Fatalf("the result doesn't parse:\n%s", text)
			}
		}
	})
}
