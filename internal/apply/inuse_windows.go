package apply

import "golang.org/x/sys/windows"

// errInUse is the refusal to open a file that another program holds.
const errInUse = windows.ERROR_SHARING_VIOLATION
