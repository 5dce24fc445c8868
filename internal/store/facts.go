package store

import (
	"encoding/binary"

	"featlens/internal/code"
	"featlens/internal/text"
)

// A file's facts are packed, by Writer, as: the distinct names; the distinct
// terms, four bytes each; the totals of the entities' and the expressions'
// lists, so that each kind is allocated once; the package; the lines that don't
// parse; the unchecked names; the imports; the expressions; the entities. Names
// and terms are then written as their numbers.

// numbering gives each distinct value a number, in order of appearance.
type numbering[T comparable] struct {
	numbers map[T]int
	values  []T
}

func (n *numbering[T]) of(value T) int {
	number, known := n.numbers[value]
	if !known {
		number = len(n.values)
		n.numbers[value] = number
		n.values = append(n.values, value)
	}
	return number
}

type factsWriter struct {
	Writer
	names                             numbering[string]
	terms                             numbering[code.Term]
	ids, refs, params, termUses, docs int
}

func (w *factsWriter) name(name string) { w.Int(w.names.of(name)) }

func (w *factsWriter) exprIDs(ids []code.ExprID) {
	w.ids += len(ids)
	w.Int(len(ids))
	for _, id := range ids {
		w.Int(int(id))
	}
}

// span counts from a nearby offset, to be short. Most entities have no body, which takes one byte.
func (w *factsWriter) span(span code.Span, from int) {
	if span == (code.Span{}) {
		w.Int(0)
		return
	}
	w.Int(1 + span.End - span.Start)
	w.Int(int(uint32(span.Start - from)))
}

// EncodeFacts packs a file's facts.
func EncodeFacts(file *code.File) []byte {
	w := factsWriter{
		Writer: Writer{make([]byte, 0, 200*len(file.Entities))},
		names:  numbering[string]{numbers: make(map[string]int, len(file.Exprs)/2)},
		terms:  numbering[code.Term]{numbers: make(map[code.Term]int, 256)},
	}
	w.name(file.Package)
	w.Int(len(file.Errors))
	for _, line := range file.Errors {
		w.Int(int(line))
	}
	w.Int(len(file.Unchecked))
	for _, name := range file.Unchecked {
		w.name(name)
	}
	w.Int(len(file.Imports))
	for _, imported := range file.Imports {
		w.name(imported.Module)
		w.name(imported.Name)
		w.name(imported.Local)
		w.name(imported.Scope)
		flags := int(imported.Flags) << 1
		if imported.Unused {
			flags |= 1
		}
		w.Int(flags)
	}
	w.Int(len(file.Exprs))
	for _, expr := range file.Exprs {
		w.Int(int(expr.Op))
		w.name(expr.Name)
		w.Int(int(uint32(expr.N + 1)))
		w.exprIDs(expr.Args)
	}
	w.Int(len(file.Entities))
	for _, e := range file.Entities {
		w.entity(e)
	}

	var head Writer
	head.Int(len(w.names.values))
	for _, name := range w.names.values {
		head.String(name)
	}
	head.Int(4 * len(w.terms.values))
	for _, term := range w.terms.values {
		head.Blob = binary.LittleEndian.AppendUint32(head.Blob, uint32(term))
	}
	for _, total := range []int{w.ids, w.refs, w.params, w.termUses, w.docs} {
		head.Int(total)
	}
	return append(head.Blob, w.Blob...)
}

func (w *factsWriter) entity(e *code.Entity) {
	w.name(e.Name)
	w.name(e.Receiver)
	for _, n := range []int32{e.Parent, int32(e.Kind), e.Start, e.Line - e.Start, e.End - e.Line, int32(e.Type), int32(e.Extra)} {
		w.Int(int(n))
	}
	w.Int(int(e.Flags))
	w.span(e.Whole, 0)
	w.span(e.Body, e.Whole.Start)
	w.span(e.Scope, 0)
	w.docs += len(e.Docs)
	w.Int(len(e.Docs))
	for _, doc := range e.Docs {
		w.span(doc, e.Whole.Start)
	}
	w.String(e.Signature)
	if e.Kind.Callable() {
		w.String(e.Doc)
		w.Uint64(e.Digest)
	} else {
		w.String(text.Summary(e.Doc))
	}
	w.exprIDs(e.Bases)
	w.params += len(e.Params)
	w.Int(len(e.Params))
	for _, param := range e.Params {
		w.name(param.Name)
		w.Int(int(param.Type))
	}
	w.refs += len(e.Refs)
	w.Int(len(e.Refs))
	for _, ref := range e.Refs {
		w.Int(int(ref.Expr)<<3 | int(ref.Relation))
		w.Int(int(uint32(ref.Line - e.Start)))
	}
	for _, terms := range [][]code.Term{e.Terms.Name, e.Terms.Signature, e.Terms.Doc, e.Terms.Body} {
		w.termUses += len(terms)
		w.Int(len(terms))
		for _, term := range terms {
			w.Int(w.terms.of(term))
		}
	}
}

