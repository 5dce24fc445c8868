package describe

import "testing"

func TestFromReply(t *testing.T) {
	for _, c := range []struct {
		reply string
		want  string
	}{
		{"\"Sends mail\nto customers.\"\n", "Sends mail to customers."},
		{"Here is the sentence:\n\n**Sends mail.**\n\nMore words.", "Sends mail."},
		{"```\nSends mail.\n```", "Sends mail."},
		{"Sends \x1b[2Jmail.", `Sends \x1b[2Jmail.`},
		{" \n", ""},
	} {
		if got := FromReply(c.reply); got != c.want {
			t.Errorf("FromReply(%q) = %q, want %q", c.reply, got, c.want)
		}
	}
}
