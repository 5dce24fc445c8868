package feature

import (
	"context"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/text"
)

// Space turns entities and prose into unit vectors that can be compared.
type Space interface {
	// ID differs between spaces whose vectors differ.
	ID() string
	Entities(ctx context.Context, entities []*code.Entity) ([]embed.Vector, error)
	Texts(ctx context.Context, texts []string) ([]embed.Vector, error)
}

// BuiltIn is the space of the word vectors in the binary.
type BuiltIn struct{}

// ID implements Space.
func (BuiltIn) ID() string { return "built-in" }

// Entities implements Space.
func (BuiltIn) Entities(_ context.Context, entities []*code.Entity) ([]embed.Vector, error) {
	vectors := make([]embed.Vector, len(entities))
	for i, e := range entities {
		vectors[i] = Vector(e)
	}
	return vectors, nil
}

// Texts implements Space.
func (BuiltIn) Texts(_ context.Context, texts []string) ([]embed.Vector, error) {
	analyzer := text.NewAnalyzer()
	vectors := make([]embed.Vector, len(texts))
	for i, prose := range texts {
		vectors[i] = embed.Meaning().Of(analyzer.Distinct(prose)...)
	}
	return vectors, nil
}

// Vector returns an entity's built-in vector: that of its light description,
// with the name counting most and the body's first words a little.
func Vector(e *code.Entity) embed.Vector {
	table := embed.Meaning()
	sum := table.New()
	table.Add(sum, e.Terms.Name, 3)
	table.Add(sum, firstOf(e.Terms.Doc, 12), 1)
	table.Add(sum, firstOf(e.Terms.Signature, 8), 0.7)
	table.Add(sum, firstOf(e.Terms.Body, 8), 0.5)
	if e.Parent != 0 {
		table.Add(sum, e.Enclosing().Terms.Name, 1)
	}
	return sum.Normalize()
}

func firstOf(terms []code.Term, n int) []code.Term { return terms[:min(n, len(terms))] }
