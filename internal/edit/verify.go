package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// Verify checks that a new version of the draft's file differs only in the target:
// it has no new syntax error, and every other definition and comment is still there,
// byte for byte. It compares the two parses, and knows nothing of the edits.
func (d Draft) Verify(after *Spliced) error {
	problems, function := after.Problems(), after.Function
	if len(problems) > len(d.Problems()) || len(problems) > 0 && function != nil && !after.parsesAlone(function) {
		i := slices.IndexFunc(problems, func(p lang.Fault) bool { return function != nil && p.Line >= function.Line })
		return after.syntaxError(problems[max(i, 0)])
	}
	if function == nil {
		return errors.New("the code doesn't make a function once it stands in the file")
	}
	type piece struct{ name, text string }
	kept := map[piece]int{}
	for _, e := range after.File.Entities[1:] {
		kept[piece{e.LocalName(), after.textOf(e)}]++
	}
	for _, comment := range after.Comments {
		kept[piece{"", after.slice(comment)}]++
	}
	isKept := func(p piece) bool { kept[p]--; return kept[p] >= 0 }

	changed, replaced := code.Span{Start: -1}, code.Span{}
	if d.Target != nil {
		if changed = d.Target.Whole; d.HasRealBody(d.Target) {
			replaced = d.inside(d.Target)
		}
		if d.Change != "" {
			replaced = code.Span{Start: changed.Start, End: max(changed.End, d.Target.Body.End)}
		}
	} else if owner := d.owner(); owner.File == d.File && owner.Index != 0 {
		changed = owner.Whole
	}
	if d.Target != nil && d.Target.Is(code.Local) && !d.keepsSurroundings(after) {
		return fmt.Errorf("writing the code would also change the code around %s", d.Target.Name)
	}
	for _, e := range d.File.Entities[1:] {
		switch {
		case d.Target != nil && d.Target.Body.Contains(e.Whole):
		case d.Change != "" && (e == d.Target || replaced.Contains(e.Whole) && (e.Whole != changed || e.Is(code.Hidden))):
		case d.isWithinCallable(e) && !e.Is(code.Local): // The callable's own text holds it.
		case e.Whole.Contains(changed) && after.Twin(e) != nil:
		case !isKept(piece{e.LocalName(), d.textOf(e)}):
			return fmt.Errorf("writing the code would also change %s, at %s:%d", e.LocalName(), d.File.Path, e.Line)
		}
	}
	for _, comment := range d.Comments {
		if !replaced.Contains(comment) && !isKept(piece{"", d.slice(comment)}) {
			return fmt.Errorf("writing the code would also change the comment at %s:%d", d.File.Path, d.lineAt(comment.Start))
		}
	}
	return nil
}

// textOf returns a definition without a comment at its end, which a parser counts in only until a comma comes between.
func (s *Source) textOf(e *code.Entity) string {
	return s.Text[e.Whole.Start : e.Whole.Start+len(strings.TrimRight(s.code[e.Whole.Start:e.Whole.End], whiteSpace))]
}
