package resolve

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Words returns a test for the words of a list. The list is split on first use,
// so a package-level one costs nothing at start-up.
func Words(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return set()[word] }
}

// IsCapitalised reports whether the name starts with a capital, as types' names do.
func IsCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
