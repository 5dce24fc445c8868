package main

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestModuleLicences(t *testing.T) {
	module := fstest.MapFS{"c/unicode/LICENSE": {}, "OTHERS/Sun-LICENSE": {}, "license.go": {}, "testdata/LICENSE": {}, "README.md": {}}
	if _, err := moduleLicences(module); err == nil {
		t.Error("a module with no licence of its own was accepted")
	}
	module["License.txt"], module["NOTICE"] = &fstest.MapFile{}, &fstest.MapFile{}
	want := []string{"License.txt", "NOTICE", "OTHERS/Sun-LICENSE", "c/unicode/LICENSE"}
	if got, err := moduleLicences(module); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
