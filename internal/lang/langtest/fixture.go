package langtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Fixtures yields the repository in each txtar archive that the pattern
// matches, as a subtest, with the lines of its file named "want".
func Fixtures(t *testing.T, language *lang.Language, pattern string, test func(t *testing.T, repo *Repo, want []string)) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts := map[string][]byte{}
			for _, file := range archive.Files {
				texts[file.Name] = file.Data
			}
			want := strings.FieldsFunc(string(texts["want"]), func(r rune) bool { return r == '\n' })
			test(t, NewRepo(t, language, texts), want)
		})
	}
}

// CheckFixtures checks each fixture's expectations, and that masking any of
// its callables keeps the contract. An expectation is a line of the form
//
//	QUESTION SUBJECT [OTHER] = ANSWER
//
// where a subject is a qualified name, or a path for a file's module. The
// questions are uses, which body and declares split by where the reference stands,
// members, bases, types, params, imports, unresolved (the
// certain names) and doubtful (the others),
// whose answers are whole lists in any order; and name, kind, lines, signature,
// doc, usable and import, the last two from SUBJECT to OTHER.
func CheckFixtures(t *testing.T, language *lang.Language, pattern string) {
	t.Helper()
	Fixtures(t, language, pattern, func(t *testing.T, repo *Repo, want []string) {
		if len(want) == 0 {
			t.Fatal(`the fixture has no "want" file`)
		}
		for _, line := range want {
			question, expected, _ := strings.Cut(line, " =")
			got, isList := repo.answer(t, strings.Fields(question))
			expected = strings.TrimSpace(expected)
			if isList {
				expected = sortedList(strings.Fields(expected))
			}
			if got != expected {
				t.Errorf("%s\n got: %s\nwant: %s", question, got, expected)
			}
		}
		CheckMasks(t, repo)
	})
}

// spelled is a name as a fixture writes it, with underscores for the spaces of a label.
func spelled(name string) string { return strings.ReplaceAll(name, " ", "_") }

func sortedList(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}

// Find returns the entity with the qualified name, or the module at the path.
func (r *Repo) Find(t testing.TB, name string) *code.Entity {
	t.Helper()
	if file := r.Files[name]; file != nil {
		return file.Module()
	}
	linker := r.Linker()
	var module *code.Entity
	for e := range r.Entities {
		if spelled(linker.Name(e)) != name {
			continue
		}
		if e.Kind != code.Module {
			return e.Canonical()
		}
		module = e
	}
	if module == nil {
		t.Fatalf("there is no entity %s", name)
	}
	return module
}

func (r *Repo) answer(t *testing.T, question []string) (answer string, isList bool) {
	t.Helper()
	linker, subject := r.Linker(), r.Find(t, question[1])
	var entities []*code.Entity
	switch question[0] {
	case "name":
		return linker.Name(subject), false
	case "kind":
		return subject.Kind.String(), false
	case "lines":
		return fmt.Sprint(subject.Start, subject.Line, subject.End), false
	case "signature":
		return subject.Signature, false
	case "doc":
		return strings.Join(strings.Fields(subject.Doc), " "), false
	case "usable":
		return fmt.Sprint(linker.Usable(subject, r.Find(t, question[2]))), false
	case "import":
		return linker.Import(subject.File, r.Find(t, question[2])), false
	case "unresolved", "doubtful":
		var names []string
		for _, unknown := range linker.Unresolved(subject) {
			if !unknown.IsGlobal && unknown.Certain == (question[0] == "unresolved") {
				names = append(names, unknown.Name)
			}
		}
		return sortedList(names), true
	case "uses", "body", "declares":
		for _, link := range linker.Uses(subject) {
			if question[0] == "uses" || (question[0] == "declares") == (link.Relation == code.Declares) {
				entities = append(entities, link.To)
			}
		}
	case "members":
		entities = linker.Members(subject)
	case "bases":
		entities = linker.Bases(subject)
	case "types":
		entities = linker.Types(subject)
	case "params":
		entities = linker.ParamTypes(subject)
	case "imports":
		entities = linker.Imports(subject.File)
	default:
		t.Fatalf("unknown question %q", question[0])
	}
	var names []string
	for _, e := range entities {
		names = append(names, spelled(linker.Name(e)))
	}
	return sortedList(names), true
}
