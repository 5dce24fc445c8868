package retrieve

import (
	"context"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/forest"
	"featlens/internal/graph"
	"featlens/internal/index"
	"featlens/internal/lang/all"
	"featlens/internal/source"
	"featlens/internal/store"
	"featlens/internal/target"
	"featlens/internal/text"
)

// scene is a small repository and a task in it, with the values that the signals' definitions give there.
type scene struct {
	name string
	// files is a txtar archive, in which the target has no body.
	files, target, requirement string
	// change is set to rank with the ranker for changes. Its target may then be an address in a new file.
	change *Task
	// preferences replaces the first model if it is set. Other candidates then get 0.
	preferences map[string]float32
	// isFinal makes the preferences the final scores too.
	isFinal bool
	// tolerance is for values that are found by iteration.
	tolerance float64
	want      func(r repo) []expected
}

type expected struct {
	signal forest.Signal
	entity string
	value  float64
}

// repo is a scene's repository. Its methods work from the definitions, without the code under test.
type repo struct {
	t        *testing.T
	view     *index.View
	graph    *graph.Graph
	entities map[string]*code.Entity
}

func openRepo(t *testing.T, archive string) repo {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	languages := all.Languages()
	config := index.Config{
		Root: dir, Languages: languages, Store: store.InMemory(),
		Features: feature.Builder{Clustering: feature.Default, Space: feature.BuiltIn{}},
		List:     func(ctx context.Context) (source.Listing, error) { return languages.List(ctx, dir) },
	}
	snapshot, err := index.New(config).Refresh(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	view := snapshot.View(index.Scope{WithTests: true})
	r := repo{t, view, graph.New(view), map[string]*code.Entity{}}
	for _, hit := range view.All() {
		r.entities[r.graph.Name(view.Entity(hit))] = view.Entity(hit)
	}
	return r
}

func (r repo) entity(name string) *code.Entity {
	if r.entities[name] == nil {
		r.t.Fatalf("the repository has no %s", name)
	}
	return r.entities[name]
}

func (r repo) retrieve(sc scene, limit int) *Result {
	task, ranker := Task{Requirement: sc.requirement, Limit: limit}, BuiltIn()
	if sc.change != nil {
		task.IsEdit, task.History, ranker = sc.change.IsEdit, sc.change.History, ForChanges()
	}
	if strings.Contains(sc.target, "::") {
		place, err := target.Locate(r.view, "", sc.target)
		if err != nil {
			r.t.Fatal(err)
		}
		task.Target = place.Plan(place.File)
		r.view.Plan(place.File)
	} else if sc.target != "" {
		task.Target = r.entity(sc.target)
	}
	ranker.Steps = slices.Clone(ranker.Steps)
	for i, step := range ranker.Steps {
		if step.Name == "decide" && sc.isFinal {
			ranker.Steps[i].run = func(*search) {}
		}
		if step.Name == "prefer" && sc.preferences != nil {
			ranker.Steps[i].run = func(s *search) {
				for _, c := range s.pool {
					c.preference = sc.preferences[r.graph.Name(c.Entity)]
					c.score = c.preference
				}
				s.scored = len(s.pool)
				sortByScore(s.pool)
			}
		}
	}
	result, err := ranker.Retrieve(r.t.Context(), r.view, r.graph, task)
	if err != nil {
		r.t.Fatal(err)
	}
	return result
}

// rank returns each candidate's signals by its name.
func (r repo) rank(sc scene) map[string][]float32 {
	result, rows := r.retrieve(sc, 15), map[string][]float32{}
	for i, e := range result.Pool {
		rows[r.graph.Name(e)] = result.Signals[i]
	}
	return rows
}

func terms(words string) []code.Term { return text.NewAnalyzer().Distinct(words) }

func allTerms(t code.Terms) []code.Term { return slices.Concat(t.Name, t.Signature, t.Doc, t.Body) }

func weight(words string) (total float64) {
	for _, term := range terms(words) {
		total += float64(embed.Meaning().Weight(term))
	}
	return total
}

// part is the share of the whole's weight that some of its words have. An overlap is the part that the
// shared words are of all the words.
func part(some, whole string) float64 { return weight(some) / weight(whole) }

func (r repo) rarity(word string) float64 {
	having := 0.0
	for _, e := range r.entities {
		if slices.Contains(allTerms(e.Terms), terms(word)[0]) {
			having++
		}
	}
	return math.Log(1 + (float64(len(r.entities))-having+0.5)/(having+0.5))
}

// boosts holds a task's words. One of the target's name counts 2, one of the first sentence 1.2, and others 1.
type boosts map[string]float64

// bm25 returns an entity's score in the fields, or in all if none is given.
func (r repo) bm25(name string, task boosts, fields ...index.Field) (score float64) {
	const k1, b = 1.2, 0.6
	total := 1
	for _, e := range r.entities {
		total += len(allTerms(e.Terms))
	}
	e := r.entity(name)
	length := float64(len(allTerms(e.Terms))) / (float64(total) / float64(len(r.entities)+1))
	for field, tf := range map[index.Field]float64{index.InName: 3, index.InSignature: 1.2, index.InDoc: 1, index.InBody: 0.7} {
		for word, boost := range task {
			if (fields == nil || slices.Contains(fields, field)) && slices.Contains(index.Fields(e)[field], terms(word)[0]) {
				score += boost * r.rarity(word) * tf * (k1 + 1) / (tf + k1*(1-b+b*length))
			}
		}
	}
	return score
}

func (task boosts) vector() embed.Vector {
	sum := embed.Meaning().New()
	for word, boost := range task {
		embed.Meaning().Add(sum, terms(word), float32(boost))
	}
	return sum.Normalize()
}

func vectorOf(words string) embed.Vector { return embed.Meaning().Of(terms(words)...) }

func cosine(a, b embed.Vector) float64 { return float64(a.Dot(b)) }

// meaningWeight is a voter's weight for byMeaning.
func (r repo) meaningWeight(voter string, task boosts) float64 {
	return math.Exp(8 * (cosine(feature.Vector(r.entity(voter)), task.vector()) - 1))
}

// share returns the share of the votes for something that the first voters use and the others don't.
func share(users float64, others ...float64) float64 {
	total := 0.05 + users
	for _, other := range others {
		total += other
	}
	return users / total
}

// A signal counts as tested only where its value isn't 0, which it would also be if nothing measured it.
func TestEverySignalIsDefinedAndHasItsValue(t *testing.T) {
	isTested := map[forest.Signal]bool{}
	for _, sc := range slices.Concat(scenes, changeScenes) {
		r := openRepo(t, sc.files)
		rows := r.rank(sc)
		for _, want := range sc.want(r) {
			d, row := signals[want.signal], rows[want.entity]
			isTested[want.signal] = isTested[want.signal] || want.value != 0
			if row == nil {
				t.Errorf("%s: %s is no candidate", sc.name, want.entity)
			} else if got := float64(row[want.signal]); !(math.Abs(got-want.value) <= max(sc.tolerance, 1e-4)*math.Abs(want.value)) {
				t.Errorf("%s: %s of %s is %v, want %v: %s", sc.name, d.Name, want.entity, got, want.value, d.Text)
			}
		}
	}
	for _, d := range signals {
		if first, _ := signals.Find(d.Name); first != d.Signal || len(slices.Collect(text.Identifiers(d.Name))) != 1 {
			t.Errorf("the name %q is taken, or isn't one word", d.Name)
		}
		if d.Group == "" || d.Text == "" {
			t.Errorf("%s has no group or no definition", d.Name)
		}
		if !isTested[d.Signal] {
			t.Errorf("%s has no test: give it a value other than 0 in a scene of signal_test.go or signal_change_test.go", d.Name)
		}
	}
}
