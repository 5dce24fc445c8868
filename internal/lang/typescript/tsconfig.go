package typescript

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"featlens/internal/parallel"
)

// options are the compiler's settings that steer resolution. Folders are
// relative to the repository's root.
type options struct {
	// folder holds the configuration. It is "" if there is none.
	folder                   string
	baseURL, outDir, rootDir string
	rootDirs                 []string
	paths                    pathMap
	// include and exclude hold the parts of their patterns before any wildcard.
	include, exclude []string
	// references are the paths of other configurations.
	references         []string
	module, resolution string
}

// followsNode reports whether Node's own rules for modules apply.
func (o *options) followsNode() bool {
	rules := strings.ToLower(cmp.Or(o.resolution, o.module))
	return strings.HasPrefix(rules, "node") && rules != "node" && rules != "node10"
}

func (o *options) covers(folder string) bool {
	holds := func(outer string) bool { return isWithin(folder, outer) }
	return slices.ContainsFunc(o.include, holds) && !slices.ContainsFunc(o.exclude, holds)
}

// optionsFor picks a folder's project as an editor does: the nearest configuration,
// or the one among its references that includes the folder.
func (l *linker) optionsFor(folder string) *options {
	return l.options.Get(folder, func() *options {
		for above := range upFrom(folder) {
			for _, base := range []string{"tsconfig.json", "jsconfig.json"} {
				if name := path.Join(above, base); l.Has(name) {
					return l.projectFor(folder, l.project(name))
				}
			}
		}
		return &options{}
	})
}

func (l *linker) projectFor(folder string, nearest *options) *options {
	all := []*options{nearest}
	for i := 0; i < len(all); i++ {
		if all[i].covers(folder) {
			return all[i]
		}
		for _, name := range all[i].references {
			if referred := l.project(name); !slices.Contains(all, referred) {
				all = append(all, referred)
			}
		}
	}
	// A project also takes in whatever its files import.
	i := slices.IndexFunc(all, func(o *options) bool { return o.paths != nil && o.folder == nearest.folder })
	return all[max(i, 0)]
}

func (l *linker) project(name string) *options {
	return l.projects.Get(name, func() *options { return parallel.Once(l.Shared, name, func() *options { return l.readProject(name) }) })
}

func (l *linker) readProject(name string) *options {
	r := &configReader{linker: l, options: &options{folder: path.Dir(name)}, seen: map[string]bool{}}
	r.read(name)
	o := r.options
	for _, targets := range o.paths {
		for i, target := range targets {
			targets[i] = r.locate(cmp.Or(o.baseURL, r.pathsFolder), target)
		}
	}
	if o.include == nil && !r.listsFiles {
		o.include = []string{o.folder}
	}
	return o
}

// configReader lays a configuration over those that it extends.
type configReader struct {
	linker      *linker
	options     *options
	pathsFolder string
	listsFiles  bool
	seen        map[string]bool
}

// locate resolves a path that is written in the folder.
func (r *configReader) locate(folder, written string) string {
	if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
		return path.Join(r.options.folder, rest)
	}
	return path.Join(folder, written)
}

// read reports whether the file exists.
func (r *configReader) read(name string) bool {
	var config struct {
		Extends                 any
		Files, Include, Exclude []string
		References              []struct{ Path string }
		CompilerOptions         struct {
			BaseURL, OutDir, RootDir *string
			RootDirs                 []string
			Paths                    pathMap
			Module, ModuleResolution string
		}
	}
	if r.seen[name] {
		return true
	}
	text := r.linker.settings(name)
	if text == nil {
		return false
	}
	r.seen[name] = true
	decodeJSON(text, &config)
	o, own, folder := r.options, config.CompilerOptions, path.Dir(name)
	for _, base := range targets(config.Extends) {
		_ = slices.ContainsFunc(r.linker.extended(folder, base), r.read)
	}
	for into, written := range map[*string]*string{&o.baseURL: own.BaseURL, &o.outDir: own.OutDir, &o.rootDir: own.RootDir} {
		if written != nil {
			*into = r.locate(folder, *written)
		}
	}
	for into, written := range map[*[]string][]string{&o.rootDirs: own.RootDirs, &o.include: config.Include, &o.exclude: config.Exclude} {
		if written != nil {
			*into = []string{}
		}
		for _, pattern := range written {
			// An exclusion such as src/**/*.test.ts leaves its folder in.
			if fixed, rest, _ := strings.Cut(pattern, "*"); into != &o.exclude || strings.Trim(rest, "*/") == "" {
				*into = append(*into, r.locate(folder, fixed))
			}
		}
	}
	if own.Paths != nil {
		o.paths, r.pathsFolder = own.Paths, folder
	}
	r.listsFiles = r.listsFiles || config.Files != nil
	o.module, o.resolution = cmp.Or(own.Module, o.module), cmp.Or(own.ModuleResolution, o.resolution)
	// References alone aren't inherited.
	o.references = nil
	for _, reference := range config.References {
		referred := path.Join(folder, reference.Path)
		if path.Ext(referred) != ".json" {
			referred = path.Join(referred, "tsconfig.json")
		}
		o.references = append(o.references, referred)
	}
	return true
}

func (l *linker) settings(name string) []byte {
	if l.Has(name) && path.Ext(name) == ".json" {
		return l.ProjectFile(name)
	}
	return l.Settings(name)
}

// extended lists the files that "extends" may mean, in the order in which they are tried.
func (l *linker) extended(folder, base string) (names []string) {
	add := func(location string) {
		names = append(names, location, location+".json", path.Join(location, "tsconfig.json"))
	}
	if isRelative(base) {
		add(path.Join(folder, base))
	} else if m, subpath := l.packageNamed(folder, base); m != nil {
		pattern, star, _ := bestPattern(m.subpaths(), subpath)
		for _, target := range targets(m.subpaths()[pattern]) {
			if path.Ext(target) == ".json" || star != "" {
				add(path.Join(m.folder, strings.ReplaceAll(target, "*", star)))
			}
		}
		if subpath == "." {
			subpath = m.Tsconfig
		}
		add(path.Join(m.folder, subpath))
	} else {
		for above := range upFrom(folder) {
			add(path.Join(above, "node_modules", base))
		}
	}
	return names
}

// relativePath returns a path from the folder, starting with a dot.
func relativePath(folder, to string) string {
	relative, _ := filepath.Rel(folder, to)
	if relative = filepath.ToSlash(relative); isRelative(relative) {
		return relative
	}
	return "./" + relative
}
