package descriptions

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func folderWith(t *testing.T, content []byte) string {
	t.Helper()
	data := t.TempDir()
	if err := os.WriteFile(Path(data), content, 0o600); err != nil {
		t.Fatal(err)
	}
	return data
}

// The fixture is what version 1 wrote, and must never be made again.
func TestVersionOneOpens(t *testing.T) {
	data := folderWith(t, must(os.ReadFile("testdata/version1.db")))
	for _, opener := range []func(string) (*Store, error){Open, Create} {
		s := must(opener(data))
		if got := must(s.Get("0123456789abcdef")); got != "Takes payments and gives refunds in €." {
			t.Errorf("got %q", got)
		}
		if got := must(s.Get("absent")); got != "" {
			t.Errorf("got %q for a feature with no description", got)
		}
		s.Close()
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	data := t.TempDir()
	if s, err := Open(filepath.Join(data, "absent")); s != nil || err != nil || len(must(os.ReadDir(data))) > 0 {
		t.Errorf("got %v, %v and %v", s, err, must(os.ReadDir(data)))
	}
	data = folderWith(t, nil)
	if s, err := Open(data); s != nil || err != nil || len(must(os.ReadFile(Path(data)))) > 0 {
		t.Errorf("an empty file gave %v, %v", s, err)
	}
}

func TestDamagedAndNewerFilesAreLeftAlone(t *testing.T) {
	good := must(os.ReadFile("testdata/version1.db"))
	changed := func(at int, to string) []byte {
		content := bytes.Clone(good)
		copy(content[at:], to)
		return content
	}
	const versionOffset, idOffset, secondPage = 60, 68, 4096
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"newer":     {changed(versionOffset, "\x00\x00\x00\x02"), "upgrade"},
		"foreign":   {changed(idOffset, "else"), "left as it is"},
		"header":    {changed(0, "garbage"), "left as it is"},
		"page":      {changed(secondPage, "garbage"), "left as it is"},
		"truncated": {good[:secondPage], "left as it is"},
	} {
		data := folderWith(t, c.content)
		s, readErr := Open(data)
		if readErr == nil {
			_, readErr = s.Get("0123456789abcdef")
			s.Close()
		}
		_, writeErr := Create(data)
		for _, err := range []error{readErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
		if !bytes.Equal(must(os.ReadFile(Path(data))), c.content) || len(must(os.ReadDir(data))) != 1 {
			t.Errorf("%s: the folder was changed", name)
		}
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers, each = 6, 5
	data := filepath.Join(t.TempDir(), "data #1?")
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			s := must(Create(data))
			defer s.Close()
			for i := range each {
				if err := s.Add(fmt.Sprint(writer*each+i), "text", "model"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	s := must(Open(data))
	defer s.Close()
	for id := range writers * each {
		if must(s.Get(fmt.Sprint(id))) != "text" {
			t.Errorf("description %d is lost", id)
		}
	}
	for _, path := range []string{data, Path(data)} {
		if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

// BenchmarkQuery opens the store and looks up as many features as a query does.
func BenchmarkQuery(b *testing.B) {
	for _, size := range []int{0, 100, 100_000} {
		data := b.TempDir()
		if size > 0 {
			s := must(Create(data))
			must(s.pool.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
				INSERT INTO descriptions SELECT printf('%016x', i), hex(randomblob(60)), 'model', 0 FROM n`, size))
			s.Close()
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if s := must(Open(data)); s != nil {
					for i := range 30 {
						must(s.Get(fmt.Sprintf("%016x", i*size/30)))
					}
					s.Close()
				}
			}
		})
	}
}
