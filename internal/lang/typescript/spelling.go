package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

// spelling is a specifier that isn't relative.
type spelling struct {
	specifier, route string
	// root is the folder that the route leads into.
	root string
	// isSure is set if it is known to resolve though no file nearby takes the route: a
	// package's name or imports, or one of the compiler's paths in a file that the compiler reads.
	isSure bool
}

// specifierFor returns the specifier by which the file should import e, and the module that it means.
func (l *linker) specifierFor(file *code.File, e *code.Entity, h *habit) (string, *code.File) {
	modules := l.modulesFor(file, e, h)
	for _, module := range modules {
		for _, imported := range file.Imports {
			if isWritten(imported) && l.modulePath(file.Path, imported.Module) == module && l.offers(module, e) {
				return imported.Module, l.File(module)
			}
		}
	}
	// Another package is entered by its name or an alias, if any module that offers e has one.
	first := ""
	for _, module := range modules {
		if !l.offers(module, e) {
			continue
		}
		if specifier := l.spell(file, module, h); specifier != "" {
			return specifier, l.File(module)
		} else if first = cmp.Or(first, module); l.foreignPackage(file, e) == nil {
			break
		}
	}
	return relativePath(path.Dir(file.Path), l.written(first, h.extension(""), h.javaScript)), l.File(first)
}

func (l *linker) offers(module string, e *code.Entity) (exported bool) {
	if facts := l.File(module); facts != nil {
		_, exported = l.exportedAs(facts, e)
	}
	return exported || module == e.File.Path
}

// modulesFor lists e's module and the barrels that may pass it on, the most usual first. A barrel
// around the importing file is left out, since importing it would make a cycle.
func (l *linker) modulesFor(file *code.File, e *code.Entity, h *habit) []string {
	var modules []string
	home := l.foreignPackage(file, e)
	if home != nil {
		for _, way := range l.entrancesTo(home, e.File.Path) {
			modules = append(modules, way.module)
		}
	}
	modules = append(modules, e.File.Path)
	for folder := range upFrom(path.Dir(e.File.Path)) {
		if isWithin(file.Path, folder) {
			break
		} else if barrel := l.fileModule(path.Join(folder, "index")); barrel != "" {
			modules = append(modules, barrel)
		}
	}
	if modules = resolve.Distinct(modules); len(modules) == 1 {
		return modules
	}
	votes := map[string]int{}
	for _, s := range h.seen {
		votes[s.file] += min(s.distance, 1)
	}
	// A barrel that the compiler knows by a name of its own is a library's entrance.
	for pattern, targets := range l.optionsFor(h.folder).paths {
		if !strings.Contains(pattern, "*") && len(targets) > 0 {
			votes[l.fileOrFolder(targets[0])] += len(h.seen) + 1
		}
	}
	if slices.ContainsFunc(modules, func(module string) bool { return module != e.File.Path && l.offers(module, e) }) {
		votes[l.usualModule(file, e, modules)] += 3 * (len(h.seen) + 1)
	}
	slices.SortStableFunc(modules, func(a, b string) int { return votes[b] - votes[a] })
	return modules
}

// usualModule returns the module from which e's nearest user imports it, or "". Users
// within a barrel's folder don't count, since they can't import the barrel.
func (l *linker) usualModule(file *code.File, e *code.Entity, modules []string) string {
	users := slices.DeleteFunc(slices.Clone(l.Mentioning(e.Name)), func(user string) bool {
		return user == file.Path || slices.ContainsFunc(modules, func(module string) bool {
			return module != e.File.Path && isWithin(user, path.Dir(module))
		})
	})
	slices.SortStableFunc(users, func(a, b string) int { return sharedFolders(b, file.Path) - sharedFolders(a, file.Path) })
	for _, user := range users[:min(len(users), 2)] {
		if facts := l.File(user); facts != nil {
			for _, imported := range facts.Imports {
				if imported.Local == e.Name && slices.Contains(modules, l.modulePath(user, imported.Module)) {
					return l.modulePath(user, imported.Module)
				}
			}
		}
	}
	return ""
}

