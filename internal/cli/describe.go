package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"featlens/internal/describe"
	"featlens/internal/engine"
)

func (a *app) describeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "describe",
		Short: "Have a model describe the features",
		Long: `Have a model write a sentence for each feature that has none yet. Retrieval
and "featlens features" then use them. Each is stored as it arrives, so a run
that was stopped resumes, and only changed features are paid for again.

` + modelHelp,
		Example: `  featlens describe --dry-run
  featlens describe --jobs 8`,
		Args: cobra.NoArgs,
	}
	const maxJobs = 256
	model := addModelFlags(command, describe.DefaultTokens)
	dryRun := command.Flags().Bool("dry-run", false, "only state the size of the job")
	jobs := command.Flags().IntP("jobs", "j", 4, "how many requests run at once")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if *jobs < 1 || *jobs > maxJobs {
			return usagef("--jobs must be from 1 to %d, not %d", maxJobs, *jobs)
		}
		bar := newProgress("describing")
		options := describe.Options{MaxTokens: model.maxTokens, Jobs: *jobs, Progress: bar.report}
		return a.withEngine(func(e *engine.Engine) error {
			job, err := e.PlanDescriptions(command.Context())
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			if job.Missing == 0 {
				_, err = fmt.Fprintf(out, "%s, none left to describe.\n", counted(job.Features, "feature"))
				return err
			}
			_, err = fmt.Fprintf(out, "%s, %d to describe: %s, about %d tokens in and %d out.\n",
				counted(job.Features, "feature"), job.Missing, counted(job.Missing, "request"), job.InputTokens, job.OutputTokens)
			if err != nil || *dryRun {
				return err
			}
			if options.Model, err = model.client(); err != nil {
				return err
			}
			done, err := job.Run(command.Context(), options)
			bar.clear()
			if done.Spent.Requests > 0 {
				_, _ = io.WriteString(out, "Described "+counted(done.Described, "feature")+". "+spentReport(done.Spent))
			}
			return err
		})
	}
	return command
}
