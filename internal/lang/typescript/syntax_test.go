//go:build integration

package typescript_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

var projectsFlag = flag.String("projects", "", "folders to check in place of the held-out projects, separated by spaces")

func eachProject(t *testing.T, test func(t *testing.T, folder string, repo *langtest.Repo)) {
	folders := strings.Fields(*projectsFlag)
	if len(folders) == 0 {
		folders = slices.Concat(langtest.Corpus(t, ".ts"), langtest.Corpus(t, ".js"))
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder, langtest.ReadRepo(t, language, folder)) })
	}
}

// ask runs one of the oracle's scripts, which reads and prints JSON.
func ask(t *testing.T, question, answer any, script string, arguments ...string) {
	t.Helper()
	modules, err := exec.CommandContext(t.Context(), oracle+"install.sh").Output()
	if err != nil {
		t.Fatalf("installing the compiler: %v", err)
	}
	input, _ := json.Marshal(question)
	command := exec.CommandContext(t.Context(), "node", append([]string{oracle + script}, arguments...)...)
	command.Env = append(os.Environ(), "NODE_PATH="+strings.TrimSpace(string(modules)), "NODE_OPTIONS=--max-old-space-size=4096")
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		t.Fatalf("running %s: %v", script, err)
	}
}

func TestWhatTheCompilerParsesHasNoErrors(t *testing.T) {
	eachProject(t, func(t *testing.T, folder string, repo *langtest.Repo) {
		rejected, valid := []string{}, []string{}
		for path, file := range repo.Files {
			if len(file.Errors) > 0 && !strings.HasSuffix(path, ".vue") && !strings.HasSuffix(path, ".svelte") {
				rejected = append(rejected, folder+"/"+path)
			}
		}
		slices.Sort(rejected)
		ask(t, rejected, &valid, "syntax.cjs")
		t.Logf("%d of %d files have false errors", len(valid), len(repo.Files))
		for _, name := range valid {
			path := strings.TrimPrefix(name, folder+"/")
			lines := repo.Files[path].Errors
			line := lines[len(lines)-1]
			t.Errorf("%s:%d: %.120s", path, line, bytes.TrimSpace(bytes.Split(repo.Texts[path], []byte("\n"))[line-1]))
		}
	})
}
