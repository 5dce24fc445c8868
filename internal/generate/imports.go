package generate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// settleImports gives the code its own imports where they are right, and then an import
// for each name that is still unbound, where the repository leaves no doubt.
func (a *attempt) settleImports(ctx context.Context) error {
	isWildcard := func(offered edit.Import) bool { return offered.Name == "*" }
	for _, offered := range slices.Concat(slices.DeleteFunc(slices.Clone(a.now.Offered), isWildcard), a.missingSubmodules()) {
		if err := a.takeOffered(ctx, offered); err != nil {
			return err
		}
	}
	if err := a.importTypesAsValues(ctx); err != nil {
		return err
	}
	// A name that the file's code has always used unbound is some global.
	globals := sync.OnceValue(func() []lang.Unknown { return a.before.Linker.Unresolved(a.before.File.Entities...) })
	for _, name := range slices.Concat(a.now.unknown, a.shadowedGlobals()) {
		if !name.Certain && slices.ContainsFunc(globals(), func(global lang.Unknown) bool { return global.Name == name.Name }) {
			continue
		}
		origins, err := a.originsOf(ctx, name.Name)
		if err != nil {
			return err
		}
		if best := likeliest(origins); len(best) == 1 {
			a.now = best[0].with
		} else if len(best) == 0 && !name.Certain && a.looksLikeAClass(name.Name) {
			a.doubts = append(a.doubts, name.Name)
		} else if len(best) > 1 {
			var lines []string
			for _, origin := range best {
				lines = append(lines, a.now.ImportLine(origin.imports[0]))
			}
			a.flaws = append(a.flaws, name.Name+" could mean several things; start the code with the import that you mean: "+strings.Join(lines, " or "))
		}
	}
	// A wildcard hides which names are wrong, so it comes last, and only if a name may need it.
	for _, offered := range a.now.Offered {
		if isWildcard(offered) && len(a.now.unknown) > 0 && a.isKnownLibrary(offered.Module) {
			if err := a.takeOffered(ctx, offered); err != nil {
				return err
			}
			a.doubts = nil
		}
	}
	tidy, err := a.now.WithoutOrphans(a.draft.Source)
	if err == nil && tidy.Text != a.now.Text {
		a.now, err = a.resolve(ctx, tidy)
	}
	return err
}

// missingSubmodules returns the imports for parts of a standard package that don't come with
// what the file imports of it, as urllib.request doesn't with urllib.parse.
func (a *attempt) missingSubmodules() (imports []edit.Import) {
	for _, own := range a.now.File.Imports {
		if own.Name == "" && own.Module == own.Local && a.Place.Language.Imports.IsStandard(own.Module) {
			lines := a.Place.Language.Imports.WellKnown(own.Local, a.now.Body(a.now.Function))
			imports = append(imports, slices.DeleteFunc(a.now.ParseImports(lines), func(i edit.Import) bool {
				return !strings.HasPrefix(i.Module, own.Module+".")
			})...)
		}
	}
	return imports
}

