package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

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
	for _, args := range [][]string{{shopTarget}, {"-r", refundRequirement, "-n", "5"}, {"shop/new.py", "-r", refundRequirement}, {shopTarget, "--method", "paper"}} {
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

func TestViewMapsEveryFeature(t *testing.T) {
	r := newShop(t)
	var listed browse.FeaturePage
	if err := json.Unmarshal([]byte(r.run("features", "--format", "json")), &listed); err != nil {
		t.Fatal(err)
	}
	mapped := pageData[browse.FeatureMap](t, r.run("view", "-o", "-"))
	if len(mapped.Features) != listed.Total || listed.Total == 0 {
		t.Fatalf("the map has %d features, and the list %d", len(mapped.Features), listed.Total)
	}
	for i, feature := range listed.Features {
		for j, want := range feature.Functions {
			got := mapped.Functions[mapped.Features[i].Functions[j]]
			if got.Entity != want || got.Source == "" || !strings.Contains(r.read(want.Path), got.Source) {
				t.Errorf("the map has %+v for %+v", got, want)
			}
		}
	}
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
	mustOmit(t, features+graph+edit, unrulySecret, "<script>window", "<img", `\u001b`)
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
	for link, to := range map[string]string{"link.html": "shop/mail.py", "dangling.html": "shop/new.py"} {
		if err := os.Symlink(to, r.path(link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"shop/mail.py", "blank.py", "shop/new.py", "index.html", "link.html", "dangling.html", "shop", "missing/page.html", ""} {
		before, _ := os.ReadFile(r.path(name))
		out := r.try("view", shopTarget, "-o", name)
		if after, _ := os.ReadFile(r.path(name)); out.code != 2 || string(after) != string(before) {
			t.Errorf("-o %q gave %+v, and left %d bytes of %d", name, out, len(after), len(before))
		}
	}
	page := r.read("page.html")
	for _, args := range [][]string{{"shop/missing.py:3"}, {"-n", "3"}, {"--repo", t.TempDir()}} {
		if out := r.try(append([]string{"view", "-o", "page.html"}, args...)...); out.code != 2 || r.read("page.html") != page {
			t.Errorf("%v gave %+v, or changed the page", args, out)
		}
	}
}
