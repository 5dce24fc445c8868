package descriptions

import "sync"

// Reader gives queries the descriptions in a data folder, whose file may appear,
// be replaced or be damaged at any time. It is safe for concurrent use.
type Reader struct {
	// Data is the data folder, or empty if there is none.
	Data string
	// Warn is told why the file can't be used, once for each cause. A query then goes on without it.
	Warn func(message string)

	mu          sync.Mutex
	store       *Store
	lastTrouble string
}

// Store returns the file as it is now, or nil if there is none. A nil Reader has none.
func (r *Reader) Store() (*Store, error) {
	if r == nil || r.Data == "" {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var err error
	if r.store == nil || !r.store.IsCurrent() {
		// A store that was replaced isn't closed, since a query may still be reading it.
		r.store, err = Open(r.Data)
	}
	return r.store, err
}

// Lookup returns a function from a feature's ID to its description or "". It
// returns nil if there are no descriptions.
func (r *Reader) Lookup() func(id string) string {
	store, err := r.Store()
	if r.report(err); store == nil {
		return nil
	}
	return func(id string) string {
		description, err := store.Get(id)
		r.report(err)
		return description
	}
}

// All returns the descriptions that the features have, by ID.
func (r *Reader) All(ids []string) (found map[string]string) {
	store, err := r.Store()
	if store != nil {
		found, err = store.GetAll(ids)
	}
	r.report(err)
	return found
}

func (r *Reader) report(err error) {
	if err == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastTrouble != err.Error() {
		r.lastTrouble = err.Error()
		r.Warn(r.lastTrouble)
	}
}

// Close releases the file.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.store != nil {
		r.store.Close()
		r.store = nil
	}
}
