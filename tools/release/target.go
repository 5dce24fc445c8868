package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// target is a system and a processor, as each packaging calls them.
type target struct {
	os, arch      string
	npmOS, npmCPU string
	// wheelTags are sorted. A static program suits Linux with either C library.
	wheelTags []string
}

var targets = []target{
	{"linux", "amd64", "linux", "x64", []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}},
	{"linux", "arm64", "linux", "arm64", []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin", "amd64", "darwin", "x64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", "darwin", "arm64", []string{"macosx_12_0_arm64"}},
	{"windows", "amd64", "win32", "x64", []string{"win_amd64"}},
	{"windows", "arm64", "win32", "arm64", []string{"win_arm64"}},
}

func (t target) String() string { return t.os + "/" + t.arch }

func targetNames() (names []string) {
	for _, t := range targets {
		names = append(names, t.String())
	}
	return names
}

func parseTargets(list string) (chosen []target, _ error) {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(targetNames(), strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("there is no target %q; choose among %s", name, strings.Join(targetNames(), ", "))
		}
		chosen = append(chosen, targets[i])
	}
	return chosen, nil
}

func (t target) executable() string {
	if t.os == "windows" {
		return "featlens.exe"
	}
	return "featlens"
}

// output runs a command with the target's compiler and settings.
func (t target) output(command ...string) (string, error) {
	return output(append([]string{"tools/release/cross.sh", t.String()}, command...)...)
}

func (t target) build(version string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "featlens-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, t.executable())
	// Go's -s leaves in the symbols of the C code and the C library.
	flags := "-ldflags=-s -w -extldflags=-s -X featlens/internal/cli.release=" + version
	if _, err := t.output("go", "build", flags, "-o", path, program); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
