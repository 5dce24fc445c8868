package rust

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// reader turns a syntax tree into facts.
type reader struct {
	resolve.Builder
	// from gets the references, as part of its signature while inSignature is set.
	from        *code.Entity
	inSignature bool
	locals      resolve.Locals[local, binding]
	// globs are the specifiers of the globs in the blocks around the code.
	globs []string
	// named holds the names that the code looks up in a module.
	named map[string]bool
	// unusual holds the positions of the imports that only a less common configuration has.
	unusual []int
}

func extractFacts(filePath string, text []byte) (*code.File, error) {
	root, errorLines, err := parse(text)
	if err != nil {
		return nil, err
	}
	r := &reader{Builder: resolve.Builder{Builder: code.NewBuilder(filePath, text)}, named: map[string]bool{}}
	module := r.File.Module()
	if module.Name == "mod" {
		module.Name = path.Base(path.Dir(filePath))
	}
	module.Doc = withoutMarks(slices.DeleteFunc(slices.Collect(root.All()), func(node syntax.Node) bool { return !node.Field("inner").Exists() }))
	r.File.Errors = errorLines
	r.items(root, module, 0)
	r.settleImports()
	r.DropUnreachable()
	return r.File, nil
}

// items reads the definitions of a module, a trait, an impl block or a type. All get the inherited flags.
func (r *reader) items(list syntax.Node, parent *code.Entity, inherited code.Flags) {
	for node, lead := range itemsOf(list) {
		mark, flags := r.locals.Mark(), inherited|lead.flags()
		r.from, r.inSignature = parent, true
		for _, attribute := range lead {
			for token := range attribute.Descendants() {
				if token.Kind() == "identifier" {
					r.named[token.Text()] = true // It may be a derive or another macro that is imported.
					if flags&flagOpen != 0 && strings.HasSuffix(token.Source()[:token.Start()], "= ") {
						r.Uncheck(token.Text()) // It may name what a derive adds, as in #[builder(name = Draft)].
					}
				}
			}
		}
		switch node.Kind() {
		case "inner_attribute_item":
			inherited |= attributeFlags(node.First()) & code.Test
			if parent.Flags |= inherited & code.Test; strings.Contains(node.Text(), "no_std") {
				parent.Flags |= flagNoStd
			}
		case "use_declaration", "extern_crate_declaration":
			r.addImports(node, flags, importsOf(node)...)
		case "foreign_mod_item", "expression_statement", "ERROR":
			r.items(cmp.Or(node.Field("body"), node), parent, flags&passedDown)
		case "macro_invocation":
			r.itemMacro(node, parent, flags&passedDown)
		case "mod_item":
			if !node.Field("body").Exists() {
				r.addModule(node, lead, flags)
			} else if e := r.define(node, lead, parent, code.Type, flags|code.Inline|code.Hidden); e != nil {
				r.items(node.Field("body"), e, flags&passedDown)
			}
		default:
			r.item(node, lead, parent, flags)
		}
		r.locals.Leave(mark)
	}
}

const passedDown = code.Test | flagConditional | code.Unusual

var kinds = map[string]code.Kind{
	"function_item": code.Function, "function_signature_item": code.Function, "macro_definition": code.Function,
	"struct_item": code.Class, "enum_item": code.Class, "union_item": code.Class,
	"trait_item": code.Type, "impl_item": code.Type, "type_item": code.Type, "associated_type": code.Type,
	"const_item": code.Variable, "static_item": code.Variable, "field_declaration": code.Attribute, "enum_variant": code.Attribute,
}

