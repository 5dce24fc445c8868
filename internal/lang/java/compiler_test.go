//go:build integration

package java

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

func workDir(t *testing.T) string {
	t.Helper()
	if dir := os.Getenv("FEATLENS_WORK"); dir != "" {
		return dir
	}
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			t.Fatal(err)
		}
		cache = filepath.Join(home, ".cache")
	}
	return filepath.Join(cache, "featlens-work")
}

func TestAgreesWithJavac(t *testing.T) {
	for _, project := range []string{"commons-lang3", "guava", "jackson-databind"} {
		t.Run(project, func(t *testing.T) {
			dir := filepath.Join(workDir(t), "heldout", "java", project)
			if _, err := os.Stat(dir); err != nil {
				t.Fatalf("%v: run python3 tools/corpus/fetch.py heldout", err)
			}
			references := filepath.Join(workDir(t), "references", "java", project+".jsonl")
			if _, err := os.Stat(references); err != nil {
				if output, err := exec.CommandContext(t.Context(), "../../../tools/oracle/java/run.sh", dir, references).CombinedOutput(); err != nil {
					t.Fatalf("running the oracle: %v\n%s", err, output)
				}
			}
			repo := langtest.ReadRepo(t, Language{}, dir)
			agreement := langtest.Compare(t, repo, references)
			t.Logf("recall %.4f, precision %.4f: %d agreed, %d missed, %d spurious",
				agreement.Recall(), agreement.Precision(), agreement.Agreed, len(agreement.Missed), len(agreement.Spurious))
			const shown = 60
			t.Logf("missed:\n%s", strings.Join(agreement.Missed[:min(shown, len(agreement.Missed))], "\n"))
			t.Logf("spurious:\n%s", strings.Join(agreement.Spurious[:min(shown, len(agreement.Spurious))], "\n"))
			if agreement.Recall() < 0.90 || agreement.Precision() < 0.95 {
				t.Error("recall must be at least 0.90, and precision 0.95")
			}

			// The project compiles, so each of its files parses and each name exists.
			linker := repo.Linker()
			for e := range repo.Entities {
				if e.Index == 0 && len(e.File.Errors) > 0 {
					t.Errorf("%s doesn't parse on lines %v", e.File.Path, e.File.Errors)
				}
				if names := linker.Unresolved(e); len(names) > 0 {
					t.Errorf("%s:%d: %v are said not to exist", e.File.Path, e.Line, names)
				}
			}
		})
	}
}
