//go:build !unix

package apply

import (
	"context"
	"os/exec"
)

func shellCommand(ctx context.Context, line string) (*exec.Cmd, func(), error) {
	return exec.CommandContext(ctx, "cmd", "/C", line), func() {}, nil
}
