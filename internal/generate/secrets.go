package generate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/edit"
	"featlens/internal/lang"
	"featlens/internal/text"
)

// secrets are what a model didn't see of the function that it edits, and what must be put back in its reply.
type secrets struct {
	list []secret
	// spelledOut maps each line that is shown with its control characters spelled out to the real one.
	spelledOut map[string]string
}

type secret struct {
	value string
	// gap is the white space after a value of several lines, whose line ends the model saw and may have dropped.
	gap string
	site
}

// site is what stands around a marker, without the differences that a model makes unasked.
type site struct {
	// label is the last word before it and the marks up to it, as in `password="`.
	label string
	// line is its line, with the marker's position among those there, and above the line before.
	line, above string
	// quote is the byte before it, as written.
	quote string
}

var label = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w$]*\W*$`) })

// siteAt describes the marker that starts at the offset.
func siteAt(shown string, at int) site {
	plain := func(text string) string { return strings.NewReplacer(" ", "", "\t", "", "'", `"`).Replace(text) }
	start := lang.LineStart(shown, at)
	above := strings.TrimRight(shown[:start], " \t\n")
	return site{
		label: plain(label().FindString(shown[start:at])), quote: shown[max(at-1, 0):at],
		line:  plain(shown[start:at]) + "\n" + strings.TrimRight(plain(shown[at:lang.LineEnd(shown, at)]), ",;"),
		above: plain(above[lang.LineStart(above, len(above)):]),
	}
}

func findSecrets(file string, function code.Span) (s secrets) {
	cut := text.SecretCutter(file)
	shown := cut(function.Start, function.End)
	for line := range strings.Lines(shown) {
		if line = strings.TrimSpace(line); text.Printable(line) != line {
			if s.spelledOut == nil {
				s.spelledOut = map[string]string{}
			}
			s.spelledOut[text.Printable(line)] = line
		}
	}
	for start := function.Start; start < function.End && shown != file[function.Start:function.End]; start++ {
		end := start
		for end < function.End && cut(end, end+1) != file[end:end+1] {
			end++
		}
		if end > start {
			rest := file[end:function.End]
			gap := rest[:len(rest)-len(strings.TrimLeft(rest, " \t\n"))]
			s.list, start = append(s.list, secret{file[start:end], gap, siteAt(shown, len(cut(function.Start, start)))}), end
		}
	}
	return s
}

// restore puts back each secret whose place in a reply is certain. The other markers stay, and make a flaw.
func (s secrets) restore(reply string) string {
	for shown, line := range s.spelledOut {
		reply = strings.ReplaceAll(reply, shown, line)
	}
	pieces := strings.Split(reply, text.Hidden)
	sites, at := make([]site, len(pieces)-1), 0
	for i := range sites {
		at += len(pieces[i])
		sites[i], at = siteAt(reply, at), at+len(text.Hidden)
	}
	restored := pieces[0]
	for i, rest := range pieces[1:] {
		switch found := s.at(sites[i], sites); {
		case found == nil:
			restored += text.Hidden + rest
		case strings.Contains(found.value, "\n"):
			restored += found.value + found.gap + strings.TrimLeft(rest, " \t\n")
		default:
			restored += found.value + rest
		}
	}
	return restored
}

// at returns the secret that belongs at one of a reply's sites, or nil if that is in doubt.
func (s secrets) at(here site, all []site) *secret {
	where := func(list []secret, holds func(secret) bool) []secret {
		return slices.DeleteFunc(slices.Clone(list), func(one secret) bool { return !holds(one) })
	}
	isOneValue := func(list []secret) bool {
		return len(list) > 0 && !slices.ContainsFunc(list, func(one secret) bool { return one.value != list[0].value })
	}
	found := where(s.list, func(one secret) bool { return one.line == here.line })
	if len(found) == 0 {
		// On a changed line the label must do. A second marker with that label may stand for another function's secret.
		found = where(s.list, func(one secret) bool {
			return one.label == here.label && !slices.ContainsFunc(all, func(other site) bool { return other.line == one.line })
		})
		rivals := slices.DeleteFunc(slices.Clone(all), func(other site) bool {
			return other.label != here.label || slices.ContainsFunc(s.list, func(one secret) bool { return one.line == other.line })
		})
		if len(rivals) > len(found) {
			return nil
		}
	} else if !isOneValue(found) {
		found = where(found, func(one secret) bool { return one.above == here.above })
	}
	// Between other quotes, such a value would mean something else.
	if !isOneValue(found) || found[0].quote != here.quote && strings.ContainsAny(found[0].value, `"'\$`) {
		return nil
	}
	return &found[0]
}

// harm finds the secrets whose literals a reply filled with something else, unasked. To drop
// one, as in favour of a setting, is no harm.
func (s secrets) harm(function, file, change string) (flaws []string) {
	squeezed := strings.NewReplacer(" ", "", "\t", "", "'", `"`).Replace(function)
	for _, one := range s.list {
		if strings.Contains(file, one.value) || !strings.Contains(one.label, `"`) && !strings.Contains(one.line, `"`) {
			continue
		}
		for _, rest := range strings.Split(squeezed, one.label)[1:] {
			isOther := slices.ContainsFunc(s.list, func(other secret) bool { return strings.HasPrefix(rest, strings.Fields(other.value + " _")[0]) })
			// A literal that ends here or interpolates a value no longer holds a secret.
			isLiteral := rest != "" && !strings.ContainsAny(rest[:1], "\"`{$%") && !strings.HasPrefix(rest, text.Hidden)
			if isLiteral && !isOther && !edit.Words(change)[rest[:lang.SkipWord(rest, 0)]] {
				flaws = append(flaws, "the code has another value for the secret after "+one.label+"; keep "+text.Hidden+" there")
			}
		}
	}
	return slices.Compact(flaws)
}

// hide takes the secrets out of a message that may quote restored code, and that may go to the model.
func (s secrets) hide(message string) string {
	for _, one := range s.list {
		for line := range strings.Lines(one.value) {
			if line = strings.TrimSpace(line); line != "" {
				message = strings.ReplaceAll(message, line, text.Hidden)
			}
		}
	}
	return message
}
