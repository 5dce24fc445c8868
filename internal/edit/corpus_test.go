//go:build integration

package edit_test

import (
	"flag"
	"path/filepath"
	"testing"

	"featlens/internal/lang/langtest"
)

var cuts = flag.Int("cuts", 400, "how many functions to cut in each language")

func TestRealProjects(t *testing.T) {
	for _, d := range dialects {
		t.Run(d.path, func(t *testing.T) {
			t.Parallel()
			var repos []*langtest.Repo
			for _, dir := range langtest.Corpus(t, filepath.Ext(d.path)) {
				repos = append(repos, langtest.ReadRepo(t, languageOf(d.path), dir))
			}
			functions := realFunctions(t, d.path, repos...)
			checkCuts(t, d, functions, *cuts)
			checkEchoes(t, functions, *cuts/2)
		})
	}
}
