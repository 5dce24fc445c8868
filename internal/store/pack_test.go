package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"featlens/internal/sqlite"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newOpener returns a function that opens one store again and again, as several processes would.
func newOpener(t *testing.T, warn func(string)) func() *Store {
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	root := t.TempDir()
	return func() *Store { return Open(root, "test", warn) }
}

func failOnWarning(t *testing.T) func(string) { return func(message string) { t.Error(message) } }

func allOf(s *Store) map[string]string {
	found := map[string]string{}
	for key, blob := range s.All(Facts, "v") {
		found[key] = string(blob)
	}
	return found
}

func TestStoresThatShareAFileActAsOneMap(t *testing.T) {
	open, random := newOpener(t, failOnWarning(t)), rand.New(rand.NewPCG(5, 5))
	stores, want, written := []*Store{open(), open(), open()}, map[string]string{}, 0
	for step := range 600 {
		s, key := stores[random.IntN(len(stores))], fmt.Sprint(random.IntN(12))
		switch random.IntN(8) {
		case 0:
			s.Retain(Facts, func(other string) bool { return other != key })
			delete(want, key)
		case 1:
			brief := open()
			brief.ReadInPlace()
			if diff := cmp.Diff(want, allOf(brief)); diff != "" {
				t.Fatalf("step %d:\n%.500s", step, diff)
			}
		case 2, 3:
			if got := s.Get(Facts, key, "v"); string(got) != want[key] || s.Get(Facts, key, "w") != nil || s.Get(Words, key, "v") != nil {
				t.Fatalf("step %d reads %.20q and not %.20q, or reads another version or kind", step, got, want[key])
			}
		default:
			want[key] = strings.Repeat(fmt.Sprint(step), 1+random.IntN(20000))
			s.Put([]Item{{Kind: Facts, Key: key, Version: "v", Blob: []byte(want[key])}})
			written += len(want[key])
		}
	}
	info, err := os.Stat(stores[0].Path())
	must(t, err)
	if info.Size() > int64(written/3) {
		t.Errorf("the file keeps %d of the %d bytes that were written", info.Size(), written)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	open := newOpener(t, failOnWarning(t))
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			s := open()
			for i := range 20 {
				s.Put([]Item{{Kind: Facts, Key: fmt.Sprint(writer, i), Version: "v", Blob: []byte("x")}})
			}
		})
	}
	if writers.Wait(); len(allOf(open())) != 80 {
		t.Errorf("80 blobs were written, and these are there: %v", allOf(open()))
	}
}

// Each byte of a small pack is flipped in turn, and the pack is cut short at each.
func TestDamageReadsAsMissingAndIsRepaired(t *testing.T) {
	warnings := 0
	open, want := newOpener(t, func(string) { warnings++ }), map[string]string{"a": "first", "b": "the second"}
	fill := func(s *Store) {
		for key, blob := range want {
			s.Put([]Item{{Kind: Facts, Key: key, Version: "v", Blob: []byte(blob)}})
		}
	}
	fill(open())
	intact, err := os.ReadFile(open().Path())
	must(t, err)
	for at := range intact {
		flipped := []byte(string(intact))
		flipped[at] ^= 1 << (at % 8)
		for _, content := range [][]byte{flipped, intact[:at]} {
			must(t, os.WriteFile(open().Path(), content, 0o600))
			warnings = 0
			for key, blob := range allOf(open()) {
				if blob != "" && blob != want[key] {
					t.Fatalf("damage at %d gives %q for %q", at, blob, key)
				}
			}
			if len(content) < len(intact) && warnings != 1 {
				t.Errorf("a cut at %d gives %d warnings", at, warnings)
			}
			warnings = 0
			if fill(open()); !cmp.Equal(want, allOf(open())) || warnings > 0 {
				t.Fatalf("damage at %d was not repaired", at)
			}
		}
	}
}

func TestAnUnfinishedWriteIsNoDamage(t *testing.T) {
	open := newOpener(t, failOnWarning(t))
	open().Put([]Item{{Kind: Facts, Key: "a", Version: "v", Blob: []byte("1")}})
	content, err := os.ReadFile(open().Path())
	must(t, err)
	must(t, os.WriteFile(open().Path(), append(content, strings.Repeat("half a batch", 20)...), 0o600))
	open().Put([]Item{{Kind: Facts, Key: "b", Version: "v", Blob: []byte("2")}})
	if diff := cmp.Diff(map[string]string{"a": "1", "b": "2"}, allOf(open())); diff != "" {
		t.Error(diff)
	}
}

func TestTheCacheMayBeDeletedWhileInUse(t *testing.T) {
	open := newOpener(t, failOnWarning(t))
	s := open()
	s.Put([]Item{{Kind: Facts, Key: "a", Version: "v", Blob: []byte("1")}})
	must(t, os.RemoveAll(filepath.Dir(s.Path())))
	s.Put([]Item{{Kind: Facts, Key: "b", Version: "v", Blob: []byte("2")}})
	if diff := cmp.Diff(map[string]string{"b": "2"}, allOf(open())); diff != "" {
		t.Error(diff)
	}
}

func TestVectorsOfAnEarlierVersionAreKept(t *testing.T) {
	open := newOpener(t, failOnWarning(t))
	former := strings.TrimSuffix(open().Path(), extension) + ".db"
	db, err := sqlite.Open(former, nil)
	must(t, err)
	// The blob is "vec" with the seal that those versions gave it, for the key "k" and the version "v".
	_, err = db.Exec(`CREATE TABLE blobs (shelf INTEGER, key TEXT, blob BLOB, PRIMARY KEY (shelf, key));
		INSERT INTO blobs VALUES (2, 'k', x'766563981ae801')`)
	must(t, err)
	must(t, db.Close())
	if got := open().Get(Vectors, "k", "v"); string(got) != "vec" {
		t.Errorf("the vector reads as %q", got)
	}
	if _, err := os.Stat(former); err == nil {
		t.Error("the database is still there")
	}
}
