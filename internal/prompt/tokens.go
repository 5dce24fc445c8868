package prompt

import (
	"strings"

	"featlens/internal/text"
	"featlens/internal/text/cl100k"
)

// Tokens counts text in cl100k_base tokens.
func Tokens(s string) int { return cl100k.Count(s) }

// Fit cuts text to at most budget tokens, with an ellipsis if it is cut.
func Fit(s string, budget int) string {
	// Few tokens are this long, and counting a huge text is slow.
	s = text.Clip(s, max(16*budget, 0))
	for tokens := Tokens(s); tokens > budget; tokens = Tokens(s) {
		limit := min(len(s)*budget/tokens, len(s)-2*len("…"))
		if limit <= 0 {
			return ""
		}
		s = text.Clip(s, limit)
	}
	return s
}

// Safe makes the repository's text fit to show: secrets are hidden, and control
// characters are spelled out.
func Safe(s string) string { return text.Printable(text.HideSecrets(s)) }

// maxLineBytes cuts a line that holds data, such as an embedded image.
const maxLineBytes = 300

// SafeSource is Safe for lines of code, which also lose trailing space and excess length.
func SafeSource(source string) string {
	lines := strings.Split(Safe(source), "\n")
	for i, line := range lines {
		lines[i] = text.Clip(strings.TrimRight(line, " \t"), maxLineBytes)
	}
	return strings.Join(lines, "\n")
}

// Fenced returns a Markdown code block that nothing in the content can close.
func Fenced(word, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	return fence + word + "\n" + strings.TrimRight(content, "\n") + "\n" + fence + "\n"
}

// Line keeps text on one line of Markdown, so that it can start no block.
func Line(content string) string { return strings.ReplaceAll(text.Printable(content), "\n", `\n`) }

// Inline returns a Markdown code span that nothing in the content can close.
func Inline(content string) string {
	content = Line(content)
	quote := "`"
	for strings.Contains(content, quote) {
		quote += "`"
	}
	if quote != "`" {
		content = " " + content + " "
	}
	return quote + content + quote
}
