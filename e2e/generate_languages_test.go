package e2e

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"featlens/internal/llm/llmtest"
)

// newTill writes the repository in testdata/generate for a language. In such an
// archive, the last files are named "reply TARGET", and the comment is a command
// that passes once the replies are all in place.
func newTill(t *testing.T, language string) (r *repo, replies []txtar.File, check string) {
	archive, err := txtar.ParseFile("testdata/generate/" + language + ".txtar")
	must(t, err)
	first := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "reply ") })
	return newRepo(t, string(txtar.Format(&txtar.Archive{Files: archive.Files[:first]}))), archive.Files[first:], string(archive.Comment)
}

func (r *repo) writeReplies(replies []txtar.File) (diffs string) {
	r.t.Helper()
	for _, reply := range replies {
		server := r.withModel(llmtest.Step{Text: string(reply.Data)})
		diffs += r.generation(strings.TrimPrefix(reply.Name, "reply "), "-r", "Format the price of orders.", "--write").Diff
		if requests := server.Requests(); len(requests) != 1 {
			r.t.Fatalf("the right %s was sent back for repair: %s", reply.Name, requests[1].Body)
		}
	}
	return diffs
}

// checkWrittenCodeRuns fills in a stub, adds a method and creates a file, all with
// imports missing, and has the language's own tools judge.
func checkWrittenCodeRuns(t *testing.T, language string, env ...string) {
	needsUnix(t, "sh and the language's tools")
	r, replies, check := newTill(t, language)
	diffs := r.writeReplies(replies)
	command := exec.Command("/bin/sh", "-c", check)
	command.Dir, command.Env = r.dir, append(os.Environ(), env...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%s%v\n%s\n%s", check, err, out, diffs)
	}
}

func TestWrittenGoRuns(t *testing.T) {
	t.Parallel()
	checkWrittenCodeRuns(t, "go")
}

// Each language's own property tests try many more shapes of function.
func TestAFunctionsOwnBodyChangesNoByte(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "5"} {
		usual := flag.Lookup(name).Value.String()
		must(t, flag.Set(name, value))
		t.Cleanup(func() { _ = flag.Set(name, usual) })
	}
	for _, language := range []string{"python", "go", "typescript", "javascript", "java", "rust"} {
		r, replies, _ := newTill(t, language)
		target := strings.TrimPrefix(replies[0].Name, "reply ")
		r.withModel(llmtest.Step{Text: string(replies[0].Data)})
		g := r.generation(target, "--write")
		clean := r.read(g.Target.Path)
		rapid.Check(t, func(rt *rapid.T) {
			saved := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(rt, "mark")
			for line := range strings.Lines(clean) {
				saved += strings.TrimSuffix(line, "\n") + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "end")
			}
			if rapid.Bool().Draw(rt, "unended") {
				saved = strings.TrimRight(saved, "\r\n")
			}
			r.write(g.Target.Path, saved)
			r.withModel(llmtest.Step{Text: strings.Replace(rapid.SampledFrom([]string{"BODY", "Sure:\n```\nBODY\n```\nDone."}).Draw(rt, "reply"), "BODY", strings.TrimRight(g.Body, "\n"), 1)})
			if out := r.try("generate", target, "--write", "--replace"); out.code != 0 || out.stdout != "" || r.read(g.Target.Path) != saved {
				rt.Fatalf("%s: %+v", language, out)
			}
		})
	}
}
