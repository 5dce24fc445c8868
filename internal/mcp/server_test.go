//go:build unix

package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"featlens/internal/engine"
)

func TestAPanicCostsOnlyItsCall(t *testing.T) {
	t.Setenv("FEATLENS_CACHE", t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	logged := make(chan string, 1)
	s, err := newServer(ctx, Options{Repo: "../../examples/shop", Warn: func(message string) { logged <- message }})
	if err != nil {
		t.Fatal(err)
	}
	defer s.repositories.close()
	defer stop()
	protocol := s.protocol("test")
	faulty := func(context.Context, *engine.Engine, common) (string, error) { panic("out of cheese") }
	sdk.AddTool(protocol, readOnlyTool("faulty", "", "", properties{}), handle(s, faulty))
	near, far := sdk.NewInMemoryTransports()
	if _, err := protocol.Connect(ctx, far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(ctx, near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "faulty"})
	if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*sdk.TextContent).Text, "out of cheese") {
		t.Fatalf("got %+v and %v, want a tool error", result, err)
	}
	if log := <-logged; !strings.Contains(log, "server_test.go") {
		t.Errorf("the log has no stack:\n%s", log)
	}
	if result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "list_features"}); err != nil || result.IsError {
		t.Errorf("the next call gave %+v and %v", result, err)
	}
}

const noisyChild = "FEATLENS_TEST_NOISY_SERVER"

// serveNoisily is a server in which something prints, as Go does and as C does,
// once the parent has closed descriptor 3.
func serveNoisily() {
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(3, "signal"))
		fmt.Println("noise from Go")
		_, _ = syscall.Write(1, []byte("noise from C\n"))
		os.Exit(0)
	}()
	_ = Serve(context.Background(), Options{Repo: "../../examples/shop", Warn: func(string) {}})
	os.Exit(1)
}

func TestWhatALibraryPrintsStaysOutOfTheProtocol(t *testing.T) {
	if os.Getenv(noisyChild) != "" {
		serveNoisily()
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	signal, signaller, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = signal.Close() }()
	var stderr strings.Builder
	child := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), noisyChild+"=1", "FEATLENS_CACHE="+t.TempDir())
	child.Stderr, child.ExtraFiles = &stderr, []*os.File{signal}
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n")
	stream := bufio.NewReader(out)
	if reply, _ := stream.ReadString('\n'); !strings.HasPrefix(reply, `{"jsonrpc":"2.0","id":1`) {
		t.Errorf("the reply to a ping is %q", reply)
	}
	_ = signaller.Close()
	rest, _ := io.ReadAll(stream)
	if err := child.Wait(); err != nil || len(rest) > 0 || stderr.String() != "noise from Go\nnoise from C\n" {
		t.Errorf("the server ended with %v, %q in the stream and %q in its log", err, rest, stderr.String())
	}
}
