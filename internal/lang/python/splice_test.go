package python

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
	"featlens/internal/source"
)

// spliceInto aims a draft at a dotted name, which may be new or end with a dot.
func spliceInto(text, name, draft string) (string, error) {
	file, err := Language.Extract("m.py", []byte(text))
	if err != nil {
		return "", err
	}
	d := lang.Draft{File: file, Text: []byte(text), Owner: file.Module(), Code: draft}
	for part := range strings.SplitSeq(name, ".") {
		switch child := d.Owner.Child(part); {
		case child == nil:
			d.Name = part
		case child.Kind.Callable():
			d.Target = child
		default:
			d.Owner = child
		}
	}
	spliced, err := Language.Splice(d)
	return string(spliced), err
}

// Every "draft" file, spliced into the target that the latest
// "before" names, gives the next "after" or fails with the next "error".
func TestSplices(t *testing.T) {
	paths, _ := filepath.Glob("testdata/splice/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var before, target string
		var drafts []txtar.File
		for _, file := range archive.Files {
			kind, rest, _ := strings.Cut(file.Name, " ")
			switch want := string(file.Data); kind {
			case "before":
				before, target = want, rest
			case "draft":
				drafts = append(drafts, file)
			default:
				for _, draft := range drafts {
					got, err := spliceInto(before, target, string(draft.Data))
					if kind == "after" && (err != nil || got != want) || kind == "error" && (err == nil || !strings.Contains(err.Error(), strings.TrimSpace(want))) {
						t.Errorf("%s, %s: got (%v)\n%s\nwant\n%s", path, draft.Name, err, got, want)
					}
				}
				drafts = nil
			}
		}
	}
}

func TestFixturesRoundTrip(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	texts := map[string][]byte{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			texts[path+"/"+file.Name] = file.Data
		}
	}
	langtest.CheckRoundTrips(t, langtest.NewRepo(t, Language, texts), Language)
}

// In these, > stands for one unit of indentation and a line that starts with |
// gets none.
var (
	headers    = []string{"def f(a):", "async def f(\n>a: dict = {'k': 1},\n) -> 'é':  # note", "@wrap(1)\ndef f(a):"}
	docstrings = []string{"", `>"""Café."""` + "\n", ">r'''One.\n\n>Two.\n>'''\n\n", "># first\n>'doc'\n"}
	bodyParts  = []string{
		">a = 1", ">return a  ", "># é\n>a()", "\n>a()", ">if a:\n>>b = 2\n|  \n>else:\n>>>b = 3",
		">s = '''x\n|  y\n|def f(a):\n|'''", ">g(a,\n>  b)", ">a = 1 + \\\n|  2", "|# margin\n>a()", ">import os",
		">def f(a):\n>>return a\n>f(1)", ">a()\n>'''text'''", ">a()\n>># deeper",
	}
	inlineBodies = []string{" return a", " a(); b()  # é", ` "doc"; return a`, "return [\n>1]"}
)

func drawFile(t *rapid.T) string {
	function := rapid.SampledFrom(headers).Draw(t, "header")
	if strings.HasSuffix(function, ":") && rapid.IntRange(0, 4).Draw(t, "inline") == 0 {
		function += rapid.SampledFrom(inlineBodies).Draw(t, "body")
	} else {
		function += "\n" + rapid.SampledFrom(docstrings).Draw(t, "doc") + strings.Join(rapid.SliceOfN(rapid.SampledFrom(bodyParts), 1, 5).Draw(t, "body"), "\n")
	}
	if rapid.Bool().Draw(t, "method") {
		function = "class C:\n>" + strings.NewReplacer("\n|", "\n|", "\n\n>", "\n\n>>", "\n\n", "\n\n>", "\n", "\n>").Replace(function)
	}
	unit := rapid.SampledFrom([]string{"    ", "  ", "\t"}).Draw(t, "unit")
	return strings.NewReplacer("->", "->", ">|", "", "|", "", ">", unit).Replace(function) + rapid.SampledFrom([]string{"", "\n", "\n\n\nx = 1\n", "\n# end"}).Draw(t, "tail")
}

func TestOwnBodyLeavesTheBytesAlone(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"utf-8": unicode.UTF8, "bom": unicode.UTF8BOM, "latin-1": charmap.ISO8859_1, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	}
	rapid.Check(t, func(t *rapid.T) {
		name, clean := rapid.SampledFrom([]string{"utf-8", "bom", "latin-1", "utf-16"}).Draw(t, "encoding"), drawFile(t)
		if name == "latin-1" {
			clean = "# coding: latin-1\n" + clean
		}
		ends := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}).Draw(t, "ends")
		var saved string
		for line := range strings.Lines(clean) {
			saved += strings.Replace(line, "\n", rapid.SampledFrom(ends).Draw(t, "end"), 1)
		}
		raw, err := encodings[name].NewEncoder().Bytes([]byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		python := Language
		text, err := lang.Decode(python, raw)
		if err != nil {
			t.Fatal(err)
		}
		file, err := python.Extract("m.py", text)
		if err != nil || len(file.Errors) > 0 {
			t.Fatalf("the sample doesn't parse (%v):\n%s", err, text)
		}
		target := file.Entities[len(file.Entities)-1]
		for !target.Kind.Callable() {
			target = file.Entities[target.Index-1]
		}
		spliced, err := python.Splice(lang.Draft{File: file, Text: text, Target: target, Code: python.Body(text, target)})
		if err != nil {
			t.Fatalf("%v:\n%s", err, text)
		}
		if again, err := source.Rewrite(raw, python.Encoding(raw), spliced); err != nil || !bytes.Equal(again, raw) {
			t.Fatalf("got (%v)\n%q\nwant\n%q", err, again, raw)
		}
	})
}

