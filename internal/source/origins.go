package source

import "github.com/aymanbagabas/go-udiff/lcs"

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
// exceeds. So it is shown only the lines that both sides have, and each stretch
// that it leaves unmatched is tried again.
func matchLines(before, after []string, offset int, origins []int) {
	oldLines, oldAt := sharedLines(before, after)
	newLines, newAt := sharedLines(after, before)
	if len(oldLines) == 0 {
		return
	}
	end := lcs.Diff{Start: len(oldLines), End: len(oldLines), ReplStart: len(newLines), ReplEnd: len(newLines)}
	var x, y int
	for _, gap := range append(lcs.DiffLines(oldLines, newLines), end) {
		for ; x < gap.Start; x, y = x+1, y+1 {
			origins[newAt[y]] = offset + oldAt[x]
		}
		x, y = gap.End, gap.ReplEnd
		if gap.Start == gap.End || gap.ReplStart == gap.ReplEnd {
			continue
		}
		oldFrom, oldTo, newFrom, newTo := oldAt[gap.Start], oldAt[x-1]+1, newAt[gap.ReplStart], newAt[y-1]+1
		if oldTo-oldFrom < len(before) || newTo-newFrom < len(after) {
			matchLines(before[oldFrom:oldTo], after[newFrom:newTo], offset+oldFrom, origins[newFrom:newTo])
		}
	}
}

// sharedLines returns the lines that also occur in others, and their indexes.
func sharedLines(lines, others []string) (shared []string, at []int) {
	occurs := make(map[string]bool, len(others))
	for _, line := range others {
		occurs[line] = true
	}
	for i, line := range lines {
		if occurs[line] {
			shared, at = append(shared, line), append(at, i)
		}
	}
	return shared, at
}
