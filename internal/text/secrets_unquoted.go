package text

import "strings"

// schemes come before the credentials in an Authorization header.
const schemes = " bearer basic token bot apikey "

// unquoted matches what follows a name in a connection string, a query, a header, a command line or
// a file of settings: the separator, any scheme of authorization, and the value.
var unquoted = lazily(`^(=| *[=:]-? *| )((?i:bearer|basic|token|bot|apikey) )?(\{[^{}]*\}+|[^\s&;,'"\\<>()\x60]+)`)

// findUnquoted finds the values that follow their names without quotes.
func (f *finder) findUnquoted(part span) {
	source := f.source[:part.end]
	for start, end := part.start, 0; start < part.end; start = end + 1 {
		end = skip(source, start, func(c byte) bool { return isNameByte(c) || c == '-' })
		if end == start {
			continue // Spaces would otherwise be trimmed once for each.
		}
		name, rest := source[start:end], source[end:]
		isScheme := name == "Bearer" || name == "Basic"
		isFlag := strings.HasPrefix(name, "--")
		if next := strings.TrimLeft(rest, " "); next == "" || next[0] != '=' && next[0] != ':' && !isScheme && !isFlag {
			continue
		}
		l := labelOf(name)
		if isScheme {
			l = label{name, likely}
		}
		if l.level < faint {
			continue
		}
		match := unquoted().FindStringSubmatchIndex(rest)
		if match == nil {
			continue
		}
		// Prose has "password: required" too, so only password=… and a header keep their label's full level.
		switch before := source[part.start:start]; {
		case strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", "):
			l = l.lowered() // An example of a call: login(user, password=given).
		case match[4] >= 0 && strings.EqualFold(name, "authorization"):
			l.level = certain
		case isAmong(rest[:match[3]], " = :- "):
			l.level = max(l.level, likely)
		case l.level == certain && !strings.HasSuffix(before, "."):
			l = l.lowered()
		}
		value := span{end + match[6], end + match[7]}
		if !strings.Contains(source[value.start:value.end], "{") {
			value.end = value.start + len(strings.TrimRight(source[value.start:value.end], ".:}]"))
		}
		if isCall := strings.HasPrefix(source[value.end:], "("); !isCall && l.hides(source[value.start:value.end]) {
			// Between semicolons, a value may hold spaces.
			if rest[0] == '=' {
				if more := strings.IndexAny(source[value.end:], ";=:&'\"\n"); more > 0 && source[value.end+more] == ';' {
					value.end += more
				}
			}
			f.found, end = append(f.found, value), value.end
		} else if value.end-value.start > 100 {
			end = value.end // Skipping a long value keeps key=key=key=… from being read again for each name.
		}
	}
}
