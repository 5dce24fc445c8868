package golang

import (
	"bytes"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"featlens/internal/code"
)

// settleImports removes the imports whose last use went with the old body, and
// adds those of the reply's that the new text uses.
func (s *splice) settleImports(text []byte) ([]byte, error) {
	after, err := extract(s.File.Path, text)
	if err != nil {
		return nil, fmt.Errorf("the code is %w", err)
	}
	var offered []code.Import
	for _, spec := range s.reply.importSpecs() {
		offered = append(offered, importOf(spec))
	}
	hadStrays, hasStrays := s.hasStrayQualifier(s.before, nil), s.hasStrayQualifier(after, offered)
	var kept []code.Import
	for _, imp := range after.File.Imports {
		wasUsed, isUsed := s.uses(s.before, imp), s.uses(after, imp)
		if !wasUsed && !isUsed && mayHaveAnyName(imp) {
			wasUsed, isUsed = hadStrays, hasStrays
		}
		if wasUsed && !isUsed && imp.Module != "C" {
			text = withoutImport(text, imp)
		} else {
			kept = append(kept, imp)
		}
	}
	for _, imp := range offered {
		// A name that the file binds already keeps its meaning.
		taken := imp.Local != "_" && imp.Local != "." && slices.ContainsFunc(kept, func(k code.Import) bool { return k.Local == imp.Local })
		if !taken && (imp.Local == "_" || s.uses(after, imp) || hasStrays && mayHaveAnyName(imp)) {
			text = withImport(text, imp)
		}
	}
	return text, nil
}

func (s *splice) uses(x *extractor, imp code.Import) bool {
	if imp.Local != "." {
		return x.mayUse(imp)
	}
	for name := range x.foreignNames {
		if !s.elsewhere[name] {
			return true
		}
	}
	return false
}

func mayHaveAnyName(imp code.Import) bool {
	return imp.Flags&importNamed == 0 && !isStandard(imp.Module)
}

// hasStrayQualifier reports whether a dot follows a name that nothing explains,
// which is then that of a package named unlike its path.
func (s *splice) hasStrayQualifier(x *extractor, offered []code.Import) bool {
	imports := slices.Concat(x.File.Imports, offered)
	for name := range x.qualifiers {
		binds := func(imp code.Import) bool { return imp.Local == name || otherName(imp) == name }
		if !x.topLevel[name] && !s.elsewhere[name] && !slices.ContainsFunc(imports, binds) && (editor{}).WellKnownImport(name) == "" {
			return true
		}
	}
	return false
}

// AddImports implements lang.Editor.
func (editor) AddImports(_ string, text []byte, lines []string) []byte {
	for _, line := range lines {
		if t, err := parse([]byte(anyPackage + line)); err == nil && len(t.problems) == 0 {
			for _, spec := range t.importSpecs() {
				text = withImport(text, importOf(spec))
			}
		}
	}
	return text
}

func isSameImport(spec *ast.ImportSpec, imp code.Import) bool {
	other := importOf(spec)
	return other.Module == imp.Module && other.Local == imp.Local
}

func inserted(text []byte, offset int, addition string) []byte {
	return slices.Concat(text[:offset], []byte(addition), text[offset:])
}

// withImport puts an import where goimports would: in order, with the standard
// library in a group of its own.
func withImport(text []byte, imp code.Import) []byte {
	t, err := parse(text)
	if err != nil || t.name == nil || slices.ContainsFunc(t.importSpecs(), func(spec *ast.ImportSpec) bool { return isSameImport(spec, imp) }) {
		return text
	}
	at, separator := t.offset(t.name.End()), "\n\n"
	for _, decl := range t.importDecls() {
		start, end := t.offset(decl.Pos()), t.offset(decl.End())
		switch {
		case t.brokenEnd[decl] != 0:
			continue
		case len(decl.Specs) == 0 || importOf(decl.Specs[0].(*ast.ImportSpec)).Module == "C":
			// The comment above this one is C source, and must stay with it.
		case t.hasLineForEachSpec(decl):
			return t.intoGroup(text, decl, imp)
		case !decl.Lparen.IsValid() && len(t.importDecls()) == 1:
			end = t.afterComment(end)
			group := "import (\n" + t.indentation() + string(text[t.offset(decl.Specs[0].Pos()):end]) + "\n)"
			return withImport(slices.Concat(text[:start], []byte(group), text[end:]), imp)
		default:
			separator = "\n"
		}
		at = end
	}
	return inserted(text, t.afterComment(at), separator+"import "+specText(imp))
}

