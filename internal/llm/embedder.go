package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"featlens/internal/embed"
)

const (
	// largestBatch is the default limit of Hugging Face's Text Embeddings Inference.
	largestBatch = 32
	// Small models take 512 tokens at most, and a token may be a single byte.
	longestInput = 500
)

// embedder is a model behind an OpenAI-compatible embeddings API. It is safe for
// concurrent use.
type embedder struct {
	endpoint
	model     string
	batchSize atomic.Int32
}

// embedderFromEnv returns the embedder that the user has named, or nil. The
// OPENAI variables play no part: setting them must not send code anywhere.
func embedderFromEnv() (*embedder, error) {
	e := &embedder{model: os.Getenv("FEATLENS_EMBED_MODEL"), endpoint: endpointFromEnv("FEATLENS_EMBED_URL", "FEATLENS_EMBED_KEY")}
	e.url, e.timeout, e.isEmbedder = strings.TrimSuffix(e.url, "/embeddings"), DefaultTimeout, true
	e.batchSize.Store(largestBatch)
	switch {
	case e.url == "" && e.model == "":
		return nil, nil
	case e.url == "" || e.model == "":
		return nil, errors.New("an outside embedder needs both FEATLENS_EMBED_URL and FEATLENS_EMBED_MODEL; " +
			"unset both to use the built-in vectors")
	}
	return e, e.checkURL()
}

// name is the model and its server, without any credential.
func (e *embedder) name() string {
	address, _, _ := strings.Cut(e.url, "?")
	if scheme, rest, _ := strings.Cut(address, "://"); strings.Contains(rest, "@") {
		address = scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return e.model + " at " + address
}

// embedFirst returns the vectors of the first texts: as many as the server takes
// at once, and at least one.
func (e *embedder) embedFirst(ctx context.Context, texts []string) ([]embed.Vector, error) {
	for {
		batch := texts[:min(len(texts), int(e.batchSize.Load()))]
		vectors, err := e.send(ctx, batch)
		if err == nil {
			return vectors, nil
		}
		failure, _ := errors.AsType[*serverError](err)
		if failure == nil || len(batch) == 1 || failure.status != http.StatusRequestEntityTooLarge && !failure.isAbout(`batch|too many`) {
			return nil, e.explain(ctx, err)
		}
		e.batchSize.Store(int32(len(batch) / 2))
	}
}

func (e *embedder) send(ctx context.Context, texts []string) ([]embed.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	inputs := make([]string, len(texts))
	for i, text := range texts {
		// The space is for servers that refuse an empty input.
		inputs[i] = strings.ToValidUTF8(text[:min(len(text), longestInput)], "") + " "
	}
	body, err := e.post(ctx, call{path: "embeddings", body: object{"model": e.model, "input": inputs, "encoding_format": "float"}})
	if err != nil {
		return nil, err
	}
	malformed := fmt.Errorf("its answer is not %d vectors of one length", len(texts))
	items := gjson.GetBytes(body, "data").Array()
	if len(items) != len(texts) || !gjson.ValidBytes(body) {
		return nil, malformed
	}
	// Some servers send no index, and Gemini leaves out the one that is 0.
	slices.SortStableFunc(items, func(a, b gjson.Result) int { return cmp.Compare(a.Get("index").Int(), b.Get("index").Int()) })
	vectors := make([]embed.Vector, len(items))
	for i, item := range items {
		for _, component := range item.Get("embedding").Array() {
			if component.Type != gjson.Number {
				return nil, malformed
			}
			vectors[i] = append(vectors[i], float32(component.Num))
		}
		index := item.Get("index")
		if index.Type != gjson.Null && int(index.Int()) != i || len(vectors[i]) == 0 || len(vectors[i]) != len(vectors[0]) {
			return nil, malformed
		}
	}
	return vectors, nil
}
