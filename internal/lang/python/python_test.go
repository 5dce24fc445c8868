package python

import (
	"strings"
	"testing"

	"featlens/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, Language, "testdata/*.txtar") }

func TestDeepNestingIsRefused(t *testing.T) {
	text := "x = " + strings.Repeat("(", 20000) + strings.Repeat(")", 20000) + "\n"
	if _, err := Language.Extract("deep.py", []byte(text)); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Fatalf("got %v, want a refusal that names the nesting", err)
	}
}

func TestEncodingComment(t *testing.T) {
	for raw, want := range map[string]string{
		"# -*- coding: latin-1 -*-\n":                     "latin-1",
		"#!/bin/python\r\n# vim: fileencoding=cp1252\r\n": "cp1252",
		"x = 1\n# coding: latin-1\n":                      "",
		"\n\n# coding: latin-1\n":                         "",
	} {
		if got := Language.Encoding([]byte(raw)); got != want {
			t.Errorf("Encoding(%q) = %q, want %q", raw, got, want)
		}
	}
}

func FuzzExtract(f *testing.F) {
	langtest.Fuzz(f, Language, "pkg/mod.py",
		"from . import a\nclass A(a.B):\n    def f(self, x: 'list[A]' = 1):\n        '''Doc.'''\n        self.y = [z.f() for z in x]\n",
		"def f(:\n  with a as (b, c): match b:\n   case A(x=1): pass\n",
		"class A(A): x = x.y = A()\n",
	)
}
