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

func workFolder(t *testing.T) string {
	t.Helper()
	if folder := os.Getenv("FEATLENS_WORK"); folder != "" {
		return folder
	}
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		return filepath.Join(cache, "featlens-work")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(home, ".cache", "featlens-work")
}

// TestAgreesWithTheCompiler writes each project's disagreements beside its
// references.
func TestAgreesWithTheCompiler(t *testing.T) {
	for _, project := range []string{"typescript/rxjs", "typescript/tanstack-query-core", "typescript/effect", "javascript/eslint", "javascript/webpack"} {
		t.Run(filepath.Base(project), func(t *testing.T) {
			folder := filepath.Join(workFolder(t), "heldout", project)
			if _, err := os.Stat(folder); err != nil {
				t.Fatalf("%v: run python3 tools/corpus/fetch.py heldout", err)
			}
			references := filepath.Join(workFolder(t), "references", project+".jsonl")
			if _, err := os.Stat(references); err != nil {
				if output, err := exec.CommandContext(t.Context(), oracle+"run.sh", folder, references).CombinedOutput(); err != nil {
					t.Fatalf("running the compiler: %v\n%s", err, output)
				}
			}
			repo := langtest.ReadRepo(t, typescript.Language{}, folder)
			agreement := langtest.Compare(t, repo, references)
			t.Logf("recall %.3f, precision %.3f, of %d references", agreement.Recall(), agreement.Precision(), agreement.Agreed+len(agreement.Missed))
			report := "missed " + strings.Join(agreement.Missed, "\nmissed ") + "\nspurious " + strings.Join(agreement.Spurious, "\nspurious ") + "\n"
			reportPath := strings.TrimSuffix(references, ".jsonl") + ".disagreements.txt"
			if err := os.WriteFile(reportPath, []byte(report), 0o600); err != nil {
				t.Fatal(err)
			}
			if agreement.Recall() < 0.90 || agreement.Precision() < 0.95 {
				t.Errorf("recall must reach 0.90 and precision 0.95: see %s", reportPath)
			}
			//SAMPLE
			for _, p := range repo.Paths {
				if f := repo.Files[p]; f != nil && len(f.Errors) > 0 {
					t.Logf("ERR %s:%d (%d) %s", p, f.Errors[0], len(f.Errors), strings.Split(string(repo.Texts[p]), "\n")[f.Errors[0]-1])
				}
			}
			//END
		})
	}
}
