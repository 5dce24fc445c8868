package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"featlens/internal/engine"
)

// completeTarget completes a command's only argument.
func completeTarget(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	directive := cobra.ShellCompDirectiveNoFileComp
	repo, _ := command.Flags().GetString("repo")
	e, err := engine.Open(engine.Options{Repo: repo})
	if err != nil || len(args) > 0 {
		return nil, directive
	}
	defer e.Close()
	targets, err := e.CompleteTarget(command.Context(), typed)
	if err != nil {
		return nil, directive
	}
	// A tab or a line end would be read as part of the shell's protocol, and an escape would reach the terminal.
	targets = slices.DeleteFunc(targets, func(target string) bool { return oneLine(target) != target })
	if slices.ContainsFunc(targets, func(target string) bool { return !strings.Contains(target, "::") }) {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return targets, directive
}

// addBuiltInCommands adds cobra's own commands early, in order to give them examples.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	const bash, zsh = "  source <(featlens completion bash)", "  source <(featlens completion zsh)"
	for path, example := range map[string]string{
		"help":                  "  featlens help context",
		"completion":            bash + "\n" + zsh,
		"completion bash":       bash,
		"completion zsh":        zsh,
		"completion fish":       "  featlens completion fish | source",
		"completion powershell": "  featlens completion powershell | Out-String | Invoke-Expression",
	} {
		if command, _, err := root.Find(strings.Fields(path)); err == nil {
			command.Example = example
		}
	}
}