// written returns a module's path as a specifier ends, given the habit's extension.
func (l *linker) written(module, extension string, inJavaScript bool) string {
	stem, own := withoutExtension(module), path.Ext(module)
	switch {
	case !slices.Contains(extensions, own):
		return module
	case isDeclarationFile(module):
	case extension == ".ts" || inJavaScript && extension != "" || isJavaScript(module) && extension != "":
		return module
	}
	m := l.manifestIn(path.Dir(stem))
	switch {
	case strings.HasPrefix(own, ".m") || strings.HasPrefix(own, ".c"):
		return stem + own[:2] + "js"
	case extension != "":
		return stem + ".js"
	case path.Base(stem) == "index" && l.fileOrFolder(path.Dir(stem)) == module && (m == nil || m.Main+m.Types == ""):
		return path.Dir(stem)
	// With no extension, a.js would lose to a.ts beside it.
	case l.fileModule(stem) != module && isJavaScript(module):
		return module
	}
	return stem
}

// spell returns the alias or the package's name by which the file should import a module, or "" for a relative specifier.
func (l *linker) spell(file *code.File, module string, h *habit) string {
	home, far := l.packageOf(path.Dir(module)), distance(h.folder, module)
	isForeign := home != nil && !isWithin(file.Path, home.folder)
	best, bestRank := "", []int{-1}
	for _, way := range l.spellings(file, module, h) {
		score, isUsed := h.favours(way, far)
		// A name for one module outside the importer's folder is how libraries without a package.json are entered.
		isEntrance := way.isSure && (isForeign || !strings.Contains(way.route, "*") && !isWithin(h.folder, way.root))
		switch {
		case isNoPlace(file) && (isUsed || way.isSure):
		case score > 0 || score == 0 && isUsed && far > 1 || score == 0 && isEntrance:
		default:
			continue
		}
		// Of two aliases in use, the one that leads nearer to the module is the usual one.
		if rank := []int{int(number(isUsed)), len(way.root), score}; slices.Compare(rank, bestRank) > 0 {
			best, bestRank = way.specifier, rank
		}
	}
	return best
}

// spellings lists the specifiers other than relative ones that lead from the habit's folder to a module.
func (l *linker) spellings(file *code.File, module string, h *habit) (all []spelling) {
	options := l.optionsFor(h.folder)
	all = slices.Concat(
		l.packageSpellings(file, module, h),
		l.aliasSpellings(options.paths, module, h, !h.javaScript),
		l.aliasSpellings(l.aliasesFor(h.folder), module, h, false),
	)
	if options.baseURL != "" {
		all = append(all, l.aliasSpellings(pathMap{byBaseURL: {path.Join(options.baseURL, "*")}}, module, h, false)...)
	}
	// A closer pattern may take the specifier elsewhere.
	all = slices.DeleteFunc(all, func(way spelling) bool {
		return l.resolved(h.folder, way.specifier).file != module || isNodeModule(way.specifier)
	})
	for i := range all {
		all[i].route = l.resolved(h.folder, all[i].specifier).route
	}
	return all
}

func (l *linker) aliasSpellings(paths pathMap, module string, h *habit, isSure bool) (all []spelling) {
	for _, pattern := range sortedKeys(paths) {
		for _, target := range paths[pattern] {
			switch prefix, suffix, isWild := strings.Cut(target, "*"); {
			case !isWild && !strings.Contains(pattern, "*") && l.fileOrFolder(target) == module:
				all = append(all, spelling{specifier: pattern, root: path.Dir(module), isSure: isSure})
			case isWild && strings.HasPrefix(module, prefix):
				name := l.written(module, h.extension(pattern), h.javaScript)
				if suffix != "" || len(name) < len(prefix) {
					name = strings.TrimSuffix(withoutExtension(module), withoutExtension(suffix))
				}
				specifier := strings.Replace(pattern, "*", strings.TrimPrefix(name, prefix), 1)
				all = append(all, spelling{specifier: specifier, root: path.Dir(prefix + "_"), isSure: isSure})
			}
		}
	}
	return all
}

