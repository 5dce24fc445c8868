//go:build integration

package generate

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
)

var (
	perLanguage = flag.Int("functions", 400, "how many real functions to try in each language")
	projects    = flag.String("projects", "", "a glob of other repositories to try them in")
)

// Each function is emptied, and the reply is its own body, bare or as the whole function.
func TestARealFunctionsOwnBodyIsAccepted(t *testing.T) {
	tried, accepted := 0, 0
	for _, extension := range []string{".py", ".go", ".ts", ".js", ".java"} {
		dirs := langtest.Corpus(t, extension)
		if *projects != "" {
			dirs, _ = filepath.Glob(*projects)
		}
		functions, good := sampleFunctions(t, dirs, extension), 0
		for i, f := range functions {
			g, err := f.rewrite(t, i%2 == 0)
			switch where := fmt.Sprintf("%s/%s:%d", filepath.Base(f.snapshot.Root), f.File.Path, f.Line); {
			case err != nil:
				t.Logf("%s is refused: %v", where, err)
			case len(g.Invented) > 0:
				t.Errorf("%s is said to invent %v", where, g.Invented)
			case g.Fault() != "":
				t.Logf("%s is refused: %s", where, g.Fault())
			default:
				good++
			}
		}
		t.Logf("%s: %d of %d accepted", extension, good, len(functions))
		tried, accepted = tried+len(functions), accepted+good
	}
	if tried == 0 || 1000*accepted < 995*tried {
		t.Errorf("%d of %d functions were accepted, which is under 99.5%%", accepted, tried)
	}
}

type realFunction struct {
	*code.Entity
	snapshot *index.Snapshot
}

func sampleFunctions(t *testing.T, dirs []string, extension string) (functions []realFunction) {
	for _, dir := range dirs {
		ix := index.New(index.DefaultConfig(dir, all.Languages()))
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
	return functions[:min(len(functions), *perLanguage)]
}

// rewrite returns an error if the function that comes back isn't the one that was there.
func (f realFunction) rewrite(t *testing.T, isBare bool) (*Generation, error) {
	path := f.File.Path
	language, _ := f.snapshot.Languages.Of(path)
	content, err := f.snapshot.Text(path)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := edit.Read(language, path, string(content))
	if err != nil {
		t.Fatal(err)
	}
	found, err := answer.For(t.Context(), f.snapshot, answer.Request{Target: fmt.Sprintf("%s:%d", path, f.Line), Requirement: f.Name})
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
	if isBare && (whole.Text[f.Body.Start] == '{' || language.Layout.Placeholder != "") {
		reply = body
	}
	emptied, err := edit.Read(language, path, string(edit.Mask(language, content, f.Entity)))
	if err != nil {
		t.Fatal(err)
	}
	task.draft.Source, task.draft.Target = emptied, emptied.Twin(f.Entity)
	g, err := task.Read(t.Context(), "``````\n"+reply+"\n``````")
	squeezed := func(code string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.Join(strings.Fields(code), ""), "return"), ";")
	}
	if err == nil && g.Fault() == "" && squeezed(g.Body) != squeezed(body) {
		return nil, fmt.Errorf("its body came back as:\n%s", g.Body)
	}
	return g, err
}
