//go:build unix

package apply

import "syscall"

// errInUse is the refusal to open a file that another program holds.
const errInUse = syscall.ETXTBSY