func (l *linker) packageSpellings(file *code.File, module string, h *habit) (all []spelling) {
	home := l.packageOf(path.Dir(module))
	if home == nil {
		return nil
	}
	add := func(specifier string) {
		all = append(all, spelling{specifier: specifier, root: home.folder, isSure: true})
	}
	if home == l.packageOf(h.folder) {
		for _, specifier := range l.subpathsTo(home, home.Imports, module) {
			add(specifier)
		}
	}
	name := ""
	switch {
	// A root package that is imported by name is its own published version, which has other paths.
	case home.Name != "" && home.folder != "." && slices.ContainsFunc(h.seen, func(s sighting) bool { return s.route == home.Name }):
		name = home.Name
	case !isNoPlace(file):
		name = l.installedName(h.folder, home)
	case home.folder != "." && (home.Exports != nil || home.Main+home.Module != ""):
		name = home.Name
	}
	if name == "" {
		return all
	}
	for _, way := range l.entrancesTo(home, module) {
		if way.module == module {
			add(name + way.subpath[1:])
		}
	}
	if inner := relativePath(home.folder, l.written(module, h.extension(""), h.javaScript)); home.Exports == nil && inner != "." {
		add(name + inner[1:])
	}
	return all
}

// entrance is a way into a package: its main module, or one of its exports.
type entrance struct{ subpath, module string }

// entrancesTo returns the entrances that may offer what a file defines, without reading any module:
// the main one, and those that lead to the file or to a module in a folder above it.
func (l *linker) entrancesTo(home *manifest, filePath string) []entrance {
	return l.entrances.Get(filePath, func() (all []entrance) {
		table := home.subpaths()
		subpaths := slices.Concat([]string{"."}, sortedKeys(table), l.subpathsTo(home, table, filePath))
		for folder := range upFrom(path.Dir(filePath)) {
			if barrel := l.fileModule(path.Join(folder, "index")); barrel != "" && isWithin(folder, home.folder) {
				subpaths = append(subpaths, l.subpathsTo(home, table, barrel)...)
			}
		}
		for _, subpath := range resolve.Distinct(subpaths) {
			if !strings.HasPrefix(subpath, ".") || strings.Contains(subpath, "*") {
				continue
			}
			module := l.mapped(home, table, subpath)
			if subpath == "." && home.Exports == nil {
				module = l.folderModule(home.folder)
			}
			if module != "" && (subpath == "." || isWithin(filePath, path.Dir(module))) {
				all = append(all, entrance{subpath, module})
			}
		}
		return all
	})
}

// subpathsTo returns the keys of a package's exports or imports that lead to a module, with any * filled in.
func (l *linker) subpathsTo(m *manifest, table map[string]any, module string) (subpaths []string) {
	for _, key := range sortedKeys(table) {
		candidates := []string{key}
		if paths := targets(table[key]); strings.Contains(key, "*") && len(paths) > 0 {
			// These maps add no extension and no index, so the star holds all that the target doesn't.
			_, suffix, _ := strings.Cut(paths[0], "*")
			name := l.written(module, ".js", false)
			if suffix != "" {
				name = strings.TrimSuffix(withoutExtension(module), withoutExtension(suffix))
			}
			candidates = nil
			for rest := name; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
				candidates = append(candidates, strings.Replace(key, "*", rest, 1))
			}
		}
		// The shortest comes first: with "./dist/*.js", src/a.ts is "./a" and not "./src/a".
		for _, candidate := range slices.Backward(candidates) {
			// As with "./internal/*": null.
			if pattern, _, _ := bestPattern(table, candidate); table[pattern] == nil {
				break
			} else if l.mapped(m, table, candidate) == module {
				subpaths = append(subpaths, candidate)
				break
			}
		}
	}
	return subpaths
}
