package parallel

import (
	"slices"
	"testing"
)

func TestRunsVisitEachItemOnce(t *testing.T) {
	for _, count := range []int{0, 1, 7, 8, 1000} {
		visits := make([]int, count)
		Runs(visits, 4, func(first int, run []int) {
			for i := range run {
				run[i]++
				visits[first+i]++
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{2}, count)) {
			t.Errorf("%d items were counted as %v", count, visits)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	for broken := range 200 {
		func() {
			defer func() {
				if cause := recover(); cause != broken {
					t.Errorf("item %d panicked, and the caller got %v", broken, cause)
				}
			}()
			Each(200, func(i int) {
				if i == broken {
					panic(i)
				}
			})
		}()
	}
}

func TestAJobAheadRunsOnceAndKeepsItsPanic(t *testing.T) {
	runs := 0
	result := Ahead(func() int { runs++; return 7 })
	if first := result(); first != 7 || result() != 7 || runs != 1 {
		t.Errorf("the job gave %d, and ran %d times", result(), runs)
	}
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("the caller got %v", cause)
		}
	}()
	Ahead(func() int { panic("broken") })()
}
