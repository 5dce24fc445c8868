package lang

// Style is what front ends need to know of how a language is written.
type Style struct {
	// MethodsApart is set if methods are declared outside their type.
	MethodsApart bool
}

// StyleOf returns a language's style.
func StyleOf(language Language) Style { return Style{MethodsApart: language.Name() == "go"} }
