//go:build integration

package typescript_test

import (
	"flag"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
	"featlens/internal/lang/langtest/offered"
)

var targetsFlag = flag.Int("targets", 100, "the number of targets in each project")

func TestImportLinesResolve(t *testing.T) {
	eachProject(t, func(t *testing.T, folder string, repo *langtest.Repo) {
		// The compiler reads no components.
		isScript := func(name string) bool { return path.Ext(name) != ".vue" && path.Ext(name) != ".svelte" }
		lines, targets := offered.Lines(t, repo, *targetsFlag, isScript)
		lines = slices.DeleteFunc(lines, func(line offered.Line) bool { return !isScript(line.Home) })
		if len(lines) == 0 {
			t.Fatal("no import line was offered")
		}
		var verdicts []string
		ask(t, lines, &verdicts, "imports.cjs", folder)
		refused, linker := 0, repo.Linker()
		var own, others share
		for i, line := range lines {
			if verdicts[i] != "" {
				refused++
				t.Errorf("%s: %s\n\t%s", line.File, line.Text, verdicts[i])
			}
			ways := waysToImport(repo, linker, line)
			if written, ok := ways.byFile[line.File]; ok {
				if own.count(written == ways.offered); written != ways.offered {
					t.Logf("%s has %s, and not: %s", line.File, written, line.Text)
				}
				delete(ways.byFile, line.File)
			}
			if len(ways.byFile) > 0 {
				others.count(slices.Contains(slices.Collect(maps.Values(ways.byFile)), ways.offered))
			}
		}
		t.Logf("%d targets, %d lines, %d refused; as in the real file %d of %d; as in another file %d of %d",
			targets, len(lines), refused, own.same, own.all, others.same, others.all)
	})
}

type share struct{ same, all int }

func (s *share) count(isSame bool) {
	if s.all++; isSame {
		s.same++
	}
}

// ways holds specifiers, with relative ones made to start at the root so that they can be compared.
type ways struct {
	offered string
	byFile  map[string]string
}

// waysToImport finds the files that import what the line does.
func waysToImport(repo *langtest.Repo, linker lang.Linker, line offered.Line) ways {
	fromRoot := func(file string, imported code.Import) string {
		if strings.HasPrefix(imported.Module, ".") {
			return "./" + path.Join(path.Dir(file), imported.Module)
		}
		return imported.Module
	}
	probe, _ := language.Extract(line.File, []byte(line.Text))
	if len(probe.Imports) == 0 {
		return ways{}
	}
	ours := probe.Imports[0]
	found := ways{fromRoot(line.File, ours), map[string]string{}}
	meant := linker.Binds(probe, ours)
	for name, file := range repo.Files {
		for _, theirs := range file.Imports {
			if theirs.Local == ours.Local && theirs.Module != "" && meant != nil && linker.Binds(file, theirs) == meant {
				found.byFile[name] = fromRoot(name, theirs)
			}
		}
	}
	return found
}
