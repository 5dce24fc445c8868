package store

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"featlens/internal/code"
	"featlens/internal/lang/all"
	"featlens/internal/text"
)

// FuzzFactsRoundTrip reads each sample as every language.
func FuzzFactsRoundTrip(f *testing.F) {
	f.Add("import os\nclass A(B):\n    '''One. Two.'''\n    def f(self, x: A = 1):\n        self.y = x.f()[-1]\n")
	f.Add("package p\nimport \"os\"\n// F is.\nfunc (t *T[K]) F(a, b int) error { return t.x.g(os.Args) }\n")
	f.Add("import {a} from './a'\nexport class B<T> extends a { f = (x: T) => this.f(x) }\n")
	f.Add("package p; import q.*; class A<T> extends B { int f(T x) { return g(x).h; } }")
	f.Fuzz(func(t *testing.T, sample string) {
		for _, path := range []string{"a.py", "a.go", "a.ts", "A.java"} {
			language, _ := all.Languages().Of(path)
			file, err := language.Extract(path, []byte(sample))
			if err != nil {
				continue
			}
			text.NewAnalyzer().Analyze(file, []byte(sample))
			decoded := DecodeFacts(path, EncodeFacts(file))
			for _, e := range file.Entities {
				if !e.Kind.Callable() {
					e.Doc = text.Summary(e.Doc)
				}
			}
			if diff := cmp.Diff(file, decoded, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(code.File{}),
				cmpopts.IgnoreFields(code.Entity{}, "File")); diff != "" {
				t.Errorf("%s changed in the store:\n%s", path, diff)
			}
		}
	})
}

// FuzzSeal checks what lets the decoders trust their input.
func FuzzSeal(f *testing.F) {
	f.Add([]byte("facts"), uint(2), byte(0x10))
	f.Fuzz(func(t *testing.T, blob []byte, position uint, flip byte) {
		s := InMemory()
		s.Put([]Item{{Shelf: Facts, Key: "k", Version: "v", Blob: append([]byte{}, blob...)}})
		if got := s.Get(Facts, "k", "v"); string(got) != string(blob) || s.Get(Facts, "k", "w") != nil {
			t.Fatalf("stored %q and read %q, or read another version", blob, got)
		}
		stored := s.unsaved[Facts]["k"]
		stored[position%uint(len(stored))] ^= flip
		if flip != 0 && s.Get(Facts, "k", "v") != nil {
			t.Error("a damaged blob was read")
		}
	})
}
