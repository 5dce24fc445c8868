package index

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"featlens/internal/source"
	"featlens/internal/store"
)

// scriptsKey is the key of the one blob that says which files with no extension are scripts. For
// each whose stamp has settled it holds the path, the stamp, and the extension, which is empty for most.
const scriptsKey = "scripts"

// withScripts adds to the listing's files those with no extension that a language runs. It
// opens only the ones that have changed since the store saw them.
func (ix *Index) withScripts(listing source.Listing) source.Listing {
	if len(listing.Bare) == 0 {
		return listing
	}
	stored, known := ix.Store.Get(store.Scripts, scriptsKey, store.Build()), map[source.File]string{}
	for r := (store.Reader{Blob: stored}); len(r.Blob) > 0; {
		known[readFile(&r)] = r.String()
	}
	var w store.Writer
	before := len(listing.Files)
	for _, file := range listing.Bare {
		extension, isSettled := known[file]
		if !isSettled {
			readAt := time.Now()
			start, err := source.ReadStart(ix.Root, file.Path)
			extension, isSettled = ix.Languages.ScriptExtension(start), err == nil && file.Stamp.Settled(readAt)
		}
		if isSettled {
			writeFile(&w, file)
			w.String(extension)
		}
		if file.Extension = extension; extension != "" {
			listing.Files = append(listing.Files, file)
		}
	}
	if !bytes.Equal(w.Blob, stored) {
		ix.Store.Put([]store.Item{{Kind: store.Scripts, Key: scriptsKey, Version: store.Build(), Blob: w.Blob}})
	}
	if len(listing.Files) > before {
		slices.SortFunc(listing.Files, func(a, b source.File) int { return cmp.Compare(a.Path, b.Path) })
	}
	return listing
}
