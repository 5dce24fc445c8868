package hook

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach takes a command off the hook's console, which a client may close when the hook returns. It gets a hidden one, since
// with none at all each git that it ran would open a window.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
