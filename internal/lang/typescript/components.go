package typescript

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"featlens/internal/code"
	"featlens/internal/lang"
)

// A Vue or Svelte file is read as two texts of its own length, so that offsets and lines stay true:
// one has only its scripts, and the other only the expressions of its markup.

func isComponent(filePath string) bool {
	return strings.HasSuffix(filePath, ".vue") || strings.HasSuffix(filePath, ".svelte")
}

// component is the layout of such a file.
type component struct {
	// scripts starts with the main one, which is Vue's setup script or Svelte's instance script.
	scripts []code.Span
	// markup is what lies between the scripts and the styles.
	markup []code.Span
	// extension is that of a file in the scripts' language.
	extension string
	hasSetup  bool
}

func readComponent(text []byte) *component {
	c := &component{extension: ".js"}
	tokens, at, from, depth := html.NewTokenizer(bytes.NewReader(text)), 0, 0, 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := at
		at += len(tokens.Raw())
		switch tag := tokens.Token(); {
		case kind == html.TextToken || kind == html.CommentToken:
		// A script in these is the page's, and not the component's.
		case tag.Data == "template" || tag.Data == "svelte:head":
			depth = max(depth+map[html.TokenType]int{html.StartTagToken: 1, html.EndTagToken: -1}[kind], 0)
		case kind != html.StartTagToken || tag.Data != "script" && tag.Data != "style":
			tokens.NextIsNotRawText() // HTML would read on to the end tag of a <Textarea /> or a <Title />.
		case depth == 0:
			// In a script HTML gives "<!--" a meaning that these frameworks don't.
			content := code.Span{Start: at, End: len(text)}
			if length := bytes.Index(text[at:], []byte("</"+tag.Data)); length >= 0 {
				content.End = at + length
			}
			if c.markup = append(c.markup, code.Span{Start: from, End: start}); tag.Data == "script" {
				c.addScript(content, tag.Attr)
			}
			at = content.End + bytes.IndexByte(text[content.End:], '>') + 1
			tokens, from = html.NewTokenizer(bytes.NewReader(text[at:])), at
		}
	}
	c.markup = append(c.markup, code.Span{Start: from, End: len(text)})
	return c
}

func (c *component) addScript(content code.Span, attributes []html.Attribute) {
	position := min(len(c.scripts), 1)
	for _, attribute := range attributes {
		switch {
		case attribute.Key == "src", attribute.Key == "type" && strings.Contains(attribute.Val, "json"):
			return
		case attribute.Key == "lang" && strings.HasPrefix(attribute.Val, "t"):
			c.extension = max(c.extension, map[bool]string{false: ".ts", true: ".tsx"}[attribute.Val == "tsx"])
		}
	}
	has := func(keys ...string) bool {
		return slices.ContainsFunc(attributes, func(attribute html.Attribute) bool { return slices.Contains(keys, attribute.Key) })
	}
	if !has("context", "module") && (has("setup") || !c.hasSetup) {
		position = 0
	}
	c.scripts, c.hasSetup = slices.Insert(c.scripts, position, content), c.hasSetup || has("setup")
}

// only returns the text with nothing in it but the spans and the line ends.
func only(text []byte, spans []code.Span) []byte {
	kept := bytes.Clone(text)
	lang.Erase(kept)
	for _, span := range spans {
		copy(kept[span.Start:], text[span.Start:span.End])
	}
	return kept
}

// componentName is the name by which a file's component is usually imported: UserCard for user-card.vue.
func componentName(filePath string) string {
	name := identifierFor(strings.TrimSuffix(filePath, path.Ext(filePath)) + ".ts")
	return pascalCase(strings.TrimPrefix(name, "$"))
}

func pascalCase(tag string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(tag, "-") {
		if word != "" && word[0] < 0x80 {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name.WriteString(word)
	}
	return name.String()
}

// declareComponent declares the file's default export: the value that its script exports, or else its markup.
func (x *extractor) declareComponent(value, statement node) {
	name := componentName(x.File.Path)
	if x.declared[scopedName{0, name}] != nil || slices.ContainsFunc(x.File.Imports, func(i code.Import) bool { return i.Local == name }) {
		name += "Component"
	}
	if statement.Exists() {
		x.self = x.declareAs(x.File.Module(), name, statement.Line(), statement, valueKind(value, false), flagUnscoped|flagComponent)
		x.defineValue(x.self, node{}, value, 0)
	} else {
		x.self = x.Add(code.Entity{Name: name, Kind: code.Variable, Flags: code.Constant | code.Markup | flagUnscoped | flagComponent})
		x.self.Signature = "declare const " + name + ": Component" + x.properties()
		if x.javaScript {
			x.self.Signature = "let " + name + x.properties()
		}
	}
	if !slices.ContainsFunc(x.File.Imports, func(i code.Import) bool { return i.Flags&importExport != 0 && i.Local == "default" }) {
		// The script can't name its component, or Error.vue would hide Error, so the export needs a forwarder.
		x.addImport(node{}, statement, name, "default", importExport)
		x.forward("default", x.self, flagExported|flagUnscoped)
	}
}

// properties quotes what declares a component's properties, which is what its users need to know.
func (x *extractor) properties() string {
	for n := range x.root.Descendants() {
		isVue := n.Kind() == "call_expression" && n.Field("function").Text() == "defineProps"
		if isVue || n.Kind() == "variable_declarator" && n.Field("value").Text() == "$props()" {
			return " /* " + strings.ReplaceAll(x.signature(n, n.End()), "*/", "* /") + " */"
		}
	}
	return ""
}

// finishComponent gives the component what its markup uses.
func (x *extractor) finishComponent(text []byte) {
	x.isModule = true
	if x.self == nil {
		// The longest stretch of markup stands for all of it, since an entity is in one piece.
		whole := slices.MaxFunc(x.component.markup, func(a, b code.Span) int { return cmp.Compare(a.End-a.Start, b.End-b.Start) })
		whole.End = whole.Start + len(bytes.TrimRight(text[whole.Start:whole.End], " \t\n"))
		whole.Start = min(skipSpace(text, whole.Start), whole.End)
		lineAt := func(offset int) int32 {
			return min(int32(bytes.Count(text[:offset], []byte("\n")))+1, x.File.Module().End)
		}
		x.declareComponent(node{}, node{})
		for _, e := range x.File.Entities[x.self.Index:] {
			e.Start, e.Line, e.End = lineAt(whole.Start), lineAt(whole.Start), lineAt(whole.Start)
		}
		x.self.Whole, x.self.End = whole, lineAt(whole.End)
	}
	x.readMarkup(text)
}
