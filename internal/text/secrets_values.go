package text

import (
	"strings"
	"unicode"
)

// A value is hidden when the level of its label and its own level add up to enough. The surer the
// name, the plainer the value may be.
const enough = 4

// The levels of a value.
const (
	ordinary     = iota // a message, a path, a setting's name
	plain               // letmein
	mixed               // hunter2
	generated           // 9f86d081884c7d65
	unmistakable        // 32 letters of both cases and digits, in no order
)

// Lists of words, for isAmong.
const (
	// These are set where a secret's name is: credentials: "include", password: "required".
	commonValues = " include omit same-origin true false yes no on off none null nil undefined auto default required optional hidden text" +
		" string str number boolean object function authorization bearer basic hex ascii ok passed success error" +
		" unknown unset empty enabled disabled "
	// These tell a message from a passphrase.
	messageWords = " password the is are be not no must should too to of at least your enter invalid required missing "
	// The digits in these make no secret: HS256, utf-8.
	technicalWords = " v sha md hs rs es ps aes rsa ed utf iso latin base oauth argon pbkdf int uint ipv http tls url hmac cbc gcm "
)

// hides reports whether a value that goes by the label is a secret.
func (l label) hides(value string) bool {
	if l.level <= unnamed && len(value) < 32 {
		return false
	}
	value = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(value), "…"), `\n`)
	level := levelOf(value)
	if level == plain && strings.Count(value, ":") == 1 && isAmong(l.name, " auth authorization credentials creds ") {
		level = mixed // user:password
	}
	return l.level+level >= enough && !isPlaceholder(value) && !repeats(value, l.name)
}

// levelOf judges how little a value looks like anything but a secret.
func levelOf(value string) int {
	words, run := stems(value), longestRun(value)
	isTechnical := len(words) > 0 && allAmong(words, technicalWords) && isWords(value, "-_")
	isKeyHeader := strings.HasPrefix(value, "-----BEGIN ") && len(value) < 40
	isBase64 := isWords(value, "+/=-_:.") && hasDigit(value) && hasBothCases(value)
	switch {
	case run == "" || strings.Contains(value, "://") || isPath(value) || isAmong(value, commonValues) || isTechnical || isKeyHeader:
		return ordinary
	case strings.Contains(value, " "):
		// "Enter it again" and "too short" are messages. Other words are a passphrase.
		isCapitalised := unicode.IsUpper(rune(value[0])) && (!hasDigit(value) || len(words) > 3)
		if isCapitalised || anyAmong(words, messageWords) || !isASCII(value) || strings.Contains(value, "\n") {
			return ordinary
		}
		return plain
	case isBase64 && len(value) >= 32 && len(value) <= 512 && isScrambled(value) && isGenerated(run):
		return unmistakable
	case isGenerated(run):
		return generated
	case isName(value):
		return ordinary
	case len(value) < 4 || len(value) < 6 && len(words) > 0:
		return plain
	case strings.Contains(value, "@") && strings.LastIndex(value, ".") > strings.Index(value, "@"):
		return plain // An e-mail address often stands beside a password.
	case hasOwnDigits(value) || strings.ContainsAny(value, "!@#$^&"):
		return mixed
	}
	return plain
}

// isName reports whether a value names something: notify.sms.token, DB_PASSWORD, X-Api-Key, --password,
// #password, confirm_password, or a word of another language.
func isName(value string) bool {
	words := stems(value)
	if len(words) == 0 || !isWords(strings.TrimPrefix(value, "#"), "_-./:") || isAmong(words[0], " my super top change ") {
		return false
	}
	isVariable := value == strings.ToUpper(value) && strings.Contains(value, "_") && labelOf(value).level > unnamed
	if hasOwnDigits(value) {
		return isVariable && !hasDigit(value[strings.LastIndex(value, "_"):])
	}
	first, last := words[0], words[len(words)-1]
	isField := last == "password" && isAmong(first, " current new hashed j ")
	isTopic := isField || first == "x" || isAmong(first, topicWords) || isAmong(last, aboutWords+"invalid required missing ")
	return isVariable || len(words) > 1 && isTopic || strings.ContainsAny(value, "./#") || value[0] == '-' || !isASCII(value)
}

