package edit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// This file changes what stands around a body, for a draft that is an edit. Each part that the
// reply leaves as it was keeps its bytes, so that the diff shows only what was meant.

// heading is a callable's text apart from its body, in order. The parts before the body adjoin.
type heading struct{ docs, decorators, exports, declaration, tail code.Span }

var decorator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@|#\[)([\w$]+(\.|::))*[\w$]+`) })

func (s *Source) headingOf(e *code.Entity) (h heading) {
	bare := s.bare()[:e.Body.Start]
	skipSpace := func(at int) int { return len(bare) - len(strings.TrimLeft(s.code[at:len(bare)], whiteSpace)) }
	at := skipSpace(e.Whole.Start)
	h.docs, h.decorators.Start = code.Span{Start: e.Whole.Start, End: at}, at
	for name := decorator().FindString(bare[at:]); name != ""; name = decorator().FindString(bare[at:]) {
		if name[0] == '#' {
			at = min(lang.Closing(bare, at+1, ']')+1, len(bare))
		} else if at += len(name); strings.HasPrefix(bare[at:], "(") {
			at = min(lang.Closing(bare, at, ')')+1, len(bare))
		}
		if s.isIndented() {
			at = lang.LineEnd(bare, at) // Any expression can be a decorator.
		}
		at = skipSpace(at)
	}
	h.decorators.End, h.exports.Start = at, at
	for _, keyword := range s.Language.Layout.ExportKeywords {
		if strings.HasPrefix(bare[at:], keyword+" ") {
			at = skipSpace(at + len(keyword))
		} else if strings.HasPrefix(bare[at:], keyword+"(") { // As in pub(crate).
			at = skipSpace(min(lang.Closing(bare, at+len(keyword), ')')+1, len(bare)))
		}
	}
	h.exports.End = at
	h.declaration = s.trimmed(code.Span{Start: at, End: e.Body.Start})
	h.tail = code.Span{Start: e.Body.End, End: max(e.Body.End, e.Whole.Start+len(s.textOf(e)))}
	return h
}

// canRevise reports whether the reply's heading can stand in place of the target's. A bare body or a bare
// callback has none, and a statement that declares several things isn't the target's alone.
func (d *Draft) canRevise(r *reply) bool {
	isShared := slices.ContainsFunc(d.File.Entities[1:], func(e *code.Entity) bool {
		return e.Whole == d.Target.Whole && !e.Is(code.Hidden) && !e.Overlaps(d.Target) && !e.Holds(d.Target)
	})
	return d.Change != "" && !r.isBare && r.function.Callee() != lang.FrameName && !isShared
}

// revise gives the target the reply's heading, and returns the parts that the reply left out but that stay.
// A model often saves itself the decorators, and a function that lost its @login_required still runs.
func (d *Draft) revise(r *reply, step string) (kept []string, err error) {
	if err := d.checkNewName(r); err != nil {
		return nil, err
	}
	target, old, now := d.Target, d.headingOf(d.Target), r.headingOf(r.function)
	indent := d.indentAt(target.Whole.Start)
	move := func(span code.Span) string {
		return strings.TrimLeft(r.moved(span, level{r.indentAt(r.function.Whole.Start), indent}, step), " \t")
	}
	var edits []edit
	for i, pair := range [][2]code.Span{{old.docs, now.docs}, {old.decorators, now.decorators}, {old.exports, now.exports}} {
		was, is := d.slice(pair[0]), r.slice(pair[1])
		switch {
		case isSameText(was, is), is == "" && i == 0:
		case is == "" && !d.asksAbout(was):
			kept = append(kept, lang.OneLine(was))
		case is == "":
			edits = append(edits, edit{pair[0], ""})
		case strings.HasSuffix(strings.TrimRight(is, " \t"), "\n"):
			edits = append(edits, edit{pair[0], move(pair[1]) + "\n" + indent})
		default:
			edits = append(edits, edit{pair[0], move(pair[1]) + " "})
		}
	}
	declaration := move(now.declaration)
	if adapt := d.Language.Layout.Adapt; adapt != nil && target.Kind != code.Function && r.function.Kind == code.Function {
		declaration = adapt(declaration, true)
	}
	if !isSameCode(d.slice(old.declaration), declaration) {
		edits = append(edits, edit{old.declaration, declaration})
	}
	edits = append(edits, d.docstringEdit(r, step)...)
	if isArrow := strings.HasSuffix(declaration, "=>"); !isArrow && strings.HasSuffix(d.slice(old.declaration), "=>") {
		// Only an arrow function can do without a block. The body comes next.
		edits = append(edits, replacement(old.declaration.End, old.tail.End, " {}"+r.slice(now.tail)))
	} else if tail := strings.TrimRight(r.slice(now.tail), ";"); !isSameCode(d.slice(old.tail), tail) {
		margin := level{r.indentAt(now.tail.Start), d.indentAt(old.tail.Start)}
		tail = strings.TrimRight(strings.TrimLeft(r.moved(now.tail, margin, step), " \t"), ";")
		edits = append(edits, replacement(old.tail.Start, old.tail.Start+len(strings.TrimRight(d.slice(old.tail), ";")), tail))
	}
	revised, err := d.with(edits...)
	if err != nil {
		return nil, err
	}
	successor := revised.successorOf(target, r.function.Name)
	if successor == nil || len(revised.Problems()) > len(d.Problems()) {
		return nil, fmt.Errorf("the code's signature doesn't fit where %s stands; write it in the form of %s", target.Name, target.Signature)
	}
	d.Source, d.Target = revised, successor
	return kept, nil
}

