package testrun

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"featlens/internal/apply"
	"featlens/internal/store"
)

// Commands returns a tester for which a task's one test is a shell command. Its verdicts are kept in the cache.
func Commands(timeout time.Duration, copied *Scratch) (*Tester, error) {
	folder, err := store.CacheFolder("verdicts")
	if err != nil {
		return nil, err
	}
	r := &Tester{timeout: timeout, copy: copied, unchanged: map[string]Verdict{}}
	r.run = func(ctx context.Context, tests []string) (Verdict, error) { return r.shell(ctx, tests[0], timeout) }
	if r.identity, err = identify(copied.original, nil); err != nil {
		return nil, err
	}
	return r, r.recall(filepath.Join(folder, r.identity+".jsonl"))
}

// Unchanged runs a command on the project as it is, once a process. The verdict isn't kept, as it depends on what is
// installed. This run fills the compiler's cache, so it may take longer than the others.
func (r *Tester) Unchanged(ctx context.Context, command string) (v Verdict, err error) {
	if v, known := r.unchanged[command]; known {
		return v, nil
	}
	if err = r.copy.restore(); err == nil {
		v, err = r.shell(ctx, command, max(r.timeout, apply.DefaultTestTimeout))
	}
	r.unchanged[command] = v
	return v, err
}

// Expand fills in a command's {file}, {dir} and {stem} for a file. A path such as app/[id]/page.tsx is quoted for the shell.
func Expand(command, file string) string {
	word := func(s string) string {
		isSpecial := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
		}
		if strings.ContainsFunc(s, isSpecial) {
			return apply.QuoteWord(s)
		}
		return s
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.NewReplacer("{file}", word(file), "{dir}", word(path.Dir(file)), "{stem}", word(stem)).Replace(command)
}
