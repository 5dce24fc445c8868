package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Hidden stands where a secret was.
const Hidden = "<hidden>"

// HideSecrets replaces the passwords, tokens and private keys in code with Hidden, and keeps the
// number of lines. The code may be a fragment in any language. docs/secrets.md gives the rules.
func HideSecrets(code string) string { return hide(code, findSecrets(code, inCode)) }

// HideSecretsInProse does the same for documentation and logs, where a value needs no quotes. In
// code, password=pw1 passes a variable; in prose, it gives the password.
func HideSecretsInProse(prose string) string { return hide(prose, findSecrets(prose, inProse)) }

// HideSecretsInMessage is HideSecretsInProse for what people write freely, as in "set the password to hunter2". There
// any word may be a value, and goes by the surest of the few words before it.
func HideSecretsInMessage(message string) string {
	const reach, shortest = 3, 6
	found, at := findSecrets(message, inProse), 0
	var before []string
	for word := range strings.FieldsSeq(message) {
		at += strings.Index(message[at:], word)
		value := strings.Trim(word, "\"'`()[]<>,.;:")
		// A plain word can't be told from the sentence, and nor can an issue's number.
		if len(value) >= shortest && strings.ContainsFunc(value, unicode.IsLetter) && levelOf(value) >= mixed {
			nearest := label{}
			for _, name := range before[max(0, len(before)-reach):] {
				nearest = surer(nearest, labelOf(name))
			}
			if start := at + strings.Index(word, value); nearest.hides(value) {
				found = append(found, span{start, start + len(value)})
			}
		}
		before, at = append(before, value), at+len(word)
	}
	return hide(message, found)
}

// HideSecretsInOutput hides the secrets in what a program printed. These include the values of the
// environment's variables that are named like secrets, wherever they stand and whatever they look like.
func HideSecretsInOutput(output string, environment []string) string {
	const shortest = 4
	found := findSecrets(output, inProse)
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		secrets := findSecrets(value, inProse)
		if (labelOf(name).level >= faint || strings.HasSuffix(name, "HEADERS")) && !isPath(value) && !isAmong(value, commonValues) {
			secrets = append(secrets, span{0, len(value)})
		}
		for _, s := range secrets {
			secret := value[s.start:s.end]
			for at := 0; len(secret) >= shortest && strings.Contains(output[at:], secret); at += len(secret) {
				at += strings.Index(output[at:], secret)
				found = append(found, span{at, at + len(secret)})
			}
		}
	}
	return hide(output, found)
}

// span is a range of bytes.
type span struct{ start, end int }

// findSecrets returns the places of a text's secrets, in any order. They may overlap.
func findSecrets(source string, nesting int) []span {
	return findSecretsBefore(len(source), source, nesting)
}

// findSecretsBefore may leave out the secrets that start at the limit or later.
func findSecretsBefore(limit int, source string, nesting int) []span {
	f := finder{source: source, limit: limit, buffers: tokenBuffers.Get().(*[deepest + 1][]token)}
	defer tokenBuffers.Put(f.buffers)
	f.findShapes()
	f.findLabelled(span{0, len(source)}, nesting)
	return f.found
}

type finder struct {
	source string
	limit  int
	found  []span
	// buffers holds the tokens at each nesting. They take several times the memory of their text, so they are used again.
	buffers *[deepest + 1][]token
}

var tokenBuffers = sync.Pool{New: func() any { return new([deepest + 1][]token) }}

func hide(source string, secrets []span) string {
	if len(secrets) == 0 {
		return source
	}
	slices.SortFunc(secrets, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for i, secret := range secrets {
		if i == 0 || secret.start > copied {
			out.WriteString(source[copied:secret.start] + Hidden)
			copied = secret.start
		}
		end := max(copied, secret.end)
		out.WriteString(strings.Repeat("\n", strings.Count(source[copied:end], "\n")))
		copied = end
	}
	return out.String() + source[copied:]
}
