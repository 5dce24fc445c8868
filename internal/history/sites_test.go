package history

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"featlens/internal/code"
	"featlens/internal/text"
)

// spelled writes sites as "outer.inner: gained", with the names that the texts have.
func spelled(sites []Site, texts ...string) string {
	names := map[code.Term]string{}
	for name := range text.Identifiers(strings.Join(texts, " ")) {
		names[text.Hash(name)] = name
	}
	var lines []string
	for _, site := range sites {
		line := strings.TrimSuffix(names[site.Outer]+"."+names[site.Inner], ".") + ":"
		for i := range site.Gained.Len() {
			line += " " + names[site.Gained.At(i)]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// In a patch, a line that starts with + is added and one with - is removed.
func versions(patch string) (before, after string) {
	for line := range strings.Lines(patch) {
		if line[0] != '+' {
			before += strings.TrimPrefix(line, "-")
		}
		if line[0] != '-' {
			after += strings.TrimPrefix(line, "+")
		}
	}
	return before, after
}

func TestAChangeIsPlacedInItsFunction(t *testing.T) {
	for name, c := range map[string]struct{ patch, want string }{
		"a Python method with a long signature": {`
class Cart(Base):
    def clear(self):
        pass

    def total(
        self,
    ):
        # Round it.
-        return sum(prices)
+        # In cents.
+        return round_cents(sum(prices))
`, "Cart.total: round_cents"},
		"a Go method": {`
func (c *Cart) Total() int {
	if c.empty {
		return 0
	} else {
+		c.audit.Record()
	}
}
`, "Total: audit Record"},
		"a Java method": {`
public class Cart {
    @Override
    public List<Item> items(int limit)
    {
+        cache.load();
    }
}
`, "items: cache load"},
		"an arrow function": {`
export const useCart = (id) => {
+  track(id);
};
`, "useCart: track id"},
		"a member of an object": {`
export default {
  methods: {
    save: function () {
+      notify();
    },
  },
};
`, "save: notify"},
		"a new function and its import": {`
+from mail import send
def old(): pass
+def tell(user):
+    send(user)
`, ": from mail import send; tell: def tell user send"},
		"a removed line":            {"def pay():\n    charge()\n-    log()\n", "pay:"},
		"lines that only moved":     {"def pay():\n-    log()\n    charge()\n+    log()\n", ""},
		"lines that were indented":  {"def pay():\n-    charge()\n+    with lock:\n+        charge()\n", "pay: with lock"},
		"line ends that differ":     {"-def pay():\n-    charge()\n+def pay():\r\n+    charge()\r\n", ""},
		"a last line with no break": {"def pay():\n+    charge()", "pay: charge"},
	} {
		before, after := versions(c.patch)
		if got := spelled(compare(before, after), c.patch); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// What two versions share at their ends is passed over for speed, which must change nothing.
func TestAnAddedLineIsFoundWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		functions := rapid.SliceOfN(rapid.IntRange(1, 30), 1, 8).Draw(t, "lengths")
		chosen := rapid.IntRange(0, len(functions)-1).Draw(t, "function")
		var lines []string
		position := 0
		for i, length := range functions {
			lines = append(lines, "def step_"+string(rune('a'+i))+"():")
			if i == chosen {
				position = len(lines) + rapid.IntRange(0, length).Draw(t, "line")
			}
			lines = append(lines, slices.Repeat([]string{"    the_same_call()"}, length)...)
		}
		before, after := strings.Join(lines, "\n"), strings.Join(slices.Insert(slices.Clone(lines), position, "    fresh()"), "\n")
		if got, want := spelled(compare(before, after), after), "step_"+string(rune('a'+chosen))+": fresh"; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestProseHasNoAuthorOrSecret(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	got := Prose("web-ui: log in with " + token + "\n\nAsked for by <pat@example.com>; needs @types/node and left-pad@1.3.0.\n" +
		"Note: it is slow.\n\nCo-authored-by: Pat Doe <pat@example.com>\nSigned-off-by: Pat Doe\nChange-Id: I123\n")
	if want := "web-ui: log in with <hidden>\n\nAsked for by ; needs @types/node and left-pad@1.3.0.\nNote: it is slow."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASecretInASentenceIsHidden(t *testing.T) {
	random := "9aB3dE5fG7hJ9kL1" + "mN3pQ5rS7tU9vW1xY3z"
	for message, want := range map[string]string{
		"Rotate " + random + ".":                 "Rotate <hidden>.",
		"Use the API key `9f86d081884c7d65` now": "Use the API key `<hidden>` now",
		`Set the password to "Xk29fjq81z"`:       `Set the password to "<hidden>"`,
		"The password is Tr0ub4dor3x":            "The password is <hidden>",

		"Fix password reset (#12345)":                       "",
		"Sign the token with sha256 and OAuth2":             "",
		"Revert 0123456789abcdef0123456789abcdef01234567":   "",
		"Rename getUserPasswordResetTokenFromCookieV2Store": "",
	} {
		if got := Prose(message); got != cmp.Or(want, message) {
			t.Errorf("%q gives %q", message, got)
		}
	}
}
