package typescript

import (
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// typeReader parses a type in a JSDoc comment. The grammar treats comments as
// opaque and knows none of the Closure forms, such as ?T and Array.<T>.
type typeReader struct {
	x     *extractor
	doc   comment
	text  string
	at    int
	depth int
}

func (x *extractor) typeIn(doc comment, t tag) *typeReader {
	return &typeReader{x: x, doc: doc, text: doc.text[:t.typeTo], at: t.typeFrom}
}

func (p *typeReader) line() int32 {
	return p.doc.line + int32(strings.Count(p.doc.text[:min(p.at, len(p.text))], "\n"))
}

// peek returns the next byte that matters, or zero at the end.
func (p *typeReader) peek() byte {
	if p.at = skipMargin(p.text, min(p.at, len(p.text))); p.at == len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *typeReader) take(token string) bool {
	if p.peek() == 0 || !strings.HasPrefix(p.text[p.at:], token) ||
		lang.IsWordByte(token[0]) && lang.SkipWord(p.text, p.at) != p.at+len(token) {
		return false
	}
	p.at += len(token)
	return true
}

func (p *typeReader) word() string {
	p.peek()
	start := p.at
	p.at = lang.SkipWord(p.text, start)
	return p.text[start:p.at]
}

func (p *typeReader) quoted() string {
	quote := p.peek()
	if quote != '"' && quote != '\'' && quote != '`' {
		return ""
	}
	content, _, _ := strings.Cut(p.text[p.at+1:], string(quote))
	p.at = min(p.at+len(content)+2, len(p.text))
	return content
}

// list reads items up to the closing token, and skips what it can't read.
func (p *typeReader) list(closer string, item func()) {
	for p.peek() != 0 && !p.take(closer) {
		before := p.at
		if item(); !p.take(",") && !p.take(";") && p.at == before {
			p.at++
		}
	}
}

// result reads a type that may be a type predicate.
func (p *typeReader) result(params []code.Param) code.ExprID {
	start, assertion := p.at, ""
	if p.take("asserts") {
		assertion = "asserts"
	}
	if subject := p.word(); subject != "" && p.take("is") {
		return p.x.predicate(assertion, subject, p.union(), params)
	} else if assertion != "" {
		return 0
	}
	p.at = start
	return p.union()
}

func (p *typeReader) union() code.ExprID {
	const deepest = 64
	if p.depth++; p.depth > deepest {
		p.at = len(p.text)
		return 0
	}
	defer func() { p.depth-- }()
	var alternatives []code.ExprID
	for p.take("|"); ; {
		parts := []code.ExprID{p.postfix()}
		for p.take("&") {
			parts = append(parts, p.postfix())
		}
		if alternatives = append(alternatives, p.x.Join(opBoth, parts...)); !p.take("|") {
			break
		}
	}
	whole := p.x.union(alternatives...)
	if !p.take("extends") {
		return whole
	}
	saved := p.x.enter()
	pattern := p.union()
	inferred := p.x.scope.boundTypes()
	p.take("?")
	consequence := p.union()
	p.x.restore(saved)
	p.take(":")
	return p.x.Expr(opCondition, "", 0, whole, pattern, consequence, p.union(), p.x.Expr(opList, "", 0, inferred...))
}

func (p *typeReader) postfix() code.ExprID {
	isRest := p.take("...")
	for p.take("?") || p.take("!") || p.take("readonly") {
		continue
	}
	isKeys := p.take("keyof")
	t := p.primary()
	for p.take("[") {
		if p.take("]") {
			t = p.x.builtin("Array", t)
		} else {
			t = p.x.index(t, p.union())
			p.take("]")
		}
	}
	switch {
	case isKeys:
		return p.x.Expr(opKeys, "", 0, t)
	case isRest && p.depth == 1:
		return p.x.builtin("Array", t)
	}
	return t
}

func (p *typeReader) primary() code.ExprID {
	x := p.x
	switch c := p.peek(); {
	case c == '"' || c == '\'' || c == '`':
		return x.literal(p.quoted())
	case p.take("*"):
		return 0
	case p.take("{"):
		return p.object()
	case p.take("["):
		var elements []code.ExprID
		p.list("]", func() { p.label(); elements = append(elements, p.union()) })
		return x.Expr(opList, "", 0, elements...)
	case c == '(' && !strings.HasPrefix(p.text[skipMargin(p.text, min(lang.Closing(p.text, p.at, ')')+1, len(p.text))):], "=>"):
		p.at++
		inner := p.union()
		p.take("=")
		p.take(")")
		return inner
	case c == '(' || c == '<' || p.take("function"):
		return p.function()
	case p.take("new"):
		return x.Expr(opObject, "", 0, x.field(constructMember, p.function(), false))
	case p.take("infer"):
		return x.typeParameter(p.word(), 0, 0)
	case p.take("typeof"):
		value := p.module()
		if value == 0 {
			value = x.name(p.line(), p.word(), code.Uses)
		}
		for p.take(".") {
			value = x.refer(p.line(), x.memberOf(value, p.word()), code.Uses)
		}
		return value
	}
	return p.named()
}

func (p *typeReader) module() code.ExprID {
	if !p.take("import") || !p.take("(") {
		return 0
	}
	specifier := p.quoted()
	p.take(")")
	return p.x.Expr(opModule, specifier, 1)
}

func (p *typeReader) dot() bool { return !strings.HasPrefix(p.text[p.at:], ".<") && p.take(".") }

func (p *typeReader) named() code.ExprID {
	x, name := p.x, ""
	t := p.module()
	if t == 0 {
		name = p.word()
		if keyword, ok := x.keywordType(name); ok || name == "" {
			return keyword
		}
	}
	switch isQualified := p.dot(); {
	case isQualified:
		if t == 0 {
			t = x.qualifier(name)
		}
		for name = p.word(); p.dot(); name = p.word() {
			t = x.Expr(opTypeMember, name, 0, t)
		}
		t = x.typeMember(p.line(), t, name)
	case t != 0:
		t = x.typeMember(p.line(), t, wholeExport)
	case name == "this":
		return x.thisType()
	case name == "true" || name == "false" || '0' <= name[0] && name[0] <= '9':
		return x.literal(name)
	case name == "Object":
		t = x.builtin("Record")
	default:
		t = x.typeName(p.line(), name)
	}
	if !p.take("<") && !p.take(".<") {
		return t
	}
	args := []code.ExprID{t}
	p.list(">", func() { args = append(args, p.union()) })
	if name == "Object" {
		return x.builtin("Record", args[1:]...)
	}
	return x.Expr(opApply, "", 0, args...)
}

// label reads the `name:` or `name?:` before a type, if there is one.
func (p *typeReader) label() string {
	start := p.at
	name := p.word()
	if p.take("?"); name != "" && p.take(":") {
		return name
	}
	p.at = start
	return ""
}

func (p *typeReader) function() code.ExprID {
	x := p.x
	defer x.restore(x.frame)
	x.holder = nil
	args := make([]code.ExprID, functionArgs)
	if p.take("<") {
		x.enter()
		var list []code.ExprID
		p.list(">", func() {
			name := p.word()
			var constraint code.ExprID
			if p.take("extends") {
				constraint = p.union()
			}
			list = append(list, x.typeParameter(name, constraint, 0))
		})
		args[functionTypeParams] = x.Expr(opList, "", 0, list...)
	}
	var params []code.Param
	if p.take("(") {
		p.list(")", func() {
			isRest := p.take("...")
			switch name, t := p.label(), p.union(); {
			case name == "this":
				args[functionThis] = t
			case isRest:
				args = append(args, x.Expr(opRest, "", 0, t))
			default:
				args, params = append(args, t), append(params, code.Param{Name: name})
			}
		})
	}
	if p.take("=>") || p.take(":") {
		args[functionResult] = p.result(params)
	}
	return x.Expr(opFunction, "", 0, args...)
}

func (p *typeReader) object() code.ExprID {
	x := p.x
	var fields []code.ExprID
	var mapped code.ExprID
	p.list("}", func() {
		p.take("readonly")
		if p.take("[") {
			defer x.restore(x.enter())
			name := p.word()
			isMapped := p.take("in")
			p.take(":")
			keys := p.union()
			x.typeParameter(name, 0, 0)
			for p.peek() != 0 && !p.take(":") {
				p.at++
			}
			if isMapped {
				mapped = x.Expr(opMapped, name, 0, keys, p.union(), 0)
			} else {
				fields = append(fields, x.field(indexMember, p.union(), true))
			}
			return
		}
		p.peek()
		t := tag{start: p.at, subjectAt: p.at, subject: p.word() + p.quoted()}
		t.optional = p.take("?")
		read := p.union
		if c := p.peek(); c == '(' || c == '<' {
			read = p.function
		} else if !p.take(":") {
			return
		}
		switch {
		case t.subject == "":
			fields = append(fields, x.field(callMember, read(), false))
		case !x.canHold():
			fields = append(fields, x.field(t.subject, read(), t.optional))
		default:
			defer x.restore(x.frame)
			t.subjectEnd, t.end = p.at, p.at
			e := x.declareInComment(x.holder, p.doc, t, code.Attribute, flagInline)
			x.holder = e
			e.Type = read()
			e.Signature = oneLineComment(p.text[t.start:min(p.at, len(p.text))])
			fields = append(fields, x.Expr(opEntity, e.Name, e.Index))
		}
	})
	if mapped != 0 {
		return mapped
	}
	return x.Expr(opObject, "", 0, fields...)
}
