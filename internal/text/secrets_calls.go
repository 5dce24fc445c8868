package text

import (
	"slices"
	"strings"
)

// Lists of words, for isAmong.
const (
	// A call with one of these in its name may take a password at any position but the first.
	loginWords = " pool connect connection dial dialer login auth authenticate bind credential user encrypt decrypt client datasource "
	// A call whose name ends in one of these returns its argument in another form.
	wrapperWords = " string str byte from of or else default encode decode atob btoa equal "
	// A call whose name ends in one of these takes a name and then its value or its default.
	accessorWords = " get getenv getattr set setenv put putenv add append env environ property default setdefault header" +
		" attribute config setting var string str or fallback value option param parameter item "
)

// secretArguments gives the position of the secret in well-known calls, by the end of the callee's name.
// An ending with a capital matches only as it is spelled: Go's hmac.New differs from Python's hmac.new.
var secretArguments = []struct {
	position int
	endings  []string
}{
	{2, []string{"plainauth", "getconnection", "sequelize"}},
	{1, []string{
		".auth", "_auth", "basicauth", "digestauth", "ntlmauth", "proxyauth", ".authenticate", ".login", ".signin",
		"passwordauthentication", "passwordauthenticationtoken", "passwordcredentials", "awscredentials", "plaincredentials",
		"staticcredentials", "credentialsprovider", "newstaticv4", "userpassword", "credentials.basic", "auth.basic",
		"credentials.create", "jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createhmac", "createcipheriv", "createdecipheriv",
		"hmac.New", "signwith", "keystore.load",
	}},
	{0, []string{
		"hmac.new", "hmac256", "hmac384", "hmac512", "hmacshakeyfor", "secretkeyspec", "signedstring", "fernet", "newcipher", "aes.new",
		"cookieparser", "cookiestore", "hashpw", "bcrypt.hash", "bcrypt.hashsync", "bearerauth",
	}},
}

// isPasswordArgument reports whether a literal looks like the password of a call that secretArguments lacks.
func (w *walker) isPasswordArgument(i int, b *bracket) bool {
	value := w.at(i).text
	return w.at(i+2).is("toCharArray") && !strings.Contains(value, `\`) || // Java's way to pass one
		w.at(i+1).is(")") && anyAmong(b.words, " email username ") && anyAmong(b.words, passwordWords) || // signInWithEmailAndPassword
		anyAmong(b.words, loginWords) && isComposed(value)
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
			} else if b.position < call.position && !strings.HasSuffix(callee, ".auth") { // redis.auth("x") has no user.
				return label{}
			}
			break
		}
	}
	name := b.callee[strings.LastIndexByte(b.callee, '.')+1:]
	var first, last string
	if len(b.words) > 0 {
		first, last = b.words[0], b.words[len(b.words)-1]
	}
	own := labelOf(name)
	isSetter := own.level > unnamed && (isAmong(first, " set with"+secretKinds+accountKinds) || labelOf(first).level > unnamed)
	switch {
	case b.position == 0 && isAmong(first, " get getenv query find select "), anyAmong(b.words, " choice random "):
		return label{} // What to look up, or an alphabet.
	case b.position > 0 && isAmong(last, accessorWords):
		if b.position == 1 {
			return surer(b.outer, b.key)
		}
		return surer(b.outer.lowered(), b.key)
	case isAmong(first, " default first coalesce "), isAmong(last, wrapperWords) && !anyAmong(stems(b.callee), " env flag config to "):
		return surer(surer(b.outer, key), own)
	case isAmong(first, " hash check verify validate change reset ") && last == "password":
		own = label{name, likely}
	case b.position > 0 || !isSetter:
		own = label{} // Only a setter takes what it is named after: setPassword("x"), but not getPassword("db").
	}
	return surer(surer(b.outer.lowered(), key), own)
}
