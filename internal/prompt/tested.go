package prompt

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/index"
	"featlens/internal/text"
)

// stems returns the words of a name or a sentence so that "deletes_alerts" and "deleteAlert" agree.
func (g *page) stems(s string) (stems []code.Term) {
	for word := range text.Tokens(s) {
		term, hasMeaning := g.analyzer.Term(word)
		if !hasMeaning {
			term = text.Hash(strings.ToLower(word))
		}
		stems = append(stems, term)
	}
	return stems
}

// spells reports whether the words hold the name's, in a row.
func spells(words, name []code.Term) bool {
	for i := range words {
		if len(name) > 0 && slices.Equal(words[i:min(i+len(name), len(words))], name) {
			return true
		}
	}
	return false
}

// share returns the part of the terms that are among the words.
func share(terms, words []code.Term) (part float32) {
	for _, term := range terms {
		part += forest.Flag(slices.Contains(words, term)) / float32(len(terms))
	}
	return part
}

// kinship says from 0 to 1 how well a test's path names a source file, as tests/case/test_service.py names app/case/service.py.
func (g *page) kinship(test, source string) float32 {
	own, other := g.stems(testMarks().ReplaceAllString(index.Stem(test), "")), g.stems(index.Stem(source))
	if !slices.ContainsFunc(other, func(term code.Term) bool { return slices.Contains(own, term) }) {
		return 0
	}
	folder := share(g.stems(path.Base(path.Dir(source))), g.stems(test))
	return share(other, own) * (0.3 + 0.3*share(own, other) + 0.3*folder + 0.1*forest.Flag(path.Dir(test) == path.Dir(source)))
}

// namesakeFiles returns the few source files that the target's file is most likely named after, and how well.
func (g *page) namesakeFiles() ([]string, map[string]float32) {
	const few = 3
	home, kinships := g.Target.File.Path, map[string]float32{}
	if g.Target.Is(code.Test) && g.mayBeTested(home) {
		return []string{home}, map[string]float32{home: 1}
	}
	language, lower := g.View.Language(home), text.Fold(path.Base(home))
	var paths []string
	for _, other := range g.View.Snapshot().Paths() {
		// Comparing the first letters spares the stems of nearly all paths.
		base := text.Fold(path.Base(other))
		if strings.Contains(lower, base[:min(len(base), 3)]) && g.View.Language(other) == language && g.mayBeTested(other) {
			if kinships[other] = g.kinship(home, other); kinships[other] > 0 {
				paths = append(paths, other)
			}
		}
	}
	paths = best(paths, func(other string) float32 { return kinships[other] })
	return paths[:min(len(paths), few)], kinships
}

func (g *page) mayBeTested(file string) bool {
	return g.View.InScope(file) && !g.View.Language(file).IsTest(file) && (!supportFolder().MatchString(file) ||
		path.Dir(file) == path.Dir(g.Target.File.Path))
}

// tested returns the functions that a test is likeliest to be about, best first. Each gets points for
// how the test names it, and for standing where the test looks.
func (g *page) tested() []*code.Entity {
	const poolTried, mostNames, most, leastPoints = 40, 60, 4, 2
	files, kinships := g.namesakeFiles()
	called, calledNearby := g.usedBy(g.Target), g.usedBy(g.siblingTests()...)
	candidates := slices.Concat(called, g.picks(), calledNearby, g.Pool[:min(len(g.Pool), poolTried)])
	for _, file := range files {
		candidates = append(candidates, g.View.File(file).Entities...)
	}
	written := slices.Collect(text.Identifiers(g.Target.LocalName() + " " + g.Requirement))
	// A name that only one function has points to it from anywhere.
	isUnique := func(name string) bool { return len(g.View.Declared(name)) == 1 }
	for _, name := range written[:min(len(written), mostNames)] {
		if isUnique(name) {
			candidates = append(candidates, g.View.Entity(g.View.Declared(name)[0]))
		}
	}
	title, suite := g.stems(g.Target.Name), g.stems(strings.TrimSuffix(g.Target.LocalName(), g.Target.Name))
	asked := g.stems(g.Requirement)
	all, chances := slices.Concat(suite, title, asked), map[*code.Entity]float32{}
	for _, item := range g.Items {
		chances[item.Entity] = item.Chance
	}
	meaningful := g.analyzer.Distinct(g.Target.Name + " " + g.Requirement)
	points := map[*code.Entity]float32{}
	candidates = slices.DeleteFunc(candidates, func(e *code.Entity) bool {
		if _, isKnown := points[e]; isKnown || !e.Kind.Callable() || e.Is(code.Stub|code.Generated|code.Test) || e.IsNested() ||
			!g.mayBeTested(e.File.Path) {
			return true
		}
		name, owner := g.stems(e.Name), g.Graph.Owner(e)
		isSpelled := spells(slices.Concat(suite, title), name) || spells(asked, name)
		// A long name is seldom spelled by chance, and "get" often is.
		naming := share(name, all) + forest.Flag(isSpelled)*min(float32(len(name)), 3)/2 + forest.Flag(slices.Contains(written, e.Name))/2
		place := kinships[e.File.Path] + forest.Flag(slices.Contains(calledNearby, e.Canonical()))/2 + forest.Flag(isSpelled && isUnique(e.Name))/2 +
			forest.Flag(owner.Kind != code.Module && spells(all, g.stems(owner.Name)))
		subject := share(meaningful, slices.Concat(e.Terms.Name, e.Terms.Signature, e.Terms.Doc, e.Terms.Body))
		points[e] = (naming+subject)*(0.5+place) + place/2 + 3*chances[e.Canonical()] + 4*forest.Flag(slices.Contains(called, e.Canonical()))
		return points[e] < leastPoints
	})
	candidates = best(candidates, func(e *code.Entity) float32 { return points[e] })
	return slices.DeleteFunc(candidates[:min(len(candidates), most)], func(e *code.Entity) bool { return points[e] < points[candidates[0]]/2 })
}
