package descriptions

import "testing"

func TestFromReply(t *testing.T) {
	for _, c := range []struct {
		reply    string
		isCutOff bool
		want     string
	}{
		{"\"Sends mail\nto customers.\"\n", false, "Sends mail to customers."},
		{"Here is the sentence:\n\n**Sends mail.**\n\nMore words.", false, "Sends mail."},
		{"```\nSends mail.\n```", false, "Sends mail."},
		{"Sends \x1b[2Jmail.", false, `Sends \x1b[2Jmail.`},
		{"Sends mail. It also", true, "Sends mail."},
		{"Sends mail and", true, ""},
		{" \n", false, ""},
	} {
		if got := FromReply(c.reply, c.isCutOff); got != c.want {
			t.Errorf("FromReply(%q) = %q, want %q", c.reply, got, c.want)
		}
	}
}
