package history

import (
	"regexp"
	"strings"
	"sync"

	"featlens/internal/text"
)

// These are in bytes, but for maxTerms. The start of a message says the most.
const maxMessage, maxSubject, maxTerms = 4000, 100, 40

var (
	// A trailer, such as "Co-authored-by: …" or "Change-Id: …", says who and not what.
	trailer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:[a-z]+(-[a-z]+)+|author|cc|reviewers?): `) })
	address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<?[\w.+\[\]-]+@[A-Za-z][\w-]*(\.[\w-]+)+>?`) })
)

// Prose returns what a commit's message says of the change: no trailer, e-mail address or secret.
func Prose(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(strings.TrimSpace(strings.ToValidUTF8(message, "\uFFFD"))) {
		// A subject such as "web-ui: add a button" looks like a trailer.
		if kept.Len() > 0 && strings.Contains(line, ": ") && trailer().MatchString(strings.TrimSpace(line)) {
			continue
		}
		if kept.WriteString(line); kept.Len() > 2*maxMessage {
			break
		}
	}
	// A password in a URL looks like the start of an address, so secrets go first.
	prose := text.HideSecretsInMessage(kept.String())
	if strings.Contains(prose, "@") {
		prose = address().ReplaceAllString(prose, "")
	}
	return text.Clip(strings.TrimSpace(prose), maxMessage)
}

// describe sets the commit's subject and terms.
func (c *Commit) describe(message string, analyzer *text.Analyzer) {
	prose := strings.ReplaceAll(Prose(message), "\r", "")
	subject, _, _ := strings.Cut(prose, "\n")
	c.Subject = text.Clip(subject, maxSubject)
	terms := analyzer.Distinct(strings.ReplaceAll(prose, text.Hidden, ""))
	for _, term := range terms[:min(len(terms), maxTerms)] {
		c.Terms = c.Terms.with(term)
	}
	c.SubjectTerms = min(len(analyzer.Distinct(strings.ReplaceAll(subject, text.Hidden, ""))), maxTerms)
}
