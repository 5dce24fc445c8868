package golang

import (
	_ "embed"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"featlens/internal/code"
)

// isSeldomRedeclared reports whether the name is a predeclared one that
// packages leave alone.
func isSeldomRedeclared(name string) bool {
	switch name {
	case "bool", "byte", "complex64", "complex128", "error", "float32", "float64", "int", "int8", "int16", "int32", "int64",
		"rune", "string", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
		"true", "false", "iota", "nil", "append", "cap", "len", "make", "panic":
		return true
	}
	return false
}

// isOftenRedeclared reports whether the name is one of the other predeclared ones.
func isOftenRedeclared(name string) bool {
	return isListed(" any clear close comparable complex copy delete imag max min new print println real recover ", name)
}

// standardRoots are the first elements of the standard library's import paths.
const standardRoots = `archive bufio bytes cmp compress container context crypto database debug embed encoding errors
	expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices
	sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`

// nestedStandard are the deeper packages that a name alone identifies. Names
// such as rand and template have two packages with an equal claim.
const nestedStandard = `archive/tar archive/zip compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib
	container/heap container/list container/ring crypto/aes crypto/cipher crypto/ecdh crypto/ecdsa crypto/ed25519
	crypto/elliptic crypto/hmac crypto/md5 crypto/rsa crypto/sha1 crypto/sha256 crypto/sha512 crypto/subtle crypto/tls
	crypto/x509 crypto/x509/pkix database/sql database/sql/driver encoding/asn1 encoding/base32 encoding/base64
	encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/pem encoding/xml go/ast go/format
	go/parser go/token hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash image/color image/draw image/gif
	image/jpeg image/png io/fs io/ioutil log/slog math/big math/bits math/cmplx mime/multipart net/http
	net/http/cookiejar net/http/httptest net/http/httputil net/mail net/netip net/smtp net/textproto net/url os/exec
	os/signal os/user path/filepath runtime/debug sync/atomic testing/fstest testing/iotest text/tabwriter
	unicode/utf16 unicode/utf8`

func wellKnownImport(name, code string) string {
	// Three packages are called rand, and these members tell them apart.
	for _, rival := range [][2]string{
		{"crypto/rand", `Reader|Prime|Text`}, {"math/rand/v2", `(Int|Uint)\d*N|N|NewPCG`}, {"math/rand", `Intn|Int(31|63)n?|NewSource|Seed`},
	} {
		if name == "rand" && regexp.MustCompile(`\brand\.(`+rival[1]+`)\b`).MatchString(code) {
			return "import " + strconv.Quote(rival[0])
		}
	}
	if isListed(" archive compress container database go index text ", name) {
		return ""
	}
	for importPath := range strings.FieldsSeq(nestedStandard + " " + standardRoots) {
		if path.Base(importPath) == name {
			return "import " + strconv.Quote(importPath)
		}
	}
	return ""
}

// outlineText declares the generic parts of the standard library, through which
// the repository's own types pass. A line "-- path" starts each package.
//
//go:embed outline.txt
var outlineText string

// outlinePrefix starts no path in a repository.
const outlinePrefix = "/"

var outlines = sync.OnceValue(func() map[string]*code.File {
	files := map[string]*code.File{}
	for _, section := range strings.Split("\n"+outlineText, "\n-- ")[1:] {
		importPath, text, _ := strings.Cut(section, "\n")
		files[importPath], _ = extractFacts(outlinePrefix+importPath+"/outline.go", []byte(anyPackage+text))
	}
	return files
})

func isOutlineFile(file *code.File) bool { return strings.HasPrefix(file.Path, outlinePrefix) }

func isOutline(e *code.Entity) bool { return isOutlineFile(e.File) }

// outlined returns a member of a standard package, or nil.
func outlined(importPath, name string) *code.Entity {
	if file := outlines()[importPath]; file != nil {
		return file.Module().Child(name)
	}
	return nil
}

func outlinedMethod(receiver *code.Entity, name string) *code.Entity {
	for _, e := range receiver.File.Entities {
		if e.Receiver == receiver.Name && e.Name == name {
			return e
		}
	}
	return nil
}
