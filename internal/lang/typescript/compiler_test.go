//go:build integration

package typescript_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
	"featlens/internal/lang/typescript"
)

const oracle = "../../../tools/oracle/typescript/"

// TestAgreesWithTheCompiler writes each project's disagreements beside its
// references.
func TestAgreesWithTheCompiler(t *testing.T) {
	for _, project := range []string{
		"typescript/rxjs", "typescript/tanstack-query-core", "typescript/effect", "javascript/eslint", "javascript/webpack",
	} {
		t.Run(filepath.Base(project), func(t *testing.T) {
			folder := langtest.Work("heldout", project)
			if _, err := os.Stat(folder); err != nil {
				t.Fatalf("%v: run python3 tools/corpus/fetch.py heldout", err)
			}
			references := langtest.Work("references", project+".jsonl")
			if _, err := os.Stat(references); err != nil {
				if output, err := exec.CommandContext(t.Context(), oracle+"run.sh", folder, references).CombinedOutput(); err != nil {
					t.Fatalf("running the compiler: %v\n%s", err, output)
				}
			}
			repo := langtest.ReadRepo(t, typescript.Language, folder)
			agreement := langtest.Compare(t, repo, references)
			t.Logf("recall %.3f, precision %.3f, of %d references",
				agreement.Recall(), agreement.Precision(), agreement.Agreed+len(agreement.Missed))
			report := "missed " + strings.Join(agreement.Missed, "\nmissed ") +
				"\nspurious " + strings.Join(agreement.Spurious, "\nspurious ") + "\n"
			reportPath := strings.TrimSuffix(references, ".jsonl") + ".disagreements.txt"
			if err := os.WriteFile(reportPath, []byte(report), 0o600); err != nil {
				t.Fatal(err)
			}
			if agreement.Recall() < 0.90 || agreement.Precision() < 0.95 {
				t.Errorf("recall must reach 0.90 and precision 0.95: see %s", reportPath)
			}
			sample := sampleOf(t, repo)
			langtest.CheckMasks(t, sample)
		})
	}
}

// sampleOf returns up to 40 small files, spread evenly over the repository.
func sampleOf(t *testing.T, repo *langtest.Repo) *langtest.Repo {
	t.Helper()
	texts := map[string][]byte{}
	for i := 0; i < len(repo.Paths); i += len(repo.Paths)/40 + 1 {
		if text := repo.Texts[repo.Paths[i]]; len(text) < 20_000 {
			texts[repo.Paths[i]] = text
		}
	}
	return langtest.NewRepo(t, repo.Language, texts)
}
