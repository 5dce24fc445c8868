//go:build integration

package python

import (
	"bytes"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

func TestCorpusRoundTrips(t *testing.T) {
	repo := langtest.ReadRepo(t, Language, langtest.Work("deveval", "System", "mrjob"))
	langtest.CheckRoundTrips(t, repo, Language)

	// The whole function, echoed with its decorators and docstring, is its body too.
	checked := 0
	for target := range repo.Entities {
		if !target.Kind.Callable() || target.Is(code.Stub) || len(target.File.Errors) > 0 || repo.Language.IsTest(target.File.Path) {
			continue
		}
		text := repo.Texts[target.File.Path]
		whole := string(text[lineOffset(string(text), int(target.Start)):endOf(string(text), target)])
		spliced, err := Language.Splice(lang.Draft{File: target.File, Text: text, Target: target, Code: strings.TrimSpace(whole)})
		if checked++; err != nil || !bytes.Equal(spliced, text) {
			t.Errorf("%s: echoing %s changed the file (%v)", target.File.Path, target.LocalName(), err)
		}
	}
	if checked < 1000 {
		t.Errorf("only %d functions were found", checked)
	}
}
