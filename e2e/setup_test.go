package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

// configured is what each client's documentation asks for.
var configured = map[string]string{
	"claude": `
-- .mcp.json --
{"mcpServers": {"featlens": {"type": "stdio", "command": "featlens", "args": ["mcp"]}}}
-- .claude/settings.json --
{"hooks": {
  "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "featlens hook claude", "timeout": 10}]}],
  "PostToolUse": [{"matcher": "Edit|MultiEdit|Write", "hooks": [{"type": "command", "command": "featlens hook claude", "timeout": 10}]}]}}`,
	"codex": `
-- .codex/config.toml --
[mcp_servers.featlens]
command = "featlens"
args = ["mcp"]
-- .codex/hooks.json --
{"hooks": {
  "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "featlens hook codex", "timeout": 10}]}],
  "PostToolUse": [{"matcher": "apply_patch", "hooks": [{"type": "command", "command": "featlens hook codex", "timeout": 10}]}]}}`,
	"cursor": `
-- .cursor/mcp.json --
{"mcpServers": {"featlens": {"type": "stdio", "command": "featlens", "args": ["mcp", "--repo", "${workspaceFolder}"]}}}
-- .cursor/hooks.json --
{"version": 1, "hooks": {
  "beforeSubmitPrompt": [{"type": "command", "command": "featlens hook cursor", "timeout": 10}],
  "postToolUse": [{"type": "command", "command": "featlens hook cursor", "matcher": "Write|Delete", "timeout": 10}]}}`,
	"vscode": `
-- .vscode/mcp.json --
{"servers": {"featlens": {"type": "stdio", "command": "featlens", "args": ["mcp", "--repo", "${workspaceFolder}"]}}}
-- .github/hooks/featlens.json --
{"hooks": {
  "UserPromptSubmit": [{"type": "command", "command": "featlens hook vscode", "timeout": 10}],
  "PostToolUse": [{"type": "command", "command": "featlens hook vscode", "timeout": 10}]}}`,
	"gemini": `
-- .gemini/settings.json --
{"mcpServers": {"featlens": {"command": "featlens", "args": ["mcp"]}}, "hooks": {
  "BeforeAgent": [{"hooks": [{"type": "command", "command": "featlens hook gemini", "timeout": 10000}]}],
  "AfterTool": [{"matcher": "write_file|replace", "hooks": [{"type": "command", "command": "featlens hook gemini", "timeout": 10000}]}]}}`,
}

// meaning returns the value of JSON, and any other text as it is.
func meaning(text string) (value any) {
	if json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}

func mustBeEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("%s holds %v", dir, entries)
	}
}

func TestSetupWritesEachClientsFormatAndTakesItBack(t *testing.T) {
	for name, archive := range configured {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "")
			mustContain(t, r.run("setup", name, "--dry-run"), "featlens hook "+name, "Nothing was changed")
			mustBeEmpty(t, r.dir)
			mustBeEmpty(t, r.home)
			diff := r.run("setup", name)
			for _, file := range txtar.Parse([]byte(archive)).Files {
				mustContain(t, diff, "+++ b/"+file.Name)
				if difference := cmp.Diff(meaning(string(file.Data)), meaning(r.read(file.Name))); difference != "" {
					t.Errorf("%s:\n%s", file.Name, difference)
				}
			}
			mustContain(t, r.run("setup", name), "already set up")
			// Someone else, who has no record of the setup, can take it back too.
			r.home = t.TempDir()
			mustContain(t, r.run("setup", name, "--remove", "--dry-run"), "+++ /dev/null")
			mustContain(t, r.run("setup", name, "--remove"), "Removed")
			mustBeEmpty(t, r.dir)
			mustContain(t, r.run("setup", name, "--remove"), "nothing to remove")
		})
	}
}

func TestSetupFollowsTheLayoutAndKeepsLaterEdits(t *testing.T) {
	const before = "{\n\t// Ours.\n\t\"servers\": {\n\t\t\"db\": {\"env\": {\"API_KEY\": \"" + unrulySecret + "\"}} // Staging.\n\t}\n}\n"
	r := newRepo(t, "-- .vscode/mcp.json --\n"+before)
	mustOmit(t, r.run("setup", "vscode"), unrulySecret)
	mustContain(t, r.read(".vscode/mcp.json"), "\"}}, // Staging.\n\t\t\"featlens\": {\n\t\t\t\"type\": \"stdio\",\n", "\t\t\t]\n\t\t}\n\t}\n}\n")
	edit := strings.NewReplacer("Ours", "Theirs", `"command": "featlens"`, `"command": "/opt/featlens"`)
	r.write(".vscode/mcp.json", edit.Replace(r.read(".vscode/mcp.json")))
	r.write(".github/CODEOWNERS", "")
	r.run("setup", "vscode", "--remove")
	if got := r.read(".vscode/mcp.json"); got != edit.Replace(before) {
		t.Errorf("what is left is:\n%s", got)
	}
	if left, _ := os.ReadDir(r.path(".github")); len(left) != 1 {
		t.Errorf(".github holds %v", left)
	}

	r.run("setup", "claude")
	r.write(".claude/settings.json", strings.ReplaceAll(r.read(".claude/settings.json"), `"hooks": [`, `"hooks": [{"command": "lint"},`))
	r.run("setup", "claude", "--remove")
	if got := r.read(".claude/settings.json"); strings.Count(got, "lint") != 2 || strings.Contains(got, "featlens") {
		t.Errorf("the user's hooks in featlens's groups became:\n%s", got)
	}

	r.run("setup", "codex")
	r.write(".codex/config.toml", r.read(".codex/config.toml")+"\n[mcp_servers.featlens.env]\nA = '1'\n\n# Mine.\n[features]\n")
	r.run("setup", "codex", "--remove")
	if got := r.read(".codex/config.toml"); strings.TrimSpace(got) != "# Mine.\n[features]" {
		t.Errorf("what is left is:\n%s", got)
	}
}

