package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// answersTo sends a line, and returns its next count answers as "ID:CODE", sorted.
// A ping then shows that the server goes on, and had nothing more to say.
func (w *mcpWire) answersTo(line string, count int) string {
	w.t.Helper()
	_, err := fmt.Fprintln(w.in, line)
	must(w.t, err)
	var answers []string
	for len(answers) < count {
		raw, err := w.out.ReadString('\n')
		must(w.t, err)
		if !strings.HasPrefix(raw, "[") {
			raw = "[" + raw + "]"
		}
		var batch []struct {
			ID    json.RawMessage
			Error struct{ Code int }
		}
		must(w.t, json.Unmarshal([]byte(raw), &batch))
		for _, answer := range batch {
			answers = append(answers, fmt.Sprintf("%s:%d", answer.ID, answer.Error.Code))
		}
	}
	w.send(`"id":99,"method":"ping"`)
	if pong := w.receive(); pong.ID != 99 || pong.Error != nil {
		w.t.Fatalf("after %.80q, a ping got %+v", line, pong)
	}
	slices.Sort(answers)
	return strings.Join(answers, " ")
}

func TestMCPAnswersAMalformedLineAndGoesOn(t *testing.T) {
	t.Parallel()
	const notJSON, invalid = "null:-32700", "null:-32600"
	const notice = `{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`
	ping := func(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }
	w := dialMCP(t, newShop(t))
	for _, c := range [][2]string{
		{"", ""},
		{" \t\r", ""},
		{"  " + ping(2) + " \r", "2:0"},
		{"hello", notJSON},
		{"\x00\xff", notJSON},
		{`{"jsonrpc":"2.0","id":3,`, notJSON},
		{ping(4) + ping(5), notJSON},
		{`"` + strings.Repeat("a", 17<<20) + `"`, notJSON},
		{strings.Repeat("[", 20000) + strings.Repeat("]", 20000), notJSON},
		{"null", invalid},
		{"7", invalid},
		{"[]", invalid},
		{"{}", invalid},
		{`{"id":6,"method":"ping"}`, "6:-32600"},
		{`{"jsonrpc":"2.0","id":"a"}`, `"a":-32600`},
		{`{"jsonrpc":"2.0","id":7,"method":1}`, "7:-32600"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, invalid},
		{`{"jsonrpc":"2.0","id":8,"method":"dance"}`, "8:-32601"},
		{`{"jsonrpc":"2.0","id":9,"method":"tools/call","params":7}`, "9:-32602"},
		{`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`, ""},
		{`{"jsonrpc":"2.0","id":77,"result":{}}`, ""},
		{"[" + ping(10) + "," + notice + "," + notice + "," + ping(11) + "]", "10:0 11:0"},
		{"[" + ping(12) + "," + ping(12) + ",1]", "12:0 " + invalid + " " + invalid},
	} {
		if got := w.answersTo(c[0], len(strings.Fields(c[1]))); got != c[1] {
			t.Errorf("%.80q got %q, want %q", c[0], got, c[1])
		}
	}
	must(t, w.in.Close())
	must(t, w.command.Wait())
}
