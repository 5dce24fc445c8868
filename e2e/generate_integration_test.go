//go:build integration

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

func init() { modelKills = 70 } //nolint:gochecknoinits // Only the build tag can choose the number.

func TestWrittenCodeRunsInOtherLanguages(t *testing.T) {
	modules, err := exec.Command("../tools/oracle/typescript/install.sh").Output()
	must(t, err)
	for _, language := range []string{"python", "typescript", "javascript", "java", "rust"} {
		t.Run(language, func(t *testing.T) {
			checkWrittenCodeRuns(t, language, "NODE_MODULES="+strings.TrimSpace(string(modules)))
		})
	}
}

// The model is tiny, so the task is too. What is tested is the whole path.
func TestWithARealModel(t *testing.T) {
	r := newRepo(t, `-- numbers_at_play.py --
def double(number):
    """Return twice the number."""
    raise NotImplementedError
-- weather/units.py --
def to_celsius(fahrenheit):
    """Convert a temperature to Celsius."""
    return (fahrenheit - 32) * 5 / 9
`)
	r.env = []string{"OPENAI_BASE_URL=" + serveModel(t, "chat") + "/v1", "FEATLENS_MODEL=SmolLM2-135M-Instruct"}

	r.try("generate", "numbers_at_play.py::double", "--max-tokens", "3").mustFail(t, 1, "cut off")
	g := r.generation("numbers_at_play.py::double", "--max-tokens", "300", "--write",
		"--test", `python3 -c "from numbers_at_play import double; assert double(21) == 42"`)
	if t.Log(g.Diff); !g.Written || g.Spent.Estimated || g.Spent.Input < 100 || g.Spent.Output == 0 {
		t.Errorf("got %+v", g)
	}

	before := r.run("features", "--all")
	mustContain(t, r.run("describe", "--max-tokens", "120"), "Described 2 features")
	mustContain(t, r.run("describe"), "none left to describe")
	after := r.run("features", "--all")
	if t.Log(after); after == before {
		t.Error("the features are described as they were")
	}
}
