package python

import (
	"regexp"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
)

var codeLayout = lang.Layout{
	Placeholder: "pass", Raise: "raise NotImplementedError", Indent: "    ", Gap: "\n\n\n",
	Definitions: []lang.Frame{{}},
	Statements:  lang.Frame{Before: "async def " + lang.FrameName + "():"},
	IsAccessor: func(header string) bool {
		return regexp.MustCompile(`(?m)^\s*@(\w+\.)?(property|setter|getter|deleter|overload)\b`).MatchString(header)
	},
	IsMethod: func(function *code.Entity, header string) bool {
		takesSelf := len(function.Params) > 0 && (function.Params[0].Name == "self" || function.Params[0].Name == "cls")
		return takesSelf || strings.Contains(header, "@staticmethod")
	},
}

var importSyntax = lang.ImportSyntax{
	Line: importLine, Group: importGroup, Library: topPackage, WellKnown: wellKnownImport, InFunctions: true, Lists: true,
	IsStandard: func(module string) bool { return isStandardModule(topPackage(module)) },
}

func importLine(_ *code.File, _ string, imported code.Import) string {
	line, bound := "import "+imported.Module, imported.Module
	if imported.Name != "" {
		line, bound = "from "+imported.Module+" import "+imported.Name, imported.Name
	}
	if imported.Local != bound && imported.Local != "" && imported.Flags&importDotted == 0 {
		line += " as " + imported.Local
	}
	return line
}

// importGroup orders imports as PEP 8 does.
func importGroup(imported code.Import) int {
	switch {
	case imported.Module == "__future__":
		return 0
	case isStandardModule(topPackage(imported.Module)):
		return 1
	}
	return 2
}

func topPackage(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}
