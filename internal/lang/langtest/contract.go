package langtest

import (
	"bytes"
	"slices"
	"testing"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// CheckMasks masks each callable of each file that parses, and checks that it
// loses its references and documentation while the other callables keep their
// places.
func CheckMasks(t *testing.T, repo *Repo) {
	t.Helper()
	for target := range repo.Entities {
		if !target.Kind.Callable() || target.Is(code.Hidden|code.Generated) && !target.Is(code.Local) || len(target.File.Errors) > 0 {
			continue
		}
		text := repo.Texts[target.File.Path]
		masked := edit.Mask(repo.Language, text, target)
		file, err := repo.Language.Extract(target.File.Path, masked)
		if err != nil || len(file.Errors) > 0 || bytes.Count(masked, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Fatalf("masking %s broke the file or moved its lines (%v):\n%s", target.LocalName(), err, masked)
		}
		for _, before := range target.File.Entities {
			if !before.Kind.Callable() {
				continue
			}
			i := slices.IndexFunc(file.Entities, func(e *code.Entity) bool {
				return e.Line == before.Line && e.LocalName() == before.LocalName()
			})
			if before.Is(code.Local) && target.Body.Contains(before.Body) && before != target {
				if i >= 0 {
					t.Errorf("masking %s left %s:\n%s", target.LocalName(), before.LocalName(), masked)
				}
				continue
			}
			if i < 0 {
				t.Fatalf("masking %s lost %s:\n%s", target.LocalName(), before.LocalName(), masked)
			}
			inBody := func(ref code.Ref) bool { return ref.Relation != code.Declares }
			if after := file.Entities[i]; before == target && (slices.ContainsFunc(after.Refs, inBody) || after.Doc != "") {
				t.Errorf("masking %s left references or documentation:\n%s", target.LocalName(), masked)
			}
		}
	}
}

// Fuzz feeds the language arbitrary text, seeded with the samples. Nothing may
// panic or hang, and the facts must be well formed.
func Fuzz(f *testing.F, language *lang.Language, path string, samples ...string) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, sample string) {
		text := bytes.ToValidUTF8([]byte(sample), nil)
		file, err := language.Extract(path, text)
		if err != nil {
			return
		}
		repo := &Repo{Language: language, Paths: []string{path}, Files: map[string]*code.File{path: file}}
		linker := repo.Linker()
		linker.Imports(file)
		for i, e := range file.Entities {
			if int(e.Index) != i || i > 0 && e.Parent >= e.Index || e.Start < 1 || e.Start > e.Line || e.Line > e.End {
				t.Fatalf("malformed entity %+v", e)
			}
			linker.Name(e)
			linker.Uses(e)
			linker.Types(e)
			if e.Kind.Callable() {
				linker.Unresolved(e)
				edit.Mask(language, text, e)
			}
		}
	})
}
