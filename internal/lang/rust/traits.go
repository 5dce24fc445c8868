package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// This file finds the libraries' traits that new code needs in scope for its method calls. No library's source is at hand,
// so the evidence is what the repository's other callers of a method import.

// impliedImports implements lang.ImportSyntax.Implied.
func impliedImports(workspace *lang.Workspace, written []*code.Entity) (imports []code.Import) {
	l := newLinker(workspace)
	for _, e := range written {
		for _, call := range l.foreignCalls(e) {
			// Other code here gets by with what the module has.
			isKnown := slices.ContainsFunc(e.File.Entities, func(other *code.Entity) bool {
				return other.Module() == e.Module() && other.RefersTo(call.Name) && !slices.Contains(written, other)
			})
			needed := l.standardTrait(e.File, call)
			if !isKnown && call.Name != "write_fmt" {
				usual := l.usualTraits(e, call.Name)
				// A library's AsyncWriteExt takes the place of Write.
				needed = slices.Concat(usual, slices.DeleteFunc(needed, func(standard code.Import) bool {
					return slices.ContainsFunc(usual, func(other code.Import) bool { return strings.Contains(other.Name, standard.Name) })
				}))
			}
			for _, trait := range needed {
				if !l.hasImport(e, trait) && !slices.Contains(imports, trait) && l.JudgeImport(e.File, trait).Name == "" {
					imports = append(imports, trait)
				}
			}
		}
	}
	return imports
}

// foreignCalls returns an entity's calls of methods and associated functions that aren't the repository's.
func (l *linker) foreignCalls(e *code.Entity) (calls []code.Expr) {
	for _, ref := range e.Refs {
		expr := e.File.Exprs[ref.Expr]
		if expr.Op == resolve.OpMember && resolve.Space(expr.N) == values && !resolve.IsCapitalised(expr.Name) {
			object := e.File.Exprs[expr.Args[0]]
			isInModule := object.Op == resolve.OpModule ||
				(object.Op == resolve.OpGlobal || object.Op == resolve.OpMember) && resolve.Space(object.N) == types && !isInPrelude(object.Name)
			if found := cmp.Or(l.Targets(e.File, expr)...); !isInModule && (found == nil || found.Enclosing().Bases != nil && l.traitBehind(found) == nil) {
				calls = append(calls, expr)
			}
		}
	}
	return calls
}

func (l *linker) hasImport(e *code.Entity, trait code.Import) bool {
	// A trait's own impl needs no import, nor does a block that has one.
	if block := e.Enclosing(); e.File.IsUnchecked(trait.Name) || block.Bases != nil && e.File.Exprs[block.Bases[0]].Name == trait.Name {
		return true
	}
	return slices.ContainsFunc(l.importsInSight(e.Module()), func(own code.Import) bool {
		return own.Name == trait.Name && (own.Module == trait.Module || own.Name != "*" && own.Local == own.Name) ||
			trait.Name != "*" && own.Name == "*" && firstName(own.Module) == firstName(trait.Module)
	})
}

// importsInSight returns a module's imports, with those that its globs of the repository's modules pass on.
func (l *linker) importsInSight(module *code.Entity) (imports []code.Import) {
	for modules, i := []*code.Entity{module}, 0; i < len(modules); i++ {
		for _, imported := range modules[i].File.Imports {
			if imported.Scope != modules[i].LocalName() || imported.Flags&resolve.ImportIsPrivate != 0 && !l.isInside(module, modules[i]) {
				continue
			}
			imports = append(imports, imported)
			if imported.Name != "*" {
				continue
			} else if from := l.Imported(modules[i].File, imported).Entity; from != nil && from.IsModule() && !slices.Contains(modules, from) {
				modules = append(modules, from)
			}
		}
	}
	return imports
}

