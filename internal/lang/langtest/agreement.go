package langtest

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"featlens/internal/code"
)

// Agreement compares a linker with a compiler. References are counted once for
// each callable and qualified name, so overloads count as one.
type Agreement struct {
	Agreed int
	// Missed and Spurious describe the references that only the compiler, or
	// only the linker, found. A definition that is no entity counts as missed.
	Missed, Spurious []string
}

// Recall is the share of the compiler's references that the linker found.
func (a Agreement) Recall() float64 { return float64(a.Agreed) / float64(a.Agreed+len(a.Missed)) }

// Precision is the share of the linker's references that the compiler confirms.
func (a Agreement) Precision() float64 { return float64(a.Agreed) / float64(a.Agreed+len(a.Spurious)) }

// Compare resolves every callable named in a file of code.References lines.
func Compare(t testing.TB, repo *Repo, referenceFile string) Agreement {
	t.Helper()
	lines, err := os.Open(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lines.Close() }()
	linker := repo.Linker()
	var a Agreement
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var references code.References
		if err := decoder.Decode(&references); err != nil {
			t.Fatal(err)
		}
		found, wanted := map[string]bool{}, map[string]bool{}
		if from := repo.Files[references.Path].At(references.Location); from != nil {
			for _, link := range linker.Uses(from) {
				// To a compiler a unit is a local.
				if link.To.Kind != code.Module && !link.To.Is(code.Local) && link.Relation != code.Declares {
					found[linker.Name(link.To)] = true
				}
			}
		}
		for _, place := range references.Uses {
			if e := repo.Files[place.Path].At(place); e != nil {
				wanted[linker.Name(e)] = true
			} else {
				wanted[fmt.Sprintf("(no entity) %s:%d %s", place.Path, place.Line, place.Name)] = true
			}
		}
		where := fmt.Sprintf("%s:%d %s -> ", references.Path, references.Line, references.Name)
		for name := range wanted {
			if found[name] {
				a.Agreed++
			} else {
				a.Missed = append(a.Missed, where+name)
			}
		}
		for name := range found {
			if !wanted[name] {
				a.Spurious = append(a.Spurious, where+name)
			}
		}
	}
	if a.Agreed == 0 {
		t.Fatalf("%s has no reference that the linker finds", referenceFile)
	}
	slices.Sort(a.Missed)
	slices.Sort(a.Spurious)
	return a
}
