package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
)

// An anchor turns a path relative to the root into one relative to the top of a
// work tree, which may lie above the root or, for a submodule, below it. Both
// fields are empty or end in a slash.
type anchor struct {
	rootInTree string
	treeInRoot string
}

func (a anchor) locate(path string) string {
	return a.rootInTree + path[len(a.treeInRoot):]
}

// rules are the ignore patterns in force in one folder. A value never changes,
// so the folders below share it across goroutines.
type rules struct {
	anchor
	foldCase bool
	files    []patternFile // Later files take precedence.
	matcher  *gitignore.Matcher
}

type patternFile struct {
	dir      string
	patterns []byte
}

// with adds the patterns of a file in dir, given relative to the top of the tree.
func (r rules) with(dir string, patterns []byte) rules {
	if len(patterns) == 0 {
		return r
	}
	if r.foldCase {
		dir, patterns = lowerASCII(dir), []byte(lowerASCII(string(patterns)))
	}
	patterns = withoutBracketedSlashes(patterns)
	r.files = append(slices.Clip(r.files), patternFile{strings.TrimSuffix(dir, "/"), patterns})
	// Given a root, the library would run git to find the global excludes.
	r.matcher = gitignore.New("")
	for _, file := range r.files {
		r.matcher.AddPatterns(file.patterns, file.dir)
	}
	return r
}

// readPatterns takes git's file as bytes, as git does, and featlens's own as
// text, in whatever form an editor or a shell saved it.
func readPatterns(root, dir, name string) ([]byte, error) {
	raw, err := Read(root, dir+name)
	if err != nil || name == gitIgnoreFile {
		return raw, err
	}
	return DecodeText(raw)
}

// withAncestors adds the files of the given name between top and the root. It
// reports false when they ignore the root itself.
func (r rules) withAncestors(top, name string) (rules, bool) {
	for dir := ""; dir != r.rootInTree; {
		patterns, _ := readPatterns(top, dir, name)
		r = r.with(dir, patterns)
		dir = r.rootInTree[:len(dir)+strings.IndexByte(r.rootInTree[len(dir):], '/')+1]
	}
	return r, r.rootInTree == "" || !r.ignores("", true)
}

// ignores takes a path relative to the root. A folder's may end in a slash.
func (r rules) ignores(path string, isFolder bool) bool {
	if r.matcher == nil {
		return false
	}
	path = strings.TrimSuffix(r.locate(path), "/")
	if r.foldCase {
		path = lowerASCII(path)
	}
	return r.matcher.MatchPath(path, isFolder)
}

// lowerASCII folds case as git does, leaving other alphabets alone.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

var escapeOrBracket = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]`)
})

// withoutBracketedSlashes respells patterns such as "[^/]*.py", which the
// library would cut in two. To git that slash anchors the pattern and matches
// nothing, so it becomes NUL, or its neighbour where it ends a range.
func withoutBracketedSlashes(patterns []byte) []byte {
	respelled := make([]byte, 0, len(patterns))
	for line := range strings.Lines(strings.TrimPrefix(string(patterns), utf8BOM)) {
		if end := strings.LastIndexByte(line, ']'); line[0] != '#' && strings.Contains(line[:end+1], "/") {
			plain := escapeOrBracket().ReplaceAllStringFunc(line, func(match string) string {
				if match[0] != '[' {
					return match
				}
				return strings.NewReplacer("/-]", "-]", "/-", "0-", "-/", "-.", "/", "\x00").Replace(match)
			})
			if glob, negated := strings.CutPrefix(plain, "!"); plain != line {
				if line = "/" + strings.TrimPrefix(glob, "/"); negated {
					line = "!" + line
				}
			}
		}
		respelled = append(respelled, line...)
	}
	return respelled
}
