package engine

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/answer"
	"featlens/internal/index"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
	"featlens/internal/store"
)

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed after them.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30")
	os.Exit(m.Run())
}

var words = []string{"load", "save", "user", "order", "price", "cache", "parse", "send"}

func drawName(t *rapid.T) string {
	return rapid.SampledFrom(words).Draw(t, "verb") + "_" + rapid.SampledFrom(words).Draw(t, "noun")
}

func modulePath(number int) string { return fmt.Sprintf("app/part%d/mod%d.py", number%2, number) }

const modules = 6

// drawBody returns statements that use the module, its class, and what it imports.
func drawBody(t *rapid.T, imported string) string {
	var body strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "statements") {
		statement := rapid.SampledFrom([]string{"self.%s()", "self.%s = Store()", "%s(self)", imported + ".%s()", imported + ".Store().%s()", "pass  # %s"}).Draw(t, "statement")
		fmt.Fprintf(&body, "        "+statement+"\n", drawName(t))
	}
	return body.String()
}

func drawImport(t *rapid.T, alias string) string {
	number := rapid.IntRange(0, modules-1).Draw(t, "imported")
	return fmt.Sprintf("from app.part%d import mod%d as %s\n", number%2, number, alias)
}

// drawModule returns a module that ends inside its class.
func drawModule(t *rapid.T) string {
	module := drawImport(t, "shared")
	for range rapid.IntRange(0, 5).Draw(t, "functions") {
		module += fmt.Sprintf("def %s(self):\n%s", drawName(t), drawBody(t, "shared"))
	}
	module += "class Store:\n    limit = 1\n"
	for range rapid.IntRange(0, 8).Draw(t, "methods") {
		module += fmt.Sprintf("    def %s(self):\n        \"\"\"%s.\"\"\"\n%s", drawName(t), drawName(t), drawBody(t, "shared"))
	}
	return module
}

type sandbox struct {
	*rapid.T
	dir string
}

func newSandbox(t *testing.T, rt *rapid.T) sandbox {
	s := sandbox{rt, t.TempDir()}
	s.write("app/__init__.py", "")
	for number := range modules {
		s.write(modulePath(number), drawModule(rt))
	}
	return s
}

func (s sandbox) write(name, content string) {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) open(isFresh bool) *Engine {
	e, err := Open(Options{Repo: s.dir, Warn: func(message string) { s.Error(message) }})
	if err != nil {
		s.Fatal(err)
	}
	if isFresh {
		config := e.IndexConfig(retrieve.Default)
		config.Store = store.InMemory()
		e.indexes["index0"] = index.New(config)
	}
	s.Cleanup(e.Close)
	return e
}

func (s sandbox) ask(e *Engine, request answer.Request) *answer.Answer {
	found, err := e.Context(context.Background(), request)
	if err != nil {
		s.Fatal(err)
	}
	return found
}

func TestAnyBodyRanksAsAStub(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		s, rest, name := newSandbox(t, rt), drawModule(rt), "do_"+drawName(rt)
		request := answer.Request{Target: modulePath(0) + "::Store." + name, Requirement: drawName(rt), Limit: answer.MaxLimit}
		ranking := func(imports, body string) (ranking []string) {
			s.write(modulePath(0), imports+rest+"    def "+name+"(self):\n"+body+"    def last(self): self.limit\n")
			for _, e := range s.ask(s.open(true), request).Entities {
				ranking = append(ranking, fmt.Sprintln(e.Name, e.Score, e.Why))
			}
			return ranking
		}
		stub := ranking("", "        pass\n")
		written := ranking(drawImport(rt, "sole"), "        \"\"\""+drawName(rt)+"\"\"\"\n"+drawBody(rt, "sole"))
		if !slices.Equal(stub, written) {
			rt.Fatalf("the stub gives\n%v\nand the body\n%v", stub, written)
		}
	})
}

func TestAnUpdatedIndexAnswersAsAFreshOne(t *testing.T) {
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	rapid.Check(t, func(rt *rapid.T) {
		s := newSandbox(t, rt)
		running := s.open(false)
		for range 4 {
			request := answer.Request{Target: "app/part0/new.py", Requirement: drawName(rt), Budget: rapid.IntRange(prompt.MinBudget, 900).Draw(rt, "budget")}
			fresh := s.ask(s.open(true), request)
			want, _ := json.Marshal(fresh)
			// Either may be the first to see the change, and write it for the other.
			for _, e := range rapid.Permutation([]*Engine{running, s.open(false)}).Draw(rt, "order") {
				if got, _ := json.Marshal(s.ask(e, request)); string(got) != string(want) {
					rt.Fatalf("got\n%s\nwant\n%s", got, want)
				}
			}
			if tokens := prompt.Tokens(fresh.Context); tokens > request.Budget {
				rt.Fatalf("%d tokens for a budget of %d", tokens, request.Budget)
			}
			if path := modulePath(rapid.IntRange(0, modules+1).Draw(rt, "changed")); rapid.Bool().Draw(rt, "deleted") {
				_ = os.Remove(filepath.Join(s.dir, path))
			} else {
				s.write(path, drawModule(rt))
			}
		}
	})
}
