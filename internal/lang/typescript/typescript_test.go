package typescript_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
	"featlens/internal/lang/typescript"
)

const fixtures = "testdata/link/*.txtar"

var language = typescript.Language

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, language, fixtures) }

func TestAnswersIgnoreTheOrderOfQuestions(t *testing.T) {
	langtest.Fixtures(t, language, fixtures, func(t *testing.T, repo *langtest.Repo, _ []string) {
		entities := slices.Collect(repo.Entities)
		alone := map[*code.Entity][]code.Link{}
		for _, e := range entities {
			alone[e] = repo.Linker().Uses(e)
		}
		rapid.Check(t, func(t *rapid.T) {
			linker := repo.Linker()
			for _, e := range rapid.Permutation(entities).Draw(t, "order") {
				linker.Types(e)
				if !slices.Equal(linker.Uses(e), alone[e]) {
					t.Fatalf("the uses of %s changed", linker.Name(e))
				}
			}
		})
	})
}

func TestMaskedFactsIgnoreTheBody(t *testing.T) {
	for path, template := range map[string]string{
		"function.ts": "import { a, b } from './x'\n/** DOC */\nexport function target(n: number) { BODY }\nexport const c = target(1)\n",
		"overload.ts": "import { a, b } from './x'\n/** DOC */\nfunction target(): void\nfunction target(n?: number) { BODY }\n",
		"wrapped.ts":  "import { a, b } from './x'\n// DOC\nexport const target = wrap(2, (n) => { BODY })\n",
		"object.ts":   "import { a, b } from './x'\nexport const api = make({ /** DOC */ target: () => { BODY } })\n",
		"class.js":    "const { a, b } = require('./x')\nclass C {\n/** DOC\n * @param {number} n DOC */\ntarget(n) { BODY } }\n",
	} {
		masked := func(doc, body string) *code.File {
			text := []byte(strings.NewReplacer("DOC", doc, "BODY", body).Replace(template))
			file, _ := language.Extract(path, text)
			i := slices.IndexFunc(file.Entities, func(e *code.Entity) bool { return e.Name == "target" })
			file, _ = language.Extract(path, edit.Mask(language, text, file.Entities[i].Canonical()))
			return file
		}
		first, second := masked("One thing.", "this.made = a(); return new a.T()"), masked("Another.", "/* note */ return b")
		if !reflect.DeepEqual(first, second) || !first.Imports[0].Unused || !first.Imports[1].Unused {
			t.Errorf("%s: the masked facts depend on the body or the documentation", path)
		}
	}
}

func TestMaskDropsJSDocWithItsTypes(t *testing.T) {
	text := []byte("/**\n * Adds.\n * @param {A} a the first\n * @returns {B} the sum\n */\nconst f = (a) =>\n  a.x;\n")
	file, _ := language.Extract("a.js", text)
	want := "\n\n\n\n\nconst f = (a) =>\n  {};\n"
	if got := string(edit.Mask(language, text, file.Entities[1])); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFlags(t *testing.T) {
	repo := langtest.NewRepo(t, language, map[string][]byte{"a.ts": []byte(`
export const LIMIT = 1
let count = 0
export abstract class A {
  static make() { return 1 }
  private secret = 1
  constructor() { count++ }
  abstract run(): void
  later() { throw new Error("Not implemented") }
  *[Symbol.iterator]() { yield 1 }
}`)})
	for name, want := range map[string]code.Flags{
		"a.ts": code.Hidden, "a.LIMIT": code.Constant, "a.count": code.Private, "a.A": 0, "a.A.make": code.Static,
		"a.A.secret": code.Private, "a.A.constructor": code.Constructor | code.Hidden, "a.A.run": code.Stub,
		"a.A.later": code.Stub, "a.A.[Symbol.iterator]": code.Implicit,
	} {
		if got := repo.Find(t, name).Flags & (code.FirstLanguageFlag - 1); got != want {
			t.Errorf("%s has the flags %b, want %b", name, got, want)
		}
	}
}

func TestPaths(t *testing.T) {
	for path, want := range map[string]bool{
		"src/a.test.ts": true, "a.spec.jsx": true, "src/__tests__/a.ts": true, "test/a.js": true,
		"src/testing/a.ts": false, "src/test.ts": false, "src/latest.ts": false,
	} {
		if language.IsTest(path) != want {
			t.Errorf("IsTest(%s) should be %v", path, want)
		}
	}
	for base, want := range map[string]lang.Role{
		"a.d.ts": lang.Source, "a.cjs": lang.Source, "tsconfig.app.json": lang.Project, "package.json": lang.Project, "data.json": lang.Foreign,
	} {
		if language.Role(base) != want {
			t.Errorf("Role(%s) should be %v", base, want)
		}
	}
}

func TestConflictsKeepOurSide(t *testing.T) {
	text := "<<<<<<< HEAD\nfunction ours() {}\n=======\nfunction theirs() {}\n>>>>>>> other\nfunction after() { ours() }\n"
	repo := langtest.NewRepo(t, language, map[string][]byte{"a.ts": []byte(text)})
	if uses := repo.Linker().Uses(repo.Find(t, "a.after")); len(uses) != 1 || uses[0].To.Line != 2 || len(repo.Files["a.ts"].Entities) != 3 {
		t.Errorf("got the uses %v", uses)
	}
}

func TestTooDeepIsRefused(t *testing.T) {
	if _, err := language.Extract("a.ts", []byte("x = "+strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000))); err == nil {
		t.Error("the file was accepted")
	}
}

