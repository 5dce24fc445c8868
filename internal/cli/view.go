package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"featlens/internal/answer"
	"featlens/internal/engine"
	"featlens/internal/view"
)

func (a *app) viewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "view [TARGET] -o FILE",
		Short: "Write a page that maps the features, or explains an answer",
		Long: `Write one HTML page that works offline. With a target or a requirement, it shows
the reasoning graph and the steps to it. With neither, it is a searchable map of
the repository's features. The page holds the source that it shows.

` + targetHelp,
		Example: `  featlens view -o features.html
  featlens view shop/orders.py::Order.refund -r "Give the customer their money back." -o refund.html`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := addRequestFlags(command)
	output := command.Flags().StringP("output", "o", "", "the .html `file` to write, or - for standard output")
	_ = command.MarkFlagFilename("output", "html")
	command.RunE = func(command *cobra.Command, args []string) error {
		request, err := flags.request(command, args)
		switch {
		case err != nil:
			return err
		case *output == "":
			return usagef("say where the page goes, such as -o page.html")
		case asksForMap(request) && slices.ContainsFunc([]string{"limit", "budget", "method", "rewrite"}, command.Flags().Changed):
			return usagef("-n, --budget, --method and --rewrite need a target or a requirement; the map shows every feature")
		case *output != "-":
			if err := view.CheckDestination(*output); err != nil {
				return usageError{err}
			}
		}
		return a.withEngine(func(e *engine.Engine) error {
			page, err := renderPage(command.Context(), e, request)
			if err != nil {
				return err
			}
			if *output == "-" {
				_, err = command.OutOrStdout().Write(page)
			} else if err = view.Save(*output, page); err == nil {
				megabytes := float64(len(page)) / 1e6
				_, err = fmt.Fprintf(command.OutOrStdout(), "Wrote %s (%.1f MB). Open it in a browser.\n", oneLine(*output), megabytes)
			}
			return err
		})
	}
	return command
}

func asksForMap(request answer.Request) bool {
	return request.Target == "" && request.Requirement == ""
}

func renderPage(ctx context.Context, e *engine.Engine, request answer.Request) ([]byte, error) {
	if asksForMap(request) {
		features, err := e.FeatureMap(ctx)
		if err != nil {
			return nil, err
		}
		return view.Map(features)
	}
	reasoning, err := e.Explain(ctx, request)
	if err != nil {
		return nil, err
	}
	return view.Graph(reasoning)
}
