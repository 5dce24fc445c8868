package golang

import (
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
)

// The names that are build tags when they end a file's name.
const (
	systems = " linux darwin windows aix android dragonfly freebsd hurd illumos ios js nacl netbsd openbsd plan9 solaris wasip1 zos "
	// The spaces at both ends let isListed match whole words.
	architectures = " amd64 arm64 386 amd64p32 arm arm64be armbe loong64 mips mips64 mips64le mips64p32 mips64p32le mipsle" +
		" ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm "
	unixSystems = " aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris "
)

func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// A build says when a file is compiled.
type build struct {
	// constraint joins the file's //go:build line and its name's suffixes. It is
	// nil for a file that is always compiled.
	constraint constraint.Expr
	// usual is set if a plain build for linux/amd64 has the file. A fixed
	// platform keeps answers the same on every machine.
	usual bool
	// ignored is set if no build of its package has the file.
	ignored bool
}

func (l *linker) buildOf(file *code.File) *build {
	state := l.stateOf(file)
	if state.build == nil {
		state.build = readBuild(file)
	}
	return state.build
}

func readBuild(file *code.File) *build {
	base := path.Base(file.Path)
	b := &build{constraint: suffixConstraint(base), usual: true, ignored: base[0] == '_' || base[0] == '.'}
	if line := file.Module().Extra; line != 0 {
		if expr, err := constraint.Parse(file.Exprs[line].Name); err == nil {
			b.constraint = both(b.constraint, expr)
		}
	}
	if b.constraint != nil {
		b.usual = b.constraint.Eval(func(tag string) bool {
			return isListed(" linux unix amd64 gc cgo ", tag) || strings.HasPrefix(tag, "go1.")
		})
		b.ignored = b.ignored || !platform{}.allows(b.constraint, true)
	}
	return b
}

func both(a, b constraint.Expr) constraint.Expr {
	if a == nil {
		return b
	}
	return &constraint.AndExpr{X: a, Y: b}
}

func suffixConstraint(base string) constraint.Expr {
	stem, _, _ := strings.Cut(base, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	var expr constraint.Expr
	for _, list := range []string{architectures, systems} {
		if last := len(parts) - 1; last >= 0 && isListed(list, parts[last]) {
			expr, parts = both(expr, &constraint.TagExpr{Tag: parts[last]}), parts[:last]
		}
	}
	return expr
}

// A platform is a target of the compiler. An empty field stands for any.
type platform struct {
	system, architecture string
	// tags holds the values of any other tags that are settled.
	tags map[string]bool
}

// settle records the tags that a constraint must have, or lack, to have the value.
func settle(tags map[string]bool, expr constraint.Expr, value bool) {
	switch e := expr.(type) {
	case *constraint.TagExpr:
		tags[e.Tag] = value
	case *constraint.NotExpr:
		settle(tags, e.X, !value)
	case *constraint.AndExpr:
		if value {
			settle(tags, e.X, true)
			settle(tags, e.Y, true)
		}
	}
}

// allows reports whether the constraint can have the value on the platform,
// given a free choice of the tags that the platform doesn't fix.
func (p platform) allows(expr constraint.Expr, value bool) bool {
	switch e := expr.(type) {
	case *constraint.NotExpr:
		return p.allows(e.X, !value)
	case *constraint.AndExpr:
		return p.allowsPair(e.X, e.Y, value, value)
	case *constraint.OrExpr:
		return p.allowsPair(e.X, e.Y, value, !value)
	case *constraint.TagExpr:
		switch {
		case e.Tag == "ignore":
			return !value
		case p.system != "" && e.Tag == "unix":
			return value == isListed(unixSystems, p.system)
		case p.system != "" && isListed(systems, e.Tag):
			return value == (e.Tag == p.system || isListed(" android/linux ios/darwin illumos/solaris ", p.system+"/"+e.Tag))
		case p.architecture != "" && isListed(architectures, e.Tag):
			return value == (e.Tag == p.architecture)
		}
		if settled, found := p.tags[e.Tag]; found {
			return value == settled
		}
	}
	return true
}

func (p platform) allowsPair(x, y constraint.Expr, value, needsBoth bool) bool {
	if needsBoth {
		return p.allows(x, value) && p.allows(y, value)
	}
	return p.allows(x, value) || p.allows(y, value)
}

// builtTogether reports whether some platform compiles both files.
func (l *linker) builtTogether(a, b *code.File) bool {
	first, second := l.buildOf(a), l.buildOf(b)
	if a == b || first.constraint == nil || second.constraint == nil || first.ignored || first.usual && second.usual {
		return true
	}
	expr, tags := both(first.constraint, second.constraint), map[string]bool{}
	settle(tags, expr, true)
	return slices.ContainsFunc(strings.Fields(systems), func(system string) bool {
		builds := func(architecture string) bool { return platform{system, architecture, tags}.allows(expr, true) }
		return builds("") && slices.ContainsFunc(strings.Fields(architectures), builds)
	})
}
