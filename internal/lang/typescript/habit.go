package typescript

import (
	"iter"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// habit is how a file and those around it import the repository's modules.
type habit struct {
	style
	// folder is where the importing file stands.
	folder string
	// needsExtension is set if Node's rules for ES modules apply, unless a bundler steps in.
	needsExtension bool
	// namesSources is set if specifiers end as the files do, unless the imports in sight say otherwise.
	namesSources bool
	seen         []sighting
}

// sighting is an import of one of the repository's modules.
type sighting struct {
	resolution
	specifier string
	distance  int
	weight    int
}

// ownWeight is what a file's own import counts for, against 1 for a neighbour's.
const ownWeight = 4

// distance is 0 for a module in the folder, 1 for one below it, and one more for each "../", up to 4.
func distance(folder, module string) int {
	if path.Dir(module) == folder {
		return 0
	}
	return 1 + min(strings.Count(relativePath(folder, module), "../"), 3)
}

func isWritten(imported code.Import) bool {
	return imported.Flags&importComment == 0 && imported.Module != ""
}

func isNoPlace(file *code.File) bool { return withoutExtension(file.Path) == lang.NoPlace }

// habitFor returns the habit by which the file imports e. With no place, that of e's own surroundings counts.
func (l *linker) habitFor(file *code.File, e *code.Entity) *habit {
	if isNoPlace(file) {
		file = e.File
	}
	return l.habits.Get(file, func() *habit { return l.habitOf(file) })
}

func (l *linker) habitOf(file *code.File) *habit {
	h := &habit{style: style{javaScript: isUntyped(file)}, folder: path.Dir(file.Path)}
	own, extension := l.packageOf(h.folder), path.Ext(file.Path)
	isModule := strings.HasPrefix(extension, ".m") || own != nil && own.Type == "module" && !strings.HasPrefix(extension, ".c")
	h.needsExtension = isModule && (isJavaScript(file.Path) || l.optionsFor(h.folder).followsNode())
	if extension == ".cjs" || extension == ".js" && !isModule && own != nil {
		h.flags = importRequire
	}
	// Node takes a script for CommonJS unless its package says otherwise. Deno needs a module's own
	// extension, which the other runners of TypeScript accept.
	if lang.IsScript(file.Path) && isUntyped(file) {
		h.needsExtension, h.flags = isModule, importRequire*uint8(number(!isModule))
	}
	h.namesSources = lang.IsScript(file.Path) && !isUntyped(file)
	hasStyle := l.observe(h, file, ownWeight, false)
	// The neighbours are few, so that a query loads little more than it has already.
	const enoughImports, mostFiles = 12, 16
	read := 0
	for neighbour := range l.neighbours(file.Path) {
		if read++; read > mostFiles || read > 2 && len(h.seen) >= enoughImports && h.knowsFarImports() {
			break
		} else if facts := l.File(neighbour); facts != nil {
			hasStyle = l.observe(h, facts, 1, hasStyle)
		}
	}
	// The file's own exports say more about its kind of module than any neighbour.
	if !slices.ContainsFunc(file.Imports, isWritten) {
		exports := slices.IndexFunc(file.Imports, func(imported code.Import) bool { return imported.Flags&importComment == 0 })
		if i := slices.IndexFunc(file.Entities, func(e *code.Entity) bool { return e.Is(flagExported) && e.Kind != code.Type }); i >= 0 {
			h.flags = h.flags&^importRequire | importRequire*uint8(number(file.Entities[i].Is(flagUnscoped)))
		} else if exports >= 0 {
			h.flags = h.flags&^importRequire | file.Imports[exports].Flags&importRequire
		}
	}
	return h
}

func (h *habit) knowsFarImports() bool {
	return slices.ContainsFunc(h.seen, func(s sighting) bool { return s.distance > 1 })
}

// leaves reports whether a relative import goes out of the folder.
func (h *habit) leaves(folder string) bool {
	return slices.ContainsFunc(h.seen, func(s sighting) bool { return s.route == "" && !isWithin(s.file, folder) })
}

// observe notes a file's imports, and takes the style of its first if there is none yet. It reports whether there is one now.
func (l *linker) observe(h *habit, file *code.File, weight int, hasStyle bool) bool {
	folder, previous := path.Dir(file.Path), ""
	for _, imported := range file.Imports {
		if !isWritten(imported) || imported.Module == previous {
			continue
		}
		if previous = imported.Module; !hasStyle {
			h.flags, hasStyle = imported.Flags, true
		}
		// A server that uses require may share its package with a client whose aliases only a bundler knows.
		if found := l.resolved(folder, imported.Module); found.file != "" && (imported.Flags^h.flags)&importRequire == 0 {
			h.seen = append(h.seen, sighting{found, imported.Module, distance(folder, found.file), weight})
		}
	}
	return hasStyle
}

// neighbours yields a few files from each folder above the file, nearest first, that are built as it is.
func (l *linker) neighbours(filePath string) iter.Seq[string] {
	const perFolder = 5
	own, options := l.packageOf(path.Dir(filePath)), l.optionsFor(path.Dir(filePath))
	return func(yield func(string) bool) {
		inner := filePath
		for folder := range upFrom(path.Dir(filePath)) {
			others := l.Under(folder)
			if inner == filePath && len(l.In(folder)) > 2 {
				others = l.In(folder)
			}
			others = slices.DeleteFunc(slices.Clone(others), func(other string) bool {
				return isWithin(other, inner) || !isBuiltAlike(filePath, other) || isTest(other) && !isTest(filePath)
			})
			for i := 0; i < len(others); i += 1 + (len(others)-1)/perFolder {
				at := path.Dir(others[i])
				if l.packageOf(at) == own && l.optionsFor(at).folder == options.folder && !yield(others[i]) {
					return
				}
			}
			if inner = folder; own != nil && folder == own.folder {
				return
			}
		}
	}
}

func isBuiltAlike(filePath, other string) bool {
	own, theirs := moduleKind(filePath), moduleKind(other)
	return own == theirs || isComponent(filePath) && (theirs == ".ts" || theirs == ".js") || own == ".ts" && isComponent(other)
}

// runsUnbuilt reports whether the file seems to be run by Node as it is, so that it can load only JavaScript.
func (l *linker) runsUnbuilt(file *code.File) bool {
	if !strings.HasSuffix(file.Path, "js") {
		return false
	}
	h := l.habitFor(file, nil)
	return (h.flags&importRequire != 0 || h.needsExtension && h.extension("") != "") &&
		!slices.ContainsFunc(h.seen, func(s sighting) bool { return needsBuild(s.file) })
}

func needsBuild(filePath string) bool {
	return !strings.HasSuffix(filePath, "js") && !isDeclarationFile(filePath)
}

// moduleKind is the same for files whose imports follow the same rules.
func moduleKind(filePath string) string { return strings.TrimSuffix(path.Ext(filePath), "x") }

// extension returns what specifiers on a route end in: "", ".js" for the built file's extension, or ".ts" for the source's.
func (h *habit) extension(route string) string {
	votes := map[string]int{}
	for _, s := range h.seen {
		written, weight := path.Ext(s.specifier), s.weight
		if s.route == route {
			weight *= 100
		}
		switch {
		// Some extensions can't be left out, and a package or an exact alias has none.
		case !slices.Contains([]string{".ts", ".js"}, moduleKind(s.file)) || s.route != "" && !strings.HasSuffix(s.route, "*"):
		case slices.Contains(extensions, written):
			votes[moduleKind(s.specifier)] += weight
		default:
			votes[""] += weight
		}
	}
	best := ""
	if h.namesSources && votes[""] == 0 {
		best = ".ts"
	} else if h.needsExtension && (!h.javaScript || votes[""] == 0) {
		best, votes[""] = ".js", 0
	}
	for _, extension := range []string{".js", ".ts"} {
		if votes[extension] > votes[best] {
			best = extension
		}
	}
	return best
}

// favours weighs a route against a relative specifier, for a module at a distance. A project that
// takes the route for near modules takes it for far ones too, and the other way round for relative specifiers.
func (h *habit) favours(way spelling, far int) (score int, isUsed bool) {
	for _, s := range h.seen {
		weight := s.weight
		if s.distance == far {
			weight *= 4
		}
		if isUsed = isUsed || s.route == way.route; s.route == way.route && s.distance <= far {
			score += weight
		} else if s.route == "" && s.distance >= far && isWithin(s.file, way.root) {
			score -= weight
		}
	}
	return score, isUsed
}
