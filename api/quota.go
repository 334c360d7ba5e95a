package api

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/ulule/limiter/v3"

	"forge/internal/engine"
	"forge/internal/task"
)

// maxFailedLogins is how many wrong keys one address may send in an hour, unless the quota for work is lower.
const maxFailedLogins = 30

// Quotas are how many requests one key may make in any hour. The zero value is no limit.
type Quotas struct {
	// Work is for requests that start work, and Reads for the others. Probes and metrics are free.
	Work, Reads int64
}

// startsWork holds the routes that do so by POST. An envelope's action decides for itself.
var startsWork = []string{
	"/generate", "/execute", "/refactor", prefix + "/tasks", "/resume", "/verify", "/repair",
	runsPath + "/:id/fork", runsPath + "/:id/continue", runsPath + "/:id/replay", runsPath + "/bisect", runsPath + "/audit",
}

type spenderKey struct{}

// limit counts a request against its caller's quota.
func (s *server) limit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request, route := c.Request(), c.Path()
		if s.Quotas == (Quotas{}) || slices.Contains(probePaths, route) {
			return next(c)
		}
		spendWork := func() error {
			return s.spend(c, "work "+s.caller(c), s.Quotas.Work, "requests that start work (DEFAULT_RATE_LIMIT)")
		}
		spend := func() error { return s.spend(c, "read "+s.caller(c), s.Quotas.Reads, "requests (READ_RATE_LIMIT)") }
		if request.Method == http.MethodPost && slices.Contains(startsWork, strings.TrimPrefix(route, prefix+"/tasks/:id")) {
			spend = spendWork
		}
		if err := spend(); err != nil {
			return err
		}
		c.SetRequest(request.WithContext(context.WithValue(request.Context(), spenderKey{}, spendWork)))
		return next(c)
	}
}

// spendWork counts a request that has turned out to start work.
func spendWork(ctx context.Context) error {
	if spend, isLimited := ctx.Value(spenderKey{}).(func() error); isLimited {
		return spend()
	}
	return nil
}

// caller names a key without holding it; a caller with none is known by its address.
func (s *server) caller(c echo.Context) string {
	if key := s.keyOf(c.Request()); key != "" {
		return fmt.Sprintf("key %.8x", sha256.Sum256([]byte(key)))
	}
	address, _ := netip.ParseAddr(c.RealIP())
	if network, err := address.Prefix(64); err == nil { // an IPv6 host has that many to choose from
		return network.String()
	}
	return address.String()
}

// failLogin counts a wrong key. A right one never comes here, and so is never locked out.
func (s *server) failLogin(c echo.Context) error {
	if s.Quotas == (Quotas{}) {
		return nil
	}
	return s.spend(c, "login "+s.caller(c), min(s.Quotas.Work, maxFailedLogins), "wrong keys")
}

func (s *server) spend(c echo.Context, bucket string, most int64, of string) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), 5*time.Second)
	defer cancel()
	left, err := limiter.New(s.Engine.Quotas(), limiter.Rate{Period: engine.QuotaPeriod, Limit: most}).Get(ctx, bucket)
	if err != nil { // whatever needs the database will say that it is gone
		s.Log.Warn("a request was not counted", "request_id", requestID(ctx), "error", err)
		return nil
	}
	headers := c.Response().Header()
	for name, value := range map[string]int64{"Limit": left.Limit, "Remaining": left.Remaining, "Reset": left.Reset} {
		headers.Set("X-RateLimit-"+name, strconv.FormatInt(value, 10))
	}
	if !left.Reached {
		return nil
	}
	wait := min(max(1, left.Reset-time.Now().Unix()), int64(engine.QuotaPeriod.Seconds()))
	headers.Set(echo.HeaderRetryAfter, strconv.FormatInt(wait, 10))
	return task.Errorf(task.RateLimited, "the limit is %d %s in an hour; try again in %d s", most, of, wait)
}
