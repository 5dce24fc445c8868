package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay is how long work may take before it shows progress.
const progressDelay = 300 * time.Millisecond

// progress shows long work on standard error, if that is a terminal.
type progress struct {
	mu    sync.Mutex
	label string
	start time.Time
	bar   *progressbar.ProgressBar
}

func newProgress(label string) *progress { return &progress{label: label, start: time.Now()} }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (p *progress) report(done, total int) {
	if done == total {
		p.clear()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		if time.Since(p.start) < progressDelay || !isTerminal(os.Stderr) {
			return
		}
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(50*time.Millisecond))
	}
	_ = p.bar.Set(done)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
