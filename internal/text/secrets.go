package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "<hidden>"

// HideSecrets replaces passwords, tokens and private keys in code with a
// marker, keeping the number of lines. It hides the literals that are assigned
// to a name that suggests a secret, and anything in a well-known secret's shape.
func HideSecrets(source string) string {
	source = hideAssigned(source)
	if !slices.ContainsFunc(secretMarks, func(mark string) bool { return strings.Contains(source, mark) }) {
		return source
	}
	source = secretShapes().ReplaceAllStringFunc(source, hiddenLike)
	return urlPassword().ReplaceAllString(source, "${1}"+Hidden+"@")
}

func hiddenLike(secret string) string {
	return Hidden + strings.Repeat("\n", strings.Count(secret, "\n"))
}

// secretMarks spares most text the cost of compiling and running the patterns.
var secretMarks = []string{"PRIVATE KEY", "AKIA", "ASIA", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xox", "sk-", "k_live_", "k_test_", "AIza", "eyJ", "hf_", "npm_", "SG.", "://", "Bearer "}

var (
	secretShapes = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z ]*-----|$)` +
			`|\b(A[KS]IA[0-9A-Z]{16}|(gh[posu]|github_pat|hf|npm|[sr]k_live|[sr]k_test)_[A-Za-z0-9_]{16,}|(glpat|xox[a-z]|sk)-[\w-]{16,}` +
			`|AIza[\w-]{30,}|(eyJ[\w-]{8,}|SG)\.[\w-]{8,}\.[\w-]*|Bearer [\w.~+/=-]{16,})|https://hooks\.slack\.com/[\w/]+`)
	})
	urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@'"]*:)[^\s/'"{%$][^\s/'"]*@`) })
)

// hideAssigned walks the code's names and literals. A name that suggests a
// secret, followed by "=" or ":", hides the literals up to the end of its value.
func hideAssigned(source string) string {
	var out strings.Builder
	copied, depth := 0, 0
	// name is what the current value is assigned to, and named the depth at which that happened.
	name, named, assigned := "", 0, false
	for at := 0; at < len(source); {
		end := tokenEnd(source, at)
		token := source[at:end]
		switch c := token[0]; {
		case isQuote(c) && len(token) > 1:
			quotes := 1
			if len(token) >= 6 && token[1] == c && token[2] == c {
				quotes = 3
			}
			// A literal that was cut short has no closing quotes.
			content := strings.TrimSuffix(token[quotes:], token[:quotes])
			after := strings.TrimLeft(source[end:], " ]")
			isKey := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
			isKey = isKey && !strings.HasSuffix(strings.TrimRight(source[:at], " "), "==")
			switch {
			case assigned && !isKey && isSecretValue(name, content) || looksRandom(content):
				out.WriteString(source[copied:at+quotes] + hiddenLike(content))
				copied = at + quotes + len(content)
			case !assigned && (isKey || strings.HasPrefix(after, ",") && strings.HasSuffix(source[:at], "(")) && suggestsSecret(content):
				// A key of a map, or of a look-up that has a default.
				name, named, assigned = content, depth, !isKey
				end += len(source[end:]) - len(after) + 1
				if isKey {
					depth -= strings.Count(source[at+len(token):end], "]")
					named, assigned = depth, true
				}
			}
		case isNameByte(c):
			if !assigned && suggestsSecret(token) {
				name, named = token, depth
			} else if assigned && c <= '9' && len(token) >= 4 && depth == named && isStrongName(name) {
				out.WriteString(source[copied:at] + Hidden)
				copied = end
			}
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < named {
				name, assigned = "", false
			}
		case !assigned && strings.HasPrefix(source[at:], "=="):
			// What a secret is compared with is one too, if it is a literal.
			end = len(source) - len(strings.TrimLeft(source[at:], "= "))
			if assigned = name != "" && end < len(source) && isQuote(source[end]); !assigned {
				name = ""
			}
		case c == '=' || c == ':':
			assigned = name != ""
		case (c == ',' || c == ';' || c == '\n' && !continues(source, at)) && depth <= named:
			name, assigned = "", false
		}
		at = end
	}
	if copied == 0 {
		return source
	}
	return out.String() + source[copied:]
}

// continues reports whether a statement goes on past the line end at the offset.
func continues(source string, at int) bool {
	before, after := strings.TrimRight(source[:at], " \t"), strings.TrimLeft(source[at+1:], " \t")
	return strings.HasSuffix(before, "=") || strings.HasSuffix(before, "+") || strings.HasSuffix(before, `\`) || strings.HasPrefix(after, "+")
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// tokenEnd returns the end of the name, the literal or the one byte at the offset.
func tokenEnd(source string, at int) int {
	end := at + 1
	switch c := source[at]; {
	case isNameByte(c):
		for end < len(source) && isNameByte(source[end]) {
			end++
		}
	case c == '\'' && at > 1 && isNameByte(source[at-1]) && isNameByte(source[at-2]) && !strings.EqualFold(source[at-2:at], "rb"):
		// An apostrophe in a comment.
	case isQuote(c):
		quote := source[at:end]
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[at:], triple) {
			quote = triple
		}
		for i := at + len(quote); i < len(source); i++ {
			switch {
			case source[i] == '\\':
				i++
			case strings.HasPrefix(source[i:], quote):
				return i + len(quote)
			case source[i] == '\n' && len(quote) == 1 && c != '`':
				return end
			}
		}
		// Text that was cut short ends inside its literal.
		return len(source)
	}
	return end
}

