package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/source"
)

// capped returns featlens with 512 MiB of data and ten seconds of processor
// time. The system ends a process that takes more, whatever the machine's load. Windows has no such caps.
func (r *repo) capped(args ...string) *exec.Cmd {
	command := r.command(args...)
	if !onWindows {
		underLimits(r.t, "ulimit -d 524288 && ulimit -t 10", command)
	}
	// Every thread's stack counts as data.
	command.Env = append(command.Env, "GOMAXPROCS=2")
	return command
}

func (r *repo) mustRefuse(command *exec.Cmd, reason string) {
	r.t.Helper()
	out := r.finish(command)
	if out.code < 1 || out.stdout != "" || len(out.stderr) > 1000 || !strings.Contains(out.stderr, reason) {
		r.t.Errorf("exit %d, and not a short refusal with %q: %.1000s", out.code, reason, out.stderr)
	}
}

func TestLimitOnFileSize(t *testing.T) {
	r := newShop(t)
	const last = "\ndef last():\n    \"\"\"Send mail.\"\"\"\n"
	largest := strings.Repeat("# a line of comment, 32 in size\n", source.MaxFileSize/32)[len(last):] + last
	r.write("largest.py", "#"+largest[1:])
	r.write("larger.py", "#"+largest)
	r.write("vast.py", "")
	must(t, os.Truncate(r.path("vast.py"), 2<<30))

	mustContain(t, r.finish(r.capped("context", "largest.py::last")).stdout, "def send_mail(")
	for _, name := range []string{"larger.py", "vast.py"} {
		r.mustRefuse(r.capped("context", name, "-r", "Send mail."), "limit of 4 MiB")
	}
}

func TestLimitOnNesting(t *testing.T) {
	for name, around := range map[string][2]string{
		"a.py":   {"def f():\n    return ", "\n"},
		"a.ts":   {"function f() { return ", "}\n"},
		"A.java": {"class A { int f() { return ", "; } }\n"},
		"a.go":   {"package a\nfunc f() int { return ", "}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			nest := func(open, shut string, depth int) {
				r.write(name, around[0]+"("+strings.Repeat(open, depth)+"1"+strings.Repeat(shut, depth)+")"+around[1])
			}
			ask := func() *exec.Cmd { return r.capped("context", name, "-r", "Count.") }
			nest("(\n", ")", 500)
			if out := r.finish(ask()); out.code != 0 {
				t.Errorf("500 levels are refused: %s", out.stderr)
			}
			for _, level := range [][2]string{{"(\n", ")"}, {"f(\n", ")"}, {"1+\n", ""}} {
				nest(level[0], level[1], 100_000)
				r.mustRefuse(ask(), "nested")
			}
		})
	}
}

type endless string

func (e endless) Read(into []byte) (int, error) {
	return copy(into, strings.Repeat(string(e), 100)), nil
}

func TestLimitOnRequestSize(t *testing.T) {
	r := newShop(t)
	piped := func(requirement string) *exec.Cmd {
		command := r.capped("context", shopTarget, "-r", "-")
		command.Stdin = strings.NewReader(requirement)
		return command
	}
	for _, unit := range []string{"refund. ", "a", "aB", "(", "1", "退款ab"} {
		longest := "x" + strings.Repeat(unit, answer.MaxRequirement/len(unit))[len(unit):] + strings.Repeat("x", len(unit)-1)
		if out := r.finish(piped(longest)); out.code != 0 {
			t.Errorf("the longest requirement of %q exits with %d: %.1000s", unit, out.code, out.stderr)
		}
		r.mustRefuse(piped(longest+"x"), "longer than 256 KB")
	}
	command := piped("")
	command.Stdin = endless("refund\r\n")
	r.mustRefuse(command, "longer than 256 KB")
	r.mustRefuse(r.capped("context", strings.Repeat("a/", 15_000)+"b.py", "-r", "x"), "longer than")
}
