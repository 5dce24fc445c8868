//go:build !linux

package cli

func prepareHeap(int) {}
