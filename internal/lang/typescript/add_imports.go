package typescript

import (
	"path"
	"strings"

	"featlens/internal/code"
)

// AddImports implements lang.Editor. A name joins an import of the same module
// where there is one, and a new line follows the style of the file's.
func (editor) AddImports(filePath string, text []byte, lines []string) []byte {
	for _, line := range lines {
		wanted, err := extract(filePath, []byte(line))
		if err != nil {
			continue
		}
		// What has no names or has attributes can only be copied.
		isVerbatim := len(wanted.File.Imports) == 0 || has(wanted.root.First(), "import_attribute")
		for i := range max(len(wanted.File.Imports), 1) {
			x, err := extract(filePath, text)
			if err != nil {
				return text
			}
			var edits []edit
			if !isVerbatim {
				edits = x.importEdits(wanted.File.Imports[i])
			} else if !strings.Contains(x.text, strings.TrimRight(line, "; ")) {
				edits = []edit{x.newImport(line)}
			}
			text = applyEdits(string(text), edits)
		}
	}
	return text
}

func (x *extractor) importOf(local string) *code.Import {
	for i, imported := range x.File.Imports {
		if imported.Local == local && imported.Flags&importExport == 0 {
			return &x.File.Imports[i]
		}
	}
	return nil
}

func (x *extractor) importEdits(wanted code.Import) []edit {
	isType := wanted.Flags&importTypeOnly != 0
	switch existing := x.importOf(wanted.Local); {
	case existing == nil:
		if x.File.Module().Child(wanted.Local) != nil && !x.File.Module().Child(wanted.Local).Is(flagUnscoped) {
			return nil
		}
	case isType || existing.Flags&importTypeOnly == 0:
		return nil
	case existing.Flags&importComment == 0:
		return x.importAsValue(wanted.Local)
	}
	for statement := range x.root.Children() {
		source, list := statement.Field("source"), statement.OfKind("import_clause").OfKind("named_imports")
		if isRequire(statement) && statement.First().Field("name").Kind() == "object_pattern" {
			source, list = specifierOf(statement.First().Field("value")), statement.First().Field("name")
		}
		if last := list.Last(); last.Exists() && last.Kind() != "rest_pattern" && isNamed(wanted) && nameOf(source) == wanted.Module && has(statement, "type") == isType {
			separator := ", "
			if last.Line() != list.Line() {
				separator = ",\n" + indentAt(x.text, last.Start())
			}
			return []edit{{last.End(), last.End(), separator + specifierText(wanted, list.Kind() == "object_pattern")}}
		}
	}
	s := style{javaScript: x.javaScript, flags: wanted.Flags}
	if path.Ext(x.File.Path) == ".cjs" || strings.Contains(x.text, "module.exports") {
		s.flags |= importRequire
	}
	for _, imported := range x.File.Imports {
		if imported.Flags&importComment == 0 && imported.Module != "" {
			s.flags = imported.Flags
			break
		}
	}
	return []edit{x.newImport(s.line(wanted))}
}

// importAsValue makes a name that is imported as a type a value too.
func (x *extractor) importAsValue(local string) (edits []edit) {
	drop := func(keyword node) edit { return edit{keyword.Start(), skipSpace(x.text, keyword.End()), ""} }
	for statement := range x.root.Children() {
		clause, found := statement.OfKind("import_clause"), false
		edits = nil
		for specifier := range clause.OfKind("named_imports").Children() {
			if _, name := renaming(specifier); name != local {
				edits = append(edits, edit{specifier.Start(), specifier.Start(), "type "})
			} else if found = true; has(specifier, "type") {
				return []edit{drop(specifier.OfKind("type"))}
			}
		}
		if has(statement, "type") && (found || clause.First().Text() == local || clause.OfKind("namespace_import").First().Text() == local) {
			return append(edits, drop(statement.OfKind("type")))
		}
	}
	return nil
}

// newImport puts a line after the imports that open the file, or else after its
// directives and its heading comment.
func (x *extractor) newImport(line string) edit {
	at, gap := 0, "\n"
	for statement := range x.root.All() {
		switch {
		case statement.Kind() == "import_statement" || isRequire(statement):
			at, gap = statement.End(), ""
		case statement.Kind() == "comment":
			isHeading := x.blankLineAfter(statement) && x.docAt(skipSpace(x.text, statement.End())).text == "" || strings.HasPrefix(statement.Text(), "///")
			if gap != "" && isHeading {
				at = statement.End()
			}
		case statement.Kind() == "hash_bang_line" || statement.Kind() == "expression_statement" && statement.First().Kind() == "string":
			at = statement.End()
		case at == 0:
			return edit{0, 0, line + "\n\n"}
		default:
			return x.lineAfter(at, gap+line)
		}
	}
	if at == 0 {
		return edit{0, 0, line + "\n"}
	}
	return x.lineAfter(at, gap+line)
}

// lineAfter inserts a line after the offset and any line comment there.
func (x *extractor) lineAfter(at int, line string) edit {
	end := lineEnd(x.text, at)
	if rest := strings.TrimSpace(x.text[at:end]); rest != "" && !strings.HasPrefix(rest, "//") {
		return edit{at, at, "\n" + line + "\n"}
	}
	return edit{end, end, "\n" + line}
}

// WellKnownImport implements lang.Editor with Node's modules, and those of
// their exports whose names are unmistakable.
func (editor) WellKnownImport(name string) string {
	module := ""
	switch name {
	case "assert":
		return `import assert from "node:assert";`
	case "fs", "path", "os", "util", "http", "https", "zlib", "net", "readline", "querystring":
		return `import * as ` + name + ` from "node:` + name + `";`
	case "readFileSync", "writeFileSync", "existsSync", "mkdirSync", "readdirSync", "statSync", "createReadStream", "createWriteStream":
		module = "fs"
	case "basename", "dirname", "extname":
		module = "path"
	case "fileURLToPath", "pathToFileURL":
		module = "url"
	case "createHash", "createHmac", "randomBytes", "randomUUID":
		module = "crypto"
	case "execSync", "execFileSync", "spawnSync":
		module = "child_process"
	case "promisify":
		module = "util"
	case "EventEmitter":
		module = "events"
	default:
		return ""
	}
	return `import { ` + name + ` } from "node:` + module + `";`
}
