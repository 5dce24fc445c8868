package java

import (
	"html"
	"slices"
	"strings"

	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

func isAnnotation(n syntax.Node) bool {
	return n.Kind() == "annotation" || n.Kind() == "marker_annotation"
}

// signature returns the node's text up to end, without comments and without the
// declaration's annotations, except for the one that warns its users off.
func signature(n syntax.Node, end int) string {
	modifiersEnd := n.OfKind("modifiers").End()
	header := n.Header(end, func(part syntax.Node) bool {
		return isComment(part) || part.Start() < modifiersEnd && isAnnotation(part) && part.Text() != "@Deprecated"
	})
	return lang.OneLine(strings.TrimSuffix(header, ";"))
}

func isJavadoc(comment syntax.Node) bool {
	return strings.HasPrefix(comment.Text(), "/**") && comment.Text() != "/**/"
}

// documentation returns a declaration's Javadoc, or else the comments that stand
// right above it, and the line on which the two start.
func documentation(d declaration) (doc string, start int32) {
	start = d.node.Line()
	for _, comment := range slices.Backward(d.comments) {
		if isJavadoc(comment) {
			return plainText(commentText(comment)), comment.Line()
		}
	}
	first := len(d.comments)
	for first > 0 && d.comments[first-1].EndLine() >= start-1 {
		first--
		start = d.comments[first].Line()
	}
	var lines []string
	for _, comment := range d.comments[first:] {
		lines = append(lines, commentText(comment))
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), start
}

func commentText(comment syntax.Node) string {
	if comment.Kind() == "line_comment" {
		return strings.TrimSpace(strings.TrimLeft(comment.Text(), "/"))
	}
	var text strings.Builder
	text.Grow(len(comment.Text()))
	for line := range strings.Lines(strings.TrimSuffix(comment.Text()[2:], "*/")) {
		text.WriteString(strings.TrimPrefix(strings.TrimLeft(strings.TrimLeft(line, " \t"), "*"), " "))
	}
	return strings.TrimSpace(text.String())
}

// plainText replaces Javadoc's inline tags by their content and drops its HTML.
func plainText(doc string) string {
	var text strings.Builder
	text.Grow(len(doc))
	for {
		i := strings.IndexAny(doc, "{<")
		if i < 0 {
			return strings.TrimSpace(html.UnescapeString(text.String() + doc))
		}
		text.WriteString(doc[:i])
		doc = doc[i:]
		if strings.HasPrefix(doc, "{@") {
			var content string
			content, doc = inlineTag(doc)
			text.WriteString(content)
		} else if length := htmlTagLength(doc); length > 0 {
			doc = doc[length:]
		} else {
			text.WriteByte(doc[0])
			doc = doc[1:]
		}
	}
}

// inlineTag splits text that starts with a tag such as {@code x} into what the
// tag shows and what follows it.
func inlineTag(text string) (content, rest string) {
	end := lang.Closing(text, 0, '}')
	tag, rest := text[2:end], text[min(end+1, len(text)):]
	space := strings.IndexAny(tag, " \t\n")
	if space < 0 {
		return "", rest
	}
	content = strings.TrimSpace(tag[space:])
	if tag[:space] != "code" && tag[:space] != "literal" {
		content = strings.ReplaceAll(strings.TrimPrefix(content, "#"), "#", ".")
	}
	return content, rest
}

// htmlTagLength returns the length of the tag that text starts with, or 0. Only
// tags in lower case count, so that the T of "@param <T>" stays.
func htmlTagLength(text string) int {
	const longestTag = 300
	name := strings.TrimPrefix(text[1:], "/")
	if text[0] != '<' || name == "" || name[0] < 'a' || name[0] > 'z' {
		return 0
	}
	return strings.IndexByte(text[:min(len(text), longestTag)], '>') + 1
}
