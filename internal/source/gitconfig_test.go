//go:build unix

package source

import (
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"testing"
)

// namesB makes git ignore b.py instead of a.py in a configured project.
const namesB = "[core]\n\texcludesFile = ~/b"

func includeIf(condition string) tree {
	return tree{".gitconfig": "[includeIf \"" + condition + "\"]\npath = more"}
}

// configured returns the project ~/work/p, which ~/link/p also leads to.
func configured(t *testing.T, home tree) string {
	sandbox(t)
	root := homeFolder() + "/work/p"
	write(t, homeFolder(), tree{".config/git/ignore": "a.py", "b": "b.py", "more": namesB})
	touch(t, root, "a.py", "b.py")
	must(t, os.Symlink("work", homeFolder()+"/link"))
	git(t, root, "init", "-q", "-b", "fix/it")
	git(t, root, "remote", "add", "origin", "https://example.com/team/p.git")
	write(t, homeFolder(), home)
	return root
}

var configurations = map[string]struct {
	home tree
	want string
}{
	"default":            {nil, "b.py"},
	"named":              {tree{".gitconfig": namesB}, "a.py"},
	"in the XDG folder":  {tree{".config/git/config": namesB}, "a.py"},
	"quoted":             {tree{".gitconfig": "[a]\nx = \"!;\" \\\n[c]\r\n[Core] EXCLUDESFILE=\"~/b #\" ; why", "b #": "b.py"}, "a.py"},
	"commented out":      {tree{".gitconfig": "[core]\n# excludesFile = ~/b"}, "b.py"},
	"in another section": {tree{".gitconfig": "[user]\nexcludesFile = ~/b"}, "b.py"},
	"included":           {tree{".gitconfig": "[include]\npath = more"}, "a.py"},
	"included here":      {includeIf("gitdir:~/work/"), "a.py"},
	"included by name":   {includeIf("gitdir/i:P/.git"), "a.py"},
	"parent only":        {includeIf("gitdir:~/work"), "b.py"},
	"on this branch":     {includeIf("onbranch:fix/"), "a.py"},
	"for this remote":    {includeIf("hasconfig:remote.*.url:https://example.com/team/**"), "a.py"},
	"for another remote": {includeIf("hasconfig:remote.*.url:https://example.com/other/**"), "b.py"},
	"case-blind":         {tree{".gitconfig": "[core]\nignoreCase", ".config/git/ignore": "B.PY"}, "a.py"},
}

func TestConfiguredExcludes(t *testing.T) {
	for name, c := range configurations {
		t.Run(name, func(t *testing.T) {
			root := configured(t, c.home)
			expectFiles(t, root, c.want)
			expectGitsView(t, root)

			t.Setenv("PATH", t.TempDir())
			for _, file := range list(t, root).Files {
				if file.Path != c.want {
					t.Errorf("without git, %s is listed", file.Path)
				}
			}
			if c.home == nil {
				expectFiles(t, root, c.want)
			}
		})
	}
}

func TestExcludesThatComeIndirectly(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, root string){
		"the environment": func(t *testing.T, _ string) {
			t.Setenv("GIT_CONFIG_COUNT", "1")
			t.Setenv("GIT_CONFIG_KEY_0", "core.excludesFile")
			t.Setenv("GIT_CONFIG_VALUE_0", "~/b")
		},
		"another global file": func(t *testing.T, _ string) { t.Setenv("GIT_CONFIG_GLOBAL", homeFolder()+"/more") },
		"a variable that only git config reads": func(t *testing.T, root string) {
			git(t, root, "config", "core.excludesFile", "~/b")
			t.Setenv("GIT_CONFIG", os.DevNull)
		},
		"a named user's home": func(t *testing.T, root string) {
			me, err := user.Current()
			must(t, err)
			way, err := filepath.Rel(realPath(me.HomeDir), homeFolder()+"/b")
			must(t, err)
			git(t, root, "config", "core.excludesFile", "~"+me.Username+"/"+way)
		},
		"a work tree behind a link": func(t *testing.T, _ string) {
			write(t, homeFolder(), includeIf("gitdir:~/link/"))
			t.Chdir(homeFolder() + "/link/p")
		},
		"a linked git folder": func(t *testing.T, root string) {
			write(t, homeFolder(), includeIf("gitdir:~/store"))
			must(t, os.Rename(root+"/.git", homeFolder()+"/store"))
			must(t, os.Symlink("../../store", root+"/.git"))
		},
		"a link to a worktree's git folder": func(t *testing.T, root string) {
			main := homeFolder() + "/main"
			touch(t, main, "readme")
			commitAll(t, main)
			git(t, main, "worktree", "add", "-q", "../second")
			write(t, main, tree{".git/info/exclude": "b.py\n!a.py"})
			must(t, os.RemoveAll(root+"/.git"))
			must(t, os.Symlink(main+"/.git/worktrees/second", root+"/.git"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := configured(t, nil)
			prepare(t, root)
			expectFiles(t, root, "a.py")
			expectGitsView(t, root)
		})
	}
}

func TestExcludesOutsideARepository(t *testing.T) {
	root := configured(t, tree{".gitconfig": namesB})
	must(t, os.RemoveAll(root+"/.git"))
	expectFiles(t, root, "a.py")
}

// Git itself refuses such a repository, and "git config" passes over its settings in silence.
func TestAnotherUsersRepository(t *testing.T) {
	root := configured(t, nil)
	git(t, root, "config", "core.excludesFile", "~/b")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	expectFiles(t, root, "a.py")
}

func TestAskingGitRunsAndWritesNothing(t *testing.T) {
	root := configured(t, tree{".gitconfig": namesB})
	commitAll(t, root)
	for _, setting := range []string{"core.fsmonitor", "core.pager", "pager.config", "core.sshCommand"} {
		git(t, root, "config", setting, "touch ~/ran")
	}
	times := func() map[string]int64 {
		found := map[string]int64{}
		must(t, filepath.Walk(homeFolder(), func(path string, info os.FileInfo, err error) error {
			found[path] = info.ModTime().UnixNano()
			return err
		}))
		return found
	}
	before := times()
	if expectFiles(t, root, "a.py"); !maps.Equal(before, times()) {
		t.Error("something was written")
	}
}
