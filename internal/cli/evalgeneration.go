package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"featlens/internal/answer"
	"featlens/internal/eval"
	"featlens/internal/eval/jsonl"
	"featlens/internal/eval/testrun"
	"featlens/internal/generate"
	"featlens/internal/prompt"
)

type evalGenerationFlags struct {
	*benchmarkFlags
	model                *modelFlags
	writer               eval.Writer
	request              answer.Request
	testing              eval.Testing
	completions, replies []string
	out, prompts         string
}

func (a *app) evalGenerationCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generation [FOLDER]",
		Short: "Measure the code that a model writes: DIR@1 and Pass@1",
		Long: `Have a model write functions with the context of each --method. The tasks are the
documented functions of the repository or FOLDER, or with --tasks a benchmark's.
Repeat a command that was stopped, and it goes on where it was.

For a model that featlens can't reach, write the --prompts, add a "reply" to each
line, and score those --replies. A method may have its own limits: file+limit=200.

DIR@1 is the share of a function's real dependencies that the new body uses.
Pass@1 is measured only with --test or --run-tests, which RUN THE GENERATED CODE
with your rights, in a scratch copy of the project. That is no sandbox.

` + modelHelp,
		Example: `  featlens eval generation --test 'go test ./{dir}' --max-tasks 60 --method featlens,file --out run
  featlens eval generation --test 'go test ./{dir}' --max-tasks 60 --prompts ../prompts.jsonl
  featlens eval generation --test 'go test ./{dir}' --replies ../replies.jsonl
  featlens eval generation --tasks tasks.jsonl --projects deveval --completions gpt4.jsonl --run-tests environments`,
		Args: cobra.MaximumNArgs(1),
	}
	f := &evalGenerationFlags{benchmarkFlags: addBenchmarkFlags(command), model: addModelFlags(command, generate.DefaultReplyTokens)}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "ask a model, and keep its completions in this `folder` as METHOD.jsonl")
	flags.StringVar(&f.prompts, "prompts", "", "write the prompts to this `file` and ask no model")
	flags.StringSliceVar(&f.replies, "replies", nil, "score these `files` of replies to the prompts")
	flags.StringSliceVar(&f.completions, "completions", nil, "score these `files` of bodies, in DevEval's format")
	flags.IntVarP(&f.request.Limit, "limit", "n", answer.DefaultLimit, "the most entities in the context")
	flags.IntVar(&f.request.Budget, "budget", answer.DefaultBudget, "the most `tokens` in the context")
	flags.BoolVar(&f.writer.Repair, "repair", false, "allow a second request for faulty code, as generate does")
	flags.StringVar(&f.testing.Command, "test", "",
		"the shell `command` that tests a mined task; {file}, {dir} and {stem} stand for its file's path, folder and bare name")
	flags.StringVar(&f.testing.Environments, "run-tests", "",
		"run a benchmark's tests with the Python environments in this `folder`, each under its project_path")
	flags.DurationVar(&f.testing.Timeout, "test-timeout", time.Minute, "how long a task's tests may run")
	command.MarkFlagsOneRequired("out", "prompts", "replies", "completions")
	command.MarkFlagsMutuallyExclusive("out", "prompts", "replies", "completions")
	for _, name := range []string{"model", "repair", "max-tokens", "timeout", "temperature"} {
		command.MarkFlagsMutuallyExclusive(name, "prompts", "replies", "completions")
	}
	command.MarkFlagsMutuallyExclusive("method", "replies", "completions")
	command.MarkFlagsMutuallyExclusive("limit", "completions")
	command.MarkFlagsMutuallyExclusive("budget", "completions")
	command.MarkFlagsMutuallyExclusive("json", "prompts")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if err := command.ValidateFlagGroups(); err != nil {
			return usagef("give either --completions or --replies to score files, or --prompts and --method to write prompts, " +
				"or --out and a model's flags to generate")
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, dirs []string) error {
		projects, err := a.evalProjects(f.benchmarkFlags, dirs)
		if err == nil {
			err = f.check(command, projects)
		}
		if err != nil {
			return err
		}
		return f.run(command, projects)
	}
	return command
}

