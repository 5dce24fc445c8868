package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"featlens/internal/answer"
	"featlens/internal/eval"
	"featlens/internal/eval/deveval"
	"featlens/internal/eval/jsonl"
	"featlens/internal/generate"
	"featlens/internal/prompt"
	"featlens/internal/retrieve"
)

type evalGenerationFlags struct {
	*benchmarkFlags
	model       *modelFlags
	writer      eval.Writer
	testing     eval.Testing
	completions []string
	out         string
}

func evalGenerationCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generation",
		Short: "Measure the code that a model writes: DIR@1 and Pass@1",
		Long: `Have a model write a benchmark's functions with the context of each --method, or
score files of --completions in DevEval's format. Repeat a command that was
stopped, and it goes on where it was.

DIR@1 is the share of a function's real dependencies that the new body uses.
Pass@1 is measured only with --run-tests, which RUNS THE GENERATED CODE with your
rights, in a scratch copy of the project. That is no sandbox.

` + modelHelp,
		Example: `  featlens eval generation --tasks tasks.jsonl --projects deveval --method none,featlens --out run
  featlens eval generation --tasks tasks.jsonl --projects deveval --completions gpt4.jsonl --run-tests environments`,
		Args: cobra.NoArgs,
	}
	f := &evalGenerationFlags{benchmarkFlags: addBenchmarkFlags(command), model: addModelFlags(command, generate.DefaultReplyTokens)}
	flags := command.Flags()
	flags.StringSliceVar(&f.completions, "completions", nil, "score these `files` and ask no model")
	flags.StringVar(&f.out, "out", "", "ask a model, and keep its completions in this `folder` as METHOD.jsonl")
	flags.IntVarP(&f.writer.Limit, "limit", "n", answer.DefaultLimit, "the most entities in the context")
	flags.IntVar(&f.writer.Budget, "budget", answer.DefaultBudget, "the most `tokens` in the context")
	flags.BoolVar(&f.writer.Repair, "repair", false, "allow a second request for faulty code, as generate does")
	flags.StringVar(&f.testing.Environments, "run-tests", "",
		"run the generated code's tests with the Python environments in this `folder`, each under its project_path")
	flags.DurationVar(&f.testing.Timeout, "test-timeout", time.Minute, "how long a task's tests may run")
	command.MarkFlagsOneRequired("completions", "out")
	for _, name := range []string{"out", "method", "model", "limit", "budget", "repair", "max-tokens", "timeout", "temperature"} {
		command.MarkFlagsMutuallyExclusive("completions", name)
	}
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if err := command.ValidateFlagGroups(); err != nil {
			return usagef("give either --completions to score files, or --out and a model's flags to generate")
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, _ []string) error { return f.run(command) }
	return command
}

func (f *evalGenerationFlags) completionSets() (sets []*eval.CompletionSet, err error) {
	for _, path := range f.completions {
		set, err := eval.ReadCompletions(path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sets, func(e *eval.CompletionSet) bool { return e.Name == set.Name }) {
			set.Name = path
		}
		sets = append(sets, set)
	}
	if len(sets) > 0 {
		return sets, nil
	}
	methods, err := choose("method", f.methods, retrieve.Methods())
	switch w := f.writer; {
	case err != nil:
		return nil, err
	case f.out == "":
		return nil, usagef("--out needs a folder")
	case w.Limit < 1 || w.Limit > answer.MaxLimit || w.Budget < prompt.MinBudget || w.Budget > answer.MaxBudget:
		return nil, usagef("-n must be from 1 to %d, and --budget from %d to %d", answer.MaxLimit, prompt.MinBudget, answer.MaxBudget)
	}
	if f.writer.Model, err = f.model.client(); err != nil {
		return nil, err
	}
	f.writer.MaxTokens = f.model.maxTokens
	for _, method := range methods {
		set, err := f.writer.Completions(method, f.out)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// check refuses what would spoil a run, before anything is paid for.
func (f *evalGenerationFlags) check(command *cobra.Command, projects []eval.Project) error {
	inputs := append([]string{f.tasks}, f.completions...)
	for _, method := range f.methods {
		if f.out != "" {
			inputs = append(inputs, filepath.Join(f.out, method+".jsonl"))
		}
	}
	for i, input := range inputs {
		if slices.ContainsFunc(inputs[:i], isSameFile(input)) {
			return usagef("%s is named twice; give each method or file once", input)
		}
	}
	switch {
	case f.details != "" && slices.ContainsFunc(inputs, isSameFile(f.details)):
		return usagef("--json would overwrite %s; name another file", f.details)
	case f.maxTasks < 0 || f.testing.Timeout <= 0:
		return usagef("--max-tasks and --test-timeout must be more than 0")
	case command.Flags().Changed("run-tests") && (f.testing.Environments == "" || !slices.ContainsFunc(projects, f.testing.Covers)):
		return usagef("--run-tests needs a folder with a Python environment for one of the projects, such as %s; "+
			"tools/environments/build.sh builds some",
			deveval.Interpreter(filepath.Join(f.testing.Environments, projects[0].Name)))
	}
	return nil
}

// isSameFile compares paths too, as a file may not exist yet.
func isSameFile(path string) func(string) bool {
	absolute, _ := filepath.Abs(path)
	info, _ := os.Stat(path)
	return func(other string) bool {
		otherAbsolute, _ := filepath.Abs(other)
		otherInfo, _ := os.Stat(other)
		return absolute == otherAbsolute || os.SameFile(info, otherInfo)
	}
}

func (f *evalGenerationFlags) run(command *cobra.Command) error {
	projects, err := f.read()
	if err == nil {
		err = f.check(command, projects)
	}
	if err != nil {
		return err
	}
	bar := newProgress("tasks")
	defer bar.clear()
	run := eval.Generation{MaxTasks: f.maxTasks, Progress: bar.report}
	if run.Sets, err = f.completionSets(); err != nil {
		return err
	}
	if f.testing.Environments != "" {
		run.Testing = &f.testing
	}
	report, err := run.Run(command.Context(), projects)
	if err != nil {
		return err
	}
	if len(report.Attempts) == 0 {
		return errors.New("there was nothing to score: --projects must hold the benchmark's projects, " +
			"and a completion's namespace must be a task's" + eval.LeftOutLines(report.LeftOut))
	}
	if err := writeColumns(command.OutOrStdout(), report.Tables(f.byProject)); err != nil || f.details == "" {
		return err
	}
	return jsonl.Write(f.details, slices.Concat(report.Attempts, report.References))
}
