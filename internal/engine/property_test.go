package engine

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/answer"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/prompt"
)

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed after them.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "20")
	os.Exit(m.Run())
}

var words = []string{"load", "save", "user", "order", "price", "cache", "parse", "send"}

func drawName(t *rapid.T) string {
	return rapid.SampledFrom(words).Draw(t, "verb") + "_" + rapid.SampledFrom(words).Draw(t, "noun")
}

// dialect writes small programs in one language. In its templates, <n> is a
// module's number and <p> its folder's; <from> is the name that an import binds.
type dialect struct {
	path, header, importing, alias string
	// A module is its header and imports, beforeFunctions, the functions, class, the methods and footer.
	beforeFunctions, function, class, method, footer string
	doc, stub                                        string
	statements                                       []string
	// importsItself is set if a module may import its own class.
	importsItself bool
	// project holds the files that make the folder a project.
	project map[string]string
}

var typeScript = dialect{
	path: "app/part<p>/mod<n>.ts", importing: "import * as <from> from '../part<p>/mod<n>'\n", alias: "<from>",
	function: "export function <name>(self: Store<n>) {\n<body>}\n", class: "export class Store<n> {\n  limit = 1\n",
	method: "  <doc>\n  <name>(self: Store<n>) {\n<body>  }\n", footer: "}\n", doc: "/** <name>. */", stub: "    throw new Error('todo')\n",
	statements: []string{
		"self.<name>();", "this.<name> = new Store<n>();", "<name>(self);", "<from>.<name>();",
		"new <from>.Store<i>().<name>();", "// <name>",
	},
}

var dialects = map[string]dialect{
	"python": {
		path: "app/part<p>/mod<n>.py", importing: "from app.part<p> import mod<n> as <from>\n", alias: "<from>",
		function: "def <name>(self):\n<body>", class: "class Store<n>:\n    limit = 1\n",
		method: "    def <name>(self):\n        <doc>\n<body>",
		doc:    `"""<name>."""`, stub: "        pass\n", project: map[string]string{"app/__init__.py": ""},
		statements: []string{
			"self.<name>()", "self.<name> = Store<n>()", "<name>(self)", "<from>.<name>()", "<from>.Store<i>().<name>()", "pass  # <name>",
		},
	},
	"go": {
		path: "app/part<p>/mod<n>.go", header: "package part<p>\n", importing: "import <from> \"example.com/app/part<p>\"\n",
		alias:    "<from>",
		function: "func <Name>(self *Store<n>) {\n<body>}\n", class: "type Store<n> struct{ limit int }\n",
		method: "<doc>\nfunc (self *Store<n>) <Name>() {\n<body>}\n", doc: "// <name>.", stub: "\tpanic(\"todo\")\n",
		project: map[string]string{"go.mod": "module example.com\n"},
		statements: []string{
			"self.<Name>()", "self.limit = 2", "<Name>(self)", "<from>.<Name>()", "new(<from>.Store<i>).<Name>()", "// <name>",
		},
	},
	"typescript": typeScript,
	"javascript": {
		path: "app/part<p>/mod<n>.js", importing: "const <from> = require('../part<p>/mod<n>')\n", alias: "<from>",
		function: "function <name>(self) {\n<body>}\nexports.<name> = <name>\n", class: "class Store<n> {\n",
		method: "  <doc>\n  <name>(self) {\n<body>  }\n", footer: "}\nexports.Store<n> = Store<n>\n",
		doc: typeScript.doc, stub: typeScript.stub, statements: typeScript.statements,
	},
	"java": {
		path: "app/part<p>/Store<n>.java", header: "package app.part<p>;\n", importing: "import app.part<p>.Store<n>;\n", alias: "Store<n>",
		beforeFunctions: "public class Store<n> {\n", function: "  public static void <name>(Object o) {\n<body>  }\n",
		class: "  int limit;\n", importsItself: true,
		method: "  <doc>\n  public void <name>() {\n<body>  }\n", footer: "}\n", doc: "/** <name>. */",
		stub: "    throw new UnsupportedOperationException();\n",
		statements: []string{
			"this.<name>();", "limit = 2;", "<name>(null);", "<from>.<name>(null);", "new <from>().<name>();", "// <name>",
		},
	},
	"rust": {
		path: "src/part<p>/mod<n>.rs", importing: "use crate::part<p>::mod<n> as <from>;\n", alias: "<from>",
		function: "pub fn <name>(store: &Store<n>) {\n<body>}\n", class: "pub struct Store<n> { limit: u8 }\nimpl Store<n> {\n",
		method: "    <doc>\n    pub fn <name>(&self) {\n<body>    }\n", footer: "}\n", doc: "/// <name>.", stub: "        todo!()\n",
		project: map[string]string{
			"Cargo.toml": "[package]\nname = \"app\"\n",
			"src/lib.rs": "mod part0 { pub mod mod0; pub mod mod2; pub mod mod4; }\nmod part1 { pub mod mod1; pub mod mod3; pub mod mod5; }\n",
		},
		statements: []string{
			"self.<name>();", "self.limit = 2;", "<name>(self);", "<from>::<name>();", "dbg!(<from>::Store<i>::default().<name>());", "// <name>",
		},
	},
}

