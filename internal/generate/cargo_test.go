//go:build integration

package generate

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
)

var (
	perCrate = flag.Int("stubs", 70, "how many functions of each Rust project to stub and write back")
	seed     = flag.Uint64("seed", 1, "which functions those are")
	rust, _  = all.Languages().Of("a.rs")
)

// crate is a scratch copy of a Rust project.
type crate struct {
	*testing.T
	root  string
	index *index.Index
}

// stubbed is a function that was taken out.
type stubbed struct {
	entity *code.Entity
	text   string
}

// Functions are stubbed, and rustc removes the imports that are then unused, those of traits too. Each is
// written back from a reply that has no imports, and the project must compile again. A reply that is refused for
// a name is given again with that name's import, as a model would when it is asked to.
func TestCargoAcceptsFunctionsThatAreWrittenBack(t *testing.T) {
	dirs := langtest.Corpus(t, ".rs")
	if *projects != "" {
		dirs, _ = filepath.Glob(*projects)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			c := crate{T: t, root: filepath.Join(t.TempDir(), filepath.Base(dir))}
			if output, err := exec.CommandContext(t.Context(), "cp", "-r", dir, c.root).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			c.root, _ = filepath.EvalSymlinks(c.root)
			c.index = index.New(index.DefaultConfig(c.root, lang.Set{rust}))
			if errors := c.cargo("check"); errors != "" {
				t.Fatalf("it doesn't compile as it is:\n%s", errors)
			}
			functions := c.stub()
			imports := c.imports()
			if errors := c.cargo("fix", "--allow-no-vcs", "--allow-dirty"); errors != "" {
				t.Fatalf("it doesn't compile with its stubs:\n%s", errors)
			}
			removed, askedAgain := c.removedFrom(imports), 0
			for _, f := range functions {
				if c.writeBack(f, removed) {
					askedAgain++
				}
			}
			t.Logf("%d functions were written back, after %d imports had been removed; %d were asked for again", len(functions), len(removed), askedAgain)
			if len(removed) == 0 || 10*askedAgain > len(functions) {
				t.Error("some imports must have been removed, and nine in ten functions need no second reply")
			}
			errors := c.cargo("check")
			// Nothing in a repository tells which of a library's traits has a method that no other code calls.
			if lacking := strings.Count(errors, "error[E0599]"); lacking > 0 && 30*lacking <= len(functions) {
				t.Logf("%d calls lack their trait:\n%s", lacking, errors)
				c.restoreTraits(removed, functions)
				errors = c.cargo("check")
			}
			if errors != "" {
				t.Errorf("it no longer compiles:\n%s", errors)
			}
		})
	}
}

// cargo returns the compiler's errors. The only warning, and so the only thing that "cargo fix" mends, is an unused import.
func (c crate) cargo(arguments ...string) (errors string) {
	command := exec.CommandContext(c.Context(), "cargo", append(arguments, "--quiet", "--workspace", "--message-format=json")...)
	for _, pinned := range []string{"rust-toolchain", "rust-toolchain.toml"} {
		_ = os.Remove(filepath.Join(c.root, pinned))
	}
	var stderr strings.Builder
	command.Dir, command.Stderr = c.root, &stderr
	command.Env = append(os.Environ(), "RUSTFLAGS=--cap-lints=allow --force-warn=unused-imports", "CARGO_TARGET_DIR="+langtest.Work("oracle", "rust", "checked"))
	output, err := command.Output()
	for line := range strings.Lines(string(output)) {
		var said struct {
			Message struct{ Level, Rendered string }
		}
		if json.Unmarshal([]byte(line), &said) == nil && said.Message.Level == "error" {
			errors += said.Message.Rendered
		}
	}
	if err != nil {
		return fmt.Sprint(errors, err, stderr.String())
	}
	return errors
}

func (c crate) snapshot() *index.Snapshot {
	snapshot, err := index.Ask(c.Context(), c.index, func(s *index.Snapshot) (*index.Snapshot, error) { return s, nil })
	if err != nil {
		c.Fatal(err)
	}
	return snapshot
}

// placed is an import in its file.
type placed struct {
	path string
	code.Import
}

func (c crate) imports() (imports []placed) {
	view := c.snapshot().View(index.Scope{WithTests: true})
	for _, path := range view.Snapshot().Paths() {
		for _, imported := range view.File(path).Imports {
			imported.Unused = false
			imports = append(imports, placed{path, imported})
		}
	}
	return imports
}

// removedFrom returns the imports that are gone. It puts back those that served other files, since a write changes
// only its own, those that tests or another platform's code still name, and those that hid a glob's name, without
// which the same reply means something else.
func (c crate) removedFrom(before []placed) (removed []placed) {
	private := rust.Outline("a.rs", "use a::b;").Imports[0].Binds[0].Flags
	left, view := c.imports(), c.snapshot().View(index.Scope{WithTests: true})
	for _, old := range slices.DeleteFunc(before, func(old placed) bool { return slices.Contains(left, old) }) {
		isNamed := func(expr code.Expr) bool { return len(expr.Args) == 0 && expr.Name == old.Local }
		visibility := "pub(crate) "
		if old.Flags&private != 0 {
			file, linker := view.File(old.path), graph.New(view).LinkerOf(rust)
			hidesGlob := linker.Binds(file, code.Import{Module: "self", Name: old.Local}) != nil && linker.Binds(file, old.Import) == nil
			if visibility = ""; !slices.ContainsFunc(file.Exprs, isNamed) && !hidesGlob {
				removed = append(removed, old)
				continue
			}
		}
		c.restore(visibility, old)
	}
	return removed
}

