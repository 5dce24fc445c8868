package sqlite

import (
	"net/url"
	"os"
	"testing"
)

func TestAddressNamesNoHost(t *testing.T) {
	for path, want := range map[string]string{
		"/home/a b/index.db":      "file:///home/a%20b/index.db?mode=rw",
		"C:/Users/a/index.db":     "file:///C:/Users/a/index.db?mode=rw",
		"//server/share/index.db": "file:////server/share/index.db?mode=rw",
	} {
		if got := address(path, url.Values{"mode": {"rw"}}); got != want {
			t.Errorf("the address of %s is %s, want %s", path, got, want)
		}
	}
}

func TestOpenMakesTheFileThatARelativePathNames(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "50% of #1 & é.db"
	pool, err := Open(name, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pool.Close() }()
	if _, err := pool.Exec(`CREATE TABLE t (x)`); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(name); err != nil {
		t.Error(err)
	}
}
