package source

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// lineOrigins returns, for each line of after, the index of the line of before
// that it keeps, or -1 for a new line.
func lineOrigins(before, after []string) []int {
	origins := make([]int, len(after))
	for i := range origins {
		origins[i] = -1
	}
	matchLines(before, after, 0, origins)
	return origins
}

// matchLines fills origins, counting the lines of before from offset. The
// library stops looking after a hundred differences, which one long function
// exceeds. So it is shown only the lines that can anchor a match, and each
// stretch between its matches is then treated in the same way.
func matchLines(before, after []string, offset int, origins []int) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	canAnchor := anchorLines(before, after)
	oldLines, oldAt := selectLines(before, canAnchor)
	newLines, newAt := selectLines(after, canAnchor)
	end := lcs.Diff{Start: len(oldLines)}
	var x, y, oldFrom, newFrom int
	for _, gap := range append(lcs.DiffLines(oldLines, newLines), end) {
		for ; x < gap.Start; x, y = x+1, y+1 {
			oldTo, newTo := oldAt[x], newAt[y]
			matchLines(before[oldFrom:oldTo], after[newFrom:newTo], offset+oldFrom, origins[newFrom:newTo])
			origins[newTo] = offset + oldTo
			oldFrom, newFrom = oldTo+1, newTo+1
		}
		x, y = gap.End, gap.ReplEnd
	}
	if oldFrom > 0 {
		matchLines(before[oldFrom:], after[newFrom:], offset+oldFrom, origins[newFrom:])
	}
}

// anchorLines returns a test for the lines that each side has equally often or,
// if there are none, that both sides have.
func anchorLines(before, after []string) func(string) bool {
	inBefore, inAfter := countLines(before), countLines(after)
	asOften := func(line string) bool { return inBefore[line] == inAfter[line] }
	if slices.ContainsFunc(before, asOften) {
		return asOften
	}
	return func(line string) bool { return inBefore[line] > 0 && inAfter[line] > 0 }
}

func countLines(lines []string) map[string]int {
	counts := make(map[string]int, len(lines))
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

func selectLines(lines []string, keep func(string) bool) (kept []string, at []int) {
	for i, line := range lines {
		if keep(line) {
			kept, at = append(kept, line), append(at, i)
		}
	}
	return kept, at
}
