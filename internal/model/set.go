package model

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"forge/internal/redact"
	"forge/internal/task"
)

// Set is the providers that are configured, and what has been learnt of their models. It is safe for concurrent use.
type Set struct {
	config          Config
	wire            *wire
	redactor        redact.Redactor
	providers       map[string]provider
	prices          map[string]price
	first, fallback Ref
	sleep           func(context.Context, time.Duration) error
	now             func() time.Time

	mu       sync.Mutex
	profiles map[Ref]*profile
}

// Default returns the model that a conversation starts with.
func (s *Set) Default() Ref { return s.first }

// Fallback returns the model for the caller to turn to when a provider fails, if there is one.
func (s *Set) Fallback() (Ref, bool) { return s.fallback, s.fallback != Ref{} }

// Close closes the connections that are idle.
func (s *Set) Close() { s.wire.client.CloseIdleConnections() }

// Routes returns, by the name of a tool, the model for the turn after its result. The rules of more, each
// "tool:[provider/]model" or a list of those, override the configured ones.
func (s *Set) Routes(more []string) (map[string]Ref, error) {
	routes := map[string]Ref{}
	for rule := range strings.SplitSeq(s.config.AfterTool+","+strings.Join(more, ","), ",") {
		if rule = strings.TrimSpace(rule); rule == "" {
			continue
		}
		tool, name, _ := strings.Cut(rule, ":")
		if tool = strings.TrimSpace(tool); tool == "" || strings.TrimSpace(name) == "" {
			return nil, task.Errorf(task.InvalidRequest, "the rule %q is not of the form tool:[provider/]model", rule)
		}
		ref, err := s.parseRef(name)
		if err != nil {
			return nil, task.Errorf(task.InvalidRequest, "in the rule %q, %v", rule, err)
		}
		routes[strings.ToLower(tool)] = ref
	}
	return routes, nil
}

// parseRef reads "[provider/]model". A model's own name may hold a slash, so only a provider's name is a prefix.
func (s *Set) parseRef(name string) (Ref, error) {
	name = strings.TrimSpace(name)
	if prefix, model, _ := strings.Cut(name, "/"); kindIndex(prefix) >= 0 {
		return s.ref(prefix, model)
	}
	return s.ref(s.config.Provider, name)
}

func (s *Set) ref(providerName, model string) (Ref, error) {
	i := kindIndex(providerName)
	if i < 0 {
		names := []string{"direct"}
		for _, k := range kinds {
			names = append(names, k.name)
		}
		return Ref{}, task.Errorf(task.InvalidRequest, "%q is not one of %s", providerName, strings.Join(names, ", "))
	}
	k := kinds[i]
	if reason := k.lacks(s.config); reason != "" {
		return Ref{}, task.Errorf(task.InvalidRequest, "%s %s", k.name, reason)
	}
	if !isModelName(model) {
		return Ref{}, task.Errorf(task.InvalidRequest, "%q is not the name of a model", model)
	}
	if model == "" || strings.EqualFold(model, "direct-default") {
		model = s.providers[k.name].defaultModel()
	}
	return Ref{Provider: k.name, Model: model}, nil
}

func kindIndex(name string) int {
	return slices.IndexFunc(kinds, func(k kind) bool { return strings.EqualFold(k.name, name) })
}

func isModelName(name string) bool {
	return len(name) <= 256 && !strings.ContainsFunc(name, unicode.IsControl)
}
