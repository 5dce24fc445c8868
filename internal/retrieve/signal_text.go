package retrieve

import "featlens/internal/index"

// How well the task's words match the rest of the candidate's text.
var (
	ofText = signals.Group("text")

	bm25          = ofText("bm25", "the BM25 score of its name, signature, doc and body, over 4 + taskTerms")
	bm25OfDoc     = ofText("bm25OfDoc", "the part of bm25 that comes from its doc")
	bm25OfBody    = ofText("bm25OfBody", "the part of bm25 that comes from its body")
	paramsCovered = ofText("paramsCovered", "the share, by weight, of its signature's first 8 terms that the task has")
	docCovered    = ofText("docCovered", "the share, by weight, of its doc's first 8 terms that the task has")
)

// leadingTerms is how much of a signature or a doc is compared with the task. The start says the most.
const leadingTerms = 8

func (s *search) measureText(c *candidate) {
	v, q := c.signals, s.question
	scores := q.bm25(c.Entity)
	// Scores grow with the requirement's length, which says nothing about the candidate.
	scale := 1 / float32(len(q.Terms)+4)
	v[bm25], v[bm25OfDoc], v[bm25OfBody] = scale*sum(scores), scale*scores[index.InDoc], scale*scores[index.InBody]
	v[paramsCovered] = q.covered(firstOf(c.Terms.Signature, leadingTerms), anywhere)
	v[docCovered] = q.covered(firstOf(c.Terms.Doc, leadingTerms), anywhere)
}
