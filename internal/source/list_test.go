package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestListSortsAnyNames(t *testing.T) {
	root := sandbox(t)
	want := []string{".hidden/x.py", "a b/x.py", "a-b/x.py", "a.py", "a/x.py", "a0.py", "dir.py/x.py", "模块/工具.py"}
	touch(t, root, append(want, "notes.txt")...)
	expectFiles(t, root, want...)
	expectSkipped(t, root)
}

func TestListHonoursIgnoreFilesWithoutGit(t *testing.T) {
	root := sandbox(t)
	write(t, root, tree{".gitignore": "\ufeffplugins/*\r\n!plugins/app\r\ngen\r\n", "a/.gitignore": "!gen\n/x.py"})
	touch(t, root, "plugins/app/x.py", "plugins/other/x.py", "gen/x.py", "a/gen/x.py", "a/x.py")
	expectFiles(t, root, "a/gen/x.py", "plugins/app/x.py")
	git(t, root, "init", "-q")
	expectGitsView(t, root)
}

func TestListLeavesOutWhatIsInstalled(t *testing.T) {
	root := sandbox(t)
	touch(t, root, "pyvenv.cfg", "build/x.py", "cache/x.py", "env/x.py", "venv/x.py",
		"tools/pyvenv.cfg", "tools/bin/x.py", "conda/conda-meta/history", "conda/lib/x.py",
		"lib/site-packages/x.py", "web/node_modules/p/x.py", ".hg/x.py", "out/CACHEDIR.TAG", "out/x.py")
	expectFiles(t, root, "build/x.py", "cache/x.py", "env/x.py", "venv/x.py")
}

func TestOwnIgnoreFileExcludesMore(t *testing.T) {
	root := sandbox(t)
	write(t, root, tree{".gitignore": "gen.py", ".featlensignore": "old/\n*_pb.py\n!gen.py", "a/.featlensignore": "!keep_pb.py"})
	touch(t, root, "gen.py", "old/x.py", "a/x_pb.py", "a/keep_pb.py", "a/x.py")
	commitAll(t, root)
	expectFiles(t, root, "a/keep_pb.py", "a/x.py")
	expectFiles(t, root+"/a", "keep_pb.py", "x.py")
	expectFiles(t, root+"/old", "x.py")
}

func TestOwnIgnoreFileAsPeopleSaveIt(t *testing.T) {
	for _, patterns := range []string{"\ufeffx*\r\né*\r\n", "x*\ré*\r", "\xff\xfex\x00*\x00\r\x00\n\x00\xe9\x00*\x00"} {
		root := sandbox(t)
		write(t, root, tree{".featlensignore": patterns})
		touch(t, root, "a/x.py", "a/é.py", "a/kept.py")
		commitAll(t, root)
		expectFiles(t, root, "a/kept.py")
		expectFiles(t, root+"/a", "kept.py")
	}
}

func TestIgnoredRootIsListed(t *testing.T) {
	root := sandbox(t)
	git(t, root, "init", "-q")
	write(t, root, tree{".gitignore": "*", "a/b/.gitignore": "/gen.py"})
	touch(t, root, "a/b/x.py", "a/b/c/x.py", "a/b/gen.py")
	expectFiles(t, root+"/a/b", "c/x.py", "x.py")
}

func TestNestedWorkTreesAndSubmodules(t *testing.T) {
	root, library := sandbox(t), t.TempDir()
	write(t, library, tree{"lib.py": "", "outer.py": "", "forced.py": ""})
	commitAll(t, library)
	touch(t, root, "main.py")
	commitAll(t, root)
	git(t, root, "worktree", "add", "-q", "trees/fix")
	git(t, root, "clone", "-q", library, "clone")
	git(t, root, "submodule", "add", "-q", library, "deps/my lib")
	write(t, root, tree{".gitignore": "outer.py\ndeps/", ".git/info/exclude": "local.py", "deps/my lib/.gitignore": "/gen.py\nforced.py"})
	touch(t, root, "deps/x.py", "deps/my lib/gen.py", "deps/my lib/local.py", "trees/fix/local.py", "trees/fix/new.py")
	expectFiles(t, root, "deps/my lib/forced.py", "deps/my lib/lib.py", "deps/my lib/local.py", "deps/my lib/outer.py", "main.py")
	expectSkipped(t, root, Skip{"clone", "separate git work tree"}, Skip{"trees/fix", "separate git work tree"})
	write(t, root, tree{"trees/fix/.gitignore": "main.py"})
	expectFiles(t, root+"/trees/fix", "main.py", "new.py")
	expectGitsView(t, root+"/deps/my lib")
}

