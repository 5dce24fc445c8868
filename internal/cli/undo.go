package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"featlens/internal/apply"
	"featlens/internal/engine"
	"featlens/internal/text"
)

func (a *app) undoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last write in this repository",
		Long: fmt.Sprintf(`Take back the last "generate --write" in this repository. Run it again for the
one before, up to %d. If the file has changed since, it stays as it is, and
featlens says where the original is and exits with 1.`, apply.UndoLimit),
		Example: "  featlens undo\n  featlens undo --skip && featlens undo",
		Args:    cobra.NoArgs,
	}
	skip := command.Flags().Bool("skip", false, "forget the last write and leave its file as it is")
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.withEngine(func(e *engine.Engine) error {
			outcome, err := e.Undo(command.Context(), *skip)
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), text.Printable(outcome))
			}
			return err
		})
	}
	return command
}