// importTypesAsValues imports for real what the file imports only for its type checker, if the
// code calls it, reads a member of it or tests for it.
func (a *attempt) importTypesAsValues(ctx context.Context) error {
	for _, imported := range a.now.TypeOnly {
		name := regexp.QuoteMeta(imported.Local)
		asValue := regexp.MustCompile(`(^|[^\w.])` + name + `[.(]|\b(new|instanceof|except|isinstance\([^()]*,) \(?` + name + `\b`)
		isUse := func(ref code.Ref) bool {
			expr := a.now.revision.File.Exprs[ref.Expr]
			return expr.Name == imported.Local && len(expr.Args) == 0 && ref.Relation != code.Declares
		}
		if !slices.ContainsFunc(a.now.written[0].Refs, isUse) || !asValue.MatchString(a.now.Body(a.now.Function)) {
			continue
		}
		add := a.now.WithImport
		if imported.Flags &^= a.Place.Language.Imports.TypeOnly; a.Place.Language.Imports.InFunctions {
			add = a.now.WithLocalImport // It was kept from the top for a reason, most likely a cycle.
		}
		spliced, err := add(edit.Import{Import: imported})
		if err == nil {
			a.now, err = a.resolve(ctx, spliced)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shadowedGlobals returns the code's names that the platform binds, but that the repository's
// files nearly always import from elsewhere, as a UI library's Text.
func (a *attempt) shadowedGlobals() (names []lang.Unknown) {
	file, bound := a.now.revision.File, map[string]bool{}
	for _, name := range a.now.unknown {
		bound[name.Name] = true
	}
	for _, e := range a.now.written {
		for _, link := range a.now.revision.Graph.Uses(e) {
			bound[link.To.Name] = true
		}
	}
	for _, e := range a.now.written {
		for _, ref := range e.Refs {
			name := file.Exprs[ref.Expr].Name
			if len(file.Exprs[ref.Expr].Args) > 0 || bound[name] || binds(file, name) || usesFree(a.before.File, name) {
				continue
			}
			importers, users := 0, 0
			for _, other := range a.otherFiles() {
				if slices.ContainsFunc(other.Imports, func(i code.Import) bool { return i.Local == name && i.Module != "" }) {
					importers++
				} else if !binds(other, name) && usesFree(other, name) {
					users++
				}
			}
			if bound[name] = true; importers > 2*users+1 || users == 0 && a.Place.Language.Imports.WellKnown(name, a.now.Text) != "" {
				names = append(names, lang.Unknown{Name: name})
			}
		}
	}
	return names
}

func binds(file *code.File, name string) bool {
	return file.Module().Child(name) != nil || slices.ContainsFunc(file.Imports, func(i code.Import) bool { return i.Local == name })
}

func usesFree(file *code.File, name string) bool {
	return slices.ContainsFunc(file.Exprs, func(expr code.Expr) bool { return expr.Name == name && len(expr.Args) == 0 })
}

// looksLikeAClass reports whether a name that may come from out of sight more likely lacks an
// import. A base class in a library hands down methods and constants, but seldom a class.
func (a *attempt) looksLikeAClass(name string) bool {
	hasWildcard := slices.ContainsFunc(a.now.File.Imports, func(i code.Import) bool { return i.Name == "*" })
	return !hasWildcard && unicode.IsUpper([]rune(name)[0]) && name != strings.ToUpper(name) && !strings.Contains(name, ".")
}

// with returns the version that has the imports too. One that would close a cycle goes
// inside the function, if the language allows that and nothing else needs it.
func (a *attempt) with(ctx context.Context, imports ...edit.Import) (version, error) {
	v := a.now
	for _, imported := range imports {
		spliced, err := v.WithImport(imported)
		if err != nil {
			return v, err
		}
		atTop, err := a.resolve(ctx, spliced)
		if err != nil {
			return v, err
		}
		if e := a.imported(imported); a.Place.Language.Imports.InFunctions && spliced != v.Spliced && e != nil && a.before.IsImportedBy(e.File) {
			if spliced, err = v.WithLocalImport(imported); err != nil {
				return v, err
			}
			if inside, err := a.resolve(ctx, spliced); err == nil && len(inside.unknown) <= len(atTop.unknown) {
				atTop = inside
			}
		}
		v = atTop
	}
	return v, nil
}

// imported returns what an import would bind in the target's file, or nil.
func (a *attempt) imported(imported edit.Import) *code.Entity {
	if imported.Verbatim != "" {
		return nil
	}
	return a.before.Linker.Binds(a.before.File, imported.Import)
}

// takeOffered adds one of the reply's imports, unless it is made up and the repository has
// the name elsewhere.
func (a *attempt) takeOffered(ctx context.Context, offered edit.Import) error {
	entity, name := a.imported(offered), offered.Local
	isReal := entity != nil || a.isKnownLibrary(offered.Module)
	if entity != nil && (entity.File == a.before.File || slices.Contains(a.before.Linker.Peers(a.before.File), entity.File.Path) && offered.Name == name) {
		return nil // The file sees it already.
	}
	own := a.now.Binding(offered.Import)
	if own != nil && a.isSame(*own, offered) || own == nil && a.now.File.Module().Child(name) == nil {
		with, err := a.with(ctx, offered)
		if err != nil {
			return err
		}
		var origins []origin
		if entity == nil && own == nil && name != "" {
			origins, err = a.originsOf(ctx, name)
		}
		isMissing := slices.ContainsFunc(with.unknown, func(u lang.Unknown) bool { return u.Certain && (u.Name == name || u.Name == offered.Module) })
		if best := likeliest(origins); len(best) == 1 && (isMissing || !isReal && a.isGuessAt(offered.Module, best[0])) {
			with = best[0].with
		}
		a.now = with
		return err
	}
	if isReal {
		a.flaws = append(a.flaws, fmt.Sprintf("%q clashes with the %s that the file has already; use that one, or give this one another name",
			a.now.ImportLine(offered), name))
	}
	return nil
}

// isSame reports whether two imports of one name bind the same thing.
func (a *attempt) isSame(own code.Import, offered edit.Import) bool {
	if entity := a.imported(offered); entity != nil {
		return entity == a.imported(edit.Import{Import: own})
	}
	// The scheme in "node:fs" changes nothing, but "import datetime" differs from "from datetime import datetime".
	plain := func(module string) string { return module[strings.IndexByte(module, ':')+1:] }
	return plain(own.Module) == plain(offered.Module) && (own.Name == own.Local) == (offered.Name == offered.Local)
}

// isKnownLibrary reports whether the language, the repository's imports or its project
// files have the library.
func (a *attempt) isKnownLibrary(module string) bool {
	syntax := a.Place.Language.Imports
	library := syntax.Library(module)
	imports := func(file *code.File) bool {
		return slices.ContainsFunc(file.Imports, func(imported code.Import) bool {
			return syntax.Library(imported.Module) == library && a.before.Linker.Binds(file, imported) == nil
		})
	}
	lists := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(library)) }
	return library != "" && (syntax.IsStandard(module) || slices.ContainsFunc(a.projectFiles(), lists) || slices.ContainsFunc(a.otherFiles(), imports))
}

func (a *attempt) projectFiles() (texts []string) {
	workspace := a.before.View.Workspace(a.Place.Language)
	for _, path := range workspace.Paths {
		if text := workspace.ProjectFile(path); text != nil {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// isGuessAt reports whether an unknown module is a model's guess at where the repository
// keeps a name. Otherwise it may be a library that the repository has yet to use.
func (a *attempt) isGuessAt(module string, actual origin) bool {
	parts := func(module string) []string {
		return strings.FieldsFunc(module, func(r rune) bool { return r == '.' || r == '/' })
	}
	guessed, right := parts(strings.ToLower(module)), parts(strings.ToLower(actual.imports[0].Module))
	isPlaceholder := func(part string) bool {
		return strings.HasPrefix(part, "your") || strings.HasPrefix(part, "my_") || part == "example"
	}
	shared := 0
	for shared < min(len(guessed), len(right)) && guessed[len(guessed)-1-shared] == right[len(right)-1-shared] {
		shared++
	}
	// Project files would list a library, so there the right last part is enough.
	endsAlike := shared == len(guessed) || shared > 0 && len(a.projectFiles()) > 0
	return actual.entity != nil && (endsAlike || slices.ContainsFunc(guessed, isPlaceholder))
}
