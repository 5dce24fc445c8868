package typescript_test

import (
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
	"featlens/internal/lang/typescript"
)

// spliceCase is a pair of files in testdata/splice.txtar: a reply, whose name is
// "reply CASE PATH OWNER-OR-TARGET [NEW-NAME]", and what it should give.
type spliceCase struct {
	repo                         *langtest.Repo
	name, path, subject, newName string
	code, want                   string
}

func spliceCases(t *testing.T) (cases []spliceCase) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/splice.txtar")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string][]byte{}
	for _, file := range archive.Files {
		if path.Ext(file.Name) != "" && !strings.Contains(file.Name, " ") {
			texts[file.Name] = file.Data
		}
	}
	repo := langtest.NewRepo(t, typescript.Language, texts)
	for i, file := range archive.Files {
		if words := append(strings.Fields(file.Name), ""); words[0] == "reply" {
			cases = append(cases, spliceCase{repo, words[1], words[2], words[3], words[4], string(file.Data), string(archive.Files[i+1].Data)})
		}
	}
	if len(cases) == 0 {
		t.Fatal("there is no splice fixture")
	}
	return cases
}

func (c spliceCase) splice(t *testing.T) ([]byte, error) {
	t.Helper()
	draft := lang.Draft{File: c.repo.Files[c.path], Text: c.repo.Texts[c.path], Name: c.newName, Code: c.code}
	if draft.File == nil {
		draft.File, _ = typescript.Language.Extract(c.path, nil)
		draft.Owner = draft.File.Module()
	} else if subject := c.repo.Find(t, c.subject); subject.Kind.Callable() {
		draft.Target = subject
	} else {
		draft.Owner = subject
	}
	return typescript.Language.Splice(draft)
}

func TestSplice(t *testing.T) {
	for _, c := range spliceCases(t) {
		t.Run(c.name, func(t *testing.T) {
			spliced, err := c.splice(t)
			got := string(spliced)
			if err != nil {
				got = "error: " + err.Error() + "\n"
			}
			if got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestAddImports(t *testing.T) {
	for _, c := range []struct{ name, path, text, line, want string }{
		{"empty file", "a.ts", "", `import { a } from "./a";`, "import { a } from \"./a\";\n"},
		{"above documentation", "a.ts", "/** Doc. */\nf();\n", `import a from "a";`, "import a from \"a\";\n\n/** Doc. */\nf();\n"},
		{"below directives", "a.tsx", "#!/bin/x\n// Licence.\n\n'use client'\nf()\n", `import a from "a";`, "#!/bin/x\n// Licence.\n\n'use client'\n\nimport a from \"a\";\nf()\n"},
		{"in the file's style", "a.ts", "import b from 'b' // why\n\nf()\n", `import * as a from "a";`, "import b from 'b' // why\nimport * as a from 'a'\n\nf()\n"},
		{"joins a list", "a.ts", "import {\n  b,\n} from 'm'\n", `import { a as c, b } from "m";`, "import {\n  b,\n  a as c,\n} from 'm'\n"},
		{"already there", "a.ts", "import { a } from 'm'\n", `import type { a } from "m";`, "import { a } from 'm'\n"},
		{"defined here", "a.ts", "const a = 1\n", `import { a } from "m";`, "const a = 1\n"},
		{"a type becomes a value", "a.ts", "import type { A, B } from 'm'\n", `import { A } from "m";`, "import { A, type B } from 'm'\n"},
		{"CommonJS", "a.js", "const b = require('b');\n", typescript.Language.WellKnownImport("path"), "const b = require('b');\nconst path = require('node:path');\n"},
		{"joins a require", "a.js", "const { b } = require('m');\n", `const { a } = require("m");`, "const { b, a } = require('m');\n"},
		{"for its effect", "a.ts", "import b from 'b'\n", `import "./setup";`, "import b from 'b'\nimport \"./setup\";\n"},
		{"a JSDoc type", "a.js", "const b = require('b');\n", `/** @import { T } from "./t" */`, "const b = require('b');\n/** @import { T } from './t' */\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := string(typescript.Language.AddImports(c.path, []byte(c.text), []string{c.line, c.line})); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}
