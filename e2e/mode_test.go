package e2e

import (
	"strings"
	"testing"

	"featlens/internal/answer"
)

const (
	// payTarget has a real body and a docstring.
	payTarget      = "shop/checkout.py::Checkout.pay"
	payRequirement = "Also email the customer a receipt."
)

func TestModes(t *testing.T) {
	r := newShop(t)
	for args, want := range map[string]answer.Mode{
		"-r x":                         answer.New,
		shopTarget + " -r x":           answer.New,
		"tests/test_new.py::test -r x": answer.Test,
		payTarget + " -r x":            answer.Edit,
		payTarget + " -r x --rewrite":  answer.Rewrite,
		payTarget:                      answer.Rewrite,
	} {
		if got := r.context(strings.Fields(args)...).Mode; got != want {
			t.Errorf("%s has the mode %q, want %q", args, got, want)
		}
	}
}

func TestMCPEditsAndRewrites(t *testing.T) {
	r := newShop(t)
	c := connectMCP(r, mcpSetup{})
	edit, rewrite := r.run("context", payTarget, "-r", payRequirement), r.run("context", payTarget, "-r", payRequirement, "--rewrite")
	for isRewrite, want := range map[bool]string{false: edit, true: rewrite} {
		got := c.call("find_dependencies", toolArgs{"requirement": payRequirement, "target": payTarget, "rewrite": isRewrite})
		if got != want || edit == rewrite {
			t.Errorf("with rewrite=%v it gave:\n%s\nwant:\n%s", isRewrite, got, want)
		}
	}
}
