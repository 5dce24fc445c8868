package python

import (
	"strings"

	"featlens/internal/code"
)

// Overrides implements lang.Linker. Assigning to self.x in two classes sets one attribute,
// and a name such as __secret is mangled into another in each class.
func (l *linker) Overrides(member, base *code.Entity) bool {
	isDeclared := func(e *code.Entity) bool { return e.Kind != code.Attribute || e.Is(code.Static) }
	isMangled := strings.HasPrefix(member.Name, "__") && !strings.HasSuffix(member.Name, "__")
	lacksParams := isProtocol(base.Enclosing()) && len(member.Params) < len(base.Params) && !strings.Contains(member.Signature, "*")
	return isDeclared(member) && isDeclared(base) && !isMangled && !lacksParams
}

// Selects implements lang.Linker.
func (l *linker) Selects(_, _ *code.Entity) bool { return true }

// isProtocol reports whether a class names typing.Protocol as a base, with type arguments or without.
func isProtocol(class *code.Entity) bool {
	_, bases, _ := strings.Cut(class.Signature, "(")
	for base := range strings.FieldsFuncSeq(bases, func(r rune) bool { return strings.ContainsRune(" ,.[)", r) }) {
		if base == "Protocol" {
			return true
		}
	}
	return false
}
