package task

import (
	"errors"
	"fmt"
)

// Code names a kind of failure. Callers match on it, so a code never changes its meaning.
type Code string

// Codes that refuse a request.
const (
	BadRequest      Code = "bad_request"
	Unauthorized    Code = "unauthorized"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	PayloadTooLarge Code = "payload_too_large"
	InvalidRequest  Code = "invalid_request"
	RateLimited     Code = "rate_limited"
	Unavailable     Code = "unavailable"
	RunDamaged      Code = "run_damaged"
)

// Codes that end a task.
const (
	NeedsModel     Code = "needs_model"
	BudgetExceeded Code = "budget_exceeded"
	ProviderFailed Code = "provider_failed"
	ChecksFailed   Code = "checks_failed"
	ToolMissing    Code = "tool_missing"
	Internal       Code = "internal_error"
)

// Error is a failure whose detail is written for the caller: what is wrong, and the limit or the fix.
type Error struct {
	Code   Code
	Detail string
}

func (e *Error) Error() string { return e.Detail }

// Errorf returns an *Error with a formatted detail.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalidf is Errorf for InvalidRequest.
func Invalidf(format string, args ...any) error { return Errorf(InvalidRequest, format, args...) }

// CodeOf returns the code that err carries, or Internal if it carries none.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}
