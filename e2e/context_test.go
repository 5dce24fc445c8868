package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"featlens/internal/answer"
	"featlens/internal/browse"
	"featlens/internal/prompt"
)

func mustOffer(t *testing.T, got *answer.Answer, names ...string) {
	t.Helper()
	for _, name := range names {
		if !slices.Contains(entityNames(got), name) {
			t.Errorf("%s is not among %v", name, entityNames(got))
		}
	}
}

func entity(t *testing.T, got *answer.Answer, name string) answer.Ranked {
	t.Helper()
	i := slices.Index(entityNames(got), name)
	if i < 0 {
		t.Fatalf("%s is not among %v", name, entityNames(got))
	}
	return got.Entities[i]
}

func TestContextOfTheExample(t *testing.T) {
	got := newShop(t).context(shopTarget)
	mustOffer(t, got, "shop.checkout.Checkout._require", "shop.checkout.Checkout.warehouse", "shop.stock.Warehouse.restock", "shop.orders.Status.REFUNDED")
	if want := (answer.Target{Name: "shop.checkout.Checkout.refund", Path: "shop/checkout.py", StartLine: 35, Exists: true}); *got.Target != want {
		t.Errorf("the target is %+v, want %+v", *got.Target, want)
	}
	mail := entity(t, newShop(t).context(shopTarget, "-n", "40"), "shop.mail.send_mail")
	if want := (answer.Entity{Name: mail.Name, Kind: "function", Path: "shop/mail.py", StartLine: 16, EndLine: 19,
		Signature: "def send_mail(recipient: str, subject: str, body: str) -> None"}); mail.Entity != want || mail.Import != "" {
		t.Errorf("got %+v, want %+v with no import", mail, want)
	}
	if len(got.Entities) != 15 || !slices.IsSortedFunc(got.Entities, func(a, b answer.Ranked) int { return int(1e4 * (b.Score - a.Score)) }) {
		t.Errorf("want 15 entities, best first: %+v", got.Entities)
	}
	for _, e := range got.Entities {
		if len(e.Why) == 0 || e.Name == got.Target.Name {
			t.Errorf("%+v has no reason, or is the target", e)
		}
	}
	for _, relation := range got.Relations {
		mustOffer(t, got, relation.From, relation.To)
	}
	if len(got.Features) == 0 || len(got.Relations) == 0 || got.Tokens != prompt.Tokens(got.Context) {
		t.Errorf("features, relations or the token count are wrong: %+v", got)
	}
	mustContain(t, got.Context, "def refund(self, order: Order) -> None", "## `shop/stock.py`", "class Warehouse:\n")
}

func TestNothingIsPrintedTwice(t *testing.T) {
	context := newShop(t).context(shopTarget, "-n", "200", "--budget", "100000").Context
	for _, line := range []string{"def restock(", "def pay(", "def send_mail(", "self.gateway = gateway", "class Order:\n", "def total(", "PAID = "} {
		if count := strings.Count(context, line); count != 1 {
			t.Errorf("%q is printed %d times:\n%s", line, count, context)
		}
	}
}

func TestAnOpenFileIsLeftOut(t *testing.T) {
	r := newShop(t)
	whole, without := r.context(shopTarget), r.context(shopTarget, "--file-is-open")
	for _, part := range []string{"import logging", "def ship("} {
		if !strings.Contains(whole.Context, part) || strings.Contains(without.Context, part) {
			t.Errorf("%q must be in the first prompt alone:\n%s\n%s", part, whole.Context, without.Context)
		}
	}
	mustContain(t, without.Context, "def refund(", "def _require(", "def restock(")
}

func TestALargeBudgetIsSpentOnBodies(t *testing.T) {
	r := newRepo(t, "-- fees.py --\ndef fee(zone):\n"+strings.Repeat("    zone = zone * 7 + 1\n", 600)+"    return zone\n")
	for budget, want := range map[string]string{"3200": "its body doesn't fit the budget:\ndef fee(zone): ...", "20000": "    return zone\n"} {
		mustContain(t, r.run("context", "tests/test_fees.py::test_fee", "-r", "Test fees.fee.", "--budget", budget), want)
	}
}

