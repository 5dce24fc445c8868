package source

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitConfig holds the settings that bear on which files git sees.
type gitConfig struct {
	excludesFile string
	ignoreCase   bool
	hashSize     int
}

// loadGitConfig reads git's configuration files in git's order. Both folders
// are "" outside a work tree.
func loadGitConfig(gitDir, commonDir string) gitConfig {
	config := gitConfig{hashSize: sha1Size}
	var files []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	userFolder := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config"))
	config.excludesFile = filepath.Join(userFolder, "git", "ignore")
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		files = append(files, global)
	} else {
		files = append(files, filepath.Join(userFolder, "git", "config"), expandHome("~/.gitconfig"))
	}
	if gitDir != "" {
		files = append(files, filepath.Join(commonDir, "config"), filepath.Join(gitDir, "config.worktree"))
	}
	includes := maxIncludes
	for _, file := range files {
		config.read(file, gitDir, &includes)
	}
	return config
}

// maxIncludes ends a cycle of files that include each other.
const maxIncludes = 100

func (c *gitConfig) read(file, gitDir string, includesLeft *int) {
	data, _ := readGitFile(file)
	for entry := range configEntries(data) {
		name := entry.section + "." + entry.key
		switch {
		case name == "core.excludesfile":
			c.excludesFile = expandHome(entry.value)
		case name == "core.ignorecase":
			c.ignoreCase = isTrue(entry.value)
		case name == "extensions.objectformat" && entry.value == "sha256":
			c.hashSize = sha256Size
		case name == "include.path", name == "includeif.path" && conditionHolds(entry.subsection, file, gitDir):
			if *includesLeft--; *includesLeft >= 0 {
				c.read(relativeTo(filepath.Dir(file), expandHome(entry.value)), gitDir, includesLeft)
			}
		}
	}
}

// conditionHolds judges the gitdir and onbranch conditions of an includeIf
// section in file. Any other condition is false.
func conditionHolds(condition, file, gitDir string) bool {
	if gitDir == "" {
		return false
	}
	kind, glob, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	var subject string
	switch kind {
	case "gitdir", "gitdir/i":
		subject = filepath.ToSlash(gitDir)
		if rest, ok := strings.CutPrefix(glob, "./"); ok {
			glob = filepath.Join(realPath(filepath.Dir(file)), rest)
		} else if rest, ok := strings.CutPrefix(glob, "~/"); ok {
			glob = filepath.Join(realPath(homeFolder()), rest)
		} else if !filepath.IsAbs(glob) {
			glob = "**/" + glob
		}
	case "onbranch":
		head, _ := readGitFile(filepath.Join(gitDir, "HEAD"))
		subject = strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	default:
		return false
	}
	// The second pattern keeps a match on a parent folder from counting.
	patterns := "/" + strings.TrimPrefix(filepath.ToSlash(glob), "/") + "\n!*/"
	return rules{foldCase: kind == "gitdir/i"}.with("", []byte(patterns)).ignores(strings.TrimPrefix(subject, "/"), false)
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return homeFolder() + "/" + rest
	}
	return path
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// A configEntry has its section and key in lower case.
type configEntry struct{ section, subsection, key, value string }

// configEntries yields the settings in a file with the syntax of git-config(1),
// passing over lines that it doesn't understand.
func configEntries(data []byte) iter.Seq[configEntry] {
	return func(yield func(configEntry) bool) {
		var entry configEntry
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), utf8BOM), "\r\n", "\n")
		for text != "" {
			var line string
			if text = strings.TrimLeft(text, " \t\n"); strings.HasPrefix(text, "[") {
				line, text = cutConfigText(text[1:], ']')
				entry.section, entry.subsection, _ = strings.Cut(line, " ")
				entry.section, entry.subsection = strings.ToLower(entry.section), strings.TrimSpace(entry.subsection)
				continue
			}
			line, text = cutConfigText(text, '\n')
			key, value, assigned := strings.Cut(line, "=")
			if !assigned {
				value = "true"
			}
			entry.key, entry.value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
			if entry.key != "" && !yield(entry) {
				return
			}
		}
	}
}

// cutConfigText returns the text before an unquoted end byte or the end of the
// line, without quotes, escapes and comments, and what follows it.
func cutConfigText(text string, end byte) (before, after string) {
	var plain []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', c == end && !quoted:
			return string(plain), text[i+1:]
		case (c == '#' || c == ';') && !quoted:
			_, after, _ = strings.Cut(text[i:], "\n")
			return string(plain), after
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			if at := strings.IndexByte("ntb", text[i]); at >= 0 {
				plain = append(plain, "\n\t\b"[at])
			} else if text[i] != '\n' {
				plain = append(plain, text[i])
			}
		default:
			plain = append(plain, c)
		}
	}
	return string(plain), ""
}
