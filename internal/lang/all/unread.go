package all

import (
	"path"
	"strings"
)

// unread lists well-known programming languages, each with the extensions that are its own.
const unread = `ada adb ads|astro astro|c c h|c# cs|c++ cc cpp cxx hh hpp hxx|clojure clj cljc cljs|cobol cbl cob|coffeescript coffee|` +
	`crystal cr|cuda cu cuh|cython pyx pxd|dart dart|elixir ex exs|elm elm|erlang erl hrl|f# fs fsx|fortran f90 f95 f03|` +
	`groovy groovy|haskell hs|julia jl|jupyter ipynb|kotlin kt|lisp lisp el|lua lua|nim nim|objective-c m mm|ocaml ml mli|` +
	`pascal pas|perl pl pm|php php|powershell ps1 psm1|r r|ruby rb|scala scala|scheme scm rkt|shell sh bash zsh|` +
	`solidity sol|sql sql|swift swift|visual-basic vb|zig zig`

// Unread returns a function that names the language of a source file that featlens doesn't
// read, by its base name. It returns "" for any other file.
func Unread() func(base string) string {
	names := map[string]string{}
	for entry := range strings.SplitSeq(unread, "|") {
		words := strings.Fields(entry)
		for _, extension := range words[1:] {
			names["."+extension] = words[0]
		}
	}
	return func(base string) string { return names[strings.ToLower(path.Ext(base))] }
}
