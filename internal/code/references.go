package code

// Location identifies a definition in the way that any compiler can: by its file,
// the line of its name, and its simple name.
type Location struct {
	Path string `json:"path"`
	Line int32  `json:"line"`
	Name string `json:"name"`
}

// References is one line of a reference file: a callable, and the definitions
// in the repository that a compiler says its body refers to.
type References struct {
	Location
	Uses []Location `json:"uses"`
}

// At returns the entity at the location, or nil. A nil file has none.
func (f *File) At(location Location) *Entity {
	if f == nil {
		return nil
	}
	for _, e := range f.Entities[1:] {
		if e.Line == location.Line && e.Name == location.Name {
			return e
		}
	}
	return nil
}
