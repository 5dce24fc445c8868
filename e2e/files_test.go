package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"featlens/internal/llm/llmtest"
)

func (r *repo) offered(args ...string) string {
	r.t.Helper()
	return strings.Join(entityNames(r.context(append(args, "-n", "200")...)), " ") + " "
}

const vendoredRepo = `
-- go.mod --
module example.com/m
-- main.go --
package main

import "other.org/clock"

func snooze() { clock.SleepLong() }
-- vendor/modules.txt --
-- vendor/other.org/clock/clock.go --
package clock

func SleepLong() {}
-- vendor/other.org/clock/clock.c --
-- .gitattributes --
copied/** linguist-vendored
copied/ours.py -linguist-vendored
-- copied/timer.py --
from app.alarm import Alarm
def sleep_copied() -> Alarm: pass
def sleep_more(): pass
-- copied/ours.py --
def sleep_ours(): pass
-- app/alarm.py --
class Alarm:
    def ring(self): pass
-- app/night.py --
from copied.timer import sleep_copied
def wake(): sleep_copied().ring()
-- app/vendor/shop.py --
def sleep_shop(): pass
-- app/_vendor/vendor.txt --
-- app/_vendor/nap.py --
def sleep_pinned(): pass
-- worker/doze-1.dist-info/RECORD --
doze/__init__.py,,
-- worker/doze/__init__.py --
def sleep_installed(): pass
-- worker/handler.py --
def sleep_handler(): pass
-- native/a.rb --
-- native/b.rb --
-- native/c.C --
-- notes.md --
`

func TestVendoredCodeIsResolvedThroughAndNeverOffered(t *testing.T) {
	t.Parallel()
	r := newRepo(t, vendoredRepo)
	foreign := []string{"SleepLong", "sleep_copied", "sleep_pinned", "sleep_installed"}
	for _, found := range []string{r.run("features", "--all"), r.run("features", "sleep"), r.offered("-r", "Sleep."),
		r.offered("app/night.py::rest", "-r", "Sleep.")} {
		mustOmit(t, found, foreign...)
		mustContain(t, found, "sleep_ours", "sleep_shop", "sleep_handler")
	}
	mustOmit(t, r.offered("main.go::rest", "-r", "Sleep long."), foreign...)
	mustContain(t, fmt.Sprint(r.shown("wake", "uses")), "Alarm.ring")
	mustContain(t, r.offered("copied/timer.py::sleep_more", "-r", "Sleep."), "sleep_copied")
	if status := r.status(); status.Vendored != 5 || fmt.Sprint(status.Unread) != "[{ruby 2} {c 1}]" {
		t.Errorf("got %+v", status)
	}
	mustContain(t, r.run("status"), "not read", "ruby", "vendored files left out  5")

	// No source file changes from here on.
	r.write(".gitattributes", "app/vendor/ linguist-vendored\n")
	must(t, os.Remove(r.path("vendor/modules.txt")))
	updated := r.run("features", "--all")
	mustContain(t, updated, "sleep_copied", "SleepLong")
	mustOmit(t, updated, "sleep_shop")
	if fresh := repoAt(t, r.dir).run("features", "--all"); fresh != updated {
		t.Errorf("the updated index lists\n%s\nand a fresh one\n%s", updated, fresh)
	}
}

func TestScriptsAreReadAndWrittenByTheirShebang(t *testing.T) {
	t.Parallel()
	const python, script = "def half(n):\n    return n // 2\n", "function half(n) {\n  return n / 2\n}\n"
	const typed = "function half(n: number): number {\n  return n / 2\n}\n"
	const java = "public class Tool {\n    static int half(int n) {\n        return n / 2;\n    }\n}\n"
	const pythonReply, scriptReply = "def quarter(n):\n    return half(half(n))\n", "function quarter(n) {\n  return half(half(n))\n}\n"
	for _, c := range []struct{ shebang, text, reply, fence, other string }{
		{"/usr/bin/python3.12 -u", python, pythonReply, "python", "a.py"},
		{"/usr/bin/env -S PYTHONUTF8=1 uv run --script", python, pythonReply, "python", "a.py"},
		{"/usr/bin/env node", script, scriptReply, "javascript", "a.js"},
		{"/usr/bin/env -S deno run --allow-read", typed, scriptReply, "typescript", "a.ts"},
		{"/usr/bin/env -S npx tsx", typed, scriptReply, "typescript", "a.ts"},
		{" /usr/bin/env bun", typed, scriptReply, "typescript", "a.ts"},
		{"/usr/bin/java --source 21", java, "static int quarter(int n) {\n    return half(half(n));\n}\n", "java", "A.java"},
	} {
		r := newRepo(t, "-- LICENSE --\n-- bin/other --\n#!/bin/sh python\ndef other(): pass\n-- bin/my-tool --\n#!"+c.shebang+"\n"+c.text)
		must(t, os.Chmod(r.path("bin/my-tool"), 0o755))
		got := r.context("bin/my-tool::quarter", "-r", "Take half of half.")
		mustContain(t, got.Context, "```"+c.fence, "half(")
		mustOmit(t, r.offered("bin/"+c.other, "-r", "Take half."), "half")
		mustContain(t, r.run("__complete", "show", "bin/my-tool::"), "half")

		r.withModel(llmtest.Step{Text: c.reply})
		r.run("generate", "bin/my-tool::quarter", "-r", "Take half of half.", "--write")
		mustContain(t, fmt.Sprint(r.shown("quarter", "uses")), "half")
		if info, _ := os.Stat(r.path("bin/my-tool")); info.Mode().Perm() != 0o755 && !onWindows || !strings.HasPrefix(r.read("bin/my-tool"), "#!"+c.shebang+"\n") {
			t.Errorf("%s: the script is no longer one: %v\n%s", c.shebang, info.Mode(), r.read("bin/my-tool"))
		}
		if status := r.status(); len(status.Languages) != 1 || status.Languages[0].Files != 1 || len(status.Skipped) > 0 {
			t.Errorf("%s: got %+v", c.shebang, status)
		}
		r.write("bin/my-tool", "#!/bin/sh\n"+c.text)
		r.write("bin/other", "#!/bin/python\ndef other(): pass\n")
		mustOmit(t, r.run("features", "--all"), "half")
		mustContain(t, r.run("features", "--all"), "other")
	}
}

func TestAScriptImportsAsItsInterpreterNeeds(t *testing.T) {
	t.Parallel()
	const esm, commonJS = "export function half(n) { return n / 2 }\n", "exports.half = function (n) { return n / 2 }\n"
	for _, c := range []struct{ interpreter, manifest, module, text, want string }{
		{"node", `{}`, "lib/sums.js", commonJS, `{ half } = require("../lib/sums")`},
		{"node", `{"type": "module"}`, "lib/sums.js", esm, `import { half } from "../lib/sums.js"`},
		{"deno", `{}`, "lib/sums.ts", esm, `import { half } from "../lib/sums.ts"`},
		{"python3", `{}`, "lib/sums.py", "def half(n): return n / 2\n", "from lib.sums import half"},
	} {
		r := newRepo(t, "-- package.json --\n"+c.manifest+"\n-- bin/tool --\n#!/usr/bin/env "+c.interpreter+"\n")
		r.write(c.module, c.text)
		mustContain(t, strings.ReplaceAll(r.run("context", "bin/tool::quarter", "-r", "Take half of half."), "'", `"`), c.want)
	}
}
