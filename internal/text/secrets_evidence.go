package text

import (
	"slices"
	"strings"
	"unicode"
)

// A value is hidden when the level of its label and its own level add up to enough. The surer the
// name, the plainer the value may be.
const enough = 4

// The levels of a label.
const (
	public  = iota - 1 // checksum, client_id, public_key
	unnamed            // data
	faint              // key
	likely             // token, credentials
	certain            // password, api_key
)

// The levels of a value.
const (
	ordinary     = iota // a message, a path, a setting's name
	plain               // letmein
	mixed               // hunter2
	generated           // 9f86d081884c7d65
	unmistakable        // 32 letters of both cases and digits, in no order
)

// label is the name that a value goes by.
type label struct {
	name  string
	level int
}

// lowered is the label for a value that it names only at one remove, such as the argument in password = read("db").
func (l label) lowered() label { return label{l.name, max(l.level-1, min(l.level, unnamed))} }

func surer(a, b label) label {
	if b.level > a.level {
		return b
	}
	return a
}

// Lists of words, for isAmong.
const (
	passwordWords = " password passwd passphrase passcode pwd pw psk secret apikey apitoken authtoken accesstoken accesskey privatekey secretkey "
	tokenWords    = " token pass pin salt pepper auth authorization bearer cred credential cookie sig jwt hmac pat "
	// These make a key, a token or a pass a secret one.
	secretKinds = " api secret private priv access signing encryption encrypt enc decryption crypto cipher aes license licence master auth" +
		" hmac jwt refresh bearer bot oauth aws github gitlab slack telegram discord stripe openai anthropic twilio sendgrid "
	// These make a pass a password, unlike a render pass.
	accountKinds = " db database user admin root smtp mail email ftp ssh proxy redis mysql pg store keystore "
	// These say which secret it is, or how it is written: API_KEY_LIVE is an API key.
	variantWords = " v b value val default fallback prod production live dev development test staging stage sandbox local old new primary" +
		" secondary backup legacy admin root hex base pem hash byte string str raw plain plaintext text encoded "
	// A name that ends in one of these tells about a secret, and holds none: PASSWORD_FIELD.
	aboutWords = " name field header param env var prop property label title message msg error hint placeholder url uri endpoint path file dir" +
		" type kind mode format pattern regex algorithm alg hasher prefix suffix length size ttl expiry timeout version arn class" +
		" code at date rate limit count "
	// A name with one of these before the secret's is mostly an event, a flag or a message: RESET_PASSWORD.
	topicWords = " is has use show hide toggle reset forgot change update edit confirm enter invalid wrong bad incorrect weak missing no need" +
		" require err error msg label param header env prop property field column col attr pref action event type page route icon max min "
	publicWords = " id uuid sha digest hash checksum integrity etag fingerprint commit revision public pub publishable cache idempotency" +
		" alphabet charset char image icon png cert certificate "
	// These are set where a secret's name is: credentials: "include", password: "required".
	commonValues = " include omit same-origin true false yes no on off none null nil undefined auto default required optional hidden text" +
		" string str number boolean object function bearer basic hex ascii ok passed success error unknown empty enabled disabled "
	// The digits in these make no secret: HS256, utf-8.
	technicalWords = " v sha md hs rs es ps aes rsa ed utf iso latin base oauth argon pbkdf int uint ipv http tls url hmac cbc gcm "
)

// isAmong reports whether a list has the word, in any case.
func isAmong(word, list string) bool {
	return len(word) < 16 && !strings.Contains(word, " ") && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

// stems returns a name's words in lower case, without numbers and plural endings.
func stems(name string) []string {
	var found []string
	for word := range Words(name) {
		if word = strings.TrimRight(strings.ToLower(word), "0123456789"); len(word) > 3 && !strings.HasSuffix(word, "ss") {
			word = strings.TrimSuffix(word, "s")
		}
		if word != "" {
			found = append(found, word)
		}
	}
	return found
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isAmong(word, list) })
}

func allAmong(words []string, list string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isAmong(word, list) })
}

// labelOf judges a name by its last word that speaks of a secret, and by the words around that one.
func labelOf(name string) label {
	if len(name) > 80 || strings.Contains(name, " ") {
		return label{}
	}
	words := stems(name)
	for i, word := range slices.Backward(words) {
		before, after := words[:i], words[i+1:]
		l := label{name, likely}
		switch isKind := i > 0 && isAmong(words[i-1], secretKinds); {
		case isAmong(word, passwordWords), strings.HasSuffix(word, "password"), strings.HasSuffix(word, "secret"),
			isKind && isAmong(word, " key token pass "), word == "pass" && (i == 0 || isAmong(words[i-1], accountKinds)):
			l.level = certain
		case word == "key" && anyAmong(before, publicWords):
			return label{name, public}
		case word == "key":
			l.level = faint
		case !isAmong(word, tokenWords) && !strings.HasSuffix(word, "token"):
			continue
		}
		if len(after) > 0 && isAmong(after[len(after)-1], aboutWords) {
			return label{}
		}
		if anyAmong(before, topicWords) || !allAmong(after, variantWords) {
			return l.lowered()
		}
		return l
	}
	if len(words) > 0 && isAmong(words[len(words)-1], publicWords) {
		return label{name, public}
	}
	return label{}
}

// hides reports whether a value that goes by the label is a secret.
func (l label) hides(value string) bool {
	if l.level <= unnamed && len(value) < 32 {
		return false
	}
	value = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(value), "…"), `\n`)
	return l.level+levelOf(value) >= enough && !isPlaceholder(value) && !repeats(value, l.name)
}

