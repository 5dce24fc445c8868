package source

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
)

const utf8BOM = "\ufeff"

// encodingOf returns the encoding of raw and its byte-order mark, which
// overrides the declared name.
func encodingOf(raw []byte, declared string) (enc encoding.Encoding, bom []byte, err error) {
	switch {
	case bytes.HasPrefix(raw, []byte(utf8BOM)):
		return unicode.UTF8, raw[:len(utf8BOM)], nil
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), raw[:2], nil
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), raw[:2], nil
	case declared == "":
		return unicode.UTF8, nil, nil
	}
	name := strings.ReplaceAll(strings.ToLower(declared), "_", "-")
	for _, emacsLineEnd := range []string{"-unix", "-dos", "-mac"} {
		name = strings.TrimSuffix(name, emacsLineEnd)
	}
	spellings := []string{registeredName(name), strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "-", "_")}
	// IANA comes first because the web's index takes Latin-1 for Windows-1252.
	for _, lookUp := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, spelling := range spellings {
			if enc, err := lookUp(spelling); err == nil && enc != nil && enc != encoding.Replacement {
				return enc, nil, nil
			}
		}
	}
	return nil, nil, fmt.Errorf("declares the unsupported encoding %q: correct the name, or save the file as UTF-8", declared)
}

// registeredName translates the spellings that neither index knows.
func registeredName(name string) string {
	switch name {
	case "utf8", "u8", "utf", "utf-8-sig", "cp65001":
		return "utf-8"
	case "ascii", "646":
		return "us-ascii"
	case "latin", "iso-latin-1", "8859":
		return "iso-8859-1"
	case "latin9", "latin-9":
		return "iso-8859-15"
	case "cp932", "mskanji", "shiftjis", "s-jis":
		return "shift_jis"
	case "eucjp", "ujis":
		return "euc-jp"
	case "iso2022-jp":
		return "iso-2022-jp"
	case "euccn", "euc-cn":
		return "gbk"
	case "cp949", "uhc", "euckr":
		return "euc-kr"
	case "cp950":
		return "big5"
	case "cp874":
		return "windows-874"
	case "mac-roman", "macroman":
		return "macintosh"
	case "mac-cyrillic":
		return "x-mac-cyrillic"
	}
	if part, ok := strings.CutPrefix(name, "iso8859-"); ok {
		return "iso-8859-" + part
	}
	return name
}