func (t *tree) hasLineForEachSpec(decl *ast.GenDecl) bool {
	if !decl.Lparen.IsValid() {
		return false
	}
	previous := t.line(decl.Lparen)
	for _, spec := range decl.Specs {
		if t.line(spec.Pos()) == previous {
			return false
		}
		previous = t.line(spec.End())
	}
	return t.line(decl.Rparen) > previous
}

func (t *tree) intoGroup(text []byte, decl *ast.GenDecl, imp code.Import) []byte {
	var run []*ast.ImportSpec
	for _, candidate := range t.runsOf(decl) {
		if affinity(candidate, imp) > affinity(run, imp) {
			run = candidate
		}
	}
	first := t.offset(decl.Specs[0].Pos())
	line := string(text[t.lineStart(first):first])
	line = line[:len(line)-len(strings.TrimLeft(line, " \t"))] + specText(imp)
	switch {
	case run == nil && isStandard(imp.Module):
		return inserted(text, t.afterComment(t.offset(decl.Lparen)+1), "\n"+line+"\n")
	case run == nil:
		return inserted(text, t.lineStart(t.offset(decl.Rparen)), "\n"+line+"\n")
	}
	for _, spec := range run {
		if importOf(spec).Module > imp.Module {
			return inserted(text, t.lineStart(t.offset(startOf(spec, spec.Doc))), line+"\n")
		}
	}
	return inserted(text, t.afterComment(t.offset(run[len(run)-1].End())), "\n"+line)
}

// runsOf splits a declaration's imports at its blank lines.
func (t *tree) runsOf(decl *ast.GenDecl) [][]*ast.ImportSpec {
	var runs [][]*ast.ImportSpec
	for i, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		if i == 0 || t.line(startOf(spec, spec.Doc)) > t.line(decl.Specs[i-1].End())+1 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], spec)
	}
	return runs
}

// affinity is zero for a run that the import doesn't belong in, and grows with
// the path elements that it shares with a member.
func affinity(run []*ast.ImportSpec, imp code.Import) int {
	best, elements := 0, strings.Split(imp.Module, "/")
	for _, spec := range run {
		other := importOf(spec).Module
		if isStandard(other) != isStandard(imp.Module) {
			continue
		}
		shared := 0
		for element := range strings.SplitSeq(other, "/") {
			if shared == len(elements) || element != elements[shared] {
				break
			}
			shared++
		}
		best = max(best, 1+shared)
	}
	return best
}

func withoutImport(text []byte, imp code.Import) []byte {
	t, err := parse(text)
	if err != nil {
		return text
	}
	for _, decl := range t.importDecls() {
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ImportSpec)
			if found := importOf(spec); found.Module != imp.Module || found.Local != imp.Local {
				continue
			}
			if len(decl.Specs) == 1 {
				start, end := t.span(decl)
				return t.without(text, start, end)
			}
			return t.without(text, t.offset(startOf(spec, spec.Doc)), t.offset(spec.End()))
		}
	}
	return text
}

// without removes a piece of the text, with its lines if it has them to itself,
// and with a blank line that would be left over.
func (t *tree) without(text []byte, start, end int) []byte {
	end = t.afterComment(end)
	head, tail := text[:start], bytes.TrimPrefix(text[end:], []byte(";"))
	if len(bytes.TrimSpace(text[t.lineStart(start):start])) > 0 || !bytes.HasPrefix(tail, []byte("\n")) {
		return slices.Concat(head, tail)
	}
	head, tail = text[:t.lineStart(start)], tail[1:]
	blankAbove := bytes.HasSuffix(head, []byte("\n\n"))
	if bytes.HasPrefix(tail, []byte("\n")) && (blankAbove || bytes.HasSuffix(head, []byte("(\n"))) {
		tail = tail[1:]
	} else if blankAbove && bytes.HasPrefix(tail, []byte(")")) {
		head = head[:len(head)-1]
	}
	return slices.Concat(head, tail)
}