func TestAddImports(t *testing.T) {
	for _, c := range []struct{ before, lines, after string }{
		{"", "import os", "import os\n"},
		{"#!/bin/python\n# coding: utf-8\ndef f(): pass\n", "import os", "#!/bin/python\n# coding: utf-8\nimport os\n\n\ndef f(): pass\n"},
		{"'''Doc.'''\nfrom __future__ import annotations\nx = 1", "import os", "'''Doc.'''\nfrom __future__ import annotations\n\nimport os\nx = 1"},
		{"import abc\nimport sys\n\nfrom a import b\n", "import os\nimport sys\nfrom a import a", "import abc\nimport os\nimport sys\n\nfrom a import a, b\n"},
		{"from a.m import (\n    b,\n)\nimport z\n", "from a.m import c", "from a.m import (\n    b,\n)\nfrom a.m import c\nimport z\n"},
		{"from a import b\n", "from other import b\nimport os", "import os\n\nfrom a import b\n"},
		{"import os\n", "import os.path\nimport numpy as np", "import os\nimport os.path\n\nimport numpy as np\n"},
		{"x = datetime.now()\n", "import datetime", "from datetime import datetime\n\nx = datetime.now()\n"},
		{"x = datetime.datetime.now()\n", "import datetime", "import datetime\n\nx = datetime.datetime.now()\n"},
		{"x = urllib.parse.quote(y)\n", "import urllib", "import urllib.parse\n\nx = urllib.parse.quote(y)\n"},
	} {
		if got := string(Language.AddImports("m.py", []byte(c.before), strings.Split(c.lines, "\n"))); got != c.after {
			t.Errorf("adding %q to %q gave %q, want %q", c.lines, c.before, got, c.after)
		}
	}
}

func TestWellKnownImport(t *testing.T) {
	for name, want := range map[string]string{"re": "import re", "Path": "from pathlib import Path", "token": "", "invented": ""} {
		if got := Language.WellKnownImport(name); got != want {
			t.Errorf("WellKnownImport(%q) = %q, want %q", name, got, want)
		}
	}
}

// checkAnyDraft checks that a splice that succeeds leaves a file that parses and
// that still has its other definitions.
func checkAnyDraft(t rapid.TB, draft string) {
	const before = "import os\n\nclass C:\n\tdef m(self):\n\t\t'''Doc.'''\n\n\tdef other(self): return 1\n\ndef f(): ...\n"
	for _, target := range []string{"C.m", "f", "C.new", ""} {
		after, err := spliceInto(before, target, draft)
		if err != nil {
			continue
		}
		file, err := Language.Extract("m.py", []byte(after))
		if err != nil || len(file.Errors) > 0 || file.Module().Child("C").Child("other") == nil || file.Module().Child("f").Kind != code.Function {
			t.Fatalf("splicing into %q broke the file (%v):\n%s", target, err, after)
		}
	}
}

func TestAnyDraftKeepsTheFileWhole(t *testing.T) {
	pieces := []string{
		"def m(self):", "def f():", "def new(self):", "def h():", "class C:", "class D:", "@d", "import re", "from a import (b,", "K = 1", "if a:", "else:",
		"return h(K, re, D)", "a = (", ")", "'''", "'doc'", ";", "# c", "\\", "pass", "\f",
	}
	gaps := []string{"\n", "\n    ", "\n    ", "\n        ", "\n\t", " ", "\n\n"}
	rapid.Check(t, func(t *rapid.T) {
		draft := ""
		for range rapid.IntRange(1, 8).Draw(t, "length") {
			draft += rapid.SampledFrom(gaps).Draw(t, "gap") + rapid.SampledFrom(pieces).Draw(t, "piece")
		}
		checkAnyDraft(t, draft)
	})
}

func FuzzSplice(f *testing.F) {
	for _, draft := range []string{
		"return 1", "import re\nclass C:\n  def m(self):\n    return re.x(h())\ndef h(): return 1", "if a:\n        b\n    c(", "def new(self): return '''\n'''",
	} {
		f.Add(draft)
	}
	f.Fuzz(func(t *testing.T, draft string) {
		if !strings.ContainsAny(draft, "\r\x00") {
			checkAnyDraft(t, strings.ToValidUTF8(draft, ""))
		}
	})
}

func TestImportLate(t *testing.T) {
	const line = "from a import b"
	for before, want := range map[string]string{
		"def f():\n    return b\n":                         "def f():\n    from a import b\n\n    return b\n",
		"'Doc.'\n\n\ndef f():\n    'Doc.'\n    return b\n": "'Doc.'\n\n\ndef f():\n    'Doc.'\n    from a import b\n\n    return b\n",
		"from a import c\ndef f():\n\tb()\n\tb()\n":        "from a import c\ndef f():\n\tfrom a import b\n\n\tb()\n\tb()\n",
		"def f(x=b):\n    return b\n":                      "from a import b\n\n\ndef f(x=b):\n    return b\n",
	} {
		python := Language
		if got := (editor{}).ImportLate(python.AddImports("m.py", []byte(before), []string{line}), []string{line}); string(got) != want {
			t.Errorf("%q gave %q, want %q", before, got, want)
		}
	}
}
