package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"forge/internal/mcpserver"
	"forge/internal/task"
)

const mcpPath = "/mcp"

// mcp returns the handler of the Model Context Protocol, whose tools and schemas are made at its first request.
func (s *server) mcp() echo.HandlerFunc {
	handler := sync.OnceValue(func() http.Handler {
		return mcpserver.Handler(mcpserver.Config{
			Engine: s.Engine, Version: s.Version, Permit: spendWork,
			Explain: func(ctx context.Context, err error) (task.Code, string) {
				refused := s.refusal(ctx, err)
				return refused.Code, refused.Detail
			},
		})
	})
	return func(c echo.Context) error {
		message, err := readMessage(c)
		if err != nil {
			return err
		}
		request := c.Request()
		request.Body = io.NopCloser(bytes.NewReader(message))
		request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		handler().ServeHTTP(c.Response(), request)
		return nil
	}
}

// readMessage reads a body within the limits of the other routes.
func readMessage(c echo.Context) ([]byte, error) {
	connection := http.NewResponseController(c.Response().Writer)
	_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout)) // every connection of net/http has deadlines
	message, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBodyBytes))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, errBodyTooLarge
	} else if err != nil {
		return nil, task.Errorf(task.BadRequest, "the body could not be read: %v", err)
	}
	// A deadline that passed during a long call would end its context.
	_ = connection.SetReadDeadline(time.Time{})
	if !bytes.HasPrefix(bytes.TrimSpace(message), []byte("{")) { // a batch would be many calls for one of the quota
		return nil, task.Errorf(task.BadRequest, "the body must be one JSON-RPC message, and no batch")
	}
	return message, nil
}
