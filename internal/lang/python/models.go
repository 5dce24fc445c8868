package python

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang/resolve"
	"featlens/internal/lang/syntax"
)

// Django and SQLAlchemy hand out the repository's models through libraries that are
// out of sight. This file knows what their documented fields, managers and queries give.

// What a library's call makes of the model, or the query, that is its first argument.
const (
	givesRow     int32 = iota + 1 // an instance
	givesRows                     // a query
	givesEither                   // one of the two, as the tables decide
	givesManager                  // a manager with the methods of the argument, a QuerySet class
)

// modelCall returns the value of a call that takes a model, or 0 for any other call.
func (s *scope) modelCall(node syntax.Node, call code.ExprID, arguments []code.ExprID) code.ExprID {
	function, list := node.Field("function"), node.Field("arguments")
	name, keywords := cmp.Or(function.Field("attribute"), function).Text(), map[string]syntax.Node{}
	subject, model := list.First(), arguments[0]
	var gives int32
	switch isField := s.block.entity.Kind == code.Class; {
	case isField && (strings.HasSuffix(name, "ForeignKey") || strings.HasSuffix(name, "OneToOneField")):
		gives = givesRow
	case isField && strings.HasSuffix(name, "ManyToManyField"):
		gives = givesRows
	case isField && name == "relationship":
		gives = givesEither
	case name == "from_queryset":
		return s.Expr(opModelCall, "", givesManager, call, model)
	case name == "get_object_or_404" || name == "scalar" || name == "get" && isClassName(subject):
		return s.Expr(opModelCall, "", givesRow, call, model)
	case takesQuery(name) || (name == "query" || name == "select") && (isClassName(subject) || subject.Text() == "cls"):
		return s.Expr(opModelCall, "", givesRows, call, model)
	default:
		return 0
	}
	for i, argument := range slices.Collect(list.Children()) {
		if keywords[argument.Field("name").Text()] = argument.Field("value"); argument.Field("name").Text() == "to" {
			subject, model = argument.Field("value"), arguments[i]
		}
	}
	if stringContent(subject) == "self" {
		model = s.Expr(resolve.OpClass, "", s.block.entity.Index)
	} else if subject.Kind() == "string" {
		model = s.Expr(opModel, stringContent(subject), 0)
	}
	reverse, back := stringContent(cmp.Or(keywords["related_name"], keywords["backref"])), givesRows
	switch lower := strings.ToLower(s.block.entity.Name); {
	case gives == givesEither:
		back = givesEither
	case strings.HasSuffix(name, "OneToOneField"):
		reverse, back = cmp.Or(reverse, lower), givesRow
	default:
		reverse = cmp.Or(reverse, lower+"_set")
	}
	if s.atTop && isIdentifier(reverse) {
		s.declaring(s.owner, func() { s.refer(node, s.Expr(opReverse, reverse, back, model), code.Declares) })
	}
	return s.Expr(opModelCall, "", gives, call, model)
}

func isClassName(node syntax.Node) bool {
	name := cmp.Or(node.Field("attribute"), node).Text()
	return isIdentifier(name) && resolve.IsCapitalised(name) && name != strings.ToUpper(name)
}

var (
	takesQuery = resolve.Words("execute exec scalars stream_scalars get_list_or_404")
	isManager  = resolve.Words("objects _default_manager _base_manager query")
	keepsRows  = resolve.Words(`
		alias all annotate bulk_create complex_filter db_manager defer difference distinct exclude extra filter get_queryset
		intersection iterator aiterator none only order_by prefetch_related raw reverse select_for_update select_related union using
		execution_options fetchall filter_by group_by having join limit offset options outerjoin scalars unique where
		with_for_update yield_per`)
	givesOneRow = resolve.Words(`
		create earliest first get last latest acreate aearliest afirst aget alast alatest
		first_or_404 get_or_404 one one_or_none scalar scalar_one scalar_one_or_none`)
	givesRowAndFlag = resolve.Words("get_or_create update_or_create aget_or_create aupdate_or_create")
)

// evaluateModelCall yields to a function of the repository's own that has the library's name.
func (l *linker) evaluateModelCall(file *code.File, expr code.Expr) []resolve.Value {
	own := l.Eval(file, expr.Args[0])
	if slices.ContainsFunc(own, func(v resolve.Value) bool { return v.Kind != resolve.External }) {
		return own
	}
	for _, v := range l.Eval(file, expr.Args[1]) {
		switch {
		case v.Kind == resolve.Class && expr.N == givesManager:
			return []resolve.Value{{Kind: resolve.Query, Entity: v.Entity}}
		case v.Kind == resolve.Class:
			return l.rowsOf(v.Entity, expr.N)
		case v.Kind == resolve.Query && v.Rows != nil:
			return l.rowsOf(v.Rows, expr.N)
		}
	}
	return own
}

func (l *linker) rowsOf(model *code.Entity, gives int32) (values []resolve.Value) {
	if gives != givesRows {
		values = append(values, resolve.Value{Kind: resolve.Instance, Entity: model})
	}
	if gives == givesRow {
		return values
	}
	query := resolve.Value{Kind: resolve.Query, Rows: model}
	if objects := l.Member(model, "objects"); objects != nil {
		for _, manager := range l.Eval(objects.File, objects.Type) {
			query.Entity = cmp.Or(query.Entity, manager.Entity)
		}
	}
	return append(values, query)
}

