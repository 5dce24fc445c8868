package source

import "time"

// A Stamp is what the file system says about one version of a file. Times are
// nanoseconds since the Unix epoch. Changed and Inode are zero on systems that
// lack them.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

const (
	// Kernels stamp files from a clock that ticks every 16 ms or faster.
	fineTick = 50 * time.Millisecond
	// FAT keeps times to two seconds.
	coarseTick = 2*time.Second + fineTick
)

// Settled reports whether every edit after readAt, the moment just before the
// content was read, must give the file another stamp. If not, a second edit
// within the same clock tick may hide behind an equal stamp, and the content
// has to be read again next time.
func (s Stamp) Settled(readAt time.Time) bool {
	now := readAt.UnixNano()
	if s.Changed == 0 {
		return tickEnded(s.Modified, now)
	}
	// Archives can date a file in the future. Its change time still tells.
	postdated := s.Modified > now+int64(coarseTick)
	return tickEnded(s.Changed, now) && (postdated || tickEnded(s.Modified, now))
}

func tickEnded(stamped, now int64) bool {
	tick := fineTick
	if stamped%int64(time.Second) == 0 {
		tick = coarseTick
	}
	return stamped < now-int64(tick)
}
