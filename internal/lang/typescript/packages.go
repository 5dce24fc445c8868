package typescript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"featlens/internal/lang"
	"featlens/internal/parallel"
)

// decodeJSON fills in what it can from a project file, which may have comments.
// A broken file costs only the resolution that it would have steered.
func decodeJSON(text []byte, into any) {
	if plain, err := hujson.Standardize(append(bytes.Clone(bytes.TrimPrefix(text, []byte("\ufeff"))), '\n')); err == nil {
		_ = json.Unmarshal(plain, into)
	}
}

// manifest is a package.json.
type manifest struct {
	folder                                            string
	Name, Type, Source, Main, Module, Types, Tsconfig string

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string

	Exports, Workspaces any
	Imports             map[string]any
}

// version returns what the package asks of a dependency, such as "^1.0" or "file:../a", or "".
func (m *manifest) version(name string) string {
	return cmp.Or(m.Dependencies[name], m.DevDependencies[name], m.OptionalDependencies[name], m.PeerDependencies[name])
}

func (m *manifest) dependsOn(name string) bool { return m.version(name) != "" }

func (l *linker) manifestIn(folder string) *manifest {
	return l.manifests.Get(folder, func() *manifest {
		name := path.Join(folder, "package.json")
		if !l.Has(name) {
			return nil
		}
		return parallel.Once(l.Shared, name, func() *manifest {
			m := &manifest{folder: folder}
			decodeJSON(l.ProjectFile(name), m)
			return m
		})
	})
}

// upFrom yields the folder and each one above it.
func upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := folder; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}

func isWithin(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name, folder) && (len(name) == len(folder) || name[len(folder)] == '/')
}

// packageOf returns the package that holds the folder.
func (l *linker) packageOf(folder string) *manifest {
	for above := range upFrom(folder) {
		if m := l.manifestIn(above); m != nil {
			return m
		}
	}
	return nil
}

// packageNamed returns the repository's package that a specifier starts with,
// and the rest as "." or "./rest". Of several, the nearest to the folder wins.
func (l *linker) packageNamed(folder, specifier string) (nearest *manifest, subpath string) {
	name := packageName(specifier)
	subpath = "." + specifier[len(name):]
	if dependent := l.dependentOn(folder, name); dependent != nil {
		switch protocol, target, _ := strings.Cut(dependent.version(name), ":"); {
		case protocol == "file" || protocol == "link" || protocol == "portal" || protocol == "workspace" && isRelative(target):
			linked := path.Join(dependent.folder, target)
			return cmp.Or(l.manifestIn(linked), &manifest{folder: linked}), subpath
		// An alias, as in "workspace:@acme/real@*".
		case (protocol == "workspace" || protocol == "npm") && strings.LastIndex(target, "@") > 0:
			name = target[:strings.LastIndex(target, "@")]
		}
	}
	for _, m := range l.packages.Get(name, func() []*manifest { return l.manifestsNamed(name) }) {
		if nearest == nil || sharedFolders(m.folder, folder) > sharedFolders(nearest.folder, folder) {
			nearest = m
		}
	}
	return nearest, subpath
}

// dependentOn returns the nearest package around the folder that has the dependency, and so has it in its node_modules.
func (l *linker) dependentOn(folder, name string) *manifest {
	for above := range upFrom(folder) {
		if m := l.manifestIn(above); m != nil && m.dependsOn(name) {
			return m
		}
	}
	return nil
}

// installedName returns the name by which code in the folder can import a package of the repository, or "".
func (l *linker) installedName(folder string, home *manifest) string {
	if home.Name != "" && (l.dependentOn(folder, home.Name) != nil || home.Exports != nil && home == l.packageOf(folder)) {
		return home.Name
	}
	for above := range upFrom(folder) {
		m := l.manifestIn(above)
		if m == nil {
			continue
		}
		for _, name := range slices.Concat(sortedKeys(m.Dependencies), sortedKeys(m.DevDependencies)) {
			if strings.Contains(m.version(name), ":") {
				if linked, _ := l.packageNamed(above, name); linked == home {
					return name
				}
			}
		}
		// npm and Yarn link every member of a workspace at its root.
		for _, pattern := range targets(m.Workspaces) {
			outer, _, isDeep := strings.Cut(path.Join(above, pattern), "/**")
			if isMember, _ := path.Match(outer, home.folder); isMember || isDeep && isWithin(home.folder, outer) {
				return home.Name
			}
		}
	}
	return ""
}

// manifestsNamed decodes only the manifests whose text holds the name.
func (l *linker) manifestsNamed(name string) (named []*manifest) {
	paths := parallel.Once(l.Shared, "package.json", func() []string {
		return slices.DeleteFunc(slices.Clone(l.Paths), func(p string) bool { return p != "package.json" && !strings.HasSuffix(p, "/package.json") })
	})
	for _, p := range paths {
		if bytes.Contains(l.ProjectFile(p), []byte(`"`+name+`"`)) && l.manifestIn(path.Dir(p)).Name == name {
			named = append(named, l.manifestIn(path.Dir(p)))
		}
	}
	return named
}

func sharedFolders(a, b string) int { return lang.SharedFolders(a+"/", b+"/") }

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

func (l *linker) inPackage(folder, specifier string) string {
	if named, subpath := l.packageNamed(folder, specifier); named != nil {
		return l.packageModule(named, subpath)
	}
	return ""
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
		found := ""
		if target = strings.ReplaceAll(target, "*", star); isRelative(target) {
			found = l.sourceOf(m, target)
		} else if strings.HasPrefix(subpath, "#") {
			// Unlike an export, an import may lead to another package.
			found = l.inPackage(m.folder, target)
		}
		if found != "" {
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
	if o := l.optionsFor(m.folder); o.outDir != "" && o.outDir != m.folder && isWithin(path.Join(m.folder, stem), o.outDir) {
		inner := strings.TrimPrefix(path.Join(m.folder, stem), o.outDir)
		for _, root := range append([]string{o.rootDir}, o.include...) {
			if found := find(path.Join(root, inner)); root != "" && found != "" {
				return found
			}
		}
	}
	built, rest, _ := strings.Cut(stem, "/")
	if slices.Contains([]string{"dist", "build", "out", "lib", "es", "esm", "cjs", "types"}, built) {
		// Builds often add a folder for each format, as in dist/esm.
		for ; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if found := find(path.Join(m.folder, "src", rest)); found != "" && (built != "lib" || find(path.Join(m.folder, target)) == "") {
				return found
			} else if first, _, _ := strings.Cut(rest, "/"); len(l.Under(path.Join(m.folder, "src", first))) > 0 {
				break
			}
		}
	}
	if found := find(path.Join(m.folder, target)); found != "" || built != "dist" {
		return found
	}
	return find(path.Join(m.folder, strings.TrimPrefix(stem, "dist/")))
}