func (r *reader) item(node syntax.Node, lead lead, parent *code.Entity, flags code.Flags) {
	kind, isDefinition := kinds[node.Kind()]
	if !isDefinition {
		return
	}
	e, body := r.define(node, lead, parent, kind, flags), node.Field("body")
	if e == nil {
		return
	}
	r.generics(node)
	switch node.Kind() {
	case "function_item", "function_signature_item":
		r.function(e, node)
	case "macro_definition":
		e.Flags, r.inSignature = e.Flags&^code.Private|flagMacro, false
		e.Body = code.Span{Start: cmp.Or(node.OfKind("{").Start(), node.End()), End: node.End()}
		e.Signature = "macro_rules! " + e.Name
		for rule := range node.Children() {
			r.tokens(rule.Field("right"), call{isForeign: true})
		}
	case "impl_item":
		e.Flags, e.Type = e.Flags&^code.Private|code.Extension|code.Hidden, r.typeOf(node.Field("type"))
		if implemented := node.Field("trait"); implemented.Exists() {
			e.Bases = []code.ExprID{r.typeOf(implemented)}
		}
		r.bind("Self", types, e.Type)
		r.items(body, e, flags&passedDown)
	case "trait_item":
		for bound := range node.Field("bounds").Children() {
			e.Bases = append(e.Bases, r.typeOf(bound))
		}
		e.Flags |= flagTrait
		r.bind("Self", types, r.Expr(resolve.OpParameter, "", resolve.SelfParameter, r.Expr(resolve.OpSelf, "", e.Index)))
		r.items(body, e, flags&passedDown)
	case "struct_item", "enum_item", "union_item", "enum_variant":
		if kind == code.Class {
			r.bind("Self", types, r.Expr(resolve.OpSelf, "", e.Index))
		} else {
			e.Flags, e.Type, e.Body = e.Flags|code.Static|code.Constant, r.Expr(resolve.OpSelf, "", parent.Index), code.Span{}
		}
		for field := range body.Children() {
			if field.FieldName() == "type" {
				e.Params, e.Body = append(e.Params, code.Param{Name: fmt.Sprint(len(e.Params)), Type: r.typeOf(field)}), code.Span{}
			}
		}
		if e.Params == nil {
			r.items(body, e, flags&passedDown)
		}
	default:
		if e.Type = r.typeOf(cmp.Or(node.Field("type"), node.Field("bounds"))); kind == code.Variable {
			e.Flags, r.inSignature = e.Flags|code.Constant, false
			r.expr(node.Field("value"))
		}
	}
}

// define adds an item's entity, and sends the references that follow to it. It returns nil if the item has no name.
func (r *reader) define(node syntax.Node, lead lead, parent *code.Entity, kind code.Kind, flags code.Flags) *code.Entity {
	name, body, first := node.Field("name"), node.Field("body"), append(lead, node)[0]
	if node.Kind() == "impl_item" {
		name = typeName(node.Field("type"))
	}
	if name.Text() == "" || name.Text() == "_" {
		return nil
	}
	e := code.Entity{
		Parent: parent.Index, Name: identifier(name), Kind: kind, Flags: flags, Start: first.Line(), Line: name.Line(), End: node.EndLine(),
		Parts: code.Parts{Whole: code.Span{Start: first.Start(), End: node.End()}, Body: body.Span()},
	}
	// The members of a trait, of its impl and of a variant are as visible as their owner.
	if parent.IsModule() || node.Kind() != "enum_variant" && !parent.Is(flagTrait|code.Static) && parent.Bases == nil {
		e.Flags |= visibility(node)
	}
	switch {
	case parent.IsModule():
	case kind == code.Function:
		e.Kind = code.Method
	case kind == code.Variable:
		e.Kind, e.Flags = code.Attribute, e.Flags|code.Static
	}
	end := node.End()
	if strings.HasPrefix(body.Text(), "{") && kind != code.Attribute {
		end = body.Start()
	}
	e.Signature = strings.TrimSuffix(lang.OneLine(node.Header(end, isComment)), ";")
	if e.Doc, e.Docs = lead.docs(); !kind.Callable() {
		e.Docs = nil
	}
	r.from = r.Add(e)
	return r.from
}

