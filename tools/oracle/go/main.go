// Command go prints what go/types says each function of a module refers to, as
// one code.References line for each non-test function that has a body.
//
// Each platform is checked in turn, so that files with build constraints are
// covered, and a function is reported for the first platform that compiles it.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"featlens/internal/code"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: oracle PROJECT_DIR GOOS/GOARCH...")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(1)
	}
}

func run(dir string, platforms []string) error {
	root, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	encoder, reported := json.NewEncoder(out), map[code.Location]bool{}
	for _, platform := range platforms {
		c := checker{root: root, files: token.NewFileSet(), checked: map[*packages.Package]*types.Package{}}
		if err := c.checkAll(platform); err != nil {
			return fmt.Errorf("checking for %s: %w", platform, err)
		}
		for _, references := range c.references() {
			if !reported[references.Location] {
				reported[references.Location] = true
				if err := encoder.Encode(references); err != nil {
					return err
				}
			}
		}
	}
	return out.Flush()
}

// A checker type-checks a module for one platform.
type checker struct {
	root    string
	files   *token.FileSet
	checked map[*packages.Package]*types.Package
	// own and info cover the module's own files.
	own    []*ast.File
	info   types.Info
	errors []error
}

func (c *checker) checkAll(platform string) error {
	system, architecture, _ := strings.Cut(platform, "/")
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps,
		Dir:  c.root,
		Env:  append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"),
	}, "./...")
	if err != nil {
		return err
	}
	c.info.Uses = map[*ast.Ident]types.Object{}
	packages.Visit(roots, nil, func(p *packages.Package) { c.check(p, slices.Contains(roots, p), architecture) })
	return errors.Join(c.errors...)
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// check skips the function bodies of dependencies, which no reference can enter.
func (c *checker) check(p *packages.Package, isOwn bool, architecture string) {
	if p.PkgPath == "unsafe" {
		c.checked[p] = types.Unsafe
		return
	}
	for _, err := range p.Errors {
		c.errors = append(c.errors, err)
	}
	var files []*ast.File
	for _, path := range p.GoFiles {
		file, err := parser.ParseFile(c.files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			c.errors = append(c.errors, err)
			continue
		}
		files = append(files, file)
	}
	config := types.Config{
		IgnoreFuncBodies: !isOwn,
		Sizes:            types.SizesFor("gc", architecture),
		Importer:         importer(func(path string) (*types.Package, error) { return c.checked[p.Imports[path]], nil }),
		Error:            func(err error) { c.errors = append(c.errors, err) },
	}
	var info *types.Info
	if isOwn {
		info, c.own = &c.info, append(c.own, files...)
	}
	c.checked[p], _ = config.Check(p.PkgPath, c.files, files, info)
}

func (c *checker) place(pos token.Pos, name string) code.Location {
	position := c.files.PositionFor(pos, false)
	path, _ := filepath.Rel(c.root, position.Filename)
	return code.Location{Path: filepath.ToSlash(path), Line: int32(position.Line), Name: name}
}

// definitions returns the positions of the identifiers that stand outside any
// function, with the names of the functions and methods themselves.
func (c *checker) definitions() map[token.Pos]bool {
	positions := map[token.Pos]bool{}
	for _, file := range c.own {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				positions[node.Name.Pos()] = true
				return false
			case *ast.FuncLit, *ast.ImportSpec:
				return false
			case *ast.Ident:
				positions[node.Pos()] = true
			}
			return true
		})
	}
	return positions
}

func (c *checker) references() []code.References {
	definitions := c.definitions()
	var all []code.References
	for _, file := range c.own {
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok || function.Body == nil {
				continue
			}
			references := code.References{Location: c.place(function.Name.Pos(), function.Name.Name), Uses: []code.Location{}}
			for node := range ast.Preorder(function.Body) {
				ident, _ := node.(*ast.Ident)
				if object := c.info.Uses[ident]; object != nil && definitions[object.Pos()] {
					if place := c.place(object.Pos(), object.Name()); !slices.Contains(references.Uses, place) {
						references.Uses = append(references.Uses, place)
					}
				}
			}
			all = append(all, references)
		}
	}
	return all
}
