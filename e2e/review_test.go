package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"featlens/internal/review"
)

const blog = `
-- blog/__init__.py --
-- blog/utils.py --
import re
import unicodedata


def slugify(value, password="hunter2-Xk93jfLq"):
    """Turn a title into a URL slug."""
    value = unicodedata.normalize("NFKD", value).encode("ascii", "ignore").decode("ascii")
    value = re.sub(r"[^\w\s-]", "", value).strip().lower()
    return re.sub(r"[-\s]+", "-", value)


def notify(user):
    return user
-- blog/views.py --
from blog import utils


def publish(post):
    utils.notify(post.author)
    return utils.slugify(post.title)
`

const (
	slugAgain = `import re
import unicodedata


def permalink_part(heading):
    plain = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode("ascii")
    words = re.sub(r"[^\w\s-]", "", plain.lower()).strip()
    return re.sub(r"[-\s]+", "-", words)
`
	inventedName = "from blog import utils\n\n\ndef link(post):\n    return utils.make_slug(post.title)\n"
)

func newBlog(t testing.TB) *repo {
	r := newRepo(t, blog)
	r.commitAll()
	return r
}

func (r *repo) breakNotify() {
	r.write("blog/utils.py", strings.Replace(r.read("blog/utils.py"), "notify(user)", "notify(user, event)", 1))
}

func (r *repo) makeMistakes() {
	r.write("blog/posts.py", slugAgain)
	r.write("blog/my links#1.py", inventedName)
	r.breakNotify()
}

func (r *repo) review(args ...string) (found review.Review) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.run(append([]string{"review", "--format", "json"}, args...)...)), &found))
	return found
}

// mustFind takes each finding as its kind and its path.
func (r *repo) mustFind(args []string, want ...string) {
	r.t.Helper()
	var got []string
	for _, f := range r.review(args...).Findings {
		got = append(got, fmt.Sprint(f.Kind, " ", f.Path))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("review %v finds %q, want %q", args, got, want)
	}
}

func TestReviewPrintsEachFormat(t *testing.T) {
	r := newBlog(t)
	mustContain(t, r.run("review"), "No file has changed.")
	mustContain(t, r.run("review", "--format", "json"), `"findings": []`)
	r.makeMistakes()

	printed := map[string]string{}
	for _, format := range []string{"list", "markdown", "json", "sarif"} {
		printed[format] = r.run("review", "--format", format)
		if mustContain(t, printed[format], "from blog.utils import slugify", "utils.make_slug", "doesn't pass event"); strings.Contains(printed[format], "hunter2") {
			t.Errorf("the %s format shows a secret", format)
		}
	}
	mustContain(t, printed["list"], "blog/posts.py:5: reinvents: ", "3 findings in 3 changed files.")
	mustContain(t, printed["markdown"], "## broken-caller", "- `blog/views.py:5`: ")
	mustContain(t, printed["sarif"], `"uri": "blog/my%20links%231.py"`)
	if got := connectMCP(r, mcpSetup{}).call("review_change", toolArgs{}); got != printed["markdown"] {
		t.Errorf("review_change replies:\n%s", got)
	}
	if f := r.review().Findings[2]; f.Entity.Name != "blog.utils.slugify" || f.StartLine != 5 || f.EndLine != 8 || f.Score < 0.5 {
		t.Errorf("the rewrite is reported as %+v", f)
	}
}

