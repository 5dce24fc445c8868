package text

import (
	"hash/fnv"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"featlens/internal/code"
)

// Hash returns the term of an exact string, by FNV-1a.
func Hash(s string) code.Term {
	hash := uint32(2166136261)
	for i := range len(s) {
		hash = (hash ^ uint32(s[i])) * 16777619
	}
	return code.Term(hash)
}

// maxWord leaves out hashes and encoded data.
const maxWord = 32

// Analyzer turns words into terms. It remembers the words that it has seen,
// since stemming is slow, and so serves one goroutine at a time.
type Analyzer struct {
	words map[string]*stem
	stems map[code.Term]*stem
	pass  int
	// identifiers holds what Stems has returned.
	identifiers map[string][]code.Term
	// recent is a cache in front of words for those of up to eight bytes. It is nil until a whole file is read.
	recent *[1 << recentBits]recentWord
}

const recentBits = 12

type recentWord struct {
	spelling uint64
	stem     *stem
}

type stem struct {
	term code.Term
	// pass is the last pass in which the stem was seen. Starting a new one forgets all stems at once.
	pass int
}

// NewAnalyzer returns an analyzer that has seen nothing.
func NewAnalyzer() *Analyzer {
	return &Analyzer{words: map[string]*stem{}, stems: map[code.Term]*stem{}, identifiers: map[string][]code.Term{}}
}

func (a *Analyzer) stem(word string) *stem {
	if len(word) < 2 || len(word) > maxWord {
		return nil
	} else if len(word) > 8 || a.recent == nil {
		return a.lookUp(word)
	}
	var spelling uint64
	for i := range len(word) {
		spelling = spelling<<8 | uint64(word[i])
	}
	slot := &a.recent[spelling*0x9E3779B97F4A7C15>>(64-recentBits)]
	if slot.spelling != spelling {
		*slot = recentWord{spelling, a.lookUp(word)}
	}
	return slot.stem
}

func (a *Analyzer) lookUp(word string) *stem {
	s, known := a.words[word]
	if known {
		return s
	}
	if lower := strings.ToLower(word); !isFunctionWord(lower) {
		env := snowballstem.NewEnv(lower)
		english.Stem(env)
		term := Hash(env.Current())
		if s = a.stems[term]; s == nil {
			s = &stem{term: term}
			a.stems[term] = s
		}
	}
	a.words[strings.Clone(word)] = s
	return s
}

// Term returns a word's term, or false for a word that carries no meaning.
func (a *Analyzer) Term(word string) (code.Term, bool) {
	if s := a.stem(word); s != nil {
		return s.term, true
	}
	return 0, false
}

// Distinct returns the terms in order of first appearance.
func (a *Analyzer) Distinct(s string) []code.Term {
	a.pass++
	return a.unseen(s, len(s), true)
}

// unseen returns up to limit terms that are new in this pass. The rest count as seen too, unless the pass ends here.
func (a *Analyzer) unseen(s string, limit int, endsPass bool) []code.Term {
	var buffer [64]code.Term
	terms := buffer[:0]
	for word := range Tokens(s) {
		if stem := a.stem(word); stem != nil && stem.pass != a.pass {
			if stem.pass = a.pass; len(terms) < limit {
				terms = append(terms, stem.term)
			} else if endsPass {
				break
			}
		}
	}
	return append([]code.Term(nil), terms...)
}

// Only the first words of each part are kept: they say the most, and the index stays small.
const (
	maxSignatureTerms = 16
	maxDocTerms       = 40
	maxBodyTerms      = 40
)

// Analyze fills in the Terms and the Digest of each entity from the file's text.
func (a *Analyzer) Analyze(file *code.File, text []byte) {
	if a.recent == nil {
		a.recent = new([1 << recentBits]recentWord)
	}
	source := string(text)
	starts := []int{0}
	for line := range strings.Lines(source) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	for _, e := range file.Entities {
		a.pass++
		e.Terms = code.Terms{Name: a.unseen(e.Name, maxSignatureTerms, false)}
		e.Terms.Signature = a.unseen(e.Signature, maxSignatureTerms, false)
		e.Terms.Doc = a.unseen(e.Doc, maxDocTerms, false)
		if !e.Kind.Callable() && !e.Kind.IsValue() {
			continue
		}
		last := len(starts) - 1
		start, end := starts[min(int(e.Start)-1, last)], starts[min(int(e.End), last)]
		// In minified code many entities share one very long line, and each would read all of it.
		end = min(end, start+2000*int(e.End-e.Start+1))
		if e.Kind.IsValue() {
			end = min(end, start+2000)
		} else {
			digest := fnv.New64a()
			_, _ = digest.Write(text[start:end])
			e.Digest = digest.Sum64()
		}
		e.Terms.Body = a.unseen(source[start:end], maxBodyTerms, true)
	}
}

func isFunctionWord(word string) bool {
	switch word {
	case "an", "the", "of", "to", "in", "on", "at", "by", "for", "with", "from", "into", "as", "and", "or", "but",
		"if", "then", "else", "so", "than", "is", "are", "was", "were", "be", "been", "being", "it", "its", "this",
		"that", "these", "those", "which", "there", "we", "you", "your", "our", "they", "them", "their", "will",
		"would", "may", "might", "also", "such", "does", "did":
		return true
	}
	return false
}
