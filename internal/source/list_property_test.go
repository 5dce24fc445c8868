package source

import (
	"flag"
	"os"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. The flag -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func joined(part *rapid.Generator[string], least, most int, separator string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(part, least, most), func(parts []string) string { return strings.Join(parts, separator) })
}

func oneOf(choices ...string) *rapid.Generator[string] { return rapid.SampledFrom(choices) }

func TestListAgreesWithGit(t *testing.T) {
	base := sandbox(t)
	git(t, base, "init", "-q", "--template=")
	folders := joined(oneOf("a", "b", "a b", "é"), 0, 3, "/")
	files := rapid.Custom(func(t *rapid.T) string {
		return path.Join(folders.Draw(t, "folder"), oneOf("x.py", "y.py", "ab.py", "#.py", "!x.py", "[x].py").Draw(t, "name"))
	})
	segment := oneOf("a", "b", "*", "**", "x.py", "*.py", "a*", "?", "??", "[a-b]", "[!x].py", "a b", `a\ b`, "é",
		`\#.py`, "#.py", `\!x.py`, `\[x].py`, "[x].py", "[[:alpha:]]*", "*b*", "[", "[^/]*", "X.PY")
	patterns := joined(rapid.Custom(func(t *rapid.T) string {
		return oneOf("", "!", "/", "!/", "").Draw(t, "start") + joined(segment, 1, 3, "/").Draw(t, "glob") +
			oneOf("", "/", "", " ", "\r").Draw(t, "end")
	}), 1, 5, "\n")

	rapid.Check(t, func(t *rapid.T) {
		for _, name := range []string{"a", "b", "a b", "é", "x.py", "y.py", "ab.py", "#.py", "!x.py", "[x].py", ".gitignore", ".git/index"} {
			must(t, os.RemoveAll(base+"/"+name))
		}
		paths := rapid.SliceOfN(files, 8, 24).Draw(t, "files")
		touch(t, base, paths...)
		write(t, base, tree{".gitignore": patterns.Draw(t, "top"), ".git/info/exclude": rapid.OneOf(oneOf(""), patterns).Draw(t, "exclude")})
		write(t, homeFolder(), tree{".config/git/ignore": rapid.OneOf(oneOf(""), patterns).Draw(t, "global")})
		for range rapid.IntRange(0, 3).Draw(t, "nested") {
			write(t, base, tree{path.Join(folders.Draw(t, "folder"), ".gitignore"): patterns.Draw(t, "patterns")})
		}
		if tracked := paths[:rapid.IntRange(0, 4).Draw(t, "tracked")]; len(tracked) > 0 {
			format := oneOf("--index-version=2", "--index-version=4").Draw(t, "format")
			git(t, base, append([]string{"update-index", "--add", format, "--"}, tracked...)...)
		}
		expectGitsView(t, base)

		// Git shows an untracked file only if it ignores none of the folders above.
		if untracked, _, found := strings.Cut(git(t, base, "ls-files", "-z", "--others", "--exclude-standard", "*/*.py"), "\x00"); found {
			expectGitsView(t, path.Join(base, path.Dir(untracked)))
		}
	})
}
