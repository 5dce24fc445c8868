package python

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

func readOutline(_, text string) (o lang.Outline) {
	statements := statementsOf(text)
	for o.Head < len(text) && text[o.Head] == '#' {
		o.Head = min(lang.LineEnd(text, o.Head)+1, len(text))
	}
	docstrings := map[int]int{}
	forTypes := false
	for i, s := range statements {
		start := s.start + len(s.indent)
		if s.indent == "" {
			forTypes = s.keyword() == "if" && strings.HasSuffix(s.code, "TYPE_CHECKING:") && !strings.Contains(s.code, " not ")
		}
		switch {
		case s.isString():
			if docstrings[start] = start + len(s.code); i == 0 {
				o.Head = s.end
			}
		case forTypes && s.isImport():
			for _, statement := range importStatement(s) {
				o.TypeOnly = append(o.TypeOnly, statement.Binds...)
			}
		case s.indent != "":
		case s.isImport():
			o.Imports = append(o.Imports, importStatement(s)...)
		case s.keyword() == "def" || s.keyword() == "class" || s.keyword() == "async":
			o.Tail = 0
		case s.keyword() == "if" && strings.Contains(s.code, "__name__") && strings.Contains(s.code, "__main__"):
			o.Tail = s.start
		}
	}
	for at := 0; at < len(text); {
		end := max(skipToken(text, at), docstrings[at])
		if span := (code.Span{Start: at, End: end}); text[at] == '#' || docstrings[at] > 0 {
			o.Comments = append(o.Comments, span)
		} else if text[at] == '"' || text[at] == '\'' {
			o.Literals = append(o.Literals, span)
		}
		at = end
	}
	if root, errorLines, err := parseTolerantly([]byte(text)); err == nil {
		if findMisplaced(&o, root, syntax.Node{}); len(errorLines) == 0 {
			o.Faults = append(o.Faults, lineFaults(root, statements)...)
		}
	}
	return o
}

// importStatement parses the statement alone, so that an error elsewhere doesn't cost it.
func importStatement(s statement) []lang.ImportStatement {
	root, err := pythonGrammar().Parse([]byte(s.code + "\n"))
	if err != nil || root.HasError() {
		return nil
	}
	node := root.First()
	found := lang.ImportStatement{Span: code.Span{Start: s.start, End: s.start + node.End()}}
	for _, imported := range importsOf(node) {
		if node.Kind() == "future_import_statement" {
			imported = code.Import{Module: "__future__", Name: imported.Module, Local: imported.Local}
		} else if imported.Flags&importDotted != 0 {
			found.Binds = found.Binds[:len(found.Binds)-1] // Its package comes with it.
		}
		if found.Binds = append(found.Binds, imported); imported.Name != "" && imported.Name != "*" {
			found.List, found.LastName = imported.Module, code.Span{Start: s.start + node.Last().Start(), End: s.start + node.Last().End()}
		}
	}
	return []lang.ImportStatement{found}
}

// findMisplaced notes each return and await that the function around it doesn't allow.
func findMisplaced(o *lang.Outline, node, function syntax.Node) {
	switch node.Kind() {
	case "function_definition", "lambda":
		function = node
	case "generator_expression": // One that awaits is asynchronous itself.
		return
	case "return_statement":
		if !function.Exists() {
			o.Faults = append(o.Faults, lang.Fault{Line: node.Line(), Message: lang.ReturnOutside})
		}
	case "await", "for_statement", "with_statement", "for_in_clause":
		awaits := node.Kind() == "await" || node.OfKind("async").Exists()
		if awaits && function.Exists() && !function.OfKind("async").Exists() {
			o.Awaits = append(o.Awaits, node.Line())
		}
	}
	for child := range node.Children() {
		findMisplaced(o, child, function)
	}
}

// lineFaults returns the first place where the lines don't make Python's blocks. The
// grammar takes "x =" and the next line for one statement, and lets any indentation pass.
func lineFaults(root syntax.Node, statements []statement) []lang.Fault {
	starts := map[int]bool{}
	for node := range root.Descendants() {
		for _, suffix := range []string{"_statement", "_clause", "_definition", "decorator"} {
			if strings.HasSuffix(node.Kind(), suffix) {
				starts[node.Start()] = true
			}
		}
	}
	fault := func(s statement, message string) []lang.Fault {
		return []lang.Fault{{Line: int32(strings.Count(root.Source()[:s.start], "\n")) + 1, Message: message}}
	}
	open := []int{0}
	for i, s := range statements {
		width, previous := lang.Width(s.indent), statements[max(i-1, 0)]
		switch isFirst := i > 0 && previous.opensBlock(); {
		case !starts[s.start+len(s.indent)]:
			return fault(previous, "the statement is unfinished")
		case isFirst && width > open[len(open)-1]:
			open = append(open, width)
		case isFirst:
			return fault(previous, "an indented block is missing")
		case !slices.Contains(open, width):
			return fault(s, "the indentation is wrong")
		}
		if open = open[:slices.Index(open, width)+1]; i == len(statements)-1 && s.opensBlock() {
			return fault(s, "an indented block is missing")
		}
	}
	return nil
}
