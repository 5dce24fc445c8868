package cli

import "github.com/spf13/cobra"

func (a *app) describeCommand() *cobra.Command { return &cobra.Command{Use: "describe"} }
