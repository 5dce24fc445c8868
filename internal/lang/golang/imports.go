package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
)

func (t *tree) importDecls() []*ast.GenDecl {
	var decls []*ast.GenDecl
	for _, decl := range t.decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			decls = append(decls, decl)
		}
	}
	return decls
}

func importOf(spec *ast.ImportSpec) code.Import {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	imp := code.Import{Module: importPath, Local: assumedName(importPath)}
	if spec.Name != nil {
		imp.Local, imp.Flags = spec.Name.Name, importNamed
	}
	if imp.Local == "." {
		imp.Name = "*"
	}
	return imp
}

// specText returns an import as it stands after the keyword.
func specText(imp code.Import) string {
	if imp.Flags&importNamed != 0 {
		return imp.Local + " " + strconv.Quote(imp.Module)
	}
	return strconv.Quote(imp.Module)
}

// assumedName returns the name that a package at that path has by convention:
// git for example.com/go-git/v5, and yaml for example.com/yaml.v3.
func assumedName(importPath string) string {
	name := path.Base(importPath)
	if _, err := strconv.Atoi(name[1:]); err == nil && name[0] == 'v' && name != importPath {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexFunc(name, isNoIdentifierPart); end > 0 {
		return name[:end]
	}
	return strings.TrimLeftFunc(name, isNoIdentifierPart)
}

func isNoIdentifierPart(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// otherName returns a second name that the import may bind, such as v1 for
// example.com/core/v1, or "".
func otherName(imp code.Import) string {
	if imp.Flags&importNamed != 0 {
		return ""
	}
	return strings.ReplaceAll(path.Base(imp.Module), "-", "")
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return slices.Contains(strings.Fields(standardRoots), first)
}

// Imports implements lang.Linker. It lists the definitions that the file names,
// and for each of their packages one module, whose Members are the package's.
func (l *linker) Imports(file *code.File) []*code.Entity {
	var found []*code.Entity
	for id, expr := range file.Exprs {
		if expr.Op == opSelect {
			if qualifier := l.qualifier(file, expr); !qualifier.isPackage && qualifier.missing == "" {
				continue
			}
		} else if expr.Op != opName {
			continue
		}
		if e := l.resolve(file, code.ExprID(id)).entity; e != nil && !isOutline(e) && !l.samePackage(file, e.File) {
			found = append(found, cmp.Or(l.folderOf(e.File).mainFile(), e.File).Module(), e)
		}
	}
	return resolve.Distinct(found)
}

// Import implements lang.Linker.
func (l *linker) Import(file *code.File, e *code.Entity) string {
	if e.Parent != 0 || e.Receiver != "" || l.samePackage(file, e.File) || e.File.Package == "main" && !isExternalTest(file) {
		return ""
	}
	target := l.folderOf(e.File)
	for _, imp := range file.Imports {
		if imp.Local != "_" && l.imported(file, imp) == target {
			return ""
		}
	}
	imp := code.Import{Module: l.importPathFrom(file, target), Local: l.packageName(e.File)}
	if usual := l.usualName(file, target, e.Name); usual != "" && usual != imp.Local && !l.isTaken(file, usual) {
		imp.Local, imp.Flags = usual, importNamed
	}
	// A taken name gains the names of the folders above, as in gitconfig.
	for above := path.Dir(imp.Module); l.isTaken(file, imp.Local); above = path.Dir(above) {
		imp.Local, imp.Flags = cmp.Or(assumedName(above), "x")+imp.Local, importNamed
	}
	if imp.Local != assumedName(imp.Module) {
		imp.Flags = importNamed
	}
	return "import " + specText(imp)
}

// usualName returns the alias under which most of the files beside this one import the package, or else
// most of those that mention its member. It is "" where they use none.
func (l *linker) usualName(file *code.File, target *folder, member string) string {
	const witnesses = 20
	poll := func(paths []string) (usual string, found bool) {
		votes := map[string]int{}
		for i := range min(len(paths), witnesses) {
			other := l.File(paths[i*len(paths)/min(len(paths), witnesses)])
			if other == nil || other.Path == file.Path {
				continue
			}
			for _, imp := range other.Imports {
				if imp.Local == "_" || imp.Local == "." || l.imported(other, imp) != target {
					continue
				}
				if imp.Flags&importNamed == 0 {
					imp.Local = ""
				}
				if votes[imp.Local]++; votes[imp.Local] > votes[usual] {
					usual = imp.Local
				}
			}
		}
		return usual, len(votes) > 0
	}
	usual, found := poll(l.folderOf(file).paths)
	if !found {
		usual, _ = poll(l.Mentioning(member))
	}
	return usual
}

func (l *linker) isTaken(file *code.File, name string) bool {
	found := l.lookUp(file, name)
	return found.entity != nil || found.isPackage
}

// Binds implements lang.Linker.
func (l *linker) Binds(file *code.File, imp code.Import) *code.Entity {
	if target := l.imported(file, imp); target != nil && target.mainFile() != nil {
		return target.mainFile().Module()
	}
	return nil
}
