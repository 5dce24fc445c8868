// Command release builds the files that a user installs featlens from. For each target those are an archive, a wheel and an npm
// package, with the licences of everything that the program embeds, and a checksum of each. It prints their paths and publishes nothing.
//
// Run it at the top of a checkout:
//
//	go run ./tools/release [-version v1.2.3] [-targets linux/amd64,windows/arm64] [-o dist]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const program = "./cmd/featlens"

func main() {
	name := flag.String("version", "", "the release's `name` (default: what git describe says)")
	list := flag.String("targets", strings.Join(targetNames(), ","), "the `systems` to build for")
	folder := flag.String("o", "dist", "the `folder` to write the files in")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := release(*name, *list, *folder); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(name, list, folder string) error {
	if _, err := os.Stat(program); err != nil {
		return fmt.Errorf("run this at the top of a checkout: %w", err)
	}
	chosen, err := parseTargets(list)
	if err != nil {
		return err
	}
	var b build
	if b.version, err = versionOfCheckout(name); err != nil {
		return err
	}
	if b.manual, err = trackedFiles("README.md", "docs", "examples"); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("%w; choose another folder with -o", err)
	}
	for _, b.target = range chosen {
		// The licences come first, so that a missing one stops the release before the slow build.
		if b.licences, err = licences(b.target); err == nil {
			b.program, err = b.target.build(b.version.name)
		}
		if err == nil {
			err = b.save(folder)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", b.target, err)
		}
	}
	return nil
}

func (b build) save(folder string) error {
	for _, pack := range packagings {
		name, packed, err := pack(b)
		if err != nil {
			return err
		}
		path, checksum := filepath.Join(folder, name), fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(packed), name)
		if err := errors.Join(os.WriteFile(path, packed, 0o666), os.WriteFile(path+".sha256", checksum, 0o666)); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}

// trackedFiles leaves out whatever else lies in the builder's checkout.
func trackedFiles(paths ...string) (map[string][]byte, error) {
	listing, err := output(append([]string{"git", "ls-files", "-z", "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for path := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		if files[path], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func output(args ...string) (string, error) {
	command := exec.Command(args[0], args[1:]...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("running %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}
