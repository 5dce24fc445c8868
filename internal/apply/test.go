package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"featlens/internal/text"
)

// DefaultTestTimeout is how long a test may run.
const DefaultTestTimeout = 10 * time.Minute

// Test is the user's shell command.
type Test struct {
	Command string
	// Dir is where it runs, or empty for the current folder.
	Dir string
	// Timeout is zero for the default.
	Timeout time.Duration
}

// TestFailure is a test that ran and didn't pass.
type TestFailure struct {
	// How ends the sentence that starts "the test", as in "failed with exit status 1".
	How string
	// Output is the end of what it printed, with secrets hidden.
	Output string
}

func (f *TestFailure) Error() string {
	return strings.TrimSpace("the test " + f.How + "\n" + f.Output)
}

// Run returns nil if the test passes, and a *TestFailure if it fails or takes too
// long. No process that it started outlives it.
func (t Test) Run(ctx context.Context) error {
	timeout := cmp.Or(t.Timeout, DefaultTestTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	command := shellCommand(limited, t.Command)
	var output tail
	command.Dir, command.Stdout, command.Stderr = t.Dir, &output, &output
	// A process that the test left in the background may hold its output open.
	command.WaitDelay = time.Second
	err := runContained(command)
	switch state := command.ProcessState; {
	case ctx.Err() != nil:
		return ctx.Err()
	case state != nil && state.Success():
		return nil
	case limited.Err() != nil:
		return &TestFailure{fmt.Sprintf("was stopped after %v", timeout), output.safe()}
	case !errors.As(err, new(*exec.ExitError)):
		return fmt.Errorf("starting the test: %w", err)
	case slices.Contains(cannotRun, state.ExitCode()):
		// No repair would mend this.
		return fmt.Errorf("the test command can't be run; check --test\n%s", output.safe())
	default:
		return &TestFailure{"failed with " + state.String(), output.safe()}
	}
}

// Much more is kept than is shown, so that a secret is whole when it is looked for.
const (
	keptOutput  = 128 << 10
	shownOutput = 4 << 10
)

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*keptOutput {
		t.kept = slices.Clone(t.kept[len(t.kept)-keptOutput:])
	}
	return len(p), nil
}

func (t *tail) safe() string {
	// Progress bars redraw their line with a carriage return.
	output := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(strings.ToValidUTF8(string(t.kept), "\uFFFD"))
	output = text.Printable(text.HideSecretsInOutput(output, os.Environ()))
	if len(output) > shownOutput {
		output = "…" + strings.ToValidUTF8(output[len(output)-shownOutput:], "")
	}
	return strings.TrimSpace(output)
}
