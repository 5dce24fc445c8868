package golang

import (
	"bytes"
	"go/ast"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/edit"
)

func TestDamageStaysInItsFunction(t *testing.T) {
	text, err := os.ReadFile("statements.go")
	if err != nil {
		t.Fatal(err)
	}
	intact, err := extract("a.go", text)
	if err != nil {
		t.Fatal(err)
	}
	var functions []*ast.FuncDecl
	for _, decl := range intact.decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			functions = append(functions, function)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		decl := rapid.SampledFrom(functions).Draw(rt, "function")
		start := rapid.IntRange(intact.offset(decl.Name.End()), intact.offset(decl.End())).Draw(rt, "start")
		end := rapid.IntRange(start, intact.offset(decl.End())).Draw(rt, "end")
		fragments := []string{"", "{", "}", "(", "\"", "`", "/*", "x.", "case", "func", "struct {", "[", "if v := x.(type)"}
		typed := rapid.SampledFrom(fragments).Draw(rt, "typed")
		damaged := slices.Concat(text[:start], []byte(typed), text[end:])

		repo := repoOf(t, map[string]string{"a.go": string(damaged)})
		file, linker := repo.Files["a.go"], repo.Linker()
		for _, e := range intact.File.Entities {
			survives := slices.ContainsFunc(file.Entities, func(d *code.Entity) bool { return d.LocalName() == e.LocalName() && d.Doc == e.Doc })
			if !survives && e.Line != intact.line(decl.Name.Pos()) {
				rt.Fatalf("%s is lost:\n%s", e.LocalName(), damaged)
			}
		}
		for _, e := range file.Entities {
			linker.Uses(e)
		}
		if target := file.CallableAt(int(intact.line(decl.Name.Pos()))); target != nil {
			masked := edit.Mask(Language, damaged, target)
			after, err := Language.Extract("a.go", masked)
			if err != nil || bytes.Count(masked, []byte("\n")) != bytes.Count(damaged, []byte("\n")) {
				rt.Fatalf("masking moved lines (%v):\n%s", err, masked)
			}
			inBody := func(ref code.Ref) bool { return ref.Relation != code.Declares }
			if e := after.CallableAt(int(target.Line)); e == nil || slices.ContainsFunc(e.Refs, inBody) {
				rt.Fatalf("masking lost the target or left references:\n%s", masked)
			}
		}
	})
}
