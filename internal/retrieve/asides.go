package retrieve

import (
	"slices"
	"strings"

	"featlens/internal/text"
)

// withoutAsides drops the parts of a doc comment that describe other code: "@see"
// tags, and fenced examples that call the function. They name much that its body
// won't use. Other fenced code stays, since it may be a sketch of the body.
func withoutAsides(requirement, name string) string {
	var kept, block strings.Builder
	for line := range strings.Lines(requirement) {
		trimmed := strings.TrimSpace(line)
		isFence := strings.HasPrefix(trimmed, "```")
		switch {
		case isFence && block.Len() > 0:
			if !slices.Contains(slices.Collect(text.Identifiers(block.String())), name) {
				kept.WriteString(block.String() + line)
			}
			block.Reset()
		case isFence || block.Len() > 0:
			block.WriteString(line)
		case !strings.HasPrefix(trimmed, "@see "):
			kept.WriteString(line)
		}
	}
	return kept.String() + block.String()
}
