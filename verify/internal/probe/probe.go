// Package probe calls a running service as its OpenAPI document describes it, with good input and with bad.
package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"forge/internal/text"
)

const (
	bootTimeout   = 60 * time.Second
	callTimeout   = 15 * time.Second
	maxReplyBytes = 32 << 20
)

// Target is a service that has just been started.
type Target struct {
	Dial   func(context.Context) (net.Conn, error)
	Exited <-chan struct{}
	// CallTimeout is how long a call may take before it counts as a hang. Zero is 15 seconds.
	CallTimeout time.Duration
	// MustDescribeItself makes /health and /openapi.json required.
	MustDescribeItself bool
	// Documents are tried in turn for a service that serves none.
	Documents [][]byte
}

// Route is one operation of the document.
type Route struct{ Method, Path string }

// Failure is a 5xx, a crash or a hang.
type Failure struct {
	Rule, Message string
	Route         Route
}

// Result is what the probe saw.
type Result struct {
	Calls int
	// Answered routes gave a 2xx at least once. Refused routes were called, and never did.
	// Absent routes gave nothing but 404 and 405.
	Answered, Refused, Absent []Route
	Failures                  []Failure
	// Exited says that the service ended by itself.
	Exited bool
	// Booted says that it listened, and Described that it served a document.
	Booted, Described bool
}

// Describe lists routes in one short line.
func Describe(routes []Route) string {
	var names []string
	for _, route := range routes {
		names = append(names, route.Method+" "+route.Path)
	}
	return text.Some(names)
}

// session is one probe of one service.
type session struct {
	target   Target
	client   *http.Client
	token    string // empty until it has logged in
	result   Result
	answered map[Route]bool // false for a route that was only refused
	called   []Route
	failed   map[Route]bool
	found    map[Route]bool // gave something but 404 and 405
	lost     bool           // the service no longer answers, so further calls would only repeat that
}

