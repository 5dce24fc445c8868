//go:build integration

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func init() { modelKills = 70 } //nolint:gochecknoinits // Only the build tag can choose the number.

func TestWrittenCodeRunsInOtherLanguages(t *testing.T) {
	modules, err := exec.Command("../tools/oracle/typescript/install.sh").Output()
	must(t, err)
	for _, language := range []string{"python", "typescript", "javascript", "java"} {
		t.Run(language, func(t *testing.T) {
			checkWrittenCodeRuns(t, language, "NODE_MODULES="+strings.TrimSpace(string(modules)))
		})
	}
}

// serveRealModel runs llama.cpp until the test ends, and returns the variables that choose it.
func serveRealModel(t *testing.T) []string {
	const script = "../tools/models/serve.sh"
	if out, err := exec.Command(script, "install", "chat").CombinedOutput(); err != nil {
		t.Fatalf("installing the model: %v\n%s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())

	// Its threads spin while they wait for each other, which a busy machine makes very costly.
	server := exec.CommandContext(t.Context(), script, "chat", port, "--threads", "1")
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	must(t, server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		<-ended
		t.Logf("llama.cpp took %v of processor time", server.ProcessState.UserTime()+server.ProcessState.SystemTime())
	})
	for url, deadline := "http://127.0.0.1:"+port, time.After(3*time.Minute); ; {
		select {
		case <-ended:
			t.Fatalf("llama.cpp ended:\n%s", &log)
		case <-deadline:
			t.Fatal("llama.cpp never became ready")
		case <-time.After(200 * time.Millisecond):
		}
		if response, err := http.Get(url + "/health"); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return []string{"OPENAI_BASE_URL=" + url + "/v1", "FEATLENS_MODEL=SmolLM2-135M-Instruct"}
		}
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
	r.env = serveRealModel(t)

	r.try("generate", "numbers_at_play.py::double", "--max-tokens", "3").mustFail(t, 1, "cut off")
	g := r.generation("numbers_at_play.py::double", "--max-tokens", "300", "--write",
		"--test", `python3 -c "from numbers_at_play import double; assert double(21) == 42"`)
	if t.Log(g.Diff); !g.Written || g.Spent.Estimated || g.Spent.Input < 100 || g.Spent.Output == 0 {
		t.Errorf("got %+v", g)
	}

	before := r.run("features")
	mustContain(t, r.run("describe", "--max-tokens", "120"), "Described 2 features")
	mustContain(t, r.run("describe"), "none left to describe")
	after := r.run("features")
	if t.Log(after); after == before {
		t.Error("the features are described as they were")
	}
}
