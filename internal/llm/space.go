package llm

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/store"
)

// SpaceFromEnv returns the space of the embedding model that the user has named,
// or else the built-in one. It calls openCache at most once, when first needed.
func SpaceFromEnv(openCache func() *store.Store) (feature.Space, error) {
	embedder, err := embedderFromEnv()
	if embedder == nil || err != nil {
		return feature.BuiltIn{}, err
	}
	return &outsideSpace{embedder: embedder, cache: sync.OnceValue(openCache)}, nil
}

// outsideSpace asks the server only for texts that it hasn't embedded before.
// Vectors cost time or money, so their cache outlives the index and upgrades.
type outsideSpace struct {
	embedder *embedder
	cache    func() *store.Store
	// loaded maps a vectorKey to its vector, which spares the dense baseline a
	// read of every vector for every task.
	loaded sync.Map

	// mu guards the stored modelState and hasChanged.
	mu         sync.Mutex
	hasChanged bool
}

type vectorKey struct{ version, text string }

// modelState is what the cache knows of the model behind a name. A server such
// as llama.cpp answers to any name with whichever model it has loaded.
type modelState struct {
	// Changes counts how often the length of the vectors has changed. Dimensions
	// is that length, or 0 until a vector has been seen.
	Changes, Dimensions int32
}

// version keeps the vectors and the index of one model from those of the next.
func (m modelState) version() string {
	if m.Changes == 0 {
		return ""
	}
	return fmt.Sprintf(" (model %d of that name)", m.Changes+1)
}

func (s *outsideSpace) state() (state modelState) {
	_, _ = binary.Decode(s.cache().Get(store.Vectors, s.embedder.name(), ""), binary.LittleEndian, &state)
	return state
}

func (s *outsideSpace) ID() string { return s.embedder.name() + s.state().version() }

// modelChangedError makes a query start over, as it does when a file has changed.
type modelChangedError struct{}

func (modelChangedError) Error() string {
	return "the embedding model has changed; run the command again"
}
func (modelChangedError) Unwrap() error { return index.ErrChanged }

// checkDimensions begins a new version if a vector is not as long as the earlier ones.
func (s *outsideSpace) checkDimensions(version string, vector embed.Vector) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.state()
	switch {
	case state.version() != version:
		return modelChangedError{}
	case int(state.Dimensions) == len(vector):
		return nil
	case state.Dimensions == 0:
		state.Dimensions = int32(len(vector))
	case s.hasChanged:
		// Starting over each time would embed the whole repository again and again.
		return errors.New("the length of the embedder's vectors keeps changing; have FEATLENS_EMBED_URL serve one model, and start again")
	default:
		state, s.hasChanged, err = modelState{Changes: state.Changes + 1}, true, modelChangedError{}
	}
	blob, _ := binary.Append(nil, binary.LittleEndian, state)
	s.cache().Put([]store.Item{{Kind: store.Vectors, Key: s.embedder.name(), Blob: blob}})
	return err
}

func (s *outsideSpace) Entities(ctx context.Context, entities []*code.Entity) ([]embed.Vector, error) {
	texts := make([]string, len(entities))
	for i, e := range entities {
		texts[i] = feature.LightDescription(e)
	}
	return s.Texts(ctx, texts)
}

func (s *outsideSpace) Texts(ctx context.Context, texts []string) ([]embed.Vector, error) {
	version, found := s.state().version(), map[string]embed.Vector{}
	var missing []string
	for _, text := range texts {
		if _, isRepeated := found[text]; !isRepeated {
			if found[text] = s.lookUp(version, text); found[text] == nil {
				missing = append(missing, text)
			}
		}
	}
	// Each batch is stored as it comes, so that a later failure doesn't lose it.
	for len(missing) > 0 {
		embedded, err := s.embedder.embedFirst(ctx, missing)
		if err == nil {
			err = s.checkDimensions(version, embedded[0])
		}
		if err != nil {
			return nil, err
		}
		items := make([]store.Item, len(embedded))
		for i, vector := range embedded {
			blob, _ := binary.Append(nil, binary.LittleEndian, vector)
			found[missing[i]], items[i] = vector, store.Item{Kind: store.Vectors, Key: s.key(missing[i]), Version: version, Blob: blob}
		}
		s.cache().Put(items)
		missing = missing[len(embedded):]
	}
	vectors := make([]embed.Vector, len(texts))
	for i, text := range texts {
		vectors[i] = slices.Clone(found[text]).Normalize()
		if i == 0 || len(vectors[i]) != len(vectors[0]) {
			if err := s.checkDimensions(version, vectors[i]); err != nil {
				return nil, err
			}
		}
	}
	return vectors, nil
}

func (s *outsideSpace) key(text string) string {
	sum := sha256.Sum256([]byte(s.embedder.name() + "\x00" + text))
	return hex.EncodeToString(sum[:16])
}

func (s *outsideSpace) lookUp(version, text string) embed.Vector {
	if vector, isLoaded := s.loaded.Load(vectorKey{version, text}); isLoaded {
		return vector.(embed.Vector)
	}
	blob := s.cache().Get(store.Vectors, s.key(text), version)
	if blob == nil {
		return nil
	}
	vector := make(embed.Vector, len(blob)/4)
	_, _ = binary.Decode(blob, binary.LittleEndian, []float32(vector))
	s.loaded.Store(vectorKey{version, text}, vector)
	return vector
}
