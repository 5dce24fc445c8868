package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const summary = "Find where a change goes, what its code should reuse, and what it reinvents, invents or forgets"

// build is the program for one target, with what is shipped beside it. Files are keyed by their paths in the archive.
type build struct {
	target           target
	version          version
	program          []byte
	licences, manual map[string][]byte
}

// A packaging returns a file's name and content.
type packaging func(build) (name string, content []byte, err error)

var packagings = []packaging{build.archive, build.wheel, build.npmPackage}

func (b build) programIn(folder string) entry {
	return entry{folder + b.target.executable(), b.program, programMode}
}

func (b build) archive() (string, []byte, error) {
	name := fmt.Sprintf("featlens-%s-%s-%s", b.version.name, b.target.os, b.target.arch)
	pack, extension := packTar, ".tar.gz"
	if b.target.os == "windows" {
		pack, extension = packZip, ".zip"
	}
	entries := slices.Concat([]entry{b.programIn(name + "/")}, under(name+"/", b.manual), under(name+"/", b.licences))
	packed, err := pack(entries, b.version.time)
	return name + extension, packed, err
}

// wheel follows https://packaging.python.org/en/latest/specifications/binary-distribution-format/. The program is the wheel's one
// script, so an installer puts it on the PATH as it is, and no Python starts before it.
func (b build) wheel() (string, []byte, error) {
	name := "featlens-" + b.version.python
	metadata := fmt.Sprintf("Metadata-Version: 2.4\nName: featlens\nVersion: %s\nSummary: %s\n", b.version.python, summary)
	for _, path := range slices.Sorted(maps.Keys(b.licences)) {
		metadata += "License-File: " + path + "\n"
	}
	metadata += "Description-Content-Type: text/markdown\n\n" + string(b.manual["README.md"])
	about := "Wheel-Version: 1.0\nGenerator: featlens-release\nRoot-Is-Purelib: false\n"
	for _, platform := range b.target.wheelTags {
		about += "Tag: py3-none-" + platform + "\n"
	}
	info := name + ".dist-info/"
	entries := slices.Concat([]entry{b.programIn(name + ".data/scripts/")}, under(info+"licenses/", b.licences),
		under(info, map[string][]byte{"METADATA": []byte(metadata), "WHEEL": []byte(about)}))

	var rows [][]string
	for _, e := range entries {
		sum := sha256.Sum256(e.content)
		rows = append(rows, []string{e.path, "sha256=" + base64.RawURLEncoding.EncodeToString(sum[:]), strconv.Itoa(len(e.content))})
	}
	var record bytes.Buffer
	if err := csv.NewWriter(&record).WriteAll(append(rows, []string{info + "RECORD", "", ""})); err != nil {
		return "", nil, err
	}
	packed, err := packZip(append(entries, entry{info + "RECORD", record.Bytes(), plainMode}), b.version.time)
	return name + "-py3-none-" + strings.Join(b.target.wheelTags, ".") + ".whl", packed, err
}

// npmPackage follows https://docs.npmjs.com/cli/configuring-npm/package-json. Its command is the program itself, so no Node starts
// before it, and it has no dependency to fetch or script to run.
func (b build) npmPackage() (string, []byte, error) {
	name := "featlens-" + b.target.npmOS + "-" + b.target.npmCPU
	manifest, err := json.MarshalIndent(map[string]any{
		"name": name, "version": b.version.npm, "description": summary, "license": "SEE LICENSE IN licences/README.md",
		"os": []string{b.target.npmOS}, "cpu": []string{b.target.npmCPU}, "bin": map[string]string{"featlens": b.programIn("bin/").path},
	}, "", "  ")
	if err != nil {
		return "", nil, err
	}
	about := map[string][]byte{"package.json": append(manifest, '\n'), "README.md": b.manual["README.md"]}
	entries := slices.Concat(under("package/", about), []entry{b.programIn("package/bin/")}, under("package/", b.licences))
	packed, err := packTar(entries, b.version.time)
	return name + "-" + b.version.npm + ".tgz", packed, err
}