func TestReviewComparesWhatIsAskedFor(t *testing.T) {
	r := newBlog(t)
	r.git("branch", "trunk")
	r.git("checkout", "-qb", "feature")
	r.write("blog/posts.py", slugAgain)
	r.commit("Add permalinks")
	// What the base gained since the branch left it isn't undone by the branch.
	r.git("checkout", "-q", "trunk")
	r.write("blog/utils.py", r.read("blog/utils.py")+"\n\ndef make_slug(title):\n    return title\n")
	r.commit("Add another helper")
	r.git("checkout", "-q", "feature")
	r.write("blog/links.py", inventedName)
	r.git("add", "blog/links.py")
	r.write("blog/links.py", strings.Replace(inventedName, "make_slug", "slugify", 1))
	r.breakNotify()

	r.mustFind(nil, "broken-caller blog/views.py")
	r.mustFind([]string{"--staged"}, "unknown-name blog/links.py")
	r.mustFind([]string{"--base", "trunk"}, "broken-caller blog/views.py", "reinvents blog/posts.py")
	r.mustFind([]string{"--base", "HEAD~1", "blog/posts.py"}, "reinvents blog/posts.py")
	r.mustFind([]string{"--base", "trunk", "blog/utils.py"}, "broken-caller blog/views.py")
	r.mustFind([]string{"--base", "trunk", "."}, "broken-caller blog/views.py", "reinvents blog/posts.py")
	r.mustFind([]string{"--repo", r.path("blog"), "--base", "trunk", "posts.py"}, "reinvents posts.py")

	// An untracked file is no part of the commit, so it can't supply a name.
	r.write("blog/links.py", "from blog import extra\n\n\ndef link():\n    return extra.help()\n")
	r.write("blog/extra.py", "def help():\n    return 1\n")
	r.git("add", "blog/links.py")
	r.git("add", "--intent-to-add", "blog/extra.py")
	r.mustFind([]string{"--staged"}, "unknown-name blog/links.py")
	r.mustFind([]string{"blog/links.py"})
}

func TestReviewWorksInAnyCheckout(t *testing.T) {
	for name, setUp := range map[string]func(*repo){
		"no commit":   func(r *repo) { r.git("init", "-q") },
		"sha256":      func(r *repo) { r.git("init", "-q", "--object-format=sha256"); r.commit("files") },
		"split index": func(r *repo) { r.commitAll(); r.git("update-index", "--split-index") },
		"linked": func(r *repo) {
			r.commitAll()
			linked := filepath.Join(r.t.TempDir(), "linked")
			r.git("worktree", "add", "-q", linked)
			r.dir = linked
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, blog)
			setUp(r)
			r.write("blog/links.py", inventedName)
			r.mustFind(nil, "unknown-name blog/links.py")
			r.mustFind([]string{"--staged"})
			r.git("add", "-A")
			r.mustFind([]string{"--staged"}, "unknown-name blog/links.py")
		})
	}
}

func TestReviewExitCodes(t *testing.T) {
	r, outside := newBlog(t), newRepo(t, blog)
	r.write("blog/links.py", inventedName)
	for _, test := range []struct {
		in   *repo
		args string
		code int
		says string
	}{
		{r, "--fail-on=reinvents", 0, ""},
		{r, "--fail-on=reinvents,unknown-name", 1, "1 of the findings"},
		{r, "--fail-on=typo", 2, "choose among unknown-name"},
		{r, "--base=nowhere", 2, `"nowhere" names no commit`},
		{r, "--base=HEAD~5", 2, "names no commit"},
		{r, "--base=--all", 2, "names no commit"},
		{r, "--base=", 2, "--base is empty"},
		{r, "--base=HEAD --staged", 2, "either"},
		{r, "blog/typo.py", 2, "no file or folder"},
		{r, "../elsewhere.py", 2, "outside the repository"},
		{outside, "--format=json", 2, "not in a git work tree"},
	} {
		out := test.in.try(append([]string{"review"}, strings.Fields(test.args)...)...)
		if mustContain(t, out.stderr, test.says); out.code != test.code || strings.Contains(out.stdout, "make_slug") != (test.code < 2) {
			t.Errorf("%s: exit %d, want %d, with output %q", test.args, out.code, test.code, out.stdout)
		}
	}
}

