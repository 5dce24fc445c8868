package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/browse"
)

// pageData decodes the JSON that a page is drawn from.
func pageData[T any](t *testing.T, page string) (data T) {
	t.Helper()
	_, rest, _ := strings.Cut(page, `<script id="data" type="application/json">`)
	encoded, _, _ := strings.Cut(rest, "</script>")
	if err := json.Unmarshal([]byte(encoded), &data); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestViewHoldsTheSameAnswerAsContext(t *testing.T) {
	r := newShop(t)
	for _, args := range [][]string{
		{shopTarget}, {"shop/new.py", "-r", refundRequirement}, {shopTarget, "--method", "paper"},
		{"-r", refundRequirement, "-n", "5", "--budget", "2000"}, {"-r", refundRequirement, "--method", "featlens"},
	} {
		page := r.run(append([]string{"view", "-o", "-"}, args...)...)
		reasoning := pageData[browse.Reasoning](t, page)
		var picks []string
		for _, node := range reasoning.Nodes[:reasoning.Picks] {
			picks = append(picks, node.Name)
		}
		if want := entityNames(r.context(args...)); !slices.Equal(picks, want) {
			t.Errorf("%v: the page picks %v, want %v", args, picks, want)
		}
		if again := r.run(append([]string{"view", "-o", "-"}, args...)...); again != page {
			t.Errorf("%v: a second page differs", args)
		}
		mustOmit(t, page, r.dir)
	}
}

// relayTarget is the function that newRelay lacks, and relayReports is how many reports there use render_text.
const (
	relayTarget  = "relay/alerts.py::page_on_call"
	relayReports = 24
)

// newRelay has an override, a long function with many users, and files without functions.
func newRelay(t *testing.T) *repo {
	r := newRepo(t, `
-- relay/__init__.py --
"""Sends messages."""
-- relay/limits.py --
MAX_LENGTH = 160
-- relay/channels.py --
from relay.text import render_text

class Channel:
    def __init__(self):
        self.sent = []

    def deliver(self, message):
        self.sent.append(message)

class EmailChannel(Channel):
    def deliver(self, message):
        """Put a message in the mailbox."""
        self.sent.append(render_text(message))

def broadcast(channel: Channel, message):
    channel.deliver(message)

DEFAULT = Channel()
-- relay/alerts.py --
from relay.channels import Channel, EmailChannel

def page_on_call(channel: EmailChannel, message):
    """Render the text of an alert, and deliver it by the email channel."""
    raise NotImplementedError
`)
	r.write("relay/text.py", "from relay.limits import MAX_LENGTH\n\ndef render_text(text):\n"+
		strings.Repeat("    text = text.strip()\n", 50)+"    return text[:MAX_LENGTH]\n")
	reports := "from relay.text import render_text\n"
	for i := range relayReports {
		reports += fmt.Sprintf("\ndef report_%d():\n    return render_text('%d')\n", i, i)
	}
	r.write("relay/reports.py", reports)
	return r
}

func TestViewMapRelatesAsShowDoes(t *testing.T) {
	r := newRelay(t)
	r.write("go.mod", "module store\n")
	r.write("store.go", "package store\n\ntype Store interface{ Save() }\n\ntype Disk struct{}\n\nfunc (Disk) Save() {}\n\nfunc Keep(s Store) { s.Save() }\n")
	mapped := pageData[browse.FeatureMap](t, r.run("view", "-o", "-"))
	var checked []string
	for _, e := range mapped.Entities {
		if !strings.Contains(r.read(e.Path), e.Source) {
			t.Errorf("%s has the source %q", e.Name, e.Source)
		}
		if e.Kind != "function" && e.Kind != "method" || strings.HasPrefix(e.Label, "report_") {
			continue
		}
		var shown browse.Inspection
		must(t, json.Unmarshal([]byte(r.run("show", e.Path+"::"+e.Label, "--format", "json")), &shown))
		for _, pair := range []struct {
			positions []int
			want      []answer.Related
		}{{slices.Concat(e.UsedBy, e.UsedThrough), shown.UsedBy}, {e.Overrides, shown.Overrides}, {e.OverriddenBy, shown.OverriddenBy}} {
			isSame := func(position int, want answer.Related) bool { return mapped.Entities[position].Entity == want.Entity }
			if !slices.EqualFunc(pair.positions, pair.want, isSame) {
				t.Errorf("%s has %v where show has %v", e.Name, pair.positions, pair.want)
			}
			if len(pair.want) > 0 {
				checked = append(checked, e.Label)
			}
		}
	}
	mustContain(t, fmt.Sprint(checked), "Disk.Save", "EmailChannel.deliver", "Channel.__init__", "render_text")
}

func TestViewShowsNoSecretAndNoMaskedBody(t *testing.T) {
	r := newRepo(t, unrulySource)
	features := r.run("view", "-o", "-")
	mustContain(t, features, unrulyBody, "window.injected")
	graph := r.run("view", "-o", "-", unrulyTarget, "--rewrite", "-r", `Render the Banner in unruly, with API_KEY = "`+unrulySecret+`".`)
	mustContain(t, graph, "window.injected", `API_KEY = \"\u003chidden\u003e\"`)
	mustOmit(t, graph, unrulyBody)
	edit := r.run("view", "-o", "-", unrulyTarget, "-r", "Shorten it.")
	mustContain(t, edit, unrulyBody)
	planned := r.run("view", "-o", "-", "-r", `Render the Banner, with API_KEY = "`+unrulySecret+`".`)
	mustContain(t, planned, `Render the Banner, with API_KEY = \"\u003chidden\u003e\"`)
	mustOmit(t, features+graph+edit+planned, unrulySecret, "<script>window", "<img", `\u001b`)
}

func TestViewNamesNoMaskedBodyAsAUser(t *testing.T) {
	r := newShop(t)
	usersOfMail := func(args ...string) (users []string) {
		reasoning := pageData[browse.Reasoning](t, r.run(append([]string{"view", "-o", "-", "-n", "200"}, args...)...))
		var labels []string
		for _, node := range reasoning.Nodes {
			labels = append(labels, node.Label)
		}
		for _, other := range reasoning.Others {
			labels = append(labels, other.Label)
		}
		for _, position := range reasoning.Nodes[slices.Index(labels, "send_mail")].UsedBy {
			users = append(users, labels[position])
		}
		return users
	}
	mustContain(t, fmt.Sprint(usersOfMail(shopTarget)), "Checkout.ship", "Checkout.pay")
	mustOmit(t, fmt.Sprint(usersOfMail(payTarget, "--rewrite")), "Checkout.pay")
}

func TestViewReplacesOnlyItsOwnPages(t *testing.T) {
	r := newShop(t)
	r.write("empty.html", "")
	for _, name := range []string{"page.html", "page.html", "empty.html"} {
		mustContain(t, r.run("view", "-o", name), name)
		mustContain(t, r.read(name), "<!doctype html>")
	}
	r.write("index.html", "<!doctype html>\n<p>Mine</p>")
	r.write("blank.py", "")
	refused := []string{"shop/mail.py", "blank.py", "shop/new.py", "index.html", "shop", "missing/page.html", ""}
	if hasLinks {
		must(t, os.Symlink("shop/mail.py", r.path("link.html")))
		must(t, os.Symlink("shop/new.py", r.path("dangling.html")))
		refused = append(refused, "link.html", "dangling.html")
	}
	for _, name := range refused {
		before, _ := os.ReadFile(r.path(name))
		out := r.try("view", shopTarget, "-o", name)
		if after, _ := os.ReadFile(r.path(name)); out.code != 2 || string(after) != string(before) {
			t.Errorf("-o %q gave %+v, and left %d bytes of %d", name, out, len(after), len(before))
		}
	}
	page := r.read("page.html")
	for _, args := range [][]string{{"shop/missing.py:3"}, {"-n", "3"}, {"--like", "send_mail"}, {shopTarget, "--like", "send_mail"},
		{"-r", "Send mail.", "-n", "-1"}, {"--repo", t.TempDir()}} {
		if out := r.try(append([]string{"view", "-o", "page.html"}, args...)...); out.code != 2 || r.read("page.html") != page {
			t.Errorf("%v gave %+v, or changed the page", args, out)
		}
	}
}
