//go:build unix

package e2e

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/creack/pty"
)

// onTerminal returns what a command that must succeed shows on a terminal of that width.
func (r *repo) onTerminal(columns uint16, args ...string) string {
	r.t.Helper()
	command := r.command(args...)
	// Progress depends on the machine's speed, so it is kept off the screen.
	var stderr strings.Builder
	command.Stderr = &stderr
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: columns})
	if err != nil {
		r.t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	// Linux ends a terminal's output with an error.
	shown, _ := io.ReadAll(terminal)
	if err := command.Wait(); err != nil {
		r.t.Fatalf("featlens %v: %v\n%s", args, err, &stderr)
	}
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func withoutColours(shown string) string {
	return regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(shown, "")
}

func TestTerminalGetsARankedListAndAPipeGetsThePrompt(t *testing.T) {
	r := newShop(t)
	answer := r.context(shopTarget)
	if piped := r.run("context", shopTarget); piped != answer.Context {
		t.Errorf("a pipe got:\n%s", piped)
	}
	if asked := r.onTerminal(80, "context", shopTarget, "--format", "markdown"); asked != answer.Context {
		t.Errorf("--format markdown on a terminal gave:\n%s", asked)
	}
	for columns, linesEach := range map[int]int{250: 1, 72: 2} {
		shown := r.onTerminal(uint16(columns), "context", shopTarget)
		mustContain(t, shown, "\x1b[32mshop/checkout.py:35\x1b[0m")
		lines := strings.Split(withoutColours(shown), "\n")
		for i, e := range answer.Entities {
			entry := strings.Join(lines[2+i*linesEach:][:linesEach], "\n")
			mustContain(t, entry, fmt.Sprintf("%2d  ", i+1), e.Name[strings.LastIndex(e.Name, ".")+1:], fmt.Sprintf("%s:%d", e.Path, e.StartLine), e.Why[0])
		}
		if slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > columns }) {
			t.Errorf("a line is longer than %d columns:\n%s", columns, shown)
		}
	}
}

func TestTerminalColoursCanBeRefused(t *testing.T) {
	r := newShop(t)
	r.env = []string{"NO_COLOR="}
	coloured := r.onTerminal(250, "context", shopTarget)
	mustContain(t, coloured, "\x1b[")
	want := withoutColours(coloured)
	if piped := r.run("context", shopTarget, "--format", "list"); piped != want {
		t.Errorf("a piped list is:\n%q", piped)
	}
	for _, setting := range []string{"NO_COLOR=1", "TERM=dumb"} {
		if r.env = []string{setting}; r.onTerminal(250, "context", shopTarget) != want {
			t.Errorf("%s gave:\n%q", setting, r.onTerminal(250, "context", shopTarget))
		}
	}
}

const oddlyNamedFile = "odd \"name\" <b>\x1b[2J`.py"

func TestTerminalNeverActsOnAFilesName(t *testing.T) {
	r := newRepo(t, "")
	r.write(oddlyNamedFile, "def wave(): return 1\n")
	r.env = []string{"NO_COLOR=1"}
	shown := r.onTerminal(120, "context", "-r", "Call wave.")
	mustContain(t, shown, "wave", `\x1b[2J`)
	mustOmit(t, shown+r.run("__complete", "context", ""), "\x1b")
}

func TestTerminalMermaidHasEveryEntityAndRelation(t *testing.T) {
	r := newShop(t)
	// No other file could import this one.
	r.write("shop/"+oddlyNamedFile, "def _refund_(): return 1\nclass Checkout: ...\n")
	args := []string{"shop/" + oddlyNamedFile + "::Checkout.refund", "-r", "Refund the order with _refund_.", "-n", "200"}
	answer, chart := r.context(args...), r.run(append([]string{"context", "--format", "mermaid"}, args...)...)
	names := entityNames(answer)
	if len(answer.Relations) == 0 || !strings.HasPrefix(chart, "flowchart LR\n") {
		t.Fatalf("there are %d relations, and the chart is:\n%s", len(answer.Relations), chart)
	}
	mustContain(t, chart, `target(["Checkout.refund"])`, `["shop/odd #34;name#34; #60;b#62;`, "#95;refund#95;", fmt.Sprintf(`n%d["(%d) `, len(names), len(names)))
	mustOmit(t, chart, "\x1b", "<", "`")
	for _, relation := range answer.Relations {
		mustContain(t, chart, fmt.Sprintf("n%d -->|%s| n%d\n", slices.Index(names, relation.From)+1, relation.Kind, slices.Index(names, relation.To)+1))
	}
}

