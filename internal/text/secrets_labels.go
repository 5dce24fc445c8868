package text

import (
	"slices"
	"strings"
)

// findLabelled finds the values in a part of the source that their labels give away.
func (f *finder) findLabelled(part span, nesting int) {
	if nesting > inCode {
		f.findUnquoted(part)
	}
	w := walker{tokens: f.tokenize(part, nesting), brackets: []bracket{{}}}
	for i, t := range w.tokens {
		l := w.step(i)
		if scheme, rest, _ := strings.Cut(t.text, " "); l.level >= likely && isAmong(scheme, schemes) && rest != "" && !strings.Contains(rest, " ") {
			t.start, t.text, l.level = t.end-len(rest), rest, certain
		}
		if isNumber := l.level > unnamed && nesting == inCode; (t.kind == literal || isNumber) && l.hides(t.text) {
			f.found = append(f.found, t.span)
		} else if t.kind == literal && nesting < deepest && len(t.text) > len("pw=x") {
			f.findLabelled(t.span, nesting+1)
		}
	}
}

const schemes = " bearer basic token bot apikey "

// unquoted matches what follows a name in a connection string, a query, a header, a command line or
// a file of settings: the separator, any scheme of authorization, and the value.
var unquoted = lazily(`^(=| *[=:]-? *| )((?i:bearer|basic|token|bot|apikey) )?(\{[^{}]*\}+|[^\s&;,'"\\<>()\x60]+)`)

// findUnquoted finds the values that follow their names without quotes.
func (f *finder) findUnquoted(part span) {
	source := f.source[:part.end]
	for start, end := part.start, 0; start < part.end; start = end + 1 {
		end = skip(source, start, func(c byte) bool { return isNameByte(c) || c == '-' })
		if end == start {
			continue // Spaces would otherwise be trimmed once for each.
		}
		name, rest := source[start:end], source[end:]
		isScheme := name == "Bearer" || name == "Basic"
		isFlag := strings.HasPrefix(name, "--")
		if next := strings.TrimLeft(rest, " "); next == "" || next[0] != '=' && next[0] != ':' && !isScheme && !isFlag {
			continue
		}
		l := labelOf(name)
		if isScheme {
			l = label{name, likely}
		}
		if l.level < faint {
			continue
		}
		match := unquoted().FindStringSubmatchIndex(rest)
		if match == nil {
			continue
		}
		// Prose has "password: required" too, so only password=… and a header are taken at their word.
		switch before := source[part.start:start]; {
		case strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", "):
			l = l.lowered() // An example of a call: login(user, password=given).
		case match[4] >= 0 && strings.EqualFold(name, "authorization"):
			l.level = certain
		case isAmong(rest[:match[3]], " = :- "):
			l.level = max(l.level, likely)
		case l.level == certain && !strings.HasSuffix(before, "."):
			l = l.lowered()
		}
		value := span{end + match[6], end + match[7]}
		if !strings.Contains(source[value.start:value.end], "{") {
			value.end = value.start + len(strings.TrimRight(source[value.start:value.end], ".:}]"))
		}
		if isCall := strings.HasPrefix(source[value.end:], "("); !isCall && l.hides(source[value.start:value.end]) {
			f.found, end = append(f.found, value), value.end
		} else if value.end-value.start > 100 {
			end = value.end // Or key=key=key=… would be read once for each name.
		}
	}
}

// walker follows the assignments, maps and calls in tokens, to tell which label each value has.
type walker struct {
	tokens   []token
	brackets []bracket
}

// bracket is the state within a pair of brackets, or of the whole text.
type bracket struct {
	callee string
	// outer is the label of the value that the brackets are part of.
	outer label
	// key is a literal's text that may name the value after it: getenv("DB_PASSWORD", "x").
	key label
	// targets are the names that are left of user, password = "a", "b".
	targets []label
	// position counts the commas so far.
	position int
	element
}

// element is the state within one statement, argument or entry.
type element struct {
	// subject is the name last spoken of, and bound the one that the current value is given to.
	subject string
	bound   label
	isBound bool
	// In password: str = "x", the colon has bound the name already.
	isAnnotated bool
	// The colon of a condition or of a ternary binds nothing.
	isConditional bool
}

