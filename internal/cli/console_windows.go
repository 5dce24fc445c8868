package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour reports whether a terminal obeys escape sequences. Windows's console prints them as text until it is asked not to.
func enableColour(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
