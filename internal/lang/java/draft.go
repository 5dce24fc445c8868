package java

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/syntax"
)

// reply is a draft's code, taken apart.
type reply struct {
	pkg     string
	imports []string
	// code is what remains without those two.
	code string
	// statements is the code as the body of a method, if it parses as one.
	statements syntax.Node
	// members is the code as the body of a class, if it parses as one. That class
	// is the first after the module.
	members *extractor
	// errorLine is how far the better of the two readings got.
	errorLine int32
}

const wrapperClass = "Draft$"

func readReply(draft string) (*reply, error) {
	text := []byte(strings.ReplaceAll(draft, "\r\n", "\n"))
	root, err := parser().Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the code is %w", err)
	}
	r := &reply{}
	var cuts []edit
	for n := range root.Children() {
		if imported, ok := importOf(n); n.Kind() == "import_declaration" && ok && !n.HasError() {
			r.imports = append(r.imports, importLine(imported))
		} else if n.Kind() == "package_declaration" && !n.HasError() {
			r.pkg = dottedName(n.Last())
		} else {
			continue
		}
		cuts = append(cuts, edit{n.Start(), n.End(), lineEnds(n)})
	}
	r.code = string(applyEdits(text, cuts...))
	if strings.TrimSpace(string(codeOnly([]byte(r.code)))) == "" {
		return nil, errors.New("the reply holds no code")
	}
	if x := r.parseWithin("class "+wrapperClass+" { "+wrapperClass+"() {\n", "\n}}"); x != nil {
		if members := x.root.First().Field("body"); count(members) == 1 {
			r.statements = members.First().Field("body")
		}
	}
	r.members = r.parseWithin("class "+wrapperClass+" {\n", "\n}")
	if !r.statements.Exists() && r.members == nil {
		lines := strings.Split(strings.TrimRight(r.code, " \t\n"), "\n")
		line := min(max(int(r.errorLine), 1), len(lines))
		return nil, fmt.Errorf("the code is not valid Java: there is a syntax error at or after line %d: %s", line, strings.TrimSpace(lines[line-1]))
	}
	return r, nil
}

func (r *reply) parseWithin(before, after string) *extractor {
	x, err := outline([]byte(before + r.code + after))
	if err != nil {
		return nil
	}
	if len(x.File.Errors) > 0 {
		r.errorLine = max(r.errorLine, x.File.Errors[0]-1)
		return nil
	}
	if count(x.root) != 1 {
		return nil
	}
	return x
}

// callables returns the reply's methods, or none if it is a bare body.
func (r *reply) callables() (callables []*code.Entity) {
	if r.members == nil {
		return nil
	}
	if r.statements.Exists() && !isTypeDeclaration(r.statements.Last()) {
		return nil
	}
	for _, e := range r.members.File.Entities {
		if e.Kind.Callable() {
			callables = append(callables, e)
		}
	}
	return callables
}

// identity tells apart the members that one class may hold side by side.
func identity(e *code.Entity) string {
	switch {
	case e.Kind.IsType():
		return "class " + e.Name
	case e.Kind.IsValue():
		return e.Name
	}
	erasures := make([]string, len(e.Params))
	for i, param := range e.Params {
		erasures[i] = erasure(e.File, param.Type)
	}
	return e.Name + "(" + strings.Join(erasures, ", ") + ")"
}

func erasure(file *code.File, id code.ExprID) string {
	switch e := file.Exprs[id]; e.Op {
	case opGeneric:
		return erasure(file, e.Args[0])
	case opArray:
		return erasure(file, e.Args[0]) + "[]"
	default:
		return e.Name
	}
}

func declares(class, member *code.Entity) bool {
	return class != nil && slices.ContainsFunc(class.Children(), func(own *code.Entity) bool {
		return own.Name == member.Name && identity(own) == identity(member)
	})
}

// best returns the first callable of those that meet the earliest wishes.
func best(callables []*code.Entity, wishes ...func(*code.Entity) bool) *code.Entity {
	for _, wish := range wishes {
		if slices.ContainsFunc(callables, wish) {
			callables = slices.DeleteFunc(slices.Clone(callables), func(e *code.Entity) bool { return !wish(e) })
		}
	}
	if len(callables) == 0 {
		return nil
	}
	return callables[0]
}

// standsIn is the wish for a callable that stands alone or in an echo of the class.
func standsIn(class string) func(*code.Entity) bool {
	return func(e *code.Entity) bool { return e.Parent == 1 || e.Enclosing().Name == class }
}

// rewriteOf finds the reply's version of a callable that exists.
func (r *reply) rewriteOf(target *code.Entity) (*code.Entity, error) {
	function := best(r.callables(),
		func(e *code.Entity) bool { return e.Name == target.Name },
		standsIn(target.Enclosing().Name),
		func(e *code.Entity) bool { return identity(e) == identity(target) },
		func(e *code.Entity) bool { return len(e.Params) == len(target.Params) })
	if function == nil || function.Name != target.Name {
		return nil, fmt.Errorf("the code is neither the body of %s nor a method of that name", target.Name)
	}
	body := r.members.declarations[function.Index].node.Field("body")
	if !body.Exists() {
		return nil, fmt.Errorf("%s has no body in the code", target.Name)
	}
	for i, param := range function.Params {
		if (i >= len(target.Params) || param.Name != target.Params[i].Name) && mentions(body, param.Name) {
			return nil, fmt.Errorf("the code changes the parameter %s; keep the signature %s", param.Name, target.Signature)
		}
	}
	return function, nil
}

func mentions(body syntax.Node, name string) bool {
	for n := range body.Descendants() {
		if n.Kind() == "identifier" && n.Text() == name {
			return true
		}
	}
	return false
}

// addition finds the function that is to be added to a class, which is nil if
// it doesn't exist yet.
func (r *reply) addition(name, className string, class *code.Entity) (*code.Entity, error) {
	function := best(r.callables(),
		func(e *code.Entity) bool { return e.Name == name },
		standsIn(className),
		func(e *code.Entity) bool { return !declares(class, e) },
		func(e *code.Entity) bool { return !e.Is(flagPrivate | code.Constructor) })
	switch {
	case function == nil:
		return nil, errors.New("the code holds no method; write the whole method, with its signature")
	case name != "" && function.Name != name:
		return nil, fmt.Errorf("the code holds no method named %s", name)
	case declares(class, function):
		return nil, fmt.Errorf("%s has a method %s already", className, identity(function))
	}
	return function, nil
}

// textOf returns the text that the node is in. The tree's own may lack what was
// erased for the parser's sake.
func (r *reply) textOf(n syntax.Node) []byte {
	source := n.Source()
	start := strings.IndexByte(source, '\n') + 1
	return []byte(source[:start] + r.code + source[start+len(r.code):])
}

// source returns a declaration with its comments and its indentation.
func (r *reply) source(d declaration) string {
	first := d.node
	if len(d.comments) > 0 {
		first = d.comments[0]
	}
	return indentOf(first) + string(r.textOf(d.node)[first.Start():d.node.End()])
}
