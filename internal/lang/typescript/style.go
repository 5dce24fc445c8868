package typescript

import (
	"strconv"
	"strings"

	"featlens/internal/code"
)

// style is how a file writes its imports.
type style struct {
	flags      uint8
	javaScript bool
}

// line writes an import.
func (s style) line(imported code.Import) string {
	quoted, end := strconv.Quote(imported.Module), ";"
	if s.flags&importSingle != 0 && !strings.Contains(quoted, "'") {
		quoted = "'" + quoted[1:len(quoted)-1] + "'"
	}
	if s.flags&importBare != 0 {
		end = ""
	}
	isType := imported.Flags&importTypeOnly != 0
	requires := s.javaScript && s.flags&importRequire != 0 && !isType
	clause := "{ " + specifierText(imported, requires) + " }"
	switch {
	case imported.Name == "" && !requires:
		clause = "* as " + imported.Local
	case !isNamed(imported):
		clause = imported.Local
	}
	switch {
	case isType && s.javaScript:
		return "/** @import " + clause + " from " + quoted + " */"
	case isType:
		return "import type " + clause + " from " + quoted + end
	case !requires:
		return "import " + clause + " from " + quoted + end
	case imported.Name == "default" && isRelative(imported.Module):
		end = ".default" + end
	}
	return "const " + clause + " = require(" + quoted + ")" + end
}

// isNamed reports whether the import is written between braces.
func isNamed(imported code.Import) bool {
	return imported.Name != "" && imported.Name != "default" && imported.Name != wholeExport
}

func specifierText(imported code.Import, requires bool) string {
	if !isIdentifier(imported.Name) {
		imported.Name = strconv.Quote(imported.Name)
	}
	switch {
	case imported.Name == imported.Local:
		return imported.Name
	case requires:
		return imported.Name + ": " + imported.Local
	}
	return imported.Name + " as " + imported.Local
}