const modules = 6

func fill(template string, number int, more ...string) string {
	return strings.NewReplacer(append(more, "<n>", strconv.Itoa(number), "<p>", strconv.Itoa(number%2))...).Replace(template)
}

// define fills in a template that has a name, which Go needs in capitals to export it.
func define(template string, number int, name string, more ...string) string {
	return fill(template, number, append(more, "<name>", name, "<Name>", strings.ToUpper(name[:1])+name[1:])...)
}

// imported is a module that another one imports.
type imported struct {
	line, alias string
	number      int
}

// drawImport returns an import of another module than the importer, unless the dialect allows that too.
func (s sandbox) drawImport(importer int, alias string) imported {
	nearest := 1
	if s.importsItself {
		nearest = 0
	}
	number := (importer + rapid.IntRange(nearest, modules-1).Draw(s.T, "imported")) % modules
	return imported{fill(s.importing, number, "<from>", alias), fill(s.alias, number, "<from>", alias), number}
}

// drawBody returns statements that use the module, its class, and what it imports.
func (s sandbox) drawBody(number int, from imported) (body string) {
	for range rapid.IntRange(1, 4).Draw(s.T, "statements") {
		statement := rapid.SampledFrom(s.statements).Draw(s.T, "statement")
		body += "        " + define(statement, number, drawName(s.T), "<from>", from.alias, "<i>", strconv.Itoa(from.number)) + "\n"
	}
	return body
}

// drawModule returns a module that has room for more imports and more methods.
func (s sandbox) drawModule(number int) func(imports, methods string) string {
	shared := s.drawImport(number, "shared")
	rest := shared.line + fill(s.beforeFunctions, number)
	for range rapid.IntRange(0, 5).Draw(s.T, "functions") {
		rest += define(s.function, number, drawName(s.T), "<body>", s.drawBody(number, shared))
	}
	rest += fill(s.class, number)
	for range rapid.IntRange(0, 8).Draw(s.T, "methods") {
		rest += define(s.method, number, drawName(s.T), "<doc>", define(s.doc, number, drawName(s.T)), "<body>", s.drawBody(number, shared))
	}
	return func(imports, methods string) string {
		return fill(s.header, number) + imports + rest + methods + fill(s.footer, number)
	}
}

type sandbox struct {
	*rapid.T
	dialect
	dir string
}

// inEveryLanguage checks a property of random repositories.
func inEveryLanguage(t *testing.T, property func(sandbox)) {
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	t.Setenv("FEATLENS_DATA", t.TempDir())
	for _, language := range all.Languages() {
		if _, known := dialects[language.Name]; !known {
			t.Errorf("%s needs a dialect", language.Name)
		}
	}
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			rapid.Check(t, func(rt *rapid.T) {
				s := sandbox{rt, d, t.TempDir()}
				for path, content := range d.project {
					s.write(path, content)
				}
				for number := range modules {
					s.write(fill(d.path, number), s.drawModule(number)("", ""))
				}
				property(s)
			})
		})
	}
}

func (s sandbox) write(name, content string) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
}

func (s sandbox) open() *Engine {
	e, err := Open(Options{Repo: s.dir, Warn: func(message string) { s.Error(message) }})
	s.must(err)
	s.Cleanup(e.Close)
	return e
}

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// fresh indexes the files as they are, with no cache.
func (s sandbox) fresh() *index.Snapshot {
	snapshot, err := index.New(index.DefaultConfig(s.dir, all.Languages())).Refresh(s.Context())
	s.must(err)
	return snapshot
}

