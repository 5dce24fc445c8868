//go:build !unix

package mcp

import "os"

// claimStandardOutput returns the way to the client, and sends what Go code
// prints to standard error.
func claimStandardOutput() (*os.File, error) {
	stream := os.Stdout
	os.Stdout = os.Stderr
	return stream, nil
}
