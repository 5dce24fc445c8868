package text

import "strings"

// findLabelled finds the values in a part of the source that their labels give away.
func (f *finder) findLabelled(part span, nesting int) {
	if part.start >= f.limit {
		return
	} else if nesting > inCode {
		// Only a literal has a label in prose, and most prose has none.
		if f.findUnquoted(part); !strings.ContainsAny(f.source[part.start:part.end], `"'`) {
			return
		}
	}
	w := walker{tokens: f.tokenize(part, nesting), brackets: []bracket{{}}}
	// What follows the last literal or long number changes nothing.
	walked := w.tokens
	for len(walked) > 0 && !f.mayHide(walked[len(walked)-1]) {
		walked = walked[:len(walked)-1]
	}
	for i, t := range walked {
		l := w.step(i)
		if !f.mayHide(t) {
			continue
		}
		// Only what follows the scheme is hidden in Authorization: "Bearer x". Elsewhere, "Token expired" is a message.
		scheme, rest, _ := strings.Cut(t.text, " ")
		if l.level >= likely && isAmong(scheme, schemes) && rest != "" && isWords(rest, "+/=-_.:") {
			t.start, t.text, l.level = t.end-len(rest), rest, likely
			if strings.HasSuffix(strings.ToLower(l.name), "authorization") {
				l.level = certain
			}
		}
		if isNumber := l.level > unnamed && nesting == inCode; (t.kind == literal || isNumber) && l.hides(t.text) {
			f.found = append(f.found, t.span)
		} else if t.kind == literal && nesting < deepest && len(t.text) > len("pw=x") {
			f.findLabelled(t.span, nesting+1)
		}
	}
}

func (f *finder) mayHide(t token) bool {
	return t.start < f.limit && (t.kind == literal || t.kind == word && t.text[0] <= '9' && len(t.text) >= shortestNumber)
}

// shortestNumber is the length of a PIN.
const shortestNumber = 4

// walker follows the assignments, maps and calls in tokens, to tell which label each value has.
type walker struct {
	tokens   []token
	brackets []bracket
	// function is the name of the last function that was declared, whose result may be a secret.
	function string
}

// bracket is the state within a pair of brackets, or of the whole text.
type bracket struct {
	// callee is a call's name with its receiver, such as jwt.sign, and words are the stems of the name alone.
	callee string
	words  []string
	// outer is the label of the value that the brackets are part of.
	outer label
	// key is a literal's text that may name the value after it: getenv("DB_PASSWORD", "x").
	key label
	// targets are the names that are left of user, password = "a", "b".
	targets []label
	// position counts the commas so far.
	position int
	// annotationDepth counts the open brackets from an annotation's first on, and is 0 outside one.
	annotationDepth int
	element
}

