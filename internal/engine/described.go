package engine

import (
	"sync"

	"featlens/internal/apply"
	"featlens/internal/descriptions"
)

// stored is the user's file of descriptions, which every engine of the process
// shares. It stays open, and needs no closing.
var stored struct {
	sync.Mutex
	data  string
	store *descriptions.Store
	// trouble is the last thing that was said of it.
	trouble string
}

// described returns the look-up of model-written descriptions by feature ID, or
// nil if there are none. A file that can't be used costs one warning.
func (e *Engine) described() func(id string) string {
	store, err := storedDescriptions()
	if store == nil {
		e.warnOfDescriptions(err)
		return nil
	}
	return func(id string) string {
		description, err := store.Get(id)
		e.warnOfDescriptions(err)
		return description
	}
}

func storedDescriptions() (store *descriptions.Store, err error) {
	stored.Lock()
	defer stored.Unlock()
	if data, noFolder := apply.DataFolder(); noFolder == nil && (stored.store == nil || stored.data != data || !stored.store.IsCurrent()) {
		// A store that was replaced isn't closed, since a query may still be reading it.
		stored.data = data
		stored.store, err = descriptions.Open(data)
	}
	return stored.store, err
}

func (e *Engine) warnOfDescriptions(err error) {
	if err == nil {
		return
	}
	stored.Lock()
	defer stored.Unlock()
	if stored.trouble != err.Error() {
		stored.trouble = err.Error()
		e.options.Warn(stored.trouble)
	}
}
