package prompt

import (
	"path"
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/index"
	"featlens/internal/lang"
)

// writesTest reports whether the target is a test, and not a helper or a fixture that stands among them.
func (g *page) writesTest() bool {
	if !g.IsInTests || g.isSetUp(g.Target) {
		return false
	}
	// A function that is yet to be written has no annotation to tell by, but its file is named as those of tests are.
	file := g.Target.File
	return g.isTest(g.Target) || g.Target.Is(code.Anonymous) ||
		g.Target.IsPlanned() && (g.Target.Is(code.Test) || testMarks().MatchString(index.Stem(file.Path)) || slices.ContainsFunc(file.Entities, g.isTest))
}

// header returns a function's name, and on further lines what stands before its body.
func (g *page) header(e *code.Entity) string {
	if p := g.sheet(e.File).parts[e.Index]; p != nil && p.body().End > 0 {
		return e.Name + "\n" + p.source[min(p.codeStart(), p.body().Start):p.body().Start]
	}
	return e.Name + "\n"
}

func (g *page) isSetUp(e *code.Entity) bool {
	if !e.Kind.Callable() {
		return false
	}
	header, tests := g.header(e), g.View.Language(e.File.Path).Tests
	return setUpHeader().MatchString(header) || tests.IsSetUp != nil && tests.IsSetUp(header) ||
		tests.PackageSetUp != "" && e.Name == tests.PackageSetUp
}

func (g *page) isTest(e *code.Entity) bool {
	return e.Kind.Callable() && g.View.Language(e.File.Path).InTests(e) && testHeader().MatchString(g.header(e)) && !g.isSetUp(e)
}

// testsAmong returns the tests that are written, each once.
func (g *page) testsAmong(entities []*code.Entity) (tests []*code.Entity) {
	for _, e := range entities {
		if !e.Is(code.Stub) && !e.Overlaps(g.Target) && g.isTest(e) && !slices.ContainsFunc(tests, e.Overlaps) {
			tests = append(tests, e)
		}
	}
	return tests
}

// siblingTests returns the few tests of the target's own suite, class or file that stand nearest to it.
func (g *page) siblingTests() []*code.Entity {
	const few = 4
	siblings := g.testsAmong(slices.DeleteFunc(g.neighbours(), func(e *code.Entity) bool {
		return e.Parent != g.Target.Parent || e.Receiver != g.Target.Receiver
	}))
	return siblings[:min(len(siblings), few)]
}

// nearestTests returns the tests to take as examples, best first: those that the ranking found similar, that
// call the code under test, or that stand beside the target. For a first test of its kind, any nearby one will do.
func (g *page) nearestTests(tested []*code.Entity) []*code.Entity {
	const few = 3
	var callers []*code.Entity
	for _, e := range tested[:min(len(tested), 1)] {
		for _, edge := range g.usersOf(e, true, few).edges {
			callers = append(callers, edge.From)
		}
	}
	siblings := g.siblingTests()
	if len(siblings) == 0 {
		siblings = g.testsAmong(g.neighbours())
	}
	if len(siblings) == 0 {
		siblings = g.testsNearby()
	}
	tests, title := g.testsAmong(slices.Concat(g.Examples, callers, siblings)), g.stems(g.Target.Name)
	tests = best(tests, func(e *code.Entity) float32 {
		return forest.Flag(slices.Contains(g.Examples, e)) + forest.Flag(slices.Contains(callers, e)) + forest.Flag(slices.Contains(siblings, e))/2 +
			forest.Flag(path.Dir(e.File.Path) == path.Dir(g.Target.File.Path)) + forest.Flag(e.File == g.Target.File) +
			forest.Flag(e.Kind == g.Target.Kind) + share(title, g.stems(e.Name))/2 - float32(e.End-e.Start)/(2*shortLines)
	})
	return tests[:min(len(tests), few)]
}

