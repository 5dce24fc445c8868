package generate

import (
	"strings"
	"testing"

	"featlens/internal/edit"
	"featlens/internal/lang/all"
)

// readings takes the reply for Python.
func readings(reply, name string) []string {
	language, _ := all.Languages().Of("a.py")
	file, _ := edit.Read(language, "a.py", "")
	return candidates(reply, edit.Draft{Source: file, Owner: file.File.Module(), Name: name}, name)
}

func TestCandidates(t *testing.T) {
	const function = "def total(a):\n    return a\n"
	// In these, ~ stands for a fence of backticks and F for the function.
	for name, c := range map[string]struct {
		reply string
		// want is the candidate at the rank.
		rank int
		want string
	}{
		"bare":                    {"F", 0, "F"},
		"bare body":               {"    return a\n", 0, "    return a\n"},
		"span":                    {"`return a`\n", 0, "return a"},
		"bare in prose":           {"Sure!\nHere it is:\n\nF\nIt returns a.\n- simple\n", 1, "F\n"},
		"fenced":                  {"Here:\n~python\nF~\nDone.", 0, "F"},
		"crlf":                    {"~py\r\ndef total(a):\r\n    return a\r\n~\r\n", 0, "F"},
		"unclosed":                {"~python\nF", 0, "F"},
		"only closed":             {"F~\n", 0, "F"},
		"closed on the last line": {"~\nreturn a~", 0, "return a"},
		"opened after a sentence": {"Here it is: ~python\nF~", 0, "F"},
		"usage first":             {"~python\nprint(total(1))\nx = total(2)\n~\nwith\n~python\nF~", 0, "F"},
		"usage last":              {"~python\nF~\n~python\nif total(1):\n    pass\n~", 0, "F"},
		"shell first":             {"~sh\npip install x\n~\n~python\nreturn a\n~", 0, "return a\n"},
		"corrected":               {"~\ndef total(a):\n    pass\n~\nBetter:\n~\nF~", 1, "F"},
		"thinking":                {"<think>\n~\ndef total(): 1\n~\n</think>\nF", 0, "\nF"},
		"thinking with no start":  {"So ~def total(): 1~\n</think>\nF", 0, "F"},
		"tag in the code":         {"~\nreturn '<think>' + '</think>'\n~", 0, "return '<think>' + '</think>'\n"},
		"fence in a docstring":    {"~\ndef total(a):\n    '''\n    ~\n    x\n    ~\n    '''\n~", 0, "def total(a):\n    '''\n    ~\n    x\n    ~\n    '''\n"},
		"fence in a string":       {"~\nreturn '''\n~\n'''\n~", 1, "return '''\n~\n'''\n"},
		"longer fence":            {"`~\nreturn '''\n~\n'''\n`~", 0, "return '''\n~\n'''\n"},
		"in a list":               {"1. Write:\n    ~\n    return a\n    ~", 2, "    return a\n"},
	} {
		expand := strings.NewReplacer("~", "```", "F", function).Replace
		if got := readings(expand(c.reply), "total"); len(got) <= c.rank || got[c.rank] != expand(c.want) {
			t.Errorf("%s: got %q, want %q at %d", name, got, expand(c.want), c.rank)
		}
	}
	if got := readings("```\nimport re\n```\n~~~\n"+function+"~~~", "total"); got[0] != "import re\n\n"+strings.TrimSpace(function) {
		t.Errorf("the other blocks are missing from %q", got)
	}
	for _, reply := range []string{"", " \n", "<think>never ends", "```python\n```"} {
		if got := readings(reply, "total"); len(got) > 0 {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func FuzzCandidates(f *testing.F) {
	for _, reply := range []string{"<think>a</think>Here: ```go\nfunc f() {\n```\n~~~\nf(```", "Sure.\n1. `x`\n\t```\n\tf = () => 1\r\n", "`f`"} {
		f.Add(reply, "f")
	}
	f.Fuzz(func(t *testing.T, reply, name string) {
		found := readings(reply, name)
		if len(found) > maxCandidates {
			t.Fatalf("got %d candidates", len(found))
		}
		for _, c := range found {
			if strings.TrimSpace(c) == "" {
				t.Fatalf("%q is blank", c)
			}
		}
	})
}
