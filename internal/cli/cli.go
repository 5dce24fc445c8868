// Package cli is the command line.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"featlens/internal/engine"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command line and returns its exit code.
func Main() int {
	tuneHeap()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second interrupt kills at once.
	context.AfterFunc(ctx, stop)

	root, started := newRoot(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		warn("interrupted")
		return exitInterrupted
	}
	warn(err.Error())
	switch {
	case !started || errors.As(err, &usageError{}):
		_, _ = fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	case usage.Is(err):
		return exitUsage
	}
	return exitFailure
}

func warn(message string) { _, _ = fmt.Fprintln(os.Stderr, "featlens:", text.Printable(message)) }

// app holds the flags that every command has.
type app struct{ repo string }

func newRoot() *cobra.Command {
	a := &app{}
	root := &cobra.Command{
		Use:   "featlens",
		Short: "Find where a change goes, and what its code should reuse",
		Long: `Given a request, featlens says which files and functions to change. Given a place
too, it returns the few functions, classes, attributes and constants to reuse there.
Given the change, it finds what that reinvents, invents or forgets.

Exit codes:
  0    success
  1    failure, such as a folder that can't be read
  2    a mistake in the command line or in the request
  130  interrupted

Environment:
  FEATLENS_CACHE  where indexes are kept (default: the user's cache folder)
  NO_COLOR        if not empty, print no colours`,
		Example: `  featlens plan -r "Refunds should give back the shipping cost too."
  featlens context shop/orders.py::Order.refund -r "Give the customer their money back."
  featlens review
  featlens features "sending mail"
  featlens view -o features.html`,
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&a.repo, "repo", "", "make exactly this `folder` the root (default: the enclosing git work tree)")
	_ = root.MarkPersistentFlagDirname("repo")
	cobra.EnableCommandSorting = false
	addGroup(root, "Make a change", a.planCommand(), a.contextCommand(), a.reviewCommand())
	addGroup(root, "Explore the repository", a.showCommand(), a.featuresCommand(), a.viewCommand())
	addGroup(root, "Work with a coding agent", a.setupCommand(), a.mcpCommand(), a.hookCommand())
	addGroup(root, "Have a model write", a.generateCommand(), a.undoCommand(), a.describeCommand())
	addGroup(root, otherGroup, a.indexCommand(), a.statusCommand(), a.evalCommand())
	root.SetHelpCommandGroupID(otherGroup)
	root.SetCompletionCommandGroupID(otherGroup)
	addBuiltInCommands(root)
	return root
}

// otherGroup is the last in the help, and takes cobra's own commands.
const otherGroup = "Upkeep"

// addGroup adds commands that share a job. The help lists them in this order.
func addGroup(root *cobra.Command, job string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: job, Title: job + ":"})
	for _, command := range commands {
		command.GroupID = job
		root.AddCommand(command)
	}
}

// withEngine runs a command's work on the repository.
func (a *app) withEngine(work func(*engine.Engine) error) error {
	bar := newProgress("indexing")
	defer bar.clear()
	e, err := engine.Open(engine.Options{Repo: a.repo, Warn: warn, Progress: bar.report, Backlog: fitHeapTo, IsBrief: true})
	if err != nil {
		return err
	}
	defer e.Close()
	return work(e)
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	choices []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.choices, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.choices, ", "))
	}
	c.value = value
	return nil
}

func addChoice(command *cobra.Command, name, help, initial string, choices ...string) *choice {
	c := &choice{initial, choices}
	command.Flags().Var(c, name, help)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
