package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"featlens/internal/text"
)

// retries is how often the SDKs repeat a request after a rate limit, a server's
// error or a lost connection. They honour Retry-After.
const retries = 3

// Servers share no codes for these causes, so they are told by their words.
const (
	outOfCredit   = `insufficient_quota|billing_hard_limit|spend_limit|credit balance|specified (workspace )?API usage limits`
	filtered      = `content.(filter|policy)|moderation|was flagged`
	overWindow    = `context.(length|window|size|limit)|prompt is too long|max_new_tokens`
	tooManyTokens = overWindow + `|too large|maximum|less than|valid range`
)

const filterRemedy = "reword the requirement, lower generate's --budget to send less code, or use another provider"

// serverError is an error that a server sent.
type serverError struct {
	status int
	body   string
	// wait is the Retry-After, if it reaches beyond the timeout.
	wait time.Duration
}

func (s *serverError) Error() string {
	if s.status == http.StatusOK {
		return s.body
	}
	return fmt.Sprintf("%d %s: %s", s.status, http.StatusText(s.status), s.body)
}

func (s *serverError) says(pattern string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(s.body)
}

// isAbout reports whether the server rejected the request itself, in such words.
func (s *serverError) isAbout(pattern string) bool {
	return (s.status == http.StatusBadRequest || s.status == http.StatusUnprocessableEntity || s.status == http.StatusOK) && s.says(pattern)
}

// exchange is one call through an SDK, with its retries.
type exchange struct {
	body []byte
	// failure is the server's error in the latest attempt.
	failure *serverError
}

// watch sees each response before the SDK does. It notes the server's error, and
// stops the SDK from retrying where that can't help.
func (x *exchange) watch(request *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	x.failure = nil
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err = cmp.Or(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	failure := &serverError{status: response.StatusCode, body: strings.Join(strings.Fields(string(body)), " ")}
	if response.StatusCode < http.StatusMultipleChoices {
		// OpenRouter sends 200 once a model has started, and the real status as the error's code.
		inside := gjson.GetBytes(body, "error")
		if inside.Str == "" && len(inside.Map()) == 0 {
			return response, nil
		}
		if code := int(inside.Get("code").Int()); code >= 400 && code < 600 {
			failure.status = code
		} else if failure.says(`rate.limit`) {
			failure.status = http.StatusTooManyRequests
		}
	}
	x.failure, response.StatusCode = failure, max(failure.status, http.StatusBadRequest)
	if deadline, _ := request.Context().Deadline(); retryAfter(response.Header) > time.Until(deadline) {
		failure.wait = retryAfter(response.Header)
	}
	if failure.wait > 0 || failure.says(outOfCredit) || failure.says(overWindow) {
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, nil
}

func retryAfter(header http.Header) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date).Round(time.Second)
	}
	seconds, _ := time.ParseDuration(header.Get("Retry-After") + "s")
	milliseconds, _ := time.ParseDuration(header.Get("Retry-After-Ms") + "ms")
	return cmp.Or(milliseconds, seconds)
}

// cause prefers the server's error to the SDK's, which knows only its provider's format.
func (x *exchange) cause(err error) error {
	if x.failure != nil {
		return x.failure
	}
	return err
}

// explain gives an error its cause and remedy. It doesn't wrap the SDK's error,
// which holds the request and so the key.
func (e *endpoint) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	remedy := "check that the server is running and that " + e.urlVariable + " names it"
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the model timed out after %v; use a faster one%s", e.timeout, e.orMoreTime())
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The URL may hold a password.
	} else if failure, ok := errors.AsType[*serverError](err); ok {
		remedy = e.remedy(failure)
	}
	const longest = 600
	return fmt.Errorf("the model's server: %s; %s", text.Clip(text.Printable(e.withoutKey(err.Error())), longest), remedy)
}

func (e *endpoint) orMoreTime() string {
	if e.isEmbedder {
		return ""
	}
	return ", or raise --timeout"
}

func (e *endpoint) remedy(failure *serverError) string {
	switch status := failure.status; {
	case status == http.StatusPaymentRequired || failure.says(outOfCredit):
		return "the account's credit or quota is spent, so add to it in the provider's billing settings, or use another " + e.keyVariable
	case failure.wait > 0:
		return fmt.Sprintf("it asks for a wait of %v, which is beyond the timeout, so try again then%s", failure.wait, e.orMoreTime())
	case status == http.StatusTooManyRequests:
		return "the rate limit outlasted several retries, so wait and try again"
	case e.isEmbedder:
	case failure.says(overWindow):
		return "the prompt and the reply don't fit the model, so lower --max-tokens, " + largerWindow
	case failure.says(filtered):
		return "the provider's content filter refused the prompt, so " + filterRemedy
	case status == http.StatusRequestEntityTooLarge || failure.isAbout(`max_(completion_)?tokens`):
		return "the request is over the model's limit, so lower --max-tokens or generate's --budget"
	case failure.isAbout("temperature"):
		return "change --temperature, or leave it out"
	}
	switch status := failure.status; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || failure.isAbout(`api.key`):
		return "check " + e.keyVariable
	case status == http.StatusOK || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return "look at the server's log, or try later"
	}
	return "check the model's name and " + e.urlVariable
}
