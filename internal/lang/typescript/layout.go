package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

var codeLayout = lang.Layout{
	Indent: "  ", Gap: "\n\n", Adapt: adapted, Raise: `throw new Error("not implemented");`,
	ExportKeywords: []string{"export", "default"},
	IsAccessor:     func(header string) bool { return regexp.MustCompile(`\b[gs]et\s+[\w$#]`).MatchString(header) },
	Definitions: []lang.Frame{
		{},
		{Before: "class " + lang.FrameName + " {\n", After: "\n}"},
		{Before: "const " + lang.FrameName + " = {\n", After: "\n}"},
	},
	Statements: lang.Frame{Before: "async function* " + lang.FrameName + "() "},
}

var importSyntax = lang.ImportSyntax{
	Line: importLine, Library: packageName, IsStandard: isNodeModule, WellKnown: wellKnownImport, TypeOnly: importTypeOnly,
	PassedOn: importExport, Lists: true,
}

// adapted turns a function that a model wrote for a class into a method or a field.
func adapted(definition string, inClass bool) string {
	if !inClass {
		return definition
	}
	indent := lang.Indentation(definition)
	keywords := regexp.MustCompile(`(?m)^` + indent + `(?:export )?(?:(async )?function\b *(\*?) *|(?:const|let) )`)
	return keywords.ReplaceAllString(definition, indent+"$1$2")
}

// importLine follows the file's first import, or else the style that came with the import.
func importLine(file *code.File, text string, imported code.Import) string {
	s := style{javaScript: isUntyped(file), flags: imported.Flags}
	if path.Ext(file.Path) == ".cjs" || strings.Contains(text, "module.exports") {
		s.flags |= importRequire
	}
	if i := slices.IndexFunc(file.Imports, func(own code.Import) bool { return own.Flags&importComment == 0 && own.Module != "" }); i >= 0 {
		s.flags = file.Imports[i].Flags
	}
	return s.line(imported)
}

// packageName returns "" for a relative specifier.
func packageName(specifier string) string {
	parts := strings.Split(specifier, "/")
	if isRelative(specifier) {
		return ""
	} else if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

func isNodeModule(specifier string) bool {
	const modules = `assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https module net os path
		perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`
	return strings.HasPrefix(specifier, "node:") || slices.Contains(strings.Fields(modules), packageName(specifier))
}

// wellKnownImport knows Node's modules, and those of
// their exports whose names are unmistakable.
func wellKnownImport(name, code string) string {
	module := ""
	switch name {
	case "crypto": // The global of that name is the web's, which lacks most of Node's.
		if regexp.MustCompile(`\bcrypto\.(create|randomBytes|randomInt|scrypt|pbkdf2|timingSafeEqual)`).MatchString(code) {
			return `import * as crypto from "node:crypto";`
		}
		return ""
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
