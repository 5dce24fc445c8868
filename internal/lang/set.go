package lang

import (
	"context"
	"fmt"
	"path"

	"featlens/internal/code"
	"featlens/internal/source"
)

// Set is the languages that a program knows.
type Set []*Language

// Of returns the language that claims the file and its role there, or nil.
func (s Set) Of(filePath string) (*Language, Role) {
	base := path.Base(filePath)
	for _, language := range s {
		if role := language.Role(base); role != Foreign {
			return language, role
		}
	}
	return nil, Foreign
}

// Wants reports whether any language claims a file with that base name.
func (s Set) Wants(base string) bool {
	_, role := s.Of(base)
	return role != Foreign
}

// Dependencies says where any language's tools put other people's code.
func (s Set) Dependencies() (all source.Dependencies) {
	for _, language := range s {
		all.Folders = append(all.Folders, language.Dependencies.Folders...)
		all.Markers = append(all.Markers, language.Dependencies.Markers...)
		all.Vendored = append(all.Vendored, language.Dependencies.Vendored...)
		all.Mirrors = append(all.Mirrors, language.Dependencies.Mirrors...)
		all.Manifests = append(all.Manifests, language.Dependencies.Manifests...)
	}
	return all
}

// List returns the files under root that the languages claim.
func (s Set) List(ctx context.Context, root string) (source.Listing, error) {
	return source.List(ctx, root, s.Wants, s.Dependencies())
}

// Decode turns a source file's bytes into text.
func Decode(language *Language, raw []byte) ([]byte, error) {
	return source.Decode(raw, language.Encoding(raw))
}

// Extract is language.Extract with a panic turned into an error, so that one
// odd file never costs the index.
func Extract(language *Language, path string, text []byte) (file *code.File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, fmt.Errorf("internal error in the %s reader: %v", language.Name, cause)
		}
	}()
	return language.Extract(path, text)
}