// Service waits for the service to listen, then calls every operation of its document.
func Service(ctx context.Context, target Target) Result {
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return target.Dial(ctx) }}
	defer transport.CloseIdleConnections()
	s := &session{target: target, answered: map[Route]bool{}, failed: map[Route]bool{}, found: map[Route]bool{}, client: &http.Client{
		Transport: transport, Timeout: cmp.Or(target.CallTimeout, callTimeout),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if err := Await(ctx, target); err != nil {
		s.result.Exited = errors.Is(err, errEnded)
		s.fail("no-boot", Route{}, err.Error())
		return s.result
	}
	s.result.Booted = true
	s.health(ctx)
	newTour(s, s.document(ctx)).run(ctx)
	s.health(ctx)
	for _, route := range s.called {
		switch {
		case s.answered[route]:
			s.result.Answered = append(s.result.Answered, route)
		case s.failed[route]:
		case s.found[route]:
			s.result.Refused = append(s.result.Refused, route)
		default:
			s.result.Absent = append(s.result.Absent, route)
		}
	}
	return s.result
}

var errEnded = errors.New("the service ended before it listened on $PORT")

// Await waits for the service to listen.
func Await(ctx context.Context, target Target) error {
	deadline := time.After(bootTimeout)
	for {
		if conn, err := target.Dial(ctx); err == nil {
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-target.Exited:
			return errEnded
		case <-deadline:
			return fmt.Errorf("the service did not listen on $PORT within %s", bootTimeout)
		case <-time.After(15 * time.Millisecond):
		}
	}
}

func (s *session) health(ctx context.Context) {
	s.look(ctx, "/health", s.target.MustDescribeItself)
	if !s.target.MustDescribeItself {
		s.look(ctx, "/", false)
	}
}

// documentPaths are where frameworks serve their OpenAPI document.
var documentPaths = []string{
	"/openapi.json", "/openapi.yaml", "/swagger.json", "/api/openapi.json", "/api/v1/openapi.json",
	"/api-docs.json", "/api-docs", "/docs/json", "/api-json", "/swagger/doc.json",
}

// viewedDocument finds the address in a Swagger UI page.
var viewedDocument = regexp.MustCompile(`\burl: *["'](/[\w./-]+)`)

// document returns the one that the service serves, else the first of the target's that can be read.
func (s *session) document(ctx context.Context) (doc document) {
	paths := documentPaths
	if !s.target.MustDescribeItself {
		viewer, _ := s.look(ctx, "/docs", false)
		if match := viewedDocument.FindSubmatch(viewer); match != nil {
			paths = append([]string{string(match[1])}, paths...)
		}
	}
	for _, path := range paths {
		reply, ok := s.look(ctx, path, s.target.MustDescribeItself)
		err := doc.read(reply)
		if ok && err != nil && (s.target.MustDescribeItself || bytes.Contains(reply, []byte(`"paths"`))) {
			s.fail("bad-document", Route{http.MethodGet, path}, path+" cannot be read: "+err.Error())
		}
		if s.result.Described = err == nil; err == nil || s.target.MustDescribeItself {
			return doc
		}
	}
	for _, data := range s.target.Documents {
		if doc.read(data) == nil {
			break
		}
	}
	return doc
}

// look calls a route that a service may have. Unless it is required, a refusal is not recorded.
func (s *session) look(ctx context.Context, path string, required bool) ([]byte, bool) {
	route := Route{http.MethodGet, path}
	if !required && len(s.result.Failures) > 0 { // a service that fails on every path would fail on each guess
		return nil, false
	}
	_, known := s.answered[route]
	reply, ok := s.call(ctx, route, path, nil)
	switch {
	case ok || s.lost || s.failed[route]:
	case required:
		s.failed[route] = true
		s.fail("missing-route", route, "GET "+path+" did not answer with a 2xx")
	case !known:
		delete(s.answered, route)
		s.called = s.called[:len(s.called)-1]
	}
	return reply, ok
}

// call makes one request, and reports whether it got a 2xx.
func (s *session) call(ctx context.Context, route Route, url string, body []byte) ([]byte, bool) {
	if s.lost {
		return nil, false
	}
	s.result.Calls++
	if _, seen := s.answered[route]; !seen {
		s.answered[route] = false
		s.called = append(s.called, route)
	}
	asked := strings.TrimSpace(fmt.Sprintf("%s %s %.200s", route.Method, url, body))
	status, reply, err := s.send(ctx, route.Method, url, body)
	s.found[route] = s.found[route] || status != http.StatusNotFound && status != http.StatusMethodNotAllowed
	switch {
	case err != nil:
		s.lose(route, asked, err)
		s.failed[route] = true
	case status >= http.StatusInternalServerError && !s.failed[route]:
		s.failed[route] = true
		s.fail("server-error", route, fmt.Sprintf("%s gave %d", asked, status))
	case status/100 == 2:
		s.answered[route] = true
		return reply, true
	}
	return nil, false
}

func (s *session) send(ctx context.Context, method, url string, body []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		s.client.CloseIdleConnections() // servers drop a connection after a crash in its handler
	}
	return response.StatusCode, reply, err
}

func (s *session) lose(route Route, asked string, err error) {
	s.lost = true
	if os.IsTimeout(err) {
		s.fail("hang", route, fmt.Sprintf("%s got no answer within %s", asked, s.client.Timeout))
		return
	}
	select {
	case <-s.target.Exited:
		s.result.Exited = true
		s.fail("crash", route, "the service ended on "+asked)
	case <-time.After(time.Second):
		s.fail("crash", route, fmt.Sprintf("%s got no answer: %v", asked, cmp.Or(errors.Unwrap(err), err)))
	}
}

func (s *session) fail(rule string, route Route, message string) {
	s.result.Failures = append(s.result.Failures, Failure{rule, message, route})
}
