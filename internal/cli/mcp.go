package cli

import (
	"os"

	"github.com/spf13/cobra"

	"featlens/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve coding agents over the Model Context Protocol",
		Long: `Serve the read-only tools plan_change, find_dependencies, review_change,
list_features and show_entity on standard input and output. A coding agent starts
this command itself, once 'featlens setup' has added it to the project.

It serves the repository that it is started in or for, and its client's roots.`,
		Example: `  claude mcp add featlens -- featlens mcp
  codex mcp add featlens -- featlens mcp
  featlens mcp --repo ~/src/shop`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				warn("waiting for an MCP client on standard input; 'featlens mcp --help' shows how to set one up")
			}
			expectLargeHeap()
			return mcp.Serve(command.Context(), mcp.Options{Repo: a.repo, Version: command.Root().Version, Warn: warn})
		},
	}
}
