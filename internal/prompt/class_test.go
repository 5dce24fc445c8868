package prompt_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"featlens/internal/answer"
	"featlens/internal/code"
	"featlens/internal/retrieve"
)

const senders = `-- base.py --
class Sender:
    def send(self, text):
        """Deliver a text."""
        raise NotImplementedError

    def name(self):
        raise NotImplementedError

    def close(self):
        pass

    def post(self, url):
        return url
-- mail.py --
from base import Sender

class Mail(Sender):
    def __init__(self, host):
        self.host = host.lower()

    def name(self): return "mail"

    def send(self, text):
        return self.post(self.host + text)

register(Mail)
`

func TestANewClassSeesItsBaseAndItsSiblings(t *testing.T) {
	snapshot := snapshotOf(t, txtar.Parse([]byte(senders)))
	q, err := answer.NewQuestion(snapshot, answer.Request{Target: "sms.py::Sms.send", Requirement: "Send an SMS.", Budget: 500})
	must(t, err)
	must(t, q.Mask(t.Context()))
	base, mail := q.View.File("base.py").Module().Child("Sender"), q.View.File("mail.py").Module().Child("Mail")
	result := &retrieve.Result{Base: base, Siblings: []*code.Entity{mail}, Examples: []*code.Entity{mail.Child("send")}}
	found, err := q.Render(result, q.MissingImport)
	must(t, err)
	for _, want := range []string{
		// Mail does without close, so that is an optional hook.
		"`Sms` is new: write it too. It is like `Mail`. It likely derives from `Sender`, which leaves `send`, `name` to implement.",
		"Needs `from base import Sender`", "def post(self, url)",
		"# Like the new Sms:\nclass Mail(Sender):\n    def __init__(self, host):\n        self.host = host.lower()\n",
		"return self.post(self.host + text)", "# Where `Mail` is used\n\n- `mail` at `mail.py:12`: `register(Mail)`\n",
	} {
		if strings.Count(found.Context, want) != 1 {
			t.Errorf("%q must be there once:\n%s", want, found.Context)
		}
	}
}
