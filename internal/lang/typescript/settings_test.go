package typescript_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/engine"
)

func TestUnlistedSettingsAreNeverStale(t *testing.T) {
	root := t.TempDir()
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	t.Setenv("FEATLENS_DATA", t.TempDir())
	write := func(name, text string) {
		t.Helper()
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	write(".gitignore", "made\n")
	write("tsconfig.json", `{"extends": "./made/aliases.json"}`)
	write("pages/home.ts", "import { tax } from '~/tax'\nexport const home = () => tax()\n")
	write("lib/tax.ts", "/** Computes the tax. */\nexport function tax() { return 1 }\n")
	asked, err := engine.Open(engine.Options{Repo: root})
	if err != nil {
		t.Fatal(err)
	}
	defer asked.Close()
	for _, step := range []struct{ name, text, specifier string }{
		{"unrelated.txt", "", "../lib/tax"},
		{"made/aliases.json", `{"compilerOptions": {"paths": {"~/*": ["../lib/*"]}}}`, "~/tax"},
		{"made/aliases.json", `{"compilerOptions": {"paths": {"~/*": ["../old/*"]}}}`, "../lib/tax"},
		{"made/aliases.json", `{"compilerOptions": {"paths": {"~/*": ["../lib/*"]}}}`, "~/tax"},
		{".featlensignore", "made/\n", "../lib/tax"},
	} {
		write(step.name, step.text)
		a, err := asked.Context(t.Context(), answer.Request{Target: "pages/bill.ts::bill", Requirement: "Compute the tax."})
		if err != nil {
			t.Fatal(err)
		}
		want := "import { tax } from '" + step.specifier + "'"
		if !slices.ContainsFunc(a.Entities, func(e answer.Ranked) bool { return e.Import == want }) {
			t.Errorf("after writing %s to %s, want %s in %+v", step.text, step.name, want, a.Entities)
		}
	}
}
