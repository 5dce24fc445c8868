package e2e

import (
	"encoding/json"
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
	status  int
}

func serveLetters(r *repo) *letterServer {
	s := &letterServer{}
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
	s.batches = append(s.batches, asked.Input)
	w.Header().Set("Content-Type", "application/json")
	if s.status != 0 {
		w.WriteHeader(s.status)
		_ = json.NewEncoder(w).Encode(map[string]any{"error": map[string]string{"message": "refused " + request.Header.Get("Authorization")}})
		return
	}
	var data []map[string]any
	for i, text := range asked.Input {
		vector := make([]float32, 26)
		for _, letter := range strings.ToLower(text) {
			vector[letter%26]++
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
	serveLetters(r).status = http.StatusUnauthorized
	out := r.try("context", shopTarget)
	if out.code != 1 || out.stdout != "" {
		t.Errorf("got %+v", out)
	}
	mustContain(t, out.stderr, "FEATLENS_EMBED_KEY")
	mustOmit(t, out.stderr, "sk-embedding-key")

	r.env = r.env[:1]
	mustContain(t, r.try("context", shopTarget).stderr, "FEATLENS_EMBED_MODEL")
}
