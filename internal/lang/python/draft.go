package python

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

// piece is an outermost statement of a draft or of a class in it, with its
// decorators and its block.
type piece struct {
	text string
	// head is the statement after the decorators. Its offsets are within text.
	head      statement
	name, how string
	// class is the name of the class that it stands in, or "".
	class string
}

func piecesOf(source, class string) []piece {
	statements := statementsOf(source)
	var pieces []piece
	for i := 0; i < len(statements); {
		first := statements[i]
		for i+1 < len(statements) && statements[i].isDecorator() {
			i++
		}
		p := piece{head: statements[i], class: class}
		for i++; i < len(statements) && width(statements[i].indent) > width(p.head.indent); {
			i++
		}
		p.text = source[first.start:deeperLinesEnd(source, statements[i-1].end, p.head.indent)]
		p.head.start, p.head.end = p.head.start-first.start, p.head.end-first.start
		p.name, p.how = p.head.defines()
		pieces = append(pieces, p)
	}
	return pieces
}

func (p piece) isDecorated() bool { return p.head.start > 0 }

func (p piece) body() body { return bodyAt(p.text, p.head.start, len(p.text)) }

// takesSelf reports whether the piece is written as a method.
func (p piece) takesSelf() bool {
	_, parameters, _ := strings.Cut(p.head.code, "(")
	first := leadingWord(strings.TrimSpace(parameters))
	return p.how == "def" && (first == "self" || first == "cls" || strings.Contains(p.text[:p.head.start], "staticmethod"))
}

// isStandIn reports whether a definition only shows what exists elsewhere.
func (p piece) isStandIn() bool {
	return p.how == "def" && isPlaceholder(p.body().code())
}

func isPlaceholder(code string) bool {
	return !slices.ContainsFunc(statementsOf(code), func(s statement) bool { return s.code != "pass" && s.code != "..." && !s.isString() })
}

// draft is a lang.Draft's code, taken apart.
type draft struct {
	// function is the target's definition. For a bare body it has no text.
	function piece
	bare     string
	// others are the definitions beside the function, and imports the statements
	// that stand outside it.
	others  []piece
	imports []string
}

// readDraft finds the function in a draft. bodyIndent is that of the body that
// it replaces.
func readDraft(d lang.Draft, owner *code.Entity, bodyIndent string) (*draft, error) {
	source := withoutBlankEnds(d.Code)
	if len(statementsOf(source)) == 0 {
		return nil, errors.New("there is no code")
	}
	read := &draft{}
	source, read.imports = withoutOuterImports(source)
	source = withFirstLineIndented(source)
	pieces := piecesOf(source, "")
	inPlace := d.Target != nil && pieces[0].head.indent == bodyIndent
	onlyDefines := !slices.ContainsFunc(pieces, func(p piece) bool { return p.how != "def" && p.how != "class" && !p.head.isImport() })

	name := d.Name
	if d.Target != nil {
		name = d.Target.Name
	}
	var imports []string
	for _, p := range pieces {
		switch {
		case p.head.isImport():
			imports = append(imports, p.head.code)
		case p.how == "class" && owner.Kind == code.Class:
			read.others = append(read.others, membersOf(p, owner, name)...)
		case p.how != "":
			read.others = append(read.others, p)
		}
	}
	at := chooseFunction(read.others, owner, name, d.Target)
	// A body may hold a nested function with the target's own name.
	isBody := d.Target != nil && (inPlace && !onlyDefines || slices.ContainsFunc(pieces, func(p piece) bool { return p.head.keyword() == "return" }))
	switch {
	case at >= 0 && !isBody:
		read.function, read.imports = read.others[at], append(read.imports, imports...)
		read.others = slices.Delete(read.others, at, at+1)
		return read, nil
	case d.Target == nil && name == "":
		return nil, errors.New("the code holds no new function; give the whole function, with its def line")
	case d.Target == nil || !inPlace && onlyDefines && !slices.ContainsFunc(pieces, piece.isDecorated):
		return nil, fmt.Errorf("the code holds no function named %s; give the whole function, with its def line", name)
	case !inPlace && !strings.ContainsAny(source, "(=[") && !slices.ContainsFunc(pieces, acts):
		return nil, errors.New("the reply is words, not code")
	}
	read.bare, read.others = source, nil
	return read, nil
}

// acts tells a statement from a few words that happen to parse as an expression.
func acts(p piece) bool {
	return p.head.isCompound() || p.head.code == "..." ||
		slices.Contains([]string{"return", "raise", "yield", "await", "pass", "del", "assert", "print"}, p.head.keyword())
}

// withoutOuterImports takes off the imports that stand above an indented body.
func withoutOuterImports(source string) (rest string, imports []string) {
	statements := statementsOf(source)
	for i, s := range statements {
		if i > 0 && width(s.indent) > width(statements[0].indent) {
			return withoutBlankEnds(source[statements[i-1].end:]), imports
		}
		if !s.isImport() {
			break
		}
		imports = append(imports, s.code)
	}
	return source, nil
}

