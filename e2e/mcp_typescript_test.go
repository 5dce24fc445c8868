//go:build integration && unix

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	r := newWarehouses(t, slowFiles)
	if err := os.CopyFS(r.dir, os.DirFS("../examples/shop")); err != nil {
		t.Fatal(err)
	}
	// Starting in the home folder makes every call depend on the client's roots.
	setup, _ := json.Marshal(toolArgs{"root": fileURI(r.dir), "server": toolArgs{
		"command": binary, "args": []string{"mcp"}, "cwd": r.home, "env": toolArgs{"HOME": r.home, "FEATLENS_CACHE": r.cache},
	}})
	relay := exec.CommandContext(t.Context(), "../tools/clients/typescript/run.sh", string(setup))
	relay.Stderr = os.Stderr
	in, _ := relay.StdinPipe()
	out, _ := relay.StdoutPipe()
	if err := relay.Start(); err != nil {
		t.Fatal(err)
	}
	lines := json.NewDecoder(out)
	var server struct {
		PID           int
		Instructions  string
		ReadOnlyTools []string
	}
	if err := lines.Decode(&server); err != nil {
		t.Fatalf("the client needs Node and npm: %v", err)
	}
	mustContain(t, server.Instructions, "find_dependencies")
	mustContain(t, strings.Join(server.ReadOnlyTools, " "), "find_dependencies", "list_features", "show_entity")

	type result struct {
		Text               string
		IsError, Cancelled bool
	}
	call := func(calls ...toolArgs) (results []result) {
		t.Helper()
		if err := errors.Join(json.NewEncoder(in).Encode(calls), lines.Decode(&results)); err != nil {
			t.Fatal(err)
		}
		return results
	}
	if got := call(toolArgs{"name": "list_features", "cancel": true})[0]; !got.Cancelled {
		t.Errorf("the first call had no progress to be cancelled at: %+v", got)
	}

	const requirement = "Refund the order and call issue_voucher."
	find := toolArgs{"name": "find_dependencies", "arguments": toolArgs{"requirement": requirement, "target": shopTarget, "limit": 200, "budget": 20000}}
	mustOmit(t, call(find)[0].Text, "def issue_voucher")
	r.write("shop/vouchers.py", "def issue_voucher(order):\n    return order\n")
	results := call(find,
		toolArgs{"name": "show_entity", "arguments": toolArgs{"name": "issue_voucher"}},
		toolArgs{"name": "list_features", "arguments": toolArgs{"query": "send mail"}},
		toolArgs{"name": "find_dependencies", "arguments": toolArgs{"limit": "many"}})
	if want := r.run("context", shopTarget, "-r", requirement, "-n", "200", "--budget", "20000"); results[0].Text != want {
		t.Errorf("after the edit the server gave:\n%s\nwant:\n%s", results[0].Text, want)
	}
	for i, want := range []string{"def issue_voucher", "def issue_voucher", "send_mail", "IsError:true"} {
		mustContain(t, fmt.Sprintf("%+v", results[i]), want)
	}

	if err := errors.Join(in.Close(), relay.Wait()); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(server.PID, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the server outlived its client: %v", err)
	}
}
