package rust

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// call says what a list of tokens is given to.
type call struct {
	// callee is the function that takes them as arguments, and made the struct that takes them as fields.
	callee, made code.ExprID
	// isForeign is set within a macro that may have a syntax of its own, whose names needn't mean anything.
	isForeign bool
	// writes is set for a macro that calls write_fmt on its first argument, for which a trait may have to be in scope.
	writes bool
	// matches is set for a macro whose second argument is a pattern.
	matches bool
}

func (r *reader) macro(macro code.ExprID, arguments syntax.Node) code.ExprID {
	name := r.File.Exprs[macro].Name
	c := call{isForeign: !takesExpressions(name), writes: name == "write" || name == "writeln", matches: strings.HasSuffix(name, "matches")}
	switch value := r.tokens(arguments, c); name {
	case "vec":
		return r.Expr(resolve.OpList, "", 0, value)
	case "ready", "dbg", "pin":
		return value
	case "format":
		return r.External()
	}
	return 0
}

var isKeyword = resolve.Words(`as async await break const continue dyn else enum extern false fn for if impl in let loop match mod move
	mut pub ref return static struct trait true type unsafe use where while _`)

// tokens reads a macro's arguments, which the grammar leaves unparsed, for chains of names, members and calls.
// It returns the value of the last chain.
func (r *reader) tokens(tree syntax.Node, c call) (last code.ExprID) {
	defer r.locals.Leave(r.locals.Mark())
	tokens := slices.DeleteFunc(slices.Collect(tree.All()), isComment)
	text := func(i int) string { return tokens[min(max(i, 0), len(tokens)-1)].Text() }
	// inChain is set after a token that a value ends with.
	value, inChain, commas := code.ExprID(0), false, int32(0)
	for i := 1; i < len(tokens)-1; i++ {
		token, before, after := tokens[i], text(i-1), text(i+1)
		switch word, wasInChain := token.Text(), inChain; {
		case before == "#" || before == "!" && text(i-2) == "#": // An attribute, or a variable of a template.
		case token.Kind() == "token_tree" || token.Kind() == "token_repetition":
			value, inChain = r.group(token, value, wasInChain, before == "!", c.isForeign), true
		case token.Kind() == "string_literal":
			r.captures(token)
			value, inChain = r.External(), true
		case token.Kind() == "char_literal" || token.Kind() == "raw_string_literal":
			value, inChain = r.External(), true
		case word == "|" && !wasInChain:
			for parameter := int32(0); i < len(tokens)-2 && text(i+1) != "|"; i++ {
				if text(i+1) == "," {
					parameter++
				} else if tokens[i+1].Kind() == "identifier" {
					r.bind(text(i+1), values, r.closureParameter(c.callee, commas, parameter))
				}
			}
			i++
		case wasInChain && word == "<" && before == "::":
			i = r.typeArguments(tokens, i)
		case wasInChain && (word == "." || word == "::" || word == "!" || word == "await"):
		case wasInChain && word == "?":
			value = r.unwrapped(value)
		case word == "" || !lang.IsWordByte(word[0]) || isKeyword(word) || before == "'":
			if word == "," {
				commas++
			}
			switch {
			case word == "," && commas == 1 && c.writes:
				r.refer(r.Expr(resolve.OpMember, "write_fmt", int32(values), value), token, code.Uses)
			case word == "," && commas == 1 && c.matches:
				r.bindPattern(tokens[i+1:], "if", false)
			case word == "let":
				r.bindPattern(tokens[i+1:], "=", c.isForeign)
			case word == "for":
				r.bindPattern(tokens[i+1:], "in", c.isForeign)
			}
			value, inChain = 0, false
		case wasInChain && before == "." && (after == "::" || strings.HasPrefix(after, "(")):
			value = r.method(value, token)
		case wasInChain && before == ".":
			value = r.field(value, token, code.Uses)
		case c.made != 0 && (before == "{" || before == ",") && slices.Contains([]string{":", ",", "}"}, after):
			r.refer(r.Expr(opField, identifier(token), 0, c.made, 0), token, code.Uses)
		case before == "::" && !wasInChain:
			value, inChain = r.module("::"+word), true
		default:
			if after == "::" && text(i+2) == "<" && !resolve.IsCapitalised(word) {
				after = "(" // The call follows its type arguments.
			}
			value, inChain = r.word(token, value, before == "::", after, c.isForeign), true
		}
		if inChain {
			last = value
		}
	}
	return last
}

