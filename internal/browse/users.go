package browse

import (
	"context"
	"slices"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
)

// users returns what depends on a canonical entity, with test code last. The
// index knows names only as they are written, and an import may rename one, so
// this reads the facts of every file in the language.
func users(ctx context.Context, view *index.View, g *graph.Graph, used *code.Entity) ([]Related, error) {
	// Instantiating a class runs its constructor.
	class := used
	if used.Is(code.Constructor) {
		class = g.Owner(used)
	}
	isUse := func(link code.Link) bool {
		return link.To == used || link.To == class && link.Relation == code.Calls ||
			used.Kind == code.Module && link.To.File == used.File && link.Relation == code.Imports
	}
	language := view.Language(used.File.Path)
	var files []*code.File
	for _, path := range view.Workspace(language).Paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if file := view.File(path); file != nil {
			files = append(files, file)
		}
	}
	names := aliases(files, used.Name, class.Name)
	var found, inTests []Related
	for _, file := range files {
		if ctx.Err() != nil {
			break
		}
		for _, e := range file.Entities {
			mayUse := used.Kind.IsType() && e.Kind.IsType() || used.Kind == code.Module && e.Kind == code.Module ||
				slices.ContainsFunc(e.Refs, func(ref code.Ref) bool { return names[file.Exprs[ref.Expr].Name] })
			if !mayUse || e == used {
				continue
			}
			links := g.Dependencies(e)
			if i := slices.IndexFunc(links, isUse); i >= 0 {
				if user := (Related{answer.NewEntity(g, e), links[i].Relation.String()}); language.IsTest(file.Path) {
					inTests = append(inTests, user)
				} else {
					found = append(found, user)
				}
			}
		}
	}
	return append(found, inTests...), ctx.Err()
}

// aliases returns the names together with all those that renaming imports bind.
// Renames can be chained, so only resolving tells which of them matter.
func aliases(files []*code.File, names ...string) map[string]bool {
	all := map[string]bool{}
	for _, name := range names {
		all[name] = true
	}
	for _, file := range files {
		for _, imported := range file.Imports {
			if imported.Name != "" && imported.Local != imported.Name {
				all[imported.Local] = true
			}
		}
	}
	return all
}
