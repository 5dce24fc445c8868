package typescript

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

func (l *linker) Usable(from, e *code.Entity) bool {
	if e.Index == 0 {
		return true
	}
	if e.Is(flagSecret | flagProtected) {
		l.newQuestion()
		class := l.Owner(e)
		for around := from; around != nil; around = l.Owner(around) {
			if around.Canonical() == class || e.Is(flagProtected) && around.Kind == code.Class && l.supertype(&typ{kind: instance, entity: around}, class) != nil {
				return true
			}
		}
		return false
	}
	// An instance can be had without naming its type.
	if !isStatic(e) {
		return true
	}
	owner := l.Owner(e)
	switch {
	case e.File == from.File && isScoped(e) && e.Parent != 0 && !e.Is(flagExported):
		for around := from; around != nil; around = around.Enclosing() {
			if around.Canonical() == owner {
				return true
			}
		}
		return false
	case owner.Index != 0:
		return (!isScoped(e) || e.Is(flagExported)) && l.Usable(from, owner)
	case e.File == from.File || e.Is(flagGlobal):
		return true
	}
	_, exported := l.exportedAs(e.File, e)
	return exported
}

// exportedAs returns the name under which a module offers e.
func (l *linker) exportedAs(module *code.File, e *code.Entity) (string, bool) {
	names := []string{e.Name}
	for _, exported := range l.table(module).renamed[e.Name] {
		names = append(names, exported.Local)
	}
	if module != e.File {
		for _, exported := range l.table(module).renamed["default"] {
			names = append(names, exported.Local)
		}
	}
	for _, name := range names {
		if l.means(l.export(module, name), e) {
			return name, true
		}
	}
	return "", false
}

func (l *linker) means(s symbol, e *code.Entity) bool {
	return slices.ContainsFunc(l.forwarded(s, asAnything, maxAlternatives).entities, func(other *code.Entity) bool { return other.Canonical() == e.Canonical() })
}

func (l *linker) Import(file *code.File, e *code.Entity) string {
	for e.Index != 0 && l.Owner(e).Index != 0 {
		if !isStatic(e) {
			return ""
		}
		e = l.Owner(e)
	}
	if e.Index == 0 || e.File == file || e.Is(flagGlobal) {
		return ""
	}
	if bound, _ := l.lookUpInFile(file.Module(), e.Name, asAnything, nil); l.means(bound, e) && !l.lacksValue(file, e) {
		return ""
	}
	style := l.styleOf(file)
	specifier, module := l.specifierFor(file, e, style)
	name, exported := l.exportedAs(module, e)
	if !exported {
		return ""
	}
	local := name
	if name == "default" || name == wholeExport {
		local = e.Name
		if local == "default" || local == "exports" {
			local = identifierFor(e.File.Path)
		}
	}
	if imported := l.table(file).imports[local]; imported != nil && l.means(l.imported(file, imported, nil), e) && !l.lacksValue(file, e) {
		return ""
	}
	return style.line(specifier, name, local, !slices.ContainsFunc(l.export(module, name).entities, asValue.fits))
}

// lacksValue reports whether the file imports only the type of something that
// is also a value.
func (l *linker) lacksValue(file *code.File, e *code.Entity) bool {
	imported := l.table(file).imports[e.Name]
	return imported != nil && imported.Flags&importTypeOnly != 0 && e.Kind != code.Type && e.Kind != code.Class
}

// identifierFor names a module's anonymous export after its file, in camel case.
func identifierFor(filePath string) string {
	stem := withoutExtension(filePath)
	if path.Base(stem) == "index" && path.Dir(stem) != "." {
		stem = path.Dir(stem)
	}
	words := strings.FieldsFunc(path.Base(stem), func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
	for i := 1; i < len(words); i++ {
		if words[i][0] < 0x80 {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	name := strings.Join(words, "")
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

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
	s, folder := style{javaScript: isJavaScript(file.Path)}, path.Dir(file.Path)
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

func (s style) line(specifier, name, local string, isType bool) string {
	quoted, end := `"`+specifier+`"`, ";"
	if s.flags&importSingle != 0 && !strings.Contains(specifier, "'") {
		quoted = "'" + specifier + "'"
	}
	if s.flags&importBare != 0 {
		end = ""
	}
	clause := "{ " + local + " }"
	if name == "default" || name == wholeExport {
		clause = local
	}
	switch {
	case isType && s.javaScript:
		return "/** @import " + clause + " from " + quoted + " */"
	case isType:
		return "import type " + clause + " from " + quoted + end
	case s.flags&importRequire == 0 || !s.javaScript:
		return "import " + clause + " from " + quoted + end
	case name == "default":
		end = ".default" + end
	}
	return "const " + clause + " = require(" + quoted + ")" + end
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
	if home := l.packageOf(path.Dir(e.File.Path)); home != nil && home.Name != "" && home != l.packageOf(folder) {
		for _, specifier := range home.specifiers(e.File.Path) {
			if module := l.module(file, specifier); module != nil {
				if _, exported := l.exportedAs(module, e); exported {
					return specifier, module
				}
			}
		}
	}
	target := withoutExtension(e.File.Path)
	switch extension := path.Ext(e.File.Path); {
	case s.extension == ".ts" && !isDeclarationFile(e.File.Path):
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
				if specifier := strings.Replace(pattern, "*", strings.TrimPrefix(target, prefix), 1); l.modulePath(file.Path, specifier) == e.File.Path {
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