func TestTerminalCompletesTargets(t *testing.T) {
	r := newShop(t)
	r.write(".featlensignore", "shop/cheap.py\n")
	r.write("shop/cheap.py", "")
	r.write("shop/checklist.txt", "")
	r.write(".git/HEAD", "")
	const goesOn, isDone = ":6\n", ":4\n"
	for _, test := range []struct {
		folder string
		words  []string
		want   string
	}{
		{"", []string{"context", "sh"}, "shop/\n" + goesOn},
		{"", []string{"context", "shop/che"}, "shop/checkout.py\n" + goesOn},
		{"", []string{"context", "./shop/m"}, "./shop/mail.py\n./shop/money.py\n" + goesOn},
		{"", []string{"context", "shop/checkout.py::Checkout.re"}, shopTarget + "\n" + isDone},
		{"", []string{"context", "shop/reports.py::nothing"}, isDone},
		{"", []string{"context", "--repo", "shop", "che"}, "checkout.py\n" + goesOn},
		{"shop", []string{"context", "checkout.py::Checkout.s"}, "checkout.py::Checkout.ship\n" + isDone},
		{"", []string{"context", "../"}, isDone},
		{"", []string{"context", shopTarget, ""}, isDone},
		{"", []string{"context", "--format", "mer"}, "mermaid"},
	} {
		command := r.command(append([]string{"__complete"}, test.words...)...)
		command.Dir = r.path(test.folder)
		if got := r.finish(command).stdout; got != test.want && (strings.HasSuffix(test.want, "\n") || !strings.Contains(got, test.want)) {
			t.Errorf("%q completed to %q, want %q", test.words, got, test.want)
		}
	}
	for _, typed := range []string{"shop/checkout.py", "shop/checkout.py:", "shop/checkout.py::"} {
		mustContain(t, r.run("__complete", "context", typed), "shop/checkout.py::Checkout\n", shopTarget+"\n")
	}
}

func TestTerminalEveryCommandHasAnExample(t *testing.T) {
	r := newRepo(t, "")
	var seen []string
	var walk func(path ...string)
	walk = func(path ...string) {
		seen = append(seen, strings.Join(path, " "))
		help := r.run(append(slices.Clone(path), "--help")...)
		_, examples, _ := strings.Cut(help, "\nExamples:\n")
		if name := strings.TrimSpace("featlens " + strings.Join(path, " ")); !strings.Contains(strings.Split(examples, "\n\n")[0], name) {
			t.Errorf("'%s --help' has no example", name)
		}
		for _, group := range commandGroups(help) {
			for _, name := range group[1:] {
				walk(append(slices.Clone(path), name)...)
			}
		}
	}
	walk()
	mustContain(t, strings.Join(seen, ","), "context", "mcp", "completion zsh")
}

func TestTerminalExitCodesAreAsTheHelpSays(t *testing.T) {
	r := newShop(t)
	mustContain(t, r.run("--help"), "Exit codes:\n  0 ", "\n  1 ", "\n  2 ", "\n  130 ", "NO_COLOR")
	if version := r.run("--version"); !regexp.MustCompile(`^featlens version \S+\n$`).MatchString(version) {
		t.Errorf("the version is %q", version)
	}
	for line, want := range map[string]int{
		"context -r x --repo missing": 1, "context --format yaml": 2, "contxt": 2, "context": 2, "context shop/missing.py:3": 2, "mcp extra": 2,
	} {
		if out := r.try(strings.Fields(line)...); out.code != want || out.stdout != "" || out.stderr == "" {
			t.Errorf("featlens %s gave %+v, want exit code %d and only a message", line, out, want)
		}
	}
}
