package python

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// project is what a folder's packaging files say of where modules are. Its paths start at that folder.
type project struct {
	// roots are the folders from which imports start, and include has the patterns for
	// the packages in them. With none, all count.
	roots, include []string
	// mounts maps a package's dotted name to its folder.
	mounts map[string]string
}

func (p *project) mount(name, dir string) {
	if name == "" {
		p.roots = append(p.roots, dir)
	} else {
		p.mounts[name] = dir
	}
}

// projectsOver yields the project of each folder that has one, from dir upwards.
func (l *layout) projectsOver(dir string) iter.Seq2[string, *project] {
	return func(yield func(string, *project) bool) {
		for ; ; dir = path.Dir(dir) {
			if p := l.projects.Get(dir, func() *project { return l.readProject(dir) }); p != nil && !yield(dir, p) || dir == path.Dir(dir) {
				return
			}
		}
	}
}

func (l *layout) readProject(dir string) *project {
	if !l.isMarkedRoot(dir) {
		return nil
	}
	p := &project{mounts: map[string]string{}}
	read := func(name string, parse func(string)) {
		if filePath := path.Join(dir, name); l.Has(filePath) {
			parse(string(l.ProjectFile(filePath)))
		}
	}
	if script := l.File(path.Join(dir, "setup.py")); script != nil {
		for _, expr := range script.Exprs {
			if expr.Op == opSetup {
				p.readSetupScript(expr.Name)
			}
		}
	}
	read("setup.cfg", p.readSetupConfig)
	read("pyproject.toml", p.readPyproject)
	return p
}

// readPyproject knows the settings of setuptools, Poetry, Hatch, PDM, Flit, uv, maturin and pytest.
func (p *project) readPyproject(text string) {
	var document map[string]any
	if toml.Unmarshal([]byte(text), &document) != nil {
		return
	}
	tool := func(keys string) any { return lookUp(document["tool"], strings.Fields(keys)...) }
	directories, _ := tool("setuptools package-dir").(map[string]any)
	for name, dir := range directories {
		p.mount(name, cmp.Or(texts(dir)...))
	}
	if find := tool("setuptools packages find"); find != nil {
		p.discover(texts(lookUp(find, "where")), texts(lookUp(find, "include")))
	} else if listed := texts(tool("setuptools packages")); listed != nil {
		p.discover(nil, listed)
	}
	packages, _ := tool("poetry packages").([]any)
	for _, entry := range packages {
		from, include := cmp.Or(texts(lookUp(entry, "from"))...), cmp.Or(texts(lookUp(entry, "include"))...)
		top, _, _ := strings.Cut(include, "/")
		if to := cmp.Or(texts(lookUp(entry, "to"))...); to != "" {
			p.mount(dotted(path.Join(to, top)), path.Join(from, top))
		} else {
			p.discover([]string{from}, []string{top})
		}
	}
	for _, table := range []string{"hatch build ", "hatch build targets wheel "} {
		for _, dir := range texts(tool(table + "packages")) {
			p.discover([]string{path.Dir(path.Clean(dir))}, []string{path.Base(dir)})
		}
		p.roots = append(p.roots, texts(tool(table+"sources"))...)
		rewritten, _ := tool(table + "sources").(map[string]any)
		for dir, name := range rewritten {
			p.mount(dotted(cmp.Or(texts(name)...)), dir)
		}
	}
	if module := texts(tool("flit module name")); module != nil {
		p.discover(nil, module)
	}
	for _, keys := range []string{"pdm build package-dir", "maturin python-source", "uv build-backend module-root"} {
		p.roots = append(p.roots, texts(tool(keys))...)
	}
	// A test run's "." is the folder that it starts in, which says nothing of namespace packages.
	forTests := slices.Concat(texts(tool("pytest ini_options pythonpath")), texts(tool("pytest pythonpath")))
	p.roots = append(p.roots, slices.DeleteFunc(forTests, func(dir string) bool { return path.Clean(dir) == "." })...)
	slices.Sort(p.roots)
}

func dotted(dir string) string { return strings.ReplaceAll(strings.Trim(dir, "/"), "/", ".") }

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// texts returns a string, or the strings in a list.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	}
	return all
}

// discover notes that packages are searched for in the folders, or else in the project's own.
func (p *project) discover(where, include []string) {
	if where == nil && len(p.roots) == 0 {
		where = []string{"."}
	}
	p.roots, p.include = append(p.roots, where...), append(p.include, include...)
}

