package review

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/history"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/source"
	"featlens/internal/text"
)

// leastListed is the share of a family that a registry has. A large one may leave out a few on purpose.
const leastListed = 0.9

// registries looks for the files that list a family.
type registries struct {
	*Change
	commits  []*history.Commit
	wording  func() (*index.Wording, error)
	analyzer *text.Analyzer
	texts    map[string]string
}

// unlisted finds the files that list all of a new class's or module's siblings in like lines, and don't have its name.
func (c *Change) unlisted(ctx context.Context, commits []*history.Commit) (findings []Finding, _ error) {
	s := &registries{
		Change: c, commits: commits, analyzer: text.NewAnalyzer(), texts: map[string]string{},
		wording: sync.OnceValues(func() (*index.Wording, error) { return c.After.Wording(ctx) }),
	}
	opened := newRevisions(c.After, false)
	// A list is told of a name once, though a new folder's files all have it.
	told := map[[2]string]bool{}
	for _, f := range c.files {
		if f.language.IsTest(f.path) || isGenerated(f.path, f.now.text) || ctx.Err() != nil {
			continue
		}
		r := opened.of(f.language)
		for _, each := range c.familiesOf(r, f) {
			candidates, err := s.candidates(each)
			if err != nil {
				return nil, err
			}
			for _, registry := range candidates {
				// One that lacks the file's class needn't hear of its module.
				name, file := [2]string{registry, each.newcomer.name}, [2]string{registry, f.path}
				if told[name] || each.newcomer.class == nil && told[file] {
					continue
				}
				if listed := s.entries(r, each, registry); listed != nil {
					told[name], told[file] = true, true
					findings = append(findings, describeUnlisted(r, each, registry, listed))
				}
			}
		}
	}
	return findings, opened.err()
}

