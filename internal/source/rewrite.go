package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
)

var errNotReversible = errors.New("the edit can't be stored faithfully in the file's encoding: save the file as UTF-8")

// Rewrite returns the bytes of a file that was raw and now holds text, an edit
// of what Decode gave. The encoding and byte-order mark stay. Unchanged lines
// keep their bytes, and new lines take the file's most common line end. It fails
// if the encoding lacks a new character.
func Rewrite(raw []byte, declared string, text []byte) ([]byte, error) {
	enc, bom, err := encodingOf(raw, declared)
	if err != nil {
		return nil, err
	}
	before, err := decodeText(enc, raw)
	if err != nil {
		return nil, err
	}
	if text = withLineFeeds(text); bytes.Equal(before, text) {
		return bytes.Clone(raw), nil
	}
	body, err := rewriteLines(enc, raw[len(bom):], before, text)
	if err != nil {
		return nil, err
	}
	rewritten := slices.Concat(bom, body)
	// An encoding with shift states can read a kept line differently in a new place.
	if after, err := decodeText(enc, rewritten); err != nil || !bytes.Equal(after, text) {
		return nil, errNotReversible
	}
	return rewritten, nil
}

// A rawLine is a line in the file's own encoding. Only the last has no end.
type rawLine struct{ content, end string }

// lineEnds are the line ends in one encoding.
type lineEnds struct{ cr, lf string }

func rewriteLines(enc encoding.Encoding, raw, before, after []byte) ([]byte, error) {
	pair, err := enc.NewEncoder().String("\r\n")
	if err != nil {
		return nil, errNotReversible
	}
	ends := lineEnds{cr: pair[:len(pair)/2], lf: pair[len(pair)/2:]}
	old := ends.split(string(raw))
	oldText, newText := strings.Split(string(before), "\n"), strings.Split(string(after), "\n")
	if len(old) != len(oldText) {
		return nil, errNotReversible
	}
	usual := ends.mostCommon(old)
	// The empty piece after a final line end is no line, and must not be matched
	// with a blank one.
	last := len(newText) - 1
	oldText, newText = withoutEmptyLast(oldText), withoutEmptyLast(newText)
	lines := make([]rawLine, len(newText))
	for i, origin := range lineOrigins(oldText, newText) {
		if origin >= 0 {
			lines[i] = old[origin]
		} else if lines[i].content, err = enc.NewEncoder().String(newText[i]); err != nil {
			const remedy = "write it as an escape, or save the file as UTF-8"
			return nil, fmt.Errorf("line %d has a character that the file's encoding, %v, lacks: %s", i+1, enc, remedy)
		}
	}
	out := make([]byte, 0, len(raw))
	previousEnd := ""
	for i, line := range lines {
		switch {
		case i == last:
			line.end = ""
		case line.end == "":
			line.end = usual
		}
		// A lone CR and the LF of a blank line would read as one line end.
		if previousEnd == ends.cr && line == (rawLine{end: ends.lf}) {
			line.end = ends.cr + ends.lf
		}
		out, previousEnd = append(append(out, line.content...), line.end...), line.end
	}
	return out, nil
}

func withoutEmptyLast(lines []string) []string {
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// split steps by code unit, since half of a UTF-16 unit may look like a line end.
func (e lineEnds) split(raw string) []rawLine {
	var lines []rawLine
	candidates := e.all()
	start := 0
	for i := 0; i < len(raw); {
		at := slices.IndexFunc(candidates, func(end string) bool { return strings.HasPrefix(raw[i:], end) })
		if at < 0 {
			i += len(e.lf)
			continue
		}
		lines = append(lines, rawLine{raw[start:i], candidates[at]})
		i += len(candidates[at])
		start = i
	}
	return append(lines, rawLine{content: raw[start:]})
}

// all lists LF first, to win a tie, and CRLF before the CR that begins it.
func (e lineEnds) all() []string { return []string{e.lf, e.cr + e.lf, e.cr} }

func (e lineEnds) mostCommon(lines []rawLine) string {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line.end]++
	}
	return slices.MaxFunc(e.all(), func(a, b string) int { return counts[a] - counts[b] })
}
