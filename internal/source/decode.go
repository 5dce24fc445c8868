package source

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errBinary   = errors.New("binary data")
	errMinified = errors.New("minified: most of it is in very long lines")
)

// Decode returns raw as UTF-8 with "\n" line ends and no byte-order mark.
// declared is the encoding that the file names, or "" for UTF-8; a byte-order
// mark overrides it. Invalid bytes become U+FFFD. The result may share memory
// with raw. The text of an error is the reason to skip the file: binary data, a
// minified bundle or an unsupported encoding.
func Decode(raw []byte, declared string) ([]byte, error) {
	enc, _, err := encodingOf(raw, declared)
	if err != nil {
		return nil, err
	}
	text, err := decodeText(enc, raw)
	switch {
	case err != nil:
		return nil, err
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errBinary
	case isMinified(text):
		return nil, errMinified
	}
	return text, nil
}

func decodeText(enc encoding.Encoding, text []byte) ([]byte, error) {
	if enc != unicode.UTF8 || !utf8.Valid(text) || bytes.HasPrefix(text, []byte(utf8BOM)) {
		var err error
		// After a UTF-8 mark, BOMOverride lets invalid bytes through.
		decoder := transform.Chain(unicode.BOMOverride(enc.NewDecoder()), unicode.UTF8.NewDecoder())
		if text, _, err = transform.Bytes(decoder, text); err != nil {
			return nil, fmt.Errorf("decoding %v: %w", enc, err)
		}
	}
	return withLineFeeds(text), nil
}

func withLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// isMinified holds when most bytes are in very long lines. A table or a blob can
// outweigh the code around it too, so where there are ordinary lines, only the
// long lines that are packed with statements count.
func isMinified(text []byte) bool {
	const (
		longLine         = 1000
		smallestBundle   = 2000
		bytesPerOperator = 100
	)
	// Most files have no long line, which shows without visiting each.
	checked := 0
	for len(text)-checked > longLine {
		end := bytes.LastIndexByte(text[checked:checked+longLine], '\n')
		if end < 0 {
			break
		}
		checked += end + 1
	}
	if len(text)-checked <= longLine {
		return false
	}
	var long, packed, ordinaryLines int
	for line := range bytes.Lines(text) {
		switch {
		case len(line) > longLine:
			long += len(line)
			if (bytes.Count(line, []byte(";"))+bytes.Count(line, []byte("=")))*bytesPerOperator > len(line) {
				packed += len(line)
			}
		case len(line) > 1:
			ordinaryLines++
		}
	}
	if ordinaryLines < 2 {
		packed = long
	}
	return packed >= smallestBundle && packed > len(text)/4*3
}

// DecodeText is Decode for text that isn't source code, which may have long lines.
func DecodeText(raw []byte) ([]byte, error) { return decodeText(unicode.UTF8, raw) }
