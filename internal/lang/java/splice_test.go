package java

import (
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

func TestRoundTrips(t *testing.T) {
	langtest.Fixtures(t, Language, fixtures, func(t *testing.T, repo *langtest.Repo, _ []string) {
		langtest.CheckRoundTrips(t, repo, Language)
	})
}

// spliceCase is an archive in testdata/splice. Its "want" says "replace NAME" or
// "add PATH [CLASS]". Each file below replies/ must give the text in "result",
// and each below refused/ an error that holds its first line.
type spliceCase struct {
	repo  *langtest.Repo
	draft lang.Draft
}

func eachSpliceCase(t *testing.T, test func(*testing.T, spliceCase)) {
	t.Helper()
	langtest.Fixtures(t, Language, "testdata/splice/*.txtar", func(t *testing.T, repo *langtest.Repo, want []string) {
		var draft lang.Draft
		switch order := strings.Fields(want[0]); order[0] {
		case "replace":
			draft.Target = repo.Find(t, order[1])
			draft.File = draft.Target.File
		default:
			if draft.File = repo.Files[order[1]]; draft.File == nil {
				draft.File, _ = Language.Extract(order[1], nil)
			}
			if draft.Owner = draft.File.Module(); len(order) > 2 {
				draft.Owner = repo.Find(t, order[2])
			}
		}
		draft.Text = repo.Texts[draft.File.Path]
		for _, other := range repo.Paths {
			if other != draft.File.Path && path.Dir(other) == path.Dir(draft.File.Path) {
				draft.Siblings = append(draft.Siblings, repo.Files[other])
			}
		}
		test(t, spliceCase{repo, draft})
	})
}

func TestSplice(t *testing.T) {
	eachSpliceCase(t, func(t *testing.T, c spliceCase) {
		replies := 0
		for name, text := range c.repo.Texts {
			switch path.Dir(name) {
			case "replies":
				replies++
				c.draft.Code = string(text)
				if got, err := Language.Splice(c.draft); err != nil || string(got) != string(c.repo.Texts["result"]) {
					t.Errorf("%s gives (%v)\n%s", name, err, got)
				}
			case "refused":
				var reason string
				reason, c.draft.Code, _ = strings.Cut(string(text), "\n")
				if got, err := Language.Splice(c.draft); err == nil || !strings.Contains(err.Error(), reason) {
					t.Errorf("%s gives the error %v, want %q\n%s", name, err, reason, got)
				}
			}
		}
		if replies == 0 {
			t.Error("the case has no reply")
		}
	})
}

func TestAddImports(t *testing.T) {
	const list, max = "import java.util.List;", "import static java.lang.Math.max;"
	for _, c := range []struct{ text, line, want string }{
		{"package a; // Ours.\n\nclass A {}\n", list, "package a; // Ours.\n\n" + list + "\n\nclass A {}\n"},
		{"// Licence.\n\n/** Doc. */\nclass A {}\n", list, "// Licence.\n\n" + list + "\n\n/** Doc. */\nclass A {}\n"},
		{"import org.a.B;\n\nimport java.io.File;\nimport java.util.Map;\n", list, "import org.a.B;\n\nimport java.io.File;\n" + list + "\nimport java.util.Map;\n"},
		{"import java.io.File;\n\nimport com.a.B;\n", list, "import java.io.File;\n" + list + "\n\nimport com.a.B;\n"},
		{list + "\n", max, max + "\n\n" + list + "\n"},
		{max + "\n", list, max + "\n\n" + list + "\n"},
		{list + "\n", list, list + "\n"},
		{"import java.util.*;\n", list, "import java.util.*;\n"},
		{"import java.awt.List;\n", list, "import java.awt.List;\n"},
	} {
		if got := string(Language.AddImports("A.java", []byte(c.text), []string{c.line})); got != c.want {
			t.Errorf("adding %s to\n%s\ngives\n%s", c.line, c.text, got)
		}
	}
}

func TestWellKnownImport(t *testing.T) {
	for name, want := range map[string]string{"List": "import java.util.List;", "Path": "import java.nio.file.Path;", "String": "", "Widget": ""} {
		if got := Language.WellKnownImport(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func FuzzSplice(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/splice/helpers.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range archive.Files {
		for _, reply := range archive.Files {
			f.Add(string(text.Data), string(reply.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text, reply string) {
		file, err := Language.Extract("A.java", []byte(text))
		if err != nil {
			return
		}
		for _, e := range file.Entities {
			draft := lang.Draft{File: file, Text: []byte(text), Owner: e, Code: reply}
			if e.Kind.Callable() {
				draft.Target, draft.Owner = e, nil
			} else if e.Kind.IsValue() {
				continue
			}
			if spliced, err := Language.Splice(draft); err == nil && len(file.Errors) == 0 {
				if after, err := Language.Extract("A.java", spliced); err != nil || len(after.Errors) > 0 || len(after.Entities) < len(file.Entities) {
					t.Errorf("the splice broke the file:\n%s", spliced)
				}
			}
		}
	})
}
