//go:build integration

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

// Each size runs out at another point: before the database exists, in its
// first pages, or part way through the files. The disk is a tmpfs in a mount
// namespace, so it vanishes with the shell that holds it.
func TestFullDisk(t *testing.T) {
	const script = `mount -t tmpfs -o size="$2" none "$FEATLENS_CACHE" &&
		"$0" context "$1" &&
		mount -o remount,size=64m "$FEATLENS_CACHE" && "$0" context "$1" 2>/dev/null && "$0" status`
	unshare, err := exec.LookPath("unshare")
	must(t, err)
	r := newMall(t, 40)
	want := r.run("context", shopTarget)
	for _, size := range []string{"4k", "16k", "48k", "128k", "256k"} {
		command := r.command()
		command.Path, command.Args = unshare, []string{"unshare", "--mount", "--map-root-user", "sh", "-c", script, binary, shopTarget, size}
		out := r.finish(command)
		status, same := strings.CutPrefix(out.stdout, want+want)
		if out.code != 0 || !same || strings.Count(out.stderr, "\n") != 1 {
			t.Errorf("%s: exit %d, same answers %v, and not one line on standard error: %q", size, out.code, same, out.stderr)
		}
		mustContain(t, out.stderr, "can't be cached")
		// Once there is room, the index is on disk again.
		mustContain(t, status, r.database())
	}
}
