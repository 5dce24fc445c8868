// Package llmtest is a scripted model server on the loopback address, for the
// faults that a real one won't show on demand. It speaks OpenAI's chat
// completions and Anthropic's messages.
package llmtest

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Step is the answer to one request.
type Step struct {
	// Text is the model's reply or, with a Status, the error's message.
	Text   string
	Status int
	// Truncated says that the reply hit its limit of tokens.
	Truncated bool
	// Finish is the finish reason, if it isn't the normal one.
	Finish string
	// Body is sent as it is, in place of an answer made from the other fields.
	Body string
	// RetryAfter is that header's value. Without it, clients are told to wait a millisecond.
	RetryAfter string
	// Header is added to the answer's.
	Header http.Header
	// NoUsage leaves out the counts, which are otherwise 100 in and 10 out.
	NoUsage bool
	// Stall never answers.
	Stall bool
	// Drop closes the connection in the middle of the answer.
	Drop bool
}

// Received is a request as it arrived.
type Received struct {
	Path, Body string
	Header     http.Header
}

// Server is a scripted server.
type Server struct {
	// URL suits ANTHROPIC_BASE_URL, and with "/v1" OPENAI_BASE_URL.
	URL string

	mu       sync.Mutex
	received []Received
}

// Script serves the steps in turn, and the last one from then on.
func Script(t testing.TB, steps ...Step) *Server {
	return Serve(t, func(number int, _ Received) Step { return steps[min(number, len(steps)-1)] })
}

// Serve answers each request, numbered from 0, with what respond returns. It
// may be called concurrently.
func Serve(t testing.TB, respond func(number int, request Received) Step) *Server {
	s, stopped := &Server{}, make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := Received{r.URL.Path, string(body), r.Header}
		s.mu.Lock()
		number := len(s.received)
		s.received = append(s.received, request)
		s.mu.Unlock()
		step := respond(number, request)
		if step.Stall {
			select {
			case <-r.Context().Done():
			case <-stopped:
			}
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", cmp.Or(step.RetryAfter, "0.001"))
		maps.Copy(w.Header(), step.Header)
		if step.Drop {
			w.Header().Set("Content-Length", "1000000")
		}
		w.WriteHeader(max(step.Status, http.StatusOK))
		if step.Body != "" {
			_, _ = io.WriteString(w, step.Body)
			return
		}
		_ = json.NewEncoder(w).Encode(step.answer(strings.HasSuffix(request.Path, "/messages")))
	}))
	t.Cleanup(func() {
		close(stopped)
		server.Close()
	})
	s.URL = server.URL
	return s
}

type object = map[string]any

func (s Step) answer(isAnthropic bool) object {
	if s.Status != 0 {
		return object{"type": "error", "error": object{"type": "error", "message": s.Text}}
	}
	finish, stop := cmp.Or(s.Finish, "stop"), cmp.Or(s.Finish, "end_turn")
	if s.Truncated {
		finish, stop = "length", "max_tokens"
	}
	answer := object{
		"object": "chat.completion", "usage": object{"prompt_tokens": 100, "completion_tokens": 10},
		"choices": []object{{"index": 0, "finish_reason": finish, "message": object{"role": "assistant", "content": s.Text}}},
	}
	if isAnthropic {
		answer = object{
			"type": "message", "role": "assistant", "stop_reason": stop, "usage": object{"input_tokens": 100, "output_tokens": 10},
			"content": []object{{"type": "thinking", "thinking": "Hmm.", "signature": "s"}, {"type": "text", "text": s.Text}},
		}
	}
	if s.NoUsage {
		delete(answer, "usage")
	}
	return answer
}

// Requests returns what has arrived so far.
func (s *Server) Requests() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Env returns the variables that send a bare model name to this server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL + "/v1", "FEATLENS_MODEL=scripted"}
}
