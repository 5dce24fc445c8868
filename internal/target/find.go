package target

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// Find returns at least one entity that the name may mean, the likeliest first. The
// name is a qualified one, the end of one such as Class.method, or a target.
func Find(view *index.View, g *graph.Graph, dir, name string) ([]*code.Entity, error) {
	const remedy = "give a qualified name, Class.method, path::Class.method or path:line"
	switch name = strings.TrimSuffix(strings.TrimSpace(name), "()"); {
	case name == "":
		return nil, usage.Errorf("the name is empty; %s", remedy)
	case len(name) > maxTargetBytes:
		return nil, usage.Errorf("the name is longer than %d bytes; give one entity's name", maxTargetBytes)
	}
	snapshot := view.Snapshot()
	a, err := parseAddress(name)
	if err != nil {
		return nil, err
	}
	filePath, err := Relative(snapshot, dir, a.path)
	if err == nil && snapshot.Has(filePath) {
		return findInFile(view.File(filePath), a)
	}
	if found := findByName(snapshot, view, g, name); len(found) > 0 {
		return found, nil
	}
	if language, _ := snapshot.Languages.Of(a.path); language != nil {
		return nil, cmp.Or(err, usage.Errorf("%s is not an indexed file%s", filePath, nearestPaths(snapshot, filePath)))
	}
	// A misspelt name usually keeps some of its words.
	hits := view.Declared(lastName(name))
	if terms := text.NewAnalyzer().Distinct(text.Clip(name, 200)); len(hits) == 0 {
		hits = view.Query(terms, slices.Repeat([]float32{1}, len(terms))).Best(30, func(string) float32 { return 1 }).Names
	}
	var similar []string
	for _, hit := range hits {
		similar = append(similar, g.Name(view.Entity(hit)))
	}
	slices.Sort(similar)
	return nil, usage.Errorf("nothing is called %q; %s%s", name, remedy, nearest(name, slices.Compact(similar), lastName))
}

func lastName(name string) string { return name[strings.LastIndexAny(name, "./:")+1:] }

// lastNames returns what the last part of a name may be. A label has dots of its own, as in `app.get("/a.txt")`.
func lastNames(name string) (names []string) {
	if !code.IsLabel(name) {
		return []string{lastName(name)}
	}
	for found := true; found; _, name, found = strings.Cut(name, ".") {
		names = append(names, name)
	}
	return names
}

func findInFile(file *code.File, a address) ([]*code.Entity, error) {
	found := []*code.Entity{file.Module()}
	switch {
	case a.line > int(file.Module().End):
		return nil, usage.Errorf("%s has only %d lines, so there is no line %d", file.Path, file.Module().End, a.line)
	case a.line > 0:
		// Parents precede their children, so the last one is the innermost.
		for _, e := range file.Entities {
			if int(e.Start) <= a.line && a.line <= int(e.End) && !e.Is(code.Generated) {
				found[0] = e
			}
		}
		found[0] = cmp.Or(file.CallableAt(a.line), found[0])
	case a.name != "":
		var exact, bySuffix []*code.Entity
		var names []string
		for _, e := range file.Entities[1:] {
			local := e.LocalName()
			if local == a.name {
				exact = append(exact, e)
			} else if strings.HasSuffix(local, "."+a.name) {
				bySuffix = append(bySuffix, e)
			}
			if e.Canonical() == e {
				names = append(names, file.Path+"::"+local)
			}
		}
		if found = slices.Concat(canonicalFirst(exact), canonicalFirst(bySuffix)); len(found) == 0 {
			return nil, usage.Errorf("there is no %s in %s%s", a.name, file.Path, nearest(file.Path+"::"+a.name, names, lastName))
		}
	}
	return found, nil
}

// canonicalFirst puts overloads and stubs after the definitions that stand for them.
func canonicalFirst(entities []*code.Entity) []*code.Entity {
	var canonical, others []*code.Entity
	for _, e := range entities {
		if e.Canonical() == e && !e.Is(code.Extension) {
			canonical = append(canonical, e)
		} else {
			others = append(others, e)
		}
	}
	return append(canonical, others...)
}

func findByName(snapshot *index.Snapshot, view *index.View, g *graph.Graph, name string) []*code.Entity {
	var candidates []*code.Entity
	for _, last := range lastNames(name) {
		for _, hit := range view.Declared(last) {
			if hit.Kind != code.Module {
				candidates = append(candidates, view.Entity(hit))
			}
		}
	}
	// A module is named after its file or its folder.
	for _, filePath := range snapshot.Paths() {
		if strings.Contains(path.Join(path.Base(path.Dir(filePath)), path.Base(filePath)), lastName(name)) {
			candidates = append(candidates, view.File(filePath).Module())
		}
	}
	var exact, bySuffix, inTests []*code.Entity
	for _, e := range canonicalFirst(candidates) {
		qualified := g.Name(e)
		qualifier, endsSo := strings.CutSuffix(lang.Dotted(qualified), lang.Dotted(name))
		switch {
		case e.Is(code.Extension):
		case qualified == name:
			exact = append(exact, e)
		case !endsSo || lastName(qualifier) != "":
		case view.Language(e.File.Path).InTests(e):
			inTests = append(inTests, e)
		default:
			bySuffix = append(bySuffix, e)
		}
	}
	return slices.Concat(exact, bySuffix, inTests)
}
