package apply

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// cannotRun has cmd's status for a command that it can't find.
var cannotRun = []int{9009}

// QuoteWord makes text one word of a test's command. No file's name holds a quote, but cmd expands %NAME% even between quotes,
// so more quotes make that the name of no variable.
func QuoteWord(word string) string { return `"` + strings.ReplaceAll(word, "%", `"%"`) + `"` }

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	shell := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	command := exec.CommandContext(ctx, shell)
	// Go would put a backslash before each of the line's quotes, which cmd doesn't understand. With /s, cmd takes off the outer pair and
	// leaves the rest alone. In a group of its own the test gets no Ctrl-C, which would look like its failure.
	command.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: `"` + shell + `" /d /s /c "` + line + `"`, CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED,
	}
	return command
}

// runContained runs the command in a job, whose processes the system ends when its handle is closed. That happens even if this program is killed.
func runContained(command *exec.Cmd) error {
	containSelf()
	job, err := newJob()
	if err != nil {
		return err
	}
	defer func() { _, _ = windows.TerminateJobObject(job, 1), windows.CloseHandle(job) }()
	command.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	if err := command.Start(); err != nil {
		return err
	}
	// The shell was made suspended, so that it starts nothing before it is in the job.
	if err := join(job, uint32(command.Process.Pid)); err != nil {
		_, _ = command.Process.Kill(), command.Wait()
		return err
	}
	return command.Wait()
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// containSelf makes this process's children end with it. Otherwise a kill just as the shell starts would leave that suspended for good.
var containSelf = sync.OnceFunc(func() {
	if job, err := newJob(); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
})

// join puts a suspended process in the job, and lets it run.
func join(job windows.Handle, pid uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	if err := errors.Join(windows.AssignProcessToJobObject(job, process), windows.CloseHandle(process)); err != nil {
		return err
	}
	// Go keeps no handle of the process's one thread, so it is looked for among the system's.
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(threads) }()
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil && entry.OwnerProcessID != pid; {
		err = windows.Thread32Next(threads, &entry)
	}
	if err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	_, err = windows.ResumeThread(thread)
	return errors.Join(err, windows.CloseHandle(thread))
}
