//go:build integration

package all_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"featlens/internal/lang"
	"featlens/internal/lang/golang"
	"featlens/internal/lang/java"
	"featlens/internal/lang/langtest"
	"featlens/internal/lang/langtest/offered"
	"featlens/internal/lang/python"
)

var (
	projects = flag.String("projects", "", "folders to check in place of the corpora, separated by spaces; choose their language with -run")
	targets  = flag.Int("targets", 60, "the number of targets in each project")
)

// judge returns the reason why the language's own tools refuse each line, or "".
type judge func(t *testing.T, repo *langtest.Repo, lines []offered.Line) []string

func TestPythonImportLinesResolve(t *testing.T) {
	checkImportLines(t, python.Language, ".py", "from absent_module import name", askPython)
}

func TestGoImportLinesResolve(t *testing.T) {
	checkImportLines(t, golang.Language, ".go", `import "example.com/absent"`, askGo)
}

func TestJavaImportLinesResolve(t *testing.T) {
	checkImportLines(t, java.Language, ".java", "import absent.Name;", askJavac)
}

// checkImportLines adds a wrong line to each project's, which the judge must refuse.
func checkImportLines(t *testing.T, language *lang.Language, extension, wrong string, ask judge) {
	folders := strings.Fields(*projects)
	if len(folders) == 0 {
		folders = langtest.Corpus(t, extension)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			repo := langtest.ReadRepo(t, language, folder)
			lines, asked := offered.Lines(t, repo, *targets, func(name string) bool {
				return path.Ext(name) == extension && len(repo.Files[name].Errors) == 0
			})
			if len(lines) == 0 {
				t.Fatal("no import line was offered")
			}
			verdicts, refused := ask(t, repo, append(lines, offered.Line{File: lines[0].File, Text: wrong, Home: lines[0].Home})), 0
			if verdicts[len(lines)] == "" {
				t.Errorf("the judge accepts %s", wrong)
			}
			for i, line := range lines {
				if verdicts[i] != "" {
					refused++
					t.Errorf("%s: %s\n\t%s", line.File, line.Text, verdicts[i])
				}
			}
			t.Logf("%d targets, %d lines, %d refused", asked, len(lines), refused)
		})
	}
}

func askPython(t *testing.T, repo *langtest.Repo, lines []offered.Line) (verdicts []string) {
	question, _ := json.Marshal(lines)
	command := exec.CommandContext(t.Context(), "python3", "-W", "ignore", "../../../tools/oracle/python/imports.py", repo.Root)
	command.Stdin, command.Stderr = bytes.NewReader(question), os.Stderr
	answer, err := command.Output()
	if err := cmp.Or(err, json.Unmarshal(answer, &verdicts)); err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return name
}

// askGo lays a file with a folder's lines over that folder, and has the go command load the package.
// It refuses cycles, programs and others' internal packages. The modules that the project requires needn't be there.
func askGo(t *testing.T, repo *langtest.Repo, lines []offered.Line) []string {
	verdicts, byFolder := make([]string, len(lines)), map[string][]int{}
	for i, line := range lines {
		byFolder[path.Dir(line.File)] = append(byFolder[path.Dir(line.File)], i)
	}
	importPath := func(i int) string { return strings.Split(lines[i].Text, `"`)[1] }
	for dir, numbers := range byFolder {
		probe, scratch := "package fresh\n", t.TempDir()
		if file := repo.Files[lines[numbers[0]].File]; file != nil {
			probe = "package " + file.Package + "\n"
		}
		for _, i := range numbers {
			probe += "import _ " + strconv.Quote(importPath(i)) + "\n"
		}
		replaced := localModules(t, repo, scratch)
		replaced[filepath.Join(repo.Root, dir, "probe.go")] = write(t, filepath.Join(scratch, "probe.go"), probe)
		overlay, _ := json.Marshal(map[string]any{"Replace": replaced})
		module := dir
		for module != "." && repo.Texts[path.Join(module, "go.mod")] == nil {
			module = path.Dir(module)
		}
		command := exec.CommandContext(t.Context(), "go", "list", "-e", "-deps", "-json=ImportPath,Dir,Error,DepsErrors", "-mod=readonly",
			"-overlay", write(t, filepath.Join(scratch, "overlay.json"), string(overlay)), filepath.Join(repo.Root, dir))
		command.Dir, command.Stderr = filepath.Join(repo.Root, module), os.Stderr
		command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOTOOLCHAIN=local")
		listed, err := command.Output()
		if err != nil {
			t.Fatalf("go list in %s: %v", dir, err)
		}
		dirs, refusal := map[string]string{}, ""
		for decoder := json.NewDecoder(bytes.NewReader(listed)); decoder.More(); {
			var p struct {
				ImportPath, Dir string
				Error           *struct{ Err string }
				DepsErrors      []*struct{ Err string }
			}
			if err := decoder.Decode(&p); err != nil {
				t.Fatal(err)
			}
			dirs[p.ImportPath] = p.Dir
			for _, problem := range append(p.DepsErrors, p.Error) {
				if problem != nil && goRefusal.MatchString(problem.Err) {
					refusal = problem.Err
				}
			}
		}
		for _, i := range numbers {
			name := strings.Fields(lines[i].Text)[1]
			if verdicts[i] = refusal; dirs[importPath(i)] != filepath.Join(repo.Root, path.Dir(lines[i].Home)) {
				verdicts[i] = "it leads to " + strconv.Quote(dirs[importPath(i)])
			} else if name[0] != '"' && !token.IsIdentifier(name) {
				verdicts[i] = "its name is no identifier"
			}
		}
	}
	return verdicts
}

