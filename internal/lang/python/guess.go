package python

import (
	"strings"

	"featlens/internal/code"
)

// maxGuessFiles bounds the files read for one guess; a name declared in more is
// too common to guess at.
const maxGuessFiles = 6

// guessMember finds object.name where nothing says what the object is, as is
// usual in code without annotations. It answers when the object is named after
// the one class that has such a member, or when the member's name is compound
// and only one class in the repository has it.
func (l *linker) guessMember(file *code.File, expr code.Expr) *code.Entity {
	if nameFlags(expr.Name) == code.Implicit {
		return nil
	}
	paths := l.Declaring(expr.Name)
	if len(paths) > maxGuessFiles {
		return nil
	}
	hint := folded(objectName(file, expr.Args[0]))
	isCompound := strings.Contains(strings.Trim(expr.Name, "_"), "_") || expr.Name != strings.ToLower(expr.Name)
	if len(hint) < 3 && !isCompound {
		return nil
	}
	var all, hinted []*code.Entity
	for _, path := range paths {
		if (Language{}).IsTest(path) && path != file.Path {
			continue
		}
		for _, e := range l.File(path).Entities {
			if e.Name != expr.Name || e.Parent == 0 || e.Canonical() != e {
				continue
			}
			all = append(all, e)
			if len(hint) >= 3 && strings.HasSuffix(folded(e.Enclosing().Name), hint) {
				hinted = append(hinted, e)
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

// objectName returns the name of the variable or attribute that holds an object.
func objectName(file *code.File, id code.ExprID) string {
	expr := file.Exprs[id]
	if expr.Op != opEither {
		return expr.Name
	}
	for _, alternative := range expr.Args {
		if file.Exprs[alternative].Op == opUntyped {
			return file.Exprs[alternative].Name
		}
	}
	return ""
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
