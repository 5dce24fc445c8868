package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"featlens/internal/engine"
	"featlens/internal/plan"
	"featlens/internal/review"
	"featlens/internal/store"
	"featlens/internal/usage"
)

const (
	// mostBacklog is the most new or changed files that an agent waits for. More mean a first run, an upgrade or another branch.
	mostBacklog = 50
	// longestBuild ends a worker that is stuck. What it has indexed is kept, and the next one goes on from there.
	longestBuild = 10 * time.Minute
)

var errBuilding = errors.New("the index is being built")

// result is a worker's answer.
type result struct {
	// Plan is Markdown, or empty if the job was a review.
	Plan   string
	Review review.Review
	// Trouble is why there is neither.
	Trouble string
}

// buildLock is held by the one worker that goes on after its hook has returned.
func buildLock(root string) (*flock.Flock, error) {
	path, err := store.RepositoryFile(root, "hook-build.lock")
	return flock.New(path), err
}

// delegate starts a worker and returns its answer. It doesn't wait for the worker to end.
func delegate(worker []string, j job) (found result, _ error) {
	// Without a cache, each event would index the repository anew and repeat its findings.
	lock, err := buildLock(j.Root)
	if err != nil {
		return found, err
	}
	isFree, err := lock.TryRLock()
	if err := errors.Join(err, lock.Close()); err != nil {
		return found, err
	} else if !isFree {
		return found, errBuilding
	}

	encoded, err := json.Marshal(j)
	if err != nil {
		return found, err
	}
	// The worker gets none of the hook's own streams, since a client waits until those are closed.
	command := exec.Command(worker[0], worker[1:]...)
	command.Stdin = bytes.NewReader(encoded)
	detach(command)
	answers, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		err = json.NewDecoder(answers).Decode(&found)
	}
	if err != nil {
		return found, fmt.Errorf("the worker gave no answer: %w", err)
	} else if found.Trouble != "" {
		return found, errors.New(found.Trouble)
	}
	return found, nil
}

// Work reads a job and writes its result. If the index is far behind or the time runs out, it lets the hook go, and then
// finishes the index for later events, unless another worker is doing that.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	var j job
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return err
	}
	lock, err := buildLock(j.Root)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Not every step heeds a context, and a worker that hung would hold the lock for good.
	defer time.AfterFunc(longestBuild, func() { os.Exit(1) }).Stop()

	var answering sync.Once
	letGo := func(reason error) {
		answering.Do(func() {
			if isOurs, _ := lock.TryLock(); !isOurs {
				cancel()
			}
			_ = json.NewEncoder(out).Encode(result{Trouble: reason.Error()})
		})
	}
	defer time.AfterFunc(time.Until(j.Deadline), func() { letGo(errLate) }).Stop()

	var found result
	e, err := engine.Open(engine.Options{Repo: j.Root, IsBrief: true, Backlog: func(files int) {
		if files > mostBacklog {
			letGo(errBuilding)
		}
	}})
	if err == nil {
		// The job's own question may not have needed the history.
		if found, err = j.do(ctx, e); lock.Locked() {
			_ = e.Refresh(ctx)
		}
		e.Close()
	}
	if err != nil {
		found.Trouble = err.Error()
	}
	answering.Do(func() { _ = json.NewEncoder(out).Encode(found) })
	return nil
}

func (j job) do(ctx context.Context, e *engine.Engine) (result, error) {
	if j.Paths == nil {
		found, err := e.Plan(ctx, plan.Request{Requirement: j.Request, Limit: mostRows})
		if err != nil {
			return result{}, err
		}
		short, err := shortPlan(*found)
		return result{Plan: short}, err
	}
	found, err := e.Review(ctx, review.Request{Paths: j.Paths})
	if usage.Is(err) {
		// A review refuses a path that neither HEAD nor the work tree has, as when a patch renames a new file.
		present := slices.DeleteFunc(slices.Clone(j.Paths), func(path string) bool {
			_, err := os.Lstat(filepath.Join(j.Root, path))
			return err != nil
		})
		if len(present) > 0 {
			found, err = e.Review(ctx, review.Request{Paths: present})
		}
	}
	if err != nil {
		return result{}, err
	}
	return result{Review: *found}, nil
}