func (c crate) restore(visibility string, old placed) {
	text, err := os.ReadFile(filepath.Join(c.root, old.path))
	if err != nil {
		c.Fatal(err)
	}
	c.write(old.path, fmt.Appendf(text, "\n%s%s\n", visibility, rust.Imports.Line(nil, "", old.Import)))
}

// restoreTraits puts back the imports from libraries that no function names.
func (c crate) restoreTraits(removed []placed, functions []stubbed) {
	view := c.snapshot().View(index.Scope{})
	for _, old := range removed {
		names := func(f stubbed) bool { return f.entity.File.Path == old.path && edit.Words(f.text)[old.Local] }
		isForeign := graph.New(view).LinkerOf(rust).Binds(view.File(old.path), old.Import) == nil
		if isForeign && rust.Imports.ActsUnnamed(old.Import) && !slices.ContainsFunc(functions, names) {
			old.Local = "_"
			c.restore("", old)
		}
	}
}

func (c crate) write(path string, text []byte) {
	if err := os.WriteFile(filepath.Join(c.root, path), text, 0o600); err != nil {
		c.Fatal(err)
	}
}

// stub takes a sample of the functions, of which half are the only ones to name one of their file's imports.
func (c crate) stub() (sample []stubbed) {
	view := c.snapshot().View(index.Scope{})
	var owners, others []stubbed
	for _, path := range view.Snapshot().Paths() {
		text, file := string(view.Text(path)), view.File(path)
		for _, e := range file.Entities {
			// No stub compiles where the body decides the type of the result, and a constant's function is run.
			_, result, _ := strings.Cut(e.Signature, "->")
			canBeStubbed := strings.Contains(e.Signature, "fn ") && !strings.Contains(result, "impl ") && !strings.Contains(e.Signature, "const fn")
			if !e.Kind.Callable() || !canBeStubbed || e.Is(code.Stub|code.Test) || !view.InScope(path) || !strings.Contains("/"+path, "/src/") {
				continue
			}
			body := edit.Words(text[e.Body.Start:e.Body.End])
			isOwn := func(imported code.Import) bool {
				return body[imported.Local] && strings.Count(text[:e.Body.Start]+text[e.Body.End:], imported.Local) == 1
			}
			if f := (stubbed{e, text[lang.LineStart(text, e.Whole.Start):e.Whole.End]}); slices.ContainsFunc(file.Imports, isOwn) {
				owners = append(owners, f)
			} else {
				others = append(others, f)
			}
		}
	}
	random := rand.New(rand.NewPCG(*seed, 1))
	for i, list := range [][]stubbed{owners, others} {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		sample = append(sample, list[:min(len(list), *perCrate*(i+1)/2-len(sample))]...)
	}
	texts := map[string]string{}
	for _, f := range slices.SortedFunc(slices.Values(sample), func(a, b stubbed) int { return b.entity.Body.Start - a.entity.Body.Start }) {
		path, body := f.entity.File.Path, f.entity.Body
		if texts[path] == "" {
			texts[path] = string(view.Text(path))
		}
		texts[path] = texts[path][:body.Start] + "{ todo!() }" + texts[path][body.End:]
	}
	for path, text := range texts {
		c.write(path, []byte(text))
	}
	return sample
}

func (c crate) writeBack(f stubbed, removed []placed) (askedAgain bool) {
	snapshot, path := c.snapshot(), f.entity.File.Path
	target := fmt.Sprintf("%s:%d", path, edit.TwinIn(snapshot.View(index.Scope{}).File(path), f.entity).Line)
	found, err := answer.For(c.Context(), snapshot, answer.Request{Target: target, Requirement: f.entity.Name})
	if err != nil {
		c.Fatal(err)
	}
	task, err := NewTask(found)
	if err != nil {
		c.Fatalf("%s: %v", target, err)
	}
	g, err := task.Read(c.Context(), "``````\n"+f.text+"\n``````")
	if askedAgain = err == nil && (g.Fault() != "" || len(g.doubts) > 0); askedAgain {
		c.Logf("%s is asked for again: %s %v", target, g.Fault(), g.doubts)
		named, lines := edit.Words(fmt.Sprint(g.Fault(), g.doubts)), map[string]string{}
		for _, old := range removed {
			if named[old.Local] && (old.path == path || lines[old.Local] == "") {
				lines[old.Local] = rust.Imports.Line(nil, "", old.Import) + "\n"
			}
		}
		g, err = task.Read(c.Context(), "``````\n"+strings.Join(slices.Sorted(maps.Values(lines)), "")+f.text+"\n``````")
	}
	if err != nil {
		c.Fatal(err)
	} else if g.Fault() != "" {
		c.Errorf("%s is refused: %s", target, g.Fault())
	} else {
		c.write(path, g.Change.After)
	}
	return askedAgain
}
