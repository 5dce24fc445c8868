package text

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for identifier, want := range map[string]string{
		"parseHTTPHeader_utf8": "parse HTTP Header utf8", "getURLs": "get URLs", "__init__": "init",
		"route53connection": "route53 connection", "MAX_SIZE": "MAX SIZE", "größeÄndern": "größe Ändern", "": "",
	} {
		if got := strings.Join(slices.Collect(Words(identifier)), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestFormsOfAWordShareATerm(t *testing.T) {
	a := NewAnalyzer()
	prose, name := a.Distinct("Connecting to the directories"), a.Distinct("connectDirectory")
	if !slices.Equal(prose, name) || len(name) != 2 {
		t.Errorf("got %v and %v", prose, name)
	}
}

func TestFirstSentence(t *testing.T) {
	for prose, want := range map[string]string{
		"Read a file,\n  e.g. a.txt. Then more.": "Read a file, e.g. a.txt.", "No stop\n:param x: y.": "No stop", "Title\n\nBody.": "Title",
	} {
		if got := FirstSentence(prose); got != want {
			t.Errorf("FirstSentence(%q) = %q, want %q", prose, got, want)
		}
	}
}
