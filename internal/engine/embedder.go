package engine

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"sync"

	"featlens/internal/feature"
	"featlens/internal/llm"
	"featlens/internal/store"
)

// chooseSpace returns the outside embedder's space if the user has named one.
func (e *Engine) chooseSpace() (feature.Space, error) {
	embedder, err := llm.EmbedderFromEnv()
	if embedder == nil || err != nil {
		return feature.BuiltIn{}, err
	}
	// Vectors cost time or money, so they outlive the index and featlens's upgrades.
	cache := sync.OnceValue(func() *store.Store {
		e.mu.Lock()
		defer e.mu.Unlock()
		return e.openStore("vectors")
	})
	cached := &cachedEmbedder{embedder: embedder, cache: cache}
	return feature.Outside{Name: embedder.ID(), Embed: cached.embed}, nil
}

// cachedEmbedder asks the server only for texts that it hasn't embedded before.
type cachedEmbedder struct {
	embedder *llm.Embedder
	cache    func() *store.Store
	// loaded spares the dense baseline a read of every vector for every task.
	loaded sync.Map
}

func (c *cachedEmbedder) key(text string) string {
	sum := sha256.Sum256([]byte(c.embedder.ID() + "\x00" + text))
	return hex.EncodeToString(sum[:16])
}

func (c *cachedEmbedder) lookUp(text string) []float32 {
	if vector, known := c.loaded.Load(text); known {
		return vector.([]float32)
	}
	blob := c.cache().Get(store.Vectors, c.key(text), "")
	if blob == nil {
		return nil
	}
	vector := make([]float32, len(blob)/4)
	_, _ = binary.Decode(blob, binary.LittleEndian, vector)
	c.loaded.Store(text, vector)
	return vector
}

func (c *cachedEmbedder) embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var missing []string
	positions := map[string][]int{}
	for i, text := range texts {
		if vectors[i] = c.lookUp(text); vectors[i] == nil {
			if positions[text] == nil {
				missing = append(missing, text)
			}
			positions[text] = append(positions[text], i)
		}
	}
	embedded, err := c.embedder.Embed(ctx, missing)
	if err != nil {
		return nil, err
	}
	items := make([]store.Item, len(missing))
	for i, text := range missing {
		blob, _ := binary.Append(nil, binary.LittleEndian, embedded[i])
		items[i] = store.Item{Shelf: store.Vectors, Key: c.key(text), Blob: blob}
		for _, position := range positions[text] {
			vectors[position] = embedded[i]
		}
	}
	c.cache().Put(items)
	return vectors, nil
}
