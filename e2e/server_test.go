//go:build integration

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"testing"
	"time"
)

// serveModel runs llama.cpp in one of serve.sh's roles until the test ends, and returns its address.
func serveModel(t *testing.T, role string) string {
	const script = "../tools/models/serve.sh"
	if out, err := exec.Command(script, "install", role).CombinedOutput(); err != nil {
		t.Fatalf("installing the model: %v\n%s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())

	// Its threads spin while they wait for each other, which a busy machine makes very costly.
	server := exec.CommandContext(t.Context(), script, role, port, "--threads", "1")
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	must(t, server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		<-ended
		t.Logf("llama.cpp took %v of processor time", server.ProcessState.UserTime()+server.ProcessState.SystemTime())
	})
	for url, deadline := "http://127.0.0.1:"+port, time.After(3*time.Minute); ; {
		select {
		case <-ended:
			t.Fatalf("llama.cpp ended:\n%s", &log)
		case <-deadline:
			t.Fatal("llama.cpp never became ready")
		case <-time.After(200 * time.Millisecond):
		}
		if response, err := http.Get(url + "/health"); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return url
		}
	}
}
