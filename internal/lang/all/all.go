// Package all lists the languages that featlens knows.
package all

import (
	"featlens/internal/lang"
	"featlens/internal/lang/python"
)

// Languages returns every language.
func Languages() lang.Set {
	return lang.Set{python.Language{}}
}
