package java

import (
	"bytes"
	"regexp"
	"sync"

	"featlens/internal/lang"
)

// The grammar lacks a few forms of valid Java. They are rewritten, byte for
// byte, into forms that it has.

// patternDot stands for the dots in the name of a record pattern's class.
const patternDot = "$"

var gaps = sync.OnceValue(func() (g struct{ varargs, finalCase, recordPattern, recordName *regexp.Regexp }) {
	g.varargs = regexp.MustCompile(`((?:@[\pL\pN_.]*[\pL\pN_]\s*)+)\.\.\.`)
	g.finalCase = regexp.MustCompile(`\bcase\s+(final)\s`)
	g.recordPattern = regexp.MustCompile(`\b(?:case|instanceof)\s+[\pL\pN_.]+(?:<[^(){};]*>)?\s*\(`)
	g.recordName = regexp.MustCompile(`[\pL\pN_.]+(?:<[^(){};]*>)?\s*\(`)
	return g
})

// bridgeGaps rewrites `T @Nullable ... rest`, `case final T t` and
// `case Outer.Point(var x)`, and reports whether the text had any.
func (m *mender) bridgeGaps() bool {
	before := bytes.Clone(m.text)
	for _, erased := range []*regexp.Regexp{gaps().varargs, gaps().finalCase} {
		for _, match := range erased.FindAllStringSubmatchIndex(m.code, -1) {
			lang.Erase(m.text[match[2]:match[3]])
		}
	}
	end := 0
	for _, match := range gaps().recordPattern.FindAllStringIndex(m.code, -1) {
		start := max(match[0], end)
		if match[1] > end {
			end = lang.Closing(m.code, match[1]-1, ')')
		}
		if end == len(m.code) {
			break
		}
		for _, name := range gaps().recordName.FindAllStringIndex(m.code[start:end], -1) {
			class, _, _ := bytes.Cut(m.text[start+name[0]:start+name[1]], []byte("<"))
			copy(class, bytes.ReplaceAll(class, []byte("."), []byte(patternDot)))
		}
	}
	return !bytes.Equal(before, m.text)
}
