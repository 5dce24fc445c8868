package generate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"featlens/internal/edit"
)

// candidate is one reading of a reply.
type candidate struct {
	code string
	// withRest is code among the reply's other blocks, which may hold its imports
	// and helpers. It is empty if there are none.
	withRest string
}

// These bound how often one reply is parsed.
const (
	maxBlocks     = 20
	maxCandidates = 6
)

// candidates returns the parts of a reply that may be the code of the function
// called name, likeliest first. name is empty if the model chooses it. Only a
// language can tell code from prose, so the first that parses is the answer.
func candidates(reply, name string, definesFunction func(code string) bool) []candidate {
	reply = WithoutReasoning(Normalised(reply))
	blocks, before := fencedBlocks(reply, false)
	var found []candidate
	add := func(code, withRest string) {
		if strings.TrimSpace(code) != "" && !slices.ContainsFunc(found, func(c candidate) bool { return c.code == code }) {
			found = append(found, candidate{code, withRest})
		}
	}
	if len(blocks) == 0 {
		if span := strings.TrimSpace(reply); strings.Count(span, "`") == 2 && span[0] == '`' && span[len(span)-1] == '`' {
			reply = span[1 : len(span)-1]
		}
		add(reply, "")
		add(withoutProse(reply), "")
		// An indented fence is in a list, or else in the documentation of bare code.
		blocks, _ = fencedBlocks(reply, true)
	}
	if code := slices.DeleteFunc(slices.Clone(blocks), block.isOutput); len(code) > 0 {
		blocks = code
	}
	blocks = blocks[:min(len(blocks), maxBlocks)]
	for i, b := range blocks {
		blocks[i].defines = edit.Words(b.code)[name] && definesFunction(b.code)
	}
	defines := func(b block) bool { return b.defines }
	if !slices.ContainsFunc(blocks, defines) {
		for _, b := range blocks {
			add(b.code, "")
			// What follows a block that names the function is an example of its use.
			if add(b.toLastFence, ""); edit.Words(b.code)[name] {
				break
			}
		}
		// A model that thinks the fence is open already only closes it.
		add(withoutProse(before), "")
	}
	// A function that comes twice was first quoted from the task, or got wrong.
	for i, b := range slices.Backward(blocks) {
		if !defines(b) {
			continue
		}
		var parts []string
		for j, other := range blocks {
			if j == i || !defines(other) {
				parts = append(parts, other.code)
			}
		}
		if len(parts) == 1 {
			parts = nil
		}
		add(b.code, strings.Join(parts, "\n"))
		add(b.toLastFence, "")
		if len(found) >= maxCandidates {
			break
		}
	}
	return found[:min(len(found), maxCandidates)]
}

// Normalised returns text from outside as the languages expect it.
func Normalised(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(strings.TrimPrefix(strings.ToValidUTF8(text, "\uFFFD"), "\uFEFF"))
}

// WithoutReasoning drops the thinking that opens a reply. Some servers put the
// opening tag in the prompt, so a closing tag on a line of its own is enough.
func WithoutReasoning(reply string) string {
	for _, tag := range []string{"think", "thinking", "reasoning"} {
		closing := "</" + tag + ">"
		if strings.HasPrefix(strings.TrimSpace(reply), "<"+tag+">") {
			_, answer, _ := strings.Cut(reply, closing)
			return answer
		}
		if thought, answer, found := strings.Cut("\n"+reply, "\n"+closing+"\n"); found && !strings.Contains(thought, "<"+tag+">") {
			return answer
		}
	}
	return reply
}

// block is the content of a Markdown fence.
type block struct {
	word, code string
	// defines is set if the function's header is in it.
	defines bool
	// toLastFence is the content if the fence that seemed to close it is part of
	// a string in the code.
	toLastFence string
}

func (b block) isOutput() bool {
	return slices.Contains([]string{"bash", "sh", "shell", "console", "text", "txt", "plaintext", "output", "json", "yaml", "toml", "xml"}, b.word)
}

// fencedBlocks returns the blocks, the last of which may be unclosed, and what
// stands before the first fence.
func fencedBlocks(reply string, anyIndent bool) (blocks []block, before string) {
	var open *block
	fence, depth, start, at := "", 0, 0, 0
	for line := range strings.Lines(reply) {
		content := strings.TrimSpace(line)
		indent := len(strings.ReplaceAll(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t", "    "))
		if open == nil {
			if marker, word := openingFence(content); marker != "" && (indent < 4 || anyIndent) {
				if fence == "" {
					before = reply[:at]
				}
				open, fence, depth, start = &block{word: word}, marker, indent, at+len(line)
			}
		} else if code := strings.TrimRight(content, fence[:1]); len(content)-len(code) >= len(fence) && closes(code, fence, indent-depth) {
			open.code = strings.TrimRight(reply[start:at+strings.LastIndex(line, content[len(code):])], " \t")
			if last := strings.LastIndex(reply, "\n"+fence); last > at && len(blocks) == 0 {
				open.toLastFence = reply[start : last+1]
			}
			blocks, open = append(blocks, *open), nil
		}
		at += len(line)
	}
	if open != nil {
		open.code = reply[start:]
		blocks = append(blocks, *open)
	}
	return blocks, before
}

// closes judges a line that ends with the fence, by the code before it.
func closes(code, fence string, indent int) bool {
	if code == "" {
		return indent < 4
	}
	last, _ := utf8.DecodeLastRuneInString(code)
	return fence[0] == '`' && !strings.Contains(code, "`") && !unicode.IsSpace(last)
}

// openingFence allows for a fence at the end of the sentence that announces it.
func openingFence(line string) (fence, word string) {
	if _, rest, found := strings.Cut(line, ": ```"); found && isProse(line[:len(line)-len(rest)-4]) {
		line = "```" + rest
	}
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, mark)
		if len(line)-len(rest) >= 3 && !strings.Contains(rest, mark) {
			return line[:len(line)-len(rest)], strings.ToLower(append(strings.Fields(rest), "")[0])
		}
	}
	return "", ""
}

// withoutProse drops the sentences before bare code, and all from the first
// sentence after it.
func withoutProse(reply string) string {
	var code strings.Builder
	for line := range strings.Lines(reply) {
		isItem := code.Len() == 0 && strings.HasPrefix(strings.TrimLeft(line, "-*.)0123456789"), " ") && line[0] != ' '
		switch prose := isProse(strings.TrimRight(line, " \n")) || isItem; {
		case prose && code.Len() > 0:
			return code.String()
		case !prose && (code.Len() > 0 || strings.TrimSpace(line) != ""):
			code.WriteString(line)
		}
	}
	return code.String()
}

// isProse holds for a line at the margin that starts and ends like a sentence.
func isProse(line string) bool {
	line = strings.Trim(line, "*")
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsUpper(first) && strings.ContainsAny(line[len(line)-1:], ".:!?")
}
