package generate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// takeOffered adds one of the reply's imports, unless it is made up and the repository has
// the name elsewhere.
func (a *attempt) takeOffered(ctx context.Context, offered edit.Import) error {
	entity, name := a.imported(offered), offered.Local
	isReal := entity != nil || a.isKnownLibrary(offered.Module)
	peers := a.before.Linker.Peers(a.before.File)
	if entity != nil && (entity.File == a.before.File && entity.Parent == 0 && a.now.Function.Module().Index == 0 || slices.Contains(peers, entity.File.Path) && offered.Name == name) {
		return nil // The file sees it already.
	}
	offered.Scope = a.now.Function.Module().LocalName()
	own := a.now.Binding(offered.Import)
	if own != nil && a.isSame(*own, offered) || own == nil && a.now.Function.Module().Child(name) == nil {
		with, err := a.with(ctx, offered)
		if err != nil {
			return err
		}
		var origins []origin
		if entity == nil && own == nil && name != "" {
			origins, err = a.originsOf(ctx, name)
		}
		isMissing := slices.ContainsFunc(with.unknown, func(u lang.Unknown) bool {
			return u.Certain && (u.Name == name || u.Name == offered.Module)
		})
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
	if library == "" {
		return false
	}
	return syntax.IsStandard(module) || slices.ContainsFunc(a.projectFiles(), lists) || slices.ContainsFunc(a.otherFiles(), imports)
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
