package typescript

import (
	"cmp"
	"path"
	"strings"
)

// options are the compiler's settings that steer resolution. Folders are
// relative to the repository's root.
type options struct {
	baseURL, pathsFolder string
	paths                map[string][]string
	// needsExtensions is set when Node's own rules for modules apply.
	needsExtensions bool
}

func (o *options) pathsRoot() string { return cmp.Or(o.baseURL, o.pathsFolder) }

func (l *linker) optionsFor(folder string) *options {
	return l.options.Get(folder, func() *options {
		o := &options{}
		if !l.readOptions(path.Join(folder, "tsconfig.json"), folder, o, map[string]bool{}) &&
			!l.readOptions(path.Join(folder, "jsconfig.json"), folder, o, map[string]bool{}) && folder != path.Dir(folder) {
			return l.optionsFor(path.Dir(folder))
		}
		return o
	})
}

// readOptions lays a configuration, and first those that it extends, over o.
func (l *linker) readOptions(name, projectFolder string, o *options, seen map[string]bool) bool {
	var config struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
			Module  string
		}
	}
	if seen[name] || !l.readJSON(name, &config) {
		return false
	}
	seen[name] = true
	folder := path.Dir(name)
	for _, base := range targets(config.Extends) {
		location := path.Join(folder, base)
		if !isRelative(base) {
			m, subpath := l.packageNamed(folder, base)
			if m == nil {
				continue
			}
			location = path.Join(m.folder, subpath)
		}
		_ = l.readOptions(location, projectFolder, o, seen) || l.readOptions(location+".json", projectFolder, o, seen) ||
			l.readOptions(path.Join(location, "tsconfig.json"), projectFolder, o, seen)
	}
	expand := func(value string) string {
		return strings.Replace(value, "${configDir}", relativePath(folder, projectFolder), 1)
	}
	own := config.CompilerOptions
	if own.BaseURL != nil {
		o.baseURL = path.Join(folder, expand(*own.BaseURL))
	}
	if own.Paths != nil {
		o.paths, o.pathsFolder = own.Paths, folder
		for _, list := range own.Paths {
			for i := range list {
				list[i] = expand(list[i])
			}
		}
	}
	if own.Module != "" {
		o.needsExtensions = strings.HasPrefix(strings.ToLower(own.Module), "node")
	}
	// A configuration may only list those beside it, which hold the settings.
	for _, reference := range config.References {
		if beside := path.Join(folder, reference.Path); o.paths == nil && path.Dir(beside) == folder {
			l.readOptions(beside, projectFolder, o, seen)
		}
	}
	return true
}

// relativePath returns a path from the folder, starting with a dot.
func relativePath(folder, to string) string {
	if folder == "." {
		return "./" + to
	}
	shared := sharedFolders(folder, to)
	up := strings.Repeat("../", strings.Count(folder, "/")+1-shared)
	if up == "" {
		up = "./"
	}
	return up + strings.Join(strings.Split(to, "/")[shared:], "/")
}
