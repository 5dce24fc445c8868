//go:build !linux

package cli

type hugePages struct{}

func reserveHugePages(int) hugePages { return hugePages{} }

func (hugePages) touchAhead() {}
