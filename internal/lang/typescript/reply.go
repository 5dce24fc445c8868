package typescript

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
)

// reply is a draft's code, parsed.
type reply struct {
	*extractor
	imports []string
	// function is the wanted function. It is nil for a bare body.
	function *code.Entity
}

// readReply parses code as a file, as the members of a class or of an object,
// or as a bare body, and finds the function with the name in it.
func readReply(filePath, text, name, owner string, isNew bool) (*reply, error) {
	whole, err := extract(filePath, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("the code can't be read: %w", err)
	}
	// Blanking the imports keeps the numbers of the other lines.
	var imports []string
	var blanks []edit
	isBody := whole.looksLikeBody()
	for statement := range whole.root.Children() {
		if statement.Kind() == "import_statement" || isRequire(statement) && !isBody {
			imports = append(imports, whole.source(statement))
			blanks = append(blanks, edit{statement.Start(), statement.End(), strings.Repeat("\n", int(statement.EndLine()-statement.Line()))})
		}
	}
	text = string(applyEdits(whole.text, blanks))
	var body, other *reply
	var broken []int32
	for i, wrapper := range []string{"%s", "class _ {\n%s\n}", "const _ = {\n%s\n}"} {
		x, err := extract(filePath, fmt.Appendf(nil, wrapper, text))
		if err != nil || len(x.File.Errors) > 0 {
			if i == 0 && err == nil {
				broken = x.File.Errors
			}
			continue
		}
		r := &reply{extractor: x, imports: imports}
		if i == 0 && x.looksLikeBody() {
			body = r
			break
		}
		if r.function = x.pick(name, owner, isNew); r.function != nil {
			return r, nil
		}
		if i == 0 && !x.onlyDefinesFunctions() {
			body = r
			break
		}
		other = r
	}
	switch {
	case body != nil && body.root.First().Exists():
		return body, nil
	case body != nil || other != nil || broken == nil:
		return nil, errors.New(strings.TrimSpace("the code holds no function " + name))
	}
	lines := strings.Split(text, "\n")
	return nil, fmt.Errorf("the code has a syntax error on line %d: %s", broken[0], strings.TrimSpace(lines[min(int(broken[0]), len(lines))-1]))
}

// exportsByAssignment reports whether a statement apart from the function exports
// it in the way of CommonJS.
func (r *reply) exportsByAssignment() bool {
	for statement := range r.root.Children() {
		if text := r.source(statement); strings.HasPrefix(strings.TrimPrefix(text, "module."), "exports") && strings.Contains(text, r.function.Name) {
			return true
		}
	}
	return false
}

func (x *extractor) source(n node) string { return x.text[n.Start():n.End()] }

func isRequire(statement node) bool {
	value := statement.First().Field("value")
	return strings.HasSuffix(statement.Kind(), "declaration") && statement.First() == statement.Last() &&
		(specifierOf(value).Exists() || specifierOf(value.Field("object")).Exists())
}

// looksLikeBody reports whether the text has a statement that belongs in a function.
func (x *extractor) looksLikeBody() bool {
	if len(x.File.Errors) > 0 {
		return false
	}
	isBody := false
	for statement := range x.root.Children() {
		switch statement.Kind() {
		case "export_statement":
			return false
		case "return_statement", "if_statement", "for_statement", "for_in_statement", "while_statement", "switch_statement", "try_statement", "throw_statement":
			isBody = true
		}
	}
	return isBody
}

func (x *extractor) onlyDefinesFunctions() bool {
	for statement := range x.root.Children() {
		switch statement.Kind() {
		case "function_declaration", "generator_function_declaration", "class_declaration", "export_statement", "interface_declaration", "type_alias_declaration":
		default:
			if !isFunctionValue(statement.First().Field("value")) {
				return false
			}
		}
	}
	return true
}

// pick returns the function with the name, preferring the owner's. A new
// function may go by another name: then it is the last that is exported, or else
// the last.
func (x *extractor) pick(name, owner string, isNew bool) (best *code.Entity) {
	bestScore := 0
	for _, e := range x.File.Entities {
		if !x.sites[e].function.Field("body").Exists() {
			continue
		}
		score := 0
		switch isOwners := e.Enclosing().Name == owner || e.Receiver == owner && owner != ""; {
		case e.Name == name:
			score = 8 + int(number(isOwners))
		case isNew && (name == "" || x.onlyDefinesFunctions()):
			score = 1 + 2*int(number(isOwners)) + int(number(e.Is(flagExported))) + int(number(!e.Is(code.Stub|code.Constructor)))
		}
		if score > 0 && score >= bestScore {
			best, bestScore = e, score
		}
	}
	return best
}

// span returns the range of a declaration, with its documentation, decorators
// and overloads.
func (x *extractor) span(e *code.Entity) (start, end int) {
	at := x.sites[e]
	first := x.File.Entities[int(e.Index)+1-len(at.docs)]
	start = x.sites[first].statement.Start()
	for line := x.sites[first].statement.Line(); line > first.Start && start > 0; line-- {
		start = lineStart(x.text, max(lineStart(x.text, start)-1, 0))
	}
	if doc := at.docs[0]; doc.text != "" {
		start = min(start, doc.start)
	}
	end = at.statement.End()
	if strings.HasPrefix(x.text[end:], ";") {
		end++
	}
	return skipSpace(x.text, start), end
}

// helpers returns the definitions within parent, other than the one that holds
// the wanted function, that the file lacks.
func (r *reply) helpers(parent *code.Entity, exists func(name string) bool) (helpers []*code.Entity) {
	statements := []node{r.sites[r.function].statement, r.sites[outermost(r.function)].statement}
	for _, e := range parent.Children() {
		at, ok := r.sites[e]
		isOverload := e.Kind.Callable() && !at.function.Field("body").Exists()
		// An attribute that a method defines is no statement of the class.
		isNested := at.statement.Kind() == "expression_statement" && parent.Index != 0 || strings.HasSuffix(at.statement.Kind(), "parameter")
		if ok && !isOverload && !isNested && !e.Is(flagUnscoped) && !exists(e.Name) && !slices.Contains(statements, at.statement) {
			helpers, statements = append(helpers, e), append(statements, at.statement)
		}
	}
	return helpers
}

func outermost(e *code.Entity) *code.Entity {
	for e.Parent != 0 {
		e = e.Enclosing()
	}
	return e
}
