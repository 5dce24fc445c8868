package cl100k

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"github.com/tiktoken-go/tokenizer/codec"
)

var update = flag.Bool("update", false, "write table.bin")

var library = codec.NewCl100kBase()

func TestTheTableIsTheLibrarys(t *testing.T) {
	words := make([]uint32, offsetsAt+tokenCount+1)
	var tokens []byte
	for rank := range uint32(tokenCount) {
		token, err := library.Decode([]uint{uint(rank)})
		if err != nil {
			t.Fatal(err)
		}
		words[offsetsAt+rank] = uint32(4*len(words) + len(tokens))
		tokens = append(tokens, token...)
		words[offsetsAt+rank+1] = uint32(4*len(words) + len(tokens))
		slot := hash(token) & slotMask
		for words[slot] != 0 {
			slot = (slot + 1) & slotMask
		}
		words[slot] = hash(token)&^slotMask | (1 + rank)
	}
	packed, err := binary.Append(nil, binary.LittleEndian, words)
	if packed = append(packed, tokens...); err == nil && *update {
		err = os.WriteFile("table.bin", packed, 0o644)
	} else if string(packed) != table {
		t.Error("table.bin is out of date; run this test with -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

// These counts are those of OpenAI's tiktoken. The library gets each wrong: its generated matcher drops DEL, and ends a piece
// before a line of white space.
func TestBlankLinesAndDEL(t *testing.T) {
	for text, want := range map[string]int{"a\n\t\nb": 3, "a\n    \n    b": 4, "a \n \n \n\nb": 4, "\x7f": 1, "a\x7fb": 3, "(\x7f(": 3} {
		if got := Count(text); got != want {
			t.Errorf("%q has %d tokens, but %d were counted", text, want, got)
		}
		checkCount(t, text)
	}
}

// piecePattern is the encoding's pattern in a group, which keeps regexp2 from using the library's generated matcher.
var piecePattern = regexp2.MustCompile(
	`(?:(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)`)

// countByDefinition is the encoding with no thought of speed.
func countByDefinition(t *testing.T, text string) (count int) {
	t.Helper()
	match, err := piecePattern.FindStringMatch(string([]rune(text)))
	for ; match != nil; match, err = piecePattern.FindNextMatch(match) {
		count += mergeByDefinition(match.String())
	}
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func mergeByDefinition(piece string) int {
	if rank(piece) != noRank {
		return 1
	}
	var bounds []int
	for at := range len(piece) + 1 {
		bounds = append(bounds, at)
	}
	for {
		best, least := 0, uint32(noRank)
		for i := 1; i < len(bounds)-1; i++ {
			if joined := rank(piece[bounds[i-1]:bounds[i+1]]); joined < least {
				best, least = i, joined
			}
		}
		if least == noRank {
			return len(bounds) - 1
		}
		bounds = slices.Delete(bounds, best, best+1)
	}
}

func checkCount(t *testing.T, text string) {
	t.Helper()
	if want, got := countByDefinition(t, text), Count(text); got != want {
		t.Fatalf("%q has %d tokens, but %d were counted", text, want, got)
	}
}

func realTexts(t testing.TB) (texts []string) {
	for _, name := range []string{"count.go", "pieces.go", "../../../README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestRealTextsCountAsInTheLibrary(t *testing.T) {
	for _, text := range realTexts(t) {
		if want, err := library.Count(text); err != nil || Count(text) != want {
			t.Errorf("%.60q has %d tokens, but %d were counted (%v)", text, want, Count(text), err)
		}
	}
}

func TestEachEarlyCharacterCountsAsDefined(t *testing.T) {
	for r := range rune(0x3100) {
		checkCount(t, strings.ReplaceAll("_a_b _x(_('_x1_1__ \n_\n", "_", string(r)))
	}
}

func TestRandomTextsCountAsDefined(t *testing.T) {
	pieces := []string{
		"a", "The", "'s", "'", "ll", "LL", "Re", "v", "e", "ſ", "K", " ", "  ", "\n", "\t", "\r\n", "\r", "\u00a0", "\u0085", "\u2028", "\u3000",
		"\x1c", "\x00", "\x7f", "\v", "é", "\u0301", "漢", "🙂", "1234", "²", "٣", "_", "(", "…", "`", "====", "getElementById", "xq", "<|endoftext|>", "\xff",
	}
	random, counter := rand.New(rand.NewPCG(1, 1)), Counter{}
	for range 30000 {
		text := ""
		for range random.IntN(14) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkCount(t, text)
		if want, got := Count(text), counter.UpTo(5, text); min(got, 6) != min(want, 6) {
			t.Fatalf("%q has %d tokens, and %d when counted up to 5", text, want, got)
		}
	}
	for _, piece := range pieces {
		checkCount(t, strings.Repeat(piece, 201)+"x")
	}
}

func FuzzCount(f *testing.F) {
	for _, text := range realTexts(f) {
		f.Add(text)
	}
	f.Fuzz(checkCount)
}
