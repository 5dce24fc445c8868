package all

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang/langtest"
)

// Each form is valid code that calls helper. It stands in a function between two others, and must cost nothing.
func TestValidSyntaxIsRead(t *testing.T) {
	frames := map[string]string{
		".py":   "def helper(*a):\n    return a\n\n\nclass K:\n    FORM\n\n    def after(self):\n        return 1\n",
		".java": "class K {\n    static int helper(Object... a) { return 1; }\n\n    FORM\n\n    int after() { return 1; }\n}\n",
		".rs":   "fn helper(a: u8) -> u8 { a }\n\nFORM\n\nfn after() {}\n",
		".go":   "package p\n\nfunc helper(a ...any) int { return 1 }\n\nFORM\n\nfunc after() {}\n",
	}
	forms, err := os.ReadFile("testdata/syntax.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range txtar.Parse(forms).Files {
		t.Run(form.Name, func(t *testing.T) {
			language, _ := Languages().Of(form.Name)
			text := string(form.Data)
			if !strings.Contains(text, "after(") {
				text = strings.Replace(frames[path.Ext(form.Name)], "FORM", strings.TrimSpace(text), 1)
			}
			source, err := edit.Read(language, form.Name, text)
			if err != nil {
				t.Fatal(err)
			}
			if problems := source.Problems(); len(problems) > 0 || len(source.Awaits) > 0 {
				t.Fatalf("problems %v and awaits %v in\n%s", problems, source.Awaits, text)
			}
			repo, named := langtest.NewRepo(t, language, map[string][]byte{form.Name: []byte(text)}), map[string]*code.Entity{}
			for e := range repo.Entities {
				named[e.Name] = e
			}
			probe, after, linker := named["probe"], named["after"], repo.Linker()
			if probe == nil || after == nil || after.Parent != probe.Parent {
				t.Fatalf("a definition is lost or misplaced in\n%s", text)
			}
			if !slices.ContainsFunc(linker.Uses(probe), func(link code.Link) bool { return link.To == named["helper"] }) {
				t.Errorf("probe doesn't call helper in\n%s", text)
			}
			if unknown := linker.Unresolved(probe); len(unknown) > 0 {
				t.Errorf("%v are unresolved in\n%s", unknown, text)
			}
			if language.Name != "java" && !strings.Contains(squeezed(text), squeezed(probe.Signature)) { // Java's drop annotations.
				t.Errorf("the signature %q isn't as it is written in\n%s", probe.Signature, text)
			}
			langtest.CheckMasks(t, repo)
		})
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }
