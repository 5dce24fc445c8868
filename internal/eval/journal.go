package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A journal is a file of JSON lines that only grows, so that a run that is
// stopped keeps all that it had finished.

// readJournal returns nothing for a file that doesn't exist. It first cuts off a
// last line that a kill left half written.
func readJournal[T any](path string) ([]T, error) {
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
	return ReadLines[T](path)
}

func appendJournal(path string, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return appendBytes(path, append(line, '\n'))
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
