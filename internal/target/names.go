package target

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/usage"
)

// firstPart matches a name's first part and the dot after it. A label with a title may have a dot in its
// callee, as `router.get("/a.txt")` does, and a computed key one in its brackets.
var firstPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^((?:[^.( ]+\.)?[^.( ]+\(".*?"\)(?: #\d+)?|\[.*?\]|[^.]*)(?:\.|$)`)
})

// splitName cuts a dotted name into those of the entities that it leads through. There is at least one.
func splitName(name string) (parts []string) {
	for {
		match := firstPart().FindStringSubmatch(name)
		if parts = append(parts, match[1]); len(match[1]) == len(name) {
			return parts
		}
		name = name[len(match[0]):]
	}
}

// withWholeCallee joins the new names before a label to it, where they are more likely part of what it is passed to
// than its owners: in a function or a suite, and in "app.use callback", unlike "useCart.useEffect callback".
func withWholeCallee(parts []string, owner *code.Entity) []string {
	first := slices.IndexFunc(parts, code.IsLabel)
	if first <= 0 {
		return parts
	}
	isPlain := first == 1 && parts[0] == strings.ToLower(parts[0]) && !strings.Contains(parts[1], ".")
	if owner.Kind.Callable() || owner.IsWrapper() || isPlain {
		return append([]string{strings.Join(parts[:first+1], ".")}, parts[first+1:]...)
	}
	return parts
}

// withShortTitles spells the titles in a name as labels do, so that a test can be named by its whole title.
func withShortTitles(name string) string {
	parts := splitName(name)
	for i, part := range parts {
		if callee, title, found := strings.Cut(part, `("`); found && strings.HasSuffix(title, `")`) {
			if short := code.Label(callee, strings.TrimSuffix(title, `")`)); len(short) < len(part) {
				parts[i] = short
			}
		}
	}
	return strings.Join(parts, ".")
}

// isName reports whether an entity could be called so.
func isName(language *lang.Language, part string) bool {
	switch {
	case part == "" || strings.ContainsFunc(part, unicode.IsControl):
		return false
	case code.IsLabel(part):
		return true
	case language.ObjectLiterals:
		return part[0] == '[' || !strings.HasSuffix(part, ")") // That is a signature, and no key.
	}
	return !strings.ContainsFunc(part, func(r rune) bool {
		return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

func notAName(name string) error {
	return usage.Errorf("%q is not a function's name; write the target as path::function or path::Class.method", name)
}
