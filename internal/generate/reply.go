package generate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Candidate is one reading of a reply.
type Candidate struct {
	Code string
	// WithRest is Code among the reply's other blocks, which may hold its imports
	// and helpers. It is empty if there are none.
	WithRest string
}

// maxCandidates bounds how often one reply is parsed.
const maxCandidates = 6

// Candidates returns the parts of a reply that may be the code of the function
// called name, likeliest first. name is empty if the model chooses it. Only a
// language can tell code from prose, so the first that parses is the answer.
func Candidates(reply, name string) []Candidate {
	reply = WithoutReasoning(Normalised(reply))
	blocks, before := fencedBlocks(reply, false)
	var found []Candidate
	add := func(code, withRest string) {
		if strings.TrimSpace(code) != "" && !slices.ContainsFunc(found, func(c Candidate) bool { return c.Code == code }) {
			found = append(found, Candidate{code, withRest})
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
	defines := func(b block) bool { return b.defines(name) }
	if !slices.ContainsFunc(blocks, defines) {
		for _, b := range blocks {
			add(b.code, "")
			add(b.toLastFence, "")
		}
		// A model that thinks the fence is open already only closes it.
		add(withoutProse(before), "")
	}
	// A function that comes twice was first quoted from the task, or got wrong.
	for i, b := range slices.Backward(blocks[:min(len(blocks), 100)]) {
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

// CandidatesOfCode is Candidates for text that is most likely code as it stands.
// A fence before any code says otherwise, though JavaScript would parse it as a string.
func CandidatesOfCode(written, name string) []Candidate {
	whole, parts := Candidate{Code: Normalised(written)}, Candidates(written, name)
	blocks, before := fencedBlocks(whole.Code, false)
	if len(parts) == 0 || len(blocks) > 0 && strings.TrimSpace(withoutProse(before)) == "" {
		return parts
	}
	return slices.Insert(parts, 0, whole)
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
	// toLastFence is the content if the fence that seemed to close it is part of
	// a string in the code.
	toLastFence string
}

func (b block) isOutput() bool {
	return slices.Contains([]string{"bash", "sh", "shell", "console", "text", "txt", "plaintext", "output", "json", "yaml", "toml", "xml"}, b.word)
}

// defines reports whether a line looks like the header of the named function in
// any language: the name, then a bracket, on a line that opens something.
func (b block) defines(name string) bool {
	if name == "" {
		return false
	}
	for line := range strings.Lines(b.code) {
		line = strings.TrimSpace(line)
		before, after, found := strings.Cut(" "+line, " "+name)
		words := append(strings.Fields(before), "")
		if after = strings.TrimLeft(after, " "); !found || after == "" || !strings.ContainsAny(after[:1], "(<[=") || strings.ContainsAny(before, "=#\"'") {
			continue
		}
		isUse := slices.Contains([]string{"if", "elif", "for", "while", "with", "return", "assert", "await", "//", "}"}, words[0])
		opens := strings.ContainsAny(line[len(line)-1:], ":{") || strings.Contains(after, "=>")
		if !isUse && (opens || words[0] != "" && after[0] != '=') {
			return true
		}
	}
	return false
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