// element is the state within one statement, argument or entry.
type element struct {
	// subject is the latest name in the element, and bound is the label of the name that the current value is assigned to.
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

// An argument with one of these in its name is the value of what it is part of.
const defaultWords = " default fallback "

// transparentWords leave the subject as it is: var password string, password.equals("x").
const transparentWords = " string str byte bytes value equals orelse orelseget unwrap_or unwrap_or_else _ default tochararray getbytes "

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
		b.subject, b.isConditional = t.text, true
	case "=>", "->", "function", "func", "lambda":
		// A function's body is no value of its name, unless it is only a literal: orElseGet(() -> "x").
		if b.isConditional = t.text == "lambda"; w.at(i+1).kind != literal && !w.at(i+1).is(":") {
			b.bound, b.isBound, b.isAnnotated = label{}, true, false
		}
	case "return":
		b.element = element{bound: labelOf(w.function).lowered(), isBound: true}
	case "=", ":=":
		w.bind(i, b)
	case ":", "?:":
		if !b.isConditional && !previous.is(")") {
			w.bind(i, b)
		}
	case ",":
		// A literal or a constant may name the next value: put(Context.SECURITY_CREDENTIALS, "x").
		if !b.isBound {
			if b.key = (label{}); previous.kind == literal || previous.text == strings.ToUpper(previous.text) {
				b.key = labelOf(previous.text)
			}
		}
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
	case "or": // It leaves the subject as it is, as "||" does.
	default:
		if isNumber := t.kind == word && t.text[0] <= '9'; isNumber {
			isPIN := b.bound.level == likely && strings.HasSuffix(strings.ToLower(b.bound.name), "pin")
			if len(t.text) >= shortestNumber && previous.is("=", ":=", ":") && (b.bound.level == certain || isPIN) {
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
	case next.is(":") && !b.isConditional, next.is("|", "in"), previous.is("|") && !w.at(i-2).is("_"):
		l = label{} // A map's key, or one of a type's values.
	case previous.is(":") && b.isAnnotated && isCapitalisedWord(t.text):
		l = label{} // A form's label in some language: password: "Wachtwoord".
	case b.position > 0 && !b.isBound && w.isPasswordArgument(i, b):
		l = label{"password", certain}
	case w.at(i-2).is("ctx", "req", "request", "null") && previous.is(","):
		l = l.lowered() // signIn(ctx, "email") takes no user and password.
	case previous.is(fallbacks...):
		l = surer(l, labelOf(b.subject))
	case strings.HasSuffix(b.callee, ".get") && b.key.level < certain && !b.isBound && labelOf(t.text).level > unnamed:
		l = l.lowered() // The name in password = config.get("db", "root_password").
	}
	if isAmong(b.subject, " name key env envconfig ") {
		b.key = labelOf(t.text) // {name: "DB_PASSWORD", value: "x"}
	}
	b.subject = t.text
	return l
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
	// serde's default is the name of a function.
	if l.level == unnamed && b.annotationDepth > 0 && b.callee != "serde" && anyAmong(stems(w.at(i-1).text), defaultWords) {
		l = w.annotated(i, b.annotationDepth)
	}
	// An entry or an argument with no telling name of its own takes after what it is part of.
	if l.level == unnamed && (b.outer.level > unnamed || b.key.level > unnamed) {
		switch words := stems(w.at(i - 1).text); {
		case anyAmong(words, defaultWords):
			l = surer(b.outer, b.key)
		case isAmong(w.at(i-1).text, " value "):
			l = surer(b.outer.lowered(), b.key)
		case !anyAmong(words, aboutWords):
			l = b.outer.lowered()
		}
	}
	b.element = element{subject: name, bound: l, isBound: true, isAnnotated: t.text != "=" && t.text != ":="}
	if !b.isAnnotated && b.callee == "" {
		w.bindSeveral(i, b)
	}
}

// bindSeveral pairs the names in user, password = "a", "b" with their values. In let a, password = "x", there is only one.
func (w *walker) bindSeveral(i int, b *bracket) {
	first := i - 1
	for w.at(first-1).is(",") && w.at(first-2).kind == word && !w.at(first).startsLine {
		first -= 2
	}
	isList := w.at(i+2).is(",") || w.at(i+1).kind != literal
	if first < i-1 && isList && (w.at(first).startsLine || w.at(first-1).is("var", "const")) {
		b.bound, b.targets = labelOf(w.at(first).text), nil
		for target := first + 2; target < i; target += 2 {
			b.targets = append(b.targets, labelOf(w.at(target).text))
		}
	}
}

// open starts a call, a subscript, a list or a block.
func (w *walker) open(i int, b *bracket) {
	t := w.tokens[i]
	var inner bracket
	if b.annotationDepth > 0 || w.opensAnnotation(i) {
		inner.annotationDepth = b.annotationDepth + 1
	}
	if t.text == "(" && w.at(i-1).is(">") && w.at(i-3).is("<") {
		i -= 3 // get<string>(…)
	}
	previous := w.at(i - 1)
	isName := previous.kind == word && !previous.is("or", "else", "return", "const", "var")
	isAfterValue := !t.startsLine && (isName || previous.is(")", "]", "?."))
	// A condition, a subscript and a block are no part of the value.
	if isApart := previous.is("in", "if") || isAfterValue && t.text == "[" || t.text == "{" && previous.is(")"); !isApart {
		inner.outer = b.current()
	}
	switch {
	case isAfterValue && t.text == "(" && len(previous.text)+len(w.at(i-3).text) < 200: // The callee is read for each argument.
		inner.callee, inner.words = previous.text, stems(previous.text)
		if w.at(i - 2).is(".") {
			inner.callee = w.at(i-3).text + "." + previous.text
			if isAmong(previous.text, " equals orelse orelseget unwrap_or unwrap_or_else default ") {
				inner.callee, inner.outer = "", surer(inner.outer, labelOf(b.subject))
			}
		} else if before := w.at(i - 2); before.is(")") || before.kind == word && !before.is("new", "return", "await", "if") {
			w.function = previous.text
		}
	case b.bound.level == likely && t.text != "{" && previous.is("=", ":"):
		inner.callee = b.bound.name // auth=("user", "password") is read as a call.
	case t.text == "[":
		inner.outer = inner.outer.lowered() // Such a list often holds the names of secrets.
	}
	if inner.annotationDepth > 0 && anyAmong(inner.words, defaultWords) {
		inner.outer = surer(inner.outer, w.annotated(i+1, inner.annotationDepth)) // @DefaultValue("x") String password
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
