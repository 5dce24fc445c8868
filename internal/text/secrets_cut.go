package text

// SecretCutter searches code for secrets, and returns a function that gives any range of its bytes
// with them hidden. A piece that was searched alone might lack the name that marks its secret.
func SecretCutter(code string) func(start, end int) string {
	secrets := findSecrets(code, inCode)
	return func(start, end int) string {
		var within []span
		for _, s := range secrets {
			if s.start < end && start < s.end {
				within = append(within, span{max(s.start, start) - start, min(s.end, end) - start})
			}
		}
		return hide(code[start:end], within)
	}
}
