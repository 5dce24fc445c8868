package java

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

const fixtures = "testdata/*.txtar"

func repoOf(t testing.TB, pathsAndTexts ...string) *langtest.Repo {
	t.Helper()
	texts := map[string][]byte{}
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		texts[pair[0]] = []byte(pair[1])
	}
	return langtest.NewRepo(t, Language, texts)
}

func usesOf(linker lang.Linker, e *code.Entity) string {
	var uses []string
	for _, link := range linker.Uses(e) {
		uses = append(uses, link.Relation.String()+" "+linker.Name(link.To))
	}
	return strings.Join(uses, ", ")
}

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, Language, fixtures) }

func TestAnswersDoNotDependOnOrder(t *testing.T) {
	langtest.Fixtures(t, Language, fixtures, func(t *testing.T, repo *langtest.Repo, _ []string) {
		entities, alone := slices.Collect(repo.Entities), map[*code.Entity]string{}
		for _, e := range entities {
			alone[e] = usesOf(repo.Linker(), e)
		}
		rapid.Check(t, func(t *rapid.T) {
			linker := repo.Linker()
			for _, e := range rapid.Permutation(entities).Draw(t, "order") {
				if got := usesOf(linker, e); got != alone[e] {
					t.Fatalf("%s: got %s, but alone %s", e.LocalName(), got, alone[e])
				}
			}
		})
	})
}

func TestRelationsComeInSourceOrder(t *testing.T) {
	repo := repoOf(t, "A.java", "class A { int n, m; void f() { g(new A(), m); n = 1; } void g(A a, int i) {} }")
	if got, want := usesOf(repo.Linker(), repo.Find(t, "A.f")), "calls A.g, calls A, uses A.m, defines A.n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAccessorStandsForItsPrivateField(t *testing.T) {
	repo := repoOf(t,
		"A.java", "class A { private int size; public int size() { return size; } }",
		"B.java", "class B { int f(A a) { return a.size(); } }")
	linker, caller := repo.Linker(), repo.Find(t, "B.f")
	members := linker.Members(repo.Find(t, "A"))
	if len(members) != 1 || members[0] != linker.Uses(caller)[0].To || !linker.Usable(caller, members[0]) {
		t.Errorf("the members are %+v, and should be the accessor alone", members)
	}
}

func TestFlags(t *testing.T) {
	repo := repoOf(t, "A.java", `public class A {
		public static final int MAX = 1;
		int local;
		public A() { local = 1; }
		protected void todo() { throw new UnsupportedOperationException(); }
		private static int helper() { return 1; }
		public String toString() { return ""; }
		public interface I { int N = 1; void run(); }
	}`)
	for name, want := range map[string]code.Flags{
		"A.java": code.Hidden, "A": 0, "A.MAX": code.Static | code.Constant, "A.local": code.Private,
		"A.A": code.Constructor | code.Hidden, "A.todo": code.Stub, "A.helper": code.Private | code.Static,
		"A.toString": code.Implicit, "A.I": code.Static, "A.I.N": code.Static | code.Constant, "A.I.run": code.Stub,
	} {
		if got := repo.Find(t, name).Flags % code.FirstLanguageFlag; got != want {
			t.Errorf("%s has flags %07b, want %07b", name, got, want)
		}
	}
}

func TestIsTest(t *testing.T) {
	for path, want := range map[string]bool{
		"src/test/java/a/Helper.java": true, "core/src/integrationTest/java/A.java": true, "test/a/A.java": true, "a/ParserTest.java": true,
		"src/main/java/a/test/LoadTest.java": false, "src/a/src/main/java/ATest.java": false, "a/Contest.java": false,
	} {
		if got := Language.IsTest(path); got != want {
			t.Errorf("IsTest(%s) = %v", path, got)
		}
	}
}

