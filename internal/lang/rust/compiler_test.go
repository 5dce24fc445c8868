//go:build integration

package rust

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang/langtest"
)

var (
	projects = flag.String("projects", "", "other projects to compare, between spaces")
	listed   = flag.Int("listed", 0, "how many disagreements of each kind to list")
)

func TestAgreesWithRustAnalyzer(t *testing.T) {
	dirs := strings.Fields(*projects)
	if len(dirs) == 0 {
		dirs = langtest.Corpus(t, ".rs")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			references := langtest.Work("references", "rust", filepath.Base(dir)+".jsonl")
			if _, err := os.Stat(references); err != nil {
				if output, err := exec.CommandContext(t.Context(), "../../../tools/oracle/rust/run.sh", dir, references).CombinedOutput(); err != nil {
					t.Fatalf("the oracle failed: %v\n%s", err, output)
				}
			}
			repo := langtest.ReadRepo(t, Language, dir)
			a := langtest.Compare(t, repo, references)
			t.Logf("recall %.4f and precision %.4f, with %d references agreed", a.Recall(), a.Precision(), a.Agreed)
			for fault, list := range map[string][]string{"missed": a.Missed, "spurious": a.Spurious} {
				for i := 0; *listed > 0 && i < len(list); i += max(1, len(list) / *listed) {
					t.Log(fault, list[i])
				}
			}
			if a.Recall() < 0.90 || a.Precision() < 0.97 {
				t.Error("recall must reach 0.90, and precision 0.97")
			}
			checkCodeThatCompiles(t, repo)
		})
	}
}

// checkCodeThatCompiles checks that such code parses, is said to invent no name, and may use nearly all that it does.
func checkCodeThatCompiles(t *testing.T, repo *langtest.Repo) {
	linker, links, refused := repo.Linker(), 0, 0
	for e := range repo.Entities {
		if e.Index == 0 && len(e.File.Errors) > 0 {
			t.Errorf("%s:%d doesn't parse", e.File.Path, e.File.Errors[0])
		}
		for i := 0; e.Index == 0 && i < len(e.File.Imports); i++ {
			if unknown := linker.JudgeImport(e.File, e.File.Imports[i]); unknown.Certain {
				t.Errorf("%s: the import of %s is said to fail", e.File.Path, unknown.Name)
			}
		}
		if !e.Kind.Callable() || e.Is(flagMacro) {
			continue
		}
		for _, unknown := range linker.Unresolved(e) {
			if unknown.Certain {
				t.Errorf("%s:%d: %s is said to be unknown", e.File.Path, e.Line, unknown.Name)
			}
		}
		for _, link := range linker.Uses(e) {
			if links++; !linker.Usable(e, link.To) && !link.To.Is(code.Hidden) {
				if refused++; refused <= *listed {
					t.Logf("%s:%d: %s is said to be out of reach", e.File.Path, e.Line, linker.Name(link.To))
				}
			}
		}
	}
	if t.Logf("%d of %d references are said to be out of reach", refused, links); 100*refused > links {
		t.Error("that is over 1%")
	}
}
