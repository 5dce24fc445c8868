package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"featlens/internal/lang"
)

// verdict says what a change does to one use of a function. It is the zero value if that is nothing.
type verdict struct {
	reason    string
	isCertain bool
}

func breaks(format string, args ...any) verdict { return verdict{fmt.Sprintf(format, args...), true} }
func doubt(format string, args ...any) verdict  { return verdict{fmt.Sprintf(format, args...), false} }

// binding is how a call's arguments meet a header's parameters.
type binding struct {
	// taken has the parameter of each argument, the positional ones first. It is the zero value where there is none.
	taken   []lang.Parameter
	missing []string
	// surplus describes the first argument that has no parameter.
	surplus string
}

func bind(arguments lang.Arguments, parameters []lang.Parameter) (b binding) {
	free := slices.Clone(parameters)
	take := func(fits func(lang.Parameter) bool, argument string) {
		i := slices.IndexFunc(free, fits)
		if i < 0 {
			b.taken, b.surplus = append(b.taken, lang.Parameter{}), cmp.Or(b.surplus, argument)
		} else if b.taken = append(b.taken, free[i]); !free[i].IsRest {
			free = slices.Delete(free, i, i+1)
		}
	}
	for i := range arguments.Positional {
		take(func(p lang.Parameter) bool { return p.ByPosition }, fmt.Sprint("argument ", i+1))
	}
	for _, name := range arguments.Keywords {
		isNamed := func(p lang.Parameter) bool { return p.ByName && !p.IsRest && p.Name == name }
		take(func(p lang.Parameter) bool {
			return isNamed(p) || p.ByName && p.IsRest && !slices.ContainsFunc(parameters, isNamed)
		}, name+"=")
	}
	for _, p := range free {
		if !p.IsOptional && !p.IsRest {
			b.missing = append(b.missing, cmp.Or(p.Name, p.Type))
		}
	}
	return b
}

// judgeArguments compares how a call meets a header before and after a change. A call that didn't fit before
// proves nothing, since something out of sight makes it work, such as a decorator that supplies an argument.
func judgeArguments(arguments lang.Arguments, old, now []lang.Parameter) verdict {
	before, after := bind(arguments, old), bind(arguments, now)
	didFit := before.surplus == "" && (len(before.missing) == 0 || arguments.IsOpen)
	missing := slices.DeleteFunc(slices.Clone(after.missing), func(name string) bool { return slices.Contains(before.missing, name) })
	switch {
	case after.surplus != "" && after.surplus != before.surplus:
		return verdict{"passes " + after.surplus + ", which it no longer takes", didFit}
	case len(missing) > 0 && arguments.IsOpen:
		return doubt("may not pass %s", strings.Join(missing, ", "))
	case len(missing) > 0 && len(after.missing) > len(before.missing):
		return verdict{"doesn't pass " + strings.Join(missing, ", "), didFit}
	}
	for i, was := range before.taken {
		is := after.taken[i]
		// A parameter with a new name in the same place is no change to a positional call.
		hasMoved := slices.ContainsFunc(now, isCalled(was.Name)) || slices.ContainsFunc(old, isCalled(is.Name))
		switch {
		case was == lang.Parameter{}:
		case was.Name != is.Name && hasMoved:
			return doubt("its argument for %s now goes to %s", was.Name, is.Name)
		case differ(was.Type, is.Type):
			return doubt("the type of %s changed from %s to %s", cmp.Or(is.Name, "a parameter"), lang.OneLine(was.Type), lang.OneLine(is.Type))
		}
	}
	if arguments.IsOpen {
		return judgeAnyArguments(old, now).doubted()
	}
	return verdict{}
}

func (v verdict) doubted() verdict { return verdict{reason: v.reason} }

func isCalled(name string) func(lang.Parameter) bool {
	return func(p lang.Parameter) bool { return p.Name == name && name != "_" }
}

// differ reports whether a type was changed. To add or drop an annotation changes nothing that is passed.
func differ(old, now string) bool {
	squeezed := func(spelled string) string { return strings.Join(strings.Fields(spelled), "") }
	return old != "" && now != "" && squeezed(old) != squeezed(now)
}

// fewest and most return the shortest and the longest call that fit the parameters.
func fewest(parameters []lang.Parameter) lang.Arguments {
	return most(slices.DeleteFunc(slices.Clone(parameters), func(p lang.Parameter) bool { return p.IsOptional || p.IsRest }))
}

func most(parameters []lang.Parameter) (arguments lang.Arguments) {
	for _, p := range parameters {
		if p.ByPosition {
			arguments.Positional++
		} else if !p.IsRest {
			arguments.Keywords = append(arguments.Keywords, p.Name)
		}
	}
	return arguments
}

// judgeAnyArguments is judgeArguments for calls that are out of sight.
func judgeAnyArguments(old, now []lang.Parameter) verdict {
	return cmp.Or(judgeArguments(fewest(old), old, now), judgeArguments(most(old), old, now))
}
