// Review trains and measures "featlens review" on applications, which are git clones at USE/LANGUAGE/NAME.
//
//	review helpers [-n COUNT] DIR...        print a sample of helpers, for a model to rewrite
//	review rows -out FOLDER DIR...          write the rows that tools/train/review.py learns from
//	review measure [-commits COUNT] DIR...  review planted rewrites and real commits, beside the peers that flags name
//
// run.sh has the recipes.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/store"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	commands := map[string]func(context.Context, *flag.FlagSet, []string) error{"helpers": printHelpers, "rows": writeRows, "measure": measure}
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("usage: review helpers|rows|measure [FLAG...] DIR... (see main.go)")
	}
	return commands[args[0]](ctx, flag.NewFlagSet(args[0], flag.ExitOnError), args[1:])
}

// application is one clone.
type application struct{ dir, use, language, name string }

func applicationAt(dir string) application {
	dir, _ = filepath.Abs(dir)
	return application{dir, filepath.Base(filepath.Dir(filepath.Dir(dir))), filepath.Base(filepath.Dir(dir)), filepath.Base(dir)}
}

// withSnapshot indexes the clone's files.
func (a application) withSnapshot(ctx context.Context, use func(*index.Snapshot) error) error {
	config := index.DefaultConfig(a.dir, all.Languages())
	config.Store = store.Open(a.dir, "index0", func(message string) { log.Print(message) })
	snapshot, err := index.New(config).Refresh(ctx)
	if err != nil {
		return err
	}
	return use(snapshot)
}
