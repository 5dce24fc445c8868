package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"featlens/internal/answer"
	"featlens/internal/engine"
)

func (a *app) contextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "context [TARGET]",
		Short: "Print what a function should reuse",
		Long: `Print the entities that a function should reuse: on a terminal as a ranked list
with reasons, and otherwise as a prompt for a model.

` + targetHelp + "\nWithout a target, the whole repository is searched.",
		Example: `  featlens context shop/orders.py:42
  featlens context shop/orders.py::Order.refund -r "Give the customer their money back."
  featlens context shop/orders.py::Order.total -r "Also subtract the discount." > prompt.md
  featlens context tests/test_orders.py::test_total -r "An empty order costs nothing."
  featlens context -r "Retry a failed download." --format json`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := addRequestFlags(command)
	command.Flags().BoolVar(&flags.fileIsOpen, "file-is-open", false,
		"leave the code around the target out of the prompt, for a reader who has its file open")
	format := addChoice(command, "format", "what to print (default: list on a terminal, else markdown)",
		"", "list", "markdown", "json", "mermaid")
	command.RunE = func(command *cobra.Command, args []string) error {
		expectLargeHeap()
		request, err := flags.request(command, args)
		if err != nil {
			return err
		}
		return a.withEngine(func(e *engine.Engine) error {
			found, err := e.Context(command.Context(), request)
			if err != nil {
				return err
			}
			return writeAnswer(command.Context(), command.OutOrStdout(), found, format.value)
		})
	}
	return command
}

func writeAnswer(ctx context.Context, out io.Writer, found *answer.Answer, format string) error {
	if format == "" && isTerminal(os.Stdout) {
		format = "list"
	}
	content := found.Context
	if format == "" || format == "markdown" {
		// A prompt goes to a file or a model, and whoever mistyped a name wouldn't see its notes.
		for _, note := range found.Notes {
			warn(note)
		}
	} else if err := found.AddUsage(ctx); err != nil {
		return err
	}
	switch format {
	case "json":
		return writeJSON(out, found)
	case "mermaid":
		content = mermaid(found)
	case "list":
		content = rankedList(found, standardScreen())
	}
	_, err := io.WriteString(out, content)
	return err
}
