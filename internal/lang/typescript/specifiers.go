package typescript

import (
	"path"
	"strings"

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
	return l.resolved(path.Dir(from), specifier).file
}

// resolution is the path of the file that a specifier means, or "", and the route that leads there.
type resolution struct {
	file string
	// route is the alias's pattern, the package's name, byBaseURL, or "" for a relative specifier.
	route string
}

const byBaseURL = "*"

func (l *linker) resolved(folder, specifier string) resolution {
	return l.specifiers.Get(specifierKey{folder, specifier}, func() resolution { return l.resolve(folder, specifier) })
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

func (l *linker) resolve(folder, specifier string) resolution {
	specifier, _, _ = strings.Cut(specifier, "?")
	if specifier == "" || strings.HasPrefix(specifier, "node:") {
		return resolution{}
	} else if isRelative(specifier) {
		return resolution{file: l.relativeModule(folder, specifier)}
	}
	options := l.optionsFor(folder)
	if found := l.throughPaths(options.paths, specifier); found.file != "" {
		return found
	}
	if options.baseURL != "" {
		if found := l.fileOrFolder(path.Join(options.baseURL, specifier)); found != "" {
			return resolution{found, byBaseURL}
		}
	}
	if own := l.packageOf(folder); own != nil && specifier[0] == '#' {
		if found := l.mapped(own, own.Imports, specifier); found != "" {
			pattern, _, _ := bestPattern(own.Imports, specifier)
			return resolution{found, pattern}
		}
	} else if found := l.inPackage(folder, specifier); found != "" {
		return resolution{found, packageName(specifier)}
	}
	// The bundler of an outer package may give the same alias another meaning.
	if pattern, _, _ := bestPattern(options.paths, specifier); pattern != "" && pattern != "*" {
		return resolution{}
	}
	return l.throughPaths(l.aliasesFor(folder), specifier)
}

// relativeModule also looks in the folders that rootDirs merges with the importer's.
func (l *linker) relativeModule(folder, specifier string) string {
	find, name := l.fileOrFolder, path.Join(folder, specifier)
	if strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, ".") {
		find = l.folderModule
	}
	if found := find(name); found != "" {
		return found
	}
	roots, own := l.optionsFor(folder).rootDirs, ""
	for _, root := range roots {
		if isWithin(name, root) && len(root) > len(own) {
			own = root
		}
	}
	for _, root := range roots {
		if found := find(path.Join(root, relativePath(own, name))); own != "" && found != "" {
			return found
		}
	}
	return ""
}

// pathMap gives the places that each pattern stands for, from the repository's root. A pattern and its places may have a *.
type pathMap map[string][]string

func (l *linker) throughPaths(paths pathMap, specifier string) resolution {
	if pattern, star, ok := bestPattern(paths, specifier); ok {
		for _, target := range paths[pattern] {
			if found := l.fileOrFolder(path.Clean(strings.Replace(target, "*", star, 1))); found != "" {
				return resolution{found, pattern}
			}
		}
	}
	return resolution{}
}

// bestPattern returns the key that matches most closely, and what its * stands for.
func bestPattern[V any](patterns map[string]V, specifier string) (best, star string, found bool) {
	if _, exact := patterns[specifier]; exact {
		return specifier, "", true
	}
	longest := -1
	for pattern := range patterns {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if !wild || !strings.HasPrefix(specifier, prefix) || !strings.HasSuffix(specifier[len(prefix):], suffix) {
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
	candidates := []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".vue"}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch extension := path.Ext(name); extension {
	case ".js", ".jsx":
		candidates = []string{".ts", ".tsx", extension, ".jsx", ".d.ts"}
	case ".mjs", ".cjs":
		candidates = []string{extension[:2] + "ts", extension, ".d" + extension[:2] + "ts"}
	case ".ts", ".tsx", ".mts", ".cts":
		candidates = []string{extension}
	case ".vue", ".svelte":
		// Svelte's store.svelte.ts is imported as store.svelte.
		candidates = []string{extension, extension + ".ts", extension + ".js"}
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
