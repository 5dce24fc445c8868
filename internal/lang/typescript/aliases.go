package typescript

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// aliasesFor returns the aliases that a framework or a bundler gives the code in a folder.
// Those of the nearest configuration win.
func (l *linker) aliasesFor(folder string) pathMap {
	return l.aliases.Get(folder, func() pathMap {
		var outer pathMap
		if folder != path.Dir(folder) {
			outer = l.aliasesFor(path.Dir(folder))
		}
		m := l.manifestIn(folder)
		if m == nil {
			return outer
		}
		aliases := pathMap{}
		maps.Copy(aliases, outer)
		configs := slices.DeleteFunc(l.In(folder), func(name string) bool { return !isBuildConfig(path.Base(name)) })
		l.addFrameworkAliases(aliases, m)
		// The test runner's configuration sorts after Vite's, and must not override it.
		for _, name := range slices.Backward(configs) {
			if text := l.Settings(name); bytes.Contains(text, []byte("alias")) || bytes.Contains(text, []byte("srcDir")) {
				aliases.read(name, text)
			}
		}
		return aliases
	})
}

func isBuildConfig(base string) bool {
	tool, rest, _ := strings.Cut(base, ".")
	const tools = "astro babel craco electron nuxt quasar rollup rsbuild rspack svelte vite vitest vue"
	return tool == "webpack" || strings.Contains(rest, "config.") && slices.Contains(strings.Fields(tools), tool)
}

// addFrameworkAliases adds the defaults that frameworks document. Their generated tsconfig.json is missing from a fresh checkout.
func (l *linker) addFrameworkAliases(aliases pathMap, m *manifest) {
	in := func(name string) string { return path.Join(m.folder, name) }
	switch {
	case m.dependsOn("@sveltejs/kit") || l.Has(in("svelte.config.js")):
		aliases.add("$lib", in("src/lib"))
	case m.dependsOn("nuxt") || l.Has(in("nuxt.config.ts")) || l.Has(in("nuxt.config.js")):
		// Since version 4 the sources are in app, unless the project has the older layout.
		sources := in("app")
		if len(l.Under(sources)) == 0 || len(l.Under(in("pages"))) > 0 || l.Has(in("app.vue")) {
			sources = m.folder
		}
		aliases.add("~", sources)
		aliases.add("@", sources)
		aliases.add("~~", m.folder)
		aliases.add("@@", m.folder)
		aliases.add("#shared", in("shared"))
		aliases.add("#server", in("server"))
	case m.dependsOn("@vue/cli-service"):
		aliases.add("@", in("src"))
	}
}

// add makes a name stand for a file, or for a folder and all that is in it.
func (aliases pathMap) add(name, place string) {
	name, place = strings.TrimRight(name, "/*$"), strings.TrimSuffix(place, "/*")
	aliases[name], aliases[name+"/*"] = []string{place}, []string{path.Join(place, "*")}
}

// read adds the aliases that a configuration's code sets, without running it.
func (aliases pathMap) read(name string, text []byte) {
	root, _, err := parse(name, text)
	if err != nil {
		return
	}
	constants := map[string]node{}
	for n := range root.Descendants() {
		if n.Kind() == "variable_declarator" {
			constants[n.Field("name").Text()] = n.Field("value")
		}
	}
	add := func(alias string, value node) {
		if parts := pathParts(value, constants, 4); alias != "" && (len(parts) > 0 || containsAny(value.Text(), "dirname", "cwd()")) {
			aliases.add(alias, path.Join(path.Dir(name), path.Join(parts...)))
		}
	}
	for n := range root.Descendants() {
		key, value := n.Field("key"), n.Field("value")
		switch {
		case n.Kind() == "shorthand_property_identifier" && n.Text() == "alias":
			value = n
		case nameOf(key) == "srcDir" && strings.HasPrefix(path.Base(name), "nuxt."):
			add("~", value)
			add("@", value)
			continue
		// As in config.resolve.alias.set("@", resolve("src")).
		case n.Kind() == "call_expression" && n.Field("function").Field("property").Text() == "set" && strings.Contains(n.Text(), ".alias"):
			add(nameOf(n.Field("arguments").First()), n.Field("arguments").Last())
			continue
		case nameOf(key) != "alias":
			continue
		}
		for entry := range unwrap(cmp.Or(constants[value.Text()], value)).Children() {
			if entry.Kind() == "pair" {
				add(nameOf(entry.Field("key")), entry.Field("value"))
			} else if find := propertyOf(entry, "find"); find.Kind() == "string" {
				add(nameOf(find), propertyOf(entry, "replacement"))
			}
		}
	}
}

func propertyOf(object node, name string) node {
	for pair := range object.Children() {
		if nameOf(pair.Field("key")) == name {
			return pair.Field("value")
		}
	}
	return node{}
}

// pathParts returns the strings in an expression and in the constants that it names. Joined to the configuration's
// folder, they are the path that path.resolve(__dirname, "src") or new URL("./src", import.meta.url) computes.
func pathParts(n node, constants map[string]node, depth int) (parts []string) {
	switch {
	case n.Kind() == "string_fragment":
		return []string{n.Text()}
	case n.FieldName() == "function" || depth == 0:
		return nil
	case n.Kind() == "identifier":
		return pathParts(constants[n.Text()], constants, depth-1)
	case n.Kind() == "ternary_expression":
		return pathParts(n.Field("alternative"), constants, depth)
	}
	for child := range n.Children() {
		parts = append(parts, pathParts(child, constants, depth)...)
	}
	return parts
}
