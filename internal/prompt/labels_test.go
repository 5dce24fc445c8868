package prompt_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/prompt"
)

const namesakes = `-- go.mod --
module example.com/app
-- db/mysql/db.go --
package mysql
type DB struct{}
func Open() {}
-- db/sqlite/db.go --
package sqlite
type DB struct{}
-- old/sqlite/db.go --
package sqlite
type DB struct{}
-- db/lock_linux.go --
package db
func Lock() {}
-- db/lock_windows.go --
package db
func Lock() {}
-- web/user.service.js --
export default { load() {} };
-- web/delete.js --
module.exports = { fn() {} };
-- shop/money.py --
def fmt(): pass
-- shop/dates.py --
def fmt(): pass
`

func TestNamesakesAreToldApart(t *testing.T) {
	snapshot := snapshotOf(t, txtar.Parse([]byte(namesakes)))
	for _, c := range []struct{ target, listed, want string }{
		{"db/oracle/db.go::DB.Close", "db/mysql/db.go:DB", "`DB` is new: write it too. It is like `mysql.DB`."},
		{"db/new.go::Use", "db/mysql/db.go:DB db/sqlite/db.go:DB old/sqlite/db.go:DB db/mysql/db.go:Open",
			"Best first: `mysql.DB`, `db/sqlite.DB`, `old/sqlite.DB`, `Open`."},
		{"db/new.go::Use", "db/lock_linux.go:Lock db/lock_windows.go:Lock", "`db/lock_linux.go::Lock`, `db/lock_windows.go::Lock`."},
		{"shop/new.py::use", "shop/money.py:fmt shop/dates.py:fmt", "Best first: `money.fmt`, `dates.fmt`."},
		{"web/new.js::fn", "web/user.service.js:default web/delete.js:fn", "Best first: `user.service.default`, `delete.fn`."},
		{"web/new.js::module.exports.fn", "web/delete.js:fn", "Write `module.exports.fn` in"},
	} {
		q, err := answer.NewQuestion(snapshot, answer.Request{Target: c.target, Requirement: "Do it."})
		must(t, err)
		must(t, q.Mask(t.Context()))
		input := prompt.Input{
			View: q.View, Graph: q.Graph, Target: q.Masked, ExportPrefix: q.Place.ExportPrefix, Import: q.MaskedImport, Budget: 1000,
		}
		for place := range strings.FieldsSeq(c.listed) {
			path, name, _ := strings.Cut(place, ":")
			e := q.View.File(path).Module().Child(name)
			input.Items, input.Siblings = append(input.Items, prompt.Item{Entity: e}), append(input.Siblings, e)
		}
		if got := prompt.Render(input).Text; !strings.Contains(got, c.want) {
			t.Errorf("%s lacks %q:\n%s", c.target, c.want, got)
		}
	}
}
