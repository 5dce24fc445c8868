package python

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

const (
	// A name that is declared in more files than this is too common to guess at.
	maxGuessFiles = 6
	// A shorter variable's name says nothing of its class.
	minHint = 3
)

// guessMember finds object.name where nothing says what the object is, as is
// usual in code without annotations. It answers when the object is named after
// one class that has such a member, or when the member's name is compound and
// only one class in the repository has it.
func (l *linker) guessMember(file *code.File, expr code.Expr) *code.Entity {
	if nameFlags(expr.Name) == code.Implicit {
		return nil
	}
	hint := strings.Trim(objectName(file, expr.Args[0]), "_")
	var named []*code.Entity
	for _, class := range l.hinted.Get(variable{file, hint}, func() []*code.Entity { return l.classesCalled(file, hint) }) {
		if member := l.Member(class, expr.Name); member != nil && !slices.Contains(named, member) {
			named = append(named, member)
		}
	}
	if len(named) == 1 {
		return named[0]
	}
	isCompound := strings.Contains(strings.Trim(expr.Name, "_"), "_") || expr.Name != strings.ToLower(expr.Name)
	if len(hint) < minHint && !isCompound {
		return nil
	}
	var all, hinted []*code.Entity
	for _, other := range l.fewFilesDeclaring(file, expr.Name) {
		for _, class := range other.Module().Children() {
			if member := class.Child(expr.Name); member != nil {
				if all = append(all, member); len(hint) >= minHint && strings.HasSuffix(folded(class.Name), folded(hint)) {
					hinted = append(hinted, member)
				}
			}
		}
	}
	switch {
	case len(hinted) == 1:
		return hinted[0]
	case len(all) == 1 && isCompound:
		return all[0]
	}
	return nil
}

func (l *linker) fewFilesDeclaring(from *code.File, name string) []*code.File {
	paths := l.Declaring(name)
	if len(paths) > maxGuessFiles {
		return nil
	}
	var files []*code.File
	for _, path := range paths {
		if path == from.Path || !isTest(path) {
			files = append(files, l.File(path))
		}
	}
	return files
}

// variable is a name in a file.
type variable struct {
	file *code.File
	name string
}

// classesCalled returns the classes that a variable such as job_runner is named
// after: the JobRunner that the file knows, else those nearest to it.
func (l *linker) classesCalled(file *code.File, variable string) (classes []*code.Entity) {
	if len(variable) < minHint {
		return nil
	}
	name := lang.CamelCase(variable)
	if own := l.Global(file, name); own.Entity != nil {
		classes = append(classes, own.Entity)
	} else if !own.External {
		var beside []*code.Entity
		for _, other := range l.fewFilesDeclaring(file, name) {
			class := other.Module().Child(name)
			if classes = append(classes, class); path.Dir(other.Path) == path.Dir(file.Path) {
				beside = append(beside, class)
			}
		}
		if beside != nil {
			classes = beside
		}
	}
	return slices.DeleteFunc(classes, func(e *code.Entity) bool { return e == nil || e.Kind != code.Class })
}

// objectName returns the name of the variable or attribute that holds an object.
func objectName(file *code.File, id code.ExprID) string {
	expr := file.Exprs[id]
	if expr.Op != resolve.OpEither {
		return expr.Name
	}
	for _, alternative := range expr.Args {
		if file.Exprs[alternative].Op == resolve.OpUntyped {
			return file.Exprs[alternative].Name
		}
	}
	return ""
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
