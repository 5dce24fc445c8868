package code

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"strings"
)

// Builder collects the facts of a file. Equal expressions share one ExprID.
type Builder struct {
	File *File

	// exprs holds each expression under its hash, or under the next number that was free. Made has them as they
	// were then, since a reader may go on to change those of the File.
	exprs map[uint64]ExprID
	made  []Expr
	// refs holds each reference's position in its entity's Refs.
	refs   map[refKey]int
	labels map[label]int
}

var exprSeed = maphash.MakeSeed()

type refKey struct {
	from     int32
	expr     ExprID
	relation Relation
}

// NewBuilder starts a file with its module, named after the file.
func NewBuilder(filePath string, text []byte) *Builder {
	b := &Builder{
		File:   &File{Path: filePath, Exprs: make([]Expr, 1, 16+len(text)/100)},
		exprs:  make(map[uint64]ExprID, len(text)/100),
		made:   make([]Expr, 1, 16+len(text)/100),
		refs:   make(map[refKey]int, len(text)/200),
		labels: map[label]int{},
	}
	name, _, _ := strings.Cut(path.Base(filePath), ".")
	lines := bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")) + 1
	b.Add(Entity{Name: name, Kind: Module, Start: 1, Line: 1, End: int32(lines)})
	return b
}

// Add appends an entity, filling in its File and Index.
func (b *Builder) Add(e Entity) *Entity {
	e.File, e.Index = b.File, int32(len(b.File.Entities))
	b.File.Entities = append(b.File.Entities, &e)
	return &e
}

// Expr returns the ID of the expression, adding it if it is new.
func (b *Builder) Expr(op uint8, name string, n int32, args ...ExprID) ExprID {
	key := maphash.String(exprSeed, name) ^ uint64(n)<<8 ^ uint64(op)
	for _, arg := range args {
		key = key*0x9E3779B97F4A7C15 + uint64(arg)
	}
	for ; ; key++ {
		id, isTaken := b.exprs[key]
		if !isTaken {
			id = ExprID(len(b.File.Exprs))
			b.File.Exprs = append(b.File.Exprs, Expr{Op: op, Name: name, N: n, Args: append([]ExprID(nil), args...)})
			b.exprs[key], b.made = id, append(b.made, b.File.Exprs[id])
			return id
		}
		if known := &b.made[id]; known.Op == op && known.N == n && known.Name == name && slices.Equal(known.Args, args) {
			return id
		}
	}
}

// Derive applies an operation to one operand. The result is unknown if the operand is.
func (b *Builder) Derive(op uint8, n int32, operand ExprID) ExprID {
	if operand == 0 {
		return 0
	}
	return b.Expr(op, "", n, operand)
}

// Join applies an operation, such as a union, to the distinct known parts. A single
// part stands for itself. It reuses the list.
func (b *Builder) Join(op uint8, parts ...ExprID) ExprID {
	// Generated unions have thousands of parts, so only the first few are searched for repeats.
	const searched = 16
	known := parts[:0]
	for _, part := range parts {
		if part != 0 && !slices.Contains(known[:min(len(known), searched)], part) {
			known = append(known, part)
		}
	}
	if len(known) <= 1 {
		return cmp.Or(known...)
	}
	return b.Expr(op, "", 0, known...)
}

// Refer records a reference once, with the earliest of its lines. An unknown
// expression is dropped. A unit's reference also counts for the function or the value around it.
func (b *Builder) Refer(from *Entity, ref Ref) {
	key := refKey{from.Index, ref.Expr, ref.Relation}
	if i, seen := b.refs[key]; seen {
		from.Refs[i].Line = min(from.Refs[i].Line, ref.Line)
	} else if ref.Expr != 0 {
		b.refs[key] = len(from.Refs)
		from.Refs = append(from.Refs, ref)
	}
	if around := from.Enclosing(); from.Is(Local) && (around.Kind.Callable() || around.Kind.IsValue()) {
		b.Refer(around, ref)
	}
}

// Uncheck adds a name to File.Unchecked.
func (b *Builder) Uncheck(name string) {
	if i, found := slices.BinarySearch(b.File.Unchecked, name); !found {
		b.File.Unchecked = slices.Insert(b.File.Unchecked, i, name)
	}
}

// DropUnreachable ends the building by removing the expressions that no entity leads
// to. Most operands are summarised in case a member is selected from them, and none is.
func (b *Builder) DropUnreachable() {
	file := b.File
	kept := make([]Expr, 1, len(file.Exprs))
	moved := make([]ExprID, len(file.Exprs))
	var keep func(id *ExprID)
	keep = func(id *ExprID) {
		if *id != 0 && moved[*id] == 0 {
			expr := file.Exprs[*id]
			for i := range expr.Args {
				keep(&expr.Args[i])
			}
			moved[*id] = ExprID(len(kept))
			kept = append(kept, expr)
		}
		*id = moved[*id]
	}
	for _, e := range file.Entities {
		keep(&e.Type)
		keep(&e.Extra)
		for i := range e.Params {
			keep(&e.Params[i].Type)
		}
		for i := range e.Bases {
			keep(&e.Bases[i])
		}
		for i := range e.Refs {
			keep(&e.Refs[i].Expr)
		}
	}
	file.Exprs = kept
}
