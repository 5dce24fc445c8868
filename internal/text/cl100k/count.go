// Package cl100k counts text in the tokens of OpenAI's cl100k_base. The libraries that do so first build a map of
// 100,000 tokens, which takes a third as long as a query may. This reads its table in place, and the tests hold it to such a library.
package cl100k

import (
	"math"
	"unicode/utf8"
)

// Count returns the number of tokens in the text. Each invalid byte counts as U+FFFD.
func Count(text string) int { return Counter{}.UpTo(math.MaxInt, text) }

// Counter counts texts that repeat their words. It remembers the pieces of several tokens, which take the longest.
type Counter map[string]int

// Count is the function of that name.
func (c Counter) Count(text string) int { return c.UpTo(math.MaxInt, text) }

// UpTo is Count, but may stop at any number above a limit.
func (c Counter) UpTo(limit int, text string) (count int) {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	for text != "" && count <= limit {
		piece := text[:pieceLength(text)]
		if text = text[len(piece):]; len(piece) == 1 || rank(piece) != noRank {
			count++
			continue
		}
		tokens := c[piece]
		if tokens == 0 {
			tokens = merge(piece)
			c[piece] = tokens
		}
		count += tokens
	}
	return count
}

// merge returns the number of tokens in a piece. It starts from single bytes, and keeps joining the two neighbours that
// make the token of the lowest rank, the leftmost of equals.
func merge(piece string) int {
	// Most pieces are short enough to need no allocation.
	const usual = 32
	size := len(piece)
	// A part is known by the offset of its first byte, and these are its neighbours'.
	next, previous := make([]int, 0, usual), make([]int, 0, usual)
	for start := range size {
		next, previous = append(next, start+1), append(previous, start-1)
	}
	joins := make(tournament, 0, 2*usual)
	for range 2 * size {
		joins = append(joins, math.MaxUint64)
	}
	offer := func(start int) {
		joined := uint64(noRank)
		if next[start] < size {
			joined = uint64(rank(piece[start:next[next[start]]]))
		}
		joins.set(start, joined<<32|uint64(start))
	}
	for start := range size {
		offer(start)
	}
	parts := size
	for ; joins.least()>>32 != noRank; parts-- {
		start := int(uint32(joins.least()))
		joins.set(next[start], math.MaxUint64)
		if next[start] = next[next[start]]; next[start] < size {
			previous[next[start]] = start
		}
		if offer(start); start > 0 {
			offer(previous[start])
		}
	}
	return parts
}

// tournament knows the least of some numbers as they change, so that a very long word doesn't take quadratic time.
// The numbers are its second half, and item i of the first half is the lesser of items 2i and 2i+1.
type tournament []uint64

func (t tournament) least() uint64 { return t[1] }

func (t tournament) set(position int, number uint64) {
	i := len(t)/2 + position
	for t[i] = number; i > 1; i /= 2 {
		t[i/2] = min(t[i], t[i^1])
	}
}
