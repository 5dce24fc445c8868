// Command mine turns projects into training data for tools/train.
//
//	mine pairs OUT PROJECT...
//	mine first|final|last OUT MODELS TASKS COMMITS PROJECT...
//	mine plan OUT SKIP COMMITS PROJECT...
//	mine parts
//
// pairs writes each task's keys and its dependencies'. first and final run the
// real retrieval on about TASKS tasks a project, and write the signals of the pool
// or of the finalists; each language's projects share a folder. last does as final
// does for the models that follow the final forest, in the projects that it never
// saw. parts prints the signals that each ablation drops. plan replays COMMITS commits
// after the newest SKIP, or the reports in PROJECT.jsonl, for the models of "featlens plan".
//
// A project with a git history is an application. Its pairs are its commits' messages
// and what they began to use, and its tasks come from replaying COMMITS commits. The
// rows are for the ranker for changes, unless COMMITS is 0.
//
// Projects fall into two folds by name. A project is ranked with the models in
// MODELS/fold0 or MODELS/fold1, whose vectors never saw it; otherwise the forests
// would learn to trust the vectors more than new code allows.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"featlens/internal/engine"
	"featlens/internal/eval"
	"featlens/internal/eval/replay"
	"featlens/internal/index"
	"featlens/internal/retrieve"
	"featlens/internal/source"
	"featlens/internal/store"
	"featlens/internal/text"
)

func main() {
	debug.SetGCPercent(400)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "parts":
		for _, ablation := range eval.Ablations() {
			if names := ablation.Signals().Names(); names != nil {
				fmt.Println(ablation, strings.Join(names, " "))
			}
		}
		return nil
	case len(args) > 2 && args[0] == "pairs":
		return export(args[1], "", args[2:], minePairs)
	case len(args) > 4 && args[0] == "plan":
		skip, err := strconv.Atoi(args[2])
		commits, commitsErr := strconv.Atoi(args[3])
		if err = errors.Join(err, commitsErr); err != nil {
			return err
		}
		return minePlans(args[1], replay.Walk{Skip: skip, Changes: commits}, args[4:])
	case len(args) > 5 && slices.Contains([]string{"first", "final", "last"}, args[0]):
		tasks, err := strconv.Atoi(args[3])
		commits, commitsErr := strconv.Atoi(args[4])
		if err = errors.Join(err, commitsErr); err != nil {
			return err
		}
		miner, err := newSignalMiner(args[2], tasks, commits, args[0])
		dirs := args[5:]
		if err == nil && miner.isLast {
			dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !newProject(dir).isHeldOut() })
			miner.docs, err = eachProject(dirs, someDocs)
		}
		if err != nil {
			return err
		}
		return export(args[1], miner.header(), dirs, miner.mine)
	}
	return errors.New("usage: mine pairs OUT PROJECT... | mine first|final|last OUT MODELS TASKS COMMITS PROJECT... | " +
		"mine plan OUT SKIP COMMITS PROJECT... | mine parts")
}

// project is a training project, indexed.
type project struct {
	*index.Snapshot
	number        int
	name, dir     string
	isApplication bool
	// boost multiplies its tasks, to make up in part for its language's having few projects.
	boost float64
}

func (p project) fold() int { return int(text.Hash(p.name) >> 8 % 2) }

// isHeldOut sets projects aside to compare designs on: the applications in the folder "tune", and one package in eight.
func (p project) isHeldOut() bool {
	if p.isApplication {
		return filepath.Base(filepath.Dir(filepath.Dir(p.dir))) == "tune"
	}
	return text.Hash(p.name)>>12%8 == 0
}

func newProject(dir string) project {
	return project{name: filepath.Base(dir), dir: dir, isApplication: source.FindHead(context.Background(), dir).ID != ""}
}

func warn(message string) { log.Print(message) }

// inParallel mines the projects, which it doesn't index.
func inParallel[T any](dirs []string, mine func(context.Context, project) (T, error)) ([]T, error) {
	mined := make([]T, len(dirs))
	workers, ctx := errgroup.WithContext(context.Background())
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for number, dir := range dirs {
		workers.Go(func() (err error) {
			p := newProject(dir)
			p.number = number
			if mined[number], err = mine(ctx, p); err != nil {
				return fmt.Errorf("%s: %w", dir, err)
			}
			return nil
		})
	}
	return mined, workers.Wait()
}

// eachProject indexes the projects and mines them.
func eachProject[T any](dirs []string, mine func(context.Context, project) (T, error)) ([]T, error) {
	beside, most := map[string]int{}, 0
	for _, dir := range dirs {
		beside[filepath.Dir(dir)]++
		most = max(most, beside[filepath.Dir(dir)])
	}
	return inParallel(dirs, func(ctx context.Context, p project) (none T, err error) {
		e, err := engine.Open(engine.Options{Repo: p.dir, Warn: warn})
		if err != nil {
			return none, err
		}
		defer e.Close()
		config := eval.WithoutTests(e.IndexConfig(retrieve.Default))
		config.Store = store.Open(config.Root, "training", warn)
		p.boost = math.Cbrt(float64(most) / float64(beside[filepath.Dir(p.dir)]))
		if p.Snapshot, err = index.New(config).Refresh(ctx); err != nil {
			return none, err
		}
		return mine(ctx, p)
	})
}

// export writes the projects' data in order.
func export(path, header string, dirs []string, mine func(context.Context, project) ([]byte, error)) error {
	mined, err := eachProject(dirs, mine)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	_, _ = out.WriteString(header)
	for _, data := range mined {
		_, _ = out.Write(data)
	}
	return errors.Join(out.Flush(), file.Close())
}