// bindPattern binds the variables among the tokens before one that ends a pattern. Those that a macro may leave
// behind, as cfg_if! does, can't be missed later in the function.
func (r *reader) bindPattern(tokens []syntax.Node, end string, mayOutlast bool) {
	for _, token := range tokens {
		if text := token.Text(); text == end || text == ";" || strings.HasPrefix(text, "{") && end == "in" {
			return
		}
		for _, part := range slices.AppendSeq([]syntax.Node{token}, token.Descendants()) {
			if part.Kind() == "identifier" && !resolve.IsCapitalised(part.Text()) {
				if r.bind(part.Text(), values, 0); mayOutlast {
					r.Uncheck(part.Text())
				}
			}
		}
	}
}

// typeArguments reads the names between the angle brackets that open at a position, and returns where they close.
func (r *reader) typeArguments(tokens []syntax.Node, at int) int {
	for depth := 0; at < len(tokens)-1; at++ {
		token := tokens[at]
		if token.Kind() == "identifier" && tokens[at-1].Kind() != "::" && tokens[at-1].Kind() != "'" {
			r.Uncheck(token.Text())
			r.name(token, types, code.Uses)
		} else if depth += strings.Count(token.Kind(), "<") - strings.Count(token.Kind(), ">"); depth <= 0 {
			break
		}
	}
	return at
}

// word reads one name of a path. One in lower case that stands alone is a variable, or a word of the macro's own.
func (r *reader) word(token syntax.Node, qualifier code.ExprID, isQualified bool, after string, isForeign bool) code.ExprID {
	name, space, relation := token.Text(), values, code.Uses
	if isForeign {
		r.Uncheck(identifier(token))
	}
	switch found, _ := r.locals.Find(local{name, values}); {
	case after == "!":
		space, relation = macros, code.Calls
	case after == "::" || after == "<" || resolve.IsCapitalised(name) && strings.HasPrefix(after, "{"):
		if name != strings.ToUpper(name) || len(name) == 1 || after == "::" {
			space = types
		}
	case strings.HasPrefix(after, "("):
		relation = code.Calls
	case !isQualified && !resolve.IsCapitalised(name):
		r.named[name] = true
		return found.value
	}
	switch {
	case isQualified:
		return r.within(qualifier, token, space, relation)
	case name[0] == '$' && name != "$crate" || name[0] <= '9' && name[0] != '$' || after == "<" && !resolve.IsCapitalised(name):
		return 0
	}
	return r.name(token, space, relation)
}

// group reads tokens in brackets, which may go on from the value before them.
func (r *reader) group(tree syntax.Node, before code.ExprID, goesOn, isMacro, isForeign bool) code.ExprID {
	switch opener := tree.Text()[0]; {
	case goesOn && isMacro && !isForeign:
		return r.macro(before, tree)
	case goesOn && opener == '(':
		argument := r.tokens(tree, call{callee: before, isForeign: isForeign})
		if strings.Contains(tree.Text(), "|") {
			argument = r.Derive(resolve.OpAlias, 0, argument)
		}
		return r.result(before, argument)
	case goesOn && opener == '[':
		r.tokens(tree, call{isForeign: isForeign})
		return r.Index(before, -1)
	case goesOn && opener == '{' && resolve.IsCapitalised(r.File.Exprs[before].Name):
		r.tokens(tree, call{made: before, isForeign: isForeign})
		return r.instance(before)
	}
	return r.tokens(tree, call{isForeign: isForeign})
}

// captures reads the constants that a format string names, as in "{LIMIT}".
func (r *reader) captures(literal syntax.Node) {
	for _, rest := range strings.Split(strings.ReplaceAll(literal.Text(), "{{", ""), "{")[1:] {
		if end := lang.SkipWord(rest, 0); resolve.IsCapitalised(rest) && strings.IndexAny(rest[end:], "}:") == 0 {
			r.named[rest[:end]] = true
			r.Uncheck(rest[:end]) // The string may be no format at all.
			r.refer(r.Expr(resolve.OpGlobal, rest[:end], values.In(r.from.Module())), literal, code.Uses)
		}
	}
}