// testsNearby returns the tests of the nearest other file that has any.
func (g *page) testsNearby() []*code.Entity {
	const mostTried = 8
	home := g.Target.File.Path
	language := g.View.Language(home)
	paths := best(slices.DeleteFunc(g.View.Snapshot().Paths(), func(other string) bool {
		return other == home || g.View.Language(other) != language || !language.IsTest(other) || !g.View.InScope(other)
	}), func(other string) float32 {
		return float32(lang.SharedFolders(other, home)) + forest.Flag(path.Dir(other) == path.Dir(home))/2 + g.kinship(home, other)
	})
	for _, other := range paths[:min(len(paths), mostTried)] {
		if tests := g.testsAmong(g.View.File(other).Entities); len(tests) > 0 {
			return tests
		}
	}
	return nil
}

// setUpOf returns what runs before a test without being called, the innermost first.
func (g *page) setUpOf(test *code.Entity) []*code.Entity {
	var around []*code.Entity
	for scope := g.Graph.Owner(test); scope != nil; scope = scope.Enclosing() {
		for _, ancestor := range g.Graph.Lineage(scope) {
			around = append(around, ancestor.Children()...)
			if ancestor.Kind.IsType() {
				around = append(around, g.Graph.Members(ancestor)...)
			}
		}
	}
	tests := g.View.Language(test.File.Path).Tests
	if tests.PackageSetUp != "" {
		for _, hit := range g.View.Declared(tests.PackageSetUp) {
			if path.Dir(hit.Path) == path.Dir(test.File.Path) {
				around = append(around, g.View.Entity(hit))
			}
		}
	}
	for folder := test.File.Path; folder != "." && tests.FolderSetUp != ""; {
		folder = path.Dir(folder)
		if file := g.View.File(path.Join(folder, tests.FolderSetUp)); file != nil {
			around = append(around, file.Module().Children()...)
		}
	}
	return slices.DeleteFunc(around, func(e *code.Entity) bool {
		return e.Receiver != "" && e.Receiver != test.Receiver || !g.isSetUp(e)
	})
}

// showTested shows the code under test whole, with its import, or says that it doesn't fit.
func (g *page) showTested(e *code.Entity) {
	if g.showNoted(e, coded, "Likely under test:") || g.showNoted(e, declared, "Likely under test; its body doesn't fit the budget:") {
		g.needImport(e.File, e)
		if owner := g.Graph.Owner(e); owner.Kind.IsType() {
			g.needImport(e.File, owner)
			g.showAll(g.constructors(owner), declared)
		}
	}
}

// showTesting shows how tests like the target are written: their set-up, the tests themselves, and the fixtures,
// factories and mocks that they use. It returns the entities that are worth showing whole if there is room.
func (g *page) showTesting(tested []*code.Entity) []*code.Entity {
	nearest := g.nearestTests(tested)
	setUp := g.setUpOf(g.Target)
	if len(nearest) > 0 && nearest[0].File != g.Target.File && len(g.siblingTests()) == 0 {
		setUp = append(setUp, g.setUpOf(nearest[0])...)
	}
	// A test shows how to write one, which a similar function in other code doesn't.
	g.Examples = nearest[:min(len(nearest), 2)]
	g.allow(22, g.Budget)
	g.showExamples()

	g.allow(18, g.Budget)
	for _, e := range setUp {
		if !g.isLeftOut(e) && g.show(e, coded) {
			g.needImportsOf(e)
		}
	}
	for _, e := range slices.Concat([]*code.Entity{g.Target}, g.similar) {
		g.showModuleMocks(e.File)
		g.showStatementsAround(e)
	}
	g.allow(8, g.Budget/16)
	for _, e := range g.similar {
		g.showSuite(e)
	}
	mocks := g.mocksFor(tested[:min(len(tested), 1)])
	for _, e := range mocks {
		g.showImported(e, declared)
	}
	used := g.usedBy(slices.Concat([]*code.Entity{g.Target}, g.similar, setUp)...)
	helpers := slices.DeleteFunc(slices.Clone(used), func(e *code.Entity) bool { return !e.Is(code.Test) && g.mayBeTested(e.File.Path) })
	g.allow(10, g.Budget/16)
	g.showAll(slices.Concat(helpers, used), declared)
	g.showAll(g.membersOf(mocks), named)

	g.allow(20, g.Budget)
	for _, e := range tested {
		if g.show(e, coded) {
			g.needImport(e.File, e)
		}
	}
	g.allow(8, g.Budget/16)
	g.showAll(helpers, coded)
	// The branches of the code under test may lie in the helpers that it calls.
	inner := g.usedBy(tested[:min(len(tested), 1)]...)
	g.allow(8, g.Budget/16)
	g.showAll(inner, declared)
	inner = slices.DeleteFunc(inner, func(e *code.Entity) bool { return e.File != tested[0].File })
	return slices.Concat(tested, setUp, inner, helpers)
}

