package prompt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// detail is how much of an entity is shown.
type detail uint8

const (
	omitted    detail = iota
	named             // its name, in a comment of its owner
	declared          // its header, or a value's first lines
	summarised        // and the first sentence of its documentation
	coded             // and its body
	complete          // and all of its documentation
)

// Omission starts each comment that stands for code which is left out.
const Omission = "…"

// shortValue is the most bytes of a value that its declaration shows.
const shortValue = 160

func (s *sheet) comment(margin, words string) string {
	return margin + s.language.Marks.Comment + " " + words + "\n"
}

// write returns the part as it is to be shown, at the margin that it has in its file.
func (g *page) write(p *part) string {
	hasShown := p.level < coded && slices.ContainsFunc(p.children, isShown)
	if !p.isOutline() && (!hasShown || p.frame() == code.Span{}) {
		written := g.writeAlone(p, p.level)
		for _, child := range p.children {
			if hasShown && isShown(child) {
				written += child.placed(g.write(child), p.firstMargin(p.Span))
			}
		}
		return written + g.writeListed(p, p.marginAt(p.Start), false)
	}
	inside, margin := p.frame(), ""
	if p.parent != nil {
		margin = p.firstMargin(inside)
	}
	var out strings.Builder
	previous, isPartial, at := "", p.isCallable(), max(inside.Start, p.docstring().End)
	followsTarget := false
	// Code between the children belongs to no entity. One line of it in a type, such as an embedded interface, is shown.
	passTo := func(end int) {
		start := p.codeIn(code.Span{Start: at, End: end}, ",;")
		switch gap := strings.TrimSpace(p.source[start:end]); {
		case gap == "" || gap == p.language.Layout.Placeholder || p.parent == nil:
		case p.isOutline() && p.entity != nil && p.body().End == 0 && !strings.Contains(gap, "\n") && p.marginAt(start) == margin,
			p.hasStatements && len(gap) <= 4*shortValue && p.isWholeStatements(start, start+len(gap)):
			out.WriteString(margin + p.cut(start, start+len(gap)) + "\n")
		default:
			isPartial = true
		}
	}
	for _, child := range p.children {
		if !inside.Contains(child.Span) {
			continue
		}
		passTo(child.Start)
		written := ""
		switch at = child.End; {
		case isShown(child):
			written = child.placed(g.write(child), margin)
			isApart := followsTarget || child == g.targetPart() || strings.Count(previous, "\n") > 2 || strings.Count(written, "\n") > 2
			if previous != "" && isApart {
				out.WriteString("\n")
			}
			followsTarget = g.IsEdit && child == g.targetPart()
		case p.entity != nil:
			isPartial = isPartial || p.parent != nil && !slices.Contains(p.listed, child.entity)
		case previous != p.comment(margin, Omission):
			// A constant's place in its group may give its value.
			written = p.comment(margin, Omission)
		}
		previous = cmp.Or(written, previous)
		out.WriteString(written + p.endOfConstants(child, margin))
	}
	passTo(inside.End)
	// A block that is made by indentation needs a statement.
	content := sheet{language: p.language, source: out.String()}
	if !p.hasBraces() && p.parent != nil && content.codeIn(code.Span{End: out.Len()}, "") == out.Len() {
		out.WriteString(margin + strings.TrimSpace(p.language.Marks.Elided) + "\n")
		isPartial = isPartial && len(p.listed) > 0
	}
	return g.writeFrame(p, p.level, out.String()+g.writeListed(p, margin, isPartial))
}

func isShown(p *part) bool { return p.level > omitted }

// endOfConstants returns the semicolon between an enum's constants and its other members, unless the last constant has it.
func (p *part) endOfConstants(child *part, margin string) string {
	isConstant := child.entity != nil && child.entity.Is(code.Constant) && p.body().End > 0 && !p.isCallable() && p.hasBraces()
	if !isConstant || isShown(child) && child.separator() == ";" ||
		!strings.HasPrefix(p.source[p.codeIn(code.Span{Start: child.End, End: p.End}, ","):], ";") {
		return ""
	}
	return margin + ";\n"
}

