//go:build !linux

package apply

// differOnlyInContent can't tell on systems that keep access control lists apart from extended attributes.
func differOnlyInContent(_, _ string) bool { return false }

func holdLinks(string) (relink func(newName string) bool, release func()) {
	return func(string) bool { return false }, func() {}
}
