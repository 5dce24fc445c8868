package engine

import "featlens/internal/apply"

func (e *Engine) writer() (*apply.Writer, error) {
	data, err := apply.DataFolder()
	return apply.NewWriter(e.root, data, e.options.Warn), err
}

// Recover takes back a write that was still on trial when its process was killed.
func (e *Engine) Recover() error {
	if writer, err := e.writer(); err == nil {
		return writer.Recover()
	}
	return nil // With no data folder, nothing was ever written.
}
