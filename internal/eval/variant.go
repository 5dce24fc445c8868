package eval

import (
	"context"
	"strconv"
	"strings"

	"featlens/internal/answer"
	"featlens/internal/generate"
	"featlens/internal/retrieve"
	"featlens/internal/usage"
)

// Variant is a way to make a task's prompt.
type Variant struct {
	// Name is a method, and any settings of its own, as in "file+limit=200+budget=2000".
	Name string
	answer.Request
}

// ParseVariant reads a variant's name. The defaults give the settings that it leaves out.
func ParseVariant(name string, defaults answer.Request) (Variant, error) {
	v, parts := Variant{name, defaults}, strings.Split(name, "+")
	v.Method = retrieve.Method(parts[0])
	for _, setting := range parts[1:] {
		key, value, _ := strings.Cut(setting, "=")
		switch number, _ := strconv.Atoi(value); {
		case key == "limit" && number > 0:
			v.Limit = number
		case key == "budget" && number > 0:
			v.Budget = number
		case setting == "file-is-open":
			v.FileIsOpen = true
		default:
			return v, usage.Errorf("unknown setting %q in %q; a method can take +limit=N, +budget=N and +file-is-open", setting, name)
		}
	}
	if v.Method == "" {
		return v, usage.Errorf("%q names no method; write one such as featlens or file+limit=200", name)
	}
	// Each task brings its own target.
	v.Target = "."
	err := v.Check()
	return v, err
}

// task retrieves the context for an exercise, whose blank file is in the repository.
func (v Variant) task(ctx context.Context, repository *Opened, x *exercise) (*generate.Task, error) {
	snapshot, err := repository.Snapshot(ctx, v.Method)
	if err != nil {
		return nil, err
	}
	found, err := Full.Answer(ctx, snapshot, x.Task, v.Request, retrieve.BuiltIn())
	if err != nil {
		return nil, err
	}
	return generate.NewTask(found)
}
