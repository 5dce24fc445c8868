package llm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
)

// Embedder is a model behind an OpenAI-compatible embeddings API. It is safe for
// concurrent use.
type Embedder struct {
	endpoint
	model string
}

// EmbedderFromEnv returns the embedder that the user has named, or nil. The
// OPENAI variables play no part: setting them must not send code anywhere.
func EmbedderFromEnv() (*Embedder, error) {
	e := &Embedder{model: os.Getenv("FEATLENS_EMBED_MODEL"), endpoint: endpointFromEnv("FEATLENS_EMBED_URL", "FEATLENS_EMBED_KEY")}
	e.url, e.timeout, e.isEmbedder = strings.TrimSuffix(e.url, "/embeddings"), DefaultTimeout, true
	switch {
	case e.url == "" && e.model == "":
		return nil, nil
	case e.url == "" || e.model == "":
		return nil, errors.New("an outside embedder needs both FEATLENS_EMBED_URL and FEATLENS_EMBED_MODEL; unset both to use the built-in vectors")
	}
	return e, e.checkURL()
}

// ID names the model and its server, without any credential.
func (e *Embedder) ID() string {
	address, _, _ := strings.Cut(e.url, "?")
	if scheme, rest, _ := strings.Cut(address, "://"); strings.Contains(rest, "@") {
		address = scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return e.model + " at " + address
}

const (
	batchSize = 64
	// Small models take 512 tokens at most, and a token may be a single byte.
	longestInput = 500
)

// Embed returns a vector for each text, of which only the start is sent.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, batchSize) {
		embedded, err := e.embedBatch(ctx, batch)
		if err != nil {
			return nil, e.explain(ctx, err)
		}
		vectors = append(vectors, embedded...)
	}
	return vectors, nil
}

func (e *Embedder) embedBatch(ctx context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	inputs := make([]string, len(texts))
	for i, text := range texts {
		// Servers refuse an empty input.
		inputs[i] = strings.ToValidUTF8(text[:min(len(text), longestInput)], "") + " "
	}
	var x exchange
	service := openai.NewEmbeddingService(e.openAIOptions(&x)...)
	_, err := service.New(ctx, openai.EmbeddingNewParams{
		Model: e.model, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: inputs}, EncodingFormat: "float",
	})
	if err != nil {
		return nil, x.cause(err)
	}
	var answer openai.CreateEmbeddingResponse
	_ = answer.UnmarshalJSON(x.body)
	malformed := fmt.Errorf("its answer is not %d vectors of one length", len(texts))
	if len(answer.Data) != len(texts) {
		return nil, malformed
	}
	vectors := make([][]float32, len(texts))
	for _, item := range answer.Data {
		if item.Index < 0 || int(item.Index) >= len(texts) || vectors[item.Index] != nil || len(item.Embedding) == 0 || len(item.Embedding) != len(answer.Data[0].Embedding) {
			return nil, malformed
		}
		for _, component := range item.Embedding {
			vectors[item.Index] = append(vectors[item.Index], float32(component))
		}
	}
	return vectors, nil
}
