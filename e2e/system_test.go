package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

const onWindows = runtime.GOOS == "windows"

// needsUnix leaves a test out on Windows, or under Wine, for want of something that the test itself uses.
func needsUnix(t testing.TB, what string) {
	t.Helper()
	if onWindows {
		t.Skip("needs " + what)
	}
}

// hasLinks is false where making a symbolic link takes a privilege. Wine only pretends to make one.
const hasLinks = !onWindows

// programName is the name of the program's file.
func programName() string {
	if onWindows {
		return "featlens.exe"
	}
	return "featlens"
}

// bareEnvironment holds what every program needs, and no key or endpoint.
func bareEnvironment(home string) []string {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	if onWindows {
		env = append(env, "USERPROFILE="+home, "TMP="+os.TempDir(), "ComSpec="+os.Getenv("ComSpec"))
	}
	return env
}

// underLimits has a shell set limits, such as "ulimit -f 1", before it becomes the command.
func underLimits(t testing.TB, limits string, command *exec.Cmd) *exec.Cmd {
	t.Helper()
	needsUnix(t, "ulimit")
	command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", limits + ` && exec "$0" "$@"`}, command.Args...)
	return command
}

// acts stand for users' test commands. This program performs them, since sh and cmd have few commands in common.
var acts = map[string]func(args []string) (status int){
	// expect FILE WORDS... passes if the file holds all the words, and otherwise prints a key.
	"expect": func(args []string) int {
		content, _ := os.ReadFile(args[0])
		for _, words := range args[1:] {
			if !bytes.Contains(content, []byte(words)) {
				fmt.Printf("%s lacks %s, %s\n", args[0], words, os.Getenv("OPENAI_API_KEY"))
				return 3
			}
		}
		return 0
	},
	// format FILE OLD NEW replaces the file, as many formatters do.
	"format": func(args []string) int {
		content, _ := os.ReadFile(args[0])
		if os.WriteFile("formatted", bytes.ReplaceAll(content, []byte(args[1]), []byte(args[2])), 0o644) != nil || os.Rename("formatted", args[0]) != nil {
			return 1
		}
		return 0
	},
	// hang FILE locks FILE.lock, makes FILE and waits. The lock is free again once the process has gone.
	"hang": func(args []string) int {
		lock := flock.New(args[0] + ".lock")
		if lock.Lock() != nil || os.WriteFile(args[0], nil, 0o644) != nil {
			return 1
		}
		defer func() { _ = lock.Close() }()
		time.Sleep(10 * time.Minute)
		return 0
	},
}

// act returns the shell's command line for an act.
func act(name string, args ...string) string {
	self, _ := os.Executable()
	return `"` + strings.Join(append([]string{self, name}, args...), `" "`) + `"`
}
