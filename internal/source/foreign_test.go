package source

import (
	"os"
	"slices"
	"strings"
	"testing"
)

var dependencies = Dependencies{
	Folders: []string{"node_modules", "site-packages"}, Markers: []string{"pyvenv.cfg", "conda-meta"},
	Mirrors: []string{"vendor/modules.txt"}, Manifests: []string{"*.dist-info/RECORD"},
}

func TestWhatIsTheProjectsOwn(t *testing.T) {
	root := sandbox(t)
	git(t, root, "init", "-q")
	git(t, root, "init", "-q", "--bare", "mirror")
	touch(t, root, "pyvenv.cfg", "svc/vendor/modules.txt", "shop/vendor/models.py", "shop/modules.txt", "tools/pyvenv.cfg",
		"out/CACHEDIR.TAG", "store/js/x.js")
	write(t, root, tree{"lambda/six-1.0.dist-info/RECORD": "six.py,sha256=x,1\r\nyaml/__init__.py,,\r\n"})
	must(t, os.Symlink("store/js", root+"/node_modules"))
	for file, why := range map[string]string{
		"a.py": "", "shop/vendor/models.py": "", "shop/vendor/new/a.py": "", "svc/main.go": "", "lambda/handler.py": "",
		"my_node_modules/a.js": "", ".github/a.py": "", "store/a.js": "",

		".git/hooks/a.py": ".git", "new/.GIT/a.py": ".git", "mirror/hooks/a.py": ".git", ".hg/a.py": ".hg",
		"web/node_modules/p/a.js": "node_modules", "NODE_MODULES/a.js": "node_modules", "store/js/p/a.js": "node_modules",
		"lib/site-packages/a.py": "site-packages", "tools/bin/a.py": "pyvenv.cfg", "out/a.py": "CACHEDIR.TAG",
		"svc/vendor/example.com/new/a.go": "modules.txt", "lambda/six.py": "RECORD", "lambda/yaml/new.py": "RECORD",
	} {
		if err := dependencies.CheckOwn(root, file); (err == nil) != (why == "") || err != nil && !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v, want a refusal with %q", file, err, why)
		}
	}
	// Making such a folder the root changes nothing.
	expectError(t, dependencies.CheckOwn(root+"/svc/vendor", "a.go"), "modules.txt")
	expectError(t, dependencies.CheckOwn(root+"/lib/site-packages/p", "a.py"), "site-packages")
}

func TestLinguistVendoredAgreesWithGit(t *testing.T) {
	root := sandbox(t)
	git(t, root, "init", "-q")
	write(t, root, tree{
		".gitattributes": "# a.py linguist-vendored\n* text=auto\r\nlibs/** -diff linguist-vendored\r\nlibs/ours/** -linguist-vendored\n" +
			"libs/off.py linguist-vendored=false\n\"third party/**\" linguist-vendored=true\n*.min.js\tlinguist-vendored\n",
		"libs/deep/.gitattributes": "mine.py !linguist-vendored", "src/.gitattributes": "/copy.py linguist-vendored",
		".git/info/attributes": "local.py linguist-vendored",
	})
	for _, file := range []string{"a.py", "libs/a.py", "libs/ours/a.py", "libs/off.py", "third party/a.py", "src/a.min.js", "libs/deep/a.py",
		"libs/deep/mine.py", "src/copy.py", "src/in/copy.py", "copy.py", "src/local.py"} {
		said := git(t, root, "check-attr", "linguist-vendored", file)
		want := strings.HasSuffix(said, ": set\n") || strings.HasSuffix(said, ": true\n")
		if err := dependencies.CheckOwn(root, file); (err != nil) != want {
			t.Errorf("got %v, and git says %s", err, said)
		}
		touch(t, root, file)
		listing, err := List(t.Context(), root, func(string) bool { return true }, dependencies)
		if i := slices.IndexFunc(listing.Files, func(f File) bool { return f.Path == file }); err != nil || listing.Files[i].Vendored != want {
			t.Errorf("got %v (%v), and git says %s", listing.Files, err, said)
		}
	}
	expectError(t, dependencies.CheckOwn(root+"/libs", "a.py"), "linguist-vendored")
	expectError(t, dependencies.CheckOwn(root, "LIBS/a.py"), "linguist-vendored")
}
