//go:build integration

package java

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

func TestAgreesWithJavac(t *testing.T) {
	for _, project := range []string{"commons-lang3", "guava", "jackson-databind"} {
		t.Run(project, func(t *testing.T) {
			dir := langtest.Work("heldout", "java", project)
			if _, err := os.Stat(dir); err != nil {
				t.Fatalf("%v: run python3 tools/corpus/fetch.py heldout", err)
			}
			references := langtest.Work("references", "java", project+".jsonl")
			if _, err := os.Stat(references); err != nil {
				if output, err := exec.CommandContext(t.Context(), "../../../tools/oracle/java/run.sh", dir, references).CombinedOutput(); err != nil {
					t.Fatalf("running the oracle: %v\n%s", err, output)
				}
			}
			repo := langtest.ReadRepo(t, Language, dir)
			agreement := langtest.Compare(t, repo, references)
			t.Logf("recall %.4f, precision %.4f: %d agreed, %d missed, %d spurious",
				agreement.Recall(), agreement.Precision(), agreement.Agreed, len(agreement.Missed), len(agreement.Spurious))
			const shown = 30
			t.Logf("missed:\n%s", strings.Join(agreement.Missed[:min(shown, len(agreement.Missed))], "\n"))
			t.Logf("spurious:\n%s", strings.Join(agreement.Spurious[:min(shown, len(agreement.Spurious))], "\n"))
			if agreement.Recall() < 0.90 || agreement.Precision() < 0.95 {
				t.Error("recall must be at least 0.90, and precision 0.95")
			}

			// The project compiles, so each of its files parses.
			for e := range repo.Entities {
				if e.Index == 0 && len(e.File.Errors) > 0 {
					t.Errorf("%s doesn't parse on lines %v", e.File.Path, e.File.Errors)
				}
			}

			sample := sampleOf(t, repo)
			langtest.CheckMasks(t, sample)
		})
	}
}

// sampleOf takes every eighth of the smaller files, since the checks parse a
// file again for each of its methods.
func sampleOf(t *testing.T, repo *langtest.Repo) *langtest.Repo {
	t.Helper()
	texts := map[string][]byte{}
	for i, path := range repo.Paths {
		if i%8 == 0 && len(repo.Texts[path]) < 20_000 {
			texts[path] = repo.Texts[path]
		}
	}
	return langtest.NewRepo(t, Language, texts)
}

func javac(t *testing.T, texts map[string][]byte) {
	t.Helper()
	dir := t.TempDir()
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-d", t.TempDir()}
	for path, text := range texts {
		if !isSource(path) {
			continue
		}
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, text, 0o600)); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	if output, err := exec.CommandContext(t.Context(), "javac", args...).CombinedOutput(); err != nil {
		t.Errorf("javac: %v\n%s", err, output)
	}
}

func TestWellKnownImportsCompile(t *testing.T) {
	var lines []string
	for name := range jdkClasses() {
		lines = append(lines, importSyntax.WellKnown(name, ""))
	}
	javac(t, map[string][]byte{"A.java": []byte(strings.Join(lines, "\n") + "\nclass A {}")})
}
