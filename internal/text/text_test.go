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

func TestHideSecrets(t *testing.T) {
	// In each case, «» marks what must be hidden. All else must stay.
	for _, marked := range []string{
		`PASSWORD = "«letmein»"`,
		`private static final String apiKey = "«abc»";`,
		`const dbPass: string = '«x»', user = 'admin'`,
		"secret := `«raw»`",
		"SECRET_KEY = (\n    '«one»'\n    '«two»'\n)\nNAME = 'shop'",
		"String token =\n    \"«abcd1234»\" +\n    \"«efgh5678»\";",
		`self.client_secret = os.environ.get("CLIENT_SECRET", "«fallback»")`,
		`value = os.getenv("DB_PASSWORD", "«fallback»")`,
		`config["password"] = "«x»"; config["user"] = "me"`,
		`{"user": "me", "api_key": "«k»", "port": "80"}`,
		`def login(user="me", password="«x»", host="h"):`,
		`GITHUB_TOKEN = "«not-very-random»"`,
		`PIN = «123456»`,
		`if password == "«letmein»":`,
		`# don't share` + "\n" + `PWD = b'«x»'`,
		`URL = "postgres://app:«pw»@db/app"`,
		`ID = "«AKIA` + `ABCDEFGHIJKLMNOP»"`,
		`BLOB = "«aZ3kQ9xL2mP7vB4nR8tY1wC6dF5gH0jK»"`,
		`PASSWORD = "«cut short…»`,
		`token = "("`, `sort_key = "name"`, `PASSWORD_FIELD_LENGTH = 8`, `if password == other: return "no"`,
		`URL = "https://example.com:8080/a@b"`, `max_tokens = 4096`,
	} {
		source, want := strings.NewReplacer("«", "", "»", "").Replace(marked), ""
		for i, part := range strings.FieldsFunc(marked, func(r rune) bool { return r == '«' || r == '»' }) {
			want += []string{part, Hidden}[i%2]
		}
		if got := HideSecrets(source); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzHideSecrets(f *testing.F) {
	f.Add("password = \"\"\"a\nb\"\"\"; x = ('token', 'y') {\"key\": ")
	f.Fuzz(func(t *testing.T, source string) {
		if got := HideSecrets(source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("the number of lines changed: %q", got)
		}
	})
}
