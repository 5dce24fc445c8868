//go:build integration

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var viewImage = flag.String("view-image", "", "save a picture of the example repository's graph in this `file`, relative to e2e")

// mustBeLegible fails unless the nodes are all on the screen, apart, and not too small to read.
func (b *browser) mustBeLegible() {
	b.t.Helper()
	faults := evaluate[[]string](b, `{
		const room = document.getElementById("drawing").getBoundingClientRect();
		const nodes = [...document.querySelectorAll(".node")].map((node) => ({node, box: node.getBoundingClientRect()}));
		const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		nodes.flatMap(({node, box}, i) => [
			(box.left < room.left || box.right > room.right || box.top < room.top || box.bottom > room.bottom) && "is cut off",
			box.width < 0.6 * node.offsetWidth && "is too small",
			nodes.slice(0, i).some((other) => meet(box, other.box)) && "covers another",
		].filter(Boolean).map((fault) => node.title + " " + fault));
	}`)
	if len(faults) > 0 {
		b.t.Errorf("in the step %q: %q", b.text("[aria-current=step]"), faults)
	}
}

func (b *browser) mustCount(selector string, want int) {
	b.t.Helper()
	if got := b.count(selector); got != want {
		b.t.Errorf("%d elements match %s, want %d", got, selector, want)
	}
}

func TestViewGraphByPointer(t *testing.T) {
	r, b := newShop(t), newBrowser(t)
	answer := r.context(shopTarget)
	names := entityNames(answer)
	b.view(r, shopTarget)
	mustContain(t, b.text(".node.target"), "refund")
	b.mustCount(".node", 1+len(answer.Entities))
	b.mustBeLegible()
	for i, e := range answer.Entities {
		b.click(fmt.Sprintf("#node-n%d", i), e.Name)
		mustContain(t, b.text("#panel"), append(e.Why, e.Signature, e.Import, fmt.Sprintf("%s:%d", e.Path, e.StartLine), fmt.Sprintf("Rank %d ", i+1))...)
		drawn := evaluate[string](b, `cy.edges(":visible").map((e) =>
			[e.source().id(), e.style("source-label") + e.style("target-label"), e.target().id()].join(" ") + ",").join("")`)
		for _, relation := range answer.Relations {
			if from, to := slices.Index(names, relation.From), slices.Index(names, relation.To); from == i || to == i {
				mustContain(t, drawn, fmt.Sprintf("n%d %s n%d,", from, relation.Kind, to))
			}
		}
	}
	b.click(".node.target", "")
	mustContain(t, b.text("#panel"), "def refund(self, order: Order)", "Give a paid order's money back")
	mustOmit(t, b.text("#panel"), "NotImplementedError")

	b.click("#panel .link", "All picks")
	mustContain(t, b.text("#panel"), "Code to reuse")

	b.click("#steps button", "Seeds")
	b.mustCount(".node.group", len(answer.Features))
	b.mustBeLegible()
	b.click(".node.group", answer.Features[0].Description)
	b.click("#panel .row", "")
	mustContain(t, b.text("#panel"), "def ", "A seed from the feature", answer.Features[0].Description)

	b.click("#steps button", "Expansion")
	b.mustCount(".node .rank", len(answer.Entities))
	b.mustBeLegible()
	b.click(".node.passed", "")
	mustContain(t, b.text("#panel"), "Not ")
}

func TestViewGraphByKeyboard(t *testing.T) {
	r, b := newShop(t), newBrowser(t)
	b.view(r, shopTarget)
	b.tabTo("#node-n1")
	b.press(kb.Enter)
	mustContain(t, b.text("#panel"), "Rank 2 ", r.context(shopTarget).Entities[1].Signature)
	b.press(kb.Escape)
	mustContain(t, b.text("#panel"), "Code to reuse")
	for key, step := range map[string]string{"1": "Seeds", "2": "Expansion", "3": "Final pick"} {
		b.press(key)
		mustContain(t, b.text("[aria-current=step]"), step)
		b.mustCount(".node:focus", 1)
	}
	width := func() float64 {
		return evaluate[float64](b, `document.querySelector(".node").getBoundingClientRect().width`)
	}
	fitted := width()
	if b.press("-"); width() >= fitted {
		t.Error("- doesn't zoom out")
	}
	b.press("++++++0")
	b.mustBeLegible()
}

