package source

import (
	"cmp"
	"context"
	"iter"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// loadConfig learns from git which files hold more ignore patterns, and whether
// case matters. Starting git would add a tenth to a small query's time, so that is
// spared where its configuration doesn't mention them. If git can't be run, every
// mention counts, so that too much is ignored and never too little.
func (r *repository) loadConfig(ctx context.Context) {
	userFolder := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandPath("~/.config"))
	files := []string{
		"/etc/gitconfig", expandPath("%(prefix)/etc/gitconfig"), filepath.Join(userFolder, "git", "config"), expandPath("~/.gitconfig"),
		os.Getenv("GIT_CONFIG_SYSTEM"), os.Getenv("GIT_CONFIG_GLOBAL"),
	}
	if r.top != "" {
		files = append(files, filepath.Join(r.commonDir, "config"), filepath.Join(r.gitDir, "config.worktree"))
	}
	mentioned := map[string][]string{}
	const maxFiles = 100 // This ends a cycle of includes.
	for i := 0; i < min(len(files), maxFiles); i++ {
		data, _ := readGitFile(files[i])
		for key, value := range skimConfig(data) {
			if mentioned[key] = append(mentioned[key], value); key == "path" {
				files = append(files, relativeTo(filepath.Dir(files[i]), expandPath(value)))
			}
		}
	}
	excludes, cases := mentioned["excludesfile"], mentioned["ignorecase"]
	r.isSHA256, r.ignoreCase = slices.Contains(mentioned["objectformat"], "sha256"), slices.ContainsFunc(cases, isTrue)
	r.excludesFiles = append([]string{filepath.Join(userFolder, "git", "ignore")}, excludes...)

	// Git sets ignoreCase in every repository that it makes on macOS and Windows.
	isPlain := excludes == nil && mentioned["path"] == nil && (cases == nil || slices.Equal(cases, []string{"true"}))
	if isPlain && os.Getenv("GIT_CONFIG_COUNT")+os.Getenv("GIT_CONFIG_PARAMETERS") == "" {
		return
	}
	listed, err := askGit(ctx, r.top)
	if err != nil {
		return
	}
	r.excludesFiles, r.ignoreCase = r.excludesFiles[:1], false
	for setting := range strings.SplitSeq(listed, "\x00") {
		switch name, value, hasValue := strings.Cut(setting, "\n"); name {
		case "core.excludesfile":
			r.excludesFiles[0] = value
		case "core.ignorecase":
			r.ignoreCase = !hasValue || isTrue(value)
		}
	}
}

// skimConfig yields the keys, in lower case, and the values of a file in the syntax of git-config(1), whatever their sections.
func skimConfig(data []byte) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for line := range strings.Lines(string(data)) {
			key, value, hasValue := strings.Cut(line, "=")
			if value = strings.TrimSpace(value); !hasValue {
				value = "true"
			}
			if quoted, err := strconv.QuotedPrefix(value); err == nil && value[0] == '"' {
				value, _ = strconv.Unquote(quoted)
			} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
				value = strings.TrimSpace(value[:comment])
			}
			// A key may follow its section's header on one line.
			if !yield(strings.ToLower(strings.TrimSpace(key[strings.LastIndexByte(key, ']')+1:])), value) {
				return
			}
		}
	}
}

// askGit lists the settings of the work tree at top, which may be "". This command
// runs no configured program. Naming the git folder lets it read another user's repository.
func askGit(ctx context.Context, top string) (string, error) {
	// Git waits for ever on an include that is a FIFO.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	gitDir := ".git"
	if top == "" {
		gitDir = os.DevNull
	}
	command := exec.CommandContext(ctx, "git", "-C", top, "--git-dir", gitDir, "config", "--list", "--null")
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_CONFIG=") || strings.HasPrefix(variable, "GIT_COMMON_DIR=")
	})
	// A "gitdir:" condition may name the work tree by the symbolic link that the shell came through.
	for dir := os.Getenv("PWD"); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if realPath(dir) == top {
			command.Env = append(command.Env, "PWD="+dir)
		}
	}
	listed, err := command.Output()
	return string(listed), err
}

// expandPath replaces a leading ~, ~user or %(prefix), as git does.
func expandPath(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	switch {
	case first == "~":
		// Git for Windows, too, prefers HOME to the profile.
		return cmp.Or(os.Getenv("HOME"), homeFolder()) + "/" + rest
	case first == "%(prefix)":
		program, _ := exec.LookPath("git")
		return filepath.Join(cmp.Or(program, "/bin/git"), "..", "..", rest)
	case strings.HasPrefix(first, "~"):
		if named, err := user.Lookup(first[1:]); err == nil {
			return named.HomeDir + "/" + rest
		}
	}
	return path
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}
