package java

import (
	"path"
	"strings"
)

// How far one file is from another, for the build that compiles it.
const (
	sameBuild = iota
	dependency
	unrelated // nothing says whether the build sees it
	outOfReach
)

// build is a folder with a pom.xml or a Gradle script.
type build struct {
	dir, script string
	// needs holds the builds that this one depends on, directly or not.
	needs map[*build]bool
	// isExplicit is set when needs is sure to be complete.
	isExplicit bool
}

func (b *build) isMaven() bool { return path.Base(b.script) == "pom.xml" }

// buildOf returns the innermost build that holds the folder, or nil.
func (l *linker) buildOf(dir string) *build {
	return l.builds.Get(dir, func() *build {
		for _, name := range []string{"pom.xml", "build.gradle", "build.gradle.kts"} {
			if script := path.Join(dir, name); l.workspace.Has(script) {
				return &build{dir: dir, script: script}
			}
		}
		if dir == "" {
			return nil
		}
		return l.buildOf(folderOf(dir))
	})
}

func (l *linker) distance(from, to string) int {
	if isTestSet(sourceSet(to)) && sourceSet(from) == "main" {
		return outOfReach
	}
	mine, theirs := l.buildOf(folderOf(from)), l.buildOf(folderOf(to))
	switch {
	case mine == theirs:
		return sameBuild
	case mine == nil || theirs == nil:
		return unrelated
	case l.needs(mine)[theirs]:
		return dependency
	case mine.isExplicit && theirs.isMaven() || l.needs(theirs)[mine]:
		return outOfReach
	}
	return unrelated
}

func (l *linker) needs(b *build) map[*build]bool {
	if b.needs != nil {
		return b.needs
	}
	b.needs, b.isExplicit = map[*build]bool{}, b.isMaven()
	for queue := []*build{b}; len(queue) > 0; queue = queue[1:] {
		for _, name := range l.dependencyNames(queue[0]) {
			b.isExplicit = b.isExplicit && !strings.Contains(name, "${")
			for _, needed := range l.buildsNamed(name) {
				if !b.needs[needed] {
					b.needs[needed] = true
					queue = append(queue, needed)
				}
			}
		}
	}
	return b.needs
}

// dependencyNames returns the artifacts or the projects that a build names. A
// Maven parent counts as one, since its dependencies are inherited.
func (l *linker) dependencyNames(b *build) (names []string) {
	text := string(l.workspace.ProjectFile(b.script))
	if b.isMaven() {
		return between(cutElements(text, "dependencyManagement", "build", "exclusions"), "<artifactId>", "</artifactId>")
	}
	for _, argument := range between(text, "project(", ")") {
		for field := range strings.FieldsFuncSeq(argument, func(r rune) bool { return r == '"' || r == '\'' }) {
			if strings.HasPrefix(field, ":") {
				names = append(names, gradleName(field[strings.LastIndexByte(field, ':')+1:]))
			}
		}
	}
	for _, accessor := range between(text, "(projects.", ")") {
		names = append(names, gradleName(accessor[strings.LastIndexByte(accessor, '.')+1:]))
	}
	return names
}

// gradleName spells a project's folder and its accessor alike.
func gradleName(name string) string {
	return ":" + strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", ""))
}

func (l *linker) buildsNamed(name string) []*build {
	if l.buildNames == nil {
		l.buildNames = map[string][]*build{}
		for _, script := range l.workspace.Paths {
			if isSource(script) {
				continue
			}
			b := l.buildOf(folderOf(script))
			if b == nil || b.script != script {
				continue
			}
			own := gradleName(path.Base(b.dir))
			if b.isMaven() {
				text := cutElements(string(l.workspace.ProjectFile(script)), "parent", "dependencies", "build")
				own = append(between(text, "<artifactId>", "</artifactId>"), "")[0]
			}
			l.buildNames[own] = append(l.buildNames[own], b)
		}
	}
	return l.buildNames[name]
}

// between returns the pieces of text that the marks enclose. Searching a POM so
// is many times faster than decoding it, and a query may have to read them all.
func between(text, opening, closing string) (pieces []string) {
	for {
		_, rest, found := strings.Cut(text, opening)
		if !found {
			return pieces
		}
		var piece string
		piece, text, _ = strings.Cut(rest, closing)
		pieces = append(pieces, strings.TrimSpace(piece))
	}
}

// cutElements returns XML without its comments and the named elements.
func cutElements(text string, names ...string) string {
	text = without(text, "<!--", "-->")
	for _, name := range names {
		text = without(text, "<"+name+">", "</"+name+">")
	}
	return text
}

func without(text, opening, closing string) string {
	var kept strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, opening)
		kept.WriteString(before)
		_, text, _ = strings.Cut(rest, closing)
	}
	return kept.String()
}
