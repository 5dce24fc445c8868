package typescript

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/syntax"
)

// A respelling rewrites valid code that the grammar gets wrong as code of the same length that it reads.
// Only the parser sees the result: nodes keep the original text. So a keyword can be disguised as any
// identifier, and a match within a string or a comment does no harm.
type respelling struct {
	// pattern starts with a literal, which makes the search fast. Its first group is replaced.
	pattern *regexp.Regexp
	// with is padded with spaces.
	with string
	// where judges the text before the match and the text from its start, if it is set.
	where func(before, rest []byte) bool
}

// misread holds the forms that the grammar may take for something else without finding an error.
var misread = sync.OnceValue(func() []respelling {
	const declared = ` +[\w$]+ *(?:=[^=]|:|\bof\b)`
	return []respelling{
		{regexp.MustCompile(`(await using)` + declared), "const", nil},
		{regexp.MustCompile(`(using)` + declared), "const", nil},
	}
})

var exportWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bexport\b`) })

// variances holds the annotations in <in A, out B>. Code that has them has many, and would otherwise be parsed twice.
var variances = sync.OnceValue(func() (all []respelling) {
	for _, variance := range []string{"in", "out"} {
		all = append(all, respelling{regexp.MustCompile(`(` + variance + `) (?:out )?[\w$]+\s*(?:[,>=]|extends)`), "", follows("<", ",")})
	}
	return all
})

// rejected holds the forms that are looked for only in a file with errors.
var rejected = sync.OnceValue(func() (all []respelling) {
	add := func(pattern, with string, where func(before, rest []byte) bool) {
		all = append(all, respelling{regexp.MustCompile(pattern), with, where})
	}
	// Words that are keywords only in some places, as in `abstract.trim()` and `let as = []`.
	for _, word := range []string{"abstract", "accessor", "interface", "using"} {
		add(`(`+word[:1]+`)`+word[1:]+`(?:\[|\s*[-+.,:;=?!&|/<>()\]}]| *\n| (?:in|of|instanceof|as) )`, "_", nil)
	}
	for _, word := range []string{"await", "infer", "keyof", "unique"} {
		add(`(`+word[:1]+`)`+word[1:]+` *(?:\.\D|[=,;)])`, "_", nil)
	}
	add(`(a)s *[=:;,]`, "_", follows("let", "type"))
	add(`(s)atisfies *[=:;,]`, "_", follows("let", "type"))
	add(`(n)ew\?`, "_", nil)
	// After a line with no semicolon, a member such as `in_stock` is taken for the operator.
	add(`(i)n(?:stanceof)?(?:[_$\d]|\??:)`, "_", nil)
	// The labels of a tuple, as in `[symbol: string]`.
	for _, word := range strings.Fields("any boolean never number object string symbol unknown") {
		add(`(`+word[:1]+`)`+word[1:]+`\??:`, "_", follows("[", ",", "..."))
	}
	// The grammar knows only some orders of modifiers.
	for _, word := range []string{"accessor", "declare", "override"} {
		add(`(`+word+`) +[\w$#]`, "", follows("static", "abstract", "override", "async"))
	}
	add(`(static) (?:readonly )?\[\w+:`, "", nil)
	add(`(global) *\{`, "", func(before, rest []byte) bool {
		return !follows("declare", "namespace", "module", "class")(before, rest)
	})
	all = append(all, variances()...)

	add(`export (type) \*`, "", nil)
	add(`export (import(?: type)?) [\w$]+ *= *require\(`, "const", nil)
	add(`from *['"][^'"\n]*['"]( *(?:with|assert) *\{[^{}]*\})`, "", func(before, _ []byte) bool {
		return exportWord().Match(before[bytes.LastIndexAny(before, `;'"`)+1:])
	})
	add(`(export default function ?[<(][^{\n]*\): [^{\n]*[\w>\];])\n\s*(?:[^{\s]|$)`, "", nil)
	add(`import (defer) \*`, "", nil)
	add(`import (source) [\w$]+ from`, "", nil)
	add(`import(\.defer|\.source)\(`, "", nil)
	// A module in a type becomes one identifier, which moduleInType reads.
	const module = `import\(\s*['"][^'"\n]*['"]\s*(?:,[^()]*)?\)`
	add(`(typeof\s+`+module+`)`, "typeof_", nil)
	add(`(`+module+`)[.\[>]`, "import_", func(_, rest []byte) bool {
		_, next, _ := bytes.Cut(rest, []byte(")"))
		return !hasAnyPrefix(next, ".then", ".catch", ".finally")
	})

	add(`>(\?\.)\(`, "", nil)
	// `a?.5:1` is a condition, and a tagged template may hold any escape.
	add(`\?(\.)\d`, "", nil)
	add(`\\(u)(?:\{[[:xdigit:]]*[^[:xdigit:]}]|[[:xdigit:]]{0,3}[^[:xdigit:]{])`, "n", nil)
	add(`\\(x)[[:xdigit:]]?[^[:xdigit:]]`, "n", nil)
	return all
})

func (r respelling) apply(text []byte) {
	for _, match := range r.pattern.FindAllSubmatchIndex(text, -1) {
		before, rest := text[:match[0]], text[match[0]:]
		isInWord := len(before) > 0 && lang.IsWordByte(rest[0]) && lang.IsWordByte(before[len(before)-1])
		if !isInWord && (r.where == nil || r.where(before, rest)) {
			lang.Erase(text[match[2]:match[3]])
			copy(text[match[2]:match[3]], r.with)
		}
	}
}

func follows(tokens ...string) func(before, _ []byte) bool {
	return func(before, _ []byte) bool {
		before = bytes.TrimRight(before, " \t\n")
		return slices.ContainsFunc(tokens, func(token string) bool { return bytes.HasSuffix(before, []byte(token)) })
	}
}

