package golang

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

const fixtures = "testdata/*.txtar"

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, Language, fixtures) }

func repoOf(t testing.TB, files map[string]string) *langtest.Repo {
	t.Helper()
	texts := map[string][]byte{"go.mod": []byte("module m\n")}
	for path, text := range files {
		texts[path] = []byte(text)
	}
	return langtest.NewRepo(t, Language, texts)
}

func usedNames(linker lang.Linker, e *code.Entity) string {
	var names []string
	for _, link := range linker.Uses(e) {
		names = append(names, link.Relation.String()+" "+linker.Name(link.To))
	}
	return strings.Join(names, ", ")
}

func TestAnswersIgnoreTheOrderOfQuestions(t *testing.T) {
	langtest.Fixtures(t, Language, fixtures, func(t *testing.T, repo *langtest.Repo, _ []string) {
		entities := slices.Collect(repo.Entities)
		answer := func(linker lang.Linker, e *code.Entity) []any {
			return []any{linker.Uses(e), linker.Types(e), linker.Members(e), linker.Unresolved(e), linker.Usable(e, entities[len(entities)-1])}
		}
		want := map[*code.Entity]string{}
		for _, e := range entities {
			want[e] = fmt.Sprint(answer(repo.Linker(), e))
		}
		rapid.Check(t, func(t *rapid.T) {
			linker := repo.Linker()
			for _, e := range rapid.Permutation(entities).Draw(t, "order") {
				if fmt.Sprint(answer(linker, e)) != want[e] {
					t.Fatalf("the answers for %s changed", linker.Name(e))
				}
			}
		})
	})
}

