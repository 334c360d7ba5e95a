package api

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

type prefixKey struct{}

var plainPrefix = regexp.MustCompile(`^(/[\w~-][\w.~-]*){1,8}$`)

// notePrefix keeps the part of the path that a proxy has stripped, for the addresses in the reply.
func notePrefix(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if stripped := strings.TrimSuffix(request.Header.Get("X-Forwarded-Prefix"), "/"); plainPrefix.MatchString(stripped) {
			c.SetRequest(request.WithContext(context.WithValue(request.Context(), prefixKey{}, stripped)))
		}
		return next(c)
	}
}

func strippedPrefix(ctx context.Context) string {
	stripped, _ := ctx.Value(prefixKey{}).(string)
	return stripped
}

// clientAddress believes X-Forwarded-For only as far as trusted proxies have written it.
func clientAddress(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: proxy.Masked().Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

func (s *server) allowsOrigin(origin string) bool {
	return slices.ContainsFunc(s.Origins, func(allowed string) bool { return allowed == "*" || strings.EqualFold(allowed, origin) })
}

// cors lets pages of the allowed origins call with a key. It answers their preflight, which has none.
func (s *server) cors() echo.MiddlewareFunc {
	return middleware.CORSWithConfig(middleware.CORSConfig{
		Skipper:         func(echo.Context) bool { return len(s.Origins) == 0 },
		AllowOriginFunc: func(origin string) (bool, error) { return s.allowsOrigin(origin), nil },
		AllowMethods:    []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete},
		ExposeHeaders: []string{
			echo.HeaderLocation, echo.HeaderRetryAfter, echo.HeaderXRequestID, "X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset",
		},
		MaxAge: 600,
	})
}
