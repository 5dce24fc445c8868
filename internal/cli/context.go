package cli

import (
	"io"

	"github.com/spf13/cobra"

	"featlens/internal/engine"
)

func (a *app) contextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "context [TARGET]",
		Short: "Print what a function should reuse",
		Long:  "Print the entities that a function should reuse, as a prompt.\n\n" + targetHelp + "\nWithout it, the whole repository is searched.",
		Example: `  featlens context shop/orders.py:42
  featlens context shop/orders.py::Order.refund -r "Give the customer their money back."
  featlens context -r "Retry a failed download." --format json`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := addRequestFlags(command)
	format := addChoice(command, "format", "what to print", "markdown", "markdown", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		request, err := flags.request(command, args)
		if err != nil {
			return err
		}
		return a.withEngine(func(e *engine.Engine) error {
			answer, err := e.Context(command.Context(), request)
			if err != nil {
				return err
			}
			if format.value == "json" {
				return writeJSON(command.OutOrStdout(), answer)
			}
			_, err = io.WriteString(command.OutOrStdout(), answer.Context)
			return err
		})
	}
	return command
}
