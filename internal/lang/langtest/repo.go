// Package langtest holds the checks that every language must pass.
package langtest

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/source"
)

// Repo is a repository of one language, held in memory.
type Repo struct {
	Language *lang.Language
	Name     string
	// Root is the folder that the repository was read from, if any.
	Root string
	// Paths is sorted, and Texts holds the text of each.
	Paths []string
	Texts map[string][]byte
	Files map[string]*code.File
}

// NewRepo extracts the facts of the texts, which are keyed by path. Files that
// the language skips are logged and left out.
func NewRepo(t testing.TB, language *lang.Language, texts map[string][]byte) *Repo {
	t.Helper()
	r := &Repo{Language: language, Name: "repo", Texts: texts, Files: map[string]*code.File{}}
	for path, text := range texts {
		switch language.Role(filepath.Base(path)) {
		case lang.Foreign:
			continue
		case lang.Source:
			file, err := language.Extract(path, text)
			if err != nil {
				t.Logf("%s is skipped: %v", path, err)
				continue
			}
			r.Files[path] = file
		}
		r.Paths = append(r.Paths, path)
	}
	if len(r.Files) == 0 {
		t.Fatalf("no %s source file was found", language.Name)
	}
	slices.Sort(r.Paths)
	return r
}

// ReadRepo loads a folder.
func ReadRepo(t testing.TB, language *lang.Language, dir string) *Repo {
	t.Helper()
	listing, err := lang.Set{language}.List(context.Background(), dir)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string][]byte{}
	for _, file := range listing.Files {
		raw, err := source.Read(dir, file.Path)
		if err != nil {
			t.Fatal(err)
		}
		if text, err := lang.Decode(language, raw); err == nil {
			texts[file.Path] = text
		}
	}
	r := NewRepo(t, language, texts)
	r.Name, r.Root = filepath.Base(dir), dir
	return r
}

// Linker returns a fresh linker.
func (r *Repo) Linker() lang.Linker {
	declaring, mentioning, importing := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for e := range r.Entities {
		add := func(index map[string][]string, name string) {
			if paths := index[name]; len(paths) == 0 || paths[len(paths)-1] != e.File.Path {
				index[name] = append(paths, e.File.Path)
			}
		}
		add(declaring, e.Name)
		for i := 0; e.Index == 0 && i < len(e.File.Imports); i++ {
			add(importing, e.File.Imports[i].Name)
		}
		for _, ref := range e.Refs {
			add(mentioning, e.File.Exprs[ref.Expr].Name)
		}
	}
	return r.Language.Link(&lang.Workspace{
		Name:        r.Name,
		Paths:       r.Paths,
		File:        func(path string) *code.File { return r.Files[path] },
		ProjectFile: func(path string) []byte { return r.Texts[path] },
		Settings:    r.settings,
		Declaring:   func(name string) []string { return declaring[name] },
		Mentioning:  func(name string) []string { return mentioning[name] },
		Importing:   func(name string) []string { return importing[name] },
	})
}

func (r *Repo) settings(path string) []byte {
	if r.Root == "" {
		return r.Texts[path]
	}
	return source.ReadSettings(r.Root, path)
}

// Entities yields every entity in path and source order.
func (r *Repo) Entities(yield func(*code.Entity) bool) {
	for _, path := range r.Paths {
		if file := r.Files[path]; file != nil {
			for _, e := range file.Entities {
				if !yield(e) {
					return
				}
			}
		}
	}
}
