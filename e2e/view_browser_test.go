//go:build integration

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is headless Chromium. Its test fails if a page writes to the console or
// asks for anything but itself.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	url      string
	loads    int
	troubles []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if named := os.Getenv("FEATLENS_TEST_CHROMIUM"); named != "" {
		path, err = named, nil
	}
	if err != nil {
		t.Fatalf("%v; install Chromium, or name it in FEATLENS_TEST_CHROMIUM", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(hangLimit),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-lcd-text", true),
		// Chromium looks up its maker's hosts at every start, whatever the page.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopClock := context.WithTimeout(context.Background(), 2*hangLimit)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	b := &browser{t: t}
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(ctx, chromedp.WithListener(b.hear))
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		for _, trouble := range b.takeTroubles() {
			t.Error(trouble)
		}
	})
	b.do(chromedp.EmulateViewport(1440, 860))
	return b
}

func (b *browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := event.Request.URL; url == b.url {
			b.loads++
		} else if !strings.HasPrefix(url, "data:") {
			b.troubles = append(b.troubles, "a request for "+url)
		}
	case *runtime.EventConsoleAPICalled:
		b.troubles = append(b.troubles, fmt.Sprintf("console.%s: %s", event.Type, event.Args[0].Value))
	case *runtime.EventExceptionThrown:
		b.troubles = append(b.troubles, "an exception: "+event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		// Verbose entries are remarks on the machine's speed.
		if event.Entry.Level != "verbose" {
			b.troubles = append(b.troubles, "the browser logged: "+event.Entry.Text)
		}
	}
}

func (b *browser) takeTroubles() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	troubles := b.troubles
	b.troubles = nil
	return troubles
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// view writes a page of the repository and opens it.
func (b *browser) view(r *repo, args ...string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "page.html")
	r.run(append([]string{"view", "-o", path}, args...)...)
	b.mu.Lock()
	b.url, b.loads = fileURI(path), 0
	b.mu.Unlock()
	b.do(chromedp.Navigate(fileURI(path)))
	b.settle()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.loads != 1 {
		b.t.Fatalf("the page's own request was heard %d times, so others might be missed", b.loads)
	}
}

func evaluate[T any](b *browser, expression string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(expression, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s %v: %v", expression, args, err)
	}
	return value
}

// settle waits until what has changed is drawn.
func (b *browser) settle() {
	b.t.Helper()
	evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))
		.then(() => Promise.allSettled(document.getAnimations().map((a) => a.finished))).then(() => true)`)
}

// text returns what the matching elements say, one after another.
func (b *browser) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%q)].map((e) => e.textContent).join("\n")`, selector)
}

func (b *browser) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, `document.querySelectorAll(%q).length`, selector)
}

// click moves the real pointer to the first match that has the text, so whatever
// lies on top there gets the click. A frame is clicked on its heading.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	at := evaluate[[2]float64](b, `{
		const found = [...document.querySelectorAll(%q)].find((e) => (e.textContent + e.title).includes(%q));
		found.scrollIntoView({block: "nearest"});
		const box = found.getBoundingClientRect();
		[box.x + box.width / 2, box.y + Math.min(box.height / 2, 8)];
	}`, selector, text)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.settle()
}

func (b *browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
	b.settle()
}

// tabTo presses Tab until a match has the focus.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 200 {
		if b.do(chromedp.KeyEvent("\t")); evaluate[bool](b, `document.activeElement.matches(%q)`, selector) {
			return
		}
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}

func (b *browser) prefer(scheme string) {
	b.t.Helper()
	params := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, params); err != nil {
		b.t.Fatal(err)
	}
	b.settle()
}

func (b *browser) screenshot() []byte {
	b.t.Helper()
	image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		b.t.Fatal(err)
	}
	return image
}
