package all

import (
	"strings"
	"testing"

	"featlens/internal/store"
)

func TestAReferenceKeepsTheLineOfItsFirstUse(t *testing.T) {
	// Each text first names "second" on line 4, after a member access that began a line earlier.
	for path, text := range map[string]string{
		"a.py":   "def f():\n    pass\n    (first()\n     .second())\n    first().second()\n",
		"a.go":   "package a\nfunc f() {\n\tfirst().\n\t\tsecond()\n\tfirst().second()\n}\n",
		"A.java": "class A {\n  void f() {\n    first()\n      .second();\n    first().second();\n  }\n}\n",
		"a.rs":   "fn f() {\n    let x = 1;\n    first()\n        .second();\n    first().second();\n}\n",
		"a.ts":   "function f() {\n  later()\n  first()\n    .second()\n  function later() { first().second() }\n}\n",
		"a.js":   "function f() {\n  /**\n   * @type {first |\n   *   second} */\n  let x\n}\n",
	} {
		language, _ := Languages().Of(path)
		file, err := language.Extract(path, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		file = store.DecodeFacts(path, store.EncodeFacts(file))
		lines := map[string]int32{}
		for _, ref := range file.CallableAt(4).Refs {
			lines[file.Exprs[ref.Expr].Name] = ref.Line
		}
		if lines["first"] != 3 || lines["second"] != 4 {
			t.Errorf("%s: got %v, want first on line 3 and second on line 4 of\n%s", path, lines, strings.TrimSpace(text))
		}
	}
}
