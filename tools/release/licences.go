package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// notices are for the works that come with no licence file of their own.
//
//go:embed notices
var notices embed.FS

// linkedPackage holds what "go list" says of a package in the program.
type linkedPackage struct {
	Dir        string
	EmbedFiles []string
	Module     *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// licences returns the licences of everything in the program, by their paths in the archive.
func licences(t target) (map[string][]byte, error) {
	files, err := readNotices()
	if err != nil {
		return nil, err
	}
	if files["LICENSE"], err = os.ReadFile("LICENSE"); err != nil {
		return nil, err
	}
	sources, err := toolchainLicences(t)
	if err != nil {
		return nil, err
	}
	listing, err := t.output("go", "list", "-deps", "-json=Dir,EmbedFiles,Module", program)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var linked linkedPackage
		if err := decoder.Decode(&linked); err != nil {
			return nil, fmt.Errorf("reading the list of packages: %w", err)
		}
		switch module := linked.Module; {
		case module == nil || seen[module.Path]:
		case module.Main:
			for _, name := range linked.EmbedFiles {
				if isLicence(name) {
					sources[filepath.Base(linked.Dir)+"/"+path.Base(name)] = filepath.Join(linked.Dir, name)
				}
			}
		default:
			seen[module.Path] = true
			names, err := moduleLicences(os.DirFS(module.Dir))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", module.Path, err)
			}
			for _, name := range names {
				sources["modules/"+module.Path+"@"+module.Version+"/"+name] = filepath.Join(module.Dir, name)
			}
		}
	}
	for name, source := range sources {
		if files["licences/"+name], err = os.ReadFile(source); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// toolchainLicences returns where the licences are of what the compilers link in.
func toolchainLicences(t target) (map[string]string, error) {
	goRoot, err := output("go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	zig, err := t.output("printenv", "ZIG_HOME")
	sources := map[string]string{"go/LICENSE": goRoot + "/LICENSE", "go/PATENTS": goRoot + "/PATENTS", "c/zig.LICENSE": zig + "/LICENSE"}
	switch t.os {
	case "linux":
		sources["c/musl.COPYRIGHT"] = zig + "/lib/libc/musl/COPYRIGHT"
	case "windows":
		sources["c/mingw-w64.COPYING"] = zig + "/lib/libc/mingw/COPYING"
	}
	return sources, err
}

func readNotices() (map[string][]byte, error) {
	entries, err := notices.ReadDir("notices")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if files["licences/"+entry.Name()], err = notices.ReadFile("notices/" + entry.Name()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// moduleLicences looks at every depth, because a module keeps the licence of
// code that it copied, such as a C library, beside that code.
func moduleLicences(module fs.FS) ([]string, error) {
	var names []string
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && isLicence(name):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && !slices.ContainsFunc(names, func(name string) bool { return path.Dir(name) == "." }) {
		err = errors.New("the module has no licence file at its top, so it can't be shipped; replace it")
	}
	return names, err
}

func isLicence(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return strings.ContainsRune("._-", r) })
	return path.Ext(name) != ".go" && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"license", "licence", "copying", "notice", "patents"}, word)
	})
}
