package text

// opensAnnotation reports whether the bracket at an index opens Rust's #[…] or an annotation's @Name(…).
func (w *walker) opensAnnotation(i int) bool {
	return w.at(i).is("[") && w.at(i-1).is("#") || w.at(i).is("(") && w.at(i-2).is("@")
}

// annotated returns the label of the field or the parameter whose annotation holds the token at an index, some brackets deep.
// Its name comes after the value, as in #[arg(default_value = "x")] password: String.
func (w *walker) annotated(i, depth int) label {
	var name string
	for end := i + lookAhead; i < end; i++ {
		switch t := w.at(i); {
		case t.is("(", "[", "<") || depth > 0 && t.is("{"):
			depth++
		case depth > 0:
			if t.is(")", "]", "}", ">") {
				depth--
			}
		case t.is(":", ";", ",", "=", ")"):
			return labelOf(name)
		case t.is("{", "def", "fn", "class"):
			return label{}
		case t.kind == word:
			name = t.text
		}
	}
	return label{}
}
