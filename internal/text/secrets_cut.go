package text

// SecretCutter searches code for secrets, and returns a function that gives any range of its bytes
// with them hidden. A piece that was searched alone might lack the name that marks its secret.
func SecretCutter(code string) func(start, end int) string {
	var secrets []span
	searched := 0
	return func(start, end int) string {
		// Mostly only a function's header is wanted, so the first search ends with the first piece.
		if start < end && searched < end {
			if searched > 0 {
				searched = len(code)
			} else {
				searched = end
			}
			secrets = findSecretsBefore(searched, code, inCode)
		}
		var within []span
		for _, s := range secrets {
			if s.start < end && start < s.end {
				within = append(within, span{max(s.start, start) - start, min(s.end, end) - start})
			}
		}
		return hide(code[start:end], within)
	}
}
