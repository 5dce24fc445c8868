package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// A toggle changes one file in one step, so that the file is always either off or on.
// A state of the repository has a bit for each toggle.
type toggle func(r *repo, on bool) error

// crowdToggles returns the ways in which people and editors change the shop's files.
func crowdToggles(shop *repo) []toggle {
	staged := filepath.Join(shop.t.TempDir(), "staged")
	moveIn := func(path, content string) error {
		return errors.Join(os.WriteFile(staged, []byte(content), 0o644), robustio.Rename(staged, path))
	}
	replacing := func(name, old, replacement string) toggle {
		original := shop.read(name)
		return func(r *repo, on bool) error {
			content := original
			if on {
				content = strings.ReplaceAll(content, old, replacement)
			}
			return moveIn(r.path(name), content)
		}
	}
	return []toggle{
		// This edit keeps the file's size.
		replacing("shop/mail.py", "compose", "prepare"),
		// This one moves the target's lines.
		replacing("shop/checkout.py", "class Checkout:", "def refund_fee(order):\n    return 1\n\n\nclass Checkout:"),
		func(r *repo, on bool) error {
			if !on {
				return robustio.RemoveAll(r.path("shop/vouchers.py"))
			}
			return moveIn(r.path("shop/vouchers.py"), "def refund_as_voucher(order):\n    return order\n")
		},
		// Many editors empty a file and then write it in place.
		func(r *repo, on bool) error {
			if !on {
				return os.Truncate(r.path("returns/desk.py"), 0)
			}
			return os.WriteFile(r.path("returns/desk.py"), []byte("def refund_at_desk(order):\n    return order\n"), 0o644)
		},
	}
}

func newCrowdShop(t *testing.T) *repo {
	r := newShop(t)
	r.write("returns/desk.py", "")
	// A binary built with -race would otherwise sleep for a second before it exits.
	r.env = []string{"GORACE=atexit_sleep_ms=0"}
	return r
}

// crowdAnswer is an answer with the changes that had finished before it was asked
// for, and those that had begun when it came.
type crowdAnswer struct {
	asker, text     string
	finished, begun int64
}

// Every answer must be what a fresh index gives for files as they were at some time
// during the query. The race detector fails a process through its exit code.
func TestEightProcessesAndAServerWhileFilesChange(t *testing.T) {
	const processes, callers, changes, answersPerChange = 8, 2, 24, 6
	query := []string{"context", shopTarget, "-r", refundRequirement, "-n", "200", "--budget", "20000"}
	arguments := toolArgs{"target": shopTarget, "requirement": refundRequirement, "limit": 200, "budget": 20000}
	r := newCrowdShop(t)
	toggles := crowdToggles(r)
	server := connectMCP(r, mcpSetup{})
	askServer := func() string { return server.call("find_dependencies", arguments) }
	askProcess := func() string {
		command := r.command(query...)
		var stdout, stderr strings.Builder
		command.Stdout, command.Stderr = &stdout, &stderr
		err := command.Start()
		if err == nil {
			defer time.AfterFunc(hangLimit, func() { _ = command.Process.Kill() }).Stop()
			err = command.Wait()
		}
		if err != nil || stderr.Len() > 0 {
			t.Errorf("a process ended with %v and said: %s", err, &stderr)
		}
		return stdout.String()
	}

	var begun, finished atomic.Int64
	var askers sync.WaitGroup
	answered := make(chan crowdAnswer)
	keepAsking := func(asker string, ask func() string) {
		for from := int64(0); from < changes && !t.Failed(); {
			from = finished.Load()
			text := ask()
			answered <- crowdAnswer{asker, text, from, begun.Load()}
		}
	}
	for range processes {
		askers.Go(func() { keepAsking("a process", askProcess) })
	}
	for range callers {
		askers.Go(func() { keepAsking("the server", askServer) })
	}
	go func() {
		askers.Wait()
		close(answered)
	}()

	// The processes' answers pace the changes, so that on any machine a query
	// overlaps a few of them and most states would be wrong for it.
	var answers []crowdAnswer
	states, sinceChange := []int{0}, 0
	for answer := range answered {
		if answers = append(answers, answer); answer.asker == "a process" {
			sinceChange++
		}
		if sinceChange >= answersPerChange && len(states) <= changes {
			which := len(states) % len(toggles)
			state := states[len(states)-1] ^ 1<<which
			states, sinceChange = append(states, state), 0
			begun.Add(1)
			if err := toggles[which](r, state&(1<<which) != 0); err != nil {
				t.Error(err)
			}
			finished.Add(1)
		}
	}
	if t.Failed() {
		return
	}

	stateOf := freshAnswers(t, toggles, query)
	for _, answer := range answers {
		first, changing := states[answer.finished], 0
		for _, state := range states[answer.finished : answer.begun+1] {
			changing |= state ^ first
		}
		if state, isKnown := stateOf[answer.text]; !isKnown {
			t.Fatalf("%s gave an answer that no state of the files has:\n%s", answer.asker, answer.text)
		} else if (state^first)&^changing != 0 {
			t.Fatalf("%s answered for the state %04b while the files were %04b", answer.asker, state, states[answer.finished:answer.begun+1])
		}
	}
}

// freshAnswers maps what a fresh index answers in each state to that state.
func freshAnswers(t *testing.T, toggles []toggle, query []string) map[string]int {
	stateOf := map[string]int{}
	for state := range 1 << len(toggles) {
		r := newCrowdShop(t)
		for which, change := range toggles {
			if state&(1<<which) != 0 {
				must(t, change(r, true))
			}
		}
		stateOf[r.run(query...)] = state
	}
	if len(stateOf) != 1<<len(toggles) {
		t.Fatal("some change has no effect on the answer, so a stale answer would pass")
	}
	return stateOf
}
