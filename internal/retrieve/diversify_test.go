package retrieve

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAHabitTakesTheLastPlace(t *testing.T) {
	const files = `
-- audit.py --
def record(): ...
-- clock.py --
def now(): ...
-- door.py --
from audit import record
from clock import now
class Door:
    a = b = c = d = e = f = g = h = i = 0
    def lock(self):
        return record(), self.a, self.b
    def unlock(self):
        return %s, self.a, self.b
    def knock(self):
        return now()
    def wedge(self): ...
`
	scores := map[string]float32{"door.Door.a": 0.9, "door.Door.b": 0.9, "clock.now": 0.21}
	for i, name := range strings.Fields("c d e f g h i") {
		scores["door.Door."+name] = 0.3 - float32(i)/100
	}
	for _, c := range []struct {
		name, call string
		score      float32
		limit      int
		want       string
	}{
		{"the only pick of its module stays", "record()", 0.1, 10, "h now record"},
		{"one user makes no habit", "None", 0.1, 10, "h i now"},
		{"it is far less likely", "record()", 0.05, 10, "h i now"},
		{"the answer is short", "record()", 0.1, 9, "g h i"},
	} {
		sc := scene{target: "door.Door.wedge", requirement: "Wedge the door.", preferences: maps.Clone(scores), isFinal: true}
		sc.preferences["audit.record"] = c.score
		result := openRepo(t, fmt.Sprintf(files, c.call)).retrieve(sc, c.limit)
		var names []string
		for i, pick := range result.Picks {
			if names = append(names, pick.Entity.Name); i > 0 && pick.Score > result.Picks[i-1].Score {
				t.Errorf("%s: %s scores more than the pick before it", c.name, pick.Entity.Name)
			}
		}
		if got := strings.Join(names[c.limit-3:], " "); got != c.want {
			t.Errorf("%s: the picks end with %s, want %s", c.name, got, c.want)
		}
		if len(slices.Compact(slices.Clone(result.Pool))) != len(result.Pool) || result.Pool[c.limit-1] != result.Picks[c.limit-1].Entity {
			t.Errorf("%s: the pool doesn't start with the picks", c.name)
		}
	}
}
