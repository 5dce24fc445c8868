package resolve

import (
	"maps"
	"math/rand/v2"
	"testing"
)

// The Resolver is tested through the fixtures of the languages that use it.

func TestLocalsAgreeWithAStackOfCopies(t *testing.T) {
	type block struct {
		mark   int
		before map[int]int
	}
	random := rand.New(rand.NewPCG(1, 1))
	var locals Locals[int, int]
	var open []block
	want := map[int]int{}
	for step := range 2000 {
		switch name := random.IntN(8); {
		case name == 0:
			open = append(open, block{locals.Mark(), maps.Clone(want)})
		case name == 1 && len(open) > 0:
			last := open[len(open)-1]
			locals.Leave(last.mark)
			open, want = open[:len(open)-1], last.before
		default:
			locals.Bind(name, step)
			want[name] = step
		}
		for name := range 8 {
			wanted, bound := want[name]
			if got, found := locals.Find(name); got != wanted || found != bound {
				t.Fatalf("step %d: name %d is %d, %v; want %d, %v", step, name, got, found, wanted, bound)
			}
		}
	}
}

func TestGuardEndsACycleAndComputesOnce(t *testing.T) {
	var memo Memo[int, int]
	computed := 0
	var length func(node int) int
	length = func(node int) int {
		return memo.Guard(node, func() int {
			computed++
			return 1 + length((node+1)%3)
		})
	}
	if first, again := length(0), length(0); first != 3 || again != 3 || computed != 3 {
		t.Errorf("got %d, then %d, from %d computations; want 3 for each", first, again, computed)
	}
}