// writeFrame puts content between the part's header and its end.
func (g *page) writeFrame(p *part, level detail, content string) string {
	if p.parent == nil {
		return content
	}
	inside, margin := p.frame(), p.marginAt(p.Start)
	lead, start := g.lead(p, min(level, summarised))
	head := lead + margin + p.cut(start, inside.Start)
	switch {
	case !p.hasBraces() && inside.End == p.End:
		return head + "\n" + content
	case content == "":
		return head + p.cut(inside.End, p.End) + p.separator() + "\n"
	}
	return head + "\n" + content + margin + p.cut(inside.End, p.End) + p.separator() + "\n"
}

// lead returns the comments that go above the part, and where its own text starts.
func (g *page) lead(p *part, level detail) (comments string, start int) {
	margin, e := p.marginAt(p.Start), p.entity
	if p.note != "" {
		comments = p.comment(margin, p.note)
	}
	if start = p.codeStart(); e == nil {
		return comments, start
	}
	if level == complete && (start > p.Start || len(e.Docs) > 0) {
		return comments, p.Start
	}
	// In a group, the documentation may be the group's, or stand at the end of the line.
	if level >= summarised && e.Doc != "" && e != g.Target && (p.parent.entity != nil || start > p.Start) {
		comments += p.comment(margin, lang.OneLine(text.Summary(e.Doc)))
	}
	// Decorators with arguments are long, and seldom matter to a caller.
	first, _, _ := strings.Cut(e.Signature, " ")
	if at := strings.Index(p.source[start:p.End], "\n"+margin+first+" "); at > 0 && level < coded && e != g.Target && !e.Kind.IsType() {
		above := p.source[start : start+at]
		if strings.Contains(above, "(") && !strings.HasPrefix(above, first) && (start+at < p.body().Start || e.Kind.IsValue()) {
			start += at + 1 + len(margin)
		}
	}
	return comments, start
}

// writeAlone returns a part without regard to its children.
func (g *page) writeAlone(p *part, level detail) string {
	if p.isOutline() {
		return g.writeFrame(p, level, p.comment(p.language.Layout.Indent, Omission))
	}
	if g.IsEdit && p == g.targetPart() {
		return p.comment(p.marginAt(p.Start), Omission+" the target stands here")
	}
	lead, start := g.lead(p, level)
	margin, body, doc, written := p.marginAt(p.Start), p.body(), p.docstring(), ""
	isShort := p.size() <= shortValue
	switch inside := p.brackets(); {
	case p == g.targetPart() || g.holdsTarget(p) && (level >= coded || isShort):
		written = g.withTarget(p, start)
	case p.entity != nil && p.entity.Is(code.Markup) && level < coded:
		written = Safe(p.entity.Signature)
	case p.isCallable() && body.End > body.Start+1 && (level < coded || level == coded && doc.End > 0 && p.entity.Is(code.Stub)):
		written = strings.TrimRight(p.cut(start, body.Start), " \t\n") + p.elided() + p.cut(body.End, p.End)
	case level == coded && doc.End > 0:
		written = strings.TrimRight(p.cut(start, doc.Start), " \t\n") + "\n" + strings.TrimLeft(p.cut(doc.End, p.End), ";\n")
	case level >= coded || isShort || p.isCallable() || p.entity == nil:
		written = p.cut(start, p.End)
	case inside.End > 0:
		gap := p.comment(p.firstMargin(inside), Omission)
		if opener := inside.Start - 1; !p.hasBraces() && p.source[opener] == '[' && opener > 0 && lang.IsWordByte(p.source[opener-1]) {
			// A subscript, as in Annotated[…], can't be empty.
			gap = p.firstMargin(inside) + strings.TrimSpace(p.language.Marks.Elided) + "\n"
		}
		written = p.cut(start, inside.Start) + "\n" + gap + margin + p.cut(inside.End, p.End)
	default:
		// An enum's last constant must leave its semicolon.
		written = p.comment(margin, Omission+" "+text.Clip(lang.OneLine(p.cut(start, p.End)), shortValue))
		if p.separator() == ";" {
			written += margin + ";\n"
		}
		return lead + written
	}
	return lead + margin + written + p.separator() + "\n"
}