// lastWords returns a name's last two words, in lower case and singular.
func lastWords(name string) (before, last string) {
	for word := range Words(name) {
		switch word = strings.TrimRight(strings.ToLower(word), "0123456789"); word {
		case "", "value", "prod", "production", "dev", "test", "staging", "default", "hex", "b", "base", "pem", "hash", "bytes", "string", "str":
		case "pass":
			before, last = last, word
		default:
			before, last = last, strings.TrimSuffix(word, "s")
		}
	}
	return before, last
}

func isStrongName(name string) bool {
	before, last := lastWords(name)
	for _, suffix := range []string{"password", "passwd", "passphrase", "passcode", "secret", "apikey", "privatekey", "secretkey", "credential"} {
		if strings.HasSuffix(last, suffix) {
			return true
		}
	}
	switch last {
	case "pwd", "pw", "pin", "salt", "cred", "psk":
		return true
	case "pass":
		return before != "" && before != "first" && before != "second"
	case "key":
		return slices.Contains([]string{"api", "secret", "private", "access", "signing", "encryption", "license", "master", "auth", "app", "hmac", "jwt"}, before)
	case "token":
		return slices.Contains([]string{"api", "secret", "access", "auth", "refresh", "bearer", "bot", "session", "admin", "oauth"}, before)
	}
	return false
}

func suggestsSecret(name string) bool {
	if len(name) < 2 || len(name) > 80 || strings.Contains(name, " ") {
		return false
	}
	_, last := lastWords(name)
	return strings.HasSuffix(last, "token") || last == "key" || last == "auth" || last == "authorization" || isStrongName(name) ||
		strings.Contains(name, "SECRET") || strings.Contains(name, "PASSWORD")
}

// isSecretValue spares the words and punctuation that a parser's "token" or a
// map's "key" usually is, and the names of environment variables.
func isSecretValue(name, value string) bool {
	switch _, last := lastWords(name); {
	case value == "" || value == Hidden || value == strings.ToUpper(value) && strings.Contains(value, "_") && suggestsSecret(value):
		return false
	case isStrongName(name):
		return true
	case strings.HasSuffix(last, "token") && name == strings.ToUpper(name):
		return len(value) >= 8
	}
	return len(value) >= 8 && strings.ContainsAny(value, "0123456789")
}

// looksRandom reports whether a literal is a long run of mixed letters and
// digits in no order, whatever it is called.
func looksRandom(value string) bool {
	if len(value) < 32 || len(value) > 512 || value == strings.ToLower(value) || value == strings.ToUpper(value) {
		return false
	}
	changes, digits := 0, 0
	for i := range len(value) {
		if !isNameByte(value[i]) && !strings.ContainsRune("+/=-", rune(value[i])) {
			return false
		}
		current, _ := classAt(value, i)
		if previous, _ := classAt(value, max(i-1, 0)); current != previous {
			changes++
		}
		if current == digit {
			digits++
		}
	}
	return digits >= 2 && 2*changes >= len(value)
}