func TestSetupLeavesAUsersOwnEntries(t *testing.T) {
	const own = `{"mcpServers": {"lens": {"command": "/opt/bin/featlens", "args": ["--repo", "api", "mcp"]}},
 "hooks": {"AfterTool": [{"hooks": [{"command": "FEATLENS_HOOK_TIMEOUT=1s featlens hook gemini"}]}]}}
`
	r := newRepo(t, "-- .gemini/settings.json --\n"+own)
	mustContain(t, r.try("setup", "gemini").stderr, "your own featlens server", "your own featlens AfterTool hook")
	if got := r.read(".gemini/settings.json"); strings.Count(got, "featlens") != 3 || !strings.Contains(got, "BeforeAgent") {
		t.Errorf("setup must add only the missing hook:\n%s", got)
	}
	mustContain(t, r.try("setup", "gemini", "--remove").stderr, "delete it by hand")
	if got := r.read(".gemini/settings.json"); got != own {
		t.Errorf("what is left is:\n%s", got)
	}
}

func TestSetupChangesNothingIfAFileIsAmiss(t *testing.T) {
	for _, test := range []struct{ client, file, content, want string }{
		{"claude", ".mcp.json", "{\n  \"a\": 1\n  \"b\": 2\n}", "line 3"},
		{"claude", ".mcp.json", "[]", "one object"},
		{"claude", ".mcp.json", `{"mcpServers": null}`, `"mcpServers" must hold names`},
		{"claude", ".mcp.json", "\xff\xfe{\x00}\x00", "isn't UTF-8"},
		{"claude", ".mcp.json", strings.Repeat("[", 1<<20), "too many"},
		{"claude", ".mcp.json/inside", "", "ordinary file"},
		{"cursor", ".cursor/hooks.json", `{"hooks": {"postToolUse": {}}}`, `"hooks.postToolUse" must be a list`},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", "line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = {db = {command = 'db'}}\n", "inline table"},
	} {
		r := newRepo(t, "")
		r.write(test.file, test.content)
		out := r.try("setup", test.client)
		mustContain(t, out.stderr, strings.TrimSuffix(test.file, "/inside"), test.want, "No file was changed")
		files, _ := filepath.Glob(r.path("*/*"))
		if top, _ := os.ReadDir(r.dir); out.code != 1 || r.read(test.file) != test.content || len(top) > 1 || len(files) > 1 {
			t.Errorf("%s: exit code %d, with %v and %v", test.want, out.code, top, files)
		}
	}
	r := newRepo(t, "-- .mcp.json --\n{}")
	if err := os.Chmod(r.path(".mcp.json"), 0o444); err != nil {
		t.Fatal(err)
	}
	mustContain(t, r.try("setup", "claude").stderr, "read-only")
	if out := r.try("setup", "emacs"); out.code != 2 || !strings.Contains(out.stderr, "claude, codex, cursor, vscode, gemini") {
		t.Errorf("an unknown client gave %+v", out)
	}
}

func TestSetupFollowsOnlyLinksWithinTheProject(t *testing.T) {
	needsUnix(t, "symbolic links")
	r, outside := newRepo(t, "-- shared.json --\n{}"), t.TempDir()
	for link, to := range map[string]string{".cursor": outside, ".mcp.json": "shared.json", ".gemini": filepath.Join(outside, "missing")} {
		if err := os.Symlink(to, r.path(link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"cursor", "gemini"} {
		if out := r.try("setup", name); out.code != 1 || !strings.Contains(out.stderr, "symbolic link") {
			t.Errorf("%s gave %+v", name, out)
		}
	}
	mustBeEmpty(t, outside)
	r.run("setup", "claude")
	mustContain(t, r.read("shared.json"), "featlens")
}

func TestSetupSaysIfTheClientWillNotFindFeatlens(t *testing.T) {
	r, bin := newRepo(t, ""), t.TempDir()
	r.env = []string{"PATH=" + bin}
	mustContain(t, r.try("setup", "claude").stderr, "isn't on the PATH")
	if hasLinks {
		must(t, os.Symlink(binary, filepath.Join(bin, programName())))
	} else {
		r.env = []string{"PATH=" + filepath.Dir(binary)}
	}
	mustOmit(t, r.try("setup", "claude").stderr, "PATH")
}