func hasAnyPrefix(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}

// respellMisread is for every file.
func respellMisread(original []byte, isTyped bool) []byte {
	text := bytes.Clone(original)
	for _, r := range misread() {
		r.apply(text)
	}
	hasVariance := false
	for i := 0; isTyped && i < len(text); {
		next := bytes.IndexByte(text[i+1:], '<')
		if next < 0 {
			break
		}
		i += 1 + next
		hasVariance = hasVariance || hasAnyPrefix(text[skipSpace(text, i+1):], "in ", "out ")
		switch {
		// Only a line end parts a generic call signature from the member before it.
		case followsMember(text, i) && bytes.HasPrefix(afterAngles(text[i:]), []byte("(")):
			text[i-1] = ';'
		case lang.IsWordByte(text[i-1]) || text[i-1] == ')':
			blankTagArguments(text[i:])
		}
	}
	if hasVariance {
		for _, r := range variances() {
			r.apply(text)
		}
	}
	return text
}

// respellRejected is for a file with errors. It returns a copy.
func respellRejected(grammar *syntax.Grammar, original []byte, hasJSX bool) []byte {
	text := bytes.Clone(original)
	for _, r := range rejected() {
		r.apply(text)
	}
	for i, c := range text {
		switch {
		// A generator method after a field with no semicolon is taken for a product.
		case c == '*' && i+1 < len(text) && (lang.IsWordByte(text[i+1]) || text[i+1] == '[' || text[i+1] == '#') && followsMember(text, i):
			text[i-1] = ';'
		// A template literal type can't hold an escaped backquote.
		case c == '`' && (i-len(bytes.TrimRight(text[:i], `\`)))%2 == 1:
			copy(text[i-1:], "  ")
		}
	}
	if hasJSX && bytes.Contains(text, []byte("&")) {
		hideAmpersands(grammar, text)
	}
	return text
}

// hideAmpersands replaces each & in JSX text and attributes, where the grammar accepts only entities such as &amp;.
// To find those places it parses the text with | for &, which is valid wherever & is.
func hideAmpersands(grammar *syntax.Grammar, text []byte) {
	root, err := grammar.Parse(bytes.ReplaceAll(text, []byte("&"), []byte("|")))
	if err != nil {
		return
	}
	for _, span := range root.Spans("jsx_text", "string") {
		copy(text[span.Start:], bytes.ReplaceAll(text[span.Start:span.End], []byte("&"), []byte("|")))
	}
}

// blankTagArguments removes the type arguments that start the text, if they are those of a tagged template. The grammar
// has no such form, and reads (a) => sql<T>`${a}` as an operation on the function. Markup, as in `a<b id="${c}">`, is kept.
func blankTagArguments(text []byte) {
	rest := afterAngles(text)
	if arguments := text[:len(text)-len(rest)]; bytes.HasPrefix(rest, []byte("`")) && !containsAny(string(arguments), "`", "${", "</") {
		lang.Erase(arguments)
	}
}

// tagArguments applies a tag to the type arguments that blankTagArguments hid, which stand between it and its template.
func (x *extractor) tagArguments(callee code.ExprID, tag, template node) code.ExprID {
	text, args := x.text[tag.End():template.Start()], []code.ExprID{callee}
	if reader := (&typeReader{x: x, doc: comment{text: text, line: tag.EndLine()}, text: text}); reader.take("<") {
		reader.list(">", func() { args = append(args, reader.union()) })
	}
	if callee == 0 || len(args) == 1 {
		return callee
	}
	return x.Expr(opApply, "", 0, args...)
}

// moduleInType returns the module for an identifier that stands for import("a") or typeof import("a"), and otherwise zero.
func (x *extractor) moduleInType(n node) code.ExprID {
	if name := n.Text(); name != "import(" && strings.TrimSpace(name) != "typeof" {
		return 0
	}
	reader := &typeReader{text: x.text[n.Start():]}
	if reader.take("typeof"); !reader.take("import") || !reader.take("(") {
		return 0
	}
	return x.Expr(opModule, reader.quoted(), 0)
}

// afterAngles returns what follows the angle brackets that start the text.
func afterAngles[T string | []byte](text T) (rest T) {
	const longest = 4000
	depth := 0
	for i := range min(len(text), longest) {
		if c := text[i]; c == '<' {
			depth++
		} else if c == '>' && text[i-1] != '=' {
			if depth--; depth == 0 {
				return text[i+1:]
			}
		}
	}
	return rest
}

// followsMember reports whether the offset starts an indented line, and the
// code before it ends as a type does.
func followsMember(text []byte, at int) bool {
	before := bytes.TrimRight(text[:at], " \t")
	if len(before) == at || !bytes.HasSuffix(before, []byte("\n")) {
		return false
	}
	for range maxAlternatives {
		before = bytes.TrimRight(before, " \t\n")
		lineStart := bytes.LastIndexByte(before, '\n') + 1
		if bytes.HasSuffix(before, []byte("*/")) {
			before = before[:max(bytes.LastIndex(before, []byte("/*")), 0)]
		} else if bytes.HasPrefix(before[skipSpace(before, lineStart):], []byte("//")) {
			before = before[:lineStart]
		} else {
			break
		}
	}
	if len(before) == 0 || bytes.HasSuffix(before, []byte("=>")) ||
		bytes.HasSuffix(before, []byte(" extends")) || bytes.HasSuffix(before, []byte(" as")) {
		return false
	}
	last := before[len(before)-1]
	return lang.IsWordByte(last) || strings.IndexByte(">])}\"'", last) >= 0
}
