package typescript

import "featlens/internal/code"

// Overrides implements lang.Linker. A property may implement a method, and the reverse.
func (l *linker) Overrides(member, base *code.Entity) bool {
	// An object literal's members count as static, and they implement an interface's.
	isSameSide := member.Is(code.Static) == base.Is(code.Static) || l.Owner(member).Kind.IsValue()
	return isSameSide && !base.Is(flagSecret) && !member.Is(flagSecret|flagAssigned)
}

// Selects implements lang.Linker. Overloads share one body.
func (l *linker) Selects(_, _ *code.Entity) bool { return true }