// withFirstLineIndented undoes the trimming of a reply, which costs only its
// first line the indentation.
func withFirstLineIndented(source string) string {
	statements := statementsOf(source)
	if len(statements) < 2 {
		return source
	}
	first, second := statements[0], statements[1]
	least := slices.MinFunc(statements[1:], func(a, b statement) int { return width(a.indent) - width(b.indent) })
	if width(least.indent) <= width(first.indent) || first.opensBlock() && width(least.indent) == width(second.indent) {
		return source
	}
	return source[:first.start] + least.indent + source[first.start+len(first.indent):]
}

// membersOf opens a class that echoes the owner or a class around it. Any other
// class stays whole.
func membersOf(class piece, owner *code.Entity, name string) []piece {
	members := piecesOf(class.text[class.head.end:], class.name)
	if class.name == owner.Name {
		return slices.DeleteFunc(members, func(p piece) bool { return p.how == "" })
	}
	for _, member := range members {
		switch {
		case member.how == "class":
			if inner := membersOf(member, owner, name); len(inner) > 0 && inner[0].class == owner.Name {
				return inner
			}
		case member.how == "def" && member.name == name && owner.File.Module().Child(class.name) == nil:
			// The author made up a name for the class.
			class.name = owner.Name
			return membersOf(class, owner, name)
		}
	}
	return []piece{class}
}

// chooseFunction returns the position of the wanted function, or -1. Among
// several it prefers one with a body, in the right class, and with the target's
// decorator, as a property's getter and setter share their name. Without a name
// it takes a new function that no other one calls.
func chooseFunction(pieces []piece, owner *code.Entity, name string, target *code.Entity) int {
	best, bestMerit := -1, -1
	for i, p := range pieces {
		if p.how != "def" || name != "" && p.name != name || name == "" && owner.Child(p.name) != nil {
			continue
		}
		isCalled := slices.ContainsFunc(pieces, func(other piece) bool {
			return other.how == "def" && other.name != p.name && other.name != "main" && !strings.HasPrefix(other.name, "test") && wordsIn(other.text)[p.name]
		})
		merit := 0
		for _, holds := range []bool{
			!p.isStandIn(),
			(p.class != "" || p.takesSelf()) == (owner.Kind == code.Class),
			target == nil || target.Kind != code.Property || strings.Contains(p.text[:p.head.start], ".setter") == (len(target.Params) > 0),
			!isCalled,
		} {
			if merit *= 2; holds {
				merit++
			}
		}
		// A function that is given twice was corrected.
		if merit > bestMerit || merit == bestMerit && name != "" {
			best, bestMerit = i, merit
		}
	}
	return best
}

// needs returns the draft's other definitions that the code uses and the file
// lacks, for the class and for the module, and the imports that they all use.
func (d *draft) needs(used string, file *code.File, owner *code.Entity) (members, globals []piece, imports []code.Import) {
	isBound := func(name string) bool {
		return file.Module().Child(name) != nil || slices.ContainsFunc(file.Imports, func(i code.Import) bool { return i.Local == name })
	}
	isMember := func(p piece) bool { return owner.Kind == code.Class && (p.class != "" || p.takesSelf()) }
	words, kept := wordsIn(used), make([]bool, len(d.others))
	for grew := true; grew; {
		grew = false
		for i, p := range d.others {
			exists := isMember(p) && owner.Child(p.name) != nil || !isMember(p) && isBound(p.name)
			// An example of a call often assigns to the names of the parameters.
			isExample := p.how == "=" && !isMember(p) && (wordsIn(p.text)[d.function.name] || !d.readsGlobal(p.name))
			if !kept[i] && words[p.name] && !exists && !isExample && !p.isStandIn() && p.name != d.function.name {
				kept[i], grew = true, true
				maps.Copy(words, wordsIn(p.text))
			}
		}
	}
	for i, p := range d.others {
		switch {
		case kept[i] && isMember(p):
			members = append(members, p)
		case kept[i]:
			globals = append(globals, p)
		}
	}
	for _, imported := range parseImports(strings.Join(d.imports, "\n")) {
		if words[imported.Local] && file.Module().Child(imported.Local) == nil {
			imports = append(imports, imported)
		}
	}
	return members, globals, imports
}

// readsGlobal reports whether a definition in the draft reads the name from the
// module, and not from a parameter or a local.
func (d *draft) readsGlobal(name string) bool {
	return slices.ContainsFunc(append([]piece{d.function}, d.others...), func(p piece) bool {
		if p.name == name || p.how == "=" && name != strings.ToUpper(name) || !wordsIn(p.text)[name] {
			return false
		}
		alone, err := reindent(p.text, "", " ")
		if err != nil || name == strings.ToUpper(name) {
			return true
		}
		file, err := extractFacts("draft.py", []byte(alone+"\n"))
		return err == nil && slices.ContainsFunc(file.Exprs, func(e code.Expr) bool { return e.Op == resolve.OpGlobal && e.Name == name })
	})
}
