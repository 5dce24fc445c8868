package prompt

import (
	"sync"
	"sync/atomic"

	"featlens/internal/code"
	"featlens/internal/parallel"
)

// sheet returns a file's sheet, which from then on has its place in the prompt.
func (g *page) sheet(file *code.File) *sheet {
	if g.sheets[file] == nil {
		if read := g.readAhead[file]; read != nil {
			g.sheets[file] = read()
		}
		if g.sheets[file] == nil {
			g.sheets[file] = g.readSheet(file)
		}
		g.order = append(g.order, g.sheets[file])
	}
	return g.sheets[file]
}

func (g *page) readSheet(file *code.File) *sheet {
	var source []byte
	if g.View.Snapshot().Has(file.Path) {
		source = g.View.Text(file.Path)
	}
	var masked code.Span
	if g.Target != nil && g.Target.File == file && !g.IsEdit {
		masked = g.Target.Body
	}
	return newSheet(file, g.View.Language(file.Path), source, masked)
}

// startReading has another core make the sheets of the files that ranked best, until stop is called. One that
// can't be read is nil, and so counts against the answer only if the prompt does need it.
func (g *page) startReading() (stop func()) {
	const mostFiles = 40
	var queue []func() *sheet
	snapshot := g.View.Snapshot()
	for _, e := range g.Pool {
		file := e.File
		if len(queue) == mostFiles || g.readAhead[file] != nil || g.Target != nil && file == g.Target.File || !snapshot.Has(file.Path) {
			continue
		}
		g.readAhead[file] = sync.OnceValue(func() *sheet {
			source, err := snapshot.Text(file.Path)
			if err != nil {
				return nil
			}
			language, _ := snapshot.Of(file.Path)
			return newSheet(file, language, source, code.Span{})
		})
		queue = append(queue, g.readAhead[file])
	}
	var isStopped atomic.Bool
	parallel.Start(func() {
		for i := 0; i < len(queue) && !isStopped.Load(); i++ {
			queue[i]()
		}
	})
	return func() { isStopped.Store(true) }
}
