package check

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
)

// The facts say that a function uses another, but not where or with which arguments. This file finds
// those places in the text, and tells them from the places that mean something else by the same name.

// parsed is one version of a file.
type parsed struct {
	*edit.Source
	calls lang.Calls
}

// read returns nil for a file that the revision lacks.
func (r *Revision) read(path string) *parsed {
	if p, known := r.parsed[path]; known || r.View.File(path) == nil {
		return p
	}
	language, text := r.View.Language(path), string(r.View.Text(path))
	source, err := edit.Read(language, path, text)
	if r.parsed[path] = nil; err == nil {
		r.parsed[path] = &parsed{source, language.Calls(path, text)}
	}
	return r.parsed[path]
}

// mention is one place where a name stands in code.
type mention struct {
	code.Span
	// spelling is the name with what it is selected from, and with "()" if it is called.
	spelling string
	// call is nil where the name isn't called.
	call *lang.Call
}

// mentions returns the places where a user's own code has any of the names.
func (p *parsed) mentions(user *code.Entity, names []string) (found []mention) {
	own, others := user.Whole, []code.Span(nil)
	switch {
	case user.Kind.Callable():
		own = user.Body
	case user.Index == 0:
		own = code.Span{End: len(p.Text)}
	}
	for _, child := range user.Children() {
		if !user.Kind.Callable() && !child.Is(code.Local) && child.Whole != user.Whole {
			others = append(others, child.Whole)
		}
	}
	for _, statement := range p.Imports {
		others = append(others, statement.Span)
	}
	for at := own.Start; at < own.End; at = max(at+1, lang.SkipWord(p.Text, at)) {
		m := mention{Span: code.Span{Start: at, End: lang.SkipWord(p.Text, at)}}
		if !slices.Contains(names, p.Text[m.Start:m.End]) {
			continue
		}
		if at > 0 && p.Text[at-1] == '#' {
			m.Start--
		}
		holds := func(span code.Span) bool { return span.Contains(m.Span) }
		m.spelling = strings.Join(strings.Fields(p.Text[receiverStart(p.Text, m.Start):m.End]), "")
		if i := slices.IndexFunc(p.calls.Calls, func(call lang.Call) bool { return call.Name == m.Span }); i >= 0 {
			m.call, m.spelling = &p.calls.Calls[i], m.spelling+"()"
		}
		// A call within a literal is one that it interpolates.
		isText := slices.ContainsFunc(p.Comments, holds) || slices.ContainsFunc(p.Literals, holds)
		if !slices.ContainsFunc(others, holds) && (m.call != nil || !isText) {
			found = append(found, m)
		}
	}
	return found
}

// importLines returns the lines on which the wanted imports and exports have a name, or else the first line.
func (p *parsed) importLines(name string, isWanted func(code.Import) bool) []int32 {
	if lines := p.linesImporting(name, isWanted); len(lines) > 0 {
		return lines
	}
	return []int32{1}
}

// linesImporting reads the file again with each mention of the name marked by its line, since the facts give an import no place.
func (p *parsed) linesImporting(name string, isWanted func(code.Import) bool) (lines []int32) {
	var marked strings.Builder
	for at, line := 0, 1; at < len(p.Text); {
		word := p.Text[at:max(at+1, lang.SkipWord(p.Text, at))]
		if marked.WriteString(word); word == name {
			fmt.Fprintf(&marked, "%s%d", lang.FrameName, line)
		}
		at, line = at+len(word), line+strings.Count(word, "\n")
	}
	if file, err := lang.Extract(p.Language, p.File.Path, []byte(marked.String())); err == nil {
		mark := regexp.MustCompile(lang.FrameName + `\d+`)
		for _, imported := range file.Imports {
			line, err := strconv.ParseInt(strings.TrimPrefix(imported.Name, name+lang.FrameName), 10, 32)
			imported.Module, imported.Name, imported.Local = mark.ReplaceAllString(imported.Module, ""), name, mark.ReplaceAllString(imported.Local, "")
			if err == nil && isWanted(imported) {
				lines = append(lines, int32(line))
			}
		}
	}
	return lines
}

// receiverStart returns the start of a chain such as "shop.cart(user).total", given that of its last name.
func receiverStart(text string, at int) int {
	for {
		before := strings.TrimRight(text[:at], " \t\n")
		if !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "::") || strings.HasSuffix(before, "..") {
			return at
		}
		at = len(strings.TrimRight(before[:len(before)-1], " \t\n?!:"))
		for depth := 0; at > 0 && (depth > 0 || lang.IsWordByte(text[at-1]) || strings.ContainsAny(text[at-1:at], ")]")); at-- {
			depth += strings.Count(")]", text[at-1:at]) - strings.Count("([", text[at-1:at])
		}
	}
}

// targetsOf returns what one of an entity's references resolves to.
func targetsOf(linker lang.Linker, e *code.Entity, ref code.Ref) []code.Link {
	alone := *e
	alone.Refs = []code.Ref{ref}
	return linker.Uses(&alone)
}

// means reports whether a link leads to the function, which for a constructor a call of its class does.
// It goes by place, since the link may come from another reading of the function's file.
func means(link code.Link, function *code.Entity) bool {
	isAt := func(e *code.Entity) bool {
		return link.To.File.Path == e.File.Path && link.To.LocalName() == e.LocalName()
	}
	return isAt(function) || function.Is(code.Constructor) && link.Relation == code.Calls && isAt(function.Enclosing())
}

// refsTo returns the user's references that resolve to the function.
func refsTo(linker lang.Linker, user, function *code.Entity) []code.Ref {
	return slices.DeleteFunc(slices.Clone(user.Refs), func(ref code.Ref) bool {
		return !slices.ContainsFunc(targetsOf(linker, user, ref), func(link code.Link) bool { return means(link, function) })
	})
}

// spellsUse reports whether the user means the function where it has the spelling, as it may in "mail.send()"
// and not in "socket.send()". The file is resolved again, with the other mentions under a name that nothing has.
func (r *Revision) spellsUse(user, function *code.Entity, mentions []mention, spelling string) bool {
	path, language := user.File.Path, r.View.Language(user.File.Path)
	text, isAlone := []byte(r.read(path).Text), true
	for _, m := range mentions {
		if m.spelling != spelling {
			copy(text[m.Start:m.End], strings.Repeat("Q", m.End-m.Start))
			isAlone = false
		}
	}
	if isAlone {
		return true
	}
	file, err := lang.Extract(language, path, text)
	if err != nil {
		return true
	}
	workspace := r.View.Workspace(language)
	workspace.File = func(other string) *code.File {
		if other == path {
			return file
		}
		return r.View.File(other)
	}
	linker, twin, overload := language.Link(workspace), edit.TwinIn(file, user), function
	if function.File.Path == path {
		overload = edit.TwinIn(file, function)
	}
	return twin != nil && overload != nil && len(refsTo(linker, twin, function)) > 0 && linker.Selects(twin, overload)
}
