package store

import (
	"featlens/internal/code"
	"featlens/internal/text"
)

// A file's facts are packed, by Writer, as: four arrays, which hold all the lists of expressions, of references, of terms
// and of documentation, and which a query reads in place; the distinct names; the number of parameters; the package; the
// lines that don't parse; the unchecked names; the imports; the expressions; the entities. There a name is written as its
// number, and a list in an array as its length.

// arrays hold the lists of a file that have no pointers, one after the other.
type arrays struct {
	ids   []code.ExprID
	refs  []code.Ref
	terms []code.Term
	docs  []code.Span
}

type factsWriter struct {
	Writer
	arrays
	// numbers holds each name's position in names.
	numbers map[string]int
	names   Writer
	params  int
}

func (w *factsWriter) name(name string) {
	if name == "" {
		w.Int(0)
		return
	}
	number, isKnown := w.numbers[name]
	if !isKnown {
		number = len(w.numbers) + 1
		w.numbers[name] = number
		w.names.String(name)
	}
	w.Int(number)
}

func writeList[T any](w *factsWriter, array *[]T, list []T) {
	*array = append(*array, list...)
	w.Int(len(list))
}

// span counts from a nearby offset, to be short.
func (w *factsWriter) span(span code.Span, from int) {
	length, offset := 1+span.End-span.Start, int(uint32(span.Start-from))
	if span == (code.Span{}) {
		length, offset = 0, 0
	}
	w.Int(length)
	w.Int(offset)
}

// EncodeFacts packs a file's facts.
func EncodeFacts(file *code.File) []byte {
	w := factsWriter{Writer: Writer{make([]byte, 0, 200*len(file.Entities))}, numbers: make(map[string]int, len(file.Exprs)/2)}
	w.terms, w.refs = make([]code.Term, 0, 24*len(file.Entities)), make([]code.Ref, 0, len(file.Exprs))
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
		writeList(&w, &w.ids, expr.Args)
	}
	w.Int(len(file.Entities))
	for _, e := range file.Entities {
		w.entity(e)
	}

	head := Writer{make([]byte, 0, 4*len(w.ids)+12*len(w.refs)+4*len(w.terms)+16*len(w.docs)+len(w.names.Blob)+len(w.Blob)+64)}
	writeArray(&head, w.ids)
	writeArray(&head, w.refs)
	writeArray(&head, w.terms)
	writeArray(&head, w.docs)
	head.Int(len(w.numbers))
	head.Blob = append(head.Blob, w.names.Blob...)
	head.Int(w.params)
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
	writeList(w, &w.docs, e.Docs)
	writeList(w, &w.ids, e.Bases)
	writeList(w, &w.refs, e.Refs)
	for _, terms := range [][]code.Term{e.Terms.Name, e.Terms.Signature, e.Terms.Doc, e.Terms.Body} {
		writeList(w, &w.terms, terms)
	}
	w.params += len(e.Params)
	w.Int(len(e.Params))
	for _, param := range e.Params {
		w.name(param.Name)
		w.Int(int(param.Type))
	}
	w.String(e.Signature)
	if e.Kind.Callable() {
		w.String(e.Doc)
		w.Uint64(e.Digest)
	} else {
		w.String(text.Summary(e.Doc))
	}
}

type factsReader struct {
	Reader
	arrays
	names  []string
	params []code.Param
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

func spanOf(length, offset, from int) code.Span {
	if length == 0 {
		return code.Span{}
	}
	start := from + int(int32(offset))
	return code.Span{Start: start, End: start + length - 1}
}

// DecodeFacts unpacks what EncodeFacts packed. The facts share the blob's memory.
func DecodeFacts(path string, blob []byte) *code.File {
	r := factsReader{Reader: Reader{blob}}
	r.arrays = arrays{readArray[code.ExprID](&r.Reader), readArray[code.Ref](&r.Reader), readArray[code.Term](&r.Reader), readArray[code.Span](&r.Reader)}
	r.names = make([]string, 1+r.Int())
	for i := range r.names[1:] {
		r.names[1+i] = r.String()
	}
	r.params = make([]code.Param, r.Int())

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
		var n [4]int
		r.ints(n[:])
		expr := &file.Exprs[i]
		expr.Op, expr.Name, expr.N, expr.Args = uint8(n[0]), r.names[n[1]], int32(n[2])-1, carve(&r.ids, n[3])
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
	var n [24]int
	r.ints(n[:])
	e.Name, e.Receiver, e.Parent, e.Kind = r.names[n[0]], r.names[n[1]], int32(n[2]), code.Kind(n[3])
	e.Start, e.Line, e.End = int32(n[4]), int32(n[4]+n[5]), int32(n[4]+n[5]+n[6])
	e.Type, e.Extra, e.Flags = code.ExprID(n[7]), code.ExprID(n[8]), code.Flags(n[9])
	e.Whole = spanOf(n[10], n[11], 0)
	e.Body, e.Scope = spanOf(n[12], n[13], e.Whole.Start), spanOf(n[14], n[15], 0)
	e.Docs, e.Bases, e.Refs = carve(&r.docs, n[16]), carve(&r.ids, n[17]), carve(&r.refs, n[18])
	for i, terms := range [...]*[]code.Term{&e.Terms.Name, &e.Terms.Signature, &e.Terms.Doc, &e.Terms.Body} {
		*terms = carve(&r.terms, n[19+i])
	}
	e.Params = carve(&r.params, n[23])
	for i := range e.Params {
		e.Params[i] = code.Param{Name: r.name(), Type: code.ExprID(r.Int())}
	}
	e.Signature, e.Doc = r.String(), r.String()
	if e.Kind.Callable() {
		e.Digest = r.Uint64()
	}
}