func (s sandbox) json(found *answer.Answer, err error) string {
	s.must(err)
	if tokens := prompt.Tokens(found.Context); tokens > found.Request.Budget {
		s.Fatalf("%d tokens for a budget of %d", tokens, found.Request.Budget)
	}
	encoded, err := json.Marshal(found)
	s.must(err)
	return string(encoded)
}

func TestAnyBodyRanksAsAStub(t *testing.T) {
	inEveryLanguage(t, func(s sandbox) {
		path, module, name := fill(s.path, 0), s.drawModule(0), "Do_"+drawName(s.T)
		request := answer.Request{Target: path + "::Store0." + name, Requirement: drawName(s.T), Limit: answer.MaxLimit, Rewrite: true}
		last := define(s.method, 0, "last", "<doc>", "", "<body>", s.drawBody(0, imported{alias: "other"}))
		var prompts []string
		ranking := func(imports, doc, body string) (ranking []string) {
			s.write(path, module(imports, define(s.method, 0, name, "<doc>", doc, "<body>", body)+last))
			found, err := answer.For(s.Context(), s.fresh(), request)
			if s.must(err); !found.Target.Exists || len(found.Place.File.Errors) > 0 || len(found.Entities) == 0 {
				s.Fatalf("the target is %+v in a file with errors on %v, and %d entities",
					found.Target, found.Place.File.Errors, len(found.Entities))
			}
			for _, e := range found.Entities {
				ranking = append(ranking, fmt.Sprintln(e.Name, e.Score, e.Why))
			}
			prompts = append(prompts, strings.Replace(found.Context, fmt.Sprint(":", found.Target.StartLine), "", 1))
			return ranking
		}
		sole := s.drawImport(0, "sole")
		stub, written := ranking("", "", s.stub), ranking(sole.line, define(s.doc, 0, drawName(s.T)), s.drawBody(0, sole))
		if !slices.Equal(stub, written) {
			s.Fatalf("the stub gives\n%v\nand the body\n%v", stub, written)
		}
		// A stub hides nothing, so its prompt has every import. A file that imports itself always uses the name.
		if ranking("", "", s.drawBody(0, imported{alias: "other"})); prompts[1] != prompts[2] && sole.number != 0 {
			s.Fatalf("one body gives\n%s\nand another\n%s", prompts[1], prompts[2])
		}
	})
}

func TestUpdatesAndOverlaysAnswerAsAFreshIndex(t *testing.T) {
	inEveryLanguage(t, func(s sandbox) {
		running, ctx := s.open(), s.Context()
		// The files of the first snapshot stay on disk, below the overlays.
		below := sandbox{s.T, s.dialect, s.dir + "-below/" + filepath.Base(s.dir)}
		s.must(os.CopyFS(below.dir, os.DirFS(s.dir)))
		first, overlays := below.fresh(), []index.Overlay{}
		for range 3 {
			number := rapid.IntRange(0, modules+1).Draw(s.T, "changed")
			change := index.Overlay{Path: fill(s.path, number), Deleted: rapid.Bool().Draw(s.T, "deleted")}
			if change.Deleted {
				s.must(os.RemoveAll(filepath.Join(s.dir, change.Path)))
			} else {
				change.Text = []byte(s.drawModule(number)("", ""))
				s.write(change.Path, string(change.Text))
			}
			request := answer.Request{
				Target: fill(s.path, rapid.IntRange(0, modules+1).Draw(s.T, "target")), Requirement: drawName(s.T),
				Budget: rapid.IntRange(prompt.MinBudget, 900).Draw(s.T, "budget"),
			}
			want := s.json(answer.For(ctx, s.fresh(), request))
			// Either may be the first to see the change, and write it for the other.
			for _, e := range rapid.Permutation([]*Engine{running, s.open()}).Draw(s.T, "order") {
				if got := s.json(e.Context(ctx, request)); got != want {
					s.Fatalf("the updated index gives\n%s\nand a fresh one\n%s", got, want)
				}
			}
			overlays = append(overlays, change)
			laid, err := first.With(ctx, overlays...)
			s.must(err)
			if got := s.json(answer.For(ctx, laid, request)); got != want {
				s.Fatalf("the overlays give\n%s\nand a fresh index\n%s", got, want)
			}
		}
	})
}
