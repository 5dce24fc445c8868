package lang

import (
	"bytes"
	"cmp"
	"path"
	"strings"
)

// ScriptExtension returns the extension that a file would have by its first line, such as
// ".py" for "#!/usr/bin/env -S uv run", or "" if no language runs it.
func (s Set) ScriptExtension(start []byte) (extension string) {
	for _, language := range s {
		extension = cmp.Or(extension, ScriptExtension(start, language.Interpreters))
	}
	return extension
}

// ScriptExtension is Set.ScriptExtension for one language's interpreters. The last one
// named runs the file, as in "env -S node --import tsx".
func ScriptExtension(start []byte, interpreters map[string]string) (extension string) {
	for _, command := range shebangCommands(start) {
		extension = cmp.Or(interpreters[command], extension)
	}
	return extension
}

// shebangCommands returns the commands that a shebang line may name, without folders and versions.
// There can be several, since one may start the next, as in "env -S poetry run python3.12".
func shebangCommands(start []byte) (commands []string) {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(start, []byte("\uFEFF")), []byte("\n"))
	line, isScript := bytes.CutPrefix(line, []byte("#!"))
	if !isScript {
		return nil
	}
	for word := range strings.FieldsSeq(string(line)) {
		word = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(word, "--split-string="), "-S"), `"'`)
		if word == "" || word[0] == '-' || strings.Contains(word, "=") {
			continue
		}
		command, _, _ := strings.Cut(path.Base(word), "@")
		command = strings.TrimRight(command, "0123456789.")
		// What follows a shell is the shell's business: "#!/bin/sh # not python".
		if commands = append(commands, command); strings.HasSuffix(command, "sh") {
			break
		}
	}
	return commands
}

// IsScript reports whether a source file is one by its shebang line alone. Nothing can import such a file.
func IsScript(filePath string) bool { return path.Ext(filePath) == "" }
