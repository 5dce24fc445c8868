package eval

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Chance is what a pick's score promised, and what came of it.
type Chance struct {
	Score float64 `json:"score"`
	Weak  bool    `json:"weak"`
	Used  bool    `json:"used"`
}

// reliabilityBins split the scores from 0 to 1 evenly.
const reliabilityBins = 10

// reliabilityTable has a row for each form whose picks have chances, or is empty.
func reliabilityTable(scores []Score) string {
	var rows strings.Builder
	scores = slices.DeleteFunc(slices.Clone(scores), func(s Score) bool { return len(s.Chances) == 0 })
	for _, own := range groupBy(scores, func(s Score) string { return string(s.Form) }) {
		var chances []Chance
		for _, score := range own {
			chances = append(chances, score.Chances...)
		}
		var bins [reliabilityBins]struct{ picks, promised, used float64 }
		for _, c := range chances {
			bin := &bins[min(int(c.Score*reliabilityBins), reliabilityBins-1)]
			bin.picks, bin.promised, bin.used = bin.picks+1, bin.promised+c.Score, bin.used+oneIf(c.Used)
		}
		calibrationError := 0.0
		rows.WriteString(string(own[0].Form))
		for _, bin := range bins {
			calibrationError += math.Abs(bin.promised-bin.used) / float64(len(chances))
			rows.WriteString("\t" + shareCell(bin.used, bin.picks))
		}
		weak := slices.DeleteFunc(slices.Clone(chances), func(c Chance) bool { return !c.Weak })
		usedWeak := slices.DeleteFunc(slices.Clone(weak), func(c Chance) bool { return !c.Used })
		fmt.Fprintf(&rows, "\t%.3f\t%.2f\t%s\t%.3f\n", calibrationError, float64(len(weak))/float64(len(chances)),
			shareCell(float64(len(usedWeak)), float64(len(weak))), share(own, func(s Score) bool { return s.Chances[0].Weak }))
	}
	if rows.Len() == 0 {
		return ""
	}
	header := "\nThe share of picks that are used, by score. ECE is the expected calibration error.\nform"
	for i := range reliabilityBins {
		header += fmt.Sprintf("\t%.1f+", float64(i)/reliabilityBins)
	}
	return header + "\tECE\tweak\tused if weak\tnothing fits\n" + rows.String()
}

func shareCell(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", part/whole)
}