// Each of these would take for ever if the work doubled at every step.
func TestLargeAndDeepCodeResolves(t *testing.T) {
	repeat := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "%", fmt.Sprint(i+1)).Replace(format))
		}
		return text.String()
	}
	const prelude = "class A { end() {}; next(): this { return this }; each<T>(f: (a: A) => T): T { return f(this) } }\n"
	for name, text := range map[string]string{
		"chain":     "function f(a: A) { a" + strings.Repeat(".next()", 500) + ".end() }",
		"callbacks": "function f(a: A) { " + strings.Repeat("a.each(a => ", 200) + "a.end()" + strings.Repeat(")", 200) + " }",
		"locals":    "function f(v0: A) { " + repeat(500, "const v% = v# ? v#.next() : v#;") + " v500.end() }",
		"condition": "function f(a: A) { if (" + repeat(500, "a.x# === 1 || ") + "a) a.end() }",
		"methods":   "class B extends A { " + repeat(5000, "m#() { this.m%() }\n") + "}\nfunction f(b: B) { b.end() }",
		"diamonds": "interface I0 {}\n" +
			repeat(20, "interface L# extends I# {}\ninterface R# extends I# {}\ninterface I% extends L#, R# {}\n") +
			"function f(i: I20 & A) { i.end() }",
		"recursion": "type T<X> = T<[X]> | T<X[]> | T<{ x: X }> | T<() => X>\nfunction f(t: T<A>, a: A) { t.end(); a.end() }",
	} {
		t.Run(name, func(t *testing.T) {
			repo := langtest.NewRepo(t, language, map[string][]byte{"a.ts": []byte(prelude + text)})
			linker := repo.Linker()
			for e := range repo.Entities {
				linker.Uses(e)
			}
			if want := (code.Link{To: repo.Find(t, "a.A.end"), Relation: code.Calls}); !slices.Contains(linker.Uses(repo.Find(t, "a.f")), want) {
				t.Error("f doesn't call A.end")
			}
		})
	}
}

func samples(t testing.TB, archivePath, extension string) (texts []string) {
	t.Helper()
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, extension) {
			texts = append(texts, string(file.Data))
		}
	}
	return texts
}

func FuzzTypeScript(f *testing.F) {
	langtest.Fuzz(f, language, "a.ts",
		slices.Concat(samples(f, "testdata/link/declarations.txtar", ".ts"), samples(f, "testdata/link/inference.txtar", ".ts"))...)
}

func FuzzJavaScript(f *testing.F) {
	langtest.Fuzz(f, language, "a.js",
		slices.Concat(samples(f, "testdata/link/commonjs.txtar", ".js"), samples(f, "testdata/link/jsdoc.txtar", ".js"))...)
}

func BenchmarkExtract(b *testing.B) {
	text := bytes.Repeat([]byte(strings.Join(samples(b, "testdata/link/inference.txtar", ".ts"), "\n")), 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := language.Extract("a.ts", text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestValidSyntaxHasNoErrors(t *testing.T) {
	langtest.Fixtures(t, language, "testdata/link/syntax.txtar", func(t *testing.T, repo *langtest.Repo, _ []string) {
		for path, file := range repo.Files {
			if len(file.Errors) > 0 {
				t.Errorf("%s has errors on the lines %v", path, file.Errors)
			}
		}
	})
}
