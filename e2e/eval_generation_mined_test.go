package e2e

import (
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"featlens/internal/eval"
	"featlens/internal/eval/jsonl"
	"featlens/internal/llm/llmtest"
)

// Only Label can be judged: no test runs Untested, and the tests of the package failing fail as it is.
const goLibrary = `
-- library/go.mod --
module library

go 1.22
-- library/words/words.go --
package words

func Tidy(text string) string { return text[1 : len(text)-1] }
-- library/shelf/shelf.go --
package shelf

import (
	"strings"

	"library/words"
)

const shelves = 3

// Label tidies a title and puts it in capitals.
func Label(title string) string {
	realVariable := words.Tidy(title)
	return strings.ToUpper(realVariable)
}

// Untested counts the shelves of the library.
func Untested() int { return shelves }
-- library/shelf/shelf_test.go --
package shelf

import (
	"os"
	"testing"
)

func TestLabel(t *testing.T) {
	os.WriteFile("litter", nil, 0o666)
	if Label(" emma ") != "EMMA" {
		t.Fatal("wrong label")
	}
}
-- library/failing/failing.go --
package failing

const floors = 2

// Floors counts the floors of the library.
func Floors() int { return floors }
-- library/failing/failing_test.go --
package failing

import "testing"

func TestFloors(t *testing.T) { t.Fatal("always wrong", Floors()) }
`

// goLibraryReply uses Tidy only if it was shown it, and imports nothing.
func goLibraryReply(prompt string) string {
	if strings.Contains(prompt, "func Tidy") {
		return "Here it is:\n```go\nfunc Label(title string) string {\n\treturn strings.ToUpper(words.Tidy(title))\n}\n```"
	}
	return "```go\nreturn strings.ToUpper(title)\n```"
}

func squeezed(tables string) string { return strings.Join(strings.Fields(tables), " ") }

func TestEvalGenerationUsesARepositorysOwnTests(t *testing.T) {
	needsUnix(t, "Go, which Wine lacks")
	t.Parallel()
	r := newRepo(t, goLibrary)
	server := llmtest.Serve(t, func(_ int, request llmtest.Received) llmtest.Step {
		return llmtest.Step{Text: goLibraryReply(request.Body)}
	})
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	r.env = append(server.Env(), "GOCACHE="+strings.TrimSpace(string(goCache)))
	source := r.read("library/shelf/shelf.go")
	run := func(args ...string) string {
		return squeezed(r.run(append([]string{"eval", "generation", "library", "--test", "go test -vet=off ./{dir}"}, args...)...))
	}
	scores := []string{"none 1 0.000 (0.000–0.793) 1 0.000", "featlens+limit=5 1 1.000 (0.207–1.000) 1 1.000", "gain over none"}

	tables := run("--method", "none,featlens+limit=5", "--out", "run")
	mustContain(t, tables, append(scores, "Untested: a body that only raises passes", "Floors: the real body doesn't pass")...)
	mustAsk(t, server, 2)

	mustContain(t, run("--method", "none,featlens+limit=5", "--prompts", "prompts.jsonl", "--max-tasks", "1"), "none 1 ", "featlens+limit=5 1 ")
	exchanges, err := jsonl.Read[eval.Exchange](r.path("prompts.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range exchanges {
		mustOmit(t, e.Prompt, "realVariable", "ToUpper", `"strings"`, "EMMA")
		mustContain(t, server.Requests()[i].Body, strings.Trim(jsonLine(map[string]any{"content": e.Prompt}), "{}\n"), e.System)
		exchanges[i].Reply = new(goLibraryReply(e.Prompt))
	}
	if err := jsonl.Write(r.path("replies.jsonl"), append(exchanges, eval.Exchange{Namespace: "Lost", Variant: "none", Reply: new("")})); err != nil {
		t.Fatal(err)
	}
	mustContain(t, run("--replies", "replies.jsonl"), append(scores, "Lost: it has a reply, but is no task")...)
	r.try("eval", "generation", "library", "--prompts", "replies.jsonl").mustFail(t, 2, "would overwrite")
	mustAsk(t, server, 2)

	r.mustHold("library/shelf/shelf.go", source)
	if _, err := os.Stat(r.path("library/shelf/litter")); err == nil {
		t.Error("the tests ran in the repository")
	}
}

// The command stands in for each language's tests: it fails for the stub, and for a file that lacks the import or the call.
func TestEvalGenerationMinesEveryLanguage(t *testing.T) {
	t.Parallel()
	for file, archive := range map[string]string{
		"my app/$(x) & %PATH%.py": "-- words.py --\ndef tidy(s):\n    return s\n-- my app/$(x) & %PATH%.py --\nfrom words import tidy\n\n\n" +
			"def label(s):\n    \"\"\"Tidy the title of a book.\"\"\"\n    return tidy(s)\n",
		"app/[id]/page.ts": "-- words.ts --\nexport function tidy(s: string) { return s; }\n-- app/[id]/page.ts --\n" +
			"import { tidy } from '../../words';\n\n/** Tidy the title of a book. */\nexport const label = (s: string) => tidy(s);\n",
		"b/Shelf.java": "-- a/Words.java --\npackage a;\npublic class Words { public static String tidy(String s) { return s; } }\n" +
			"-- b/Shelf.java --\npackage b;\n\nimport a.Words;\n\nclass Shelf {\n    /** Tidy the title of a book. */\n" +
			"    String label(String s) {\n        return Words.tidy(s);\n    }\n}\n",
	} {
		r, call := newRepo(t, archive), "tidy(s)"
		if strings.HasSuffix(file, ".java") {
			call = "Words.tidy(s);"
		}
		server := r.withModel(llmtest.Step{Text: "return " + call})
		test := act("expect") + ` {file} import && ` + act("expect") + ` {dir}/{stem}` + path.Ext(file) + ` "tidy(s)"`
		tables := r.run("eval", "generation", "--test", test, "--out", t.TempDir())
		mustContain(t, squeezed(tables), "featlens 1 1.000 (0.207–1.000) 1 1.000")
		mustOmit(t, server.Requests()[0].Body, "return "+call, "=\\u003e "+call)
	}
}

func TestEvalGenerationRefusesBadInputForARepository(t *testing.T) {
	t.Parallel()
	r := newRepo(t, goLibrary)
	reply := `{"namespace": "a", "reply": ""}` + "\n"
	r.write("twice.jsonl", reply+reply)
	r.write("unanswered.jsonl", `{"namespace": "a", "prompt": "b"}`)
	for args, want := range map[string]string{
		"--prompts p --test absent-program":      "can't be run",
		"--prompts p --test git":                 "git help",
		"--prompts p --test echo":                "only raises passes",
		"--prompts p --test=":                    "needs a command",
		"--prompts p --run-tests environments":   "--test is for",
		"--prompts p --method file+limit=many":   "unknown setting",
		"--prompts p --method file+limit=100000": "number of entities",
		"--prompts p --out run":                  "give either",
		"--replies twice.jsonl":                  "two replies for a",
		"--replies unanswered.jsonl":             `as "reply"`,
	} {
		if out := r.try(append([]string{"eval", "generation", "library"}, strings.Fields(args)...)...); out.code == 0 {
			t.Errorf("%s succeeded", args)
		} else {
			mustContain(t, out.stderr, want)
		}
	}
}
