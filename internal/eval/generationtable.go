package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/llm"
)

// measure is one figure of an attempt, and whether the attempt has it.
type measure func(Attempt) (float64, bool)

func reuse(a Attempt) (float64, bool) {
	return float64(len(a.Reused)) / float64(len(a.Dependencies)), len(a.Dependencies) > 0
}

func passing(a Attempt) (float64, bool) { return oneIf(a.Passed != nil && *a.Passed), a.Passed != nil }
func usable(a Attempt) (float64, bool)  { return oneIf(a.Problem == ""), true }
func length(a Attempt) (float64, bool)  { return float64(a.Lines), a.Problem == "" }

func spent(a Attempt) llm.Spent { return *cmp.Or(a.Spent, &llm.Spent{}) }

func tokensIn(a Attempt) (float64, bool)  { return float64(spent(a).Input), a.Spent != nil }
func tokensOut(a Attempt) (float64, bool) { return float64(spent(a).Output), a.Spent != nil }

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// gainOver returns the measure's gain over the baseline's attempt at the same task.
func (m measure) gainOver(baseline []Attempt) measure {
	byTask := map[[2]string]Attempt{}
	for _, a := range baseline {
		byTask[[2]string{a.Project, a.Task}] = a
	}
	return func(a Attempt) (float64, bool) {
		other, isShared := byTask[[2]string{a.Project, a.Task}]
		value, has := m(a)
		base, _ := m(other)
		return value - base, has && isShared
	}
}

// format writes a mean and its interval, given how many values they come from.
type format func(i Interval, count int) string

// unseen widens an interval that has no width, as when no task passes, to Wilson's
// 95% bound for count tries. Resampling alone would claim a certainty that a small
// sample lacks.
func unseen(i Interval, count int) float64 {
	const z = 1.96
	return oneIf(i.Low == i.High) * z * z / (float64(count) + z*z)
}

func shares(i Interval, count int) string {
	return Interval{i.Mean, i.Low - unseen(i, count)*i.Low, i.High + unseen(i, count)*(1-i.High)}.String()
}

func gains(i Interval, count int) string {
	return fmt.Sprintf("%+.3f (%+.3f to %+.3f)", i.Mean, i.Low-unseen(i, count)*(1+i.Low), i.High+unseen(i, count)*(1-i.High))
}

func counts(i Interval, _ int) string {
	return fmt.Sprintf("%.1f (%.1f–%.1f)", i.Mean, i.Low, i.High)
}

// over returns how many of the attempts have the measure, and its mean with an
// interval by project.
func (m measure) over(attempts []Attempt, write format) (count int, cell string) {
	var projects [][]float64
	for _, own := range groupBy(attempts, func(a Attempt) string { return a.Project }) {
		var values []float64
		for _, a := range own {
			if value, has := m(a); has {
				values = append(values, value)
			}
		}
		if count += len(values); len(values) > 0 {
			projects = append(projects, values)
		}
	}
	if count == 0 {
		return 0, "-"
	}
	return count, write(Bootstrap(projects), count)
}

// Tables returns, with tabs between cells, the figures of each set of completions
// and how each differs from the first; byProject gives each project its own rows as well.
func (r *GenerationReport) Tables(byProject bool) string {
	var quality, cost, differences strings.Builder
	qualityRow := func(table *strings.Builder, label string, attempts []Attempt, reuse, passing measure, write format) {
		withDependencies, reused := reuse.over(attempts, write)
		counted, passed := passing.over(attempts, write)
		fmt.Fprintf(table, "%s\t%d\t%s\t%d\t%s\n", label, withDependencies, reused, counted, passed)
	}
	cell := func(m measure, attempts []Attempt, write format) string {
		_, cell := m.over(attempts, write)
		return cell
	}
	sets := groupBy(r.Attempts, func(a Attempt) string { return a.Set })
	for i, attempts := range append(slices.Clone(sets), r.References) {
		name := attempts[0].Set
		qualityRow(&quality, name, attempts, reuse, passing, shares)
		if byProject {
			for _, own := range groupBy(attempts, func(a Attempt) string { return a.Project }) {
				qualityRow(&quality, "  "+own[0].Project, own, reuse, passing, shares)
			}
		}
		fmt.Fprintf(&cost, "%s\t%d\t%s\t%s\t%s\t%s\n", name, len(attempts), cell(usable, attempts, shares),
			cell(length, attempts, counts), cell(tokensIn, attempts, counts), cell(tokensOut, attempts, counts))
		if 0 < i && i < len(sets) {
			qualityRow(&differences, name, attempts, measure(reuse).gainOver(sets[0]), measure(passing).gainOver(sets[0]), gains)
		}
	}
	const columns = "\twith dependencies\tDIR@1\tcounted\tPass@1\n"
	tables := "Each mean has its 95% interval.\ncompletions" + columns + quality.String() +
		"\ncompletions\ttasks\tusable\tlines of code\ttokens in\ttokens out\n" + cost.String()
	if len(sets) > 1 {
		tables += "\ngain over " + sets[0][0].Set + columns + differences.String()
	}
	if slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return spent(a).Estimated }) {
		tables += "\nTokens are estimated where the server gave no counts.\n"
	}
	return tables + LeftOutLines(r.LeftOut)
}
