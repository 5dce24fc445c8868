package source

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ raw, declared, want string }{
		{"", "", ""},
		{"é\r\n\tb\rc\n", "", "é\n\tb\nc\n"},
		{"\ufeffé\xff\n", "latin-1", "é\ufffd\n"},
		{"\xff\xfe\xe9\x00\r\x00\n\x00", "", "é\n"},
		{"\xfe\xff\x00\xe9\x00\n", "unknown", "é\n"},
		{"a\xe9b", "", "a\ufffdb"},
		{"é", "utf8", "é"},
		{"é", "UTF_8-unix", "é"},
		{"a", "ascii", "a"},
		{"\xe9\x80", "latin-1", "é\u0080"},
		{"\xe9", "iso8859_1", "é"},
		{"\x80", "cp1252", "€"},
		{"\xa4", "iso-8859-15", "€"},
		{"\xc6\xfc", "euc_jp", "日"},
		{"\x93\xfa", "shift_jis", "日"},
		{"\x93\xfa", "cp932", "日"},
		{"\xc8\xd5", "gbk", "日"},
		{"\xc8\xd5", "gb2312", "日"},
		{"\xd1", "koi8_r", "я"},
	} {
		if got, err := Decode([]byte(c.raw), c.declared); err != nil || string(got) != c.want {
			t.Errorf("Decode(%q, %q) = %q, %v; want %q", c.raw, c.declared, got, err, c.want)
		}
	}
}

func TestDecodeSkipsWhatIsNotSource(t *testing.T) {
	bundle := strings.Repeat("function f(a){var b=a+1;return b}", 500)
	for raw, reason := range map[string]string{
		"\x7fELF\x00\x01": "binary",
		bundle:            "minified",
		strings.Repeat(" * licence\n", 20) + bundle: "minified",
		strings.Repeat(bundle[:2000]+"\n", 20):      "minified",
	} {
		_, err := Decode([]byte(raw), "")
		expectError(t, err, reason)
	}
	_, err := Decode([]byte("a"), "klingon")
	expectError(t, err, `"klingon"`)
	for _, kept := range []string{
		"TABLE = [" + strings.Repeat("(1, 2), ", 20_000) + "]\n\ndef get(i):\n    return TABLE[i]\n",
		"SCRIPT = '" + bundle + "'\n" + strings.Repeat("def f(a):\n    return a\n", 500),
	} {
		_, err := Decode([]byte(kept), "")
		must(t, err)
	}
}

func TestRewrite(t *testing.T) {
	for _, c := range []struct{ raw, declared, text, want string }{
		{"", "", "a\n", "a\n"},
		{"a\r\n", "", "", ""},
		{"\ufeffa\r\nb\xff\nc\r\n", "", "new\na\nb\ufffd\nnew\nc\n", "\ufeffnew\r\na\r\nb\xff\nnew\r\nc\r\n"},
		{"a\r\n\xff", "", "a\n\ufffd\nb", "a\r\n\xff\r\nb"},
		{"a\r\nb\r\n", "", "a", "a"},
		{"a\rb\n\nc\n", "", "a\n\nc\n", "a\r\r\nc\n"},
		{"\xe9\n", "latin-1", "é\nè\n", "\xe9\n\xe8\n"},
		{"\xff\xfe\n\x0d\r\x00\n\x00", "", "\u0d0a\nb\n", "\xff\xfe\n\x0d\r\x00\n\x00b\x00\r\x00\n\x00"},
	} {
		if got, err := Rewrite([]byte(c.raw), c.declared, []byte(c.text)); err != nil || string(got) != c.want {
			t.Errorf("Rewrite(%q, %q, %q) = %q, %v; want %q", c.raw, c.declared, c.text, got, err, c.want)
		}
	}
	_, err := Rewrite([]byte("a\n"), "latin-1", []byte("a\n日\n"))
	expectError(t, err, "line 2")
}

func TestRewriteKeepsLinesBetweenLongInsertions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var raw, text, want strings.Builder
		raw.WriteString(strings.Repeat("usual\r\n", 30))
		text.WriteString(strings.Repeat("usual\n", 30))
		want.WriteString(raw.String())
		for i := range rapid.IntRange(1, 8).Draw(t, "blocks") {
			inserted := strings.Repeat("new\n\n", rapid.IntRange(0, 120).Draw(t, "inserted"))
			end := oneOf("\n", "\r\n", "\r").Draw(t, "end")
			kept := fmt.Sprintf("%d\xff%s%s%d%s", i, end, end, i, end)
			raw.WriteString(kept)
			fmt.Fprintf(&text, "%s%d\ufffd\n\n%d\n", inserted, i, i)
			want.WriteString(strings.ReplaceAll(inserted, "\n", "\r\n") + kept)
		}
		got, err := Rewrite([]byte(raw.String()), "", []byte(text.String()))
		if err != nil || string(got) != want.String() {
			t.Fatalf("got %q, %v; want %q", got, err, want.String())
		}
	})
}

func FuzzDecodeRewrite(f *testing.F) {
	encodings := []string{"", "latin-1", "cp1252", "shift_jis", "euc-jp", "gbk", "big5", "euc-kr"}
	for i, raw := range []string{"a\r\nb\r\n\xff", "\xe9\r\r\n", "\x81\n", "\x93\n\x93\xfa", "\x8f\xa1\n", "\x81\x30\n", "\xff\xfe\x00\xd8\n\x00a", "\ufeff\ufeff\n"} {
		f.Add([]byte(raw), uint8(i), uint8(i))
	}
	f.Fuzz(func(t *testing.T, raw []byte, encoding, place uint8) {
		declared := encodings[int(encoding)%len(encodings)]
		text, err := Decode(raw, declared)
		if err != nil {
			return
		}
		if !utf8.Valid(text) || bytes.ContainsAny(text, "\r\x00") {
			t.Fatalf("decoded to %q", text)
		}
		if same, err := Rewrite(raw, declared, text); err != nil || !bytes.Equal(same, raw) {
			t.Fatalf("no edit gave %q, %v", same, err)
		}
		lines := strings.SplitAfter(string(text), "\n")
		edited := strings.Join(slices.Insert(lines, int(place)%len(lines), "new\n"), "")
		rewritten, err := Rewrite(raw, declared, []byte(edited))
		must(t, err)
		if again, err := Decode(rewritten, declared); err != nil || string(again) != edited {
			t.Fatalf("the edit %q reads back as %q, %v", edited, again, err)
		}
	})
}
