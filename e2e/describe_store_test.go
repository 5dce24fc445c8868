package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"featlens/internal/answer"
	"featlens/internal/browse"
	"featlens/internal/descriptions"
	"featlens/internal/llm/llmtest"
)

const byTheModel = "Written by the model"

// numbered never repeats itself, so a description that was paid for twice shows.
func numbered(number int, _ llmtest.Received) llmtest.Step {
	return llmtest.Step{Text: fmt.Sprintf("%s, number %d.", byTheModel, number)}
}

// described returns the model's descriptions by feature ID, and how many features there are.
func (r *repo) described() (map[string]string, int) {
	r.t.Helper()
	var page browse.FeaturePage
	must(r.t, json.Unmarshal([]byte(r.run("features", "--format", "json")), &page))
	found := map[string]string{}
	for _, f := range page.Features {
		if strings.HasPrefix(f.Description, byTheModel) {
			found[f.ID] = f.Description
		}
	}
	return found, page.Total
}

func (r *repo) mustBeDescribed() {
	r.t.Helper()
	if found, total := r.described(); len(found) != total || total == 0 {
		r.t.Fatalf("%d of %d features are described", len(found), total)
	}
}

func (r *repo) descriptionsFile() string {
	return descriptions.Path(filepath.Join(r.home, ".local", "share", "featlens"))
}

// newArcade has a feature or more in each of its folders, and no two alike.
func newArcade(t *testing.T, folders int) *repo {
	r := newShop(t)
	for i := range folders {
		r.write(fmt.Sprintf("stall%d/till.py", i), fmt.Sprintf("def open_till():\n    return count_till() + %d\n\ndef count_till():\n    return 0\n", i))
	}
	return r
}

func TestDescribePaysOnlyForWhatChanged(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	server := r.withServer(llmtest.Serve(t, numbered))
	_, total := r.described()
	size := fmt.Sprintf("%d features, %d to describe", total, total)
	mustContain(t, r.run("describe", "--dry-run"), size, "tokens in")
	mustAsk(t, server, 0)
	mustContain(t, r.run("describe"), size, fmt.Sprintf("Described %d features. Tokens: %d in", total, 100*total))
	r.mustBeDescribed()

	r.write("shop/stock.py", "# A comment moves every line.\n"+r.read("shop/stock.py"))
	checkout := newShop(t)
	checkout.home, checkout.env = r.home, r.env
	mustContain(t, r.run("describe")+checkout.run("describe"), "none left to describe")
	mustAsk(t, server, total)

	r.write("shop/payments.py", strings.Replace(r.read("shop/payments.py"), "card[-4:]", "card[-2:]", 1))
	r.run("describe")
	mustAsk(t, server, total+1)
	mustContain(t, server.Requests()[total].Body, "card[-2:]")
	r.mustBeDescribed()
}

func TestDescribeAsksConcurrently(t *testing.T) {
	t.Parallel()
	const jobs = 3
	r := newShop(t)
	var arrived sync.WaitGroup
	arrived.Add(jobs)
	r.withServer(llmtest.Serve(t, func(number int, request llmtest.Received) llmtest.Step {
		if number < jobs {
			arrived.Done()
			arrived.Wait()
		}
		return numbered(number, request)
	}))
	r.run("describe", "--jobs", fmt.Sprint(jobs))
	r.mustBeDescribed()
}

func TestDescribeResumes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault llmtest.Step
		says  string
	}{
		"429":     {llmtest.Step{Status: 429}, "rate limit"},
		"500":     {llmtest.Step{Status: 500}, "Internal Server Error"},
		"empty":   {llmtest.Step{}, "empty"},
		"cut off": {llmtest.Step{Text: byTheModel + " but", Truncated: true}, "--max-tokens"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newArcade(t, 10)
			r.withModel(numbered(0, llmtest.Received{}), numbered(1, llmtest.Received{}), c.fault)
			out := r.try("describe", "--jobs", "1")
			out.mustFail(t, 1, "5 failures in a row", c.says)
			mustContain(t, out.stdout, "Described 2 features")
			_, total := r.described()
			server := r.withServer(llmtest.Serve(t, numbered))
			r.run("describe")
			mustAsk(t, server, total-2)
			r.mustBeDescribed()
		})
	}
}

func TestRetrievalUsesDescriptions(t *testing.T) {
	t.Parallel()
	r := newArcade(t, 10)
	const requirement = "Feed the parrots their seeds and fresh water."
	isSeed := func() bool {
		return slices.ContainsFunc(r.context("-r", requirement).Features, func(f answer.Feature) bool { return strings.Contains(f.Description, "parrots") })
	}
	seeds := r.context("-r", requirement).Features
	var page browse.FeaturePage
	must(t, json.Unmarshal([]byte(r.run("features", "--format", "json")), &page))
	last := page.Features[slices.IndexFunc(page.Features, func(f browse.Feature) bool {
		return strings.HasPrefix(f.Functions[0].Path, "stall") && !slices.ContainsFunc(seeds, func(seed answer.Feature) bool { return seed.ID == f.ID })
	})]
	source := strings.Split(r.read(last.Functions[0].Path), "\n")[1] + `\n`
	r.withServer(llmtest.Serve(t, func(number int, request llmtest.Received) llmtest.Step {
		if strings.Contains(request.Body, source) {
			return llmtest.Step{Text: "Feeds parrots with seeds and water."}
		}
		return numbered(number, request)
	}))
	r.run("describe")
	if !isSeed() {
		t.Error("the feature whose description matches the requirement seeds nothing")
	}
}