// isSameText ignores only how the text is spread over lines.
func isSameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// isSameCode also ignores what formatters differ on: spaces, quotes and the last comma or semicolon.
func isSameCode(a, b string) bool {
	plain := func(text string) string {
		text = strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "'", `"`)
		return strings.TrimRight(strings.NewReplacer(",)", ")", ",}", "}", ",]", "]").Replace(text), ";,")
	}
	// A space may be the very change, in a default such as sep=", ".
	quoted := func(text string) (literals []string) {
		for i, piece := range strings.Split(strings.ReplaceAll(text, "'", `"`), `"`) {
			if i%2 == 1 {
				literals = append(literals, piece)
			}
		}
		return literals
	}
	return plain(a) == plain(b) && slices.Equal(quoted(a), quoted(b))
}

// docstringEdit returns the edit, if any, for documentation that stands inside the body.
func (d *Draft) docstringEdit(r *reply, step string) []edit {
	docstring := func(e *code.Entity) code.Span {
		return cmp.Or(slices.DeleteFunc(slices.Clone(e.Docs), func(doc code.Span) bool { return !e.Body.Contains(doc) })...)
	}
	old, now := docstring(d.Target), docstring(r.function)
	if !d.isIndented() || now == (code.Span{}) || isSameText(d.slice(old), r.slice(now)) {
		return nil
	}
	indent := d.bodyIndent(d.Target, step)
	text := r.moved(now, level{r.bodyIndent(r.function, step), indent}, "")
	if old != (code.Span{}) {
		return []edit{{old, strings.TrimLeft(text, " \t")}}
	}
	return []edit{d.blockEdit(d.Target, text+"\n"+indent+d.Language.Layout.Placeholder)} // The body comes next.
}

// asksAbout reports whether the change speaks of decorators or an export, or has a word that starts as one of theirs does.
func (d *Draft) asksAbout(part string) bool {
	const stem = 4
	var names []string
	for field := range strings.FieldsSeq(strings.ToLower(part)) {
		if name := decorator().FindString(field); name != "" {
			names = append(names, name, "decorator annotation attribute")
		}
	}
	about := cmp.Or(strings.Join(names, " "), strings.Replace(part, "pub", "public private visibility", 1))
	for word := range Words(strings.ToLower(d.Change)) {
		if len(word) >= stem && strings.Contains(about, word[:stem]) {
			return true
		}
	}
	return false
}

// mayBeRenamed reports whether a reply's function is the target under a new name. It may as well be a helper or
// an updated caller, so the change must give that name as the new one, or else the two bodies must be alike.
func (d *Draft) mayBeRenamed(s *Source, e *code.Entity) bool {
	isTarget := func(other *code.Entity) bool { return other.Name == d.name() && other.Kind.Callable() }
	if d.Change == "" || e.Name == lang.FrameName || slices.ContainsFunc(s.File.Entities[1:], isTarget) {
		return false
	}
	said := strings.FieldsFunc(d.Change, lang.IsSeparator)
	asks, at := strings.Contains(strings.ToLower(d.Change), "renam"), slices.Index(said, e.Name)
	if asks && at > 0 && (said[at-1] == "to" || said[at-1] == "as") {
		return true
	}
	old, now := Words(d.code[d.Target.Body.Start:d.Target.Body.End]), Words(s.code[e.Body.Start:e.Body.End])
	shared := 0
	for word := range old {
		if now[word] {
			shared++
		}
	}
	return (asks || at >= 0) && 3*shared >= len(old)+len(now)
}

// checkNewName fails if the reply's function belongs to another type, or would collide with another definition.
func (d *Draft) checkNewName(r *reply) error {
	if d.Language.MethodsApart && r.function.Receiver != d.Target.Receiver {
		return fmt.Errorf("the code moves %s to another receiver; it must stay where it is, as in %s", d.Target.Name, d.Target.Signature)
	}
	revised := Definition{Source: r.Source, Entity: r.function}
	isUnchanged := r.function.Name == d.Target.Name && revised.Rivals(d.Target) || d.Target.Is(code.Anonymous)
	others := slices.Clone(d.Target.Enclosing().Children())
	for _, sibling := range d.Siblings {
		if d.Language.MethodsApart && d.Target.Parent == 0 && d.isPeer(sibling) {
			others = append(others, sibling.Module().Children()...)
		}
	}
	for _, e := range others {
		if !isUnchanged && e != d.Target && e.Name == r.function.Name && e.Receiver == d.Target.Receiver && revised.Rivals(e) {
			return fmt.Errorf("%s exists already; give the function another name or signature", r.function.Name)
		}
	}
	return nil
}

// successorOf finds the callable that took the place of one in another version of the file, under the name.
func (s *Source) successorOf(old *code.Entity, name string) *code.Entity {
	for _, e := range s.File.Entities[1:] {
		isNamed := code.Unnumbered(e.Name) == code.Unnumbered(name)
		if e.Kind.Callable() && isNamed && e.Whole.Start == old.Whole.Start && e.Body != (code.Span{}) {
			return e
		}
	}
	return nil
}
