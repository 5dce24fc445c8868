package store

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"featlens/internal/code"
	"featlens/internal/lang/all"
	"featlens/internal/text"
)

// notStored are the fields that a cached file may lack. Each says so where it is declared.
var notStored = cmp.Options{cmpopts.IgnoreUnexported(code.File{}), cmpopts.IgnoreFields(code.Entity{}, "File")}

// fill gives each exported field within a value a content that isn't zero, and differs from its neighbours'.
func fill(t *testing.T, value reflect.Value, next func() int) {
	switch {
	case !value.CanSet() || value.Type() == reflect.TypeFor[*code.File]():
	case value.CanInt():
		value.SetInt(int64(next()))
	case value.CanUint():
		value.SetUint(uint64(next()))
	case value.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.Kind() == reflect.String:
		value.SetString(fmt.Sprintf("Text %d. And more.", next()))
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(t, value.Elem(), next)
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(t, value.Index(0), next)
		fill(t, value.Index(1), next)
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			fill(t, value.Field(i), next)
		}
	default:
		t.Fatalf("teach this test to fill a %s", value.Type())
	}
}

// A new field of the facts fails here until it is stored, or listed in notStored.
func TestEveryFieldOfTheFactsIsStored(t *testing.T) {
	file, count := &code.File{}, 0
	// The numbers stay small enough for every enumeration.
	fill(t, reflect.ValueOf(file).Elem(), func() int { count++; return 1 + count%6 })
	for i, e := range file.Entities {
		e.Index, e.Kind = int32(i), code.Method
	}
	decoded := DecodeFacts(file.Path, EncodeFacts(file))
	if diff := cmp.Diff(file, decoded, notStored); diff != "" {
		t.Errorf("the store changed the facts:\n%s", diff)
	}
	if decoded.Entities[1].File != decoded {
		t.Error("an entity doesn't point to its file")
	}
}

// FuzzFactsRoundTrip reads each sample as every language.
func FuzzFactsRoundTrip(f *testing.F) {
	f.Add("import os\nclass A(B):\n    '''One. Two.'''\n    def f(self, x: A = 1):\n        self.y = x.f()[-1]\n")
	f.Add("package p\nimport \"os\"\n// F is.\nfunc (t *T[K]) F(a, b int) error { return t.x.g(os.Args) }\n")
	f.Add("import {a} from './a'\nexport class B<T> extends a { f = (x: T) => this.f(x) }\n")
	f.Add("package p; import q.*; class A<T> extends B { int f(T x) { return g(x).h; } }")
	f.Add("def f(:\nexport function g( {\n")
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
			if diff := cmp.Diff(file, decoded, cmpopts.EquateEmpty(), notStored); diff != "" {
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
		s.Put([]Item{{Kind: Facts, Key: "k", Version: "v", Blob: append([]byte{}, blob...)}})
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
