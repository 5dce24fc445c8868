package store

import (
	"encoding/binary"
	"unsafe"
)

// Writer packs numbers and strings into a blob. Numbers are varints, and
// strings and byte runs start with their length.
type Writer struct{ Blob []byte }

// Int writes a number that is rarely negative.
func (w *Writer) Int(n int) { w.Blob = binary.AppendUvarint(w.Blob, uint64(n)) }

// Uint64 writes a hash or a time in eight bytes.
func (w *Writer) Uint64(n uint64) { w.Blob = binary.LittleEndian.AppendUint64(w.Blob, n) }

// String writes a string.
func (w *Writer) String(s string) {
	w.Int(len(s))
	w.Blob = append(w.Blob, s...)
}

// Bytes writes a run of bytes.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.Blob = append(w.Blob, b...)
}

// writeArray writes items that hold no pointers as they lie in memory, which suits a blob that only this build reads.
func writeArray[T any](w *Writer, items []T) {
	w.Int(len(items))
	w.Blob = append(w.Blob, make([]byte, -len(w.Blob)&(alignment-1))...)
	w.Blob = append(w.Blob, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(*new(T))))...)
}

// readArray returns the items where they lie. The blob must have started at an aligned address, and go on after them.
func readArray[T any](r *Reader) []T {
	count := r.Int()
	r.take(int(-uintptr(unsafe.Pointer(unsafe.SliceData(r.Blob))) & (alignment - 1)))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&r.take(count * int(unsafe.Sizeof(*new(T))))[0])), count)
}

// Reader unpacks what a Writer packed. It checks nothing, because only a blob
// with a valid seal reaches it. What it returns shares the blob's memory.
type Reader struct{ Blob []byte }

// Int reads a number.
func (r *Reader) Int() int {
	if first := r.Blob[0]; first < 0x80 {
		r.Blob = r.Blob[1:]
		return int(first)
	}
	n, size := binary.Uvarint(r.Blob)
	r.Blob = r.Blob[size:]
	return int(n)
}

// ints reads as many numbers as fit, in half the time that Int takes for them.
func (r *Reader) ints(numbers []int) {
	blob, at := r.Blob, 0
	for i := range numbers {
		number := int(blob[at])
		if at++; number >= 0x80 {
			number &= 0x7f
			for shift := 7; blob[at-1] >= 0x80; shift, at = shift+7, at+1 {
				number |= int(blob[at]&0x7f) << (shift & 63)
			}
		}
		numbers[i] = number
	}
	r.Blob = blob[at:]
}

// Uint64 reads eight bytes.
func (r *Reader) Uint64() uint64 { return binary.LittleEndian.Uint64(r.take(8)) }

// Bytes reads a run of bytes.
func (r *Reader) Bytes() []byte { return r.take(r.Int()) }

// String reads a string.
func (r *Reader) String() string {
	b := r.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func (r *Reader) take(n int) []byte {
	taken := r.Blob[:n:n]
	r.Blob = r.Blob[n:]
	return taken
}
