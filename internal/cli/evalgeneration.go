package cli

import "github.com/spf13/cobra"

func evalGenerationCommand() *cobra.Command { return &cobra.Command{Use: "generation"} }
