package text

import (
	"slices"
	"strings"
)

// The levels of a label.
const (
	public  = iota - 1 // checksum, client_id, public_key
	unnamed            // data
	faint              // key
	likely             // token, credentials
	certain            // password, api_key
)

// label is the name that a value goes by.
type label struct {
	name  string
	level int
}

// lowered returns the label of a value that is only near the name, such as the argument in password = decrypt("x").
func (l label) lowered() label { return label{l.name, max(l.level-1, min(l.level, unnamed))} }

func surer(a, b label) label {
	if b.level > a.level {
		return b
	}
	return a
}

// Lists of words, for isAmong.
const (
	passwordWords = " password passwd passphrase passcode pwd pw psk secret apikey apitoken authtoken accesstoken accesskey" +
		" privatekey secretkey "
	tokenWords = " token pass pin salt pepper auth authorization bearer cred credential cookie sig jwt hmac pat "
	// These make a key, a token or a pass a secret one.
	secretKinds = " api secret private priv access signing encryption encrypt enc decryption crypto cipher aes license licence master" +
		" auth hmac jwt refresh bearer bot oauth aws github gitlab slack telegram discord stripe openai anthropic twilio sendgrid "
	// These say whose password it is, and so tell a pass from a render pass.
	accountKinds = " db database user admin root smtp mail email ftp ssh proxy redis mysql pg store keystore client app consumer "
	// These say which secret it is, or how it is written: API_KEY_LIVE is an API key.
	variantWords = " v b eu us uk config char array value val default fallback prod production live dev development test staging stage" +
		" sandbox local old new primary secondary backup legacy admin root hex base pem hash byte string str raw plain plaintext text" +
		" encoded "
	// A name that ends in one of these tells about a secret, and holds none: PASSWORD_FIELD.
	aboutWords = " name field header param env var prop property label title message msg error hint placeholder url uri endpoint path" +
		" file dir type kind mode format pattern regex algorithm alg hasher prefix suffix length size ttl expiry timeout version arn" +
		" class id alias code at date rate limit count charset alphabet "
	// A name with one of these before the secret's is mostly an event, a flag or a message: RESET_PASSWORD.
	topicWords = " is has use show hide toggle reset forgot change update edit confirm enter invalid wrong bad incorrect weak missing" +
		" no need method mode first second render validate check require err error msg label param header env prop property field" +
		" column col attr pref action event type page route icon max min "
	// These name what looks random and is no secret.
	publicWords = " id uuid sha digest hash checksum integrity etag fingerprint commit revision public pub publishable cache idempotency" +
		" alphabet charset char image icon png cert certificate "
)

// isAmong reports whether a list has the word, in any case.
func isAmong(word, list string) bool {
	const longest = 15
	if len(word) > longest {
		return false
	}
	// This runs for every name in a prompt, so it allocates nothing.
	var buffer [longest + 2]byte
	spaced := append(append(append(buffer[:0], ' '), strings.ToLower(word)...), ' ')
	return !strings.Contains(word, " ") && strings.Contains(list, string(spaced))
}

// stems returns a name's words in lower case, without numbers and plural endings.
func stems(name string) []string {
	var found []string
	for word := range Words(name) {
		if word = strings.TrimRight(strings.ToLower(word), "0123456789"); len(word) > 3 && !isAmong(word[len(word)-2:], " ss as ") {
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
		switch {
		case isAmong(word, passwordWords), strings.HasSuffix(word, "password"), strings.HasSuffix(word, "secret"),
			i > 0 && isAmong(word, " key token pass ") && isAmong(words[i-1], secretKinds),
			word == "pass" && (i == 0 || isAmong(words[i-1], accountKinds) || strings.Contains(name, "_PASS")):
			l.level = certain
		case word == "key" && anyAmong(before, publicWords):
			return label{name, public}
		case word == "key" && anyAmong(before, passwordWords): // secretOrKey, but also PASSWORD_KEY
		case word == "key":
			l.level = faint
		case !isAmong(word, tokenWords) && !strings.HasSuffix(word, "token"):
			continue
		}
		if len(after) > 0 && isAmong(after[len(after)-1], aboutWords) {
			return label{}
		}
		if anyAmong(before, topicWords) || l.level > faint && !allAmong(after, variantWords) {
			return l.lowered()
		}
		return l
	}
	if len(words) > 0 && isAmong(words[len(words)-1], publicWords) {
		return label{name, public}
	}
	return label{}
}
