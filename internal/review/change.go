package review

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
)

// Change is two states of a repository, with the definitions of its changed files paired up. Checks share it and don't alter it.
type Change struct {
	Before, After *index.Snapshot
	// Paths are the changed files of every type, sorted.
	Paths []string

	// files are the changed source files that are the repository's own.
	files  []*changedFile
	byPath map[string]*changedFile
	// removed holds the lines that the change takes out of some file, without their indentation.
	removed map[string]bool
	// removedNames holds those of the modules and the top-level definitions that it takes out. One that is new elsewhere has moved.
	removedNames map[string]bool
	// selected holds the files and folders to report on, or is nil for all.
	selected map[string]bool
	// workTree is the snapshot whose history counts, but for the commits since the base.
	workTree *index.Snapshot
	since    []string
}

// changedFile is a source file in both states.
type changedFile struct {
	path     string
	language *lang.Language
	old, now version
	// twins maps each definition that both versions have to the other's, both ways.
	twins map[*code.Entity]*code.Entity
}

// version is one state of a file. Its File is nil where that doesn't exist.
type version struct {
	*code.File
	text  string
	lines []string
}

// NewChange pairs two snapshots, which differ in no files but those at the paths.
func NewChange(before, after *index.Snapshot, paths []string) (*Change, error) {
	c := &Change{
		Before: before, After: after, workTree: before,
		byPath: map[string]*changedFile{}, removed: map[string]bool{}, removedNames: map[string]bool{},
	}
	views := [2]*index.View{before.View(index.Scope{WithTests: true}), after.View(index.Scope{WithTests: true})}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		f := &changedFile{path: path, old: versionIn(views[0], path), now: versionIn(views[1], path)}
		if f.old.File == nil && f.now.File == nil {
			c.Paths = append(c.Paths, path)
			continue
		} else if f.old.File != nil && f.now.File != nil && f.old.text == f.now.text {
			continue // Only its line ends or its encoding differ.
		}
		f.language = cmp.Or(views[1].Language(path), views[0].Language(path))
		f.pair()
		c.Paths, c.files, c.byPath[path] = append(c.Paths, path), append(c.files, f), f
		for _, e := range f.old.entities() {
			if e.Parent == 0 && f.twins[e] == nil {
				c.removedNames[e.Name] = true
			}
		}
		left := countLines(f.now.lines)
		for _, line := range f.old.lines {
			if left[line]--; left[line] < 0 {
				c.removed[line] = true
			}
		}
	}
	return c, cmp.Or(views[0].Err(), views[1].Err())
}

func versionIn(view *index.View, path string) (v version) {
	if view.InScope(path) {
		v.File, v.text = view.File(path), string(view.Text(path))
		for line := range strings.SplitSeq(v.text, "\n") {
			v.lines = append(v.lines, strings.TrimSpace(line))
		}
	}
	return v
}

func countLines(lines []string) map[string]int {
	counts := make(map[string]int, len(lines))
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

func (v version) entities() []*code.Entity {
	if v.File == nil {
		return nil
	}
	return v.Entities
}

// linesOf returns a definition's lines, without their indentation.
func (v version) linesOf(e *code.Entity) []string {
	end := min(int(e.End), len(v.lines))
	return v.lines[min(max(int(e.Start)-1, 0), end):end]
}

// pair matches definitions by name. Among namesakes, such as overloads, those with the same signature go first.
func (f *changedFile) pair() {
	f.twins = map[*code.Entity]*code.Entity{}
	for _, key := range []func(*code.Entity) string{
		func(e *code.Entity) string { return e.LocalName() + "\x00" + e.Signature },
		(*code.Entity).LocalName,
	} {
		waiting := map[string][]*code.Entity{}
		for _, e := range f.old.entities() {
			if f.twins[e] == nil {
				waiting[key(e)] = append(waiting[key(e)], e)
			}
		}
		for _, e := range f.now.entities() {
			if olds := waiting[key(e)]; f.twins[e] == nil && len(olds) > 0 {
				f.twins[e], f.twins[olds[0]], waiting[key(e)] = olds[0], e, olds[1:]
			}
		}
	}
}

// isTouched reports whether a definition of the later version is new, or has other text than it had.
func (f *changedFile) isTouched(e *code.Entity) bool {
	return f.twins[e] == nil || !slices.Equal(f.now.linesOf(e), f.old.linesOf(f.twins[e]))
}

// has reports whether the later state has a file, of any type, that is neither ignored nor vendored.
func (c *Change) has(path string) bool {
	_, found := slices.BinarySearch(c.After.AllPaths(), path)
	return found
}

// covers reports whether the findings in a file, or caused by it, are asked for.
func (c *Change) covers(file string) bool {
	for ; c.selected != nil && !c.selected[file]; file = path.Dir(file) {
		if file == "." {
			return false
		}
	}
	return true
}

// revisions resolves each language's code in one state, for one check.
type revisions struct {
	snapshot  *index.Snapshot
	withTests bool
	opened    map[*lang.Language]*check.Revision
}

func newRevisions(snapshot *index.Snapshot, withTests bool) *revisions {
	return &revisions{snapshot, withTests, map[*lang.Language]*check.Revision{}}
}

func (r *revisions) of(language *lang.Language) *check.Revision {
	if r.opened[language] == nil {
		r.opened[language] = check.Whole(r.snapshot, index.Scope{Language: language, WithTests: r.withTests})
	}
	return r.opened[language]
}

func (r *revisions) err() (err error) {
	for _, revision := range r.opened {
		err = cmp.Or(err, revision.View.Err())
	}
	return err
}

var generatedMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^\W*(@generated\b|code generated\b|(this (file|code|class|module) (is|was|has been) )?` +
		`(auto-?|automatically )generated\b|(this (file|code|class|module) (is|was|has been) )?generated (by|from|with|using)\b|do not (edit|modify)\b)`)
})

// isGenerated reports whether a file says that a program wrote it, or lies in a folder for such files.
func isGenerated(path, source string) bool {
	const head = 1200
	lower := strings.ToLower(source[:min(len(source), head)])
	return lang.InFolder(path, "generated", "__generated__") ||
		(strings.Contains(lower, "generated") || strings.Contains(lower, "do not")) && generatedMark().MatchString(lower)
}
