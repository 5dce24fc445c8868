//go:build integration

package prompt_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/eval"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/lang/langtest"
)

var (
	projects = flag.String("projects", langtest.Work("heldout/*/*"), "patterns for the projects' folders, with spaces between them")
	targets  = flag.Int("targets", 10, "how many functions of each project to write a prompt for")
)

func TestCodeInRealPromptsParses(t *testing.T) {
	blocks, broken := 0, 0
	for pattern := range strings.FieldsSeq(*projects) {
		dirs, _ := filepath.Glob(pattern)
		for _, dir := range dirs {
			snapshot, err := index.New(index.DefaultConfig(dir, all.Languages())).Refresh(t.Context())
			must(t, err)
			tasks, err := eval.Mining{Limit: *targets, Undocumented: true}.Mine(t.Context(), snapshot)
			must(t, err)
			for i, task := range tasks {
				request := answer.Request{Target: task.Target(), Requirement: task.Name, Budget: []int{0, 1000, 0, 12000}[i%4]}
				found, err := answer.For(t.Context(), snapshot, request)
				if err != nil {
					t.Logf("%s %s: %v", dir, task.Target(), err)
					continue
				}
				count, faults := syntaxErrors(found)
				blocks, broken = blocks+count, broken+len(faults)
				for _, fault := range faults {
					t.Log(fmt.Sprintf("%s %s, budget %d: ", dir, task.Target(), request.Budget), fault)
				}
			}
		}
	}
	if t.Logf("%d of %d blocks don't parse", broken, blocks); blocks == 0 || broken > 0 {
		t.Fail()
	}
}
