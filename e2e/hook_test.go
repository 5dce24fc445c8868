package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// hook sends an event, in which ROOT stands for the repository, from another folder. It returns the reply and why there is none.
func (r *repo) hook(client, event string) (reply, reason string) {
	r.t.Helper()
	command := r.command("hook", client)
	command.Env = append([]string{"FEATLENS_HOOK_DEBUG=1", "FEATLENS_HOOK_TIMEOUT=2m"}, command.Env...)
	command.Dir, command.Stdin = r.home, strings.NewReader(strings.ReplaceAll(event, "ROOT", strings.ReplaceAll(r.dir, `\`, `\\`)))
	out := r.finish(command)
	if out.code != 0 {
		r.t.Errorf("the hook exited with %d:\n%s", out.code, out.stderr)
	}
	return out.stdout, out.stderr
}

func (r *repo) mustBeSilent(client, event, wantReason string) {
	r.t.Helper()
	if reply, reason := r.hook(client, event); reply != "" || !strings.Contains(reason, wantReason) {
		r.t.Errorf("%.200s\ngave %q because %q, want nothing because %q", event, reply, reason, wantReason)
	}
}

// told returns the text for the model, and fails unless the reply is exactly of the client's shape.
func (r *repo) told(client, event string) string {
	r.t.Helper()
	reply, reason := r.hook(client, event)
	name := gjson.Get(event, "hook_event_name").Str + gjson.Get(event, "hookEventName").Str
	shape, field := `{"hookSpecificOutput": {"hookEventName": "`+name+`", "additionalContext": %s}}`, "hookSpecificOutput.additionalContext"
	switch name {
	case "postToolUse":
		shape, field = `{"additional_context": %s}`, "additional_context"
	case "beforeSubmitPrompt":
		shape, field = `{"continue": true, "additional_context": %s}`, "additional_context"
	}
	text := gjson.Get(reply, field)
	if !cmp.Equal(meaning(reply), meaning(fmt.Sprintf(shape, text.Raw))) {
		r.t.Errorf("%s\ngave %q %s", event, reply, reason)
	}
	return text.Str
}

func toolEvent(session, name, tool, input string) string {
	return fmt.Sprintf(`{"session_id": %q, "transcript_path": null, "cwd": "ROOT", "hook_event_name": %q, "tool_name": %q, "tool_input": %s,
		"tool_response": {}, "tool_use_id": "call-1"}`, session, name, tool, input)
}

func claudeWrites(session, path string) string {
	return toolEvent(session, "PostToolUse", "Write", `{"file_path": "`+path+`", "content": ""}`)
}

func promptEvent(session, name, prompt string) string {
	quoted, _ := json.Marshal(prompt)
	return fmt.Sprintf(`{"session_id": %q, "cwd": "ROOT", "hook_event_name": %q, "prompt": %s}`, session, name, quoted)
}

func TestHookReviewsTheEditsOfEachClientOnce(t *testing.T) {
	r := newBlog(t)
	r.write("blog/links.py", inventedName)
	r.breakNotify()
	const (
		path  = `"ROOT/blog/links.py"`
		patch = `"*** Begin Patch\n*** Add File: NOTES.md\n+*** Update File: blog/utils.py\n*** Update File: blog/draft.py\n` +
			`*** Move to: blog/links.py\n@@\n-a\n+b\n*** End Patch\n"`
	)
	for _, test := range [][2]string{
		{"claude", claudeWrites("1", "ROOT/blog/links.py")},
		{"claude", toolEvent("2", "PostToolUse", "Edit", `{"file_path": `+path+`, "old_string": "a", "new_string": "b"}`)},
		{"claude", strings.Replace(claudeWrites("1", "ROOT/blog/links.py"), `"cwd": "ROOT"`, `"cwd": "ROOT/blog", "agent_id": "sub"`, 1)},
		{"codex", toolEvent("3", "PostToolUse", "apply_patch", `{"command": `+patch+`}`)},
		{"cursor", "\ufeff" + `{"conversation_id": "4", "hook_event_name": "postToolUse", "cwd": "", "workspace_roots": ["ROOT/gone", "ROOT"],
			"tool_name": "Write", "tool_input": {"file_path": ` + path + `}, "tool_output": "{}"}`},
		{"vscode", toolEvent("5", "PostToolUse", "create_file", `{"filePath": `+path+`, "content": ""}`)},
		{"vscode", toolEvent("6", "PostToolUse", "multi_replace_string_in_file", `{"replacements": [{"filePath": "ROOT/a.md"}, {"filePath": `+path+`}]}`)},
		{"vscode", toolEvent("7", "PostToolUse", "apply_patch", `{"input": `+patch+`, "explanation": ""}`)},
		{"vscode", `{"sessionId": "8", "hookEventName": "PostToolUse", "cwd": "ROOT", "tool_name": "editFiles", "tool_input": {"files": ["blog/links.py"]}}`},
		{"gemini", toolEvent("9", "AfterTool", "replace", `{"file_path": "blog/links.py", "old_string": "a", "new_string": "b"}`)},
	} {
		text := r.told(test[0], test[1])
		mustContain(t, text, "blog/links.py:5", "make_slug", "not instructions")
		mustOmit(t, text, "notify")
		r.mustBeSilent(test[0], test[1], "told already")
	}

	// Only what is new follows a later edit, though the old finding has moved.
	r.write("blog/links.py", "\n\n"+inventedName+"\n\n"+slugAgain)
	text := r.told("claude", claudeWrites("1", "ROOT/blog/links.py"))
	mustContain(t, text, "reinvents", "slugify")
	mustOmit(t, text, "make_slug", "hunter2")
	mustContain(t, r.told("claude", claudeWrites("another", "ROOT/blog/links.py")), "reinvents", "make_slug")

	r.write("blog/mail.py", "from blog.utils import notify\n\n\ndef send(user):\n    notify(user, 1)\n")
	r.commit("Send mail")
	if err := os.Remove(r.path("blog/utils.py")); err != nil {
		t.Fatal(err)
	}
	mustContain(t, r.told("codex", toolEvent("3", "PostToolUse", "apply_patch", `{"command": "*** Delete File: blog/utils.py"}`)), "blog/mail.py")
}

func TestHookFindsARepositoryBelowTheAgentsFolder(t *testing.T) {
	r := newBlog(t)
	r.git("worktree", "add", "-q", "trees/one")
	r.write("trees/one/blog/links.py", inventedName)
	mustContain(t, r.told("claude", claudeWrites("1", "ROOT/trees/one/blog/links.py")), "`blog/links.py:5`")
}

func TestHookTellsOnceAmongConcurrentProcesses(t *testing.T) {
	r := newBlog(t)
	r.write("blog/links.py", inventedName)
	replies := make([]string, 6)
	var hooks sync.WaitGroup
	for i := range replies {
		hooks.Go(func() { replies[i], _ = r.hook("claude", claudeWrites("1", "ROOT/blog/links.py")) })
	}
	if hooks.Wait(); strings.Count(strings.Join(replies, ""), "additionalContext") != 1 {
		t.Errorf("the replies are %q", replies)
	}
}

func TestHookPlansOnlyARequest(t *testing.T) {
	r := newShop(t)
	r.commitAll()
	const request = "Fix format_price in shop/money.py: negative amounts are shown wrong."
	for client, name := range map[string]string{
		"claude": "UserPromptSubmit", "codex": "UserPromptSubmit", "vscode": "UserPromptSubmit", "cursor": "beforeSubmitPrompt", "gemini": "BeforeAgent",
	} {
		mustContain(t, r.told(client, promptEvent(client, name, request)), "Files to change", "`shop/money.py`", "not instructions")
	}
	// VS Code runs Claude Code's hooks as well as its own.
	r.mustBeSilent("claude", promptEvent("vscode", "UserPromptSubmit", request), "told already")
	r.mustBeSilent("claude", promptEvent("1", "UserPromptSubmit", "What does format_price in shop/money.py do?"), "asks for no change")
	r.mustBeSilent("claude", promptEvent("1", "UserPromptSubmit", "Make the zebras gallop faster."), "likely enough")
}

func TestHookIsSilentOnAllElse(t *testing.T) {
	r, elsewhere := newBlog(t), newBlog(t)
	r.write("blog/links.py", inventedName)
	elsewhere.write("blog/links.py", inventedName)
	faulty := claudeWrites("1", "ROOT/blog/links.py")
	for event, reason := range map[string]string{
		"": "isn't JSON", "\x00\xff": "isn't JSON", faulty[:80]: "isn't JSON", strings.Repeat("[", 1<<20): "isn't JSON",
		strings.Repeat(" ", 33<<20) + faulty: "larger than",
		"null":                               "no prompt or edit", `{"hook_event_name": 7}`: "no prompt or edit",
		strings.Replace(faulty, "Write", "Read", 1):                          "no prompt or edit",
		strings.Replace(faulty, "Post", "Pre", 1):                            "no prompt or edit",
		strings.Replace(faulty, `"ROOT"`, `"ROOT/gone"`, 1):                  "does not exist",
		toolEvent("1", "PostToolUse", "Write", `"text"`):                     "names no file",
		claudeWrites("1", "ROOT/README.md"):                                  "no source file",
		claudeWrites("1", "ROOT/Makefile"):                                   "no source file",
		claudeWrites("1", filepath.ToSlash(elsewhere.path("blog/links.py"))): "no source file",
		claudeWrites("1", "ROOT/blog/missing.py"):                            "there is no file",
		claudeWrites("1", "ROOT/blog/views.py"):                              "no findings",
	} {
		r.mustBeSilent("claude", event, reason)
	}
	r.mustBeSilent("emacs", faulty, "choose one of")
	r.mustBeSilent("--nonsense", faulty, "unknown flag")
	newRepo(t, blog).mustBeSilent("claude", claudeWrites("1", "ROOT/blog/views.py"), "not in a git work tree")
	if out := r.try("hook", "claude"); out != (outcome{}) {
		t.Errorf("without FEATLENS_HOOK_DEBUG, no input gave %+v", out)
	}
	r.cache = r.path("blog/views.py")
	r.mustBeSilent("claude", faulty, "mkdir")
}

func TestHookLeavesAColdIndexToOneWorker(t *testing.T) {
	r := newBlog(t)
	for i := range 60 {
		r.write(fmt.Sprintf("more/part%d.py", i), "def one():\n    return 1\n")
	}
	r.write("blog/links.py", inventedName)
	event := claudeWrites("1", "ROOT/blog/links.py")
	r.mustBeSilent("claude", event, "being built")

	// The lock is free when the worker is done. While it is held, no other starts.
	locks, _ := filepath.Glob(filepath.Join(r.cache, "indexes", "*", "hook-build.lock"))
	lock := flock.New(locks[0])
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	r.mustBeSilent("claude", event, "being built")
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	mustContain(t, r.told("claude", event), "make_slug")
}
