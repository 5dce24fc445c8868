package index

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"featlens/internal/lang/all"
	"featlens/internal/source"
)

func TestAFileWithNoExtensionIsOpenedOnlyWhenItsStampChanges(t *testing.T) {
	root, stamp := t.TempDir(), source.Stamp{Modified: 1}
	config := DefaultConfig(root, all.Languages())
	config.List = func(context.Context) (source.Listing, error) {
		return source.Listing{Bare: []source.File{{Path: "tool", Stamp: stamp}}}, nil
	}
	isIndexed := func(content string) bool {
		if err := os.WriteFile(filepath.Join(root, "tool"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		snapshot, err := New(config).Refresh(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return snapshot.Has("tool")
	}
	if isIndexed("#!/bin/sh\n") || isIndexed("#!/bin/python\n") {
		t.Error("the file was read again under the same stamp")
	}
	if stamp.Modified++; !isIndexed("#!/bin/python\n") {
		t.Error("the file wasn't read again under a new stamp")
	}
}