func TestFormsOfTarget(t *testing.T) {
	r := newShop(t)
	const requirement = "Email the customer the total price of the order."
	for target, want := range map[string]answer.Target{
		"shop/checkout.py:37":               {Name: "shop.checkout.Checkout.refund", Path: "shop/checkout.py", StartLine: 35, Exists: true},
		"./shop/checkout.py:35:9":           {Name: "shop.checkout.Checkout.refund", Path: "shop/checkout.py", StartLine: 35, Exists: true},
		r.path("shop/checkout.py") + ":36":  {Name: "shop.checkout.Checkout.refund", Path: "shop/checkout.py", StartLine: 35, Exists: true},
		"shop/checkout.py::Checkout.remind": {Name: "shop.checkout.Checkout.remind", Path: "shop/checkout.py", StartLine: 42},
		"shop/checkout.py:34":               {Name: "shop.checkout.Checkout", Path: "shop/checkout.py", StartLine: 42},
		"shop/reports.py":                   {Name: "shop.reports", Path: "shop/reports.py", StartLine: 28},
		"shop/receipts.py":                  {Name: "shop.receipts", Path: "shop/receipts.py", StartLine: 1},
		"shop/post/receipts.py::send":       {Name: "shop.post.receipts.send", Path: "shop/post/receipts.py", StartLine: 1},
	} {
		got := r.context(target, "-r", requirement, "-n", "30")
		if *got.Target != want {
			t.Errorf("%s is %+v, want %+v", target, *got.Target, want)
		}
		wantImport := "from shop.mail import send_mail"
		if want.Path == "shop/checkout.py" {
			wantImport = ""
		}
		if got := entity(t, got, "shop.mail.send_mail").Import; got != wantImport {
			t.Errorf("%s: the import is %q, want %q", target, got, wantImport)
		}
	}

	command := r.command("context", "-r", "-", "--format", "json")
	command.Stdin = strings.NewReader("\ufeff" + requirement + "\r\n")
	if piped := r.finish(command).stdout; piped != r.run("context", "-r", requirement, "--format", "json") {
		t.Errorf("a requirement on standard input gives another answer:\n%s", piped)
	} else {
		mustContain(t, piped, `"target": null`, "shop.orders.Order.total")
	}
}

