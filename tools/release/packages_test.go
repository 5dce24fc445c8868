package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unpack(name string, packed []byte) fs.FS {
	if !strings.HasSuffix(name, "gz") {
		return must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))
	}
	files, archive := fstest.MapFS{}, tar.NewReader(must(gzip.NewReader(bytes.NewReader(packed))))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[header.Name] = &fstest.MapFile{Data: must(io.ReadAll(archive)), Mode: fs.FileMode(header.Mode)}
	}
	return files
}

func buildFor(name string) build {
	return build{
		target: must(parseTargets(name))[0], version: must(newVersion("v1.2.3-rc.1", "abc", time.Unix(1e9, 0))), program: []byte("the program"),
		licences: map[string][]byte{"LICENSE": nil, "licences/go/LICENSE": nil}, manual: map[string][]byte{"README.md": nil, "docs/install.md": nil},
	}
}

// Installers check the Linux packages in e2e/install_test.go.
func TestEachPackageHoldsTheProgramAndItsLicences(t *testing.T) {
	type want struct{ file, program, licences string }
	const wheel, script, info = "featlens-1.2.3rc1-py3-none-", "featlens-1.2.3rc1.data/scripts/", "featlens-1.2.3rc1.dist-info/licenses"
	const windows, mac = "featlens-v1.2.3-rc.1-windows-arm64", "featlens-v1.2.3-rc.1-darwin-amd64"
	for target, wanted := range map[string][]want{
		"windows/arm64": {
			{windows + ".zip", windows + "/featlens.exe", windows}, {wheel + "win_arm64.whl", script + "featlens.exe", info},
			{"featlens-win32-arm64-1.2.3-rc.1.tgz", "package/bin/featlens.exe", "package"},
		},
		"darwin/amd64": {
			{mac + ".tar.gz", mac + "/featlens", mac}, {wheel + "macosx_12_0_x86_64.whl", script + "featlens", info},
			{"featlens-darwin-x64-1.2.3-rc.1.tgz", "package/bin/featlens", "package"},
		},
	} {
		for i, pack := range packagings {
			name, packed, err := pack(buildFor(target))
			if _, again, _ := pack(buildFor(target)); err != nil || name != wanted[i].file || !bytes.Equal(packed, again) {
				t.Fatalf("got %s and %v, want %s with the same bytes each time", name, err, wanted[i].file)
			}
			files := unpack(name, packed)
			if program, err := fs.Stat(files, wanted[i].program); err != nil || program.Mode() != programMode {
				t.Errorf("%s has no program that can be run: %v", name, err)
			}
			if _, err := fs.Stat(files, wanted[i].licences+"/licences/go/LICENSE"); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestAnNPMPackageNamesItsSystemAndItsProgram(t *testing.T) {
	name, packed, err := buildFor("windows/amd64").npmPackage()
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		OS, CPU []string
		Bin     map[string]string
	}
	err = json.Unmarshal(must(fs.ReadFile(unpack(name, packed), "package/package.json")), &manifest)
	if got := strings.Join(append(append(manifest.OS, manifest.CPU...), manifest.Bin["featlens"]), " "); err != nil || got != "win32 x64 bin/featlens.exe" {
		t.Errorf("got %s and %v", got, err)
	}
}
