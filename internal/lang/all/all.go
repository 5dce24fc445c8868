// Package all lists the languages that featlens knows.
package all

import (
	"featlens/internal/lang"
	"featlens/internal/lang/golang"
	"featlens/internal/lang/java"
	"featlens/internal/lang/python"
	"featlens/internal/lang/rust"
	"featlens/internal/lang/typescript"
)

// Languages returns every language.
func Languages() lang.Set {
	return lang.Set{python.Language, golang.Language, typescript.Language, java.Language, rust.Language}
}
