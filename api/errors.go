package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"forge/internal/task"
)

// statusClientGone is the conventional status of a request that its caller gave up on. Only the log sees it.
const statusClientGone = 499

var statuses = map[task.Code]int{
	task.BadRequest:      http.StatusBadRequest,
	task.Unauthorized:    http.StatusUnauthorized,
	task.Forbidden:       http.StatusForbidden,
	task.NotFound:        http.StatusNotFound,
	task.Conflict:        http.StatusConflict,
	task.RunDamaged:      http.StatusConflict,
	task.BudgetExceeded:  http.StatusUnprocessableEntity,
	task.ProviderFailed:  http.StatusServiceUnavailable,
	task.PayloadTooLarge: http.StatusRequestEntityTooLarge,
	task.InvalidRequest:  http.StatusUnprocessableEntity,
	task.RateLimited:     http.StatusTooManyRequests,
	task.Unavailable:     http.StatusServiceUnavailable,
	task.ToolMissing:     http.StatusServiceUnavailable,
}

// problem is the body of every error.
type problem struct {
	Code   task.Code `json:"error"`
	Detail string    `json:"detail" doc:"What is wrong, and the limit"`
	status int
}

func (p *problem) Error() string  { return p.Detail }
func (p *problem) GetStatus() int { return p.status }

// refusal turns any error into a problem. One with no code is Forge's own fault: the log gets it, not the caller.
func (s *server) refusal(ctx context.Context, err error) *problem {
	code := task.CodeOf(err)
	if status, known := statuses[code]; known {
		return &problem{Code: code, Detail: s.Redactor.String(err.Error()), status: status}
	}
	if ctx.Err() != nil {
		return &problem{Code: task.BadRequest, Detail: "the caller closed the connection", status: statusClientGone}
	}
	id := requestID(ctx)
	if s.Engine.IsOutage(ctx, err) {
		s.Log.Warn("a request met an outage", "request_id", id, "error", err)
		return &problem{Code: task.Unavailable, Detail: "the database or the disk is out of order; /status says which", status: http.StatusServiceUnavailable}
	}
	s.Log.Error("a request failed", "request_id", id, "error", err)
	return &problem{Code: task.Internal, Detail: "a fault in Forge; its log has it under the request id " + id, status: http.StatusInternalServerError}
}

// refusedByHuma words the errors that huma finds in a request. It quotes no value, since a body may be huge or secret.
func refusedByHuma(status int, message string, errs ...error) huma.StatusError {
	const most = 5
	var faults []string
	for _, err := range errs[:min(len(errs), most)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			where := detail.Location[strings.IndexByte(detail.Location, '.')+1:] // without "body." or "query."
			faults = append(faults, fmt.Sprintf("%s: %.300s", where, detail.Message))
		}
	}
	if len(faults) > 0 {
		message = strings.Join(faults, "; ")
	}
	switch status {
	case http.StatusRequestEntityTooLarge:
		return &problem{Code: task.PayloadTooLarge, Detail: errBodyTooLarge.Error(), status: status}
	case http.StatusUnprocessableEntity:
		return &problem{Code: task.InvalidRequest, Detail: message, status: status}
	}
	// All that is left is a body that could not be read, or parsed.
	return &problem{Code: task.BadRequest, Detail: message, status: http.StatusBadRequest}
}

// writeError answers for the router and the middleware.
func (s *server) writeError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	request := c.Request()
	var refused *problem
	switch {
	case errors.Is(err, echo.ErrMethodNotAllowed):
		allowed := c.Response().Header().Get(echo.HeaderAllow)
		refused = &problem{Code: task.BadRequest, Detail: "this route takes only " + allowed, status: http.StatusMethodNotAllowed}
	case errors.Is(err, echo.ErrNotFound):
		err = task.Errorf(task.NotFound, "there is no route %.200q; /openapi.json lists them", request.URL.Path)
		fallthrough
	default:
		refused = s.refusal(request.Context(), err)
	}
	_ = c.JSON(refused.status, refused) // it fails only if the caller has gone
}

func (s *server) recoverPanic(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way
				panic(cause)
			} else if cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}