// showSuite shows the fields of an example's class, which hold its mocks, and for a new class the function that runs it.
func (g *page) showSuite(example *code.Entity) {
	suite := g.Graph.Owner(example)
	if !suite.Kind.IsType() {
		return
	}
	g.showAll(slices.DeleteFunc(slices.Clone(suite.Children()), func(e *code.Entity) bool { return !e.Kind.IsValue() }), declared)
	if g.newOwner() == nil {
		return
	}
	for _, e := range suite.File.Module().Children() {
		if e.Kind == code.Function && slices.Contains(g.usedBy(e), suite) && g.show(e, coded) {
			g.needImportsOf(e)
		}
	}
	g.needImportsOf(example)
}

// mocksFor returns the types in test code that can stand in for the interfaces which the functions or their constructors take.
func (g *page) mocksFor(tested []*code.Entity) (mocks []*code.Entity) {
	for _, e := range tested {
		for _, function := range append(slices.Clone(g.constructors(g.Graph.Owner(e))), e) {
			for _, taken := range g.Graph.ParamTypes(function) {
				if taken.Kind == code.Type {
					mocks = append(mocks, g.Graph.OverriddenBy(taken)...)
				}
			}
		}
	}
	return slices.DeleteFunc(mocks, func(e *code.Entity) bool { return !e.Is(code.Test) && g.mayBeTested(e.File.Path) || !g.isUsable(e) })
}

// isOtherTest reports whether an entity is a test or a class of tests in another file, which the target has no use for.
func (g *page) isOtherTest(e *code.Entity) bool {
	return g.IsInTests && e.File != g.Target.File && g.View.Language(e.File.Path).InTests(e) &&
		(g.isTest(e) || e.Kind.IsType() && slices.ContainsFunc(e.Children(), g.isTest))
}

// showStatementsAround shows what the suites around a test declare for it, where that makes no entity.
func (g *page) showStatementsAround(test *code.Entity) {
	for suite := test.Enclosing(); suite != nil; suite = suite.Enclosing() {
		p := g.sheet(suite.File).parts[suite.Index]
		if !suite.IsWrapper() || p == nil || !isShown(p) || p.hasStatements || g.isLeftOut(suite) {
			continue
		}
		before := g.tokens.Count(g.write(p))
		p.hasStatements = true
		p.hasStatements = g.buy(g.tokens.Count(g.write(p))-before, func() {}, func() { p.hasStatements = false })
	}
}

// showModuleMocks adds a file's mocks of whole modules to its imports.
func (g *page) showModuleMocks(file *code.File) {
	s := g.sheet(file)
	if s.language.Tests.ModuleMocks == nil || s.mocks != "" || g.FileIsOpen && file == g.Target.File {
		return
	}
	mocks := ""
	for _, line := range s.language.Tests.ModuleMocks(s.source) {
		mocks += Safe(line) + "\n"
	}
	g.buy(g.tokens.Count(mocks), func() { s.mocks = mocks }, func() { s.mocks = "" })
}
