package generate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"featlens/internal/code"
	"featlens/internal/edit"
)

// These bound how often one reply is parsed.
const (
	maxBlocks     = 20
	maxCandidates = 6
)

// candidates returns the readings of a reply that may be the draft's code, likeliest first.
// Only a language can tell code from prose, so the first that makes a function is the answer.
func candidates(reply string, draft edit.Draft, name string) (found []string) {
	reply = WithoutReasoning(Normalised(reply))
	add := func(readings ...string) {
		for _, code := range readings {
			if strings.TrimSpace(code) != "" && !slices.Contains(found, code) && len(found) < maxCandidates {
				found = append(found, code)
			}
		}
	}
	blocks, before := fencedBlocks(reply, false)
	if len(blocks) == 0 {
		if span := strings.TrimSpace(reply); strings.Count(span, "`") == 2 && span[0] == '`' && span[len(span)-1] == '`' {
			reply = span[1 : len(span)-1]
		}
		add(reply, withoutProse(reply))
		// An indented fence is in a list, or else in the documentation of bare code.
		blocks, _ = fencedBlocks(reply, true)
	}
	functions, sound, support, others := sortBlocks(blocks, draft, name)
	// Together, the blocks give the function its helpers and imports, and let the editor tell
	// a correction from a namesake in another class.
	if len(sound) > 1 {
		add(draft.Join(sound...))
	}
	for _, b := range slices.Backward(functions) {
		add(b.code, b.toLastFence)
	}
	if len(functions) > 0 {
		return found
	}
	// A block that names the function is most likely an example of its use.
	isExample := func(b block) bool { return edit.Words(b.code)[name] }
	if slices.ContainsFunc(others, func(b block) bool { return !isExample(b) }) {
		others = slices.DeleteFunc(others, isExample)
	}
	if i := slices.IndexFunc(others, block.isCorrection); i > 0 {
		others = others[i:]
	}
	for _, b := range others {
		if len(support) > 0 {
			add(draft.Join(append(support, b.code)...))
		}
		add(b.code, b.toLastFence)
	}
	// A model that thinks the fence is open already only closes it.
	add(withoutProse(before))
	return found
}

// sortBlocks returns the blocks that hold the function, the code of all that are sound definitions or
// imports, the code of those that are only imports, and all that aren't.
func sortBlocks(blocks []block, draft edit.Draft, name string) (functions []block, sound, imports []string, others []block) {
	blocks = slices.DeleteFunc(blocks[:min(len(blocks), maxBlocks)], func(b block) bool { return b.word == "diff" || b.word == "patch" })
	for _, isAside := range []func(block) bool{block.isOutput, block.isWarning} {
		if kept := slices.DeleteFunc(slices.Clone(blocks), isAside); len(kept) > 0 {
			blocks = kept
		}
	}
	for _, b := range blocks {
		draft.Code = b.code
		isSound, defines := draft.Supports()
		// An edit may rename the function, and a new callback's name is no word.
		mayDefine := edit.Words(b.code)[name] || draft.Change != "" || draft.Target == nil && code.IsLabel(name)
		if mayDefine && draft.Defines() {
			functions = append(functions, b)
		}
		if isSound {
			sound = append(sound, b.code)
		}
		if isSound && !defines {
			imports = append(imports, b.code)
		} else {
			others = append(others, b)
		}
	}
	if name != "" && len(functions) == 0 {
		sound = nil
	}
	return functions, sound, imports, others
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
	// lead is the last line of prose above it, in lower case.
	lead string
	// toLastFence is the content if the fence that seemed to close it is part of
	// a string in the code.
	toLastFence string
}

func (b block) isOutput() bool {
	return slices.Contains(strings.Fields("bash sh shell console text txt plaintext output json yaml toml xml"), b.word)
}

func (b block) leadHas(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(b.lead, word) })
}

func (b block) isCorrection() bool {
	return b.leadHas("correct", "fix", "better", "revised", "updated", "sorry", "oops", "actually") && !b.leadHas("incorrect")
}

// isWarning reports whether the block shows what not to write.
func (b block) isWarning() bool {
	warns := b.leadHas("avoid this", "mistake", "don't do", "do not do", "don't write", "do not write", "is wrong:", "incorrect")
	return warns && !b.isCorrection()
}

// fencedBlocks returns the blocks, the last of which may be unclosed, and what
// stands before the first fence.
func fencedBlocks(reply string, anyIndent bool) (blocks []block, before string) {
	var open *block
	fence, lead, depth, start, at := "", "", 0, 0, 0
	for line := range strings.Lines(reply) {
		content := strings.TrimSpace(line)
		indent := len(strings.ReplaceAll(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t", "    "))
		if open == nil {
			if marker, word := openingFence(content); marker != "" && (indent < 4 || anyIndent) {
				if fence == "" {
					before = reply[:at]
				}
				open, fence, depth, start = &block{word: word, lead: strings.ToLower(lead)}, marker, indent, at+len(line)
			}
			if lead = cmp.Or(content, lead); open != nil {
				lead = ""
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
