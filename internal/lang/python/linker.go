package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// Python's own operations.
const (
	opDocType   = resolve.FirstLanguageOp + iota // an instance of the class that a docstring calls Name
	opFixture                                    // what pytest passes for the parameter Name of the function at index N
	opModel                                      // the class that a field calls Name, in a string
	opModelCall                                  // the call Args[0], which gives N of the model or query Args[1]
	opExports                                    // a module's Extra: Name lists the whole of its __all__, between spaces
	opSetup                                      // Name is the text of the arguments in a setup.py that say where its packages are
	opReverse                                    // a field gives the model Args[0] the member Name, which is N of the field's own model
)

// importDotted marks "import a.b", which loads a.b but binds only a.
const importDotted = resolve.ImportBindsNothing

type linker struct {
	*resolve.Resolver
	*layout
	names     resolve.Memo[*code.File, string]
	hinted    resolve.Memo[variable, []*code.Entity]
	related   resolve.Memo[memberName, []resolve.Value]
	witnessed resolve.Memo[*code.File, [][]*code.File]
	plugins   resolve.Memo[string, []*code.Entity]
}

func link(workspace *lang.Workspace) lang.Linker {
	l := &linker{layout: &layout{Workspace: workspace}}
	l.Resolver = resolve.New(workspace, resolve.Rules{
		Locate:      l.locate,
		Module:      l.moduleAt,
		GlobTakes:   starExports,
		IsBuiltin:   func(name string) bool { return isBuiltin(name) && name != "getattr" },
		Member:      classMember,
		Guess:       l.guessMember,
		Constructor: "__init__",
		Evaluate:    l.evaluate,
		Target:      l.fixtureOf,
		Select:      l.selectFromModel,
		Operators: map[uint8]string{
			resolve.OpCall: "__call__", resolve.OpIndex: "__getitem__", resolve.OpElement: "__iter__", resolve.OpEntered: "__enter__",
		},
		Containers: map[string]resolve.Yield{
			"get": resolve.YieldsElement, "pop": resolve.YieldsElement, "popleft": resolve.YieldsElement, "setdefault": resolve.YieldsElement,
			"values": resolve.YieldsElements, "itervalues": resolve.YieldsElements,
			"items": resolve.YieldsPairs, "iteritems": resolve.YieldsPairs,
		},
	})
	return l
}

func (l *linker) Name(e *code.Entity) string {
	name := l.names.Get(e.File, func() string { return l.moduleName(e.File.Path) })
	if e.Kind == code.Module {
		return name
	}
	return name + "." + e.LocalName()
}

func (l *linker) Owner(e *code.Entity) *code.Entity { return e.Enclosing() }

func (l *linker) Peers(*code.File) []string { return nil }

func (l *linker) Members(e *code.Entity) []*code.Entity {
	members := slices.DeleteFunc(slices.Clone(e.Children()), func(child *code.Entity) bool { return child.Canonical() != child })
	// Only a package's imports are meant for others.
	if e.Kind == code.Module && strings.Contains(e.File.Path, "__init__.py") {
		return resolve.Distinct(append(members, l.Reexports(e.File)...))
	}
	return members
}

// starExports reports whether "import *" takes the name from the module.
func starExports(module *code.Entity, name string) bool {
	if module.Extra != 0 {
		return strings.Contains(module.File.Exprs[module.Extra].Name, " "+name+" ")
	}
	if !strings.HasPrefix(name, "_") {
		return true
	}
	all := module.Child("__all__")
	return all != nil && strings.Contains(all.Signature, name)
}

// classMember finds a member along a lineage. Assigning to an inherited property
// doesn't define a new attribute.
func classMember(lineage []*code.Entity, name string, _ resolve.Space) *code.Entity {
	var attribute *code.Entity
	for _, class := range lineage {
		switch member := class.Child(name); {
		case member == nil:
		case attribute != nil && member.Kind == code.Property:
			return member
		case attribute != nil:
		case member.Kind == code.Attribute && !member.Is(code.Static):
			attribute = member
		default:
			return member
		}
	}
	return attribute
}

func (l *linker) evaluate(file *code.File, expr code.Expr) []resolve.Value {
	switch expr.Op {
	case opDocType:
		return l.documentedType(file, expr)
	case opModel:
		return l.modelNamed(file, expr.Name)
	case opModelCall:
		return l.evaluateModelCall(file, expr)
	}
	if fixture := l.fixtureOf(file, expr); fixture != nil {
		return l.Eval(fixture.File, fixture.Type)
	}
	return nil
}

// documentedType finds the class that a docstring means by a plain or dotted name.
func (l *linker) documentedType(file *code.File, expr code.Expr) []resolve.Value {
	dot := strings.LastIndexByte(expr.Name, '.')
	simple := expr.Name[dot+1:]
	found := l.Global(file, simple)
	if dot > 0 && found.Entity == nil {
		if from := l.ModuleNamed(file, expr.Name[:dot]); !from.External {
			found = l.Within(from, simple, 0)
		}
	}
	if found == (resolve.Symbol{}) && dot < 0 {
		if paths := l.Declaring(simple); len(paths) == 1 {
			found.Entity = l.File(paths[0]).Module().Child(simple)
		}
	}
	if found.Entity == nil || found.Entity.Kind != code.Class {
		return nil
	}
	return []resolve.Value{{Kind: resolve.Instance, Entity: found.Entity}}
}
