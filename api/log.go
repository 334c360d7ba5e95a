package api

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"forge/internal/engine"
)

const retryAfterSeconds = "10"

type requestIDKey struct{}

// plainID is what a caller's own request id must look like to be logged and sent back.
var plainID = regexp.MustCompile(`^[\w.:-]{1,64}$`)

func requestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

// observe gives each request an id, then logs and counts it.
func (s *server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started, request := time.Now(), c.Request()
		id := request.Header.Get(echo.HeaderXRequestID)
		if !plainID.MatchString(id) {
			id = rand.Text()
		}
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		c.Response().Before(func() {
			if c.Response().Status == http.StatusServiceUnavailable {
				c.Response().Header().Set(echo.HeaderRetryAfter, retryAfterSeconds)
			}
		})
		c.SetRequest(request.WithContext(context.WithValue(request.Context(), requestIDKey{}, id)))
		if err := next(c); err != nil {
			c.Error(err)
		}

		status, took := c.Response().Status, time.Since(started)
		s.metrics.countRequest(request.Method, c.Path(), status, took)
		level := slog.LevelInfo
		isProbe := status == http.StatusOK && (c.Path() == "/metrics" || slices.Contains(keylessPaths, c.Path()))
		if isProbe || c.Path() == dashboardRoute {
			level = slog.LevelDebug // monitors call every few seconds, and a page load asks for dozens of files
		}
		s.Log.Log(request.Context(), level, "request", "request_id", id, "method", request.Method,
			"path", request.URL.Path, "status", status, "duration_ms", took.Milliseconds())
		return nil
	}
}

func (s *server) logEvent(event engine.Event) {
	switch event.Kind {
	case engine.Stopped:
		s.Log.Info("task stopped", "task_id", event.TaskID, "state", event.State)
	case engine.Executed:
		if event.ProcessID != "" {
			s.Log.Info("background command ended", "task_id", event.TaskID, "process_id", event.ProcessID, "exit_code", *event.ExitCode)
		}
	case engine.CalledBack:
		s.Log.Info("callback "+event.Result, "task_id", event.TaskID, "error", event.Message)
	case engine.Progressed:
		s.Log.Info(event.Message, "task_id", event.TaskID)
	case engine.StageEnded:
		s.Log.Debug("stage ended", "task_id", event.TaskID, "stage", event.Stage.Stage, "status", event.Stage.Status, "duration_ms", event.Stage.DurationMS)
	}
}
