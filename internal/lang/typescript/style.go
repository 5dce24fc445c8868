package typescript

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"featlens/internal/code"
)

// style is how a file writes its imports.
type style struct {
	flags      uint8
	javaScript bool
	// extension is what relative specifiers end in: "", ".js" or ".ts".
	extension string
	usesPaths bool
}

// styleOf reads the file's imports, or those of a neighbour if it has none.
func (l *linker) styleOf(file *code.File) style {
	s, folder := style{javaScript: isUntyped(file)}, path.Dir(file.Path)
	own := l.packageOf(folder)
	isModule := strings.Contains(path.Ext(file.Path), "m") || own != nil && own.Type == "module" && !strings.Contains(path.Ext(file.Path), "c")
	if isModule && (s.javaScript || l.optionsFor(folder).needsExtensions) {
		s.extension = ".js"
	}
	if path.Ext(file.Path) == ".cjs" || path.Ext(file.Path) == ".js" && !isModule && own != nil {
		s.flags = importRequire
	}
	written := func(imported code.Import) bool { return imported.Flags&importComment == 0 }
	imports := file.Imports
	if !slices.ContainsFunc(imports, written) {
		if slices.ContainsFunc(file.Entities, func(e *code.Entity) bool { return e.Is(flagExported) && e.Kind != code.Type }) {
			s.flags = importRequire * uint8(number(slices.ContainsFunc(file.Entities, func(e *code.Entity) bool { return e.Is(flagUnscoped) })))
		}
		neighbours := l.Under(folder)
		for _, other := range neighbours[:min(len(neighbours), 3)] {
			if other != file.Path && path.Ext(other) == path.Ext(file.Path) {
				if facts := l.File(other); facts != nil && slices.ContainsFunc(facts.Imports, written) {
					imports = facts.Imports
					break
				}
			}
		}
	}
	found := false
	for _, imported := range slices.Backward(imports) {
		if !written(imported) || found && imported.Module == "" {
			continue
		}
		s.flags, found = imported.Flags, imported.Module != ""
		if extension := path.Ext(imported.Module); isRelative(imported.Module) && slices.Contains(extensions, extension) {
			s.extension = map[bool]string{true: ".js", false: ".ts"}[isJavaScript(imported.Module)]
		} else if isRelative(imported.Module) && extension == "" {
			s.extension = ""
		} else if _, _, ok := bestPattern(l.optionsFor(folder).paths, imported.Module); ok {
			s.usesPaths = true
		}
	}
	return s
}

// line writes an import.
func (s style) line(imported code.Import) string {
	quoted, end := strconv.Quote(imported.Module), ";"
	if s.flags&importSingle != 0 && !strings.Contains(quoted, "'") {
		quoted = "'" + quoted[1:len(quoted)-1] + "'"
	}
	if s.flags&importBare != 0 {
		end = ""
	}
	isType := imported.Flags&importTypeOnly != 0
	requires := s.javaScript && s.flags&importRequire != 0 && !isType
	clause := "{ " + specifierText(imported, requires) + " }"
	switch {
	case imported.Name == "" && !requires:
		clause = "* as " + imported.Local
	case !isNamed(imported):
		clause = imported.Local
	}
	switch {
	case isType && s.javaScript:
		return "/** @import " + clause + " from " + quoted + " */"
	case isType:
		return "import type " + clause + " from " + quoted + end
	case !requires:
		return "import " + clause + " from " + quoted + end
	case imported.Name == "default" && isRelative(imported.Module):
		end = ".default" + end
	}
	return "const " + clause + " = require(" + quoted + ")" + end
}

// isNamed reports whether the import is written between braces.
func isNamed(imported code.Import) bool {
	return imported.Name != "" && imported.Name != "default" && imported.Name != wholeExport
}

func specifierText(imported code.Import, requires bool) string {
	switch {
	case imported.Name == imported.Local:
		return imported.Name
	case requires:
		return imported.Name + ": " + imported.Local
	}
	return imported.Name + " as " + imported.Local
}

// specifierFor returns the specifier by which the file should import e, and the
// module that it means.
func (l *linker) specifierFor(file *code.File, e *code.Entity, s style) (string, *code.File) {
	folder := path.Dir(file.Path)
	for _, imported := range file.Imports {
		if imported.Flags&(importComment|importExport) == 0 && l.modulePath(file.Path, imported.Module) == e.File.Path {
			return imported.Module, e.File
		}
	}
	if home := l.foreignPackage(file, e); home != nil {
		if specifier, module := l.packageSpecifier(file, home, e); module != nil {
			return specifier, module
		}
	}
	target := withoutExtension(e.File.Path)
	switch extension := path.Ext(e.File.Path); {
	case s.extension == ".ts" && !isDeclarationFile(e.File.Path) || isComponent(e.File.Path):
		target = e.File.Path
	case len(extension) == 4 && extension[3] == 's':
		target += extension[:2] + "js"
	case s.extension != "" && extension == ".jsx":
		target += extension
	case s.extension != "":
		target += ".js"
	case path.Base(target) == "index" && l.fileOrFolder(path.Dir(target)) == e.File.Path:
		target = path.Dir(target)
	}
	relative := relativePath(folder, target)
	if o := l.optionsFor(folder); s.usesPaths && path.Dir(e.File.Path) != folder {
		for _, pattern := range sortedKeys(o.paths) {
			for _, mapped := range o.paths[pattern] {
				prefix, _, _ := strings.Cut(path.Join(o.pathsRoot(), mapped), "*")
				specifier := strings.Replace(pattern, "*", strings.TrimPrefix(target, prefix), 1)
				if l.modulePath(file.Path, specifier) == e.File.Path {
					return specifier, e.File
				}
			}
		}
	}
	if trimmed := strings.TrimSuffix(relative, "/."); trimmed != "" {
		relative = strings.TrimSuffix(trimmed, "/")
	}
	return relative, e.File
}

// packageSpecifier returns the first way into a package that offers e. Only
// the package's main module and those in the folders above e are read.
func (l *linker) packageSpecifier(file *code.File, home *manifest, e *code.Entity) (string, *code.File) {
	for _, specifier := range home.specifiers(e.File.Path) {
		found := l.modulePath(file.Path, specifier)
		if found == "" || specifier != home.Name && !strings.HasPrefix(e.File.Path, path.Dir(found)+"/") {
			continue
		}
		if module := l.File(found); module != nil {
			if _, exported := l.exportedAs(module, e); exported {
				return specifier, module
			}
		}
	}
	return "", nil
}

// specifiers lists the ways in which a package might offer what its file defines.
func (m *manifest) specifiers(filePath string) []string {
	all := []string{m.Name}
	inner := withoutExtension(strings.TrimPrefix(filePath, m.folder+"/"))
	for _, subpath := range sortedKeys(m.subpaths()) {
		prefix, _, wild := strings.Cut(subpath, "*")
		if !wild {
			all = append(all, m.Name+strings.TrimPrefix(subpath, "."))
			continue
		}
		for rest := inner; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			all = append(all, m.Name+strings.TrimPrefix(prefix, ".")+rest+subpath[len(prefix)+1:])
		}
	}
	return append(all, m.Name+"/"+inner)
}
