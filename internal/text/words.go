// Package text finds the words in identifiers and prose.
package text

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	cjk
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for c := range classes {
		switch {
		case 'a' <= c && c <= 'z':
			classes[c] = lower
		case 'A' <= c && c <= 'Z':
			classes[c] = upper
		case '0' <= c && c <= '9':
			classes[c] = digit
		}
	}
	return classes
}()

func classAt(s string, i int) (class, int) {
	if c := s[i]; c < utf8.RuneSelf {
		return asciiClasses[c], 1
	}
	return wideClassAt(s, i)
}

func wideClassAt(s string, i int) (class, int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case isCJK(r):
		return cjk, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	}
	return other, size
}

// Words yields the words of identifiers and prose as they are spelled:
// "parseHTTPHeader_utf8" gives parse, HTTP, Header and utf8. A run of Chinese, Japanese or Korean is one word.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := -1, other
		for i := 0; i < len(s); {
			current, size := classAt(s, i)
			ends := current == other || current == upper && previous != upper || current == lower && previous == digit ||
				(current == cjk) != (previous == cjk)
			if current == upper && previous == upper && i+size < len(s) {
				// The last capital of a run starts the next word, except in "URLs".
				next, _ := classAt(s, i+size)
				ends = next == lower && !isPluralEnd(s[i+size:])
			}
			if ends && start >= 0 {
				if !yield(s[start:i]) {
					return
				}
				start = -1
			}
			if start < 0 && current != other {
				start = i
			}
			previous = current
			// Most bytes only go on with a word or a gap.
			for i += size; current <= lower && i < len(s) && s[i] < utf8.RuneSelf && asciiClasses[s[i]] == current; {
				i++
			}
		}
		if start >= 0 {
			yield(s[start:])
		}
	}
}

func isPluralEnd(rest string) bool {
	if len(rest) == 1 || rest[0] != 's' {
		return rest == "s"
	}
	next, _ := classAt(rest, 1)
	return next != lower
}

// Identifiers yields the runs of letters, digits, underscores and dollar signs.
func Identifiers(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool {
		return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Phrase spells an identifier as lower-case words.
func Phrase(identifier string) string {
	return strings.ToLower(strings.Join(slices.Collect(Words(identifier)), " "))
}

// Fold makes the spellings of one name equal: get_url, getURL and GetUrl.
func Fold(identifier string) string {
	return strings.ToLower(strings.ReplaceAll(identifier, "_", ""))
}

// Sentences yields the sentences of prose, with white space folded. A blank
// line, and a line that starts a field such as ":param" or "@return", end one.
func Sentences(prose string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var words []string
		flush := func() bool {
			sentence := strings.Join(words, " ")
			words = words[:0]
			return sentence == "" || yield(sentence)
		}
		for line := range strings.Lines(prose) {
			line = strings.TrimSpace(line)
			if (line == "" || line[0] == ':' || line[0] == '@') && !flush() {
				return
			}
			if HasCJK(line) {
				line = fullStops().Replace(line)
			}
			for word := range strings.FieldsSeq(line) {
				words = append(words, word)
				if endsSentence(word) && !flush() {
					return
				}
			}
		}
		flush()
	}
}

// fullStops adds the space that Chinese and Japanese leave out after a sentence.
var fullStops = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("。", "。 ", "！", "！ ", "？", "？ ") })

func endsSentence(word string) bool {
	last, _ := utf8.DecodeLastRuneInString(word)
	return strings.ContainsRune(".!?。！？", last) && !strings.HasSuffix(word, "e.g.") && !strings.HasSuffix(word, "i.e.")
}

// FirstSentence returns the first sentence of prose.
func FirstSentence(prose string) string {
	for sentence := range Sentences(prose) {
		return sentence
	}
	return ""
}

// Clip cuts text to at most limit bytes and an ellipsis, between characters.
// Clipping twice changes nothing more.
func Clip(s string, limit int) string {
	if len(s) <= limit+len("…") {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Summary returns the part of a doc comment that is shown beside a signature. Secrets are hidden
// before the cut, which could make one hard to recognise.
func Summary(doc string) string { return Clip(HideSecretsInProse(FirstSentence(doc)), 160) }
