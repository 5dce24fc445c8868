package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/text"
)

// maxDetailLines keeps the requirement of a long function to a likely length.
const maxDetailLines = 25

// detailed writes the sort of requirement that someone gives who has thought the
// function through. A doc comment says what a function is for; such a
// requirement also walks through its steps, in words that partly end up in the
// code. So this is the doc, or the name, followed by a random share of the
// body's words, of comments, locals and dependencies alike.
func detailed(random *rand.Rand, g *graph.Graph, function *code.Entity, doc string, content []byte) string {
	opening := text.Phrase(function.Name) + "."
	if doc != "" {
		opening = text.FirstSentence(doc)
	}
	sentences := []string{opening}
	lines := strings.Split(string(content), "\n")[function.Line:function.End]
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(doc, strings.Trim(line, " \t\"'")) })
	share := 0.05 + 0.55*random.Float64()
	for _, line := range lines {
		if random.IntN(len(lines)) >= maxDetailLines {
			continue
		}
		var words []string
		for identifier := range text.Identifiers(line) {
			if random.Float64() < share {
				words = append(words, retold(random, identifier)...)
			}
		}
		if len(words) > 0 {
			sentences = append(sentences, "It "+strings.Join(words, " ")+".")
		}
	}
	requirement := strings.Join(sentences, " ")
	if random.IntN(3) > 0 {
		requirement += fields(random, g, function)
	}
	return requirement
}

// byPurpose writes the requirement of someone who knows what the steps are for
// and not what the repository calls them: the doc, or the name, and a clause from
// the docs of some of the dependencies. It returns "" if none has a doc.
func byPurpose(random *rand.Rand, g *graph.Graph, function *code.Entity, doc string) string {
	const maxClauses, maxWords = 4, 8
	var clauses []string
	for _, link := range g.Uses(function) {
		words := strings.Fields(text.Phrase(text.Summary(link.To.Doc)))
		if link.To.Kind.IsType() || link.To.Kind == code.Module || len(clauses) == maxClauses || random.IntN(4) == 0 {
			continue
		}
		words = slices.DeleteFunc(words[:min(len(words), maxWords)], func(string) bool { return random.IntN(2) == 0 })
		if len(words) > 0 {
			clauses = append(clauses, strings.Join(words, " "))
		}
	}
	if clauses == nil {
		return ""
	}
	opening := strings.TrimRight(cmp.Or(text.FirstSentence(doc), text.Phrase(function.Name)), ".")
	return opening + []string{", ", ". It "}[random.IntN(2)] + strings.Join(clauses, " and ") + "."
}

// retold returns an identifier as prose might give it: seldom as code, and
// mostly as some of its words.
func retold(random *rand.Rand, identifier string) []string {
	if random.IntN(10) == 0 {
		return []string{identifier}
	}
	words := slices.DeleteFunc(strings.Fields(text.Phrase(identifier)), func(string) bool { return random.IntN(4) == 0 })
	if random.IntN(3) == 0 {
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
	}
	return words
}

// fields names the receiver, the parameters and the result, with some of their types.
func fields(random *rand.Rand, g *graph.Graph, function *code.Entity) string {
	var out strings.Builder
	typeNames := func(types []*code.Entity) {
		for _, e := range types[:min(len(types), 3)] {
			if random.IntN(4) > 0 {
				out.WriteString(" " + e.Name)
			}
		}
	}
	if owner := g.Owner(function); owner != nil && owner.Kind.IsType() {
		out.WriteString("\n:param instance of " + owner.Name)
	}
	for _, param := range function.Params {
		out.WriteString("\n:param " + param.Name + " value")
	}
	typeNames(g.ParamTypes(function))
	out.WriteString("\n:return")
	typeNames(g.Types(function))
	return out.String()
}
