package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"featlens/internal/code"
)

type specifierKey struct{ folder, specifier string }

// module returns the file that a specifier in another file means, or nil.
func (l *linker) module(from *code.File, specifier string) *code.File {
	if found := l.modulePath(from.Path, specifier); found != "" {
		return l.File(found)
	}
	return nil
}

func (l *linker) modulePath(from, specifier string) string {
	key := specifierKey{path.Dir(from), specifier}
	found, ok := l.specifiers[key]
	if !ok {
		found = l.resolve(key.folder, specifier)
		l.specifiers[key] = found
	}
	return found
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

func (l *linker) resolve(folder, specifier string) string {
	specifier, _, _ = strings.Cut(specifier, "?")
	switch {
	case specifier == "" || strings.HasPrefix(specifier, "node:"):
		return ""
	case !isRelative(specifier):
	case strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, "."):
		return l.folderModule(path.Join(folder, specifier))
	default:
		return l.fileOrFolder(path.Join(folder, specifier))
	}
	options := l.optionsFor(folder)
	if pattern, star, ok := bestPattern(options.paths, specifier); ok {
		for _, target := range options.paths[pattern] {
			if found := l.fileOrFolder(path.Join(options.pathsRoot(), strings.Replace(target, "*", star, 1))); found != "" {
				return found
			}
		}
	}
	if options.baseURL != "" {
		if found := l.fileOrFolder(path.Join(options.baseURL, specifier)); found != "" {
			return found
		}
	}
	if strings.HasPrefix(specifier, "#") {
		if own := l.packageOf(folder); own != nil {
			return l.mapped(own, own.Imports, specifier)
		}
		return ""
	}
	if named, subpath := l.packageNamed(folder, specifier); named != nil {
		return l.packageModule(named, subpath)
	}
	return ""
}

// bestPattern returns the key that matches most closely, and what its * stands for.
func bestPattern[V any](patterns map[string]V, specifier string) (best, star string, found bool) {
	if _, exact := patterns[specifier]; exact {
		return specifier, "", true
	}
	longest := -1
	for pattern := range patterns {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if !wild || len(prefix)+len(suffix) > len(specifier) || !strings.HasPrefix(specifier, prefix) || !strings.HasSuffix(specifier, suffix) {
			continue
		}
		if len(prefix) > longest || len(prefix) == longest && pattern > best {
			best, star, longest = pattern, specifier[len(prefix):len(specifier)-len(suffix)], len(prefix)
		}
	}
	return best, star, longest >= 0
}

func (l *linker) fileOrFolder(name string) string {
	if found := l.fileModule(name); found != "" {
		return found
	}
	return l.folderModule(name)
}

// fileModule prefers an implementation to its declaration file.
func (l *linker) fileModule(name string) string {
	candidates := []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs"}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch extension := path.Ext(name); extension {
	case ".js", ".jsx":
		candidates = []string{".ts", ".tsx", extension, ".jsx", ".d.ts"}
	case ".mjs", ".cjs":
		candidates = []string{extension[:2] + "ts", extension, ".d" + extension[:2] + "ts"}
	case ".ts", ".tsx", ".mts", ".cts":
		candidates = []string{extension}
	default:
		stem = name
	}
	for _, extension := range candidates {
		if l.Has(stem + extension) {
			return stem + extension
		}
	}
	return ""
}

func (l *linker) folderModule(folder string) string {
	if m := l.manifestIn(folder); m != nil {
		if found := l.entryPoint(m); found != "" {
			return found
		}
	}
	return l.fileModule(path.Join(folder, "index"))
}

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
	folder                            string
	Name, Source, Main, Module, Types string
	Type                              string
	Exports                           any
	Imports                           map[string]any
}

