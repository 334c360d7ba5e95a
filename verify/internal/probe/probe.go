// Package probe calls a running service as its OpenAPI document describes it, with good input and with bad.
package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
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
}

// Route is one operation of the document.
type Route struct{ Method, Path string }

// Failure is a 5xx, a crash or a hang.
type Failure struct{ Rule, Message string }

// Result is what the probe saw.
type Result struct {
	Calls int
	// Answered routes gave a 2xx at least once. Refused routes were called, and never did.
	Answered, Refused []Route
	Failures          []Failure
	// Exited says that the service ended by itself.
	Exited bool
}

// Describe lists routes in one short line.
func Describe(routes []Route) string {
	const most = 5
	var names []string
	for _, route := range routes[:min(len(routes), most)] {
		names = append(names, route.Method+" "+route.Path)
	}
	if len(routes) > most {
		names = append(names, fmt.Sprintf("and %d more", len(routes)-most))
	}
	return strings.Join(names, ", ")
}

// session is one probe of one service.
type session struct {
	target   Target
	client   *http.Client
	result   Result
	answered map[Route]bool // false for a route that was only refused
	called   []Route
	failed   map[Route]bool
	lost     bool // the service no longer answers, so further calls would only repeat that
}

// Service waits for the service to listen, then calls /health and every operation of /openapi.json.
func Service(ctx context.Context, target Target) Result {
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return target.Dial(ctx) }}
	defer transport.CloseIdleConnections()
	s := &session{target: target, answered: map[Route]bool{}, failed: map[Route]bool{}, client: &http.Client{
		Transport: transport, Timeout: cmp.Or(target.CallTimeout, callTimeout),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if s.awaitBoot(ctx) {
		s.expect(ctx, "/health", nil)
		var doc document
		if s.expect(ctx, "/openapi.json", &doc) {
			newTour(s, doc).run(ctx)
			s.expect(ctx, "/health", nil)
		}
	}
	for _, route := range s.called {
		if s.answered[route] {
			s.result.Answered = append(s.result.Answered, route)
		} else if !s.failed[route] {
			s.result.Refused = append(s.result.Refused, route)
		}
	}
	return s.result
}

func (s *session) awaitBoot(ctx context.Context) bool {
	deadline := time.After(bootTimeout)
	for {
		if conn, err := s.target.Dial(ctx); err == nil {
			conn.Close()
			return true
		}
		select {
		case <-ctx.Done():
			s.fail("no-boot", "the probe was stopped before the service listened")
		case <-s.target.Exited:
			s.result.Exited = true
			s.fail("no-boot", "the service ended before it listened on $PORT")
		case <-deadline:
			s.fail("no-boot", fmt.Sprintf("the service did not listen on $PORT within %s", bootTimeout))
		case <-time.After(15 * time.Millisecond):
			continue
		}
		return false
	}
}

// expect calls a route that every service has, and decodes its reply into a value if one is given.
func (s *session) expect(ctx context.Context, path string, into any) bool {
	route := Route{http.MethodGet, path}
	reply, ok := s.call(ctx, route, path, nil)
	if !ok && !s.lost && !s.failed[route] {
		s.failed[route] = true
		s.fail("missing-route", "GET "+path+" did not answer with a 2xx")
	} else if ok && into != nil {
		if err := json.Unmarshal(reply, into); err != nil {
			s.fail("bad-document", path+" cannot be read: "+err.Error())
			return false
		}
	}
	return ok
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
	switch {
	case err != nil:
		s.lose(asked, err)
		s.failed[route] = true
	case status >= http.StatusInternalServerError && !s.failed[route]:
		s.failed[route] = true
		s.fail("server-error", fmt.Sprintf("%s gave %d", asked, status))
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

func (s *session) lose(asked string, err error) {
	s.lost = true
	if os.IsTimeout(err) {
		s.fail("hang", fmt.Sprintf("%s got no answer within %s", asked, s.client.Timeout))
		return
	}
	select {
	case <-s.target.Exited:
		s.result.Exited = true
		s.fail("crash", "the service ended on "+asked)
	case <-time.After(time.Second):
		s.fail("crash", fmt.Sprintf("%s got no answer: %v", asked, cmp.Or(errors.Unwrap(err), err)))
	}
}

func (s *session) fail(rule, message string) {
	s.result.Failures = append(s.result.Failures, Failure{rule, message})
}
