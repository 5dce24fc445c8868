//go:build integration

package java

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang/langtest"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, printed)
	}
	return string(printed)
}

// The fixture is compiled with Lombok itself, and the methods that others can call are compared by class, name and arity.
func TestAgreesWithLombok(t *testing.T) {
	const version = "1.18.36"
	repository := langtest.Work("oracle", "java", "repository")
	jar := filepath.Join(repository, "org/projectlombok/lombok", version, "lombok-"+version+".jar")
	if _, err := os.Stat(jar); err != nil {
		output(t, "mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local="+repository, "-Dartifact=org.projectlombok:lombok:"+version,
			"org.apache.maven.plugins:maven-dependency-plugin:3.6.1:get")
	}
	langtest.Fixtures(t, Language, "testdata/lombok.txtar", func(t *testing.T, repo *langtest.Repo, _ []string) {
		sources, classes := t.TempDir(), t.TempDir()
		args := []string{"-J-XX:TieredStopAtLevel=1", "-cp", jar, "-processorpath", jar, "-d", classes}
		for _, path := range repo.Paths {
			copied := filepath.Join(sources, path)
			if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o750), os.WriteFile(copied, repo.Texts[path], 0o600)); err != nil {
				t.Fatal(err)
			}
			args = append(args, copied)
		}
		output(t, "javac", args...)
		compiled, _ := filepath.Glob(filepath.Join(classes, "shop", "*.class"))
		var want, got []string
		class, header := "", regexp.MustCompile(`class shop\.([\w$]+)`)
		method, arguments := regexp.MustCompile(` (\w+)\((.*)\)`), regexp.MustCompile(`<[^<>]*>`)
		isOmitted := regexp.MustCompile(`BuilderImpl |^Parcel.Label text| (toString|equals|hashCode|canEqual|self)/`).MatchString
		for line := range strings.Lines(output(t, "javap", append([]string{"-package"}, compiled...)...)) {
			if match := header.FindStringSubmatch(line); match != nil {
				class = strings.ReplaceAll(match[1], "$", ".")
			} else if match := method.FindStringSubmatch(arguments.ReplaceAllString(line, "")); match != nil {
				arity := len(strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' }))
				want = append(want, fmt.Sprintf("%s %s/%d", class, match[1], arity))
			}
		}
		for e := range repo.Entities {
			if e.Kind.Callable() && e.File.Package == "shop" && !e.Is(code.Constructor|flagPrivate) {
				got = append(got, fmt.Sprintf("%s %s/%d", e.Enclosing().LocalName(), e.Name, len(e.Params)))
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if want = slices.DeleteFunc(slices.Compact(want), isOmitted); !slices.Equal(got, want) {
			t.Errorf("the entities are\n%v\nand Lombok's methods are\n%v", got, want)
		}
	})
}