// isCalledImplicitly holds for the methods of the standard traits that operators, loops and macros call.
var isCalledImplicitly = resolve.Words(`fmt drop eq ne cmp partial_cmp hash deref deref_mut index index_mut into_iter size_hint
	add sub mul div rem neg not bitand bitor bitxor shl shr add_assign sub_assign mul_assign div_assign bitand_assign bitor_assign`)

func (r *reader) function(e *code.Entity, node syntax.Node) {
	body, parent := node.Field("body"), e.Enclosing()
	e.Params, e.Type = r.parameters(node), r.typeOf(node.Field("return_type"))
	if _, takesSelf := r.locals.Find(local{"self", values}); e.Kind == code.Method && !takesSelf {
		e.Flags |= code.Static
	}
	if parent.Is(code.Extension) && parent.Bases != nil && isCalledImplicitly(e.Name) {
		e.Flags |= code.Implicit
	}
	if !body.Exists() && parent.Is(flagTrait) {
		e.Body = node.OfKind(";").Span()
	}
	// The tree has no statements for a body that is half typed, though its text does.
	only := cmp.Or(body.First().OfKind("macro_invocation"), body.First()).Field("macro").Text()
	if body.Count() == 1 && (only == "todo" || only == "unimplemented") || body.Count() == 0 {
		e.Flags |= code.Stub
	}
	r.inSignature = false
	r.expr(body)
}

// parameters binds a function's parameters, and returns all but self.
func (r *reader) parameters(function syntax.Node) (params []code.Param) {
	for parameter := range function.Field("parameters").Children() {
		switch pattern := parameter.Field("pattern"); {
		case isSelf(parameter):
			self, _ := r.locals.Find(local{"Self", types})
			r.bind("self", values, cmp.Or(r.typeOf(parameter.Field("type")), self.value))
		case pattern.Exists():
			params = append(params, code.Param{Name: pattern.Text(), Type: r.typeOf(parameter.Field("type"))})
			r.bindCapitalised(pattern, params[len(params)-1].Type)
			r.pattern(pattern, params[len(params)-1].Type)
		}
	}
	return params
}

func isSelf(parameter syntax.Node) bool {
	return parameter.Kind() == "self_parameter" || parameter.Field("pattern").Kind() == "self"
}

// itemMacro reads a macro's call that stands among items. Many only wrap items, and those that choose by cfg wrap a set for each choice.
func (r *reader) itemMacro(node syntax.Node, parent *code.Entity, flags code.Flags) {
	sets, name := []syntax.Node{node.OfKind("token_tree")}, typeName(node.Field("macro")).Text()
	if name == "cfg_if" || name == "cfg_select" {
		sets = slices.DeleteFunc(slices.Collect(sets[0].Children()), func(tree syntax.Node) bool { return !strings.HasPrefix(tree.Text(), "{") })
	}
	for _, set := range sets {
		if len(sets) > 1 {
			flags |= flagConditional
		}
		if !r.wrappedItems(set, parent, flags) {
			parent.Flags |= flagOpen
		}
		flags |= code.Unusual
	}
	r.from, r.inSignature = parent, false
	r.path(node.Field("macro"), macros, code.Calls)
}

var startsItem = resolve.Words("fn static const struct enum type trait impl mod use macro_rules")

// wrappedItems reads the items in a macro's arguments, and reports whether there is nothing else.
func (r *reader) wrappedItems(tree syntax.Node, parent *code.Entity, flags code.Flags) bool {
	if slices.ContainsFunc(slices.Collect(tree.All()), func(token syntax.Node) bool { return startsItem(token.Text()) }) {
		if inside := tree.ParseInside(); inside.Exists() {
			r.items(inside, parent, flags)
			return true
		}
	}
	r.from, r.inSignature = parent, false
	r.tokens(tree, call{isForeign: true})
	return false
}

// identifier returns a name without the prefix that lets it be a keyword.
func identifier(name syntax.Node) string { return strings.TrimPrefix(name.Text(), "r#") }
