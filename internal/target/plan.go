package target

import (
	"slices"
	"strings"
	"unicode"

	"featlens/internal/code"
	"featlens/internal/text"
)

// NewName returns the local name that a new function will have. It ends with a dot if the function has only an owner.
func (p *Place) NewName() string {
	return strings.TrimPrefix(strings.Join(slices.Concat([]string{p.Owner.LocalName()}, p.NewOwners, []string{p.Name}), "."), ".")
}

// Plan adds a function with no text yet to file, which is a version of the place's file
// that nothing has read yet, and returns it. Its NewOwners are added before it, hidden.
func (p *Place) Plan(file *code.File) *code.Entity {
	owner := p.Owner
	if twin := file.At(code.Location{Line: owner.Line, Name: owner.Name}); twin != nil && owner.Index != 0 && twin.Kind == owner.Kind {
		owner = twin
	} else if !p.Language.MethodsApart || !owner.Kind.IsType() {
		owner = file.Module()
	}
	analyzer, names := text.NewAnalyzer(), append(slices.Clone(p.NewOwners), p.Name)
	needsBlock := p.Language.NeedsExtension(p.Owner)
	if needsBlock {
		owner, names = owner.Module(), slices.Insert(names, 0, p.Owner.Name)
	}
	for i, name := range names {
		e := &code.Entity{File: file, Index: int32(len(file.Entities)), Parent: owner.Index, Name: name}
		e.Terms.Name = analyzer.Distinct(name)
		if e.Kind, e.Flags = p.guessKind(owner, name, names[i+1:]); needsBlock && i == 0 {
			e.Kind, e.Flags = code.Type, code.Extension
		}
		if i < len(names)-1 {
			e.Flags |= code.Hidden
		}
		if owner.Is(code.Test) || p.startsTests() {
			e.Flags |= code.Test
		}
		if e.Flags |= code.Stub; p.Language.MethodsApart && e.Kind == code.Method {
			e.Parent, e.Receiver = 0, owner.Name
		}
		switch parent := file.Entities[e.Parent]; {
		case p.IsNew:
			e.Line = 1
		case parent.IsPlanned():
			e.Line = parent.Line
		default:
			e.Line = parent.End + 1
		}
		e.Start, e.End = e.Line, e.Line
		file.Entities, owner = append(file.Entities, e), e
	}
	return owner
}

// guessKind tells what a new entity is from what holds it, from its name, and from the names of those within it.
func (p *Place) guessKind(owner *code.Entity, name string, within []string) (code.Kind, code.Flags) {
	isTop, holdsLabel := owner.Index == 0 || owner.IsWrapper(), len(within) > 0 && code.IsLabel(within[0])
	isClassName := strings.IndexFunc(strings.TrimLeft(name, "_$"), unicode.IsUpper) == 0 ||
		name == owner.Name && owner.Index == 0 && !p.Language.ObjectLiterals
	holdsMembers := len(within) > 0 && !holdsLabel
	switch language := p.Language; {
	case code.IsLabel(name) && isTop && holdsLabel:
		return code.Type, code.Anonymous
	case code.IsLabel(name):
		return code.Function, code.Local | code.Anonymous | code.Hidden
	case owner.Kind.Callable(), owner.Kind.IsValue() && !language.ObjectLiterals:
		return code.Function, code.Local
	case holdsMembers && owner.Kind.IsValue():
		return code.Attribute, 0
	case holdsMembers && (language.NeedsClass || language.MethodsApart && isTop || isClassName && !language.MethodsApart):
		return code.Class, 0
	case holdsMembers && isTop && language.Tests.Module != "":
		return code.Type, code.Inline
	case holdsMembers && isTop && language.ObjectLiterals:
		return code.Variable, 0
	case isTop:
		return code.Function, 0
	}
	return code.Method, 0
}
