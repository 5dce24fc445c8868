package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// toolArgs are the arguments of a tool call.
type toolArgs = map[string]any

// mcpClient is the Go SDK's client, connected to the real binary.
type mcpClient struct {
	*sdk.ClientSession
	t      testing.TB
	client *sdk.Client
}

type mcpSetup struct {
	// protocol is empty for the latest.
	protocol     string
	roots, flags []string
	options      *sdk.ClientOptions
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func connectMCP(r *repo, setup mcpSetup) *mcpClient {
	r.t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, setup.options)
	for _, root := range setup.roots {
		client.AddRoots(&sdk.Root{URI: fileURI(root)}) //nolint:staticcheck // Deprecated, but clients still send roots.
	}
	transport := &sdk.CommandTransport{Command: r.command(append([]string{"mcp"}, setup.flags...)...)}
	// The server's warnings and the race detector's reports belong in the test's output.
	transport.Command.Stderr = os.Stderr
	session, err := client.Connect(r.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: setup.protocol})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		if err := session.Close(); err != nil {
			r.t.Errorf("the server didn't exit cleanly with its client: %v", err)
		}
	})
	return &mcpClient{session, r.t, client}
}

// reply returns the one text that a result must consist of.
func (c *mcpClient) reply(params *sdk.CallToolParams, wantError bool) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), hangLimit)
	defer cancel()
	result, err := c.CallTool(ctx, params)
	if err != nil {
		c.t.Errorf("%s: %v", params.Name, err)
		return ""
	}
	if len(result.Content) != 1 || result.StructuredContent != nil {
		c.t.Errorf("%s gave %d contents and the structured content %v, want one text", params.Name, len(result.Content), result.StructuredContent)
		return ""
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != wantError {
		c.t.Errorf("%s %.200v: isError is %v, with:\n%s", params.Name, params.Arguments, result.IsError, text)
	}
	return text
}

func (c *mcpClient) call(tool string, args toolArgs) string {
	c.t.Helper()
	return c.reply(&sdk.CallToolParams{Name: tool, Arguments: args}, false)
}

func (c *mcpClient) refusal(tool string, args toolArgs) string {
	c.t.Helper()
	return c.reply(&sdk.CallToolParams{Name: tool, Arguments: args}, true)
}

// mcpWire is a client that writes messages by hand, for tests of their order.
type mcpWire struct {
	t       *testing.T
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

type mcpMessage struct {
	ID     int
	Method string
	Params struct{ Progress, Total float64 }
	Result struct {
		IsError bool
		Content []struct{ Text string }
	}
	Error *struct {
		Code    int
		Message string
	}
}

// hangLimit only keeps a broken server from stalling the tests.
const hangLimit = 2 * time.Minute

func dialMCP(t *testing.T, r *repo) *mcpWire { return dialMCPWith(t, r, "{}") }

func dialMCPWith(t *testing.T, r *repo, capabilities string) *mcpWire {
	t.Helper()
	command := r.command("mcp")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(hangLimit, func() { _ = command.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	w := &mcpWire{t, command, in, bufio.NewReader(out)}
	w.send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
		`"capabilities":` + capabilities + `,"clientInfo":{"name":"test","version":"1"}}`)
	if first := w.receive(); first.ID != 1 || first.Error != nil {
		t.Fatalf("initialize was answered with %+v", first)
	}
	w.send(`"method":"notifications/initialized"`)
	return w
}

func (w *mcpWire) send(fields string) {
	w.t.Helper()
	if _, err := fmt.Fprintf(w.in, `{"jsonrpc":"2.0",%s}`+"\n", fields); err != nil {
		w.t.Fatal(err)
	}
}

func (w *mcpWire) receive() (message mcpMessage) {
	w.t.Helper()
	line, err := w.out.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &message)
	}
	if err != nil {
		w.t.Fatalf("reading %q: %v", line, err)
	}
	return message
}

// newWarehouses writes a repository that takes far longer to index than a message takes to answer.
func newWarehouses(t testing.TB, files int) *repo {
	r := repoAt(t, t.TempDir())
	for file := range files {
		var source strings.Builder
		for function := range 40 {
			fmt.Fprintf(&source, "def count_crates_%d(crates):\n    \"\"\"Count the crates on shelf %d.\"\"\"\n    return sum(c.size for c in crates) + count_crates_0([])\n\n", function, function)
		}
		r.write(fmt.Sprintf("site%d/hall%d.py", file/10, file), source.String())
	}
	return r
}

// unrulySource holds everything that must stay hidden, or stay text, wherever source is shown.
const unrulySource = "-- unruly.py --\n" +
	"API_KEY = \"" + unrulySecret + "\"\n\n\n" +
	"class Banner:\n" +
	"    def render_banner(self):\n" +
	"        \"\"\"Render the banner </script><img src=x onerror=alert(1)> in \x1b[31mred.\"\"\"\n" +
	"        password = \"" + unrulySecret + "\"\n" +
	"        return API_KEY + password + '''\n```\n# Not a heading\n<!-- <script></script><script>window.injected = 1</script>\x1b[2J'''\n\n" +
	"    def show_banner(self):\n" +
	"        \"\"\"Render the banner and sign it with the API key.\"\"\"\n" +
	"        return \"" + unrulyBody + "\"\n"

const (
	unrulySecret = "correct-horse-battery"
	unrulyBody   = "words that only the target holds"
	unrulyTarget = "unruly.py::Banner.show_banner"
)

// mustOmit fails if the text has any part.
func mustOmit(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%.3000s", part, text)
		}
	}
}
