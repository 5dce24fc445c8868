package source

import (
	"testing"
	"time"
)

func TestSettled(t *testing.T) {
	readAt := time.Unix(1000, 500_000_001)
	ago := func(d time.Duration) int64 { return readAt.Add(-d).UnixNano() }
	second := func(s int64) int64 { return time.Unix(s, 0).UnixNano() }
	for name, c := range map[string]struct {
		modified, changed int64
		want              bool
	}{
		"same tick":                    {ago(time.Millisecond), ago(time.Millisecond), false},
		"ticks later":                  {ago(time.Second / 10), ago(time.Second / 10), true},
		"backdated just now":           {ago(time.Hour), ago(time.Millisecond), false},
		"whole seconds, recent":        {second(999), second(999), false},
		"whole seconds, old":           {second(998), second(998), true},
		"unpacked from an archive":     {second(5), ago(time.Second / 10), true},
		"postdated":                    {ago(-time.Hour), ago(time.Second), true},
		"server clock ahead":           {ago(-time.Hour), ago(-time.Hour), false},
		"no change time, recent":       {ago(time.Millisecond), 0, false},
		"no change time, long settled": {ago(time.Second), 0, true},
	} {
		if got := (Stamp{Modified: c.modified, Changed: c.changed}).Settled(readAt); got != c.want {
			t.Errorf("%s: settled = %v", name, got)
		}
	}
}
