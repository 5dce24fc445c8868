package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// reply is a draft's code, parsed in a frame.
type reply struct {
	*Source
	// function is the one that was asked for. For a bare body it is the frame's.
	function *code.Entity
	isBare   bool
	// isPlaced is set if the code was read where the target stands, so that all around it is the file's own.
	isPlaced bool
	// added is the outermost new definition: the function, or the new class around it.
	added *code.Entity
	// imports stood outside the function, and written is the code as it came.
	imports []Import
	written *code.File
}

func (s *Source) fragment(text string) (*Source, error) {
	fragment, err := Read(s.Language, s.codePath(), text)
	if err != nil {
		return nil, fmt.Errorf("the code doesn't parse: %w", errors.Unwrap(err))
	}
	return fragment, nil
}

func (s *Source) framed(frame lang.Frame, text string) (*Source, error) {
	if text = frame.Before + text + frame.After + "\n"; s.Language.Layout.Format != nil {
		text = s.Language.Layout.Format(text)
	}
	return s.fragment(text)
}

// syntaxError quotes the line of a problem, since the code's author never saw it numbered.
func (s *Source) syntaxError(problem lang.Fault) error {
	at := lang.LineOffset(s.Text, problem.Line)
	// An unfinished statement is blamed on the brace after it, which may be the frame's.
	for at > 0 && strings.Trim(s.Text[at:lang.LineEnd(s.Text, at)], " \t}") == "" {
		at = lang.LineStart(s.Text, at-1)
	}
	line, _, _ := strings.Cut(s.Text[at:], "\n")
	if strings.Contains(line, lang.FrameName) {
		line, _, _ = strings.Cut(s.Text[min(at+len(line)+1, len(s.Text)):], "\n")
	}
	return fmt.Errorf("the code doesn't parse: %s, at or after: %.200s", problem.Message, strings.TrimSpace(line))
}

// readStatements parses text as a function's body, with its braces or without.
func (s *Source) readStatements(text string) (*reply, error) {
	raw, err := s.fragment(text)
	if err != nil {
		return nil, err
	}
	blocks := []string{"{\n" + text + "\n}"}
	if margin := raw.margin(raw.all()); s.isIndented() && margin == "" {
		blocks = []string{"\n" + raw.moved(raw.all(), level{"", s.Language.Layout.Indent}, "")}
	} else if s.isIndented() {
		blocks = []string{"\n" + text}
	} else if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		blocks = slices.Insert(blocks, 0, trimmed)
	}
	frame := s.Language.Layout.Statements
	for _, block := range blocks {
		var framed *Source
		if framed, err = s.framed(frame, block); err != nil {
			return nil, err
		}
		if problems := framed.Problems(); len(problems) > 0 {
			err = framed.syntaxError(problems[0])
			continue
		}
		for _, e := range framed.File.Entities {
			if e.Kind.Callable() && e.Name == lang.FrameName && strings.TrimSpace(framed.code[e.Body.End:]) == strings.TrimSpace(frame.After) {
				return &reply{Source: framed, function: e, isBare: true}, nil
			}
		}
		err = errors.New("the code doesn't parse: it is neither one body nor whole definitions")
	}
	return nil, err
}

// readCode returns the draft's code as it stands, and without its head and imports.
func (d *Draft) readCode() (whole, rest *Source, err error) {
	text := strings.TrimRight(d.Code, whiteSpace)
	text = text[lang.LineStart(text, len(text)-len(strings.TrimLeft(text, whiteSpace))):]
	// A model may answer with the script's tags around it, or with the whole component.
	if d.ScriptPath != "" && strings.HasPrefix(strings.TrimSpace(text), "<") {
		if scripts := d.Language.Outline(d.File.Path, text).Scripts; len(scripts) > 0 {
			text = strings.Trim(text[scripts[0].Start:scripts[0].End], "\n")
		}
	}
	if whole, err = d.fragment(text); err != nil {
		return nil, nil, err
	}
	// Python that parses as it stands has lost no indentation.
	if !d.isIndented() || slices.ContainsFunc(whole.Problems(), func(p lang.Fault) bool { return p.Message != lang.ReturnOutside }) {
		if whole, err = whole.version(whole.withFirstLineIndented()); err != nil {
			return nil, nil, err
		}
	}
	var cuts []edit
	if rest, err = whole.atMargin(); err != nil {
		return nil, nil, err
	}
	if n := len(rest.Imports); n > 0 && rest.Imports[n-1].InGroup {
		closing := rest.Imports[n-1].End + strings.IndexByte(rest.code[rest.Imports[n-1].End:], ')')
		cuts = append(cuts, replacement(0, closing+1, ""))
	}
	for _, statement := range rest.Imports {
		if scopeOf(statement) == "" { // An inline module that is new keeps its own.
			cuts = append(cuts, edit{statement.Span, ""})
		}
	}
	d.imports = rest.importsToCopy()
	if rest.hasCode(0, rest.Head) {
		cuts = append(cuts, replacement(0, rest.Head, ""))
	}
	if rest, err = rest.with(cuts...); err == nil {
		rest, err = rest.atMargin()
	}
	return whole, rest, err
}

