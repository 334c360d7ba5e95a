package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"forge/api/internal/dashboard"
)

// dashboardRoute stands for each of the dashboard's files in the log and the metrics.
const dashboardRoute = "/"

// serveDashboard answers for the dashboard's files, which need no key and count against no quota.
func (s *server) serveDashboard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if request.Method != http.MethodGet && request.Method != http.MethodHead {
			return next(c)
		}
		file := dashboard.Find(request.URL.Path, !s.Open && len(s.Keys) > 0)
		if file == nil {
			return next(c)
		}
		c.SetPath(dashboardRoute)
		file.ServeHTTP(c.Response(), request)
		return nil
	}
}
