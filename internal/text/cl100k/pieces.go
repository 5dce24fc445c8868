package cl100k

import (
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	// end is the class of what follows the text.
	end class = iota
	letter
	number
	space
	mark
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return mark
}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for c := range classes {
		classes[c] = classOf(rune(c))
	}
	return classes
}()

// classAt returns the class of the character at an offset, and the offset after it.
func classAt(text string, at int) (class, int) {
	switch {
	case at == len(text):
		return end, at
	case text[at] < utf8.RuneSelf:
		return asciiClasses[text[at]], at + 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return classOf(r), at + size
}

// skip returns the offset after at most so many characters of a class.
func skip(text string, at int, wanted class, most int) int {
	for range most {
		found, after := classAt(text, at)
		if found != wanted {
			break
		}
		at = after
	}
	return at
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// pieceLength returns the length of the text's first piece. No token spans two pieces. A piece is a match of
//
//	(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+
func pieceLength(text string) int {
	if length := contractionLength(text); length > 0 {
		return length
	}
	first, at := classAt(text, 0)
	second, _ := classAt(text, at)
	switch {
	case first == number:
		return skip(text, 0, number, 3)
	case first == letter || second == letter && !isLineEnd(text[0]):
		return skip(text, at, letter, len(text))
	case first == mark || second == mark && text[0] == ' ':
		for at = skip(text, at, mark, len(text)); at < len(text) && isLineEnd(text[at]); {
			at++
		}
		return at
	}
	return spaceLength(text)
}

func contractionLength(text string) int {
	if text[0] != '\'' {
		return 0
	}
	for _, ending := range [...]string{"s", "t", "re", "ve", "m", "ll", "d"} {
		if len(text) > len(ending) && text[1]|0x20 == ending[0] && text[len(ending)]|0x20 == ending[len(ending)-1] {
			return 1 + len(ending)
		}
	}
	return 0
}

// spaceLength takes white space up to its last line end. Without one, it leaves the last character to what follows.
func spaceLength(text string) int {
	length := skip(text, 0, space, len(text))
	for at := length; at > 0; at-- {
		if isLineEnd(text[at-1]) {
			return at
		}
	}
	if _, last := utf8.DecodeLastRuneInString(text[:length]); length < len(text) && last < length {
		return length - last
	}
	return length
}
