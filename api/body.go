package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"forge/internal/task"
)

const (
	maxBodyBytes = 8 << 20
	bodyTimeout  = time.Minute
)

var errBodyTooLarge = task.Errorf(task.PayloadTooLarge, "the request's body is larger than the limit of %d MiB", maxBodyBytes>>20)

// limitBody refuses a body that is declared too large before reading any of it.
// Any other is read as JSON whatever its label, since `curl -d` calls it a form.
func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().ContentLength > maxBodyBytes {
			return errBodyTooLarge
		}
		c.Request().Header.Del(echo.HeaderContentType)
		return next(c)
	}
}

var jsonFormat = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(data []byte, into any) error {
	if !utf8.Valid(data) { // encoding/json would put U+FFFD in, and say nothing
		return errors.New("not UTF-8 text; save or send it as UTF-8")
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), into)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d: %w", broken.Offset, err)
	}
	return err
}}