// elided stands in for a function's body. Go's declarations need none, but its literals do.
func (p *part) elided() string {
	marks := p.language.Marks
	if marks.Elided == "" && p.entity.Is(code.Local) {
		return " {" + marks.Open + Omission + marks.Close + "}"
	}
	return marks.Elided
}

func (g *page) targetPart() *part {
	if g.Target == nil {
		return nil
	}
	return g.sheet(g.Target.File).parts[g.Target.Index]
}

func (g *page) holdsTarget(p *part) bool {
	target := g.targetPart()
	return target != nil && target.sheet == p.sheet && p.Contains(target.Span)
}

// withTarget returns the part with a comment for the target's body. The masked text has as many
// blank lines as the body and the documentation had lines.
func (g *page) withTarget(p *part, start int) string {
	body, margin := g.Target.Body, p.marginAt(g.Target.Whole.Start)
	if body.End == 0 {
		return p.cut(start, p.End)
	}
	step := p.language.Layout.Indent
	if outer := g.targetPart().parent; outer.parent != nil && margin == outer.firstMargin(outer.frame()) {
		step = strings.TrimPrefix(margin, p.marginAt(outer.Start))
	}
	inner, above := margin+step, ""
	if own := g.targetPart(); own != p && strings.TrimSpace(own.before()) == "" {
		above, start = strings.TrimRight(p.cut(start, own.Start), " \t\n")+"\n"+margin, own.Start
	}
	words := "Write this."
	if g.IsEdit {
		words = Omission + " the target's body"
	}
	stub := " {\n" + p.comment(inner, words) + margin + "}"
	if !p.hasBraces() {
		stub = "\n" + inner + strings.TrimSpace(p.language.Marks.Elided) + "  " + strings.TrimSpace(p.comment("", words))
	}
	return above + strings.TrimRight(p.cut(start, body.Start), " \t\n") + stub + p.cut(body.End, p.End)
}

// writeListed returns the comments that mention members which have no text in the prompt.
func (g *page) writeListed(p *part, margin string, isPartial bool) (written string) {
	titles := []string{"modules", "types", "types", "functions", "methods", "properties", "variables", "fields"}
	names := map[string][]string{}
	for _, e := range p.listed {
		within := ""
		if owner := g.Graph.Owner(e); owner != nil && owner.Kind != code.Module && (p.entity == nil || owner != p.entity.Canonical()) {
			within = owner.Name + "."
		}
		switch title := titles[e.Kind]; {
		case g.isVisible(e):
		case g.mentions[e] == declared:
			written += p.comment(margin, Omission+" "+strings.Replace(within, ".", ": ", 1)+Safe(e.Signature))
		default:
			names[title] = append(names[title], within+e.Name)
		}
	}
	var groups []string
	for _, title := range slices.Sorted(maps.Keys(names)) {
		groups = append(groups, title+" "+strings.Join(names[title], ", "))
	}
	if class := p.entity; class != nil && class.Kind.IsType() && (p.language.MethodsApart || p.language.NeedsExtension(class)) && !isPartial {
		isAbsent := func(e *code.Entity) bool { return g.mentions[e] == omitted && !g.isVisible(e) }
		isPartial = slices.ContainsFunc(g.Graph.Members(class), isAbsent)
	}
	if len(groups) > 0 && isPartial {
		groups = append(groups, "and more")
	}
	if len(groups) > 0 || isPartial {
		written += p.comment(margin, strings.TrimSpace(Omission+" "+text.HideSecrets(strings.Join(groups, "; "))))
	}
	return written
}

// placed moves a part's text to a margin, and makes a comment of it if it can't stand alone there.
func (p *part) placed(written, margin string) string {
	var out strings.Builder
	own, standsAlone := p.marginAt(p.Start), p.standsAlone()
	for line := range strings.Lines(written) {
		switch rest, found := strings.CutPrefix(line, own); {
		case !standsAlone && !strings.HasPrefix(rest, p.language.Marks.Comment):
			line = p.comment(margin, strings.TrimSuffix(rest, "\n"))
		case found && line != "\n":
			line = margin + rest
		}
		out.WriteString(line)
	}
	return out.String()
}
