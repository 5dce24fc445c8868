package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Chinese and Japanese put no spaces between words, and Korean joins compounds and particles to
// them. With no dictionary at hand, each pair of neighbouring characters stands for a word.

// script is a writing system of Chinese, Japanese or Korean, or zero for any other.
type script uint8

const (
	han script = iota + 1
	hiragana
	katakana
	hangul
)

// firstCJK is the lowest letter in any of the scripts.
const firstCJK = 0x1100

func scriptOf(r rune) script {
	switch {
	case r < firstCJK:
		return 0
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	// Unicode gives no script to the marks of length and voicing.
	case unicode.Is(unicode.Katakana, r) || strings.ContainsRune("ーｰﾞﾟ\u3099\u309a", r):
		return katakana
	}
	return 0
}

func isCJK(r rune) bool { return scriptOf(r) != 0 }

// HasCJK reports whether any of the text is Chinese, Japanese or Korean.
func HasCJK(s string) bool { return strings.ContainsFunc(s, isCJK) }

// Tokens is Words, with each run of Chinese, Japanese or Korean cut into pieces that
// another text can share: "计算运费" gives 计算, 算运 and 运费.
func Tokens(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range Words(s) {
			if word[0] >= utf8.RuneSelf && []rune(word)[0] >= firstCJK {
				// Half-width kana, full-width Latin and Hangul in parts all have a usual form.
				if word = norm.NFKC.String(word); HasCJK(word) {
					if !yieldPieces([]rune(word), yield) {
						return
					}
					continue
				}
			}
			if !yield(word) {
				return
			}
		}
	}
}

func yieldPieces(text []rune, yield func(string) bool) bool {
	for len(text) > 0 {
		own, length := scriptOf(text[0]), 1
		for length < len(text) && scriptOf(text[length]) == own {
			length++
		}
		run := text[:length]
		switch text = text[length:]; {
		// In Japanese a short run of hiragana is a particle or an ending, as in "請求書を送る".
		case own == hiragana && length < 4:
			continue
		case own == hangul:
			run = withoutEnding(run)
			// "값이" is a noun and its particle, but "길이" is one word, so both readings count.
			if len(run) == 2 && strings.ContainsRune("이가의에", run[1]) && !yield(string(run[:1])) {
				return false
			}
		}
		if len(run) == 1 && !yield(string(run)) {
			return false
		}
		for i := 1; i < len(run); i++ {
			if !yield(string(run[i-1 : i+1])) {
				return false
			}
		}
	}
	return true
}

// koreanEndings are the particles, and the forms of "do" and "become", that hardly any noun
// ends in, the longer first. Any other ending costs only one pair that matches nothing.
const koreanEndings = "했습니다 합니다 됩니다 입니다 습니다 에서는 에서 에게 으로 부터 까지 " +
	"한다 하다 된다 하고 하는 하여 하면 해서 하기 되는 되면 을 를 은 는"

func withoutEnding(word []rune) []rune {
	spelled := string(word)
	// After a Latin word, as in "token이", a particle is a run of its own.
	if len(word) == 1 && strings.ContainsRune("이가의에로와과도", word[0]) {
		return nil
	}
	for ending := range strings.SplitSeq(koreanEndings, " ") {
		if stem, found := strings.CutSuffix(spelled, ending); found {
			return []rune(stem)
		}
	}
	return word
}

// Spaced puts a space wherever Chinese, Japanese or Korean meets other text, so that the
// identifier in "调用getUser方法" stands alone.
func Spaced(s string) string {
	if !HasCJK(s) {
		return s
	}
	var out strings.Builder
	wasCJK := false
	for i, r := range s {
		if isCJK(r) != wasCJK && i > 0 {
			out.WriteByte(' ')
		}
		wasCJK = isCJK(r)
		out.WriteRune(r)
	}
	return out.String()
}

// CountWords counts what spaces set apart, and in Chinese and Japanese a word for every two characters.
func CountWords(prose string) (count int) {
	for field := range strings.FieldsSeq(Spaced(prose)) {
		if first, _ := utf8.DecodeRuneInString(field); isCJK(first) && scriptOf(first) != hangul {
			count += (utf8.RuneCountInString(field) - 1) / 2
		}
		count++
	}
	return count
}
