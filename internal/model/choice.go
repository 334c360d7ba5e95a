package model

import (
	"strings"

	"forge/internal/task"
)

// Choose opens the one model that name gives as "[provider/]model", with no fallback and no routing rules.
func Choose(c Config, name string) (*Set, error) {
	provider, model := c.Provider, strings.TrimSpace(name)
	isDirect := provider == "" || strings.EqualFold(provider, "direct")
	if prefix, rest, _ := strings.Cut(model, "/"); kindIndex(prefix) >= 0 {
		provider, model = prefix, rest
	} else if isDirect {
		return nil, task.Errorf(task.InvalidRequest, "the model %.80q names no provider, and DEFAULT_PROVIDER is direct: write it as openai/%.80[1]s, or the like", model)
	}
	if i := kindIndex(provider); i >= 0 && kinds[i].lacks(c) != "" {
		return nil, task.Errorf(task.InvalidRequest, "the model %.80q cannot be used: %s %s", name, kinds[i].name, kinds[i].lacks(c))
	}
	if model == "" && strings.EqualFold(provider, c.Provider) {
		model = c.Model
	}
	if !isDirect && !strings.EqualFold(provider, c.Provider) { // those describe the default provider's models
		c.Context, c.Tools = 0, ""
	}
	c.Provider, c.Model, c.Fallback, c.AfterTool = provider, model, "", ""
	return Open(c)
}

// Config returns the settings that the set was opened with.
func (s *Set) Config() Config { return s.config }

// Price returns a usage of tokens with its cost, by the table and FORGE_MODEL_PRICES.
func Price(c Config, ref Ref, used Usage) Usage {
	prices, _ := parsePrices(c.Prices) // the table still serves
	return (&Set{prices: prices}).priceOf(ref).of(tokens{input: used.Input, cached: used.CachedInput, output: used.Output})
}
