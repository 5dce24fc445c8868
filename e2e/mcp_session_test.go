package e2e

import (
	"fmt"
	"sync"
	"syscall"
	"testing"
)

// slowFiles take many times longer to index than a message takes to answer.
const slowFiles = 400

func callWithProgress(id int) string {
	return fmt.Sprintf(`"id":%d,"method":"tools/call","params":{"name":"show_entity",`+
		`"arguments":{"name":"site0/hall0.py:1"},"_meta":{"progressToken":"t%d"}}`, id, id)
}

func TestMCPWaitsForTheIndexWithProgressAndHonoursCancellation(t *testing.T) {
	w := dialMCP(t, newWarehouses(t, slowFiles))
	// Progress after the reply to initialize shows that the reply didn't wait for the index.
	w.send(callWithProgress(2))
	if first := w.receive(); first.Method != "notifications/progress" {
		t.Fatalf("got %+v, want progress", first)
	}
	w.send(`"method":"notifications/cancelled","params":{"requestId":2}`)
	cancelled := w.receive()
	for cancelled.ID != 2 {
		cancelled = w.receive()
	}
	if cancelled.Error == nil && !cancelled.Result.IsError {
		t.Errorf("the cancelled call went on to its answer: %+v", cancelled)
	}

	w.send(callWithProgress(3))
	progress, message := -1.0, w.receive()
	for ; message.ID != 3; message = w.receive() {
		if message.Params.Progress <= progress || message.Params.Progress > slowFiles {
			t.Errorf("progress went from %v to %+v", progress, message.Params)
		}
		progress = message.Params.Progress
	}
	if progress < 0 {
		t.Error("the cancelled call ended only when the index was ready")
	}
	mustContain(t, fmt.Sprint(message.Result.Content), "def count_crates_0")
}

func TestMCPExitsInTheMiddleOfACall(t *testing.T) {
	r := newWarehouses(t, slowFiles)
	for name, leave := range map[string]func(*mcpWire) error{
		"its input closes": func(w *mcpWire) error { return w.in.Close() },
		"it is terminated": func(w *mcpWire) error { return w.command.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			if name == "it is terminated" {
				needsUnix(t, "SIGTERM")
			}
			r.cache = t.TempDir()
			w := dialMCP(t, r)
			w.send(callWithProgress(2))
			w.receive()
			if err := leave(w); err != nil {
				t.Fatal(err)
			}
			if err := w.command.Wait(); err != nil {
				t.Errorf("the server ended with %v", err)
			}
		})
	}
}

func TestMCPServesConcurrentCallsWhileAFileChanges(t *testing.T) {
	r := newShop(t)
	r.write("notes/draft.py", "")
	c := connectMCP(r, mcpSetup{})
	var calls sync.WaitGroup
	for i := range 8 {
		calls.Go(func() {
			requirement := fmt.Sprintf("Refund order number %d.", i)
			reply := c.call("find_dependencies", toolArgs{"requirement": requirement, "target": shopTarget})
			mustContain(t, reply, requirement, "# Code to reuse")
		})
		calls.Go(func() { mustContain(t, c.call("show_entity", toolArgs{"name": "send_mail"}), "Checkout.pay") })
		calls.Go(func() { mustContain(t, c.call("list_features", nil), "send_mail") })
		r.write("notes/draft.py", fmt.Sprintf("def draft(): return %d\n", i))
	}
	calls.Wait()
	got := c.call("find_dependencies", toolArgs{"requirement": refundRequirement})
	if want := r.run("context", "-r", refundRequirement); got != want {
		t.Errorf("afterwards the server gave:\n%s\nwant:\n%s", got, want)
	}
}
