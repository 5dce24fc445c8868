// Package jsonl reads and writes files that have one JSON value a line.
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"featlens/internal/source"
)

// Read decodes a whole file.
func Read[T any](path string) ([]T, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, err := source.DecodeText(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var values []T
	for number, line := range bytes.Split(content, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; each line must be one JSON object", path, number+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// Resume reads a file that only Append writes, and that may not exist yet. It
// first cuts off a last line that a killed run left half written.
func Resume[T any](path string) ([]T, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	whole := bytes.LastIndexByte(content, '\n') + 1
	switch last := content[whole:]; {
	case json.Valid(last):
		err = appendBytes(path, []byte("\n"))
	case bytes.HasPrefix(last, []byte("{")):
		err = os.Truncate(path, int64(whole))
	}
	if err != nil {
		return nil, err
	}
	return Read[T](path)
}

func encode[T any](values []T) ([]byte, error) {
	var lines bytes.Buffer
	for _, value := range values {
		if err := json.NewEncoder(&lines).Encode(value); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

// Write replaces the file.
func Write[T any](path string, values []T) error {
	lines, err := encode(values)
	if err != nil {
		return err
	}
	return os.WriteFile(path, lines, 0o666)
}

// Append adds values to the file, and makes it and its folder if need be.
func Append(path string, values ...any) error {
	lines, err := encode(values)
	if err != nil {
		return err
	}
	return appendBytes(path, lines)
}

func appendBytes(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