func TestRelations(t *testing.T) {
	repo := repoOf(t, map[string]string{"a.go": `package m
type S struct{ n, k int }
type N int
func g() {}
func f(s S) { s.n++; _ = S{k: 1}; _ = N(s.n); g() }`})
	want := "defines m.S.n, calls m.S, defines m.S.k, uses m.N, uses m.S.n, calls m.g"
	if got := usedNames(repo.Linker(), repo.Find(t, "m.f")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFlags(t *testing.T) {
	repo := repoOf(t, map[string]string{"a.go": `package m
const Max = 1
func private() { print() }
func Empty() {}
func Later() { panic("not implemented") }
func Fails() { panic("unreachable") }
func init() { print() }`})
	for name, want := range map[string]code.Flags{
		"m.Max": code.Constant, "m.private": code.Private, "m.Empty": code.Stub, "m.Later": code.Stub, "m.Fails": 0,
		"m.init": code.Private | code.Hidden | code.Implicit, "a.go": code.Hidden,
	} {
		if got := repo.Find(t, name).Flags; got != want {
			t.Errorf("%s has flags %b, want %b", name, got, want)
		}
	}
}

func TestTestFilesAndPeers(t *testing.T) {
	for path, want := range map[string]bool{
		"a_test.go": true, "testdata/a.go": true, "x/testdata/a.go": true, "test/a.go": false, "test.go": false,
	} {
		if Language.IsTest(path) != want {
			t.Errorf("IsTest(%s) is not %v", path, want)
		}
	}
	repo := repoOf(t, map[string]string{
		"a.go": "package m", "b.go": "package m", "a_test.go": "package m", "x_test.go": "package m_test", "sub/c.go": "package sub",
	})
	for path, want := range map[string]string{"a.go": "b.go", "a_test.go": "a.go b.go x_test.go", "x_test.go": "a_test.go"} {
		if got := strings.Join(repo.Linker().Peers(repo.Files[path]), " "); got != want {
			t.Errorf("the peers of %s are %s", path, got)
		}
	}
}

// maskedFacts returns the facts that a query for the target ranks from.
func maskedFacts(t *testing.T, repo *langtest.Repo, name string) *code.File {
	t.Helper()
	target := repo.Find(t, name)
	file, err := Language.Extract(target.File.Path, edit.Mask(Language, repo.Texts[target.File.Path], target))
	if err != nil {
		t.Fatal(err)
	}
	file.Imports = slices.DeleteFunc(file.Imports, func(imp code.Import) bool { return imp.Unused })
	return file
}

func TestMaskedFactsIgnoreTheBody(t *testing.T) {
	facts := func(imports, doc, body string) *code.File {
		text := "package m\nimport (\"io\"; " + imports + ")\n// " + doc + "\nfunc F(w io.Writer /* " + doc + " */) {\n" +
			body + "\n\nfunc G() { F(nil) }\n"
		file := maskedFacts(t, repoOf(t, map[string]string{"a.go": text}), "m.F")
		file.Errors = nil
		for _, e := range file.Entities {
			e.Parts = code.Parts{} // The imports above differ in length.
		}
		return file
	}
	want := facts("", "One.", "return\n}")
	for _, other := range [][2]string{
		{`"os"; . "m/dot"; x "m/y"`, "os.Exit(Dotted(x.Y)) // Why.\n}"},
		{"", "if secret( {\nmore"},
		{"", "}; secret()\n}"},
	} {
		if got := facts(other[0], "Two.", other[1]); !reflect.DeepEqual(got, want) {
			t.Errorf("the body %q shows through the mask", other[1])
		}
	}
}

func TestMaskedFileStillSeesAPackageNamedUnlikeItsPath(t *testing.T) {
	repo := repoOf(t, map[string]string{
		"a.go":     "package m\nimport \"m/odd\"\nfunc F() {}\nfunc G() { even.Do() }",
		"odd/a.go": "package even\nfunc Do() {}",
	})
	repo.Files["a.go"] = maskedFacts(t, repo, "m.F")
	if got := usedNames(repo.Linker(), repo.Find(t, "m.G")); got != "calls m/odd.Do" {
		t.Errorf("G %s", got)
	}
}

func TestPlannedMethodInANewFile(t *testing.T) {
	repo := repoOf(t, map[string]string{"a.go": "package m\ntype T struct{ n int }"})
	file, err := Language.Extract("new.go", nil)
	if err != nil {
		t.Fatal(err)
	}
	planned := &code.Entity{File: file, Index: 1, Receiver: "T", Name: "New", Kind: code.Method}
	file.Entities = append(file.Entities, planned)
	linker := repo.Linker()
	if linker.Name(planned) != "m.T.New" || linker.Owner(planned) != repo.Find(t, "m.T") || !linker.Usable(planned, repo.Find(t, "m.T.n")) {
		t.Error("the planned method is not in its folder's package")
	}
}

func TestNestingLimit(t *testing.T) {
	for _, depth := range []int{20_000, 200_000} {
		for _, pair := range [][2]string{{"(", ")"}, {"{", "}"}, {"[]T{", "}"}} {
			text := "package m\nfunc f() { " + strings.Repeat(pair[0], depth) + "x" + strings.Repeat(pair[1], depth) + " }"
			if _, err := Language.Extract("a.go", []byte(text)); !errors.Is(err, errTooDeep) {
				t.Errorf("%d levels of %s gave %v", depth, pair[0], err)
			}
		}
	}
	if _, err := Language.Extract("a.go", []byte("package m\nconst s = "+strings.Repeat(`"a" + `, 20_000)+`""`)); err != nil {
		t.Errorf("a long sum gave %v", err)
	}
}

func TestTypesThatDoubleAtEachStep(t *testing.T) {
	repo := repoOf(t, map[string]string{"a.go": `package m
type A struct{ a int }
type Pair[L, R any] struct{ left L }
func twice[T any](T) Pair[T, T]
var v = ` + strings.Repeat("twice(", 200) + "A{}" + strings.Repeat(")", 200) + `
func f() { _ = v` + strings.Repeat(".left", 200) + ".a }"})
	linker := repo.Linker()
	if got := usedNames(linker, repo.Find(t, "m.f")); got != "uses m.v, uses m.Pair.left, uses m.A.a" ||
		len(linker.Types(repo.Find(t, "m.v"))) != 2 {
		t.Errorf("f %s", got)
	}
}

func TestLargeFolderIsNotLoadedWhole(t *testing.T) {
	files := map[string]string{}
	for i := range 1000 {
		files[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("package m\nfunc F%d() { F%d() }", i, i+1)
	}
	repo, loaded := repoOf(t, files), 0
	linker := Language.Link(&lang.Workspace{
		Paths:       repo.Paths,
		File:        func(path string) *code.File { loaded++; return repo.Files[path] },
		ProjectFile: func(path string) []byte { return repo.Texts[path] },
		Declaring:   func(name string) []string { return []string{strings.ToLower(name) + ".go"} },
	})
	for i := range 999 {
		if got := usedNames(linker, repo.Files[fmt.Sprintf("f%d.go", i)].Entities[1]); got != fmt.Sprintf("calls m.F%d", i+1) {
			t.Fatalf("F%d %s", i, got)
		}
		if i == 9 && loaded > 10 {
			t.Errorf("ten names loaded %d files", loaded)
		}
	}
}

func TestAnOpenCommentIsNoDocumentation(t *testing.T) {
	for _, comment := range []string{"/*", "/*x", "/*/", "/* in cents", "/* a */ /*"} {
		file, err := Language.Extract("a.go", []byte("package p\nvar total int "+comment))
		if err != nil || len(file.Errors) == 0 || file.Module().Child("total").Doc != "" {
			t.Errorf("%q gave %+v (%v)", comment, file, err)
		}
	}
}

func FuzzExtract(f *testing.F) {
	langtest.Fuzz(f, Language, "a.go",
		"package p\nimport \"slices\"\ntype T[E any] struct{ *T[E]; x struct{ y E } }\n"+
			"func (t T[E]) f() { for _, v := range slices.Clone(t.x) { v.y() } }",
		"package p\nconst (\n\tA T = iota // a\n\tB\n)\ntype I interface {\n\t// M.\n\tM() I\n}\n"+
			"func f(i I) { switch v := i.(type) { case I: v.M() } }",
		"//go:build a\n\npackage p\n/* c */ func f( {\n//line a:1\nvar a, b = T{k: {1}}, `\n")
}

func BenchmarkExtract(b *testing.B) {
	text, err := os.ReadFile("extract.go")
	if err != nil {
		b.Fatal(err)
	}
	for name, read := range map[string]func() error{
		"parse":   func() error { _, err := parse(text); return err },
		"extract": func() error { _, err := extract("a.go", text); return err },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := read(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
