package cl100k

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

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

// blankLine matches a line of white space, before which the library ends a piece although its own pattern doesn't.
var blankLine = regexp.MustCompile(`[\r\n][\t\v\f\x{85}\pZ]+[\r\n]`)

// These counts are those of OpenAI's tiktoken.
func TestBlankLines(t *testing.T) {
	for text, want := range map[string]int{"a\n\t\nb": 3, "a\n    \n    b": 4, "a \n \n \n\nb": 4} {
		if got := Count(text); got != want {
			t.Errorf("%q has %d tokens, not %d", text, want, got)
		}
	}
}

func checkCount(t *testing.T, text string) {
	t.Helper()
	for blankLine.MatchString(text) {
		text = blankLine.ReplaceAllString(text, "\n\n")
	}
	if want, err := library.Count(text); err != nil || Count(text) != want {
		t.Fatalf("%.200q has %d tokens, not %d (%v)", text, want, Count(text), err)
	}
}

func TestRandomTextsCountAsInTheLibrary(t *testing.T) {
	pieces := []string{
		"a", "The", "'s", "'", "ll", "LL", "Re", "v", "e", "ſ", "K", " ", "  ", "\n", "\t", "\r\n", "\r", "\u00a0", "\u0085", "\u2028", "\u3000",
		"\x1c", "\x00", "\v", "é", "\u0301", "漢", "🙂", "1234", "²", "٣", "_", "(", "…", "`", "====", "getElementById", "xq", "<|endoftext|>", "\xff",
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
		checkCount(t, strings.Repeat(piece, 1001)+"x")
	}
}

func FuzzCount(f *testing.F) {
	for _, name := range []string{"count.go", "pieces.go", "../../../README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(checkCount)
}
