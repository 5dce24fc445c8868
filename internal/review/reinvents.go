package review

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"featlens/internal/answer"
	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/review/likeness"
)

var reinvents = Check{
	Kind:    Reinvents,
	Summary: "A new function, or a few lines of one, does what an existing function does.",
	Remedy:  "Call the existing function, if it does what you need.",
	run:     findReinventions,
}

// leastChance is the chance from which a match is reported. Training puts it where few real commits have one.
const leastChance = 0.5

func findReinventions(ctx context.Context, c *Change) ([]Finding, error) {
	subjects := c.Subjects()
	found := make([][]Finding, len(subjects))
	var next atomic.Int64
	var workers errgroup.Group
	// Each worker reads the helpers anew, which only a large change repays.
	const functionsPerWorker = 4
	for range min(runtime.GOMAXPROCS(0), (len(subjects)+functionsPerWorker-1)/functionsPerWorker) {
		workers.Go(func() (err error) {
			defer catch(Reinvents, &err)
			searches := map[*lang.Language]*Reuse{}
			for i := int(next.Add(1)) - 1; i < len(subjects) && ctx.Err() == nil && err == nil; i = int(next.Add(1)) - 1 {
				language := c.byPath[subjects[i].Function.File.Path].language
				if searches[language] == nil {
					searches[language] = NewReuse(c.After, language)
				}
				found[i], err = searches[language].findings(subjects[i]), searches[language].View.Err()
			}
			return err
		})
	}
	err := workers.Wait()
	return withoutOverlaps(slices.Concat(found...)), err
}

// Subjects returns the functions that have new code, but for tests and generated ones.
func (c *Change) Subjects() (subjects []likeness.Subject) {
	for _, f := range c.files {
		if c.covers(f.path) && !f.language.IsTest(f.path) && !standsAlone(f.path) && !isGenerated(f.path, f.now.text) {
			subjects = append(subjects, c.subjectsIn(f)...)
		}
	}
	return subjects
}

// standsAlone reports whether a file is in a folder whose code neither reuses the application's nor is there to be reused. A
// migration must keep working as the helpers change, and what supports the tests isn't shipped.
func standsAlone(path string) bool {
	return lang.InFolder(path, "migrations", "test", "tests", "testdata", "testutil", "e2e")
}

// subjectsIn leaves out the lines that the change removes from somewhere, which have only moved.
func (c *Change) subjectsIn(f *changedFile) (found []likeness.Subject) {
	for _, e := range f.now.entities() {
		// A nested function's lines are those of the one around it, but it may be a rewrite in its own right.
		isNew := f.twins[e] == nil && !e.Is(code.Anonymous|code.Constructor)
		if !e.Kind.Callable() || e.Is(code.Stub|code.Generated|code.Markup|code.Test) || e.IsNested() && !isNew || !f.isTouched(e) {
			continue
		}
		var had map[string]int
		if f.twins[e] != nil {
			had = countLines(f.old.linesOf(f.twins[e]))
		}
		// A short line, such as "return nil", is found everywhere.
		const telling = 16
		isNewLine := func(number int32) bool {
			line := f.now.lines[min(int(number), len(f.now.lines))-1]
			return had[line] == 0 && (len(line) < telling || !c.removed[line])
		}
		var fresh, old int
		for number := e.Line; number <= min(e.End, int32(len(f.now.lines))); number++ {
			if size := len(f.now.lines[number-1]); isNewLine(number) {
				fresh += size
			} else {
				old += size
			}
		}
		subject := likeness.Subject{Function: e, Source: f.now.text, IsNew: isNew && fresh > 2*old}
		subject.Admits = func(helper *code.Entity) bool {
			// A helper that came with the change wasn't there to be used.
			return !c.isNew(helper) && !standsAlone(helper.File.Path) && likeness.CouldCall(e, helper)
		}
		if !e.IsNested() && fresh >= telling {
			subject.IsNewLine = isNewLine
		}
		if subject.IsNew || subject.IsNewLine != nil {
			found = append(found, subject)
		}
	}
	return found
}