func TestRootAndRelativePaths(t *testing.T) {
	r := newShop(t)
	want := r.run("context", shopTarget)
	r.commitAll()
	inside, elsewhere := repoAt(t, r.path("shop")), repoAt(t, t.TempDir())
	for _, got := range []string{
		inside.run("context", "checkout.py::Checkout.refund"), inside.run("context", shopTarget), elsewhere.run("context", "--repo", r.dir, shopTarget),
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if name := elsewhere.context("--repo", r.path("shop"), "checkout.py::Checkout.refund").Target.Name; name != "shop.checkout.Checkout.refund" {
		t.Errorf("with a package as the root, the target is %s", name)
	}
}

func TestBadRequests(t *testing.T) {
	r := newShop(t)
	r.write(".gitignore", "ignored.py\n")
	r.write("ignored.py", "def f(): pass\n")
	for args, wants := range map[string][]string{
		"shop/checkout.py::Checkout.refnud":         {"no function refnud", "shop/checkout.py::Checkout.refund"},
		"shop/checkout.py::Chekout.refund":          {"no class Chekout", "shop/checkout.py::Checkout.refund"},
		"shop/chekout.py:3 -r x":                    {"no file shop/chekout.py", "shop/checkout.py"},
		"shop/checkout.py:900":                      {"only 41 lines"},
		"shop/checkout.py:0":                        {"lines count from 1"},
		"shop/checkout.py::Checkout._require":       {"no doc comment", "-r"},
		"shop/checkout.py::log":                     {"variable"},
		"shop/checkout.py::a..b":                    {"not a function's name"},
		"shop -r x":                                 {"not a source file"},
		"ignored.py::f -r x":                        {".gitignore"},
		"../other.py -r x":                          {"outside the repository"},
		"":                                          {"give a requirement"},
		"-r x -n 0":                                 {"more than 0"},
		"-r x -n 9999":                              {"from 1 to 200"},
		"-r x --budget 3":                           {"budget"},
		"-r x --method magic":                       {"bm25"},
		"-r x --repo missing":                       {"missing"},
		"-r x --repo /":                             {"root"},
		"-r x --repo " + r.home:                     {"home"},
		"-r x --repo " + t.TempDir():                {"no source file"},
		strings.Repeat("a", 5000) + ".py::f -r x":   {"longer than"},
		"shop/checkout.py shop/orders.py -r either": {"at most 1"},
	} {
		out := r.try(append([]string{"context"}, strings.Fields(args)...)...)
		if out.code == 0 || out.stdout != "" {
			t.Errorf("context %s exited with %d and printed %q", args, out.code, out.stdout)
		}
		mustContain(t, out.stderr, wants...)
	}
	command := r.command("context", "-r", "-")
	command.Stdin = strings.NewReader(strings.Repeat("word ", 1<<20))
	mustContain(t, r.finish(command).stderr, "longer than 256 KB")
}

func TestTestCodeIsOnlyForTests(t *testing.T) {
	r := newShop(t)
	r.write("tests/helpers.py", "def refund_paid_order(order):\n    \"\"\"Give a paid order's money back.\"\"\"\n")
	for _, args := range [][]string{{shopTarget}, {"-r", "refund paid order"}, {shopTarget, "--method", "bm25"}} {
		if out := r.run(append([]string{"context", "-n", "200"}, args...)...); strings.Contains(out, "refund_paid_order") {
			t.Errorf("context %v offers test code", args)
		}
	}
	mustOffer(t, r.context("tests/test_refund.py", "-r", "Refund a paid order.", "-n", "200"), "tests.helpers.refund_paid_order")
}

func TestTheBudgetHolds(t *testing.T) {
	r := newShop(t)
	everything := strings.Repeat(r.read("shop/orders.py")+r.read("shop/checkout.py")+"订单退款 ", 10)
	for _, budget := range []int{50, 120, 400, 1500} {
		got := r.context(shopTarget, "-r", everything, "-n", "200", "--budget", fmt.Sprint(budget))
		if tokens := prompt.Tokens(got.Context); tokens > budget || tokens < budget/2 {
			t.Errorf("a budget of %d gives %d tokens", budget, tokens)
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	r := newRepo(t, "-- lone.py --\ndef f():\n    \"\"\"Do nothing.\"\"\"\n")
	mustContain(t, r.run("context", "lone.py::f", "--format", "json"), `"features": []`, `"entities": []`, `"relations": []`)
}

func TestFeaturesAndStatus(t *testing.T) {
	r := newShop(t)
	var page browse.FeaturePage
	must(t, json.Unmarshal([]byte(r.run("features", "email", "-n", "1", "--format", "json")), &page))
	if len(page.Features) != 1 || !slices.ContainsFunc(page.Features[0].Functions, func(e answer.Entity) bool { return e.Name == "shop.mail.send_mail" }) {
		t.Errorf("the feature for email is %+v", page)
	}
	mustContain(t, r.run("index"), "Indexed 9 files")
	mustContain(t, r.run("status"), r.database(), "python")
}

func TestEvalOnOwnCodeAndOnABenchmark(t *testing.T) {
	r := newShop(t)
	mustContain(t, r.run("eval", "--method", "featlens,bm25", "--form", "full,name,nowhere"), "DR@15", "bm25      nowhere")

	// Of the four labels, one names nothing and one is too far away for the baseline.
	bench := newRepo(t, `-- tasks.jsonl --
{"namespace": "shop.checkout.Checkout.ship", "project_path": "p", "completion_path": "p/shop/checkout.py", "signature_position": [1, 1], "requirement": {"Functionality": "Ship it, and send_mail.", "Arguments": ""}, "dependency": {"intra_class": ["shop.checkout.Checkout._require", "shop.checkout.Checkout.nothing"], "intra_file": ["shop.checkout.log"], "cross_file": ["shop.mail.send_mail"]}}
{"namespace": "shop.checkout.gone", "project_path": "p", "completion_path": "p/shop/checkout.py", "dependency": {"intra_file": ["shop.checkout.log"]}}
`)
	for _, name := range []string{"__init__", "checkout", "mail"} {
		bench.write("p/shop/"+name+".py", r.read("shop/"+name+".py"))
	}
	args := []string{"eval", "--tasks", "tasks.jsonl", "--projects", ".", "--method", "file", "--json", "scores.jsonl"}
	mustContain(t, strings.Join(strings.Fields(bench.run(args...)), " "), "file full 1 0.500 0.500 (0.500–0.500) 0.500", "0.500 1.000 0.000", "Left out: 1 of p")
	mustContain(t, bench.read("scores.jsonl"), `{"name":"shop.mail.send_mail","scope":"cross_file","rank":0,"resolved":true}`)
	// A name that only the requirement has isn't shown, and a label that the body lacks isn't missed.
	bench.run("eval", "--tasks", "tasks.jsonl", "--projects", ".", "--method", "none,featlens", "--json", "shown.jsonl")
	mustContain(t, bench.read("shown.jsonl"), `"unshown":["shop.checkout.Checkout._require","shop.mail.send_mail"]`, `"unshown":[]`)
	if out := bench.try(append(args, "--min-recall", "0.6")...); out.code != 1 {
		t.Errorf("a recall below the floor exits with %d", out.code)
	}
}