// localModules returns an overlay in which each go.mod requires only the modules that it replaces
// with folders, so that nothing is downloaded and no later toolchain is asked for.
func localModules(t *testing.T, repo *langtest.Repo, scratch string) map[string]string {
	replaced := map[string]string{}
	for _, name := range repo.Paths {
		if path.Base(name) != "go.mod" {
			continue
		}
		text := "module " + modfile.ModulePath(repo.Texts[name]) + "\ngo 1.22\n"
		if file, err := modfile.Parse(name, repo.Texts[name], nil); err == nil {
			for _, r := range file.Replace {
				if modfile.IsDirectoryPath(r.New.Path) {
					text += fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %s\n", r.Old.Path, r.New.Path)
				}
			}
		}
		replaced[filepath.Join(repo.Root, name)] = write(t, filepath.Join(scratch, name), text)
	}
	return replaced
}

var goRefusal = regexp.MustCompile(`import cycle|use of internal package|is a program`)

// askJavac compiles each line in a file of its own, in the package of the file that it was offered to. Errors
// in the project's own files come from the libraries that aren't there, and don't count.
func askJavac(t *testing.T, repo *langtest.Repo, lines []offered.Line) []string {
	roots, packages, scratch := map[string]bool{}, map[string]string{}, t.TempDir()
	for name, file := range repo.Files {
		root, _ := strings.CutSuffix(path.Dir(name), strings.ReplaceAll(file.Package, ".", "/"))
		if file.Package != "" {
			roots[filepath.Join(repo.Root, root)], packages[path.Dir(name)] = true, file.Package
		}
	}
	var probes []string
	for i, line := range lines {
		pkg := cmp.Or(packages[path.Dir(line.File)], "fresh")
		text := fmt.Sprintf("package %s;\n%s\nclass Probe%d {}\n", pkg, line.Text, i)
		probes = append(probes, write(t, filepath.Join(scratch, fmt.Sprintf("Probe%d.java", i)), text))
	}
	printed, _ := exec.CommandContext(t.Context(), "javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-implicit:none", "-nowarn",
		"-Xmaxerrs", "1000000", "-encoding", "UTF-8", "-XDshould-stop.ifError=ENTER", "-XDshould-stop.ifNoError=ENTER", "-d", t.TempDir(),
		"-sourcepath", strings.Join(slices.Sorted(maps.Keys(roots)), string(os.PathListSeparator)),
		"@"+write(t, filepath.Join(scratch, "files"), strings.Join(probes, "\n"))).CombinedOutput()
	verdicts := make([]string, len(lines))
	for _, match := range regexp.MustCompile(`Probe(\d+)\.java:\d+: error: (.*)`).FindAllStringSubmatch(string(printed), -1) {
		i, _ := strconv.Atoi(match[1])
		verdicts[i] = match[2]
	}
	if verdicts[len(lines)-1] == "" {
		t.Logf("%.2000s", printed)
	}
	return verdicts
}