// levelOf judges how little a value looks like anything but a secret.
func levelOf(value string) int {
	words, run := stems(value), longestRun(value)
	isTechnical := len(words) > 0 && allAmong(words, technicalWords) && isWords(value, "-_")
	isBase64 := isWords(value, "+/=-_:.") && hasDigit(value) && hasBothCases(value)
	switch {
	case run == "" || strings.Contains(value, "://") || isPath(value) || isAmong(value, commonValues) || isTechnical:
		return ordinary
	case strings.Contains(value, " "):
		// "Enter it again" and "too short" are messages. Other words are a passphrase.
		isCapitalised := unicode.IsUpper(rune(value[0])) && !hasDigit(value)
		if isCapitalised || anyAmong(words, messageWords) || !isASCII(value) || strings.Contains(value, "\n") {
			return ordinary
		}
		return plain
	case isBase64 && len(value) >= 32 && len(value) <= 512 && 3*breaks(value) >= len(value) && isGenerated(run):
		return unmistakable
	case isGenerated(run):
		return generated
	case isName(value):
		return ordinary
	case len(value) < 6 || strings.Contains(value, "@") && strings.LastIndex(value, ".") > strings.Index(value, "@"):
		return plain // An e-mail address often stands beside a password.
	case hasOwnDigits(value) || strings.ContainsAny(value, "!@#$^&") || strings.Count(strings.Trim(value, ":"), ":") == 1:
		return mixed
	}
	return plain
}

const messageWords = " password the is are be not no must should too to of at least your enter invalid required missing "

// isName reports whether a value names something: notify.sms.token, DB_PASSWORD, X-Api-Key, --password,
// password_field, or a word of another language.
func isName(value string) bool {
	words := stems(value)
	if len(words) == 0 || !isWords(value, "_-./:") || isAmong(words[0], " my super top change ") {
		return false
	}
	isVariable := value == strings.ToUpper(value) && strings.Contains(value, "_")
	if hasOwnDigits(value) {
		return isVariable && !hasDigit(value[strings.LastIndex(value, "_"):]) && labelOf(value).level > unnamed
	}
	return isVariable || strings.ContainsAny(value, "./") || value[0] == '-' || words[0] == "x" && len(words) > 1 || !isASCII(value) ||
		len(words) > 1 && (isAmong(words[len(words)-1], aboutWords) || anyAmong(words, " invalid required missing "))
}

// repeats reports whether a value only says its label again, as a field's name does: PASSWORD = "password",
// queryApiKey = "api_key". One word of a longer label may be the secret itself: ADMIN_PASSWORD = "admin".
func repeats(value, name string) bool {
	said, whole := strings.ReplaceAll(Phrase(value), " ", ""), strings.ReplaceAll(Phrase(name), " ", "")
	isPart := len(stems(value)) > 1 && strings.HasSuffix(whole, said) || whole == "key"+said || whole == said+"key" && said == "password"
	return isWords(value, " _-.:") && (said == whole || isPart)
}

var placeholder = lazily(`^<[^<>]*>$|^\[\w+\]$|\$\{|\{\{|^[^{]*\{[\w.\[\]()'"!:]*\}(?:\W|$)|%(?:\(\w+\))?[sdvq](?:[\W_]|$)|^[$%][A-Z_]+%?$|^\$\d$|^[:@][a-z_]+$` +
	`|\.\.\.$|(?i:^(?:\w+[-_])?(?:x{3}[x_-]*|\*{3,})$|^(?:your|insert|replace)[a-z_ -]*$|^[a-z_ -]+[_ -]here$|^(?:todo|redacted|placeholder)$)`)

// isPlaceholder reports whether a value stands for one that is given elsewhere: ${PASSWORD}, %s, your-api-key.
func isPlaceholder(value string) bool { return placeholder().MatchString(value) }

func isPath(value string) bool {
	rest := strings.TrimLeft(value, ".~")
	return (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest[min(1, len(rest)):], `:\`)) && !(isGenerated(longestRun(value)) && hasBothCases(value))
}

// isGenerated reports whether a run of letters and digits is long and spells no words.
func isGenerated(run string) bool {
	digits := 0
	for _, c := range "0123456789" {
		digits += strings.Count(run, string(c))
	}
	return len(run) >= 12 && (digits >= 4 || 10*breaks(run) >= 3*len(run))
}

// breaks counts the changes between lower case, upper case and digits, other than after a word's capital.
func breaks(value string) (count int) {
	previous, _ := classAt(value, 0)
	for i := range value {
		current, _ := classAt(value, i)
		if current != previous && (previous != upper || current != lower) {
			count++
		}
		previous = current
	}
	return count
}

// hasOwnDigits reports whether a value has digits other than those of a version or an algorithm.
func hasOwnDigits(value string) bool {
	isTechnical := false
	for word := range Words(value) {
		if stem := strings.TrimRight(word, "0123456789"); stem != "" {
			isTechnical = isAmong(stem, technicalWords)
		}
		if hasDigit(word) && !isTechnical {
			return true
		}
	}
	return false
}

// longestRun returns the longest run of letters and digits.
func longestRun(value string) (longest string) {
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return !isAlphanumeric(r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// isWords reports whether a value has only letters, digits and the separators.
func isWords(value, separators string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(separators, r) })
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
func hasDigit(s string) bool     { return strings.ContainsAny(s, "0123456789") }
func hasBothCases(s string) bool { return s != strings.ToLower(s) && s != strings.ToUpper(s) }
