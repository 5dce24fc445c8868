package e2e

import (
	"strings"
	"testing"
)

// A signature is a declaration folded onto one line and cut short, so the rules see other text than the file's.
func TestSignaturesAndBodiesHideSecretsInEveryLanguage(t *testing.T) {
	r := newRepo(t, `-- db.py --
DB_PASSWORD = os.environ.get(
    "DB_PASSWORD",  # it's optional
    "FAKEword",
)
DB_MODE = {"credentials": "kept-mode"}
DB_URL = "`+strings.Repeat("x", 368)+`://app:FAKEwordFAKEwordFAKEwordFAKEword@db"

def open_db():
    """Open the database at host=db password=FAKEword."""
    return connect(DB_URL, DB_MODE, DB_PASSWORD, auth=("app", "FAKEword"))
-- go.mod --
module db
-- db.go --
package db

var DB = Config{
	Mode:     "kept-mode", // it's the default
	Password: "FAKEword",
}

// OpenDB opens the database at host=db password=FAKEword.
func OpenDB() { open(DB, "root:FAKEword@tcp(db)/app") }
-- db.ts --
export const dbPassword =
  process.env.DB ??
  "FAKEword";
export const db = { credentials: "kept-mode", pass: "FAKEword", open() { return dbPassword; } };

/** Open the database at host=db password=FAKEword. */
export function openDb(secret = isTest ? "FAKEword" : "FAKEother") { return db.open(); }
-- old.js --
const dbMode = { credentials: "kept-mode" };
const dbOptions = {
  apiKey: process.env.KEY ||
    "FAKEword",
};
module.exports = { dbMode, dbOptions };
-- Db.java --
class Db {
  static final String DB_KEY = "kept-mode";
  static final String DB_URL = "jdbc:mysql://db/app?user=root"
      + "&password=FAKEword";

  /** Open the database at host=db password=FAKEword. */
  void openDb() { source(DB_URL, DB_KEY).setPassword("FAKEword"); }
}
`)
	const requirement = "Open the db with its mode, options, URL and password."
	for _, file := range []string{"db.py", "db.go", "db.ts", "old.js", "Db.java"} {
		for _, budget := range []string{"300", "4000"} {
			out := r.run("context", file, "-r", requirement, "--format", "json", "--budget", budget)
			mustContain(t, out, "kept-mode", "hidden")
			if strings.Contains(out, "FAKE") {
				t.Errorf("a secret of %s shows in:\n%s", file, out)
			}
		}
	}
	if out := r.run("features", "--format", "json"); strings.Contains(out, "FAKE") {
		t.Errorf("a secret shows in:\n%s", out)
	}
}
