package cli

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"featlens/internal/apply"
	"featlens/internal/engine"
	"featlens/internal/generate"
	"featlens/internal/llm"
	"featlens/internal/text"
)

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate TARGET",
		Short: "Have a model write or change a function, and print the diff",
		Long: `Send what a function should reuse to a model, and print its code as a diff for
git apply. A report goes to standard error.

A function that has a body is changed as -r says, and the report names the callers
that this breaks. With --rewrite, or with no -r, its body is written anew, unseen.

` + targetHelp + "\n\n" + modelHelp,
		Example: `  featlens generate shop/checkout.py::Checkout.refund | git apply
  featlens generate shop/money.py::parse_price -r "Read a price such as 4.50 as cents." --write --test "pytest -q"
  featlens generate shop/money.py::format_price -r "Take the currency as a parameter." --write --replace`,
		Args: cobra.ExactArgs(1),
	}
	flags, model := addRequestFlags(command), addModelFlags(command, generate.DefaultReplyTokens)
	format := addChoice(command, "format", "what to print", "diff", "diff", "json")
	var write generate.WriteOptions
	var test apply.Test
	isWrite := command.Flags().Bool("write", false, "put the function in its file")
	command.Flags().BoolVar(&write.Replace, "replace", false, "let --write change a function that has a real body")
	command.Flags().StringVar(&test.Command, "test", "", "keep the change only if this shell `command` passes; needs --write")
	command.Flags().DurationVar(&test.Timeout, "test-timeout", apply.DefaultTestTimeout, "how long the test may run")

	command.RunE = func(command *cobra.Command, args []string) error {
		request, err := flags.request(command, args)
		switch {
		case err != nil:
			return err
		case !command.Flags().Changed("test"):
		case !*isWrite:
			return usagef("--test runs on the changed file, so it needs --write")
		case strings.TrimSpace(test.Command) == "" || test.Timeout <= 0:
			return usagef("--test needs a command, and --test-timeout must be more than 0")
		default:
			write.Test = &test
		}
		return a.withEngine(func(e *engine.Engine) error {
			if err := e.Recover(); err != nil {
				return err
			}
			client, err := model.client()
			if err != nil {
				return err
			}
			write.Options = generate.Options{Model: client, MaxTokens: model.maxTokens, Repair: true, Warn: warn}
			var g *generate.Generation
			if *isWrite {
				g, err = e.Write(command.Context(), request, write)
			} else {
				g, err = e.Generate(command.Context(), request, write.Options)
			}
			if g == nil || command.Context().Err() != nil && !g.Written {
				return err
			}
			if printErr := printGeneration(command, g, format.value); err == nil {
				err = printErr
			}
			switch {
			case err != nil:
			case g.Problem != "":
				err = fmt.Errorf("the model gave no usable function, so nothing was changed: %s", g.Problem)
			case len(g.Flaws) > 0 || len(g.Invented) > 0 && *isWrite:
				err = fmt.Errorf("the model's function is wrong, so nothing was changed: %s", g.Fault())
			}
			return err
		})
	}
	return command
}

func printGeneration(command *cobra.Command, g *generate.Generation, format string) error {
	out := command.OutOrStdout()
	if format == "json" {
		printed := struct {
			*generate.Generation
			// JSON can't hold the diff of a file in another encoding.
			DiffBase64 string `json:"diff_base64,omitempty"`
		}{Generation: g}
		if !utf8.ValidString(g.Diff) {
			printed.DiffBase64 = base64.StdEncoding.EncodeToString([]byte(g.Diff))
		}
		return writeJSON(out, printed)
	}
	diff := g.Diff
	if isTerminal(os.Stdout) {
		diff = text.Printable(strings.ToValidUTF8(strings.ReplaceAll(diff, "\r\n", "\n"), "\uFFFD"))
	}
	_, err := io.WriteString(out, diff)
	_, _ = io.WriteString(command.ErrOrStderr(), text.Printable(generationReport(g)))
	return err
}

func generationReport(g *generate.Generation) string {
	var report strings.Builder
	if g.Problem == "" {
		fmt.Fprintf(&report, "Reuses %d of %d retrieved entities.\n", len(g.Reused), len(g.Answer.Entities))
		for _, name := range g.Reused {
			fmt.Fprintf(&report, "  %s\n", name)
		}
	} else if g.Reply != "" {
		const shownBytes = 800
		fmt.Fprintf(&report, "The model replied:\n  %s\n", strings.ReplaceAll(text.Clip(g.Reply, shownBytes), "\n", "\n  "))
	}
	if len(g.Invented) > 0 {
		fmt.Fprintf(&report, "Uses names that don't exist: %s\n", strings.Join(g.Invented, ", "))
	}
	reportAffected(&report, "Breaks", g.Breaks)
	reportAffected(&report, "May break, so check", g.ToCheck)
	for _, note := range g.Notes {
		fmt.Fprintf(&report, "Note: %s\n", note)
	}
	report.WriteString(spentReport(g.Spent))
	switch {
	case g.Problem == "" && g.Diff == "":
		report.WriteString("The function already has exactly this body.\n")
	case g.Written:
		fmt.Fprintf(&report, "Wrote %s:%d.\n", g.Target.Path, g.Target.StartLine)
	}
	return report.String()
}

func reportAffected(report io.Writer, heading string, affected []generate.Affected) {
	if len(affected) > 0 {
		fmt.Fprintf(report, "%s %s:\n", heading, counted(len(affected), "place"))
	}
	for _, a := range affected {
		fmt.Fprintf(report, "  %s:%d: %s: %s\n", a.Path, a.Line, a.Name, a.Reason)
	}
}

func spentReport(spent llm.Spent) string {
	estimated := ""
	if spent.Estimated {
		estimated = " (estimated: the server gave no counts)"
	}
	return fmt.Sprintf("Tokens: %d in and %d out, in %s%s.\n", spent.Input, spent.Output, counted(spent.Requests, "request"), estimated)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
