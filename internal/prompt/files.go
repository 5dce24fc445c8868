package prompt

import (
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/text"
)

const (
	step = "    "
	// An outline lists at most this many members.
	maxOutline = 12
)

type piece struct {
	entity *code.Entity
	detail detail
}

// headings returns the text that must stand once for an item to be shown.
func (p *page) headings(item Item) []string {
	headings := []string{reuseHeading, p.fileHeading(item.Entity.File) + "\n" + Fenced(p.fence(item.Entity), ""), importLine(item.Import)}
	for outer := item.Entity.Enclosing(); outer != nil && outer.Kind != code.Module; outer = outer.Enclosing() {
		headings = append(headings, header(outer))
	}
	return headings
}

func (p *page) fileHeading(file *code.File) string {
	if p.Target != nil && file == p.Target.File {
		return "\n## " + Inline(file.Path) + " (the target's file)\n"
	}
	return "\n## " + Inline(file.Path) + "\n"
}

func importLine(line string) string {
	if line == "" {
		return ""
	}
	return "Needs " + Inline(line) + "\n"
}

func indentOf(e *code.Entity) string {
	if e.Parent == 0 {
		return ""
	}
	return step + indentOf(e.Enclosing())
}

func header(e *code.Entity) string { return indentOf(e) + Safe(e.Signature) + "\n" }

// piece returns an entity's text at a level of detail.
func (p *page) piece(e *code.Entity, level detail) string {
	key := piece{e, level}
	written, known := p.pieces[key]
	if !known {
		written = p.writePiece(e, level)
		p.pieces[key] = written
	}
	return written
}

func (p *page) writePiece(e *code.Entity, level detail) string {
	lines := int(e.End - e.Start + 1)
	switch {
	case e.Kind == code.Module:
		return strings.TrimSpace("Module "+Inline(p.Graph.Name(e))+" "+quoted(e)) + "\n"
	case level == full && e.Kind.IsType():
		return p.piece(e, brief) + p.outline(e)
	case e.Kind.IsValue() && e.End == e.Line:
		// The signature has all of the line, and the keyword of any group that it stands in.
	case level == full && (e.Kind.Callable() && lines <= maxBodyLines || lines <= maxValueLines) && !sharesLines(e):
		return indent(dedent(p.source(e)), indentOf(e)) + "\n"
	}
	written := header(e)
	if e.Kind.Callable() {
		written = strings.TrimSuffix(written, "\n") + " …\n"
	}
	if summary := quoted(e); summary != "" {
		written += indentOf(e) + step + summary + "\n"
	}
	return written
}

// sharesLines reports whether an entity's source would repeat its class's header.
func sharesLines(e *code.Entity) bool {
	return e.Is(code.Generated) || e.Parent != 0 && e.Start <= e.Enclosing().Line
}

func quoted(e *code.Entity) string {
	if summary := text.Summary(e.Doc); summary != "" {
		return "“" + Safe(summary) + "”"
	}
	return ""
}

// outline lists what a class offers, other than what is shown elsewhere.
func (p *page) outline(class *code.Entity) string {
	isElsewhere := func(e *code.Entity) bool {
		isItem := slices.ContainsFunc(p.Items, func(item Item) bool { return item.Entity == e })
		return isItem || e == p.Target || slices.Contains(p.Examples, e)
	}
	members := slices.Concat(p.Graph.Members(class), class.Children())
	slices.SortStableFunc(members, func(a, b *code.Entity) int { return int(b.Flags&code.Constructor) - int(a.Flags&code.Constructor) })
	var lines []string
	for _, member := range members {
		isInternal := member.Is(code.Private|code.Implicit|code.Hidden) || member.Kind.IsValue() && p.assignedInMethod(member)
		if isInternal && !member.Is(code.Constructor) || isElsewhere(member) {
			continue
		}
		if len(lines) == maxOutline {
			lines = append(lines, indentOf(class)+step+"…\n")
			break
		}
		if line := indentOf(class) + step + text.Clip(Safe(member.Signature), maxLineBytes/2) + "\n"; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func (p *page) assignedInMethod(value *code.Entity) bool {
	return value.File.CallableAt(int(value.Line)) != nil
}

// source returns an entity's lines, made safe.
func (p *page) source(e *code.Entity) string {
	return SafeSource(p.View.Lines(e.File.Path, e.Start, e.End))
}

// dedent takes the first line's indentation off every line that has it.
func dedent(source string) string {
	margin := source[:len(source)-len(strings.TrimLeft(source, " \t"))]
	return strings.ReplaceAll("\n"+source, "\n"+margin, "\n")[1:]
}

func indent(source, margin string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

// writeFiles writes the shown items file by file, the best item's file first.
func (p *page) writeFiles() string {
	var files []*code.File
	items := map[*code.File][]Item{}
	for _, item := range p.Items {
		if file := item.Entity.File; p.details[item.Entity] != omitted {
			if items[file] == nil {
				files = append(files, file)
			}
			items[file] = append(items[file], item)
		}
	}
	var out strings.Builder
	for _, file := range files {
		var notes []string
		var entities []*code.Entity
		for _, item := range items[file] {
			if item.Entity.Kind == code.Module {
				notes = slices.Insert(notes, 0, p.piece(item.Entity, brief))
			} else {
				entities = append(entities, item.Entity)
			}
			if line := importLine(item.Import); line != "" && !slices.Contains(notes, line) {
				notes = append(notes, line)
			}
		}
		out.WriteString(p.fileHeading(file))
		if len(notes) > 0 {
			out.WriteString("\n" + strings.Join(notes, ""))
		}
		if block := p.writeScope(file.Module(), entities); block != "" {
			out.WriteString("\n" + Fenced(p.fence(file.Module()), block))
		}
	}
	return out.String()
}

// writeScope writes the entities within a module or a class in source order,
// each under the headers of the classes around it.
func (p *page) writeScope(scope *code.Entity, entities []*code.Entity) string {
	var children []*code.Entity
	for _, e := range entities {
		for e.Index != 0 && e.Parent != scope.Index {
			e = e.Enclosing()
		}
		if e.Index != 0 && !slices.Contains(children, e) && !p.isShownInBody(e, entities) {
			children = append(children, e)
		}
	}
	slices.SortStableFunc(children, func(a, b *code.Entity) int { return int(a.Line - b.Line) })
	var out strings.Builder
	previous := ""
	for _, child := range children {
		written := header(child)
		if p.details[child] != omitted {
			written = p.piece(child, p.details[child])
		}
		written += p.writeScope(child, entities)
		// One statement can define several values.
		if written == previous {
			continue
		}
		if previous != "" && strings.Count(previous+written, "\n") > 2 {
			out.WriteString("\n")
		}
		out.WriteString(written)
		previous = written
	}
	return out.String()
}

// isShownInBody reports whether a value is assigned in a body that is shown.
func (p *page) isShownInBody(value *code.Entity, shown []*code.Entity) bool {
	if !value.Kind.IsValue() {
		return false
	}
	holder := value.File.CallableAt(int(value.Line))
	isFull := slices.Contains(shown, holder) && p.details[holder] == full && p.piece(holder, full) != p.piece(holder, brief)
	return holder != nil && (isFull || slices.Contains(p.examples, holder))
}
