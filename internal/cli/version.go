package cli

import "runtime/debug"

// release is set for a release with -ldflags "-X featlens/internal/cli.release=v1.2.3".
var release string

// version falls back on what the go command recorded, which in a checkout is its tag or commit.
func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
