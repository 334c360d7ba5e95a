// Package api serves Forge over HTTP.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"forge/internal/engine"
	"forge/internal/redact"
	"forge/internal/task"
)

const prefix = "/api/v1"

// Config is what the API works with.
type Config struct {
	Engine  *engine.Engine
	Version string
	// Keys are the API keys that callers may present.
	Keys []string
	// Open lets every caller in. If it is false and there are no Keys, only this machine's own callers are let in.
	Open   bool
	Quotas Quotas
	// Origins are those whose pages may call, or "*". Proxies are those whose forwarded addresses count.
	Origins []string
	Proxies []netip.Prefix
	// Patience, unless zero, replaces the 13 s for which a peer's request waits for its verdict.
	Patience time.Duration
	Redactor redact.Redactor
	Log      *slog.Logger
}

type server struct {
	Config
	api     huma.API
	metrics *metrics
	started time.Time
}

// huma takes these two from package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = refusedByHuma
}

// New returns the handler of every route.
func New(config Config) http.Handler {
	s := &server{Config: config, started: time.Now()}
	s.metrics = newMetrics(s.started, stateCollector{s.Engine})
	s.Engine.Listen(s.metrics.count)
	s.Engine.Listen(s.logEvent)

	router := echo.New()
	router.HTTPErrorHandler = s.writeError
	router.IPExtractor = clientAddress(config.Proxies)
	router.Pre(resolveAlias)
	router.Use(s.observe, s.recoverPanic, s.serveDashboard, s.cors(), s.admit, s.limit, limitBody, notePrefix)
	s.api = humaecho.NewV4(router, document(config.Version))
	router.GET("/openapi.json", s.describe)
	router.GET("/metrics", echo.WrapHandler(s.metrics.handler()))
	s.addProbes()
	s.addTasks()
	s.addFiles()
	s.addCommands()
	s.addEvents()
	s.addDelegation()
	s.addRuns()
	router.POST(mcpPath, s.mcp())
	router.GET(socketPath, s.socket)
	router.GET(socketPath+"/:id", s.socket)
	return router
}

func (s *server) describe(c echo.Context) error {
	described := *s.api.OpenAPI()
	if stripped := strippedPrefix(c.Request().Context()); stripped != "" {
		described.Servers = []*huma.Server{{URL: stripped}}
	}
	return c.JSON(http.StatusOK, &described)
}

func document(version string) huma.Config {
	config := huma.DefaultConfig("Forge", version)
	config.Info.Description = "Turns a goal into a project, and the proof that it works. Routes under /api/v1 also answer under /api."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.AllowAdditionalPropertiesByDefault = true
	config.Formats = map[string]huma.Format{echo.MIMEApplicationJSON: jsonFormat}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"key":    {Type: "apiKey", In: "header", Name: keyHeader},
		"bearer": {Type: "http", Scheme: "bearer"},
	}
	config.Security = []map[string][]string{{"key": {}}, {"bearer": {}}}
	return config
}

// allowEmptyReport corrects the one schema that its Go type overstates: a task's report is {} until there is one.
func allowEmptyReport(api huma.API) {
	api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[task.OptionalReport](), false, "").Required = nil
}

// resolveAlias turns each of a route's addresses into the one that the router knows.
func resolveAlias(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		address := c.Request().URL
		address.RawPath = "" // or the router would hand on parameters still escaped
		if rest, aliased := strings.CutPrefix(address.Path, "/api/"); aliased {
			rest = "/" + strings.TrimPrefix(rest, "v1/")
			address.Path = prefix + rest
			if slices.Contains(probePaths, rest) {
				address.Path = rest
			}
		}
		if !strings.Contains(address.Path, "/files/") && address.Path != "/" {
			address.Path = strings.TrimSuffix(address.Path, "/")
		}
		return next(c)
	}
}

// reply is a response that is only a JSON body.
type reply[T any] struct{ Body T }

func replyWith[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// route registers an operation, whose errors reach the caller in the contract's form.
func route[In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	op.MaxBodyBytes, op.BodyReadTimeout = maxBodyBytes, bodyTimeout
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.refusal(ctx, err)
		}
		return out, nil
	})
}

func operation(id, method, path, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary}
}
