package edit

import (
	"maps"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// chooseCallback is choose for a target that has no name, such as a test or a route's handler.
func (d *Draft) chooseCallback(s *Source) *code.Entity {
	var callbacks []*code.Entity
	defined := slices.Clone(s.Exports)
	for _, e := range s.File.Entities[1:] {
		if e.Name != lang.FrameName {
			defined = append(defined, e.Whole)
		}
		if e.Kind.Callable() && e.Is(code.Anonymous) && lastWord(e.Callee()) == lastWord(d.Target.Callee()) {
			callbacks = append(callbacks, e)
		}
	}
	// Other statements show that the code is a body, which happens to set up a callback of its own.
	if !s.isOnlyFrame(blanked(s.code, defined...)) {
		return nil
	}
	title := func(e *code.Entity) string { return code.Unnumbered(e.Name[len(e.Callee()):]) }
	for _, e := range slices.Backward(callbacks) {
		if title(e) == title(d.Target) && (len(e.Params) == len(d.Target.Params) || e.Whole.Contains(callbacks[len(callbacks)-1].Whole)) {
			return e
		}
	}
	// A model may reword a title. The file keeps its own.
	if len(callbacks) == 1 && maps.Equal(s.parameters(callbacks[0]), d.parameters(d.Target)) {
		return callbacks[0]
	}
	return nil
}

func lastWord(callee string) string { return callee[strings.LastIndexByte(callee, '.')+1:] }

// readCallback reads a reply that is a unit's function alone, as "(req, res) => {…}" is, or the
// whole call in a language where no statement can stand outside a function. It returns nil for other code.
func (d *Draft) readCallback(written *Source) *reply {
	if d.Target == nil || !d.Target.Is(code.Local) || d.isIndented() {
		return nil
	}
	if r, err := d.readStatements(lang.FrameName + `("_", ` + strings.TrimRight(written.Text, whiteSpace+";,") + `)`); err == nil {
		if units := r.function.Children(); len(units) == 1 && units[0].Callee() == lang.FrameName && r.isPassedDirectly(units[0]) {
			return &reply{Source: r.Source, function: units[0], imports: d.imports}
		}
	}
	if r, err := d.readStatements(written.Text); err == nil && len(r.function.Children()) == 1 {
		unit, inside := r.function.Children()[0], r.inside(r.function)
		if unit.Name == d.Target.Name && squeezed(blanked(r.code, unit.Whole)[inside.Start:inside.End]) == "" {
			return &reply{Source: r.Source, function: unit, imports: d.imports}
		}
	}
	return nil
}

// isPassedDirectly reports whether only the bracket of the unit's own call follows its body.
func (s *Source) isPassedDirectly(unit *code.Entity) bool {
	return squeezed(s.code[unit.Body.End:unit.Whole.End]) == ")"
}

// startsLikeCallback reports whether the code opens as the anonymous target does, as in "onClick={() => {".
func (d *Draft) startsLikeCallback(written *Source) bool {
	header := squeezed(d.code[d.Target.Whole.Start:d.Target.Body.Start])
	return d.Target.Is(code.Anonymous) && strings.HasPrefix(squeezed(written.code), header)
}

// keepsSurroundings reports whether the outermost function around a unit is as it was, but for the unit's
// body, or in an edit for the whole unit.
func (d *Draft) keepsSurroundings(after *Spliced) bool {
	around := func(s *Source, unit *code.Entity) (above, below string) {
		outer := unit
		for outer.Is(code.Local) && outer.Parent != 0 && !outer.Enclosing().Kind.IsType() {
			outer = outer.Enclosing()
		}
		free := unit.Body
		if d.Change != "" {
			free = unit.Whole
		}
		return strings.TrimSpace(s.Text[min(outer.Whole.Start, free.Start):free.Start]), s.Text[free.End:max(free.End, outer.Whole.End)]
	}
	above, below := around(d.Source, d.Target)
	nowAbove, nowBelow := around(after.Source, after.Function)
	return above == nowAbove && below == nowBelow
}

// roomAround returns the text in which a definition beside e must stand: the inside of the wrapper
// around it, or its script, or else the whole file.
func (s *Source) roomAround(e *code.Entity) code.Span {
	if e.Parent != 0 {
		return s.inside(e.Enclosing())
	}
	for _, script := range s.Scripts {
		if script.Contains(e.Whole) {
			return script
		}
	}
	return s.all()
}

// above returns the edit that puts definitions above the statement that holds e, and within the room.
func (s *Source) above(e *code.Entity, room code.Span, definitions []string) edit {
	text, margin := strings.Join(definitions, s.Language.Layout.Gap), s.margin(room)
	for at := lang.LineStart(s.Text, e.Whole.Start); at > room.Start; at = lang.LineStart(s.Text, at-1) {
		_, isContinued := s.continued[at]
		start := at + len(margin)
		if !isContinued && s.indentAt(at) == margin && (start == e.Whole.Start || lang.IsWordByte(s.code[start])) {
			return insertion(s.aboveComments(at), text+s.Language.Layout.Gap)
		}
	}
	return insertion(room.Start, "\n"+text+"\n")
}

// atEndOfScript returns the edit that puts definitions at the end of a component's main script.
func (s *Source) atEndOfScript(definitions string) edit {
	script := s.Scripts[0]
	if old := s.trimmed(script); old.Start < old.End {
		return replacement(old.End, script.End, s.Language.Layout.Gap+definitions+"\n"+s.indentAt(script.End))
	}
	return edit{script, "\n" + definitions + "\n"}
}

// topIndent returns the indentation of top-level code, which a component's script may have.
func (s *Source) topIndent() string {
	if len(s.Scripts) == 0 {
		return ""
	}
	return s.margin(s.Scripts[0])
}
