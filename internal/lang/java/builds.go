package java

import (
	"path"
	"regexp"
	"strings"
	"sync"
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
	// name is set by allBuilds: a POM's artifactId, or the gradleName of the folder.
	name string
}

// reach is what a build's main code, or its tests, can see.
type reach struct {
	// needs holds the builds that it depends on, directly or not.
	needs map[*build]bool
	// isExplicit is set when needs is sure to be complete.
	isExplicit bool
}

type reachKey struct {
	*build
	forTests bool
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
	}
	switch own := l.reachOf(mine, isTest(from)); {
	case own.needs[theirs]:
		return dependency
	case own.isExplicit && theirs.isMaven() || l.reachOf(theirs, false).needs[mine]:
		return outOfReach
	}
	return unrelated
}

func (l *linker) reachOf(b *build, forTests bool) reach {
	return l.reaches.Get(reachKey{b, forTests}, func() reach {
		r := reach{map[*build]bool{}, b.isMaven()}
		for queue := []*build{b}; len(queue) > 0; queue = queue[1:] {
			// A POM inherits its parent's test dependencies, which are not told from another module's here.
			for _, name := range l.dependencyNames(queue[0], forTests && (queue[0] == b || b.isMaven())) {
				r.isExplicit = r.isExplicit && !strings.Contains(name, "${")
				for _, needed := range l.buildsNamed(name) {
					if !r.needs[needed] {
						r.needs[needed], queue = true, append(queue, needed)
					}
				}
			}
		}
		return r
	})
}

// gradleDependency matches a configuration and the project that it takes, as a path or as an accessor.
var gradleDependency = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)["']?[ \t(]+(?:\w+\()?\s*(?:project\s*\(\s*(?:path\s*[:=]\s*)?["']([^"']+)|projects\.([\w.]+))`)
})

// dependencyNames returns the artifacts or the projects that a build compiles against. A
// Maven parent counts as one, since its dependencies are inherited.
func (l *linker) dependencyNames(b *build, forTests bool) []string {
	return l.dependencies.Get(reachKey{b, forTests}, func() (names []string) {
		text := string(l.workspace.ProjectFile(b.script))
		if b.isMaven() {
			text = cutElements(text, "dependencyManagement", "build", "reporting", "exclusions")
			for _, element := range append(between(text, "<parent>", "</parent>"), between(text, "<dependency>", "</dependency>")...) {
				if scope := firstElement(element, "scope"); forTests || scope != "test" && scope != "runtime" {
					names = append(names, l.expanded(b, firstElement(element, "artifactId")))
				}
			}
			return names
		}
		for _, match := range gradleDependency().FindAllStringSubmatch(without(text, "// ", "\n"), -1) {
			configuration := strings.ToLower(match[1])
			if forTests || !strings.Contains(configuration, "test") && configuration != "runtimeonly" {
				names = append(names, gradleName(match[2]+match[3]))
			}
		}
		return names
	})
}

func firstElement(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</")
	return strings.TrimSpace(content)
}

// expanded replaces the properties in a name by their values in the POM, or in those of the folders above.
func (l *linker) expanded(b *build, name string) string {
	for _, property := range between(name, "${", "}") {
		for holder := b; holder != nil; holder = l.buildOf(folderOf(holder.dir)) {
			if value := firstElement(cutElements(string(l.workspace.ProjectFile(holder.script)), "profiles"), property); value != "" {
				name = strings.ReplaceAll(name, "${"+property+"}", value)
			}
			if holder.dir == "" {
				break
			}
		}
	}
	return name
}

// gradleName spells a project's folder, its path and its accessor alike.
func gradleName(name string) string {
	return ":" + strings.ToLower(strings.NewReplacer("-", "", "_", "", "/", ":", ".", ":").Replace(strings.TrimPrefix(name, ":")))
}

// buildsNamed takes an unknown property in a build's name for any text. A Gradle project is
// found by its path, or failing that by its last name, since settings may put it anywhere.
func (l *linker) buildsNamed(name string) []*build {
	return l.buildNames.Get(name, func() (named []*build) {
		var namesakes []*build
		for _, b := range l.allBuilds() {
			before, rest, isOpen := strings.Cut(b.name, "${")
			switch after := rest[strings.LastIndexByte(rest, '}')+1:]; {
			case b.isMaven() == strings.HasPrefix(name, ":"):
			case b.name == name, isOpen && strings.HasPrefix(name, before) && strings.HasSuffix(name, after):
				named = append(named, b)
			case b.isMaven():
			case strings.HasSuffix(b.name, name):
				named = append(named, b)
			case strings.HasSuffix(b.name, name[strings.LastIndexByte(name, ':'):]):
				namesakes = append(namesakes, b)
			}
		}
		if named == nil {
			return namesakes
		}
		return named
	})
}

func (l *linker) allBuilds() []*build {
	if l.everyBuild != nil {
		return l.everyBuild
	}
	for _, script := range l.workspace.Paths {
		if isSource(script) {
			continue
		}
		if b := l.buildOf(folderOf(script)); b != nil && b.script == script {
			if b.name, l.everyBuild = gradleName(b.dir), append(l.everyBuild, b); b.isMaven() {
				text := cutElements(string(l.workspace.ProjectFile(script)), "parent", "dependencies", "build", "profiles", "reporting")
				b.name = l.expanded(b, firstElement(text, "artifactId"))
			}
		}
	}
	return l.everyBuild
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