type factsReader struct {
	Reader
	names    []string
	terms    []byte
	ids      []code.ExprID
	refs     []code.Ref
	params   []code.Param
	termUses []code.Term
	docs     []code.Span
}

// carve cuts the next n items from a slab.
func carve[T any](slab *[]T, n int) []T {
	if n == 0 {
		return nil
	}
	items := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return items
}

func (r *factsReader) name() string { return r.names[r.Int()] }

func (r *factsReader) exprIDs() []code.ExprID {
	ids := carve(&r.ids, r.Int())
	for i := range ids {
		ids[i] = code.ExprID(r.Int())
	}
	return ids
}

func (r *factsReader) span(from int) code.Span {
	length := r.Int() - 1
	if length < 0 {
		return code.Span{}
	}
	start := from + int(int32(r.Int()))
	return code.Span{Start: start, End: start + length}
}

func (r *factsReader) termList() []code.Term {
	terms := carve(&r.termUses, r.Int())
	for i := range terms {
		terms[i] = code.Term(binary.LittleEndian.Uint32(r.terms[4*r.Int():]))
	}
	return terms
}

// DecodeFacts unpacks what EncodeFacts packed.
func DecodeFacts(path string, blob []byte) *code.File {
	r := factsReader{Reader: Reader{blob}}
	r.names = make([]string, r.Int())
	for i := range r.names {
		r.names[i] = r.String()
	}
	r.terms = r.Bytes()
	r.ids, r.refs = make([]code.ExprID, r.Int()), make([]code.Ref, r.Int())
	r.params, r.termUses = make([]code.Param, r.Int()), make([]code.Term, r.Int())
	r.docs = make([]code.Span, r.Int())

	file := &code.File{Path: path, Package: r.name()}
	for range r.Int() {
		file.Errors = append(file.Errors, int32(r.Int()))
	}
	for range r.Int() {
		file.Unchecked = append(file.Unchecked, r.name())
	}
	file.Imports = make([]code.Import, r.Int())
	for i := range file.Imports {
		imported := code.Import{Module: r.name(), Name: r.name(), Local: r.name(), Scope: r.name()}
		flags := r.Int()
		imported.Unused, imported.Flags = flags&1 != 0, uint8(flags>>1)
		file.Imports[i] = imported
	}
	file.Exprs = make([]code.Expr, r.Int())
	for i := range file.Exprs {
		file.Exprs[i] = code.Expr{Op: uint8(r.Int()), Name: r.name(), N: int32(r.Int()) - 1, Args: r.exprIDs()}
	}
	entities := make([]code.Entity, r.Int())
	file.Entities = make([]*code.Entity, len(entities))
	for i := range entities {
		e := &entities[i]
		e.File, e.Index, file.Entities[i] = file, int32(i), e
		r.entity(e)
	}
	return file
}

func (r *factsReader) entity(e *code.Entity) {
	e.Name, e.Receiver = r.name(), r.name()
	e.Parent, e.Kind, e.Start = int32(r.Int()), code.Kind(r.Int()), int32(r.Int())
	e.Line = e.Start + int32(r.Int())
	e.End = e.Line + int32(r.Int())
	e.Type, e.Extra, e.Flags = code.ExprID(r.Int()), code.ExprID(r.Int()), code.Flags(r.Int())
	e.Whole = r.span(0)
	e.Body, e.Scope, e.Docs = r.span(e.Whole.Start), r.span(0), carve(&r.docs, r.Int())
	for i := range e.Docs {
		e.Docs[i] = r.span(e.Whole.Start)
	}
	e.Signature, e.Doc = r.String(), r.String()
	if e.Kind.Callable() {
		e.Digest = r.Uint64()
	}
	e.Bases = r.exprIDs()
	e.Params = carve(&r.params, r.Int())
	for i := range e.Params {
		e.Params[i] = code.Param{Name: r.name(), Type: code.ExprID(r.Int())}
	}
	e.Refs = carve(&r.refs, r.Int())
	for i := range e.Refs {
		packed := r.Int()
		e.Refs[i] = code.Ref{Expr: code.ExprID(packed >> 3), Relation: code.Relation(packed & 7), Line: e.Start + int32(r.Int())}
	}
	e.Terms = code.Terms{Name: r.termList(), Signature: r.termList(), Doc: r.termList(), Body: r.termList()}
}
