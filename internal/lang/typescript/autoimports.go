package typescript

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

var autoImporters = []string{"nuxt", "nitro", "nitropack", "unimport", "unplugin-auto-import", "wxt"}

// autoImports reports whether the file's build may add imports by itself, as Nuxt does.
func (l *linker) autoImports(file *code.File) bool {
	for folder := file.Path; folder != "."; {
		folder = path.Dir(folder)
		if m := l.manifestIn(folder); m != nil && slices.ContainsFunc(autoImporters, m.dependsOn) {
			return true
		}
	}
	return false
}

// autoImported finds what a file of such a build names with no import, in the folders that those builds scan.
func (l *linker) autoImported(from *code.File, name string) symbol {
	isNear := func(other string) bool { return l.packageOf(path.Dir(other)) == l.packageOf(path.Dir(from.Path)) }
	// Any Vue application may register its components for all templates.
	if strings.HasSuffix(from.Path, ".vue") && resolve.IsCapitalised(name) {
		if paths := l.componentsNamed(name); slices.ContainsFunc(paths, isNear) {
			return l.export(l.File(paths[slices.IndexFunc(paths, isNear)]), "default")
		}
	}
	if !l.autoImports(from) {
		return symbol{}
	}
	for _, other := range l.Declaring(name) {
		if lang.InFolder(other, "composables", "utils", "stores") && isNear(other) {
			if found := l.export(l.File(other), name); found.exists() {
				return found
			}
		}
	}
	return symbol{}
}

// componentsNamed returns the files that a tag may mean: components/ui/Button.vue is UiButton, or else Button.
func (l *linker) componentsNamed(tag string) []string {
	if l.components == nil {
		l.components = map[string][]string{}
		for _, filePath := range l.Paths {
			if _, inner, found := strings.Cut("/"+filePath, "/components/"); found && strings.HasSuffix(inner, ".vue") {
				short, long := componentName(filePath), componentName(strings.ReplaceAll(strings.TrimSuffix(inner, "/index.vue"), "/", "-"))
				l.components[short] = append(l.components[short], filePath)
				l.components[long] = slices.Insert(l.components[long], 0, filePath)
			}
		}
	}
	return l.components[tag]
}
