package cli

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"featlens/internal/engine"
	"featlens/internal/plan"
)

func (a *app) planCommand() *cobra.Command {
	var request plan.Request
	command := &cobra.Command{
		Use:   "plan -r TEXT",
		Short: "Print where a change goes",
		Long: `Print the files and functions that a request is likely to change, with reasons;
the tests, templates, translations and other files that change with them; and the
past commits that are most like it.

The request is a sentence or a whole bug report, with its stack traces, paths and
code. If it adds one more of a kind, the plan lists every place that has the
existing one, and the new files to make.`,
		Example: `  featlens plan -r "Refunds should give back the shipping cost too."
  featlens plan -r - < bug-report.md
  featlens plan -r "Add a Matrix notifier" --like SlackNotifier --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("plan takes no argument; give the request in quotes after -r")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Flags().StringVarP(&request.Requirement, "requirement", "r", "", "what should change, or - to read that `text` from standard input")
	command.Flags().StringVar(&request.Like, "like", "", "the `name` or path of an existing thing that the change adds one more of")
	command.Flags().IntVarP(&request.Limit, "limit", "n", plan.DefaultLimit, "the most files, and the most functions, to return")
	format := addChoice(command, "format", "what to print (default: list on a terminal, else markdown)", "", "list", "markdown", "json")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if request.Limit == 0 {
			return usagef("-n must be more than 0")
		} else if request.Requirement, err = readRequirement(command, request.Requirement); err != nil {
			return err
		}
		return a.withEngine(func(e *engine.Engine) error {
			found, err := e.Plan(command.Context(), request)
			if err != nil {
				return err
			}
			return writePlan(command.OutOrStdout(), found, format.value)
		})
	}
	return command
}

func writePlan(out io.Writer, found *plan.Plan, format string) (err error) {
	switch {
	case format == "json":
		found.AddContext()
		return writeJSON(out, found)
	case format == "list" || format == "" && isTerminal(os.Stdout):
		_, err = io.WriteString(out, planList(found, standardScreen()))
	default:
		_, err = io.WriteString(out, found.Markdown(found.Longest()))
	}
	return err
}

// planList writes a plan for a person: each place on a line, and its reasons below as far as they fit.
func planList(found *plan.Plan, s screen) string {
	const margin = "      "
	var out strings.Builder
	if found.IsWeak() {
		out.WriteString(s.paint(yellow, "Note: ") + plan.Weak + "\n\n")
	}
	for i, section := range found.Sections() {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(s.paint(bold, oneLine(section.Title)) + "\n")
		for _, row := range section.Rows {
			out.WriteString(margin[:max(len(margin)-2-len(row.Chance), 0)] + row.Chance + "  " + s.paint(cyan, oneLine(row.Name)))
			if row.Place != "" {
				out.WriteString("  " + s.paint(green, oneLine(row.Place)))
			}
			why := row.Why
			for len(why) > 1 && s.width > 0 && len(margin)+uniseg.StringWidth(oneLine(strings.Join(why, "; "))) > s.width {
				why = why[:len(why)-1]
			}
			out.WriteString("\n" + margin + s.paint(faint, oneLine(strings.Join(why, "; "))) + "\n")
		}
	}
	return out.String()
}