func TestViewGraphMarksWeakPicks(t *testing.T) {
	r, b := newShop(t), newBrowser(t)
	weak := 0
	for _, e := range r.context(shopTarget, "-n", "30").Entities {
		if e.Weak {
			weak++
		}
	}
	b.view(r, shopTarget, "-n", "30")
	b.mustCount(".node.weak", weak)
	mustContain(t, b.text("#panel"), "Code to reuse", "Unlikely to be needed")
	mustOmit(t, b.text("#panel"), nothingFits)
	b.view(r, "-r", "Compute the orbital period of a satellite from its altitude.")
	mustContain(t, b.text("#panel"), nothingFits)
}

func TestViewGraphOfEveryKindOfRequest(t *testing.T) {
	r, b := newShop(t), newBrowser(t)
	for _, args := range [][]string{
		{"-r", refundRequirement}, {"shop/new.py", "-r", refundRequirement}, {"shop/checkout.py::Checkout", "-r", refundRequirement},
		{payTarget, "-r", payRequirement}, {"shop/checkout.py::Chekout.refund", "-r", refundRequirement},
		{shopTarget, "-n", "1"}, {shopTarget, "-n", "200"}, {shopTarget, "--method", "bm25"}, {shopTarget, "--method", "none"},
	} {
		b.view(r, args...)
		b.mustCount(".node", 1+len(r.context(args...).Entities))
		for _, step := range []string{"1", "2", "3"} {
			b.press(step)
			b.tabTo(".node.target")
			b.press(kb.Enter)
			mustContain(t, b.text("#panel"), "The prompt for it has")
		}
	}
}

func TestViewOfMrjobIsLegibleInBothThemes(t *testing.T) {
	b := newBrowser(t)
	b.view(corpus(t, "deveval/System/mrjob"), "mrjob/hadoop.py::HadoopJobRunner._stream_history_log_dirs")
	for _, step := range []string{"1", "2", "3"} {
		b.press(step)
		b.mustBeLegible()
	}
	colours := func() string {
		return evaluate[string](b, `getComputedStyle(document.body).backgroundColor + " " + cy.edges()[0].style("line-color")`)
	}
	b.prefer("light")
	light := colours()
	b.prefer("dark")
	mustOmit(t, colours(), strings.SplitAfter(light, ") ")...)
	if b.click("#theme", "Light"); colours() != light {
		t.Errorf("the button gave %s, want %s", colours(), light)
	}
}

func TestViewMapByPointerAndKeyboard(t *testing.T) {
	r, b := newShop(t), newBrowser(t)
	b.view(r)
	features := b.count(".result")
	b.mustCount(".tile", features)
	b.click(".frame", "checkout.py")
	mustContain(t, b.text("#trail"), "checkout.py")
	mustContain(t, b.text("#found"), "in checkout.py")
	b.click(".tile", "")
	mustContain(t, b.text("#panel"), "shop/checkout.py:", "def ")
	b.press(kb.Escape + kb.Escape)
	b.mustCount(".result", features)

	b.press("/")
	b.mustCount("#search:focus", 1)
	// The test's keys come with a character even when the page has taken them.
	b.press(kb.Backspace + "(no such [words")
	b.mustCount(".result, .tile.match", 0)
	b.press(kb.Escape + "Track your parcel" + kb.ArrowDown)
	b.mustCount(".result:focus, .tile.match.chosen", 2)
	mustContain(t, b.text("details[open]"), "Checkout.ship", "order.status = Status.SHIPPED")
	b.tabTo(`.neighbours [title="shop.mail.send_mail"]`)
	b.press(kb.Enter)
	mustContain(t, b.text("details[open]"), "def send_mail", "Used by", "Checkout.ship")
}