// candidates returns the files that may list a family: the code that has most of its names, and of the other files, which
// no index covers, those in the folders above it, those named after its base, and those that changed when a sibling was added.
func (s *registries) candidates(f family) ([]string, error) {
	wording, err := s.wording()
	if err != nil {
		return nil, err
	}
	const sampled = 10
	counts, found, own := map[int32]int{}, map[string]bool{}, map[string]bool{}
	var runs []code.Term
	for _, sibling := range f.siblings {
		// The wording has each pair of words, wherever it stands, so NewSlackNotifier has SlackNotifier.
		stems := s.analyzer.Stems(sibling.name)
		if own[sibling.path] = true; len(stems) > 1 {
			runs = append(runs, text.Chain(stems[0], stems[1]))
		} else {
			runs = append(runs, stems...)
		}
	}
	runs = runs[:min(len(runs), sampled)]
	for _, matches := range wording.Matches(runs) {
		for _, m := range matches {
			if counts[m.File]++; counts[m.File] >= max(len(runs)-len(runs)/5, leastSiblings) {
				found[wording.Files[m.File].Path] = true
			}
		}
	}
	additions, changedToo := 0, map[string]int{}
	for _, commit := range s.commits {
		if slices.ContainsFunc(commit.Changes, func(change history.Change) bool { return change.Former == "" && own[change.Path] }) {
			additions++
			for _, change := range commit.Changes {
				changedToo[change.Path]++
			}
		}
	}
	for _, other := range s.After.AllPaths() {
		folder, name := path.Split(other)
		isNear := changedToo[other] > 0 || strings.HasPrefix(f.newcomer.path, folder) || f.base != "" && strings.HasSuffix(name, "."+f.base)
		// One that the change touches may have the name in another spelling. One that most additions left alone is kept up later, as translations are.
		if _, isTouched := slices.BinarySearch(s.Paths, other); isNear && !s.After.Has(other) && !isTouched && 2*changedToo[other] >= additions-1 {
			found[other] = true
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

func (s *registries) text(r *check.Revision, file string) string {
	// A larger file is a lock file or data.
	const largest = 256 << 10
	if _, isRead := s.texts[file]; !isRead {
		content := ""
		if s.After.Has(file) {
			content = string(r.View.Text(file))
		} else {
			content = source.ReadText(s.After.Root, file)
		}
		if s.texts[file] = ""; len(content) <= largest && !isGenerated(file, content) {
			s.texts[file] = content
		}
	}
	return s.texts[file]
}

// entries returns a file's list of a family, or nil unless it has one and lacks the newcomer. Code that merely
// uses each sibling does so in its own way, and a list has them in lines of one shape.
func (s *registries) entries(r *check.Revision, f family, file string) (list []entry) {
	content, least := s.text(r, file), max(leastListed*float64(len(f.siblings)), leastSiblings)
	var present []member
	for i := 0; i < len(f.siblings) && float64(len(present)+len(f.siblings)-i) >= least; i++ {
		if hasName(content, f.siblings[i].name) {
			present = append(present, f.siblings[i])
		}
	}
	if float64(len(present)) < least || s.isListed(r, f.newcomer, file, content) {
		return nil
	}
	var ignored []code.Span
	if s.After.Has(file) {
		ignored = outsideLists(r, f, file, content)
	}
	byShape, at := map[string][]entry{}, 0
	for i, line := range strings.Split(content, "\n") {
		start := at + len(lang.Indentation(line))
		holds := func(span code.Span) bool { return span.Start <= start && start < span.End }
		at += len(line) + 1
		for _, sibling := range present {
			if hasName(line, sibling.name) && !slices.ContainsFunc(ignored, holds) {
				shape := shapeOf(line, sibling.name)
				byShape[shape] = append(byShape[shape], entry{sibling.name, int32(i + 1)})
			}
		}
	}
	most := 0
	for _, shape := range slices.Sorted(maps.Keys(byShape)) {
		for _, run := range runsOf(byShape[shape]) {
			names := map[string]bool{}
			for _, e := range run {
				names[e.name] = true
			}
			if float64(len(names)) >= least && len(names) > most {
				most, list = len(names), run
			}
		}
	}
	return list
}

// entry is a sibling's name on a line.
type entry struct {
	name string
	line int32
}

// runsOf cuts entries where they are far apart. Names that are common words turn up all over a long file.
func runsOf(entries []entry) (runs [][]entry) {
	const farApart = 15
	for start, end := 0, 1; end <= len(entries); end++ {
		if end == len(entries) || entries[end].line-entries[end-1].line > farApart {
			runs, start = append(runs, entries[start:end]), end
		}
	}
	return runs
}

// outsideLists returns the parts of a source file that may name every sibling and are no list: comments, the siblings' own
// definitions, and the imports that its code uses. Those that it only passes on, or loads for their effect, are one.
func outsideLists(r *check.Revision, f family, file, content string) []code.Span {
	outline, used := r.View.Language(file).Outline(file, content), map[string]bool{}
	for _, e := range r.View.File(file).Entities {
		for _, ref := range e.Refs {
			used[e.File.Exprs[ref.Expr].Name] = true
		}
	}
	spans := outline.Comments
	for _, statement := range outline.Imports {
		if slices.ContainsFunc(statement.Binds, func(imported code.Import) bool { return used[imported.Local] }) {
			spans = append(spans, statement.Span)
		}
	}
	for _, sibling := range f.siblings {
		if sibling.path == file && sibling.class != nil {
			spans = append(spans, sibling.class.Whole)
		}
	}
	return spans
}

// isListed reports whether a file has a newcomer's name, other than in its own definition.
func (s *registries) isListed(r *check.Revision, newcomer member, file, content string) bool {
	if file == newcomer.path && newcomer.class != nil {
		content = content[:newcomer.class.Whole.Start] + content[newcomer.class.Whole.End:]
	} else if file == newcomer.path {
		return true
	}
	names := []string{newcomer.name}
	for i := 0; newcomer.class == nil && i < len(r.View.File(newcomer.path).Module().Children()); i++ {
		if e := r.View.File(newcomer.path).Module().Children()[i]; e.Kind == code.Class && len(r.View.Declared(e.Name)) == 1 {
			names = append(names, e.Name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return hasName(content, name) })
}

// hasName reports whether a text has a name, perhaps as the end of an identifier such as NewSlackNotifier.
func hasName(s, name string) bool { return indexOfName(s, name) >= 0 }

func indexOfName(s, name string) int {
	for at := 0; name != ""; at++ {
		next := strings.Index(s[at:], name)
		if next < 0 {
			break
		}
		at += next
		end := at + len(name)
		isStart := at == 0 || !lang.IsWordByte(s[at-1]) || unicode.IsUpper(rune(name[0])) && strings.HasSuffix(strings.ToLower(s[max(at-3, 0):at]), "new")
		if isStart && (end == len(s) || !lang.IsWordByte(s[end])) {
			return at
		}
	}
	return -1
}

// shapeOf returns the punctuation that stands on each side of a name in a line. The first and the last of a list differ only in their commas and brackets.
func shapeOf(line, name string) string {
	at := indexOfName(line, name)
	nearest := func(side []rune) string {
		if i := slices.IndexFunc(side, func(r rune) bool { return lang.IsSeparator(r) && !unicode.IsSpace(r) }); i >= 0 && !strings.ContainsRune(",;[]{}", side[i]) {
			return strings.NewReplacer("'", `"`).Replace(string(side[i]))
		}
		return ""
	}
	before := []rune(line[:at])
	slices.Reverse(before)
	return nearest(before) + " " + nearest([]rune(line[at+len(name):]))
}

func describeUnlisted(r *check.Revision, f family, registry string, list []entry) Finding {
	const shown = 3
	var names []string
	for _, sibling := range f.siblings[:min(len(f.siblings), shown)] {
		names = append(names, sibling.name)
	}
	if len(f.siblings) > shown {
		names = append(names, fmt.Sprint("the other ", len(f.siblings)-shown))
	}
	first, last := list[0].line, list[len(list)-1].line
	found := Finding{
		Path: registry, StartLine: int(first), EndLine: int(last), Score: float64(len(f.siblings)) / float64(len(f.siblings)+2),
		Message: fmt.Sprintf("%s lists %s, but not the new %s (%s)", registry, text.List(names), f.newcomer.name, f.newcomer.path),
		Cause:   Place{f.newcomer.path, 1}, identity: []string{f.newcomer.name}, silencedIn: []lines{{path: f.newcomer.path}},
	}
	if class := f.newcomer.class; class != nil {
		found.Cause.Line, found.silencedIn = int(class.Line), []lines{{f.newcomer.path, class.Start, class.Line}}
	}
	found.silencedIn = append(found.silencedIn, lines{registry, first, last})
	if r.View.InScope(registry) {
		holder := r.View.File(registry).Module()
		for _, e := range holder.File.Entities {
			if e.Start <= first && last <= e.End && !e.Is(code.Generated) {
				holder = e
			}
		}
		found.pointTo(r.Graph, holder)
	}
	return found
}
