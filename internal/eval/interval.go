package eval

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Interval is a mean and its 95% confidence interval.
type Interval struct{ Mean, Low, High float64 }

func (i Interval) String() string { return fmt.Sprintf("%.3f (%.3f–%.3f)", i.Mean, i.Low, i.High) }

// Bootstrap returns the mean of all the values, with an interval from resampling
// whole groups, since the tasks of one project aren't independent. A lone group's
// values are resampled one by one.
func Bootstrap(groups [][]float64) Interval {
	const resamples = 2000
	if len(groups) == 1 {
		groups = slices.Collect(slices.Chunk(groups[0], 1))
	}
	sums := make([]float64, len(groups))
	for i, group := range groups {
		for _, value := range group {
			sums[i] += value
		}
	}
	mean := func(choose func(int) int) float64 {
		sum, count := 0.0, 0
		for i := range groups {
			chosen := choose(i)
			sum, count = sum+sums[chosen], count+len(groups[chosen])
		}
		return sum / float64(count)
	}
	random := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, resamples)
	for i := range means {
		means[i] = mean(func(int) int { return random.IntN(len(groups)) })
	}
	slices.Sort(means)
	return Interval{mean(func(i int) int { return i }), means[resamples/40], means[resamples-1-resamples/40]}
}