func (l *linker) manifestIn(folder string) *manifest {
	m, ok := l.manifests[folder]
	if !ok {
		if m = (&manifest{folder: folder}); !l.readJSON(path.Join(folder, "package.json"), m) {
			m = nil
		}
		l.manifests[folder] = m
	}
	return m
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
	named, ok := l.packages[name]
	if !ok {
		if l.manifestPaths == nil {
			l.manifestPaths = []string{}
			for _, p := range l.Paths {
				if p == "package.json" || strings.HasSuffix(p, "/package.json") {
					l.manifestPaths = append(l.manifestPaths, p)
				}
			}
		}
		for _, p := range l.manifestPaths {
			if bytes.Contains(l.manifestText(p), []byte(`"`+name+`"`)) && l.manifestIn(path.Dir(p)).Name == name {
				named = append(named, l.manifestIn(path.Dir(p)))
			}
		}
		l.packages[name] = named
	}
	for _, m := range named {
		if nearest == nil || sharedFolders(m.folder, folder) > sharedFolders(nearest.folder, folder) {
			nearest = m
		}
	}
	return nearest, "." + specifier[len(name):]
}

func (l *linker) manifestText(name string) []byte {
	text, ok := l.manifestTexts[name]
	if !ok {
		text = l.ProjectFile(name)
		l.manifestTexts[name] = text
	}
	return text
}

func sharedFolders(a, b string) (count int) {
	others := strings.Split(b, "/")
	for i, part := range strings.Split(a, "/") {
		if i == len(others) || part != others[i] {
			break
		}
		count++
	}
	return count
}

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

// options are the compiler's settings that steer resolution. Folders are
// relative to the repository's root.
type options struct {
	baseURL, pathsFolder string
	paths                map[string][]string
	// needsExtensions is set when Node's own rules for modules apply.
	needsExtensions bool
}

func (o *options) pathsRoot() string {
	if o.baseURL != "" {
		return o.baseURL
	}
	return o.pathsFolder
}

func (l *linker) optionsFor(folder string) *options {
	if known := l.options[folder]; known != nil {
		return known
	}
	o := &options{}
	if !l.readOptions(path.Join(folder, "tsconfig.json"), folder, o, map[string]bool{}) &&
		!l.readOptions(path.Join(folder, "jsconfig.json"), folder, o, map[string]bool{}) && folder != path.Dir(folder) {
		o = l.optionsFor(path.Dir(folder))
	}
	l.options[folder] = o
	return o
}

// readOptions lays a configuration, and first those that it extends, over o.
func (l *linker) readOptions(name, projectFolder string, o *options, seen map[string]bool) bool {
	var config struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
			Module  string
		}
	}
	if seen[name] || !l.readJSON(name, &config) {
		return false
	}
	seen[name] = true
	folder := path.Dir(name)
	for _, base := range targets(config.Extends) {
		location := path.Join(folder, base)
		if !isRelative(base) {
			m, subpath := l.packageNamed(folder, base)
			if m == nil {
				continue
			}
			location = path.Join(m.folder, subpath)
		}
		_ = l.readOptions(location, projectFolder, o, seen) || l.readOptions(location+".json", projectFolder, o, seen) ||
			l.readOptions(path.Join(location, "tsconfig.json"), projectFolder, o, seen)
	}
	expand := func(value string) string {
		return strings.Replace(value, "${configDir}", relativePath(folder, projectFolder), 1)
	}
	own := config.CompilerOptions
	if own.BaseURL != nil {
		o.baseURL = path.Join(folder, expand(*own.BaseURL))
	}
	if own.Paths != nil {
		o.paths, o.pathsFolder = own.Paths, folder
		for _, list := range own.Paths {
			for i := range list {
				list[i] = expand(list[i])
			}
		}
	}
	if own.Module != "" {
		o.needsExtensions = strings.HasPrefix(strings.ToLower(own.Module), "node")
	}
	// A configuration may only list those beside it, which hold the settings.
	for _, reference := range config.References {
		if beside := path.Join(folder, reference.Path); o.paths == nil && path.Dir(beside) == folder {
			l.readOptions(beside, projectFolder, o, seen)
		}
	}
	return true
}

// relativePath returns a path from the folder, starting with a dot.
func relativePath(folder, to string) string {
	if folder == "." {
		return "./" + to
	}
	shared := sharedFolders(folder, to)
	up := strings.Repeat("../", strings.Count(folder, "/")+1-shared)
	if up == "" {
		up = "./"
	}
	return up + strings.Join(strings.Split(to, "/")[shared:], "/")
}