func TestPeersSpanSourceRoots(t *testing.T) {
	const text = "package a.b;"
	repo := repoOf(t, "src/main/java/a/b/A.java", text, "src/main/java/a/b/B.java", text, "gen/a/b/C.java", text,
		"src/test/java/a/b/T.java", text, "src/main/java/a/b/c/D.java", "package a.b.c;", "src/main/java/xa/b/E.java", "package xa.b;")
	got := repo.Linker().Peers(repo.Files["src/main/java/a/b/A.java"])
	if want := []string{"gen/a/b/C.java", "src/main/java/a/b/B.java"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMaskHidesBodyAndItsImports(t *testing.T) {
	const layout = "import p.Only;\nimport p.*;\nclass A {\n  /** %s */\n  A(int n /* %[1]s */) {\n    %s\n  } // Stays.\n}\n"
	var masked []string
	for _, text := range []string{
		fmt.Sprintf(layout, "One.", "this(new Only(), Wild.N); // Why."), fmt.Sprintf(layout, "Another.", "if (n > "),
	} {
		repo := repoOf(t, "A.java", text)
		masked = append(masked, string(edit.Mask(Language, []byte(text), repo.Find(t, "A.A"))))
	}
	if masked[0] != masked[1] || !strings.Contains(masked[0], "Stays") {
		t.Fatalf("the masked texts are\n%s\nand\n%s", masked[0], masked[1])
	}
	repo := repoOf(t, "A.java", masked[0], "p/Only.java", "package p; public class Only {}", "p/Wild.java", "package p; public class Wild {}")
	if file := repo.Files["A.java"]; !file.Imports[0].Unused || len(repo.Linker().Imports(file)) > 0 {
		t.Errorf("the imports %+v betray the body", file.Imports)
	}
}

func TestBrokenFilesKeepIntactDefinitions(t *testing.T) {
	const before, after = "package p;\n\npublic class A {\n    int first() {\n        return 1;\n    }\n\n",
		"\n    public int last() {\n        return first();\n    }\n\n    static class B {\n        int n;\n    }\n"
	for name, broken := range map[string]string{
		"open call":      "    void f() {\n        first(1, \n    }\n",
		"open block":     "    void f() {\n        if (true) {\n            first();\n    }\n",
		"open body":      "    void f() {\n        for (int i = 0; i <\n",
		"bare brace":     "    void f() {\n",
		"extra brace":    "    void f() {\n        }\n        first();\n    }\n",
		"open string":    "    void f() {\n        String s = \"a {\n    }\n",
		"dangling dot":   "    void f() {\n        this.\n    }\n",
		"open header":    "    public void f(int a,\n",
		"half a header":  "    public static int\n",
		"no initialiser": "    int count =\n",
		"conflict":       "<<<<<<< ours\n    void f() {\n=======\n    void f(int n) {\n>>>>>>> theirs\n    }\n",
	} {
		for _, end := range []string{"}\n", ""} {
			t.Run(name, func(t *testing.T) {
				repo := repoOf(t, "p/A.java", before+broken+after+end)
				repo.Find(t, "p.A.B.n")
				last := repo.Find(t, "p.A.last")
				if got := usesOf(repo.Linker(), last); got != "calls p.A.first" || last.Signature != "public int last()" {
					t.Errorf("%s has the links %q", last.Signature, got)
				}
			})
		}
	}
}

func TestOutlineOfTheJDKIsSound(t *testing.T) {
	l := repoOf(t, "A.java", "").Linker().(*linker)
	for name, class := range jdkClasses() {
		if class.outline == nil {
			continue
		}
		file := class.outline().File
		if len(file.Errors) > 0 || class.outline().Name != name {
			t.Errorf("the outline of %s doesn't parse", name)
		}
		for id, e := range file.Exprs {
			if e.Op == opTypeName && jdkPackage(e.Name) == "" && !l.typeOf(file, code.ExprID(id)).is(declared) {
				t.Errorf("the outline of %s names the unknown class %s", name, e.Name)
			}
		}
	}
}

// Work that doubled with each level would never end on these.
func TestNestingDoesNotBlowUp(t *testing.T) {
	const levels = 200
	for name, body := range map[string]string{
		"lambdas":   strings.Repeat("pair(x -> ", levels) + "n" + strings.Repeat(", x -> x)", levels) + ";",
		"types":     "var v = twice(n); " + strings.Repeat("{ var v = twice(v); ", levels) + strings.Repeat("}", levels),
		"anonymous": strings.Repeat("new A() { void f() { ", levels) + "n++;" + strings.Repeat("} };", levels),
	} {
		repo := repoOf(t, "A.java", `import java.util.*; import java.util.function.*;
			class A { int n; <T> Map<T, T> twice(T t) {} <T> T pair(Function<T, T> a, Function<T, T> b) {} void f() {`+body+"} }")
		if got := usesOf(repo.Linker(), repo.Find(t, "A.f")); !strings.Contains(got, "A.n") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func fixtureTexts(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, _ := filepath.Glob(fixtures)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range archive.Files {
			if isSource(file.Name) {
				texts = append(texts, string(file.Data))
			}
		}
	}
	return texts
}

func FuzzJava(f *testing.F) { langtest.Fuzz(f, Language, "p/A.java", fixtureTexts(f)...) }

func BenchmarkExtract(b *testing.B) {
	var text []byte
	for _, sample := range fixtureTexts(b) {
		if root, _ := parser().Parse([]byte(sample)); !root.HasError() {
			text = append(text, sample...)
		}
	}
	for name, read := range map[string]func() error{
		"parse":   func() error { _, err := parser().Parse(text); return err },
		"extract": func() error { _, err := Language.Extract("A.java", text); return err },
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

// BenchmarkScale links a folder of many files, one of which has as many methods.
// The time for each should not grow with their number.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{500, 5000} {
		var files []string
		var methods strings.Builder
		for i := range n {
			files = append(files, fmt.Sprintf("p/C%d.java", i), fmt.Sprintf("package p; class C%d { int n; }", i))
			fmt.Fprintf(&methods, "int m%d(C%[1]d c) { return m%d(null) + c.n; }\n", i, i/2)
		}
		repo, text := repoOf(b, files...), []byte("package p; class Big {\n"+methods.String()+"}")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				file, err := Language.Extract("p/Big.java", text)
				if err != nil {
					b.Fatal(err)
				}
				linker := repo.Linker()
				for _, method := range linker.Members(file.Entities[1]) {
					linker.Uses(method)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/method")
		})
	}
}
