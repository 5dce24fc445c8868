package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/parallel"
)

// manifest is what a Cargo.toml says. One that doesn't parse says nothing.
type manifest struct {
	dir     string
	Package struct {
		Name string
		// Edition is a year, or a table that leaves it to the workspace.
		Edition any
	}
	Lib     target
	Bin     []target
	Test    []target
	Example []target
	Bench   []target
	dependencies
	Target    map[string]dependencies
	Workspace *dependencies
	Patch     map[string]map[string]any
}

type target struct {
	Name, Path string
	IsMacros   bool `toml:"proc-macro"`
}

// dependencies maps the names that code uses to a version or to a table.
type dependencies struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

// manifestOf returns the manifest in the folder or the nearest above it. A repository with none gets an empty one at its root.
func (l *linker) manifestOf(dir string) *manifest {
	return l.manifests.Get(dir, func() *manifest {
		file := path.Join(dir, manifestName)
		if !l.Has(file) && dir != "." && !strings.HasPrefix(dir, "..") && !path.IsAbs(dir) {
			return l.manifestOf(path.Dir(dir))
		}
		return parallel.Once(l.Shared, dir, func() *manifest {
			m := &manifest{dir: dir}
			_ = toml.Unmarshal(l.ProjectFile(file), m) // What was read before an error still serves.
			return m
		})
	})
}

func (m *manifest) library() string { return path.Join(m.dir, cmp.Or(m.Lib.Path, "src/lib.rs")) }

func (m *manifest) libraryName() string { return crateName(cmp.Or(m.Lib.Name, m.Package.Name)) }

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// namesRoot reports whether the file is a crate's root whatever other files declare.
func (m *manifest) namesRoot(file string) bool {
	return file == m.library() || file == path.Join(m.dir, "build.rs") || path.Base(file) == "lib.rs" ||
		slices.ContainsFunc(slices.Concat(m.Bin, m.Test, m.Example, m.Bench), func(t target) bool { return path.Join(m.dir, t.Path) == file })
}

// isForAll is false for a dependency that only the tests or the build script have.
func (m *manifest) isForAll(name string) bool {
	has := func(entries map[string]any) bool {
		return entries[name] != nil || entries[strings.ReplaceAll(name, "_", "-")] != nil
	}
	return !has(m.Dev) && !has(m.Build) || has(m.Dependencies) ||
		slices.ContainsFunc(slices.Collect(maps.Values(m.Target)), func(table dependencies) bool { return has(table.Dependencies) })
}

// crateNamed returns the root file of the crate that code knows by a name, or "" for one outside the repository. A library doesn't know itself so.
func (l *linker) crateNamed(from *code.Entity, name string) (root string, isCrate bool) {
	if root, isCrate = l.cratesOf(l.packageOf(from))[name]; root != "" && root == l.rootOf(from).File.Path {
		root, isCrate = "", false
	}
	if isCrate || resolve.IsCapitalised(name) {
		return root, isCrate
	}
	// What "extern crate … as" names at the root is a crate everywhere.
	for _, imported := range l.rootOf(from).File.Imports {
		if imported.Local != name || imported.Scope != "" || imported.Name != "" {
			continue
		} else if imported.Module == "crate" {
			return l.rootOf(from).File.Path, true
		} else if renamed, isGlobal := strings.CutPrefix(imported.Module, "::"); isGlobal && renamed != name {
			return l.cratesOf(l.packageOf(from))[renamed], true
		}
	}
	return "", false
}

// mayBeCrate reports whether a name may be that of a dependency's library, which can differ a little from its package's, as md5 does from md-5
// and webpki from rustls-webpki.
func (l *linker) mayBeCrate(from *code.Entity, name string) bool {
	m := l.packageOf(from)
	for known, root := range l.cratesOf(m) {
		whole := strings.ReplaceAll(known, "_", "")
		if root == "" && (strings.HasSuffix(known, "_"+name) || 3*len(name) >= 2*len(whole) && strings.Contains(whole, strings.ReplaceAll(name, "_", ""))) {
			return true
		}
	}
	return m.Package.Name == ""
}

// isLibrary reports whether a specifier leads out of the repository.
func (l *linker) isLibrary(from *code.Entity, specifier string) bool {
	root, isCrate := l.crateNamed(from, firstName(specifier))
	return isCrate && root == "" || isStandardCrate(firstName(specifier))
}

// cratesOf maps the names of a package's dependencies, and of its own library, to their root files. One outside the repository has "".
func (l *linker) cratesOf(m *manifest) map[string]string {
	return l.crates.Get(m, func() map[string]string {
		workspace, crates := m, map[string]string{}
		for workspace.Workspace == nil && workspace.dir != "." {
			workspace = l.manifestOf(path.Dir(workspace.dir))
		}
		tables := []dependencies{m.dependencies}
		for _, platform := range slices.Sorted(maps.Keys(m.Target)) {
			tables = append(tables, m.Target[platform])
		}
		for _, table := range tables {
			for _, entries := range []map[string]any{table.Build, table.Dev, table.Dependencies} {
				for key, entry := range entries {
					name, root := l.dependency(m, workspace, key, entry)
					crates[name] = root
				}
			}
		}
		if l.Has(m.library()) {
			crates[m.libraryName()] = m.library()
		}
		return crates
	})
}

func (l *linker) dependency(m, workspace *manifest, key string, entry any) (name, root string) {
	table, _ := entry.(map[string]any)
	if table["workspace"] == true && workspace.Workspace != nil {
		table, _ = workspace.Workspace.Dependencies[key].(map[string]any)
		m = workspace
	}
	renamed, _ := table["package"].(string)
	if patch, isPatched := workspace.Patch["crates-io"][cmp.Or(renamed, key)].(map[string]any); isPatched && table["path"] == nil {
		table, m = patch, workspace
	}
	dir, _ := table["path"].(string)
	if dir = path.Join(m.dir, strings.ReplaceAll(dir, `\`, "/")); table["path"] == nil || !l.Has(path.Join(dir, manifestName)) {
		return crateName(key), ""
	} else if renamed == "" {
		key = cmp.Or(l.manifestOf(dir).libraryName(), key)
	}
	return crateName(key), l.manifestOf(dir).library()
}

// dependsOn reports whether a package can reach the library with that root, directly or through others.
func (l *linker) dependsOn(m *manifest, root string) bool {
	return l.reachable.Get(m, func() map[string]bool {
		roots := map[string]bool{"": true}
		for queue := []*manifest{m}; len(queue) > 0; queue = queue[1:] {
			for _, other := range l.cratesOf(queue[0]) {
				if !roots[other] {
					roots[other], queue = true, append(queue, l.manifestOf(path.Dir(other)))
				}
			}
		}
		return roots
	})[root]
}
