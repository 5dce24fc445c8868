package engine

// described returns the look-up of model-written descriptions by feature ID, or
// nil if there are none.
func (e *Engine) described() func(id string) string { return nil }
