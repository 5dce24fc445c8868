package java

import (
	_ "embed"
	"strings"
	"sync"

	"featlens/internal/code"
)

// jdkText outlines the JDK. Its format is given at its top.
//
//go:embed jdk.txt
var jdkText string

type jdkClass struct {
	pkg string
	// outline is nil for a class that is known only by its name.
	outline func() *code.Entity
}

// jdkClasses is keyed by simple name. Each outline is parsed when first needed.
var jdkClasses = sync.OnceValue(func() map[string]jdkClass {
	classes := make(map[string]jdkClass, 512)
	var pkg string
	for entry := range strings.SplitSeq(strings.ReplaceAll(jdkText, "\n\t", " "), "\n") {
		switch keyword, rest, _ := strings.Cut(strings.TrimPrefix(entry, "final "), " "); keyword {
		case "package":
			var names string
			pkg, names, _ = strings.Cut(rest, " ")
			for name := range strings.FieldsSeq(names) {
				classes[name] = jdkClass{pkg: pkg}
			}
		case "class", "interface":
			pkg := pkg
			classes[rest[:strings.IndexAny(rest, "< ")]] = jdkClass{pkg, sync.OnceValue(func() *code.Entity { return readJDKClass(pkg, entry) })}
		}
	}
	return classes
})

func readJDKClass(pkg, source string) *code.Entity {
	x, err := outline([]byte(source))
	if err != nil {
		panic("the outline of the JDK doesn't parse: " + err.Error())
	}
	x.File.Package = pkg
	for _, e := range x.File.Entities {
		e.Flags |= flagPublic
	}
	return x.File.Entities[1]
}

// isOutline reports whether the entity is the JDK's and not the repository's.
func isOutline(e *code.Entity) bool { return e.File.Path == "" }

// isPartial reports whether the class is an outline that leaves members out.
func isPartial(class *code.Entity) bool {
	switch class.Name {
	case "Object", "Enum", "Comparable", "AutoCloseable", "Closeable", "Runnable", "Iterable", "Throwable", "Exception", "RuntimeException":
		return false
	}
	return isOutline(class)
}

// jdkPackage returns the package of the JDK's best-known class of that name, or "".
func jdkPackage(name string) string { return jdkClasses()[name].pkg }

func isOutlinedPackage(pkg string) bool {
	return strings.Contains(jdkText, "\npackage "+pkg+" ") || strings.Contains(jdkText, "\npackage "+pkg+"\n")
}

func outlined(pkg, name string) *code.Entity {
	if class := jdkClasses()[name]; class.pkg == pkg && class.outline != nil {
		return class.outline()
	}
	return nil
}

func jdkType(pkg, name string) *typ {
	if class := outlined(pkg, name); class != nil {
		return classType(class)
	}
	return &typ{form: foreign, name: name}
}

func builtin(name string) *typ { return jdkType("java.lang", name) }
