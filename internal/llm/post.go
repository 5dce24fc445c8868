package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// The retries follow the providers' own Go SDKs, which are too large to link for three calls: see docs/install.md.
const (
	retries    = 3
	firstPause = 500 * time.Millisecond
)

// httpClient follows no redirect, which could carry the key and the code elsewhere. Its default transport heeds HTTPS_PROXY and NO_PROXY.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// object is a part of a request's JSON.
type object = map[string]any

// call is one request to an API.
type call struct {
	// home is the provider's own base URL, which serves unless the endpoint has another, and path leads on from the base.
	home, path string
	// headers that are empty aren't sent.
	headers map[string]string
	body    object
}

// post returns the body of the server's answer. It tries again after a rate limit, a server's fault or a lost connection.
// The context must have a deadline.
func (e *endpoint) post(ctx context.Context, c call) ([]byte, error) {
	for attempt := 0; ; attempt++ {
		request, err := e.request(ctx, c)
		if err != nil {
			return nil, err
		}
		body, err := exchange(request)
		if err == nil || attempt == retries {
			return body, err
		}
		// Up to a quarter is taken off, so that concurrent calls that failed together don't return together.
		pause := firstPause << attempt
		pause -= rand.N(pause / 4)
		if failure, ok := errors.AsType[*serverError](err); ok && !failure.mayPass() {
			return nil, err
		} else if ok && failure.wait != nil {
			pause = *failure.wait
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(pause):
		}
	}
}

func (e *endpoint) request(ctx context.Context, c call) (*http.Request, error) {
	address, err := url.JoinPath(cmp.Or(e.url, c.home), c.path)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(c.body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"featlens"}}
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	for name, value := range c.headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}

func exchange(request *http.Request) ([]byte, error) {
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	status, hasFailed := realStatus(response.StatusCode, body)
	if !hasFailed {
		return body, nil
	}
	failure := &serverError{
		status: status, body: strings.Join(strings.Fields(string(body)), " "),
		wait: retryAfter(response.Header), advice: response.Header.Get("X-Should-Retry"),
	}
	deadline, _ := request.Context().Deadline()
	failure.isBeyondTimeout = failure.wait != nil && *failure.wait > time.Until(deadline)
	return nil, failure
}

// retryAfter returns the wait that a server asks for, or nil.
func retryAfter(header http.Header) *time.Duration {
	for _, written := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(written); err == nil && wait >= 0 {
			return &wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		// A date is exact only to the second. Rounding up keeps the retry from coming early.
		return new(max((time.Until(date) + time.Second - 1).Truncate(time.Second), 0))
	}
	return nil
}
