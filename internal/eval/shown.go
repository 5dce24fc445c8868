package eval

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/prompt"
	"featlens/internal/text"
)

// identifiers adds those of some code to a set. Strings and comments have none, but
// for the comments in which a prompt lists the members that it leaves out.
func identifiers(set map[string]bool, language *lang.Language, path, source string) {
	outline, kept := language.Outline(path, source), []byte(source)
	for _, span := range slices.Concat(outline.Comments, outline.Literals) {
		if !strings.HasPrefix(source[span.Start:], language.Marks.Comment+" "+prompt.Omission) {
			clear(kept[span.Start:span.End])
		}
	}
	for name := range text.Identifiers(string(kept)) {
		set[name] = true
	}
}

// codeBlocks returns the code in a prompt, which leaves out the requirement.
func codeBlocks(markdown string) (blocks []string) {
	fence, word := "", ""
	var block strings.Builder
	for line := range strings.Lines(markdown) {
		switch rest := strings.TrimLeft(line, "`"); {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence, word = line[:len(line)-len(rest)]+"\n", rest
			block.Reset()
		case line == fence && word != "text\n":
			blocks = append(blocks, block.String())
			fallthrough
		case line == fence:
			fence = ""
		default:
			block.WriteString(line)
		}
	}
	return blocks
}

// unshown returns the names of the dependencies that stand in a function's real body and not in the prompt's code.
func unshown(dependencies []Dependency, language *lang.Language, function *code.Entity, source []byte, markdown string) []string {
	shown, missing := map[string]bool{}, []string{}
	for _, block := range codeBlocks(markdown) {
		identifiers(shown, language, function.File.Path, block)
	}
	inBody := slices.Collect(text.Identifiers(string(source[function.Body.Start:function.Body.End])))
	for _, dependency := range dependencies {
		name := dependency.Name[strings.LastIndexAny(dependency.Name, "./ ")+1:]
		for word := range text.Identifiers(name) {
			if !shown[word] && slices.Contains(inBody, word) {
				missing = append(missing, dependency.Name)
			}
		}
	}
	return missing
}
