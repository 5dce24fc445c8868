package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"featlens/internal/browse"
	"featlens/internal/engine"
)

// featuresPerQuery is how many features a query shows by default.
const featuresPerQuery = 10

func (a *app) featuresCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "features [QUERY]",
		Short: "List what the repository can already do",
		Long: `List the repository's features: groups of a few functions that do one thing
together. With a query, list those whose functions or descriptions are most like it.`,
		Example: "  featlens features\n  featlens features \"parse the job's logs\" -n 3",
	}
	limit := command.Flags().IntP("limit", "n", 0,
		fmt.Sprintf("the most features to list (default: all, or %d with a query)", featuresPerQuery))
	format := addChoice(command, "format", "what to print", "text", "text", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		query := browse.FeatureQuery{Query: strings.Join(args, " "), Limit: *limit}
		if len(args) > 0 && query.Limit == 0 {
			query.Limit = featuresPerQuery
		}
		return a.withEngine(func(e *engine.Engine) error {
			page, err := e.Features(command.Context(), query)
			if err != nil {
				return err
			}
			if format.value == "json" {
				return writeJSON(command.OutOrStdout(), page)
			}
			if page.Total == 0 {
				warn("no feature was found")
			}
			var out strings.Builder
			for _, f := range page.Features {
				fmt.Fprintln(&out, f.Description)
				for _, function := range f.Functions {
					fmt.Fprintf(&out, "  %s\t%s:%d\n", function.Name, function.Path, function.StartLine)
				}
				out.WriteString("\n")
			}
			return writeColumns(command.OutOrStdout(), out.String())
		})
	}
	return command
}