func TestViewKeepsSourceAsText(t *testing.T) {
	const markup = "<script></script><script>window.injected = 1</script>"
	r, b := newRepo(t, unrulySource), newBrowser(t)
	r.write("<img src=x>/__proto__.py", "def constructor(): return 1\n")
	check := func() {
		t.Helper()
		mustContain(t, b.text("#panel pre"), markup, `\x1b[2J`, "<img src=x onerror=alert(1)>")
		if evaluate[bool](b, `"injected" in window || document.images.length > 0`) {
			t.Error("source became markup")
		}
	}
	b.view(r)
	mustContain(t, b.text("#map"), "<img src=x>")
	b.click("#search", "")
	b.press("</script> injected" + kb.Enter)
	check()
	b.view(r, unrulyTarget, "-r", "Call render_banner. "+markup)
	mustContain(t, b.text(".requirement"), markup)
	b.click(".node", "Banner.render_banner")
	check()
}

func TestViewPolicyForbidsOtherScripts(t *testing.T) {
	b := newBrowser(t)
	b.view(newShop(t))
	mustContain(t, evaluate[string](b, `document.querySelector("meta[http-equiv=Content-Security-Policy]").content`), "default-src 'none'")
	if evaluate[bool](b, `document.body.append(Object.assign(document.createElement("script"), {text: "window.injected = 1"})); "injected" in window`) {
		t.Error("a script that isn't the page's own ran")
	}
	b.settle()
	// This also shows that the tests hear the console.
	mustContain(t, fmt.Sprint(b.takeTroubles()), "Content Security Policy")
}

// What keeps a large map quick is that the document's size follows the screen's and not the repository's.
func TestViewMapOfTwilioStaysUsable(t *testing.T) {
	const maxElements = 5000
	b := newBrowser(t)
	b.view(corpus(t, "deveval/Communications/twilio-fatisar"))
	mustStaySmall := func() {
		t.Helper()
		if elements := b.count("*"); elements > maxElements {
			t.Errorf("the page has %d elements", elements)
		}
	}
	if functions := evaluate[int](b, "data.functions.length"); functions < 2*maxElements {
		t.Fatalf("the map has only %d functions", functions)
	}
	mustStaySmall()
	listed := b.count(".result")
	b.click("#more", "")
	b.mustCount(".result", 2*listed)

	b.click(".frame", "taskrouter")
	mustContain(t, b.text("#trail"), "rest", "taskrouter")
	b.click(".result", "")
	mustContain(t, b.text("details[open]"), "twilio/rest/taskrouter/")
	mustStaySmall()
	b.click("#trail button", "twilio")

	b.click("#search", "")
	b.press("e")
	mustStaySmall()
	b.press(kb.Escape + "RequestValidator compute_signature" + kb.Enter)
	mustContain(t, b.text("details[open]"), "twilio/request_validator.py:", "def compute_signature")
	b.mustCount(".tile.chosen", 1)
}

func TestViewImage(t *testing.T) {
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(1280, 820))
	b.prefer("light")
	b.view(newShop(t), shopTarget)
	b.mustBeLegible()
	if *viewImage == "" {
		return
	}
	picture, err := png.Decode(bytes.NewReader(b.screenshot()))
	must(t, err)
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, inCommonestColours(picture)))
	must(t, os.WriteFile(*viewImage, encoded.Bytes(), 0o644))
}

// inCommonestColours makes a picture of flat colours small enough to commit.
func inCommonestColours(picture image.Image) *image.Paletted {
	uses, bounds := map[color.Color]int{}, picture.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			uses[picture.At(x, y)]++
			// A small patch of one colour matters more than the blended edges of letters.
			if picture.At(x, y) == picture.At(x+2, y+2) && picture.At(x, y) == picture.At(x+1, y+1) {
				uses[picture.At(x, y)] += 20
			}
		}
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return uses[b] - uses[a] })
	paletted := image.NewPaletted(bounds, colours[:min(len(colours), 256)])
	draw.Draw(paletted, bounds, picture, image.Point{}, draw.Src)
	return paletted
}
