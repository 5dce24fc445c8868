//go:build unix

package apply

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// guarded runs its argument beside a guard, which ends their whole process group
// when descriptor 3 reaches its end. That happens even if this program is killed.
const guarded = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-`

// shellCommand returns the command, and a function that ends all that it started.
func shellCommand(ctx context.Context, line string) (*exec.Cmd, func(), error) {
	watched, held, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	command := exec.CommandContext(ctx, "/bin/sh", "-c", guarded, "sh", line)
	command.ExtraFiles = []*os.File{watched}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command, func() { _, _ = watched.Close(), held.Close() }, nil
}
