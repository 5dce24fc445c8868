package feature

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"featlens/internal/code"
	"featlens/internal/text"
)

// ID identifies a feature by the names and the text of its functions, so it is
// the same in any checkout and changes when any of them does.
func ID(members []*code.Entity) string {
	parts := make([]string, len(members))
	for i, e := range members {
		parts[i] = fmt.Sprintf("%s %x\n", e.LocalName(), e.Digest)
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "")))
	return fmt.Sprintf("%x", sum[:8])
}

// LightDescription says what an entity is, without a model.
func LightDescription(e *code.Entity) string {
	description := text.Phrase(e.Name)
	if scope := scopeOf(e); e.Kind != code.Module {
		description = text.Phrase(scope) + ": " + description
	}
	if len(e.Params) > 0 {
		names := make([]string, len(e.Params))
		for i, param := range e.Params {
			names[i] = text.Phrase(param.Name)
		}
		description += " (" + strings.Join(names, ", ") + ")"
	}
	return strings.TrimSpace(description + ". " + summary(e))
}

func summary(e *code.Entity) string {
	if sentence := text.Summary(e.Doc); !strings.HasPrefix(sentence, ":") && !strings.HasPrefix(sentence, "@") {
		return sentence
	}
	return ""
}

// scopeOf names the class of a method, or else the module.
func scopeOf(e *code.Entity) string {
	if e.Receiver != "" {
		return e.Receiver
	}
	return e.File.Entities[e.Parent].Name
}

// Describe writes a feature's description without a model: where it is, what
// its functions are called, and what the most typical one says of itself.
func Describe(members []*code.Entity) string {
	const maxPhrases, maxScopes = 3, 2
	var scopes, phrases []string
	sentence := ""
	// Constructors and operators say little about what a feature is for.
	telling := slices.DeleteFunc(slices.Clone(members), func(e *code.Entity) bool { return e.Is(code.Implicit | code.Constructor) })
	if len(telling) == 0 {
		telling = members
	}
	for _, e := range telling {
		if scope := scopeOf(e); !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
		if phrase := text.Phrase(e.Name); phrase != "" && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
		if sentence == "" {
			sentence = summary(e)
		}
	}
	if len(scopes) > maxScopes {
		scopes = append(scopes[:maxScopes], "others")
	}
	description := fmt.Sprintf("%s, in %s.", joined(phrases[:min(len(phrases), maxPhrases)]), joined(scopes))
	return strings.TrimSpace(capitalised(description) + " " + capitalised(sentence))
}

func joined(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}
