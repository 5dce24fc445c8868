package text

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable spells out the characters that a terminal would act on, or that
// reorder text. Tabs and line ends stay.
func Printable(s string) string {
	acts := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	}
	if !strings.ContainsFunc(s, acts) {
		return s
	}
	var safe strings.Builder
	for _, r := range s {
		switch {
		case !acts(r):
			safe.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&safe, `\x%02x`, r)
		default:
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	return safe.String()
}
