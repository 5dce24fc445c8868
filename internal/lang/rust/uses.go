package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// importsOf lists what a use declaration or an "extern crate" binds.
func importsOf(statement syntax.Node) []code.Import {
	if name := identifier(statement.Field("name")); name == "self" {
		return []code.Import{{Module: "crate", Local: statement.Field("alias").Text()}}
	} else if name != "" {
		return []code.Import{{Module: "::" + name, Local: cmp.Or(statement.Field("alias").Text(), name)}}
	}
	return useTree(nil, "", statement.Field("argument"))
}

func useTree(imports []code.Import, prefix string, tree syntax.Node) []code.Import {
	switch tree.Kind() {
	case "scoped_use_list":
		return useTree(imports, joined(prefix, spelled(tree.Field("path"))), tree.Field("list"))
	case "use_list":
		for branch := range tree.Children() {
			imports = useTree(imports, prefix, branch)
		}
		return imports
	case "use_wildcard":
		return append(imports, code.Import{Module: joined(prefix, spelled(tree.First())), Name: "*"})
	case "use_as_clause":
		return append(imports, importOf(joined(prefix, spelled(tree.Field("path"))), identifier(tree.Field("alias"))))
	}
	return append(imports, importOf(joined(prefix, spelled(tree)), ""))
}

// importOf returns the import of a whole path, under an alias if that isn't empty.
func importOf(whole, alias string) code.Import {
	whole = strings.TrimSuffix(whole, "::self")
	last := strings.LastIndex(whole, "::")
	if last <= 0 {
		return code.Import{Module: whole, Local: cmp.Or(alias, strings.TrimPrefix(whole, "::"))}
	}
	return code.Import{Module: whole[:last], Name: whole[last+2:], Local: cmp.Or(alias, whole[last+2:])}
}

func spelled(path syntax.Node) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(path.Text()), ""), "r#", "")
}

func joined(prefix, rest string) string {
	if prefix == "" || rest == "" {
		return prefix + rest
	}
	return prefix + "::" + rest
}

// importFlagsOf turns a declaration's visibility and attributes into an import's flags.
func importFlagsOf(attributes code.Flags) (flags uint8) {
	for _, pair := range []struct {
		has  code.Flags
		gets uint8
	}{
		{code.Private, resolve.ImportIsPrivate}, {flagCrate | flagSuper, importInCrate}, {code.Test, importForTests},
		{flagMacroUse, importMacros}, {flagConditional, importConditional},
	} {
		if attributes&pair.has != 0 {
			flags |= pair.gets
		}
	}
	return flags
}

func (r *reader) addImports(statement syntax.Node, attributes code.Flags, imports ...code.Import) {
	for _, imported := range imports {
		imported.Scope, imported.Flags = r.from.Module().LocalName(), imported.Flags|importFlagsOf(attributes|visibility(statement))
		if attributes&code.Unusual != 0 {
			r.unusual = append(r.unusual, len(r.File.Imports))
		}
		r.File.Imports = append(r.File.Imports, imported)
		r.nameFirst(imported.Module)
	}
}

// nameFirst notes the name with which a specifier starts, which may be another import's.
func (r *reader) nameFirst(specifier string) {
	first, _, _ := strings.Cut(specifier, "::")
	r.named[first] = true
}

// addModule records "mod name;". The file of a #[path] is referred to by its base name, so that it can find its parent.
func (r *reader) addModule(declaration syntax.Node, lead lead, attributes code.Flags) {
	name, paths := identifier(declaration.Field("name")), lead.paths()
	for _, file := range paths {
		r.Refer(r.File.Module(), code.Ref{Expr: r.Expr(resolve.OpExternal, path.Base(file), 0), Line: declaration.Line(), Relation: code.Declares})
	}
	if len(paths) == 0 {
		paths = []string{name}
	}
	for _, file := range slices.Backward(paths) {
		r.addImports(declaration, attributes, code.Import{Module: "./" + file, Local: name, Flags: importModule})
	}
}

// settleImports marks the unused imports. It also moves the unusual ones to the front, since of two twins the later counts.
func (r *reader) settleImports() {
	var unusual, usual []code.Import
	for i, imported := range r.File.Imports {
		isOwnBusiness := imported.Flags&(resolve.ImportIsPrivate|importModule|importMacros) == resolve.ImportIsPrivate
		imported.Unused = isOwnBusiness && imported.Name != "*" && !r.named[imported.Local]
		if _, found := slices.BinarySearch(r.unusual, i); found {
			unusual = append(unusual, imported)
		} else {
			usual = append(usual, imported)
		}
	}
	r.File.Imports = slices.Concat(unusual, usual)
}

// useLocally binds the imports of a use declaration in a block.
func (r *reader) useLocally(statement syntax.Node) {
	if tree := statement.Field("argument"); tree.Kind() == "use_wildcard" {
		r.path(tree.First(), types, code.Uses)
	} else {
		r.path(tree.Field("path"), types, code.Uses)
	}
	for _, imported := range importsOf(statement) {
		if r.nameFirst(imported.Module); imported.Name == "*" {
			r.globs = append(r.globs, imported.Module)
			continue
		}
		r.Uncheck(imported.Name) // It may be a trait, which the module then needn't import.
		for _, space := range []resolve.Space{types, values, macros} {
			r.locals.Bind(local{imported.Local, space}, binding{imported: &imported})
		}
	}
}
