//go:build integration

package generate

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
)

var (
	extensions  = []string{".py", ".go", ".ts", ".js", ".java", ".rs"}
	perLanguage = flag.Int("functions", 400, "how many real functions to try in each language")
	projects    = flag.String("projects", "", "a glob of other repositories to try them in")
)

// trulyUndefined are the corpus's own bugs: names that its functions use and that nothing binds.
var trulyUndefined = map[string][]string{"boto/boto/glacier/concurrent.py:196": {"Empty"}}

// Each function is emptied, and the reply is its own body, bare or as the whole function.
func TestARealFunctionsOwnBodyIsAccepted(t *testing.T) {
	var tried, accepted atomic.Int64
	inEachLanguage(t, func(t *testing.T, extension string) {
		functions, good := sampleFunctions(t, extension), 0
		functions = functions[:min(len(functions), *perLanguage)]
		for i, f := range functions {
			g, err := f.rewrite(t, f.emptied(t), i%2 == 0)
			switch where := f.where(); {
			case err != nil:
				t.Logf("%s is refused: %v", where, err)
			case len(g.Invented) > 0 && !slices.Equal(g.Invented, trulyUndefined[where]):
				t.Errorf("%s is said to invent %v", where, g.Invented)
			case g.Fault() != "":
				t.Logf("%s is refused: %s", where, g.Fault())
			default:
				good++
			}
		}
		t.Logf("%s: %d of %d accepted", extension, good, len(functions))
		tried.Add(int64(len(functions)))
		accepted.Add(int64(good))
	})
	if tried.Load() == 0 || 1000*accepted.Load() < 995*tried.Load() {
		t.Errorf("%d of %d functions were accepted, which is under 99.5%%", accepted.Load(), tried.Load())
	}
}

// inEachLanguage runs the languages side by side, and returns when all are done.
func inEachLanguage(t *testing.T, test func(t *testing.T, extension string)) {
	t.Parallel()
	t.Run("in", func(t *testing.T) {
		for _, extension := range extensions {
			t.Run(extension, func(t *testing.T) {
				t.Parallel()
				test(t, extension)
			})
		}
	})
}

// Each function is emptied, with the imports that only it used, and the reply has none.
func TestARealFunctionGetsItsImportsBack(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, extension string) {
		var tally struct{ tried, right, askedAgain, wrong int }
		for _, f := range sampleFunctions(t, extension) {
			if tally.tried == *perLanguage/4 {
				break
			}
			if !f.mayOwnAnImport(t) {
				continue
			}
			emptied := f.emptied(t)
			var removed []code.Import
			// JSX uses React without naming it.
			whole := f.read(t, func(_ *lang.Language, content []byte) []byte { return content })
			named := edit.Words(whole.Body(whole.Twin(f.Entity)))
			without, err := emptied.WithoutImports(func(imported code.Import) bool {
				isUnused := func(i code.Import) bool { return i.Local == imported.Local && i.Unused }
				if named[imported.Local] && slices.ContainsFunc(emptied.File.Imports, isUnused) && !slices.ContainsFunc(f.File.Imports, isUnused) {
					removed = append(removed, imported)
				}
				return slices.Contains(removed, imported)
			})
			if err != nil || len(removed) == 0 {
				continue
			}
			tally.tried++
			if g, err := f.rewrite(t, without, false); err != nil || g.Fault() != "" || len(g.doubts) > 0 {
				tally.askedAgain++
			} else if lost := f.lostImport(t, g, removed); lost != "" {
				tally.wrong++
				t.Logf("%s lacks %s", f.where(), lost)
			} else {
				tally.right++
			}
		}
		if t.Logf("%s: %+v", extension, tally); 2*tally.right < tally.tried || 10*tally.wrong > tally.tried {
			t.Error("half of the functions must get their own imports back, and at most a tenth be written without them")
		}
	})
}

// mayOwnAnImport spares the parses of most functions, which in a file of a megabyte take seconds.
func (f realFunction) mayOwnAnImport(t *testing.T) bool {
	content, err := f.snapshot.Text(f.File.Path)
	if err != nil {
		t.Fatal(err)
	}
	// The import itself may spell the name in its path too.
	const inTheImport = 3
	own := content[f.Whole.Start:f.Whole.End]
	return slices.ContainsFunc(f.File.Imports, func(i code.Import) bool {
		inside := bytes.Count(own, []byte(i.Local))
		return i.Local != "" && inside > 0 && bytes.Count(content, []byte(i.Local)) <= inside+inTheImport
	})
}

