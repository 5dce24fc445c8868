package golang

import (
	"go/token"
	"slices"
	"strings"

	"featlens/internal/code"
)

// Usable implements lang.Linker.
func (l *linker) Usable(from, e *code.Entity) bool {
	viewer := from.File
	if e.Index != 0 && e.Is(code.Hidden) || !l.sees(viewer, e.File) {
		return false
	}
	if !l.samePackage(viewer, e.File) && (e.Index != 0 && !token.IsExported(e.Name) || !l.mayImport(viewer, e.File)) {
		return false
	}
	return slices.ContainsFunc(l.twinsOf(viewer, e.Outermost()), func(twin *code.Entity) bool {
		return l.builtTogether(viewer, twin.File)
	})
}

// mayImport reports whether the viewer may import the package of a file.
func (l *linker) mayImport(viewer, file *code.File) bool {
	target := l.folderOf(file)
	return l.packageName(file) == target.packageName() &&
		l.stateOf(viewer).importable.Get(target, func() bool { return l.judgeImport(viewer, target) })
}

func (l *linker) judgeImport(viewer *code.File, target *folder) bool {
	own := l.folderOf(viewer)
	switch {
	case own == target:
		return target.packageName() != "main" || isTestFile(viewer.Path)
	case target.packageName() == "main", isTest(target.dir+"/") && !isTest(viewer.Path):
		return false
	}
	importPath := l.importPathFrom(viewer, target)
	if l.imported(viewer, code.Import{Module: importPath}) != target {
		return false
	}
	if at := strings.LastIndex("/"+target.importPath()+"/", "/internal/"); at >= 0 {
		if _, inside := below(own.importPath(), target.importPath()[:max(at-1, 0)]); !inside {
			return false
		}
	}
	if slices.ContainsFunc(viewer.Imports, func(imp code.Import) bool { return l.imported(viewer, imp) == target }) {
		return true
	}
	// Vendored code is someone else's, and is offered only where it is in use.
	if _, vendored := l.vendored(target.dir); vendored {
		return slices.Contains(own.importedPackages(), target)
	}
	// An import mustn't make a cycle. Nothing imports a program or an external test.
	name := l.packageName(viewer)
	return name == "main" || name != own.packageName() || !l.dependsOn(target, own)
}

// dependsOn reports whether a chain of imports leads from start to goal. The
// search stops at what goal itself imports, which can't lead back to it in code
// that compiles.
func (l *linker) dependsOn(start, goal *folder) bool {
	cleared := l.independentOf.Get(goal, func() map[*folder]bool {
		imported := map[*folder]bool{}
		for _, dependency := range goal.importedPackages() {
			imported[dependency] = true
		}
		return imported
	})
	seen := map[*folder]bool{start: true}
	for queue := []*folder{start}; len(queue) > 0; queue = queue[1:] {
		if cleared[queue[0]] {
			continue
		}
		for _, next := range queue[0].importedPackages() {
			if next == goal {
				return true
			}
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	for f := range seen {
		cleared[f] = true
	}
	return false
}
