package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// letterServer is an embeddings server whose vectors count letters.
type letterServer struct {
	mu      sync.Mutex
	batches [][]string
	// refuse returns the status for a request, numbered from 0, or 0 to answer it.
	refuse func(number int, texts []string) int
	// dimensions returns the length of a request's vectors.
	dimensions func(number int) int
}

func serveLetters(r *repo) *letterServer {
	s := &letterServer{refuse: func(int, []string) int { return 0 }, dimensions: func(int) int { return 26 }}
	server := httptest.NewServer(s)
	r.t.Cleanup(server.Close)
	r.env = []string{"FEATLENS_EMBED_URL=" + server.URL + "/v1", "FEATLENS_EMBED_MODEL=letters", "FEATLENS_EMBED_KEY=sk-embedding-key"}
	return s
}

func (s *letterServer) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var asked struct{ Input []string }
	_ = json.NewDecoder(request.Body).Decode(&asked)
	s.mu.Lock()
	defer s.mu.Unlock()
	number := len(s.batches)
	s.batches = append(s.batches, asked.Input)
	w.Header().Set("Content-Type", "application/json")
	if status := s.refuse(number, asked.Input); status != 0 {
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(map[string]any{"error": "refused " + request.Header.Get("Authorization")})
		return
	}
	var data []map[string]any
	for i, text := range asked.Input {
		vector := make([]float32, s.dimensions(number))
		for _, letter := range strings.ToLower(text) {
			vector[int(letter)%len(vector)]++
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

// take returns the number of requests and their texts since it was last called.
func (s *letterServer) take() (requests int, texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, texts, s.batches = len(s.batches), slices.Concat(s.batches...), nil
	return requests, texts
}

func TestOutsideEmbedderIsBatchedAndCachedByContent(t *testing.T) {
	r := newShop(t)
	server := serveLetters(r)
	r.run("index")
	if requests, texts := server.take(); requests == 0 || len(texts) < 3*requests {
		t.Errorf("indexing sent %d texts in %d requests", len(texts), requests)
	}
	first := r.run("context", shopTarget)
	server.take()
	if r.run("context", shopTarget) != first {
		t.Error("cached vectors give another answer")
	}
	if requests, texts := server.take(); requests != 0 {
		t.Errorf("a repeated query sent %q", texts)
	}

	r.write("shop/money.py", r.read("shop/money.py")+"\n\ndef halve(amount):\n    return amount.times(0.5)\n")
	r.run("index")
	if _, texts := server.take(); len(texts) != 1 || !strings.Contains(texts[0], "halve") {
		t.Errorf("one new function sent %q", texts)
	}
	mustOffer(t, r.context("--method", "dense", "-n", "200", "-r", "halve an amount"), "shop.money.halve")
}

func TestOutsideEmbedderFailsPlainly(t *testing.T) {
	r := newShop(t)
	serveLetters(r).refuse = func(int, []string) int { return http.StatusUnauthorized }
	out := r.try("context", shopTarget)
	if out.code != 1 || out.stdout != "" {
		t.Errorf("got %+v", out)
	}
	mustContain(t, out.stderr, "FEATLENS_EMBED_KEY")
	mustOmit(t, out.stderr, "sk-embedding-key")

	r.env = r.env[:1]
	mustContain(t, r.try("context", shopTarget).stderr, "FEATLENS_EMBED_MODEL")
}

// newTools returns a repository of one file, so that its batches are sent in turn.
func newTools(t *testing.T, functions int) *repo {
	var source strings.Builder
	for i := range functions {
		fmt.Fprintf(&source, "def sharpen_%c%c(blade):\n    return blade\n\n", 'a'+i/26, 'a'+i%26)
	}
	return newRepo(t, "-- tools.py --\n"+source.String())
}

func TestOutsideEmbedderFitsTheServersBatches(t *testing.T) {
	for limit, wantRefused := range map[int]int{32: 0, 10: 2} {
		r, refused := newTools(t, 100), 0
		server := serveLetters(r)
		server.refuse = func(_ int, texts []string) int {
			if len(texts) <= limit {
				return 0
			}
			refused++
			return http.StatusRequestEntityTooLarge
		}
		r.run("index")
		if _, texts := server.take(); len(texts) < 100 || refused != wantRefused {
			t.Errorf("a limit of %d refused %d batches, of %d texts in all", limit, refused, len(texts))
		}
	}
}

func TestFinishedBatchesSurviveAFailure(t *testing.T) {
	r := newTools(t, 100)
	server := serveLetters(r)
	server.refuse = func(number int, _ []string) int { return map[int]int{2: http.StatusPaymentRequired}[number] }
	r.try("index").mustFail(t, 1, "credit")
	server.take()
	r.run("index")
	if _, texts := server.take(); len(texts) != 100-2*32 {
		t.Errorf("the second run sent %d texts", len(texts))
	}
}

func TestAnotherModelBehindTheSameName(t *testing.T) {
	const added = "\n\ndef halve(amount):\n    return amount.times(0.5)\n"
	for name, edit := range map[string]string{"seen by a query": "", "seen while indexing": added} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			server := serveLetters(r)
			running := connectMCP(r, mcpSetup{})
			running.call("list_features", nil)
			r.run("context", "--method", "dense", "-r", "Send a receipt.")
			server.mu.Lock()
			server.dimensions = func(int) int { return 13 }
			server.mu.Unlock()
			r.write("shop/money.py", r.read("shop/money.py")+edit)

			ask := []string{"context", "-r", refundRequirement, "--format", "json"}
			got, listed := r.run(ask...), running.call("list_features", toolArgs{"query": "mail"})
			r.cache = t.TempDir()
			if want := r.run(ask...); got != want {
				t.Errorf("got:\n%s\nbut a fresh cache gives:\n%s", got, want)
			}
			if want := connectMCP(r, mcpSetup{}).call("list_features", toolArgs{"query": "mail"}); listed != want {
				t.Errorf("the running server lists:\n%s\nbut a fresh one:\n%s", listed, want)
			}
		})
	}
}

func TestAnEmbedderThatKeepsChangingIsNotPaidForEver(t *testing.T) {
	r := newTools(t, 100)
	server := serveLetters(r)
	server.dimensions = func(number int) int { return 20 + number%2 }
	r.try("index").mustFail(t, 1, "keeps changing", "FEATLENS_EMBED_URL")
	if requests, _ := server.take(); requests != 4 {
		t.Errorf("it was asked %d times", requests)
	}
}
