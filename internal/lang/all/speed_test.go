//go:build integration

package all

import (
	"testing"
	"time"

	"featlens/internal/index"
	"featlens/internal/lang"
	"featlens/internal/lang/langtest"
)

// BenchmarkLines indexes each language's corpus in turn, with no cache, and reports its lines a second over Python's.
func BenchmarkLines(b *testing.B) {
	extensions := []string{".py", ".go", ".ts", ".js", ".java", ".rs"}
	lines, spent := map[string]int{}, map[string]time.Duration{}
	for b.Loop() {
		for _, extension := range extensions {
			language, _ := Languages().Of("a" + extension)
			for _, dir := range langtest.Corpus(b, extension) {
				start := time.Now()
				snapshot, err := index.New(index.DefaultConfig(dir, lang.Set{language})).Refresh(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				spent[extension] += time.Since(start)
				view := snapshot.View(index.Scope{WithTests: true})
				for _, path := range snapshot.Paths() {
					lines[extension] += int(view.File(path).Module().End)
				}
			}
		}
	}
	speed := func(extension string) float64 { return float64(lines[extension]) / spent[extension].Seconds() }
	b.ReportMetric(speed(".py"), "py-lines/s")
	for _, extension := range extensions[1:] {
		b.ReportMetric(speed(extension)/speed(".py"), extension[1:]+"/py")
	}
}
