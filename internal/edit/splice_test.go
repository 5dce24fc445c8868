package edit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"featlens/internal/edit"
	"featlens/internal/lang/all"
)

func read(t rapid.TB, path, text string) *edit.Source {
	t.Helper()
	language, _ := all.Languages().Of(path)
	source, err := edit.Read(language, path, text)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// aim returns a draft for a dotted name, which may be new, a class or empty.
func aim(source *edit.Source, name string) edit.Draft {
	d := edit.Draft{Source: source, Owner: source.File.Module(), Name: name[strings.LastIndex(name, ".")+1:]}
	for _, e := range source.File.Entities[1:] {
		switch {
		case e.Kind.Callable() && strings.ReplaceAll(e.LocalName(), " ", "_") == name:
			return edit.Draft{Source: source, Target: e}
		case e.Kind.IsType() && e.LocalName() == name:
			d.Owner, d.Name = e, ""
		case e.Kind.IsType() && e.LocalName()+"."+d.Name == name:
			d.Owner = e
		}
	}
	return d
}

// splice takes the draft's own imports on trust.
func splice(d edit.Draft, written string) (*edit.Spliced, error) {
	d.Code = written
	spliced, err := d.Splice()
	if err != nil {
		return nil, err
	}
	for _, offered := range spliced.Offered {
		if spliced, err = spliced.WithImport(offered); err != nil {
			return nil, err
		}
	}
	if spliced, err = spliced.WithoutOrphans(d.Source); err != nil {
		return nil, err
	}
	return spliced, d.Verify(spliced)
}

// In an archive, "before PATH [TARGET]" is a file. Every "draft" after it gives the next
// "after", or fails with the next "error". These show what is particular to a language.
func TestSplices(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var draft edit.Draft
		var drafts []txtar.File
		for _, file := range archive.Files {
			switch words, want := append(strings.Fields(file.Name), "", ""), string(file.Data); words[0] {
			case "before":
				draft = aim(read(t, words[1], want), words[2])
			case "draft":
				drafts = append(drafts, file)
			default:
				for _, written := range drafts {
					got, err := splice(draft, string(written.Data))
					if err != nil && (words[0] != "error" || !strings.Contains(err.Error(), strings.TrimSpace(want))) {
						t.Errorf("%s, %s: %v\nwant %s", path, written.Name, err, want)
					} else if err == nil && got.Text != want {
						t.Errorf("%s, %s: got\n%s\nwant\n%s", path, written.Name, got.Text, want)
					}
				}
				drafts = nil
			}
		}
	}
}

// Whatever a reply holds, a splice that succeeds leaves a file that parses and has its other code.
func FuzzSplice(f *testing.F) {
	for _, d := range dialects {
		f.Add(d.file(d.function("total", "a", "return twice(a)"), d.function("twice", "b", "return b + b")))
		f.Add(d.statements("return (a +"))
	}
	f.Fuzz(func(t *testing.T, written string) {
		if written = strings.ToValidUTF8(written, ""); strings.ContainsAny(written, "\r\x00") {
			return
		}
		for _, d := range dialects {
			other := d.function("other", "b", "return b")
			for _, target := range []string{d.name("total"), d.name("fresh")} {
				spliced, err := splice(aim(read(t, d.path, d.file(d.function("total", "a", d.stub), other)), target), written)
				if err == nil && (len(spliced.Problems()) > 0 || !strings.Contains(spliced.Text, d.placed(other))) {
					t.Fatalf("the splice broke the file:\n%s", spliced.Text)
				}
			}
		}
	})
}