func TestReviewSaysWhatAPartialCloneLacks(t *testing.T) {
	r := newBlog(t)
	id, err := exec.Command("git", "-C", r.dir, "rev-parse", "HEAD:blog/utils.py").Output()
	must(t, err)
	must(t, os.Remove(r.path(fmt.Sprintf(".git/objects/%s/%s", id[:2], id[2:len(id)-1]))))
	r.breakNotify()
	if out := r.try("review"); out.code != 1 || !strings.Contains(out.stderr, "lacks the earlier version of blog/utils.py") {
		t.Errorf("with nothing left to review: %+v", out)
	}
	r.write("blog/views.py", inventedName)
	if out := r.try("review"); out.code != 0 || !strings.Contains(out.stderr, "blog/utils.py") || !strings.Contains(out.stdout, "make_slug") {
		t.Errorf("with another file to review: %+v", out)
	}
}

func TestAFingerprintSurvivesMovingLines(t *testing.T) {
	r := newBlog(t)
	r.write("blog/posts.py", slugAgain+"\n\n"+inventedName+strings.Replace(inventedName, "link", "other", 1))
	first := r.review().Findings
	r.write("blog/posts.py", "# A heading.\n\n"+r.read("blog/posts.py"))
	distinct := map[string]bool{}
	for i, f := range r.review().Findings {
		if distinct[f.Fingerprint] = true; f.Fingerprint != first[i].Fingerprint || f.StartLine != first[i].StartLine+2 {
			t.Errorf("%+v became %+v", first[i], f)
		}
	}
	if len(distinct) != 3 {
		t.Errorf("%d fingerprints among %+v", len(distinct), first)
	}
}

func TestReviewRunsNothingAndWritesNothing(t *testing.T) {
	r, outside := newRepo(t, blog+"-- .gitattributes --\n*.py filter=trap diff=trap\n"), newRepo(t, "")
	r.commitAll()
	r.git("update-index", "--split-index")
	r.breakNotify()
	for _, key := range []string{"core.fsmonitor", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv", "diff.external"} {
		r.git("config", key, "touch "+outside.path("ran")+" #")
	}
	before := contents(t, r.dir)
	r.mustFind(nil, "broken-caller blog/views.py")
	r.mustFind([]string{"--base", "HEAD"}, "broken-caller blog/views.py")
	r.mustFind([]string{"--staged"})
	if _, err := os.Stat(outside.path("ran")); err == nil || !maps.Equal(before, contents(t, r.dir)) {
		t.Error("a configured program ran, or the repository changed")
	}
}

// "git commit -a" stages the files in a temporary index, which only its hooks are told of.
func TestReviewAsAHookSeesWhatIsBeingCommitted(t *testing.T) {
	needsUnix(t, "sh, for git's hook")
	r := newBlog(t)
	r.write(".git/hooks/pre-commit", "#!/bin/sh\nexec "+binary+" review --staged --fail-on broken-caller\n")
	must(t, os.Chmod(r.path(".git/hooks/pre-commit"), 0o755))
	r.breakNotify()
	commit := exec.Command("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-am", "Pass the event")
	commit.Dir, commit.Env = r.dir, r.command().Env
	if out := r.finish(commit); out.code == 0 || !strings.Contains(out.stderr, "blog/views.py:5: broken-caller") {
		t.Errorf("the commit ended with %+v", out)
	}
}

// Git for Windows does this by default, and featlens runs git without that setting.
func TestACheckoutWithOtherLineEndsIsNoChange(t *testing.T) {
	r, request := newBlog(t), []string{"plan", "-r", "Notify the author of a post."}
	r.write("blog/links.py", inventedName)
	r.commitAll()
	want := r.run(request...)
	must(t, os.RemoveAll(r.path("blog")))
	r.git("config", "core.autocrlf", "true")
	r.git("checkout", "-q", ".")
	mustContain(t, r.read("blog/links.py"), "\r\n")
	r.mustFind(nil)
	if got := r.run(request...); got != want {
		t.Errorf("the plan is:\n%s\nand should be:\n%s", got, want)
	}
	r.breakNotify()
	r.mustFind(nil, "broken-caller blog/views.py")
}