// Reuse looks for what one language's new code could have called. It serves one goroutine.
type Reuse struct {
	*check.Revision
	*likeness.Finder
}

// NewReuse searches the snapshot's own code, tests aside.
func NewReuse(snapshot *index.Snapshot, language *lang.Language) *Reuse {
	revision := check.Whole(snapshot, index.Scope{Language: language})
	return &Reuse{revision, likeness.NewFinder(revision.View, language)}
}

func (r *Reuse) findings(subject likeness.Subject) (findings []Finding) {
	for _, m := range r.Find(subject) {
		if m.Chance >= leastChance && r.IsFair(subject.Function, m) {
			findings = append(findings, r.describe(subject.Function, m))
		}
	}
	return findings
}

// IsFair holds the tests of a match that need names resolved, and so are left until it is likely.
func (r *Reuse) IsFair(function *code.Entity, m likeness.Match) bool {
	calls := func(user, used *code.Entity) bool {
		return slices.ContainsFunc(r.Graph.Uses(user), func(link code.Link) bool { return link.To == used.Canonical() })
	}
	if r.areAlikeByDesign(function, m) || calls(function, m.Helper) || calls(m.Helper, function) || !r.Linker.Usable(function, m.Helper) {
		return false
	}
	path := m.Helper.File.Path
	isDeprecated := strings.Contains(strings.ToLower(r.View.Lines(path, m.Helper.Start, m.Helper.Line)+m.Helper.Doc), "deprecated")
	return !isDeprecated && !isGenerated(path, string(r.View.Text(path)))
}

func (r *Reuse) areAlikeByDesign(function *code.Entity, m likeness.Match) bool {
	// One override is no substitute for another.
	isOverride := func(e *code.Entity) bool {
		// A block's methods implement its base, even if that is a library's.
		isInBaseBlock := e.Enclosing().Is(code.Extension) && e.Enclosing().Bases != nil
		return e.Kind != code.Function && (isInBaseBlock || len(r.Graph.Overrides(e)) > 0)
	}
	if !m.IsWhole {
		return isOverride(function) && isOverride(m.Helper)
	}
	// A name that many files define, such as main or up, is a convention's.
	const conventional = 4
	isConventional := function.Name == m.Helper.Name && len(r.View.Declared(function.Name)) > conventional
	// Whoever writes isErrorPage beside isLoginPage has seen that one.
	own, theirs := function.Terms.Name, m.Helper.Terms.Name
	shared := slices.DeleteFunc(slices.Clone(own), func(word code.Term) bool { return !slices.Contains(theirs, word) })
	isVariant := function.File == m.Helper.File && len(shared) > 0 && 2*len(shared) >= min(len(own), len(theirs))
	return isOverride(function) || isConventional || isVariant
}

func (r *Reuse) describe(function *code.Entity, m likeness.Match) Finding {
	what := answer.Label(function) + " seems"
	if !m.IsWhole {
		what = "this part of " + what
	}
	f := newFinding(function, m.First, m.Last, r.Graph.Name(m.Helper), "%s to do what %s already does", what, cite(m.Helper))
	f.Score = float64(m.Chance)
	f.pointTo(r.Graph, m.Helper)
	f.addImport(r.Revision, function.File, m.Helper)
	// A comment above the function covers its lines.
	f.silencedIn = append(f.silencedIn, lines{f.Path, function.Start, function.Line})
	return f
}

// withoutOverlaps keeps the likeliest finding for any line.
func withoutOverlaps(findings []Finding) (kept []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Score, a.Score) })
	byPath := map[string][]Finding{}
	for _, f := range findings {
		if !slices.ContainsFunc(byPath[f.Path], func(other Finding) bool { return f.StartLine <= other.EndLine && other.StartLine <= f.EndLine }) {
			kept, byPath[f.Path] = append(kept, f), append(byPath[f.Path], f)
		}
	}
	return kept
}
