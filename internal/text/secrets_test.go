package text

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var markedSecret = regexp.MustCompile(`(?s)«.*?»`)

// labelledCases reads a file of testdata/secrets, whose first paragraph gives its format.
func labelledCases(t testing.TB, name string) (cases []string) {
	content, err := os.ReadFile("testdata/secrets/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, paragraph := range strings.Split(strings.TrimSpace(string(content)), "\n\n")[1:] {
		if strings.HasPrefix(paragraph, "== ") {
			cases = append(cases, strings.Split(paragraph, "\n")[1:]...)
		} else {
			cases = append(cases, paragraph)
		}
	}
	return cases
}

// unmarked returns a case's source, and what hiding must make of it.
func unmarked(marked string) (source, want string) {
	want = markedSecret.ReplaceAllStringFunc(marked, func(secret string) string {
		return "<hidden>" + strings.Repeat("\n", strings.Count(secret, "\n"))
	})
	return strings.NewReplacer("«", "", "»", "").Replace(marked), want
}

func TestHideSecrets(t *testing.T) {
	for _, marked := range labelledCases(t, "tuned.txt") {
		source, want := unmarked(marked)
		if got := HideSecrets(source); got != want {
			t.Errorf("\ngot  %s\nwant %s", got, want)
		} else if again := HideSecrets(got); again != got {
			t.Errorf("hiding twice gives %s", again)
		}
	}
}

// A prompt shows definitions one after another, and what one holds must not sway how the next is read.
func TestCasesAreReadAlikeInAnyOrder(t *testing.T) {
	var whole []string
	for _, marked := range labelledCases(t, "tuned.txt") {
		if !strings.Contains(marked, "…") {
			whole = append(whole, marked)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		source, want := unmarked(strings.Join(rapid.SliceOfN(rapid.SampledFrom(whole), 2, 8).Draw(t, "cases"), "\n;\n"))
		if got := HideSecrets(source); got != want {
			t.Fatalf("\ngot  %s\nwant %s", got, want)
		}
	})
}

func TestRandomSecretsAreHidden(t *testing.T) {
	const letters, digits = "abcdefghijklmnopqrstuvwxyz", "0123456789"
	alphanumeric := letters + strings.ToUpper(letters) + digits
	quoted := []string{`SECRET_KEY = "«»"`, `{ password: '«»' }`, `x = getenv("API_KEY", "«»")`, `db.setPassword("«»");`}
	anywhere := append([]string{`"postgres://app:«»@db/app"`, `"host=db password=«» ssl=1"`, `"/data?token=«»&page=2"`}, quoted...)
	for alphabet, places := range map[string][]string{
		digits + "abcdef": anywhere, alphanumeric: anywhere, alphanumeric + "-_": anywhere, alphanumeric + "+/": quoted,
		letters + digits + "!@#$%^&*(-_=+)": quoted,
	} {
		random := rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			secret := make([]byte, 24+random.IntN(40))
			for i := range secret {
				secret[i] = alphabet[random.IntN(len(alphabet))]
			}
			source, want := unmarked(strings.Replace(places[random.IntN(len(places))], "«", "«"+string(secret), 1))
			if got := HideSecrets(source); got != want {
				t.Errorf("got %s", got)
			}
		}
	}
}

func TestHideSecretsInOutput(t *testing.T) {
	environment := []string{
		"OPENAI_API_KEY=fakeword", "MAPS_KEY=other words", "DB_PASS=fakewordy", "CUSTOM_HEADERS=X-Team: blue",
		"STORE=redis://:fakeurl@cache", "PWD=/home/me",
		"SSH_AUTH_SOCK=/tmp/agent", "USE_TOKEN=true", "TOKENIZERS=fast", "API_KEY_NAME=primary", "SHORT_KEY=a",
	}
	source, want := unmarked("sent «fakeword», «fakewordy», «other words» and «X-Team: blue» to cache as «fakeurl»\n" +
		"DB_PASSWORD=«letmein»\nAuthorization: Bearer «fake01token»\nin /home/me and /tmp/agent: true, fast, primary, a")
	if got := HideSecretsInOutput(source, environment); got != want {
		t.Errorf("\ngot  %s\nwant %s", got, want)
	}
}

func TestASummaryIsCutAfterItsSecretsAreHidden(t *testing.T) {
	for padding := 100; padding < 160; padding++ {
		doc := strings.Repeat("a", padding) + " as in 'root:fakeword@tcp(db)/app' or password=fakeword and so on."
		if got := Summary(doc); strings.Contains(got, "fa") {
			t.Errorf("got %s", got)
		}
	}
}

// BenchmarkHideSecrets gives the same bytes a second at both sizes, as long as time is linear.
func BenchmarkHideSecrets(b *testing.B) {
	ordinary, _ := os.ReadFile("terms.go")
	for name, unit := range map[string]string{
		"code": string(ordinary), "quotes": `\'`, "pairs": "key=", "brackets": "password(", "literals": `f("password", `,
		"lists": "a, b = ", "addresses": "://a:b/", "keys": "-----BEGIN PRIVATE KEY-----", "comments": "/* // ", "spaces": " ",
	} {
		for _, size := range []int{100 << 10, 1000 << 10} {
			source := "# " + strings.Repeat(unit, size/len(unit)/2) + "\n'" + strings.Repeat(unit, size/len(unit)/2) + "\n"
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					HideSecrets(source)
				}
			})
		}
	}
}

func FuzzHideSecrets(f *testing.F) {
	for _, marked := range labelledCases(f, "tuned.txt") {
		source, _ := unmarked(marked)
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, got := range []string{HideSecrets(source), HideSecretsInProse(source)} {
			if strings.Count(got, "\n") != strings.Count(source, "\n") {
				t.Errorf("the number of lines changed: %q", got)
			}
		}
	})
}

// TestCasesWrittenLater keeps the faults on a set that the rules don't get wholly right from growing.
// With -v it lists them.
func TestCasesWrittenLater(t *testing.T) {
	const mostMisses, mostFalseHides = 7, 2
	secrets, misses, ordinaries, falseHides := 0, 0, 0, 0
	for _, marked := range labelledCases(t, "later.txt") {
		source, _ := unmarked(marked)
		got := HideSecrets(source)
		found := markedSecret.FindAllString(marked, -1)
		secrets += len(found)
		for _, secret := range found {
			// A secret that is hidden only in part is missed too.
			secret = strings.Trim(secret, "«»")
			if strings.Contains(got, secret) || strings.Contains(got, "<hidden>"+secret[max(strings.Index(secret, " "), 0):]) {
				misses++
				t.Log("missed:", got)
			}
		}
		if len(found) == 0 {
			if ordinaries++; got != source {
				falseHides++
				t.Log("falsely hidden:", got)
			}
		}
	}
	t.Logf("%d of %d secrets are missed, and %d of %d ordinary lines lose a value", misses, secrets, falseHides, ordinaries)
	if misses > mostMisses || falseHides > mostFalseHides {
		t.Errorf("want at most %d and %d", mostMisses, mostFalseHides)
	}
}