// modelNamed finds the class that a field means by "Model" or "app.Model".
func (l *linker) modelNamed(file *code.File, label string) []resolve.Value {
	dot := strings.LastIndexByte(label, '.')
	app, name := label[:max(dot, 0)], label[dot+1:]
	found := []*code.Entity{l.Global(file, name).Entity}
	if found[0] == nil || !strings.Contains(found[0].File.Path, app) {
		found = nil
		for _, filePath := range l.Declaring(name) {
			if holdsModels(filePath) && strings.Contains("/"+filePath, "/"+app) {
				found = append(found, l.File(filePath).Module().Child(name))
			}
		}
	}
	if found = resolve.Distinct(found); len(found) != 1 || found[0].Kind != code.Class {
		return nil
	}
	return []resolve.Value{{Kind: resolve.Class, Entity: found[0]}}
}

// holdsModels goes by the module in which Django looks for an application's models, which is also the custom elsewhere.
func holdsModels(filePath string) bool { return strings.Contains(filePath, "model") }

// selectFromModel implements resolve.Rules.Select.
func (l *linker) selectFromModel(_ *code.File, selected code.Expr, object resolve.Value, declared []resolve.Value) []resolve.Value {
	name := selected.Name
	switch object.Kind {
	case resolve.Query:
		return l.selectFromQuery(object, name, declared)
	case resolve.Class, resolve.Instance:
	default:
		return declared
	}
	class, member := object.Entity, l.Member(object.Entity, name)
	switch {
	case object.Kind == resolve.Class && (member == nil && isManager(name) || member != nil && name == "objects" && member.Kind.IsValue()):
		if holdsModels(class.File.Path) || len(declared) == 0 {
			query := l.rowsOf(class, givesRows)
			query[0].IsSelf = object.IsSelf
			return query
		}
	case member != nil:
		isHeld := object.Kind == resolve.Class && member.Kind.IsValue() && len(declared) == 1 && declared[0].Kind != resolve.Class
		if isHeld && holdsModels(class.File.Path) && declared[0].Rows == nil && isQueryClass(declared[0].Entity) {
			return []resolve.Value{{Kind: resolve.Query, Entity: declared[0].Entity, Rows: class}}
		}
	case name == "as_manager", keepsRows(name) && isQueryClass(class):
		return []resolve.Value{{Kind: resolve.Query, Entity: class}}
	case object.Kind == resolve.Instance && holdsModels(class.File.Path):
		return l.related.Guard(memberName{class, name}, func() []resolve.Value { return l.reverseRelation(class, name) })
	}
	return declared
}

func isQueryClass(class *code.Entity) bool {
	return class != nil && class.Kind == code.Class && slices.ContainsFunc(class.Bases, func(base code.ExprID) bool {
		name := strings.ToLower(class.File.Exprs[base].Name)
		return strings.HasSuffix(name, "queryset") || strings.HasSuffix(name, "manager")
	})
}

func (l *linker) selectFromQuery(query resolve.Value, name string, declared []resolve.Value) []resolve.Value {
	var row []resolve.Value
	if query.Rows != nil {
		row = []resolve.Value{{Kind: resolve.Instance, Entity: query.Rows, IsSelf: query.IsSelf}}
	}
	switch {
	case keepsRows(name):
		return []resolve.Value{query}
	case givesOneRow(name):
		return resolve.Returning(row)
	case givesRowAndFlag(name):
		return resolve.Returning(resolve.Tuple(row, nil))
	case len(declared) == 1 && declared[0].Entity != nil && declared[0].Entity.Kind == code.Method:
		// A query's own method narrows it, unless it is known to give something else.
		method := declared[0].Entity
		if slices.ContainsFunc(l.Eval(method.File, method.Type), func(v resolve.Value) bool {
			return v.Kind == resolve.Query && v.Rows == nil || v.Kind == resolve.Instance && isQueryClass(v.Entity)
		}) || len(l.Types(method)) == 0 {
			return []resolve.Value{query}
		}
	}
	return declared
}

type memberName struct {
	class *code.Entity
	name  string
}

// reverseRelation finds the field of another model that gives this one a member, as related_name="lines" does.
func (l *linker) reverseRelation(model *code.Entity, name string) []resolve.Value {
	isModel := func(v resolve.Value) bool {
		return v.Kind == resolve.Class && slices.Contains(l.Lineage(model), v.Entity)
	}
	for _, filePath := range l.Mentioning(name) {
		if !holdsModels(filePath) || isTest(filePath) {
			continue
		}
		file := l.File(filePath)
		for _, field := range file.Entities {
			for _, ref := range field.Refs {
				expr := file.Exprs[ref.Expr]
				if expr.Op == opReverse && expr.Name == name && field.Kind.IsValue() && slices.ContainsFunc(l.Eval(file, expr.Args[0]), isModel) {
					return l.rowsOf(field.Enclosing(), expr.N)
				}
			}
		}
	}
	return nil
}
