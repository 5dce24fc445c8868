package rust

import (
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, Language, "testdata/*.txtar") }

func TestDeepNestingIsRefused(t *testing.T) {
	text := "const X: u8 = " + strings.Repeat("(", 20000) + "1" + strings.Repeat(")", 20000) + ";\n"
	if _, err := Language.Extract("deep.rs", []byte(text)); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Fatalf("got %v, want a refusal that names the nesting", err)
	}
}

func TestFlags(t *testing.T) {
	for text, want := range map[string]code.Flags{
		"fn f() { todo!() }": code.Stub,
		"fn f() { // Later.\n unimplemented!(\"soon\"); }":      code.Stub,
		"fn f() { g(); todo!() }":                               0,
		"fn f() { panic!() }":                                   0,
		"#[tokio::test]\nasync fn f() { g() }":                  code.Test,
		"#[cfg(test)]\nmod tests { mod a { fn f() { g() } } }":  code.Test,
		"#[cfg(all(test, unix))]\nimpl A { fn f(self) { g() }}": code.Test,
		"#![cfg(test)]\nfn f() { g() }":                         code.Test,
		"#[cfg(not(test))]\nfn f() { g() }":                     0,
		"#[cfg(any(test, feature = \"a\"))]\nfn f() { g() }":    0,
		"#[cfg(feature = \"test\")]\nfn f() { g() }":            0,
		"#[latest]\nfn f() { g() }":                             0,
	} {
		file, err := Language.Extract("a.rs", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Entities[len(file.Entities)-1].Flags & (code.Stub | code.Test); got != want {
			t.Errorf("%s: got the flags %b, want %b", text, got, want)
		}
	}
}

func TestAnImportJoinsAsTheFileDoes(t *testing.T) {
	for _, c := range []struct{ before, path, after string }{
		{"use a::{B, D};", "a::C", "use a::{B, C, D};"},
		{"use a::{self, b};", "a::C", "use a::{self, C, b};"},
		{"use a::C;", "a::B", "use a::{B, C};"},
		{"use a::{\n    B,\n    C,\n};", "a::D", "use a::{\n    B,\n    C,\n    D,\n};"},
		{"use a::{b::C, d};", "a::b::A", "use a::{b::{A, C}, d};"},
		{"use a::{b::C, d};", "a::c::E", "use a::{b::C, c::E, d};"},
		{"use {a::B, c};", "b::D", "use {a::B, b::D, c};"},
		{"use a::B;", "a::type", "use a::{B, r#type};"},
		// These get a line of their own.
		{"use a::B;\nuse a::D;", "a::C", ""},
		{"use a::{B, D};", "a::c::E", ""},
		{"pub use a::{B, D};", "a::C", ""},
		{"#[cfg(unix)]\nuse a::{B, D};", "a::C", ""},
		{"mod tests { use a::{B, D}; }", "a::C", ""},
		{"use ab::{B, D};", "a::C", ""},
	} {
		got := ""
		if span, text, found := joinImport(c.before, importOf(c.path, "")); found {
			got = c.before[:span.Start] + text + c.before[span.End:]
		}
		if got != c.after {
			t.Errorf("%s into %q: got %q, want %q", c.path, c.before, got, c.after)
		}
	}
}

func FuzzExtract(f *testing.F) {
	langtest.Fuzz(f, Language, "src/lib.rs",
		"use self::a::*;\nmod a { pub use super::*; pub enum E<T> { V(T), W { x: Box<E<T>> } } }\nimpl<T> E<T> { fn f(&self) { if let E::V(t) = self { t.g()?; } } }\n",
		"type A = B<A>;\ntype B<T> = A;\ntrait T: T { fn f(); }\nimpl Deref for A { fn deref(&self) -> &A { self.x } }\n#[path = \"lib.rs\"] mod m;\n",
		"macro_rules! m { ($a:expr) => { $crate::f($a) } }\ncfg_if! { if #[cfg(a)] { fn f() { m!(|x| x.y::<Z>(), A { b }) } } }\nfn g( {\n    h(1 +\n}\n",
	)
}
