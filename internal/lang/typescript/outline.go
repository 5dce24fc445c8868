package typescript

import (
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

func readOutline(filePath, text string) (o lang.Outline) {
	x, err := extract(filePath, []byte(text))
	if err != nil {
		return o
	}
	o.Comments, o.Literals = x.root.Spans("comment"), x.root.Spans("template_string", "string")
	if x.component != nil {
		o.Scripts, o.ScriptPath = x.component.scripts, filePath+x.component.extension
		if len(o.Scripts) > 0 {
			o.Head = o.Scripts[0].Start
		} else if o.NewScript = "<script>\n</script>"; strings.HasSuffix(filePath, ".vue") {
			o.NewScript = "<script setup>\n</script>"
		}
	}
	findMisplaced(&o, x.root, node{})
	binds := map[node][]code.Import{}
	for i, imported := range x.File.Imports {
		if imported.Flags&(importExport|importComment|importTypeOnly) == importTypeOnly {
			o.TypeOnly = append(o.TypeOnly, imported)
		}
		if imported.Flags&importExport == 0 {
			binds[x.importedBy[i]] = append(binds[x.importedBy[i]], imported)
		}
	}
	o.Faults = append(o.Faults, x.exportFaults()...)
	inHead := true
	for statement := range x.root.All() {
		noteExport(&o, statement)
		kind := statement.Kind()
		isDirective := kind == "hash_bang_line" || kind == "expression_statement" && statement.First().Kind() == "string"
		switch inHead = inHead && (isDirective || kind == "comment"); {
		case inHead && (isDirective || isAboutTheFile(statement.Text())):
			o.Head = max(o.Head, statement.End())
		case statement.HasError():
		case kind == "import_statement" || len(binds[statement]) > 0 && statement.First() == statement.Last():
			o.Imports = append(o.Imports, importStatementOf(statement, binds[statement]))
		case isExportOfNames(statement):
			o.Exports = append(o.Exports, statement.Span())
		}
	}
	return o
}

// noteExport notes whether a top-level statement exports, and whether it does so by an object literal.
func noteExport(o *lang.Outline, statement node) {
	left, value := statement.First().Field("left"), statement.First().Field("right")
	isWhole := isExportsObject(left)
	for isExportsObject(value.Field("left")) {
		value = value.Field("right")
	}
	if statement.Kind() == "export_statement" {
		o.HasExports, isWhole, value = true, has(statement, "="), statement.Last()
	}
	o.HasExports = o.HasExports || isWhole || isExportsObject(left.Field("object"))
	if value = unwrap(value); isWhole && value.Kind() == "object" {
		o.ExportObject, o.ExportStatement = value.Span(), statement.Span()
	}
}

// exportFaults finds a second default export, and export statements in a CommonJS module.
func (x *extractor) exportFaults() (faults []lang.Fault) {
	isCommonJS := strings.HasSuffix(x.File.Path, ".cjs") || x.javaScript && slices.ContainsFunc(x.File.Imports, func(i code.Import) bool {
		return i.Flags&(importRequire|importExport) == importRequire|importExport
	})
	hasDefault := false
	for statement := range x.root.Children() {
		switch kind := statement.Field("declaration").Kind(); {
		case statement.Kind() != "export_statement":
		case isCommonJS:
			faults = append(faults, lang.Fault{Line: statement.Line(), Message: "a CommonJS module can't have an export statement"})
		case !has(statement, "default") || kind == "function_signature" || kind == "interface_declaration":
		case hasDefault:
			faults = append(faults, lang.Fault{Line: statement.Line(), Message: "the file has a default export already"})
		default:
			hasDefault = true
		}
	}
	return faults
}

// redeclaresParameter reports whether a statement at the top of a function declares one of its plain parameters again.
func redeclaresParameter(function node) bool {
	for statement := range function.Field("body").Children() {
		for parameter := range function.Field("parameters").Children() {
			name := statement.First().Field("name")
			if statement.Kind() == "lexical_declaration" && name.Kind() == "identifier" && name.Text() == parameter.Field("pattern").Text() {
				return true
			}
		}
	}
	return false
}

// isAboutTheFile reports whether a comment works only at the top of its file.
func isAboutTheFile(comment string) bool {
	marks := []string{"<reference", "@ts-nocheck", "@ts-check", "@flow", "@jsx", "@license", "-environment", "eslint-disable ", "eslint-env"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(comment, mark) })
}

func importStatementOf(n node, binds []code.Import) lang.ImportStatement {
	statement := lang.ImportStatement{Span: n.Span()}
	if len(binds) == 0 || has(n, "import_attribute") {
		return statement
	}
	statement.Binds = binds
	list := n.OfKind("import_clause").OfKind("named_imports")
	if pattern := n.First().Field("name"); pattern.Kind() == "object_pattern" && specifierOf(n.First().Field("value")).Exists() {
		list = pattern
	}
	if last := list.Last(); last.Exists() && last.Kind() != "rest_pattern" {
		statement.LastName, statement.List = last.Span(), fmt.Sprint(list.Kind(), has(n, "type"), binds[0].Module)
	}
	return statement
}

func isExportOfNames(statement node) bool {
	if statement.Kind() == "export_statement" {
		return has(statement, "export_clause") || statement.Field("value").Kind() == "identifier"
	}
	left, value := statement.First().Field("left"), statement.First().Field("right")
	isExport := isExportsObject(left) || isExportsObject(left.Field("object"))
	return isExport && (value.Kind() == "identifier" || value.Kind() == "object" && !hasFunction(value))
}

// findMisplaced notes what the grammar accepts anywhere, but the function around it doesn't allow.
func findMisplaced(o *lang.Outline, n, function node) {
	message := ""
	switch kind := n.Kind(); {
	case isFunctionValue(n) || kind == "method_definition" || strings.HasSuffix(kind, "function_declaration"):
		if function = n; redeclaresParameter(n) {
			message = "a parameter is declared again"
		}
	case !function.Exists() && kind == "return_statement":
		message = lang.ReturnOutside
	case !function.Exists():
	case awaits(n) && !has(function, "async"):
		o.Awaits = append(o.Awaits, n.Line())
	case kind == "yield_expression" && !has(function, "*"):
		message = "yield stands in a function that is no generator"
	case kind == "import_statement" || kind == "export_statement":
		message = "an import or an export stands inside a function"
	case kind == "expression_statement" && isFunctionValue(n.First()):
		message = "a function stands as a statement, where nothing calls it"
	}
	if message != "" {
		o.Faults = append(o.Faults, lang.Fault{Line: n.Line(), Message: message})
	}
	for child := range n.Children() {
		findMisplaced(o, child, function)
	}
}

func awaits(n node) bool {
	kind := n.Kind()
	return kind == "await_expression" || kind == "for_in_statement" && has(n, "await") ||
		kind == "lexical_declaration" && strings.HasPrefix(n.Text(), "await ")
}