func TestNestedGitFoldersAsGitReadsThem(t *testing.T) {
	root := sandbox(t)
	write(t, root, tree{".gitignore": "gen.py", ".gitmodules": "[submodule \"old\"]\n\tpath = was-submodule\n"})
	touch(t, root, "tracked/a.py", "was-submodule/a.py")
	commitAll(t, root)
	for _, dir := range []string{"tracked", "was-submodule", "clone", "hollow", "dangling"} {
		touch(t, root, dir+"/new.py", dir+"/gen.py", dir+"/inner.py")
	}
	for _, dir := range []string{"tracked", "was-submodule", "clone"} {
		git(t, root, "init", "-q", dir)
		write(t, root, tree{dir + "/.git/info/exclude": "inner.py"})
	}
	write(t, root, tree{"hollow/.git/description": "", "dangling/.git": "gitdir: ../gone"})
	for _, dir := range []string{"", "/tracked", "/hollow"} {
		expectGitsView(t, root+dir)
	}
	expectSkipped(t, root, Skip{"clone", "separate git work tree"})
}

func TestTrackedFilesInEveryIndexFormat(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		for _, format := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
			t.Run(hash+format, func(t *testing.T) {
				root := sandbox(t)
				git(t, root, "init", "-q", "--object-format="+hash)
				git(t, root, "config", "splitIndex.maxPercentChange", "100")
				for i := range 200 {
					touch(t, root, fmt.Sprintf("gen/%d/%d.py", i/100, i))
				}
				touch(t, root, strings.Repeat("a", 200)+".py")
				git(t, root, "add", ".")
				git(t, root, "update-index", format)
				write(t, root, tree{".gitignore": "*.py\ngen", "gen/new.py": "", "gen/intended.py": "", "gen/1/199.py": "edited"})
				expectGitsView(t, root)
				// An intent to add needs the extended flags of version 3.
				git(t, root, "add", "-fN", "gen/intended.py")
				git(t, root, "add", "-f", "gen/1/199.py")
				git(t, root, "rm", "-rq", "--cached", "gen/0", "gen/1/150.py")
				expectGitsView(t, root)
			})
		}
	}
}

func TestDamagedIndexIsReported(t *testing.T) {
	root := sandbox(t)
	touch(t, root, "a.py", "gen.py")
	commitAll(t, root)
	index, err := os.ReadFile(root + "/.git/index")
	must(t, err)
	write(t, root, tree{".gitignore": "gen.py"})
	for size := range 150 {
		write(t, root, tree{".git/index": string(index[:size])})
		expectFiles(t, root, "a.py")
		expectSkipped(t, root, Skip{".git/index", "damaged"})
	}
	write(t, root, tree{".gitignore": ""})
	expectSkipped(t, root)
}

func TestListErrors(t *testing.T) {
	root := sandbox(t)
	_, err := List(t.Context(), root+"/missing", isPython, dependencies)
	expectError(t, err, "does not exist")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := List(ctx, root, isPython, dependencies); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v after cancelling", err)
	}
}

// BenchmarkList walks a tracked tree four folders deep, with ten source files to
// a folder, a long .gitignore and ignored folders, and sets git beside it.
func BenchmarkList(b *testing.B) {
	for _, count := range []int{1000, 10_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			root := sandbox(b)
			patterns := "__pycache__/\n*.py[cod]\n.coverage.*\n"
			for i := range 30 {
				patterns += fmt.Sprintf("*.ext%d\nout%d/\ndocs/build%d\n", i, i, i)
			}
			write(b, root, tree{".gitignore": patterns})
			for i := range count {
				dir := fmt.Sprintf("src/p%d/q%d/r%d/", i/1000, i/100, i/10)
				touch(b, root, fmt.Sprintf("%smodule%d.py", dir, i))
				if i%10 == 0 {
					touch(b, root, dir+"__pycache__/module.pyc")
				}
			}
			git(b, root, "init", "-q")
			git(b, root, "add", ".")
			b.Run("featlens", func(b *testing.B) {
				for b.Loop() {
					if got := len(list(b, root).Files); got != count {
						b.Fatalf("listed %d files", got)
					}
				}
			})
			b.Run("git", func(b *testing.B) {
				for b.Loop() {
					git(b, root, "ls-files", "--cached", "--modified", "--others", "--exclude-standard")
				}
			})
		})
	}
}
