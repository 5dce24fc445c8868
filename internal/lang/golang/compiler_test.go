//go:build integration

package golang

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

func TestAgreesWithGoTypes(t *testing.T) {
	for _, project := range []string{"bbolt", "cobra", "go-git"} {
		t.Run(project, func(t *testing.T) {
			dir := langtest.Work("heldout", "go", project)
			if _, err := os.Stat(dir); err != nil {
				t.Fatalf("%v: run python3 tools/corpus/fetch.py heldout", err)
			}
			checkProject(t, dir, langtest.Work("references", "go", project+".jsonl"))
		})
	}
}

func checkProject(t *testing.T, dir, references string) {
	t.Helper()
	if _, err := os.Stat(references); err != nil {
		run(t, ".", "../../../tools/oracle/go/run.sh", dir, references)
	}
	repo := langtest.ReadRepo(t, Language, dir)
	a := langtest.Compare(t, repo, references)
	t.Logf("recall %.4f and precision %.4f, with %d references agreed", a.Recall(), a.Precision(), a.Agreed)
	for fault, list := range map[string][]string{"missed": a.Missed, "spurious": a.Spurious} {
		t.Logf("%d %s\n%s", len(list), fault, strings.Join(list[:min(40, len(list))], "\n"))
	}
	if a.Recall() < 0.90 || a.Precision() < 0.95 {
		t.Error("recall must reach 0.90, and precision 0.95")
	}
	checkCodeThatCompiles(t, repo)

	// Each check parses a file several times for each of its functions.
	const sampled, largest = 25, 30_000
	sample := map[string][]byte{}
	for i := 0; i < len(repo.Paths); i += max(1, len(repo.Paths)/sampled) {
		if text := repo.Texts[repo.Paths[i]]; len(text) < largest {
			sample[repo.Paths[i]] = text
		}
	}
	repo = langtest.NewRepo(t, Language, sample)
	langtest.CheckMasks(t, repo)
}

// checkCodeThatCompiles checks that what a function uses is usable there with no
// further import.
func checkCodeThatCompiles(t *testing.T, repo *langtest.Repo) {
	t.Helper()
	linker := repo.Linker()
	for e := range repo.Entities {
		for _, link := range linker.Uses(e) {
			if !linker.Usable(e, link.To) || linker.Import(e.File, link.To) != "" {
				t.Errorf("%s:%d: %s is said to be out of reach", e.File.Path, e.Line, linker.Name(link.To))
			}
		}
	}
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}
