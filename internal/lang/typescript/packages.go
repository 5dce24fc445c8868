package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"featlens/internal/lang/resolve"
)

// readJSON fills in what it can from a project file, which may have comments.
// A broken file costs only the resolution that it would have steered.
func (l *linker) readJSON(name string, into any) bool {
	if !l.Has(name) {
		return false
	}
	text := bytes.TrimPrefix(l.ProjectFile(name), []byte("\ufeff"))
	if plain, err := hujson.Standardize(append(bytes.Clone(text), '\n')); err == nil {
		_ = json.Unmarshal(plain, into)
	}
	return true
}

// manifest is a package.json.
type manifest struct {
	folder                                          string
	Name, Source, Main, Module, Types               string
	Type                                            string
	Dependencies, DevDependencies, PeerDependencies map[string]string
	Exports                                         any
	Imports                                         map[string]any
}

func (m *manifest) dependsOn(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != "" || m.PeerDependencies[name] != ""
}

func (l *linker) manifestIn(folder string) *manifest {
	return l.manifests.Get(folder, func() *manifest {
		if m := (&manifest{folder: folder}); l.readJSON(path.Join(folder, "package.json"), m) {
			return m
		}
		return nil
	})
}

// packageOf returns the package that holds the folder.
func (l *linker) packageOf(folder string) *manifest {
	for ; ; folder = path.Dir(folder) {
		if m := l.manifestIn(folder); m != nil || folder == path.Dir(folder) {
			return m
		}
	}
}

// packageNamed returns the repository's package that a specifier starts with,
// and the rest as "." or "./rest". Of several, the nearest to the folder wins.
func (l *linker) packageNamed(folder, specifier string) (nearest *manifest, subpath string) {
	parts := strings.Split(specifier, "/")
	length := min(len(parts), 1+int(number(strings.HasPrefix(specifier, "@"))))
	name := strings.Join(parts[:length], "/")
	for _, m := range l.packages.Get(name, func() []*manifest { return l.manifestsNamed(name) }) {
		if nearest == nil || sharedFolders(m.folder, folder) > sharedFolders(nearest.folder, folder) {
			nearest = m
		}
	}
	return nearest, "." + specifier[len(name):]
}

// manifestsNamed decodes only the manifests whose text holds the name.
func (l *linker) manifestsNamed(name string) (named []*manifest) {
	if l.manifestPaths == nil {
		l.manifestPaths = []string{}
		for _, p := range l.Paths {
			if p == "package.json" || strings.HasSuffix(p, "/package.json") {
				l.manifestPaths = append(l.manifestPaths, p)
			}
		}
	}
	for _, p := range l.manifestPaths {
		text := l.manifestTexts.Get(p, func() []byte { return l.ProjectFile(p) })
		if bytes.Contains(text, []byte(`"`+name+`"`)) && l.manifestIn(path.Dir(p)).Name == name {
			named = append(named, l.manifestIn(path.Dir(p)))
		}
	}
	return named
}

func sharedFolders(a, b string) int { return resolve.SharedFolders(a+"/", b+"/") }

func (m *manifest) subpaths() map[string]any {
	if table, ok := m.Exports.(map[string]any); ok {
		for key := range table {
			if strings.HasPrefix(key, ".") {
				return table
			}
		}
	}
	return map[string]any{".": m.Exports}
}

func (l *linker) packageModule(m *manifest, subpath string) string {
	if found := l.mapped(m, m.subpaths(), subpath); found != "" {
		return found
	}
	if subpath == "." {
		return l.folderModule(m.folder)
	}
	if m.Exports != nil {
		return ""
	}
	if found := l.sourceOf(m, subpath); found != "" {
		return found
	}
	return l.fileOrFolder(path.Join(m.folder, "src", subpath))
}

func (l *linker) entryPoint(m *manifest) string {
	for _, target := range []string{m.Source, m.Module, m.Main, m.Types, "src/index"} {
		if found := l.sourceOf(m, target); found != "" {
			return found
		}
	}
	return ""
}

// mapped looks a subpath up in a package's exports or imports.
func (l *linker) mapped(m *manifest, table map[string]any, subpath string) string {
	pattern, star, _ := bestPattern(table, subpath)
	for _, target := range targets(table[pattern]) {
		if found := l.sourceOf(m, strings.ReplaceAll(target, "*", star)); found != "" {
			return found
		}
	}
	return ""
}

// targets lists the paths under every condition, with declaration files last.
func targets(entry any) (paths []string) {
	switch entry := entry.(type) {
	case string:
		return []string{entry}
	case []any:
		for _, inner := range entry {
			paths = append(paths, targets(inner)...)
		}
	case map[string]any:
		for _, condition := range slices.Concat([]string{"source", "import", "default"}, sortedKeys(entry)) {
			if inner, ok := entry[condition]; ok && len(paths) < maxAlternatives {
				paths = append(paths, targets(inner)...)
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return int(number(isDeclarationFile(a)) - number(isDeclarationFile(b))) })
	return paths
}

// sourceOf returns the source of a package's file, which may be named by where
// the build puts it.
func (l *linker) sourceOf(m *manifest, target string) string {
	if target == "" {
		return ""
	}
	find := func(name string) string {
		if found := l.fileModule(name); found != "" {
			return found
		}
		return l.fileModule(path.Join(name, "index"))
	}
	stem := path.Clean(target)
	if slices.Contains(extensions, path.Ext(stem)) {
		stem = withoutExtension(stem)
	}
	built, rest, _ := strings.Cut(stem, "/")
	if slices.Contains([]string{"dist", "build", "out", "lib", "es", "esm", "cjs", "types"}, built) {
		// Builds often add a folder for each format, as in dist/esm.
		for ; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if found := find(path.Join(m.folder, "src", rest)); found != "" && (built != "lib" || find(path.Join(m.folder, target)) == "") {
				return found
			}
		}
	}
	if found := find(path.Join(m.folder, target)); found != "" || built != "dist" {
		return found
	}
	return find(path.Join(m.folder, strings.TrimPrefix(stem, "dist/")))
}
