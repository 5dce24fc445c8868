package edit_test

import (
	"strings"
	"testing"

	"featlens/internal/edit"
)

func TestWithImport(t *testing.T) {
	const list, most = "import java.util.List;", "import static java.lang.Math.max;"
	const groups = "package p\n\nimport (\n\t\"fmt\"\n\t// Why.\n\t\"os\"\n\n\t\"a.org/x\"\n\n\t\"m.org/app/b\"\n)\n"
	for _, c := range []struct{ path, before, lines, want string }{
		{"a.py", "", "import os", "import os\n"},
		{"a.py", "#!/bin/python\n# coding: utf-8\ndef f(): pass\n", "import os", "#!/bin/python\n# coding: utf-8\n\nimport os\n\n\ndef f(): pass\n"},
		{"a.py", "'''Doc.'''\nfrom __future__ import annotations\nx = 1", "import os", "'''Doc.'''\nfrom __future__ import annotations\n\nimport os\nx = 1"},
		{"a.py", "import abc\nimport sys\n\nfrom a import b\n", "import os\nimport sys\nfrom a import c", "import abc\nimport os\nimport sys\n\nfrom a import b, c\n"},
		{"a.py", "from a.m import (\n    b,  # why\n)\n", "from a.m import c", "from a.m import (\n    b,  # why\n    c,\n)\n"},
		{"a.py", "from a import b\n", "from other import b\nimport os", "import os\n\nfrom a import b\n"},
		{"a.py", "import os\n", "import os.path\nimport numpy as np", "import os\nimport os.path\n\nimport numpy as np\n"},
		{"a.py", "def f(): pass\nimport sys\n", "import os", "import os\n\n\ndef f(): pass\nimport sys\n"},

		{"a.go", groups, `import "io"`, strings.Replace(groups, "\t// Why.", "\t\"io\"\n\t// Why.", 1)},
		{"a.go", groups, `import z "m.org/app/c"`, strings.Replace(groups, "\n)", "\n\tz \"m.org/app/c\"\n)", 1)},
		{"a.go", groups, `import "os"`, groups},
		{"a.go", "package p\n\nimport \"os\" // Why.\n", `import "a.org/x"`, "package p\n\nimport (\n\t\"os\" // Why.\n\n\t\"a.org/x\"\n)\n"},
		{"a.go", "package p\n\nimport \"a.org/x\"\n", `import "os"`, "package p\n\nimport (\n\t\"os\"\n\n\t\"a.org/x\"\n)\n"},
		{"a.go", "package p\n\n// #include <a.h>\nimport \"C\"\n", `import "os"`, "package p\n\n// #include <a.h>\nimport \"C\"\n\nimport \"os\"\n"},

		{"A.java", "package a; // Ours.\n\nclass A {}\n", list, "package a; // Ours.\n\n" + list + "\n\nclass A {}\n"},
		{"A.java", "// Licence.\n\n/** Doc. */\nclass A {}\n", list, "// Licence.\n\n" + list + "\n\n/** Doc. */\nclass A {}\n"},
		{"A.java", "import org.a.B;\n\nimport java.io.File;\nimport java.util.Map;\n", list, "import org.a.B;\n\nimport java.io.File;\n" + list + "\nimport java.util.Map;\n"},
		{"A.java", "import java.io.File;\n\nimport com.a.B;\n", list, "import java.io.File;\n" + list + "\n\nimport com.a.B;\n"},
		{"A.java", list + "\n", most, most + "\n\n" + list + "\n"},
		{"A.java", most + "\n", list, most + "\n\n" + list + "\n"},
		{"A.java", "import java.util.*;\n", list, "import java.util.*;\n"},
		{"A.java", "import java.awt.List;\n", list, "import java.awt.List;\n"},

		{"a.ts", "/** Doc. */\nf();\n", `import a from "a";`, "import a from \"a\";\n\n/** Doc. */\nf();\n"},
		{"a.ts", "// @ts-nocheck\nf();\n", `import a from "a";`, "// @ts-nocheck\n\nimport a from \"a\";\n\nf();\n"},
		{"a.tsx", "#!/bin/x\n// Licence.\n\n'use client'\nf()\n", `import a from "a";`, "#!/bin/x\n// Licence.\n\n'use client'\n\nimport a from \"a\";\n\nf()\n"},
		{"a.ts", "import b from 'b' // why\n\nf()\n", `import * as a from "a";`, "import b from 'b' // why\nimport * as a from 'a'\n\nf()\n"},
		{"a.ts", "import {\n  b,\n} from 'm'\n", `import { a as c, b } from "m";`, "import {\n  b,\n  a as c,\n} from 'm'\n"},
		{"a.ts", "import { a } from 'm'\n", `import type { a } from "m";`, "import { a } from 'm'\n"},
		{"a.ts", "import type { A, B } from 'm'\n", `import { A } from "m";`, "import { A } from 'm'\nimport type { B } from 'm'\n"},
		{"a.ts", "import b from 'b'\n", `import "./setup";`, "import b from 'b'\nimport \"./setup\";\n"},
		{"a.js", "const b = require('b');\n", `import * as path from "node:path";`, "const b = require('b');\nconst path = require('node:path');\n"},
		{"a.js", "const { b } = require('m');\n", `const { a } = require("m");`, "const { b, a } = require('m');\n"},
	} {
		source := read(t, c.path, c.before)
		spliced := &edit.Spliced{Source: source, Function: source.File.Module()}
		for _, imported := range source.ParseImports(c.lines + "\n" + c.lines) {
			var err error
			if spliced, err = spliced.WithImport(imported); err != nil {
				t.Fatal(err)
			}
		}
		if spliced.Text != c.want {
			t.Errorf("adding %q to %q gave\n%q, want\n%q", c.lines, c.before, spliced.Text, c.want)
		}
	}
}

func TestWellKnownImports(t *testing.T) {
	for _, c := range []struct{ path, name, code, want string }{
		{"a.py", "re", "", "import re"},
		{"a.py", "Path", "", "from pathlib import Path"},
		{"a.py", "token", "", ""},
		{"a.py", "datetime", "datetime.now()", "from datetime import datetime"},
		{"a.py", "datetime", "datetime.datetime.now()", "import datetime"},
		{"a.py", "urllib", "urllib.parse.quote(y)", "import urllib.parse\n"},
		{"a.go", "json", "", `import "encoding/json"`},
		{"a.go", "rand", "", ""},
		{"A.java", "Path", "", "import java.nio.file.Path;"},
		{"A.java", "String", "", ""},
		{"a.ts", "promisify", "", `import { promisify } from "node:util";`},
	} {
		if got := read(t, c.path, "").Language.Imports.WellKnown(c.name, c.code); got != c.want {
			t.Errorf("%s in %s gave %q, want %q", c.name, c.path, got, c.want)
		}
	}
}