// atMargin moves code to the left where its indentation would keep it from parsing.
func (s *Source) atMargin() (*Source, error) {
	margin := s.margin(s.all())
	if margin == "" || !s.isIndented() {
		return s, nil
	}
	return s.version(s.moved(s.all(), level{margin, ""}, ""))
}

// Defines reports whether the draft's code has a header of the function, even if
// the rest of it is broken. It is false for a function that has no name yet.
func (d Draft) Defines() bool {
	_, rest, err := d.readCode()
	inFrame := func(frame lang.Frame) bool {
		framed, err := d.framed(frame, rest.Text)
		return err == nil && d.choose(framed) != nil
	}
	if err == nil && d.isNested() {
		_, err = d.readNested(rest, rest)
		return err == nil
	}
	return err == nil && d.name() != "" &&
		(slices.ContainsFunc(d.Language.Layout.Definitions, inFrame) || d.readInPlace(rest) != nil || d.readCallback(rest) != nil)
}

// Supports reports whether the draft's code is nothing but imports and sound definitions, and
// whether it has any definition.
func (d Draft) Supports() (isSupport, defines bool) {
	_, rest, err := d.readCode()
	if err != nil || !rest.hasCode(0, len(rest.Text)) {
		return err == nil && len(d.imports) > 0, false
	}
	for _, frame := range d.Language.Layout.Definitions {
		framed, err := d.framed(frame, rest.Text)
		if err != nil || len(framed.Problems()) > 0 {
			continue
		}
		var spans []code.Span
		for _, e := range framed.File.Entities[1:] {
			if e.Name != lang.FrameName && !e.Is(code.Local|code.Anonymous) && (!e.Kind.Callable() || e.Body != code.Span{}) {
				spans = append(spans, e.Whole)
			}
		}
		if d.Defines() || framed.isOnlyFrame(blanked(framed.code, spans...)) {
			return true, true
		}
	}
	return false, false
}

// Join makes one piece of code of several, with all their imports at its top.
func (d Draft) Join(pieces ...string) string {
	var imports, rests []string
	for _, d.Code = range pieces {
		if _, rest, err := d.readCode(); err == nil {
			rests = append(rests, rest.Text)
			for _, imported := range d.imports {
				imports = append(imports, d.ImportLine(imported))
			}
		}
	}
	return strings.Join(append(imports, rests...), "\n")
}

