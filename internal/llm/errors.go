package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"featlens/internal/text"
)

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
	// wait is the Retry-After, or nil.
	wait            *time.Duration
	isBeyondTimeout bool
	// advice is the header X-Should-Retry, with which both providers overrule the status.
	advice string
}

// realStatus looks into an answer that claims success. OpenRouter sends 200 once a model has started, and the real status as the error's code.
func realStatus(status int, body []byte) (_ int, hasFailed bool) {
	inside := gjson.GetBytes(body, "error")
	switch code := int(inside.Get("code").Int()); {
	case status >= http.StatusMultipleChoices:
		return status, true
	case inside.Str == "" && len(inside.Map()) == 0:
		return status, false
	case code >= 400 && code < 600:
		return code, true
	case (&serverError{body: string(body)}).says(`rate.limit`):
		return http.StatusTooManyRequests, true
	}
	return status, true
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

// mayPass reports whether the same request could succeed a little later.
func (s *serverError) mayPass() bool {
	if s.isBeyondTimeout || s.advice == "false" || s.says(outOfCredit) || s.says(overWindow) {
		return false
	}
	passing := []int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}
	return s.advice == "true" || slices.Contains(passing, s.status) || s.status >= http.StatusInternalServerError
}

// explain gives an error its cause and remedy. It doesn't wrap the error, which may hold the key.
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
	case failure.isBeyondTimeout:
		return fmt.Sprintf("it asks for a wait of %v, which is beyond the timeout, so try again then%s", *failure.wait, e.orMoreTime())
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
