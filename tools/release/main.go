// Command release builds the archive that a user installs featlens from: the
// program for this machine's system, its manual, the example repository and the
// licences of everything that the program embeds. It prints the archive's path.
//
// Run it at the top of a checkout:
//
//	go run ./tools/release [-version v1.2.3] [-o dist]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const program = "./cmd/featlens"

func main() {
	version := flag.String("version", "", "the release's `name` (default: what git describe says)")
	folder := flag.String("o", "dist", "the `folder` to write the archive and its checksum in")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	archive, err := release(*version, *folder)
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
	fmt.Println(archive)
}

func release(version, folder string) (string, error) {
	if _, err := os.Stat(program); err != nil {
		return "", fmt.Errorf("run this at the top of a checkout: %w", err)
	}
	commitTime, described, err := describeCommit()
	if err != nil {
		return "", err
	}
	if version == "" {
		version = described
	}
	if strings.ContainsAny(version, " \t\n/\\'\"") {
		return "", fmt.Errorf("the version %q can't be part of a file's name; give one like v1.2.3 with -version", version)
	}
	files, err := contents(version)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("featlens-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
	packed, err := pack(name, files, commitTime)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	archive := filepath.Join(folder, name+".tar.gz")
	if err := os.WriteFile(archive, packed, 0o666); err != nil {
		return "", err
	}
	checksum := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(packed), filepath.Base(archive))
	return archive, os.WriteFile(archive+".sha256", checksum, 0o666)
}

func describeCommit() (time.Time, string, error) {
	described, err := output("git", "describe", "--tags", "--always", "--dirty")
	if err != nil {
		return time.Time{}, "", err
	}
	stamp, err := output("git", "log", "-1", "--format=%ct")
	if err != nil {
		return time.Time{}, "", err
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	return time.Unix(seconds, 0), described, err
}

// contents returns the archive's files by their paths in it.
func contents(version string) (map[string][]byte, error) {
	// The licences come first, so that a missing one stops the release before the slow build.
	files, err := licences()
	if err != nil {
		return nil, err
	}
	manual, err := trackedFiles("LICENSE", "README.md", "docs", "examples")
	if err != nil {
		return nil, err
	}
	maps.Copy(files, manual)
	files[executable], err = build(version)
	return files, err
}

// trackedFiles leaves out whatever else lies in the builder's checkout.
func trackedFiles(paths ...string) (map[string][]byte, error) {
	listing, err := output("git", append([]string{"ls-files", "-z", "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for path := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		if files[path], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func build(version string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "featlens-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, executable)
	command := exec.Command("go", "build", "-ldflags=-s -w -X featlens/internal/cli.release="+version, "-o", path, program)
	// The caller's flags come last, so GOFLAGS=-trimpath=false lets a trial use the usual build cache.
	command.Env = append(os.Environ(), "GOFLAGS=-trimpath "+os.Getenv("GOFLAGS"))
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("building featlens: %w", err)
	}
	return os.ReadFile(path)
}

func output(name string, args ...string) (string, error) {
	command := exec.Command(name, args...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("running %s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
