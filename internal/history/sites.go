package history

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/text"
)

// Parsing both versions of every changed file would take ten times as long as indexing the repository. So a
// change is found by comparing lines, and placed by their indentation, which works alike in every language.

// These bound what one file adds to a commit's facts. maxLine leaves out minified code and data.
const maxSites, maxGained, maxLost, maxLine = 24, 48, 12, 400

// compare returns the sites at which two versions of a file differ. A line that only moved, or was indented
// otherwise, is no change.
func compare(before, after string) []Site {
	start, tail := sharedEnds(before, after)
	surplus := map[string]int{}
	for line := range strings.Lines(after[start : len(after)-tail]) {
		surplus[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(before[start : len(before)-tail]) {
		surplus[strings.TrimSpace(line)]--
	}
	var sites []Site
	// names holds, for each site, the identifiers in its changed lines.
	var names []*changedNames
	visit := func(outer, inner code.Term, line string, sign int) {
		i := slices.IndexFunc(sites, func(site Site) bool { return site.Outer == outer && site.Inner == inner })
		if i < 0 {
			if i = len(sites); i == maxSites {
				return
			}
			sites, names = append(sites, Site{Outer: outer, Inner: inner}), append(names, &changedNames{signs: map[code.Term]int{}})
		}
		names[i].add(line, sign)
	}
	for _, version := range []struct {
		text string
		sign int
	}{{before, -1}, {after, 1}} {
		var headers []header
		for at, end := 0, len(version.text)-tail; at < end; {
			whole, _, _ := strings.Cut(version.text[at:], "\n")
			line, isCompared := strings.TrimSpace(whole), at >= start
			if at += len(whole) + 1; line == "" || isComment(line) {
				continue
			}
			headers = enter(headers, whole, line)
			if isCompared && surplus[line]*version.sign > 0 && len(line) <= maxLine {
				surplus[line] -= version.sign
				outer, inner := enclosingNames(headers, version.text[min(at, len(version.text)):])
				visit(outer, inner, line, version.sign)
			}
		}
	}
	for i := range sites {
		sites[i].Gained, sites[i].Lost = names[i].only(1, maxGained), names[i].only(-1, maxLost)
	}
	return sites
}

// changedNames holds identifiers in order, each with 1 if only added lines have it, -1 if only removed ones do, or else 0.
type changedNames struct {
	inOrder []code.Term
	signs   map[code.Term]int
}

func (c *changedNames) add(line string, sign int) {
	for name := range text.Identifiers(line) {
		if len(name) < 2 || '0' <= name[0] && name[0] <= '9' {
			continue
		}
		hash := text.Hash(name)
		if known, isKnown := c.signs[hash]; !isKnown {
			c.inOrder, c.signs[hash] = append(c.inOrder, hash), sign
		} else if known != sign {
			c.signs[hash] = 0
		}
	}
}

func (c *changedNames) only(sign, limit int) (names Hashes) {
	for _, name := range c.inOrder {
		if c.signs[name] == sign && names.Len() < limit {
			names = names.with(name)
		}
	}
	return names
}

// sharedEnds returns the lengths of the whole lines that two texts share at their starts and at their ends.
func sharedEnds(a, b string) (start, tail int) {
	const stride = 128
	for limit := min(len(a), len(b)) - stride; start < limit && a[start:start+stride] == b[start:start+stride]; {
		start += stride
	}
	start = strings.LastIndexByte(a[:start], '\n') + 1
	for limit := min(len(a), len(b)) - start - stride; tail < limit && a[len(a)-tail-stride:][:stride] == b[len(b)-tail-stride:][:stride]; {
		tail += stride
	}
	_, wholeLines, _ := strings.Cut(a[len(a)-tail:], "\n")
	return start, len(wholeLines)
}

func isComment(line string) bool {
	return line[0] == '#' || line[0] == '*' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*")
}

// header is a line that the deeper lines after it belong to.
type header struct {
	indent int
	line   string
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// enter returns the lines that enclose the next one, and then that one. A line that only goes on
// with a header, as the "):" after a long signature does, leaves the header in its place.
func enter(headers []header, whole, line string) []header {
	indent, goesOn := indentOf(whole), strings.IndexByte(")]}{>", line[0]) >= 0
	for len(headers) > 0 && headers[len(headers)-1].indent >= indent {
		if goesOn && headers[len(headers)-1].indent == indent {
			return headers
		}
		headers = headers[:len(headers)-1]
	}
	return append(headers, header{indent, line})
}

// enclosingNames returns the first two names that the headers declare. The last header is the changed line
// itself, which counts if it is at the top level or opens a block, as the text that follows it shows.
func enclosingNames(headers []header, following string) (outer, inner code.Term) {
	if last := len(headers) - 1; last > 0 && indentOf(strings.TrimLeft(following, "\r\n")) <= headers[last].indent {
		headers = headers[:last]
	}
	for _, h := range headers {
		if name := declaredName(h.line); name != "" && outer != 0 {
			return outer, text.Hash(name)
		} else if name != "" {
			outer = text.Hash(name)
		}
	}
	return outer, 0
}

// declaredName returns the first identifier that is given parameters or a value: f in "func (s *T) f(x int) {",
// "public List<T> f(int x) {" and "const f = async (x) => {".
func declaredName(line string) string {
	rest := line[:min(len(line), maxLine)]
	for name := range text.Identifiers(rest) {
		_, rest, _ = strings.Cut(rest, name)
		if name != "function" && (strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, " = ") || strings.HasPrefix(rest, ": function")) {
			return name
		}
	}
	return ""
}