// readReply takes the code for definitions if the function is among them, and
// otherwise for a body.
func (d *Draft) readReply() (*reply, error) {
	whole, rest, err := d.readCode()
	if err != nil {
		return nil, err
	}
	if !whole.hasCode(0, len(whole.Text)) {
		return nil, errors.New("the reply holds no code")
	}
	if d.isNested() {
		return d.readNested(whole, rest)
	}
	if r := d.readCallback(rest); r != nil {
		return r, nil
	}
	// broken is the error of a reading in which the function was found, and
	// isOther is set if the code is nothing but definitions, of something else.
	var broken error
	isOther, isValid := false, false
	for i, frame := range d.Language.Layout.Definitions {
		framed, err := d.framed(frame, rest.Text)
		if err != nil {
			return nil, err
		}
		function, problems := d.choose(framed), framed.Problems()
		if len(problems) > 0 {
			// Code that parsed in an earlier frame has no syntax error, whatever this frame makes of it.
			if function != nil && problems[0].Message != lang.ReturnOutside && !isValid {
				broken = cmp.Or(broken, framed.syntaxError(problems[0]))
			}
			continue
		}
		if function != nil && (!d.isInPlace(whole) || framed.onlyDefines()) {
			return &reply{Source: framed, function: function, imports: d.imports, written: whole.File}, nil
		}
		isValid = true
		// In a later frame, such as a class, "if (a) {}" would pass for a method.
		if isOther = isOther || i == 0 && (framed.onlyDefines() || d.isMisnamed(framed)); d.name() == "" {
			break
		}
	}
	if r := d.readInPlace(rest); r != nil {
		return r, nil
	}
	missing := errors.New("the code holds no new function; give the whole function, with its signature")
	if d.name() != "" {
		missing = fmt.Errorf("the code holds no function named %s; give the whole function on its own, with its signature", d.name())
	}
	if d.Target == nil {
		return nil, cmp.Or(broken, missing)
	}
	r, err := d.readBare(whole, rest)
	// Java's "try {} catch (E e) {}" also parses as two constructors, but no method parses as a statement.
	if isOther && (err != nil || !d.Language.NeedsClass && !d.isInPlace(whole)) {
		return nil, missing
	} else if err != nil {
		return nil, cmp.Or(broken, err)
	}
	return r, nil
}

// readInPlace reads a function that is one only in its own file, as "Cart.prototype.total = ..."
// is where Cart is declared. It returns nil for any other code.
func (d *Draft) readInPlace(written *Source) *reply {
	if d.Target == nil || d.isIndented() || !Words(written.code)[d.Target.Name] && !d.startsLikeCallback(written) {
		return nil
	}
	placed, err := d.with(edit{d.Target.Whole, strings.TrimSuffix(written.Text, ",")})
	if err != nil || len(placed.Problems()) > len(d.Problems()) {
		return nil
	}
	span := code.Span{Start: d.Target.Whole.Start, End: d.Target.Whole.Start + len(written.Text)}
	if function := placed.Twin(d.Target); function != nil && span.Contains(function.Body) && placed.parsesAlone(function) {
		return &reply{Source: placed, function: function, imports: d.imports, isPlaced: true}
	}
	return nil
}

func (d *Draft) readBare(whole, rest *Source) (*reply, error) {
	words := strings.Fields(whole.code)
	isProse := !strings.ContainsAny(whole.code, "(=[{;") && len(words) > 1 && strings.ToLower(words[0]) != words[0]
	if isProse && !d.isInPlace(whole) {
		return nil, errors.New("the reply is words, not code")
	}
	// Where a function can import for itself, the imports are part of its body.
	r, err := d.readStatements(whole.Text)
	if err != nil && rest.Text != whole.Text {
		if r, err = d.readStatements(rest.Text); err == nil {
			r.imports = d.imports
		}
	}
	return r, err
}

// isInPlace reports whether code is indented as the target's body is, in a language
// where that tells a body that defines a function from the function itself.
func (d *Draft) isInPlace(written *Source) bool {
	if d.Target == nil || !d.isIndented() {
		return false
	}
	return written.margin(written.all()) == d.bodyIndent(d.Target, d.step())
}

// onlyDefines reports whether there is no code outside functions and types.
func (s *Source) onlyDefines() bool {
	var spans []code.Span
	for _, e := range s.File.Entities[1:] {
		if e.Name != lang.FrameName && !e.Is(code.Local|code.Anonymous) && (e.Kind.IsType() || e.Kind.Callable() && s.slice(e.Body) != "") {
			spans = append(spans, e.Whole)
		}
	}
	return len(spans) > 0 && s.isOnlyFrame(blanked(s.code, spans...))
}

func (s *Source) isOnlyFrame(text string) bool {
	return slices.ContainsFunc(s.Language.Layout.Definitions, func(frame lang.Frame) bool {
		return squeezed(text) == squeezed(frame.Before+frame.After)
	})
}

// squeezed returns code without what two authors of the same code would spell differently.
func squeezed(text string) string {
	return strings.NewReplacer(" ", "", "\t", "", "\n", "", ";", "", ",", "", "'", `"`).Replace(text)
}
