package embed

import (
	"math"
	"testing"

	"featlens/internal/text"
)

func TestMeaningKnowsSynonyms(t *testing.T) {
	of := func(words string) Vector { return Meaning().Of(text.NewAnalyzer().Distinct(words)...) }
	for _, words := range [][3]string{{"delete", "remove", "render"}, {"folder", "directory", "password"}, {"picture", "image", "socket"}} {
		near, far := of(words[0]).Dot(of(words[1])), of(words[0]).Dot(of(words[2]))
		if near < far+0.25 {
			t.Errorf("%s is at %.2f from %s and %.2f from %s", words[0], near, words[1], far, words[2])
		}
		if packed := of(words[0]).DotPacked(of(words[1]).Pack()); math.Abs(float64(packed-near)) > 0.01 {
			t.Errorf("packing moved a cosine from %v to %v", near, packed)
		}
	}
}

func TestParseTableRefusesOtherData(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("FLV2" + string(meaning[4:])), meaning[:len(meaning)-1]} {
		if _, err := ParseTable(data); err == nil {
			t.Errorf("%d wrong bytes were taken for a table", len(data))
		}
	}
}