// readSetupConfig reads setuptools' options, in which a value goes on over indented lines.
func (p *project) readSetupConfig(text string) {
	values, section, key := map[string]string{}, "", ""
	for line := range strings.Lines(text) {
		switch content := strings.TrimSpace(line); {
		case content == "" || content[0] == '#' || content[0] == ';':
		case line[0] == '[':
			section = strings.Trim(content, "[]")
		case line[0] == ' ' || line[0] == '\t':
			values[key] += "\n" + content
		default:
			name, value, _ := strings.Cut(content, "=")
			key = section + " " + strings.TrimSpace(name)
			values[key] = value
		}
	}
	items := func(key string) (all []string) {
		for item := range strings.FieldsFuncSeq(strings.ReplaceAll(values[key], " ", ""), func(r rune) bool { return r == '\n' || r == ',' }) {
			all = append(all, item)
		}
		return all
	}
	for _, entry := range items("options package_dir") {
		if name, dir, found := strings.Cut(entry, "="); found {
			p.mount(name, dir)
		}
	}
	if where := items("options.packages.find where"); where != nil || strings.Contains(values["options packages"], "find_namespace:") {
		p.discover(where, items("options.packages.find include"))
	}
}

var setupCalls = sync.OnceValue(func() (s struct{ directories, entry, find, where, include, text *regexp.Regexp }) {
	s.directories = regexp.MustCompile(`package_dir["']?\s*[=:]\s*\{[^}]*\}`)
	s.entry = regexp.MustCompile(`["']([\w.]*)["']\s*:\s*["']([^"']*)["']\s*[,}]`)
	s.find = regexp.MustCompile(`find_(namespace_)?packages\(([^)]*)`)
	s.where = regexp.MustCompile(`(?:^|where\s*=)\s*["']([^"']*)`)
	s.include = regexp.MustCompile(`\binclude\s*=\s*[(\[][^\]]*`)
	s.text = regexp.MustCompile(`["']([^"']*)["']`)
	return s
})

// noteSetup keeps what readSetupScript needs among the facts, so that it sees no masked body.
func (x *extractor) noteSetup() {
	if path.Base(x.File.Path) == "setup.py" {
		calls := append(setupCalls().find.FindAllString(x.text, -1), setupCalls().directories.FindString(x.text))
		x.Expr(opSetup, strings.Join(calls, ")\n"), 0)
	}
}

// readSetupScript reads the arguments of setup() that are written as literals.
func (p *project) readSetupScript(text string) {
	groups := func(pattern *regexp.Regexp, text string) (all []string) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			all = append(all, match[1:]...)
		}
		return all
	}
	calls := setupCalls()
	for entry := range slices.Chunk(groups(calls.entry, calls.directories.FindString(text)), 2) {
		p.mount(entry[0], entry[1])
	}
	for call := range slices.Chunk(groups(calls.find, text), 2) {
		if where := groups(calls.where, call[1]); call[0] != "" || where != nil && where[0] != "." {
			p.discover(where, groups(calls.text, calls.include.FindString(call[1])))
		}
	}
}

// isDeclaredRoot reports whether a project has imports start at the folder, and takes the package top from it.
func (l *layout) isDeclaredRoot(dir, top string) bool {
	for home, p := range l.projectsOver(dir) {
		takes := func(pattern string) bool { matches, _ := path.Match(topPackage(pattern), top); return matches }
		if slices.ContainsFunc(p.roots, func(root string) bool { return path.Join(home, root) == dir }) {
			return top == "" || p.include == nil || slices.ContainsFunc(p.include, takes)
		}
	}
	return false
}

// mountedName returns the name of a location below a folder that a project gives another name, or "".
func (l *layout) mountedName(location string) (name string) {
	for home, p := range l.projectsOver(location) {
		deepest := 0
		for _, mounted := range slices.Sorted(maps.Keys(p.mounts)) {
			dir := path.Join(home, p.mounts[mounted])
			rest, isBelow := strings.CutPrefix(location+"/", strings.TrimPrefix(dir+"/", "./"))
			// A project that is its own package still keeps its tests and scripts outside that.
			if isBelow && len(dir) > deepest && (dir != home || l.isPackage(dir) && (location == "." || l.isPackage(path.Dir(location)))) {
				name, deepest = strings.TrimSuffix(mounted+"."+dotted(strings.TrimPrefix(rest, ".")), "."), len(dir)
			}
		}
		if name != "" {
			break
		}
	}
	return name
}

// declaredLocations returns where the projects around a folder would have a module.
func (l *layout) declaredLocations(dir, module string) (locations []string) {
	for home, p := range l.projectsOver(dir) {
		for _, mounted := range slices.Backward(slices.Sorted(maps.Keys(p.mounts))) {
			if rest, isBelow := strings.CutPrefix(module+".", mounted+"."); isBelow {
				locations = append(locations, path.Join(home, p.mounts[mounted], strings.ReplaceAll(rest, ".", "/")))
			}
		}
		for _, root := range p.roots {
			locations = append(locations, path.Join(home, root, strings.ReplaceAll(module, ".", "/")))
		}
	}
	return locations
}
