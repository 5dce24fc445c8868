package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// groupBy splits items by a key, keeping the order in which keys first appear.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	positions := map[string]int{}
	for _, item := range items {
		position, known := positions[key(item)]
		if !known {
			position, groups = len(groups), append(groups, nil)
			positions[key(item)] = position
		}
		groups[position] = append(groups[position], item)
	}
	return groups
}

func mean(scores []Score, value func(Score) float64) float64 {
	sum := 0.0
	for _, score := range scores {
		sum += value(score)
	}
	return sum / float64(len(scores))
}

// RecallAt15 returns DR@15 with its interval by project.
func RecallAt15(scores []Score) Interval {
	var projects [][]float64
	for _, own := range groupBy(scores, func(s Score) string { return s.Project }) {
		recalls := make([]float64, len(own))
		for i, score := range own {
			recalls[i] = score.Recall(15)
		}
		projects = append(projects, recalls)
	}
	return Bootstrap(projects)
}

// scopeRecall is the share of all the dependencies in a scope that were picked.
func scopeRecall(scores []Score, scope Scope) string {
	var outcomes []Outcome
	for _, score := range scores {
		outcomes = append(outcomes, score.Dependencies...)
	}
	outcomes = slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Scope != scope })
	if len(outcomes) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f", share(outcomes, func(o Outcome) bool { return o.Rank > 0 && o.Rank <= 15 }))
}

func stageCell(scores []Score, stage func(Score) Stage) string {
	size := mean(scores, func(s Score) float64 { return float64(stage(s).Size) })
	if size == 0 {
		return "-"
	}
	recall := mean(scores, func(s Score) float64 { return float64(stage(s).Hits) / float64(len(s.Dependencies)) })
	return fmt.Sprintf("%.3f / %.3f / %.0f", recall, precision(scores, stage), size)
}

func precision(scores []Score, stage func(Score) Stage) float64 {
	return mean(scores, func(s Score) float64 { return float64(stage(s).Hits) / float64(max(stage(s).Size, 1)) })
}

// Tables returns, with tabs between cells, the figures of each method and form;
// byProject gives each project its own rows as well.
func (r *Report) Tables(byProject bool) string {
	recall := "method\tform\ttasks\tDR@10\tDR@15 (95% interval)\tDR@20\tprecision\tin class\tin file\tcross-file\n"
	stages := "\nStages are given as recall / precision / nodes.\n" +
		"method\tform\tseeds\texpansion\tfinal pick\tedges\ttokens\tshows all names\tmedian ms\treal body resolves\n"
	addRow := func(label string, scores []Score) {
		recall, stages = recall+label+recallCells(scores), stages+label+stageCells(scores)
	}
	for _, scores := range groupBy(r.Scores, func(s Score) string { return string(s.Method) + " " + string(s.Form) }) {
		addRow(fmt.Sprintf("%s\t%s", scores[0].Method, scores[0].Form), scores)
		if byProject {
			for _, own := range groupBy(scores, func(s Score) string { return s.Project }) {
				addRow("  "+own[0].Project+"\t", own)
			}
		}
	}
	return recall + stages + reliabilityTable(r.Scores) + LeftOutLines(r.LeftOut)
}

func finalStage(s Score) Stage { return s.Final }

func recallCells(scores []Score) string {
	at := func(n int) float64 { return mean(scores, func(s Score) float64 { return s.Recall(n) }) }
	return fmt.Sprintf("\t%d\t%.3f\t%s\t%.3f\t%.3f\t%s\t%s\t%s\n", len(scores), at(10), RecallAt15(scores), at(20),
		precision(scores, finalStage), scopeRecall(scores, IntraClass), scopeRecall(scores, IntraFile), scopeRecall(scores, CrossFile))
}

func stageCells(scores []Score) string {
	byTime := slices.SortedFunc(slices.Values(scores), func(a, b Score) int { return cmp.Compare(a.Milliseconds, b.Milliseconds) })
	return fmt.Sprintf("\t%s\t%s\t%s\t%.1f\t%.0f\t%.3f\t%.1f\t%.3f\n",
		stageCell(scores, func(s Score) Stage { return s.Seeds }), stageCell(scores, func(s Score) Stage { return s.Expansion }),
		stageCell(scores, finalStage), mean(scores, func(s Score) float64 { return float64(s.Edges) }),
		mean(scores, func(s Score) float64 { return float64(s.Tokens) }),
		share(scores, func(s Score) bool { return len(s.Unshown) == 0 }), byTime[len(byTime)/2].Milliseconds,
		mean(scores, func(s Score) float64 { return share(s.Dependencies, func(o Outcome) bool { return o.Resolved }) }))
}

// LeftOutLines sums up the tasks that couldn't be run, by project and reason.
func LeftOutLines(leftOut []LeftOut) string {
	var lines strings.Builder
	for i, alike := range groupBy(leftOut, func(l LeftOut) string { return l.Project + l.Reason }) {
		if i == 0 {
			lines.WriteString("\n")
		}
		fmt.Fprintf(&lines, "Left out: %d of %s, such as %s: %s\n", len(alike), alike[0].Project, alike[0].Task, alike[0].Reason)
	}
	return lines.String()
}
