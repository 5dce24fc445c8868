//go:build integration

package all

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

// TestOnlyInventedNamesAreCertain reads released projects without their dependencies. No name in
// them may be called certainly missing, but for the projects' own faults in testdata/faults.txt.
// Misspelt names must be, or calling nothing certain would pass.
func TestOnlyInventedNamesAreCertain(t *testing.T) {
	faults, err := os.ReadFile("testdata/faults.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, extension := range []string{".go", ".java", ".js", ".ts", ".py", ".rs"} {
		t.Run(extension, func(t *testing.T) {
			language, _ := Languages().Of("a" + extension)
			var total tally
			for _, dir := range langtest.Corpus(t, extension) {
				repo := langtest.ReadRepo(t, language, dir)
				total.checkRealNames(t, repo, string(faults))
				total.misspell(t, repo)
			}
			t.Logf("%+v", total)
			if 2*total.names.certain < total.names.tried || 5*total.members.certain < total.members.tried {
				t.Error("half of the misspelt names must be certain, and a fifth of the members")
			}
		})
	}
}

type tally struct {
	callables      int
	names, members misspellings
}

type misspellings struct{ tried, noticed, certain int }

func (total *tally) checkRealNames(t *testing.T, repo *langtest.Repo, faults string) {
	linker := repo.Linker()
	for e := range repo.Entities {
		if !e.Kind.Callable() {
			continue
		}
		total.callables++
		for _, unknown := range linker.Unresolved(e) {
			if unknown.Certain && !strings.Contains(faults, fmt.Sprintf("\n%s/%s %s\n", repo.Name, e.File.Path, unknown.Name)) {
				t.Errorf("%s/%s %s is said not to exist, in %s on line %d", repo.Name, e.File.Path, unknown.Name, e.Name, e.Line)
			}
		}
	}
}

// misspell changes one use of the repository's own code in each of some files.
func (total *tally) misspell(t *testing.T, repo *langtest.Repo) {
	const most = 200
	random, linker := rand.New(rand.NewPCG(1, 2)), repo.Linker()
	callables := slices.DeleteFunc(slices.Collect(repo.Entities), func(e *code.Entity) bool { return !e.Kind.Callable() || len(e.Refs) == 0 })
	random.Shuffle(len(callables), func(i, j int) { callables[i], callables[j] = callables[j], callables[i] })
	type change struct {
		line   int
		name   string
		counts *misspellings
	}
	changes, changed := map[string]change{}, map[string]*code.File{}
	for _, e := range callables {
		ref := e.Refs[random.IntN(len(e.Refs))]
		name, path := e.File.Exprs[ref.Expr].Name, e.File.Path
		if len(changes) == most || changed[path] != nil || ref.Relation == code.Defines || ref.Line <= e.Line ||
			!slices.ContainsFunc(linker.Uses(e), func(link code.Link) bool { return link.To.Name == name }) {
			continue
		}
		lines := strings.SplitAfter(string(repo.Texts[path]), "\n")
		line := lines[ref.Line-1]
		at := regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).FindAllStringIndex(line, -1)
		if len(at) != 1 {
			continue
		}
		suffix := fmt.Sprint("Zq", len(changes))
		lines[ref.Line-1] = line[:at[0][1]] + suffix + line[at[0][1]:]
		file, err := repo.Language.Extract(path, []byte(strings.Join(lines, "")))
		if err != nil {
			t.Fatal(err)
		}
		counts := &total.names
		if strings.HasSuffix(line[:at[0][0]], ".") {
			counts = &total.members
		}
		changed[path], changes[path] = file, change{int(ref.Line), name + suffix, counts}
	}
	for path, file := range changed {
		repo.Files[path] = file
	}
	linker = repo.Linker()
	for path, c := range changes {
		c.counts.tried++
		unknowns := linker.Unresolved(changed[path].CallableAt(c.line))
		if i := slices.IndexFunc(unknowns, func(u lang.Unknown) bool { return strings.HasSuffix(u.Name, c.name) }); i >= 0 {
			c.counts.noticed++
			if unknowns[i].Certain {
				c.counts.certain++
			}
		}
	}
}
