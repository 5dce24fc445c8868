package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/text"
)

// The styles are those of the terminal's own palette, so they suit any theme.
const (
	bold    = "1"
	faint   = "2"
	green   = "32"
	yellow  = "1;33"
	magenta = "1;35"
	cyan    = "1;36"
)

const nothingFits = "Nothing in the repository fits this task well"

// screen is what standard output can show.
type screen struct {
	hasColour bool
	// width is zero if lines may be of any length.
	width int
}

func standardScreen() screen {
	if !isTerminal(os.Stdout) {
		return screen{}
	}
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return screen{hasColour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(os.Stdout), width: width}
}

func (s screen) paint(style, content string) string {
	if !s.hasColour {
		return content
	}
	return "\x1b[" + style + "m" + content + "\x1b[0m"
}

func kindStyle(kind code.Kind) string {
	switch {
	case kind.Callable():
		return cyan
	case kind.IsValue():
		return yellow
	}
	return magenta
}

// oneLine spells out whatever would move the cursor.
func oneLine(s string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(text.Printable(s))
}

// rankedList writes an answer for a person: a line for each entity where the
// screen is wide enough for its reasons too, else two.
func rankedList(found *answer.Answer, s screen) string {
	const gap = "  "
	var out strings.Builder
	title := "Code to reuse for "
	if found.Mode == answer.Edit {
		title = "Code to bring in when changing "
	}
	out.WriteString(title + s.paint(bold, oneLine(found.TargetLabel())))
	if target := found.Target; target != nil {
		out.WriteString(gap + s.paint(green, oneLine(fmt.Sprintf("%s:%d", target.Path, target.StartLine))))
	}
	out.WriteString("\n\n")
	for _, note := range found.Notes {
		out.WriteString(s.paint(yellow, "Note: ") + oneLine(note) + "\n\n")
	}
	if len(found.Entities) == 0 {
		return out.String() + "Nothing was found.\n" + usageLists(found.Usage, s)
	}

	type row struct{ name, place, why string }
	rows := make([]row, len(found.Entities))
	var nameWidth, placeWidth, whyWidth int
	for i, e := range found.Entities {
		label := answer.Label(found.Result.Picks[i].Entity)
		r := row{oneLine(label), oneLine(fmt.Sprintf("%s:%d", e.Path, e.StartLine)), oneLine(strings.Join(e.Why, "; "))}
		rows[i], nameWidth = r, max(nameWidth, uniseg.StringWidth(r.name))
		placeWidth, whyWidth = max(placeWidth, uniseg.StringWidth(r.place)), max(whyWidth, uniseg.StringWidth(r.why))
	}
	rankWidth := len(fmt.Sprint(len(rows)))
	margin := strings.Repeat(" ", rankWidth) + gap
	fits := func(width int) bool { return s.width == 0 || len(margin)+width <= s.width }
	padding := func(content string, width int) string {
		return strings.Repeat(" ", max(width-uniseg.StringWidth(content), 0)) + gap
	}
	isWide := fits(nameWidth + placeWidth + whyWidth + 2*len(gap))
	if !fits(nameWidth + len(gap) + placeWidth) {
		nameWidth = 0
	}
	for i, r := range rows {
		if i == 0 && found.NothingFits() {
			out.WriteString(nothingFits + ".\n\n")
		} else if found.Entities[i].Weak && !found.Entities[i-1].Weak {
			out.WriteString("\nUnlikely to be needed:\n")
		}
		out.WriteString(s.paint(faint, fmt.Sprintf("%*d", rankWidth, i+1)) + gap)
		name := s.paint(kindStyle(found.Result.Picks[i].Entity.Kind), r.name)
		out.WriteString(name + padding(r.name, nameWidth) + s.paint(green, r.place))
		if isWide {
			out.WriteString(padding(r.place, placeWidth) + s.paint(faint, r.why) + "\n")
			continue
		}
		// Reasons come best first, so the last are dropped until the rest fit.
		for !fits(uniseg.StringWidth(r.why)) && strings.Contains(r.why, "; ") {
			r.why = r.why[:strings.LastIndex(r.why, "; ")]
		}
		out.WriteString("\n" + margin + s.paint(faint, r.why) + "\n")
	}
	hint := fmt.Sprintf("For the prompt (%d tokens), pipe this or add --format markdown.", found.Tokens)
	return out.String() + usageLists(found.Usage, s) + "\n" + s.paint(faint, hint) + "\n"
}

// mostListed bounds each list of what an edit's target uses and what uses it. JSON has them all.
const mostListed = 8

// usageLists writes what an edit's target uses already, and the code that a change to it affects.
func usageLists(usage *answer.Usage, s screen) (written string) {
	list := func(title string, related []answer.Related) {
		if len(related) > 0 {
			written += fmt.Sprintf("\n%s (%d):\n", title, len(related))
		}
		for _, e := range related[:min(len(related), mostListed)] {
			written += "  " + oneLine(e.Label) + "  " + s.paint(green, oneLine(fmt.Sprintf("%s:%d", e.Path, e.StartLine))) + "\n"
		}
		if len(related) > mostListed {
			written += s.paint(faint, fmt.Sprintf("  and %d more", len(related)-mostListed)) + "\n"
		}
	}
	if usage != nil {
		list("Uses already", usage.Uses)
		list("Used by", usage.UsedBy)
		list("Tests", usage.Tests)
	}
	return written
}
