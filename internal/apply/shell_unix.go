//go:build unix

package apply

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// guarded runs its argument beside a guard, which ends their whole process group
// when descriptor 3 reaches its end. That happens even if this program is killed.
const guarded = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-`

// cannotRun has the shell's statuses for a command that isn't executable or isn't found.
var cannotRun = []int{126, 127}

// QuoteWord makes text one word of a test's command.
func QuoteWord(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", guarded, "sh", line)
}

// runContained runs the command, and then ends all that it started.
func runContained(command *exec.Cmd) error {
	watched, held, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _, _ = watched.Close(), held.Close() }()
	command.ExtraFiles = []*os.File{watched}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command.Run()
}