// library spells alike the names that one standard module has.
func library(imported code.Import) string {
	return regexp.MustCompile(`^(node:|(std|core|alloc)(::|$))`).ReplaceAllString(imported.Module, "")
}

// lostImport returns one of the imports that the written file has no equal of, or "".
func (f realFunction) lostImport(t *testing.T, g *Generation, imports []code.Import) string {
	language, _ := f.snapshot.Languages.Of(f.File.Path)
	text, _ := lang.Decode(language, g.Change.After)
	after, err := check.Lay(t.Context(), f.snapshot, f.File.Path, string(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range imports {
		if !slices.ContainsFunc(after.File.Imports, func(got code.Import) bool {
			entity := after.Linker.Binds(after.File, got)
			return got.Local == want.Local && entity == after.Linker.Binds(after.File, want) && (entity != nil || library(got) == library(want))
		}) {
			return want.Local + " from " + want.Module
		}
	}
	return ""
}

type realFunction struct {
	*code.Entity
	snapshot *index.Snapshot
}

func (f realFunction) where() string {
	return fmt.Sprintf("%s/%s:%d", filepath.Base(f.snapshot.Root), f.File.Path, f.Line)
}

func (f realFunction) read(t *testing.T, change func(*lang.Language, []byte) []byte) *edit.Source {
	language, _ := f.snapshot.Languages.Of(f.File.Path)
	content, err := f.snapshot.Text(f.File.Path)
	if err != nil {
		t.Fatal(err)
	}
	source, err := edit.Read(language, f.File.Path, string(change(language, content)))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func (f realFunction) emptied(t *testing.T) *edit.Source {
	return f.read(t, func(language *lang.Language, content []byte) []byte { return edit.Mask(language, content, f.Entity) })
}

// sampleFunctions returns the projects' functions in a random order.
func sampleFunctions(t *testing.T, extension string) (functions []realFunction) {
	dirs := langtest.Corpus(t, extension)
	if *projects != "" {
		dirs, _ = filepath.Glob(*projects)
	}
	for _, dir := range dirs {
		language, _ := all.Languages().Of("a" + extension)
		ix := index.New(index.DefaultConfig(dir, lang.Set{language}))
		snapshot, err := index.Ask(t.Context(), ix, func(s *index.Snapshot) (*index.Snapshot, error) { return s, nil })
		if err != nil {
			t.Fatal(err)
		}
		view := snapshot.View(index.Scope{WithTests: true})
		for _, path := range slices.DeleteFunc(snapshot.Paths(), func(path string) bool { return strings.TrimSuffix(filepath.Ext(path), "x") != extension }) {
			for _, e := range view.File(path).Entities {
				// Of several functions on one line, a target names only the last.
				if e.Kind.Callable() && !e.Is(code.Stub) && e.File.CallableAt(int(e.Line)) == e {
					functions = append(functions, realFunction{e, snapshot})
				}
			}
		}
	}
	rand.New(rand.NewPCG(3, 3)).Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
	return functions
}

// rewrite returns an error if the function that comes back isn't the one that was there.
func (f realFunction) rewrite(t *testing.T, emptied *edit.Source, isBare bool) (*Generation, error) {
	whole := f.read(t, func(_ *lang.Language, content []byte) []byte { return content })
	found, err := answer.For(t.Context(), f.snapshot, answer.Request{Target: fmt.Sprintf("%s:%d", f.File.Path, f.Line), Requirement: f.Name, Rewrite: true})
	if err != nil {
		return nil, err
	}
	task, err := NewTask(found)
	if err != nil {
		return nil, err
	}
	body := whole.Body(whole.Twin(f.Entity))
	reply := whole.Text[lang.LineStart(whole.Text, f.Whole.Start):f.Whole.End]
	if strings.TrimSpace(reply) != whole.Text[f.Whole.Start:f.Whole.End] {
		reply = whole.Text[f.Whole.Start:f.Whole.End]
	}
	// An expression is no body for a block.
	if isBare && (whole.Text[f.Body.Start] == '{' || whole.Language.Layout.Placeholder != "") {
		reply = body
	}
	task.draft.Source, task.draft.Target = emptied, emptied.Twin(f.Entity)
	g, err := task.Read(t.Context(), "``````\n"+reply+"\n``````")
	squeezed := func(code string) string {
		return strings.TrimSuffix(strings.ReplaceAll(strings.Join(strings.Fields(code), ""), "return", ""), ";")
	}
	if err == nil && g.Fault() == "" && squeezed(g.Body) != squeezed(body) {
		return nil, fmt.Errorf("its body came back as:\n%s", g.Body)
	}
	return g, err
}