var (
	comparisons = []string{"==", "!=", "===", "!=="}
	fallbacks   = []string{"||", "??", "or"}
	// A statement goes on over a line's end that has one of these on either side.
	joiners = []string{"=", ":=", ":", "?", "+", ".", `\`, "||", "??", "&&", "or"}
)

// Lists of words, for isAmong.
const (
	// These leave the subject as it is: var password string, password.equals("x").
	transparentWords = " string str byte bytes value equals orelse default tochararray getbytes "
	// A call whose name ends in one of these returns its argument in another form.
	wrapperWords = " string str byte from of or else default encode decode atob btoa equal "
	// A call whose name ends in one of these takes a name and then its value or its default.
	accessorWords = " get getenv set setenv put putenv add append env environ property default setdefault header attribute config setting var" +
		" string str or fallback value option param parameter item "
)

// secretArguments gives the position of the secret in well-known calls, by the end of the callee's name.
var secretArguments = []struct {
	position int
	endings  []string
}{
	{2, []string{"plainauth", "getconnection", "sequelize"}},
	{1, []string{
		".auth", "basicauth", "digestauth", "ntlmauth", "proxyauth", ".authenticate", ".login", ".signin", "withemailandpassword",
		"passwordauthentication", "passwordauthenticationtoken", "passwordcredentials", "awscredentials", "plaincredentials",
		"staticcredentials", "credentialsprovider", "newstaticv4", "userpassword", "credentials.basic", "credentials.create",
		"jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createhmac",
		"createcipheriv", "createdecipheriv", "hmac.New", "signwith", "keystore.load",
	}},
	{0, []string{
		"hmac.new", "hmac256", "hmac384", "hmac512", "hmacshakeyfor", "secretkeyspec", "signedstring", "fernet", "newcipher", "aes.new",
		"cookieparser", "cookiestore", "hashpw", "bcrypt.hash", "bcrypt.hashsync", "bearerauth",
	}},
}

// at returns a token, or an empty one beyond the ends.
func (w *walker) at(i int) token {
	if i < 0 || i >= len(w.tokens) {
		return token{}
	}
	return w.tokens[i]
}

// step takes in a token, and returns its label if it is a value.
func (w *walker) step(i int) label {
	t, previous, b := w.tokens[i], w.at(i-1), &w.brackets[len(w.brackets)-1]
	if t.startsLine && !previous.is(joiners...) && !t.is(joiners...) && (t.kind != literal || previous.kind != literal) {
		b.element, b.targets = element{}, nil
	}
	if t.kind == literal {
		return w.literal(i, b)
	}
	switch t.text {
	case "if", "elif", "while", "for", "case", "class", "def", "?":
		b.isConditional = true
	case "=>", "->", "function", "func", "lambda":
		b.element = element{isBound: true, isConditional: t.text == "lambda"}
	case "return":
		b.element = element{bound: w.getter(i), isBound: true}
	case "=", ":=":
		w.bind(i, b)
	case ":", "?:":
		if !b.isConditional && !previous.is(")") {
			w.bind(i, b)
		}
	case ",":
		b.element, b.position = element{}, b.position+1
		if len(b.targets) > 0 {
			b.bound, b.isBound, b.targets = b.targets[0], true, b.targets[1:]
		}
	case ";":
		b.element, b.key, b.targets = element{}, label{}, nil
	case "(", "[", "{":
		w.open(i, b)
	case ")", "]", "}":
		w.close(i, b)
	case "or":
	default:
		if t.kind == word && t.text[0] <= '9' {
			isPIN := b.bound.level == likely && strings.HasSuffix(strings.ToLower(b.bound.name), "pin")
			if len(t.text) >= 4 && previous.is("=", ":=", ":") && (b.bound.level == certain || isPIN) {
				return label{b.bound.name, certain}
			}
		} else if t.kind == word && (b.subject == "" || !isAmong(t.text, transparentWords)) {
			b.subject = t.text
		}
	}
	return label{}
}

// literal returns a literal's label, and notes the literal in case it names a later value.
func (w *walker) literal(i int, b *bracket) label {
	t, previous, next := w.tokens[i], w.at(i-1), w.at(i+1)
	l := b.current()
	switch {
	case previous.is(comparisons...):
		l = labelOf(b.subject)
	case next.is(comparisons...):
		l = labelOf(w.at(i + 2).text)
	case next.is(".") && w.at(i+2).is("equals"):
		l = labelOf(w.at(i + 4).text)
	case next.is(":") && !b.isConditional, next.is("|", "in"), previous.is("|"):
		l = label{} // A map's key, or one of a type's values.
	case previous.is(":") && b.isAnnotated && isCapitalisedWord(t.text):
		l = label{} // A form's label in some language: password: "Wachtwoord".
	case previous.is(fallbacks...):
		l = surer(l, labelOf(b.subject))
	case strings.HasSuffix(b.callee, ".get") && b.key.level < certain && !b.isBound && labelOf(t.text).level > unnamed:
		l = l.lowered() // The name in password = config.get("db", "root_password").
	}
	if !b.isBound && next.is(",") || isAmong(b.subject, " name key env envconfig ") {
		b.key = labelOf(t.text)
	} else if !b.isBound {
		b.key = label{}
	}
	b.subject = t.text
	return l
}

func isCapitalisedWord(s string) bool {
	return s != "" && 'A' <= s[0] && s[0] <= 'Z' && strings.Trim(s[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}

// current returns the label of a value at the current place.
func (b *bracket) current() label {
	if b.isBound {
		return b.bound
	}
	key := b.key.lowered()
	if b.callee == "" {
		return surer(b.outer, key)
	}
	callee := "." + strings.ToLower(b.callee)
	for _, call := range secretArguments {
		if slices.ContainsFunc(call.endings, func(end string) bool { return strings.HasSuffix(callee, end) || b.callee == end }) {
			if call.position == b.position {
				return label{"password", certain}
			}
			break
		}
	}
	name := b.callee[strings.LastIndexByte(b.callee, '.')+1:]
	words := append(stems(name), "")
	first, last := words[0], words[max(len(words)-2, 0)]
	own := labelOf(name)
	switch {
	case b.position > 0 && isAmong(last, accessorWords):
		if b.position == 1 {
			return surer(b.outer, b.key)
		}
		return surer(b.outer.lowered(), b.key)
	case isAmong(last, wrapperWords) && !anyAmong(stems(b.callee), " get getenv env flag config to "):
		return surer(surer(b.outer, key), own)
	case isAmong(first, " hash check verify validate change reset ") && last == "password":
		own = label{name, likely}
	case b.position > 0 || !isAmong(first, " set with ") && labelOf(first).level == unnamed && !isAmong(first, secretKinds):
		own = label{} // Only a setter takes what it is named after: setPassword("x"), but not getPassword("db").
	}
	return surer(surer(b.outer.lowered(), key), own)
}

// bind gives the value after "=" or ":" its label.
func (w *walker) bind(i int, b *bracket) {
	t := w.tokens[i]
	if t.text == "=" && b.isAnnotated {
		b.bound, b.isAnnotated = surer(b.bound, labelOf(b.subject)), false
		return
	}
	name := b.subject
	if w.at(i-2).is("-") && w.at(i-3).kind == word {
		name = w.at(i-3).text + "-" + w.at(i-1).text // An attribute such as api-key.
	}
	l := labelOf(name)
	if words := stems(w.at(i - 1).text); l.level == unnamed && anyAmong(words, " default fallback ") {
		l = surer(b.outer, b.key)
	} else if isAmong(w.at(i-1).text, " value ") && l.level == unnamed {
		l = surer(b.outer.lowered(), b.key)
	} else if l.level == unnamed && !isAmong(name, aboutWords) {
		l = b.outer.lowered()
	}
	b.element = element{subject: name, bound: l, isBound: true, isAnnotated: t.text != "=" && t.text != ":="}
	first := i - 1
	for w.at(first-1).is(",") && w.at(first-2).kind == word && !w.at(first).startsLine {
		first -= 2
	}
	isList := w.at(i+2).is(",") || w.at(i+1).kind != literal
	if first < i-1 && !b.isAnnotated && isList && (w.at(first).startsLine || w.at(first-1).is("var", "const")) && b.callee == "" {
		b.bound, b.targets = labelOf(w.at(first).text), nil
		for target := first + 2; target < i; target += 2 {
			b.targets = append(b.targets, labelOf(w.at(target).text))
		}
	}
}

// open starts a call, a subscript, a list or a block.
func (w *walker) open(i int, b *bracket) {
	t, previous := w.tokens[i], w.at(i-1)
	var inner bracket
	isAfterValue := !t.startsLine && (previous.kind == word && !previous.is("or", "else", "return", "const", "var") || previous.is(")", "]", "?."))
	if isApart := previous.is("in", "if") || isAfterValue && t.text == "[" || t.text == "{" && previous.is(")"); !isApart {
		inner.outer = b.current()
	}
	switch {
	case isAfterValue && t.text == "(" && len(previous.text)+len(w.at(i-3).text) < 200:
		inner.callee = previous.text
		if w.at(i - 2).is(".") {
			inner.callee = w.at(i-3).text + "." + previous.text
			if isAmong(previous.text, " equals orelse default ") {
				inner.outer = surer(inner.outer, labelOf(b.subject))
			}
		}
	case b.bound.level == likely && t.text != "{" && previous.is("=", ":"):
		inner.callee = b.bound.name // auth=("user", "password") is read as a call.
	case t.text == "[":
		inner.outer = inner.outer.lowered() // Such a list often holds the names of secrets.
	}
	w.brackets = append(w.brackets, inner)
}

// close ends the innermost brackets. A fragment may close some that it never opened.
func (w *walker) close(i int, b *bracket) {
	if len(w.brackets) == 1 {
		return
	}
	w.brackets = w.brackets[:len(w.brackets)-1]
	// What config["password"] and Optional.ofNullable(password) speak of is the password.
	isLookUp := w.at(i-1).kind == literal && b.position == 0 && !w.at(i).is("}")
	if isLookUp || b.callee == "Optional.ofNullable" {
		w.brackets[len(w.brackets)-1].subject = b.subject
	}
}

// getter returns the label of what is returned at once by a function such as getPassword().
func (w *walker) getter(i int) label {
	const reach = 8
	for at := i - 1; at > max(i-reach, 0); at-- {
		if w.at(at).is("(") && (w.at(at+1).is(")") || w.at(at+1).is("self")) {
			return labelOf(w.at(at - 1).text).lowered()
		}
	}
	return label{}
}