// usualTraits returns the imports that nearly all other callers of a method have, and that are most particular to them.
func (l *linker) usualTraits(from *code.Entity, method string) (traits []code.Import) {
	const mostRead = 40
	callers, votes := 0, map[code.Import]int{}
	others := slices.DeleteFunc(slices.Clone(l.Mentioning(method)), func(other string) bool { return other == from.File.Path })
	for _, other := range others[:min(len(others), mostRead)] {
		file := l.File(other)
		i := slices.IndexFunc(file.Entities, func(e *code.Entity) bool {
			return e.RefersTo(method) && slices.ContainsFunc(l.foreignCalls(e), func(call code.Expr) bool { return call.Name == method })
		})
		// What another platform's code imports may not exist for this one.
		isApart := func(module *code.Entity) bool {
			return l.mountOf(module).flags&importConditional != 0 && !l.isInside(from, module)
		}
		if i < 0 || file.Entities[i].Is(flagConditional) || l.isTestCode(file.Entities[i]) && !l.isTestCode(from) || slices.ContainsFunc(l.ancestry(file.Entities[i]), isApart) {
			continue
		}
		callers++
		for _, imported := range resolve.Distinct(l.importsInSight(file.Entities[i].Module())) {
			// Many of the standard traits and types share such a name.
			isUnclear := isLibraryMember(method) && isStandardCrate(firstName(imported.Module))
			if imported.Flags&importConditional == 0 && !isUnclear && l.isForeignTrait(file, imported) {
				votes[code.Import{Module: imported.Module, Name: imported.Name, Local: imported.Local}]++
			}
		}
	}
	best := 0.0
	for _, trait := range slices.SortedFunc(maps.Keys(votes), func(a, b code.Import) int { return strings.Compare(importLine(nil, "", a), importLine(nil, "", b)) }) {
		share := float64(votes[trait]) / float64(max(len(l.Importing(trait.Name)), votes[trait]))
		if 5*votes[trait] < 4*callers || share < best || share < 0.1 && trait.Name != "*" {
			continue
		} else if share > best {
			best, traits = share, nil
		}
		traits = append(traits, trait)
	}
	return traits
}

// isForeignTrait reports whether an import from a library is a prelude, or shows itself a trait: the file never names it, implements it or has it as a bound.
func (l *linker) isForeignTrait(file *code.File, imported code.Import) bool {
	if !l.isLibrary(file.Module(), imported.Module) {
		return false
	}
	isIt := func(id code.ExprID) bool { return file.Exprs[id].Name == imported.Local }
	return imported.Name == "*" && strings.HasSuffix(imported.Module, "prelude") || resolve.IsCapitalised(imported.Name) && (imported.Unused ||
		slices.ContainsFunc(file.Entities, func(e *code.Entity) bool { return slices.ContainsFunc(e.Bases, isIt) }) ||
		slices.ContainsFunc(file.Exprs, func(expr code.Expr) bool {
			return expr.Op == resolve.OpParameter && slices.ContainsFunc(expr.Args, isIt)
		}))
}

// standardTrait returns the standard library's trait behind a call, where its name or its object's type tells.
func (l *linker) standardTrait(file *code.File, call code.Expr) []code.Import {
	object := append(l.Eval(file, call.Args[0]), resolve.Value{})[0].Location
	trait := standardTraits[call.Name]
	switch {
	case call.Name == "write_fmt" && (object == "String" || object == "Formatter"):
		trait = map[string]string{"String": "fmt::Write"}[object]
	case object == "Write" || object == "Read" || object == "BufRead" || call.Name == "write_fmt" && object == "":
		trait = ""
	case (call.Name == "lines" || call.Name == "read_line") && strings.HasSuffix(object, "Reader"):
		trait = "io::BufRead"
	case call.Name == "finish" && strings.HasSuffix(object, "Hasher"):
		trait = "hash::Hasher"
	}
	if trait == "" {
		return nil
	}
	if l.rootOf(file.Module()).Is(flagNoStd) && !strings.HasPrefix(trait, "io::") && !strings.HasPrefix(trait, "os::") {
		return []code.Import{importOf("core::"+trait, "")}
	}
	return []code.Import{importOf("std::"+trait, "")}
}

var standardTraits = map[string]string{
	"write_all": "io::Write", "write_fmt": "io::Write", "flush": "io::Write", "write_char": "fmt::Write",
	"read_exact": "io::Read", "read_to_end": "io::Read", "read_to_string": "io::Read", "read_until": "io::BufRead", "fill_buf": "io::BufRead",
	"seek": "io::Seek", "rewind": "io::Seek", "stream_position": "io::Seek", "is_terminal": "io::IsTerminal",
	"from_str": "str::FromStr", "deref": "ops::Deref", "deref_mut": "ops::DerefMut", "hash": "hash::Hash",
	"as_fd": "os::fd::AsFd", "as_raw_fd": "os::fd::AsRawFd", "from_raw_fd": "os::fd::FromRawFd", "into_raw_fd": "os::fd::IntoRawFd",
	"set_mode": "os::unix::fs::PermissionsExt", "from_mode": "os::unix::fs::PermissionsExt",
}