// repeats reports whether a value only says its label again, as a field's name does: PASSWORD = "password",
// queryApiKey = "api_key". One word of a longer label may be the secret itself: ADMIN_PASSWORD = "admin".
func repeats(value, name string) bool {
	said, whole := strings.ReplaceAll(Phrase(value), " ", ""), strings.ReplaceAll(Phrase(name), " ", "")
	isPart := len(stems(value)) > 1 && strings.HasSuffix(whole, said) || whole == "key"+said || whole == said+"key" && said == "password"
	return isWords(value, " _-.:") && (said == whole || isPart)
}

var placeholder = lazily(`\$\{|\{\{|^[^{]*\{[\w.\[\]()'"!:]*\}(?:\W|$)|%(?:\(\w+\))?[sdvq](?:[\W_]|$)` + // ${a} {{a}} {a} %s
	`|^[$%][A-Z_]+%?$|^\$\d$|^[:@][a-z_]+$|^<[^<>]*>$|^\[\w+\]$|\.\.\.$` + // $A $1 :a <a> [a] sk-...
	`|(?i:^(?:(?:\w+[-_])?(?:x{3}[x_-]*|\*{3,})|(?:your|insert|replace)[a-z_ -]*|[a-z_ -]+[_ -]here|todo|redacted|placeholder)$)`)

// isPlaceholder reports whether a value stands for one that is given elsewhere: ${PASSWORD}, %s, your-api-key.
// A password of random symbols may hold a "%s" by chance.
func isPlaceholder(value string) bool {
	isRandom := len(value) >= 16 && hasDigit(value) && isScrambled(value) && strings.Count(value, "%s") < 2
	return !isRandom && placeholder().MatchString(value)
}

// isPath reports whether a value starts as a path does. Base64 may start with a slash too.
func isPath(value string) bool {
	rest := strings.TrimLeft(value, ".~")
	isRooted := strings.HasPrefix(rest, "/") || strings.Index(rest, `:\`) == 1
	return isRooted && (!hasBothCases(value) || !isScrambled(value) && !isGenerated(longestRun(value)))
}

// isComposed reports whether a value is a key, or is made as password rules demand, unlike a host's or a user's name.
func isComposed(value string) bool {
	isKey := len(value) >= 32 && isWords(value, "")
	return (hasBothCases(value) || isKey) && !strings.ContainsAny(value, "./: ") && levelOf(value) >= mixed
}

// isGenerated reports whether a run of letters and digits is long and spells no words.
func isGenerated(run string) bool {
	count := func(among string) (n int) {
		for _, c := range among {
			n += strings.Count(run, string(c))
		}
		return n
	}
	if len(run) < 12 {
		return false
	}
	hasFewVowels := 4*count("aeiouAEIOU") < len(run)
	hasManyCapitals := hasBothCases(run) && 5*count("ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= 2*len(run)
	return count("0123456789") >= 4 || isScrambled(run) || len(run) >= 15 && (hasFewVowels || hasManyCapitals)
}

// isScrambled reports whether a value changes between lower case, upper case, digits and symbols more
// often than names do. The step from a word's capital to its other letters doesn't count.
func isScrambled(value string) bool {
	changes := 0
	previous, _ := classAt(value, 0)
	for i := range value {
		current, _ := classAt(value, i)
		if current != previous && (previous != upper || current != lower) {
			changes++
		}
		previous = current
	}
	return 3*changes >= len(value)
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

func isCapitalisedWord(s string) bool {
	return s != "" && 'A' <= s[0] && s[0] <= 'Z' && strings.Trim(s[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}
