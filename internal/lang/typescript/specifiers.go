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
	key := specifierKey{path.Dir(from), specifier}
	return l.specifiers.Get(key, func() string { return l.resolve(key.folder, specifier) })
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
