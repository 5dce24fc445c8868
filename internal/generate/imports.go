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
	// An import can bring more to light, such as the trait of a method that its function's result has.
	names := slices.Clone(a.now.unknown)
	for i := 0; i < len(names); i++ {
		name := names[i]
		isSame := func(global lang.Unknown) bool { return global.Name == name.Name }
		if name.IsGlobal && !a.isUsuallyImported(name.Name) || !name.Certain && slices.ContainsFunc(globals(), isSame) {
			continue
		}
		origins, err := a.originsOf(ctx, name.Name)
		if err != nil {
			return err
		}
		if best := likeliest(origins); len(best) == 1 {
			a.now = best[0].with
			names = append(names, slices.DeleteFunc(slices.Clone(a.now.unknown), func(u lang.Unknown) bool { return slices.Contains(names, u) })...)
		} else if len(best) == 0 && !name.Certain && (name.IsLikely || a.looksLikeAClass(name.Name)) {
			a.doubts = append(a.doubts, name.Name)
		} else if len(best) > 1 {
			var lines []string
			for _, origin := range best {
				lines = append(lines, a.now.ImportLine(origin.imports[0]))
			}
			a.flaws = append(a.flaws, fmt.Sprintf("%s could mean several things; start the code with the import that you mean: %s",
				name.Name, strings.Join(lines, " or ")))
		}
	}
	// A wildcard hides which names are wrong, so it comes last, and only if a name may need it.
	for _, offered := range a.now.Offered {
		isNeeded := slices.ContainsFunc(a.now.unknown, func(u lang.Unknown) bool { return !u.IsGlobal })
		if isWildcard(offered) && isNeeded && a.isKnownLibrary(offered.Module) {
			if err := a.takeOffered(ctx, offered); err != nil {
				return err
			}
			a.doubts = nil
		}
	}
	if err := a.importImplied(ctx); err != nil {
		return err
	}
	tidy, err := a.now.WithoutOrphans(a.draft.Source)
	if err == nil && tidy.Text != a.now.Text {
		a.now, err = a.resolve(ctx, tidy)
	}
	return err
}

// importImplied adds the imports that the code needs and doesn't name.
func (a *attempt) importImplied(ctx context.Context) (err error) {
	implied := a.Place.Language.Imports.Implied
	if implied == nil {
		return nil
	}
	needed := implied(a.now.revision.View.Workspace(a.Place.Language), a.now.written)
	if old := a.draft.Target; old != nil && len(needed) > 0 {
		// The old body did without these.
		spared := implied(a.before.View.Workspace(a.Place.Language), []*code.Entity{a.before.File.Entities[old.Index]})
		needed = slices.DeleteFunc(needed, func(imported code.Import) bool { return slices.Contains(spared, imported) })
	}
	for _, imported := range needed {
		// Such an import needs no name, so it does without one that is taken.
		if imported.Scope = a.now.Function.Module().LocalName(); a.now.Binding(imported) != nil || a.now.Function.Module().Child(imported.Local) != nil {
			imported.Local = "_"
		}
		if a.now, err = a.with(ctx, edit.Import{Import: imported}); err != nil {
			return err
		}
	}
	return nil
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
		// What the edited body used so already is bound in some other way, as by an import in a try block.
		wasUsed := a.draft.Change != "" && asValue.MatchString(a.draft.Body(a.draft.Target))
		if wasUsed || !slices.ContainsFunc(a.now.written[0].Refs, isUse) || !asValue.MatchString(a.now.Body(a.now.Function)) {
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

// isUsuallyImported reports whether the repository's files import a global's name from elsewhere
// far more often than they use the global, or whether the code uses it as the standard module.
func (a *attempt) isUsuallyImported(name string) bool {
	importers, users := 0, 0
	for _, other := range a.otherFiles() {
		isFree := func(expr code.Expr) bool { return expr.Name == name && len(expr.Args) == 0 }
		if slices.ContainsFunc(other.Imports, func(i code.Import) bool { return i.Local == name && i.Module != "" }) {
			importers++
		} else if other.Module().Child(name) == nil && slices.ContainsFunc(other.Exprs, isFree) {
			users++
		}
	}
	return importers > 2*users+1 || users == 0 && a.Place.Language.Imports.WellKnown(name, a.now.Text) != ""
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
	imported.Scope = a.now.Function.Module().LocalName()
	return a.before.Linker.Binds(a.before.File, imported.Import)
}
