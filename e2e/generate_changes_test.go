package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"featlens/internal/llm/llmtest"
)

const notifier = `
-- go.mod --
module example.com/app

go 1.22
-- base/base.go --
package base

// Sender posts messages.
type Sender struct{}

// Post posts to a URL.
func (Sender) Post(url string) string { return url }
-- mail/mail.go --
package mail

import (
	"strings"

	"example.com/app/base"
)

// Mail sends mail.
type Mail struct{ base.Sender }

// Send sends a mail.
func (m Mail) Send(to string) string {
	password := "FAKEhunter2s3cret"
	return m.Post(strings.ToLower(to) + password) // as the server wants it
}
-- main.go --
package main

import "example.com/app/mail"

func main() {
	println(mail.Mail{}.Send("a"))
}
-- web/api.js --
const LIMIT = 3;
const client = connect();

function load() {
  return LIMIT;
}
`

const sendTarget = "mail/mail.go::Mail.Send"

// mustBuild checks nothing on Windows, since Wine has no Go.
func (r *repo) mustBuild() {
	r.t.Helper()
	if onWindows {
		return
	}
	command := exec.Command("go", "vet", "./...")
	command.Dir = r.dir
	if out, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("%v\n%s", err, out)
	}
}

func TestANewClassIsWrittenAndUndoneWithItsFolders(t *testing.T) {
	t.Parallel()
	r := newRepo(t, notifier)
	server := r.withModel(llmtest.Step{Text: "type Sms struct{ base.Sender }\n\nfunc (s Sms) Send(to string) string { return s.Post(to) }"})
	g := r.generation("push/sms/sms.go::Sms.Send", "-r", "Send a text, like Mail.", "--write")
	mustContain(t, server.Requests()[0].Body, "complete definition of `Sms`")
	if !g.Written || g.Target.Name != "example.com/app/push/sms.Sms.Send" {
		t.Errorf("%+v", g)
	}
	r.mustBuild()
	r.run("undo")
	if _, err := os.Stat(r.path("push")); !os.IsNotExist(err) {
		t.Errorf("the new folder is still there: %v", err)
	}
}

func TestWhatHasNoPlaceIsRefusedBeforeAModelIsAsked(t *testing.T) {
	t.Parallel()
	r := newRepo(t, notifier)
	server := r.withModel()
	for name, says := range map[string]string{
		"LIMIT": "remove that first", "client.close": "no object literal", "load.retry": "make that the target",
		"load.useEffect callback": "make load the target", "load-all": "no identifier",
	} {
		r.run("context", "web/api.js::"+name, "-r", "Do it.")
		r.try("generate", "web/api.js::"+name, "-r", "Do it.").mustFail(t, 2, says)
	}
	r.try("generate", sendTarget, "-r", "Trim it.", "--write").mustFail(t, 2, "--replace")
	r.try("generate", sendTarget, "-r", "Trim it.", "--max-tokens", "10").mustFail(t, 2, "--max-tokens")
	mustAsk(t, server, 0)
}

const sendWithSubject = `func (m Mail) Send(to string, subject ...string) string {
	password := "<hidden>"
	return m.Post(fmt.Sprint(to, subject) + password) // as the server wants it
}`

func TestAnEditKeepsItsSecretsAndStillBuilds(t *testing.T) {
	t.Parallel()
	r := newRepo(t, notifier)
	original := strings.ReplaceAll(r.read("mail/mail.go"), "\n", "\r\n")
	r.write("mail/mail.go", original)
	// The first reply doesn't parse on the secret's line, which the repair request then quotes.
	server := r.withModel(llmtest.Step{Text: strings.Replace(sendWithSubject, `>"`, `>" )`, 1)}, llmtest.Step{Text: sendWithSubject})
	g := r.generation(sendTarget, "-r", "Take an optional subject.", "--write", "--replace")
	mustAsk(t, server, 2)
	for _, request := range server.Requests() {
		mustContain(t, request.Body, "as the server wants it")
		mustOmit(t, request.Body, "FAKE")
	}
	if len(g.Breaks)+len(g.ToCheck) > 0 {
		t.Errorf("an optional parameter affects %v and %v", g.Breaks, g.ToCheck)
	}
	mustContain(t, r.read("mail/mail.go"),
		"// Send sends a mail.\r\nfunc (m Mail) Send(to string, subject ...string) string {\r\n\tpassword := \"FAKEhunter2s3cret\"\r\n")
	r.mustBuild()
	r.run("undo")
	r.mustHold("mail/mail.go", original)
}

func TestAnEditNamesTheCallersThatItBreaks(t *testing.T) {
	t.Parallel()
	r := newRepo(t, notifier)
	reply := llmtest.Step{Text: strings.Replace(sendWithSubject, "...string", "string", 1)}
	r.withModel(reply)
	out := r.try("generate", sendTarget, "-r", "Take a subject.")
	out.mustFail(t, 0, "Breaks 1 place:\n  main.go:6: example.com/app.main: doesn't pass subject\n")
	mustContain(t, r.run("generate", sendTarget, "-r", "Take a subject.", "--format", "json"), `"breaks"`, `"main.go"`, `"to_check"`)

	// A rewrite never sees the body, and keeps the signature.
	server := r.withModel(reply)
	r.try("generate", sendTarget, "-r", "Take a subject.", "--rewrite").mustFail(t, 1, "keep the signature")
	mustOmit(t, server.Requests()[0].Body, "as the server wants it")
}

func TestAnEditShowsALongFunctionWhole(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("    total += weigh(total)\n", 150) + "    total += 77\n" + strings.Repeat("    total -= weigh(total)\n", 150)
	r := newRepo(t, "-- a.py --\ndef f(total, weigh):\n"+body+"    return total\n")
	server := r.withModel(llmtest.Step{Text: "def f(total, weigh):\n" + body + "    return -total\n"})
	mustContain(t, r.run("generate", "a.py::f", "-r", "Negate it.", "--budget", "500"), "+    return -total")
	mustContain(t, server.Requests()[0].Body, strings.ReplaceAll(body, "\n", `\n`))
}
