package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"featlens/internal/browse"
	"featlens/internal/engine"
)

func (a *app) showCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "show NAME",
		Short: "Print an entity with its users, overrides and tests",
		Long: `Print one function, class, attribute, constant or module: its source, what it
uses, what uses it, what it overrides or implements and the reverse, and its tests.
Callers of a base count as users of its overrides.

NAME is a qualified name, the end of one such as Class.method, path::Class.method,
path:line, or a file's path. Where it fits several, the likeliest is shown and the
others are listed.`,
		Example: `  featlens show send_mail
  featlens show shop/checkout.py::Checkout.pay
  featlens show shop/checkout.py:42 --format json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTarget,
	}
	format := addChoice(command, "format", "what to print", "markdown", "markdown", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.withEngine(func(e *engine.Engine) error {
			found, err := e.Inspect(command.Context(), args[0])
			if err != nil {
				return err
			}
			if format.value == "markdown" {
				_, err = io.WriteString(command.OutOrStdout(), found.Markdown())
				return err
			}
			if len(found.Namesakes) > 0 {
				warn(ambiguity(args[0], found))
			}
			return writeJSON(command.OutOrStdout(), found)
		})
	}
	return command
}

func ambiguity(name string, found *browse.Inspection) string {
	const listed = 10
	message := fmt.Sprintf("%q fits %d definitions, and this is %s; for another, give its path:line",
		name, 1+len(found.Namesakes), found.Entity.Name)
	for _, other := range found.Namesakes[:min(listed, len(found.Namesakes))] {
		message += fmt.Sprintf("\n  %s:%d  %s", other.Path, other.StartLine, other.Name)
	}
	return message
}
