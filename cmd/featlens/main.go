// Command featlens finds the code that a new function should reuse.
package main

import (
	"os"

	"featlens/internal/cli"
)

func main() { os.Exit(cli.Main()) }