// plan gives the run its completions to score, or its prompts to export.
func (f *evalGenerationFlags) plan(run *eval.Generation) (err error) {
	if len(f.replies) > 0 {
		run.Sets, err = eval.ReadReplies(f.replies, f.request)
		return err
	}
	for _, path := range f.completions {
		set, err := eval.ReadCompletions(path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(run.Sets, func(e *eval.CompletionSet) bool { return e.Name == set.Name }) {
			set.Name = path
		}
		run.Sets = append(run.Sets, set)
	}
	if len(run.Sets) > 0 {
		return nil
	}
	variants := make([]eval.Variant, len(f.methods))
	for i, name := range f.methods {
		if variants[i], err = eval.ParseVariant(name, f.request); err != nil {
			return err
		}
	}
	switch {
	case f.prompts != "":
		// A file that can't be written must show before the tests have run.
		run.Export = variants
		return jsonl.Append(f.prompts)
	case f.out == "":
		return usagef("--out needs a folder, and the others a file")
	}
	if f.writer.Model, err = f.model.client(); err != nil {
		return err
	}
	f.writer.MaxTokens, run.Sets = f.model.maxTokens, make([]*eval.CompletionSet, len(variants))
	for i, variant := range variants {
		if run.Sets[i], err = f.writer.Completions(variant, f.out); err != nil {
			return err
		}
	}
	return nil
}

// check refuses what would spoil a run, before anything is paid for.
func (f *evalGenerationFlags) check(command *cobra.Command, projects []eval.Project) error {
	inputs := slices.Concat(f.completions, f.replies)
	if f.tasks != "" {
		inputs = append(inputs, f.tasks)
	}
	for _, method := range f.methods {
		if f.out != "" || f.prompts != "" {
			inputs = append(inputs, filepath.Join(f.out, method+".jsonl"))
		}
	}
	for i, input := range inputs {
		if slices.ContainsFunc(inputs[:i], isSameFile(input)) {
			return usagef("%s is named twice; give each method or file once", input)
		}
	}
	earlier, _ := jsonl.Read[eval.Exchange](f.prompts)
	switch given, r := command.Flags().Changed, f.request; {
	case f.details != "" && slices.ContainsFunc(inputs, isSameFile(f.details)):
		return usagef("--json would overwrite %s; name another file", f.details)
	case slices.ContainsFunc(earlier, func(e eval.Exchange) bool { return e.Reply != nil || e.Prompt == "" }):
		return usagef("--prompts would overwrite %s, which holds more than prompts; name another file", f.prompts)
	case f.maxTasks < 0 || f.testing.Timeout <= 0:
		return usagef("--max-tasks and --test-timeout must be more than 0")
	case r.Limit < 1 || r.Limit > answer.MaxLimit || r.Budget < prompt.MinBudget || r.Budget > answer.MaxBudget:
		return usagef("-n must be from 1 to %d, and --budget from %d to %d", answer.MaxLimit, prompt.MinBudget, answer.MaxBudget)
	case given("test") && f.tasks != "" || given("run-tests") && f.tasks == "":
		return usagef("--test is for a repository's own tasks, and --run-tests for those of --tasks")
	case given("test") && strings.TrimSpace(f.testing.Command) == "":
		return usagef("--test needs a command, such as 'go test ./{dir}'")
	case given("run-tests") && (f.testing.Environments == "" || !slices.ContainsFunc(projects, f.testing.Covers)):
		return usagef("--run-tests needs a folder with a Python environment for one of the projects, such as %s; "+
			"tools/environments/build.sh builds some",
			testrun.Interpreter(filepath.Join(f.testing.Environments, projects[0].Name)))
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

func (f *evalGenerationFlags) run(command *cobra.Command, projects []eval.Project) error {
	bar := newProgress("tasks")
	defer bar.clear()
	run := eval.Generation{MaxTasks: f.maxTasks, Progress: bar.report}
	if err := f.plan(&run); err != nil {
		return err
	}
	if f.testing.Environments != "" || f.testing.Command != "" {
		run.Testing = &f.testing
	}
	report, err := run.Run(command.Context(), projects)
	switch bar.clear(); {
	case err != nil:
		return err
	case len(report.Prompts) > 0:
		return errors.Join(jsonl.Write(f.prompts, report.Prompts), writeColumns(command.OutOrStdout(), report.PromptsTable()))
	case len(report.Attempts) == 0:
		needs := "--projects must hold the benchmark's projects"
		if f.tasks == "" {
			needs = "a task is a documented function that uses something in its repository, for which --test passes, and fails with a stub"
		}
		return errors.New("there was nothing to score: " + needs + ", and a completion's namespace must be a task's" +
			eval.LeftOutLines(report.LeftOut) + report.Failure)
	}
	if err := writeColumns(command.OutOrStdout(), report.Tables(f.byProject)); err != nil || f.details == "" {
		return err
	}
	return jsonl.Write(f.details, slices.Concat(report.Attempts, report.References))
}
