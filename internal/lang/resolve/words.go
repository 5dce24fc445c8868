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

// SharedFolders counts the leading folders that the paths of two files share.
func SharedFolders(a, b string) (shared int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}
