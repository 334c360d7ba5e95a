package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Errors after which the caller should read the model's Traits again, and rewrite its request.
var (
	ErrTooLong = errors.New("the prompt is over the model's window")
	ErrNoTools = errors.New("the model takes no tools")
)

type cause int

const (
	fatal cause = iota
	transient
	silent
	tooLong
	outputTooLarge
	toolsRefused
)

// failure is why an attempt failed. Its message may hold a key.
type failure struct {
	cause   cause
	message string
	// status and said, which is in lower case, are a server's refusal.
	status int
	said   string
	// limit is the window, or the most output, that the server named.
	limit int
	wait  time.Duration
	// quirk, if set, may get the request accepted.
	quirk quirk
}

func (f *failure) Error() string { return f.message }

func fatalf(format string, args ...any) error {
	return &failure{cause: fatal, message: fmt.Sprintf(format, args...)}
}

func transientf(format string, args ...any) error {
	return &failure{cause: transient, message: fmt.Sprintf(format, args...)}
}

// misdirected is a 200 from something other than the API, which gets the advice of a 404.
func misdirected(message string) error {
	return &failure{status: http.StatusNotFound, message: message}
}

// How servers word their refusals, in lower case. No two agree on a status or a code.
const (
	saysTooLong = `context_length_exceeded|exceed_context_size|maximum context length|context length is only|prompt is too long|` +
		`exceeds? (?:the )?(?:available |model's )?context (?:size|window|length|limit)|input token count.* exceeds|` +
		`longer than the maximum model length|greater than the context length`
	namesWindow = `(?:"n_ctx": ?|context length (?:is|of) (?:only )?|context size \(|maximum model length of |tokens allowed \(?|` +
		`limit of |tokens (?:>|\\u003e) |\d \+ \d+ (?:>|\\u003e) )(\d+)`
	namesMostOutput = `supports at most (\d+) completion|max_tokens: \d+ (?:>|\\u003e) (\d+)|` +
		`max_(?:completion_)?tokens.{0,40}(?:less than or equal to .?|range of .{0,20}\[1, )(\d+)|valid range of max_tokens is \[1, (\d+)`
	saysNoTools = `does not support (?:tools|function calling)|requires --jinja|--enable-auto-tool-choice|unsupported param: tools|` +
		`support tool use|function calling is not enabled|(?:tools|tool calling|tool use).? (?:is|are) not supported`
	saysSpent = `insufficient_quota|spend_limit|billing_hard_limit|perday|limit: 0\b`
)

// refusal reads an error, from a response or from an event of a stream.
func refusal(status int, header http.Header, body string) *failure {
	f := &failure{status: status, said: strings.ToLower(body), wait: retryAfter(header, body)}
	f.message = fmt.Sprintf("HTTP %d: %s", status, cmp.Or(errorText(body), http.StatusText(status)))
	isLimited := status == http.StatusTooManyRequests
	switch {
	case status == http.StatusPaymentRequired || isLimited && matches(saysSpent, f.said) != nil:
		f.message = "its quota is spent: " + f.message
	case isLimited && strings.Contains(f.said, "request too large"): // over a whole minute's tokens, so no wait helps
		f.cause, f.limit = tooLong, firstNumber(matches(`limit (\d+)`, f.said))
	case isLimited:
		f.cause = transient
	case status == http.StatusRequestEntityTooLarge || matches(saysTooLong, f.said) != nil:
		f.cause, f.limit = tooLong, firstNumber(matches(namesWindow, f.said))
	case matches(namesMostOutput, f.said) != nil:
		f.cause, f.limit = outputTooLarge, firstNumber(matches(namesMostOutput, f.said))
	case matches(saysNoTools, f.said) != nil:
		f.cause = toolsRefused
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status >= 500 && status != http.StatusNotImplemented:
		f.cause = transient
	}
	return f
}

// streamRefusal reads an error event. One that names no status is taken as the server's own fault.
func streamRefusal(event gjson.Result) *failure {
	status := int(event.Get("error.code").Int())
	if status < 400 || status > 599 {
		status = http.StatusInternalServerError
		if event.Get("error.type").Str == "invalid_request_error" {
			status = http.StatusBadRequest
		}
	}
	f := refusal(status, nil, event.Raw)
	f.message = "its reply carried an error: " + errorText(event.Raw)
	return f
}

// advise adds to a refusal what may mend it: the first remedy that fits, or the settings to look at.
func advise(err error, a attempt, key, address string, remedies ...remedy) error {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	switch {
	case f.status == http.StatusUnauthorized || f.status == http.StatusForbidden || strings.Contains(f.said, "api_key_invalid"):
		f.message += "; check " + key
	case f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed:
		f.message += "; check " + address
	case f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity || f.status == http.StatusInternalServerError:
		for _, r := range remedies {
			if r.applies && a.quirks&r.quirk == 0 && slices.ContainsFunc(r.words, func(w string) bool { return strings.Contains(f.said, w) }) {
				f.quirk = r.quirk
				break
			}
		}
	}
	return f
}

func errorText(body string) string {
	if gjson.Valid(body) {
		for _, path := range []string{"error.message", "0.error.message", "error", "detail", "message"} {
			if found := gjson.Get(body, path); found.String() != "" {
				body = found.String()
				break
			}
		}
	}
	return strings.Join(strings.Fields(body), " ")
}

// retryAfter returns the wait that a server asks for: in a header, as seconds or a date, or in the body, as Google does.
func retryAfter(header http.Header, body string) time.Duration {
	delay := gjson.Get(body, "error.details.#(retryDelay).retryDelay").Str
	for _, text := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s", delay} {
		if wait, err := time.ParseDuration(text); err == nil {
			return wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}

func firstNumber(groups []string) int {
	for _, group := range groups {
		if number, err := strconv.Atoi(group); err == nil {
			return number
		}
	}
	return 0
}

// shorten keeps the start of a message, and its end, where the advice is.
func shorten(message string) string {
	const start, end = 500, 200
	if len(message) > start+end {
		message = message[:start] + " ... " + message[len(message)-end:]
	}
	return strings.ToValidUTF8(message, "")
}
