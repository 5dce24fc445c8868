package text

import (
	"math/rand/v2"
	"testing"
)

// The first piece is searched only as far as it goes, which must hide what a search of the whole code hides there.
func TestAFirstPieceHidesWhatALaterOneDoes(t *testing.T) {
	pieces := []string{
		"password", "pin", "name", " = ", ": ", " == ", ".equals(", "(", ")", ", ", "\n", `"hunter22"`, `"password=hunter22"`, "123456", "'",
		"# secret: hunter22 x\n", "login(", ".toCharArray()", `"`, "{", "}", "https://a:hunter22@b",
		`@A(default = "hunter22")`, " @B(a, b, c) private String ", ";",
	}
	random, hidden := rand.New(rand.NewPCG(2, 2)), 0
	for range 20000 {
		code := "x"
		for range random.IntN(12) {
			code += pieces[random.IntN(len(pieces))]
		}
		searched, end := SecretCutter(code), 1+random.IntN(len(code))
		searched(0, len(code))
		want := searched(0, end)
		if got := SecretCutter(code)(0, end); got != want {
			t.Fatalf("%q up to %d gives %q, not %q", code, end, got, want)
		} else if got != code[:end] {
			hidden++
		}
	}
	if hidden < 1000 {
		t.Errorf("only %d pieces had a secret", hidden)
	}
}
