package java

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// The grammar lacks a few forms of valid Java. They are rewritten, byte for
// byte, into forms that it has.

// patternDot stands for the dots in the name of a pattern's class, and marks other rewritten words.
const patternDot = "$"

type gapPatterns struct{ erased, octal, label, unnamed, name, module, prologue, recordPattern, recordName *regexp.Regexp }

var gaps = sync.OnceValue(func() (g gapPatterns) {
	g.octal = regexp.MustCompile(`\b0(_+)\d`)
	g.erased = regexp.MustCompile(`((?:@[\pL\pN_.]*[\pL\pN_]\s*(?:\([^()]*\)\s*)?)+)\.\.\.|\bcase\s+(final)\s|\{\s*(,)\s*\}`)
	g.label = regexp.MustCompile(`\bcase\s([^:;{}]*?)(?:->|:|\bwhen\b)`)
	g.unnamed = regexp.MustCompile(`[\s>\]]_\s*,|\)\s*,`)
	g.name = regexp.MustCompile(`[\pL_$][\pL\pN_$.]*`)
	g.module = regexp.MustCompile(`\bimport\s+module([ \t]+)[\pL_]`)
	g.prologue = regexp.MustCompile(`[;}]\s*(super|this)\s*\(`)
	g.recordPattern = regexp.MustCompile(`\b(?:case|instanceof)\s+[\pL\pN_.]+(?:<[^(){};]*>)?\s*\(`)
	g.recordName = regexp.MustCompile(`[\pL\pN_.]+(?:<[^(){};]*>)?\s*\(|\bfinal\s`)
	return g
})

// parseValid returns the tree of the text, and the text as it was respelled for that.
func parseValid(text []byte) (root syntax.Node, respelled []byte, err error) {
	text = withoutShebang(text)
	if root, err = parser().Parse(text); err != nil || !root.HasError() {
		return root, text, err
	}
	m := mender{text: bytes.Clone(text), code: codeOnly(text)}
	if m.bridgeGaps(); !bytes.Equal(m.text, text) {
		root, err = parser().Parse(m.text)
	}
	return root, m.text, err
}

// bridgeGaps rewrites `T @Nullable ... rest`, `case final T t`, `{,}`, `0_7`, `import module a.b`,
// a `super()` that follows a statement, and the patterns that the grammar lacks.
func (m *mender) bridgeGaps() {
	each := func(pattern *regexp.Regexp, rewrite func(start, end int)) {
		for _, match := range pattern.FindAllStringSubmatchIndex(m.code, -1) {
			for group := range slices.Chunk(match[2:], 2) {
				if group[0] >= 0 {
					rewrite(group[0], group[1])
				}
			}
		}
	}
	each(gaps().erased, func(start, end int) { lang.Erase(m.text[start:end]) })
	each(gaps().octal, func(start, end int) { copy(m.text[start:end], strings.Repeat("0", end-start)) })
	each(gaps().module, func(start, end int) { copy(m.text[start:end], strings.Repeat(patternDot, end-start)) })
	each(gaps().prologue, func(start, _ int) { copy(m.text[start:], patternDot) })
	m.bridgeRecordPatterns()
	each(gaps().label, m.bridgeLabel)
}

var isNoClass = resolve.Words("_ var final extends super boolean byte char short int long float double")

// bridgeLabel turns `case Circle _, Pair(Box _, _)`, which can bind nothing, into the list of its classes.
func (m *mender) bridgeLabel(start, end int) {
	label := m.code[start:end]
	if !slices.ContainsFunc(gaps().unnamed.FindAllStringIndex(label, -1), func(comma []int) bool {
		return strings.Count(label[:comma[1]], "(") == strings.Count(label[:comma[1]], ")")
	}) || !slices.Contains(gaps().name.FindAllString(label, -1), "_") && !strings.Contains(label, "()") {
		return
	}
	lang.Erase(m.text[start:end])
	previous := -1
	for _, name := range gaps().name.FindAllStringIndex(label, -1) {
		if word := label[name[0]:name[1]]; !isNoClass(word) {
			if previous >= 0 {
				m.text[previous+max(bytes.IndexByte(m.text[previous:start+name[0]], ' '), 0)] = ','
			}
			copy(m.text[start+name[0]:], strings.ReplaceAll(word, ".", patternDot))
			previous = start + name[1]
		}
	}
	if previous < 0 {
		m.text[end-len(strings.TrimLeft(label, " \t\n"))] = '0'
	}
}

// bridgeRecordPatterns rewrites `case Outer.Point(final int x)`.
func (m *mender) bridgeRecordPatterns() {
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
			if string(bytes.TrimSpace(class)) == "final" {
				lang.Erase(class)
			}
		}
	}
}

// withoutShebang turns the "#!" line of a script into a comment of the same length.
func withoutShebang(text []byte) []byte {
	if rest, isScript := bytes.CutPrefix(text, []byte("#!")); isScript {
		return append([]byte("//"), rest...)
	}
	return text
}