func TestFeaturesAreFoundByTheirDescriptions(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	r.write("misc/a.py", "def f1(x):\n    return x + 1\n\ndef f2(x):\n    return f1(x)\n")
	isFirst := func(query string) bool { return strings.Contains(r.run("features", query, "-n", "1"), "a.f1") }
	// The second shares no word with the description, and no embedding knows the third.
	queries := []string{"invoice taxes", "billing taxation", "zorblax"}
	if slices.ContainsFunc(queries, isFirst) {
		t.Fatal("the feature is found before it is described")
	}
	r.withServer(llmtest.Serve(t, func(number int, request llmtest.Received) llmtest.Step {
		if strings.Contains(request.Body, "def f1") {
			return llmtest.Step{Text: "Computes invoice taxes for Zorblax."}
		}
		return numbered(number, request)
	}))
	r.run("describe")
	for _, query := range queries {
		if !isFirst(query) {
			t.Errorf("%q finds:\n%s", query, r.run("features", query))
		}
	}
	mustContain(t, r.run("features", "send mail", "-n", "1"), "shop.mail.send_mail")
}

func TestADescriptionOfTheTargetsBodyIsNotUsedForIt(t *testing.T) {
	t.Parallel()
	const target, giveaway = "shop/checkout.py::Checkout.ship", "Track your parcel"
	r := newShop(t)
	before := entityNames(r.context(target))
	r.withServer(llmtest.Serve(t, func(number int, request llmtest.Received) llmtest.Step {
		if strings.Contains(request.Body, giveaway) {
			return llmtest.Step{Text: "Marks a paid order as on its way: " + giveaway + "."}
		}
		return numbered(number, request)
	}))
	r.run("describe")
	mustContain(t, r.run("context", "-r", "Mark a paid order as on its way.", "--format", "json"), "on its way: "+giveaway)
	mustOmit(t, r.run("context", target, "--format", "json"), giveaway)
	if after := entityNames(r.context(target)); !slices.Equal(before, after) {
		t.Errorf("descriptions of the target's folder changed its ranking from %v to %v", before, after)
	}
}

func TestDescriptionsOutliveTheIndex(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	r.withServer(llmtest.Serve(t, numbered))
	r.run("describe")
	must(t, os.WriteFile(r.database(), []byte(strings.Repeat("garbage ", 1000)), 0o600))
	r.mustBeDescribed()
	must(t, os.RemoveAll(r.cache))
	r.mustBeDescribed()
}

func TestDamagedDescriptionsAreLeftAlone(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	want, server := r.run("context", shopTarget), r.withServer(llmtest.Serve(t, numbered))
	r.run("describe")
	paid, damaged := len(server.Requests()), strings.Repeat("garbage ", 1000)
	must(t, os.WriteFile(r.descriptionsFile(), []byte(damaged), 0o600))
	if out := r.try("context", shopTarget); out.stdout != want || strings.Count(out.stderr, "\n") != 1 {
		t.Errorf("want the answer without descriptions and one warning, got %q", out.stderr)
	}
	r.try("describe").mustFail(t, 1, r.descriptionsFile(), "move it away")
	mustAsk(t, server, paid)
	if now, _ := os.ReadFile(r.descriptionsFile()); string(now) != damaged {
		t.Error("the damaged file was changed")
	}
}

func TestKillsWhileDescribing(t *testing.T) {
	r := newArcade(t, 12)
	server := r.withServer(llmtest.Serve(t, numbered))
	start := time.Now()
	r.run("describe", "--jobs", "2")
	wholeRun, random, interrupted := time.Since(start), rand.New(rand.NewPCG(5, 5)), 0
	stored, total := r.described()
	for kill := range modelKills {
		if len(stored) == total {
			must(t, os.Remove(r.descriptionsFile()))
			stored = nil
		}
		asked := len(server.Requests())
		running := r.launch("describe", "--jobs", "2")
		time.Sleep(time.Duration(random.Float64() * float64(wholeRun)))
		if running.killInTime() {
			interrupted++
		}
		now, _ := r.described()
		for id, description := range stored {
			if now[id] != description {
				t.Fatalf("kill %d lost the description %q", kill, description)
			}
		}
		// Only the requests under way may go to waste: this run's, and the last one's that arrived late.
		if wasted := len(server.Requests()) - asked - (len(now) - len(stored)); wasted > 4 {
			t.Fatalf("kill %d wasted %d replies", kill, wasted)
		}
		stored = now
		fresh := r.fresh()
		if fresh.home = r.home; r.run("context", shopTarget, "--format", "json") != fresh.run("context", shopTarget, "--format", "json") {
			t.Fatalf("after kill %d the answer differs from a fresh index's", kill)
		}
	}
	r.run("describe")
	r.mustBeDescribed()
	if t.Logf("%d of %d kills came in time", interrupted, modelKills); interrupted == 0 {
		t.Fail()
	}
}
