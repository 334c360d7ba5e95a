package api

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"forge/internal/engine"
	"forge/internal/task"
)

var knownMethods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

// metrics holds the series. No label takes a value that a caller chose.
type metrics struct {
	registry                          *prometheus.Registry
	requests, tasks, verifications    *prometheus.CounterVec
	modelCalls, tokens, cost          *prometheus.CounterVec
	repairs, checks, callbacks        *prometheus.CounterVec
	errors                            prometheus.Counter
	requestTime, stageTime, checkTime *prometheus.HistogramVec
}

func newMetrics(started time.Time, state prometheus.Collector) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(state, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help, label string) *prometheus.HistogramVec {
		buckets := prometheus.ExponentialBuckets(0.002, 3, 12)
		return add.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, []string{label})
	}
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "forge_uptime_seconds", Help: "Time since the server started."},
		func() float64 { return time.Since(started).Seconds() })
	m := &metrics{
		registry:      registry,
		requests:      counter("forge_requests_total", "HTTP requests answered.", "method", "route", "code"),
		tasks:         counter("forge_tasks_total", "Tasks that stopped, by the state that they stopped in.", "status"),
		verifications: counter("forge_verifications_total", "Runs of the battery, by result.", "result"),
		modelCalls:    counter("forge_model_calls_total", "Calls to models, each with its retries.", "provider", "result"),
		tokens:        counter("forge_model_tokens_total", "Tokens that models read and wrote. Input leaves out cached_input.", "provider", "kind"),
		cost:          counter("forge_model_cost_dollars_total", "What the models that have a price cost.", "provider"),
		repairs:       counter("forge_repairs_total", "Attempts of the repair loop.", "class", "outcome"),
		checks:        counter("forge_checks_total", "Checks in tasks' reports, by how they ended.", "check", "status"),
		callbacks:     counter("forge_callbacks_total", "Tries to deliver a callback.", "result"),
		checkTime:     histogram("forge_check_duration_seconds", "Time that a check took.", "check"),
		errors:        counter("forge_errors_total", "HTTP requests answered with a 5xx.").WithLabelValues(),
		requestTime:   histogram("forge_request_duration_seconds", "Time to answer an HTTP request.", "route"),
		stageTime:     histogram("forge_stage_duration_seconds", "Time that a stage of a build took.", "stage"),
	}
	// A series that starts at zero has a rate from its first event.
	m.requests.WithLabelValues(http.MethodGet, "/metrics", "200")
	for _, state := range []task.State{task.Completed, task.Failed, task.Cancelled} {
		m.tasks.WithLabelValues(string(state))
	}
	for _, result := range []task.CheckStatus{task.CheckOK, task.CheckFailed} {
		m.verifications.WithLabelValues(string(result))
	}
	for _, result := range []string{"delivered", "retried", "dropped"} {
		m.callbacks.WithLabelValues(result)
	}
	m.repairs.WithLabelValues(string(task.SyntaxFault), string(task.RepairFixed))
	for _, kind := range []string{"input", "output"} {
		m.tokens.WithLabelValues("direct", kind)
	}
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// countRequest takes the route's pattern, which is empty for an unknown path.
func (m *metrics) countRequest(method, pattern string, status int, took time.Duration) {
	if !slices.Contains(knownMethods, method) {
		method = "other"
	}
	pattern = cmp.Or(pattern, "unknown")
	m.requests.WithLabelValues(method, pattern, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(pattern).Observe(took.Seconds())
	if status >= http.StatusInternalServerError {
		m.errors.Inc()
	}
}

func (m *metrics) count(event engine.Event) {
	switch event.Kind {
	case engine.Stopped:
		m.tasks.WithLabelValues(string(event.State)).Inc()
	case engine.StageEnded:
		m.stageTime.WithLabelValues(string(event.Stage.Stage)).Observe(float64(event.Stage.DurationMS) / 1000)
	case engine.ModelCalled:
		m.countCall(event)
	case engine.Repaired:
		m.repairs.WithLabelValues(string(event.Repair.Class), string(event.Repair.Outcome)).Inc()
	case engine.Verified:
		m.verifications.WithLabelValues(event.Result).Inc()
		for _, check := range event.Report.Checks {
			m.checks.WithLabelValues(string(check.Name), string(check.Status)).Inc()
			m.checkTime.WithLabelValues(string(check.Name)).Observe(float64(check.DurationMS) / 1000)
		}
	case engine.CalledBack:
		m.callbacks.WithLabelValues(event.Result).Inc()
	}
}

func (m *metrics) countCall(event engine.Event) {
	result, usage := "ok", event.Usage
	if event.Message != "" {
		result = "failed"
	}
	m.modelCalls.WithLabelValues(event.Provider, result).Inc()
	m.cost.WithLabelValues(event.Provider).Add(usage.Dollars)
	for kind, count := range map[string]int{"input": usage.Input - usage.CachedInput, "cached_input": usage.CachedInput, "output": usage.Output} {
		m.tokens.WithLabelValues(event.Provider, kind).Add(float64(max(0, count)))
	}
}
