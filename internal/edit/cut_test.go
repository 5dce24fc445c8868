package edit_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
)

// realFunction is one with a real body, in a file that parses.
type realFunction struct {
	*code.Entity
	text string
}

func realFunctions(t *testing.T, sample string, repos ...*langtest.Repo) (functions []realFunction) {
	for _, repo := range repos {
		for e := range repo.Entities {
			isReal := e.Kind.Callable() && !e.Is(code.Stub) && len(e.File.Errors) == 0
			isReal = isReal && (!e.Is(code.Local) || e.File.CallableAt(int(e.Line)) == e)
			// A file is parsed many times for each cut.
			if text := repo.Texts[e.File.Path]; isReal && filepath.Ext(e.File.Path) == filepath.Ext(sample) && len(text) < 60_000 {
				functions = append(functions, realFunction{e, string(text)})
			}
		}
	}
	if len(functions) == 0 {
		t.Fatalf("there is no function like those of %s", sample)
	}
	return functions
}

func languageOf(path string) *lang.Language {
	language, _ := all.Languages().Of(path)
	return language
}

// ownFunctions returns this project's own code in a language. It has no TypeScript or Rust but fixtures.
func ownFunctions(t *testing.T, sample string) []realFunction {
	var paths []string
	for _, pattern := range map[string][]string{
		".ts": {"../lang/typescript/testdata/link/*.txtar", "../../e2e/testdata/blind/typescript.txtar"},
		".rs": {"../lang/rust/testdata/*.txtar", "../review/testdata/*/rust.txtar", "../prompt/testdata/rust.txtar", "../prompt/testdata/tests/rust.txtar"},
	}[filepath.Ext(sample)] {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	if paths == nil {
		return realFunctions(t, sample, langtest.ReadRepo(t, languageOf(sample), "../.."))
	}
	texts := map[string][]byte{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			texts[filepath.Base(path)+"/"+file.Name] = file.Data
		}
	}
	return realFunctions(t, sample, langtest.NewRepo(t, languageOf(sample), texts))
}

func TestNoWriteIntoAHalfTypedFunctionLosesAByte(t *testing.T) {
	for _, d := range dialects {
		t.Run(d.path, func(t *testing.T) {
			t.Parallel()
			checkCuts(t, d, ownFunctions(t, d.path), 150)
		})
	}
}

// checkCuts stops typing at a random point of a function, and has its body replaced. The
// intact file tells what lies outside the function, so the damaged one's parse isn't trusted.
func checkCuts(t *testing.T, d dialect, functions []realFunction, count int) {
	random, written := rand.New(rand.NewPCG(7, 7)), 0
	for range count {
		f := functions[random.IntN(len(functions))]
		name := lang.LineOffset(f.text, f.Line)
		if f.Is(code.Anonymous) {
			// A cut in the comment above would take the whole function, and leave its line to the next one.
			name = max(name, f.Whole.Start)
		} else {
			name += strings.Index(f.text[name:], f.Name) + len(f.Name)
		}
		cut := name + random.IntN(max(f.Body.End-name, 1))
		for !utf8.RuneStart(f.text[cut]) {
			cut--
		}
		// An editor may have supplied the closing brace, or the rest from some line on.
		resume := []int{f.Body.End, lang.LineStart(f.text, f.Body.End-1) - 1, lang.LineEnd(f.text, cut)}[random.IntN(3)]
		resume = min(max(resume, cut), f.Body.End)
		damaged := read(t, f.File.Path, f.text[:cut]+f.text[resume:])
		// Once the body is cut, the brackets that close its statement can't be told from its own.
		above, below := f.text[:min(cut, f.Body.Start)], strings.TrimLeft(f.text[f.Body.End:], " ,;)}")
		if strings.HasPrefix(below, d.comment) {
			below = below[lang.LineEnd(below, 0):] // Neither can the comment on its last line.
		}

		draft := edit.Draft{Source: damaged, Owner: damaged.File.Module(), Name: f.Name, Code: d.function(f.Name, "a", "return 41 + 1")}
		if target := damaged.File.CallableAt(int(f.Line)); target != nil && f.Is(code.Local) && target.Whole.Start != f.Whole.Start {
			// The line now means the function around the unit, whose body only --force may replace.
			if !damaged.HasRealBody(target) {
				t.Errorf("%s:%d: the function around a half-typed one passed for a stub", f.File.Path, f.Line)
			}
			continue
		} else if target != nil {
			draft = edit.Draft{Source: damaged, Target: target, Code: d.statements("return 41 + 1")}
		}
		spliced, err := draft.Splice()
		if err != nil {
			continue
		}
		written++
		// Only an added function may stand between, or follow, the parts of the file.
		isKept := strings.HasPrefix(spliced.Text, strings.TrimRight(above, " \t\n")) && strings.HasSuffix(spliced.Text, below)
		if draft.Target == nil {
			isKept = isSubsequence(strings.TrimSpace(damaged.Text), spliced.Text)
		}
		typed := strings.TrimSpace(f.text[min(cut, codeStart(t, f)):cut])
		switch shown := udiff.Unified("cut", "written", damaged.Text, spliced.Text); {
		case !isKept:
			t.Errorf("%s:%d: a write lost text outside the function:\n%s", f.File.Path, f.Line, shown)
		case draft.Target != nil && !damaged.HasRealBody(draft.Target) && typed != "" && !strings.Contains(spliced.Text, typed) && !isPlaceholder(typed):
			t.Errorf("%s:%d: what was typed passed for a stub:\n%s", f.File.Path, f.Line, shown)
		}
	}
	if t.Logf("%d of %d cut functions were written, and the others refused", written, count); written < count/3 {
		t.Error("refusing nearly all of them is no way to be safe")
	}
}

// codeStart returns where the first statement of an intact function starts.
func codeStart(t *testing.T, f realFunction) int {
	source := read(t, f.File.Path, f.text)
	body := strings.TrimSpace(source.Body(source.Twin(f.Entity)))
	return f.Body.Start + strings.LastIndex(f.text[f.Body.Start:f.Body.End], body)
}

func isPlaceholder(typed string) bool {
	return typed == "pass" || strings.HasPrefix(typed, "raise NotImplemented") || strings.HasPrefix(typed, "throw new UnsupportedOperation")
}

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func TestAFunctionEchoedWholeChangesNoByte(t *testing.T) {
	for _, d := range dialects {
		t.Run(d.path, func(t *testing.T) {
			t.Parallel()
			checkEchoes(t, ownFunctions(t, d.path), 60)
		})
	}
}

func checkEchoes(t *testing.T, functions []realFunction, count int) {
	random := rand.New(rand.NewPCG(8, 8))
	for range count {
		f := functions[random.IntN(len(functions))]
		source := read(t, f.File.Path, f.text)
		whole := f.text[lang.LineStart(f.text, f.Whole.Start):f.Whole.End]
		if strings.TrimSpace(whole) != f.text[f.Whole.Start:f.Whole.End] {
			whole = f.text[f.Whole.Start:f.Whole.End] // Other code shares its line.
		}
		spliced, err := edit.Draft{Source: source, Target: source.Twin(f.Entity), Code: whole}.Splice()
		if err != nil || spliced.Text != f.text {
			t.Errorf("%s:%d: echoing %s changed the file (%v)", f.File.Path, f.Line, f.LocalName(), err)
		}
	}
}
