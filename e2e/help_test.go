package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// commandGroups returns each heading of a help that lists commands, followed by their names.
func commandGroups(help string) (groups [][]string) {
	for _, group := range regexp.MustCompile(`(?m)^(\w.*:)\n((?:  [a-z]+  +[A-Z].*\n)+)`).FindAllStringSubmatch(help, -1) {
		words := []string{group[1]}
		for line := range strings.Lines(group[2]) {
			words = append(words, strings.Fields(line)[0])
		}
		groups = append(groups, words)
	}
	return groups
}

// A command that is given no group would show under a heading of cobra's own.
func TestHelpGroupsTheCommandsByJob(t *testing.T) {
	t.Parallel()
	help := repoAt(t, t.TempDir()).run("--help")
	var groups []string
	for _, group := range commandGroups(help) {
		groups = append(groups, strings.Join(group, " "))
	}
	want := []string{
		"Make a change: plan context review", "Explore the repository: show features view", "Work with a coding agent: setup mcp hook",
		"Have a model write: generate undo describe", "Upkeep: index status eval completion help",
	}
	if difference := cmp.Diff(want, groups); difference != "" {
		t.Errorf("the groups differ (-want +got):\n%s\n%s", difference, help)
	}
}
