package likeness

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
)

// TestMain fixes the random cases. The flags -rapid.seed and -rapid.checks try others.
func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000")
	m.Run()
}

var hashMarks, slashMarks = lang.Marks{Comment: "#"}, lang.SlashMarks("")

var rustMarks = lang.Marks{Comment: "//", Open: "/*", Close: "*/", Lifetimes: true, Bars: true}

func TestScan(t *testing.T) {
	for _, test := range []struct {
		marks        lang.Marks
		source, want string
	}{
		{hashMarks, `f"{a.b}%" // 1.5e3 # it's`, `"" a . b "%" // 1.5e3 «# it's»`},
		{hashMarks, "rb'''x\n'y''' + z", "\"x\\n'y\" + z"},
		{slashMarks, "s.split(/[/]+/g) / 2 /* half */", `s . split ( "[/]+" ) / 2 «/* half */»`},
		{slashMarks, "`a${f({b})}c`", `"a" f ( { b } ) "c"`},
		{slashMarks, "move / 2 + size / 2", "move / 2 + size / 2"},
		{rustMarks, "f::<&'a T, &'a U>('x', move |a, b| a | b, || c)", `f :: < & T , & U > ( "x" , move ( a , b ) a | b , || c )`},
		{slashMarks, "<b>it's</b>\n<br/>", "< b > it s < / b > < br / >"},
	} {
		var got []string
		for _, each := range scan(test.marks, test.source) {
			got = append(got, fmt.Sprintf([]string{literal: "%q", comment: "«%s»", identifier: "%s", number: "%s", operator: "%s"}[each.kind], each.text))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s scans as %s, want %s", test.source, strings.Join(got, " "), test.want)
		}
	}
}

// A finding's lines come from the tokens', so no text may throw the count off.
func TestEachTokenIsOnItsLine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", " ", `"`, "'", "`", `"""`, "${", "{", "}", `\`, "/", "*", "#", "f", "word", "1", ".", "[", "(", "é"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		lines := strings.Split(source, "\n")
		for _, each := range scan(rapid.SampledFrom([]lang.Marks{hashMarks, slashMarks}).Draw(t, "marks"), source) {
			if start, _, _ := strings.Cut(each.text, "\n"); each.line >= len(lines) || !strings.Contains(lines[each.line], start) {
				t.Fatalf("%+v is not on its line in %q", each, source)
			}
		}
	})
}

const helpers = `
UNITS = ["KiB", "MiB"]

def format_size(count):
    return "%.1f %s" % (count / 1024, UNITS[0])

def load_invoice(store, key):
    row = store.fetch_ledger(key)
    return math.floor(row.total * 3600)

def fetch_ledger(key):
    return key
`

// compared returns the signals of a new function's match with one of the helpers.
func compared(t *testing.T, helper, source string, isWhole bool) (Match, func(name string) float32) {
	t.Helper()
	empty, err := index.New(index.DefaultConfig(t.TempDir(), all.Languages())).Refresh(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := empty.With(t.Context(), index.Overlay{Path: "utils.py", Text: []byte(helpers)}, index.Overlay{Path: "new.py", Text: []byte(source)})
	if err != nil {
		t.Fatal(err)
	}
	view := snapshot.View(index.Scope{})
	matches := NewFinder(view, view.Language("new.py")).Find(Subject{
		Function: view.File("new.py").Entities[1], Source: source, IsNew: isWhole,
		IsNewLine: func(int32) bool { return true }, Admits: func(e *code.Entity) bool { return e.Name == helper },
	})
	i := slices.IndexFunc(matches, func(m Match) bool { return m.IsWhole == isWhole })
	if i < 0 {
		t.Fatalf("nothing like %s is found in:\n%s", helper, source)
	}
	if slices.ContainsFunc(matches[i].Signals, func(value float32) bool { return math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) }) {
		t.Errorf("the signals are %v", matches[i].Signals)
	}
	return matches[i], func(name string) float32 {
		signal, _ := Signals.Find(name)
		return matches[i].Signals[signal]
	}
}

func TestWhatARewriteKeepsIsShared(t *testing.T) {
	_, signal := compared(t, "format_size", "def pretty(n):\n    return f\"{n / (1 << 10):.1f} KiB\"\n", true)
	if signal("numbersShared") < oddAmount || signal("stringsShared") == 0 || signal("declaredLost") != 0 {
		t.Errorf("1 << 10 should be 1024, and a constant its content; numbers %v, strings %v, lost names %v",
			signal("numbersShared"), signal("stringsShared"), signal("declaredLost"))
	}
	_, library := compared(t, "load_invoice", "def get(db, k):\n    return int(db.fetch_ledger(k).total * 60 * 60)\n", true)
	_, own := compared(t, "load_invoice", "def get(db, k):\n    return math.floor(db.read(k).total * 60 * 60)\n", true)
	if library("declaredLost") != 0 || library("libraryLost") == 0 || own("declaredLost") == 0 || own("libraryLost") != 0 {
		t.Error("a library's name and the repository's are not told apart")
	}
}

func TestTheWindowIsTheLinesThatAreAlike(t *testing.T) {
	m, signal := compared(t, "load_invoice", `def remind(db, k, mailer):
    mailer.connect()
    entry = db.fetch_ledger(k)

    owed = math.floor(entry.total * 3600)
    mailer.send("Please pay", owed)
`, false)
	if m.First != 3 || m.Last != 5 || signal("codeLines") != 2 || signal("unpaired") != 0 {
		t.Errorf("the window is lines %d to %d, of which %v count", m.First, m.Last, signal("codeLines"))
	}
}
