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
	for _, project := range []string{"typescript/rxjs", "typescript/tanstack-query-core", "typescript/effect", "javascript/eslint", "javascript/webpack"} {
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
			t.Logf("recall %.3f, precision %.3f, of %d references", agreement.Recall(), agreement.Precision(), agreement.Agreed+len(agreement.Missed))
			report := "missed " + strings.Join(agreement.Missed, "\nmissed ") + "\nspurious " + strings.Join(agreement.Spurious, "\nspurious ") + "\n"
			reportPath := strings.TrimSuffix(references, ".jsonl") + ".disagreements.txt"
			if err := os.WriteFile(reportPath, []byte(report), 0o600); err != nil {
				t.Fatal(err)
			}
			if agreement.Recall() < 0.90 || agreement.Precision() < 0.95 {
				t.Errorf("recall must reach 0.90 and precision 0.95: see %s", reportPath)
			}
			sample := sampleOf(t, repo)
			langtest.CheckMasks(t, sample)
			langtest.CheckRoundTrips(t, sample, typescript.Language)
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

// TestSplicedCodeCompiles compiles the result of every splice fixture that has one.
func TestSplicedCodeCompiles(t *testing.T) {
	modules, err := exec.CommandContext(t.Context(), oracle+"install.sh").Output()
	if err != nil {
		t.Fatalf("installing the compiler: %v", err)
	}
	root := t.TempDir()
	write := func(name string, text []byte) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("tsconfig.json", []byte(`{"compilerOptions": {"strict": true, "checkJs": true, "noEmit": true, "target": "es2022",
		"module": "preserve", "moduleDetection": "force", "lib": ["es2022"], "types": []}}`))
	for _, c := range spliceCases(t) {
		spliced, err := c.splice(t)
		if err != nil {
			continue
		}
		for name, text := range c.repo.Texts {
			if len(c.repo.Files[name].Errors) == 0 {
				write(filepath.Join(c.name, name), text)
			}
		}
		write(filepath.Join(c.name, c.path), spliced)
	}
	compiler := filepath.Join(strings.TrimSpace(string(modules)), "typescript", "bin", "tsc")
	if output, err := exec.CommandContext(t.Context(), "node", compiler, "-p", root).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
