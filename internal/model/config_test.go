package model

import (
	"strings"
	"testing"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

// configured reads settings such as "A=1;B=2", over those of a local server.
func configured(t *testing.T, settings string) Config {
	variables := env.ToMap(strings.Split("DEFAULT_PROVIDER=OpenAI;OPENAI_BASE_URL=http://127.0.0.1:1/v1;"+settings, ";"))
	c, err := env.ParseAsWithOptions[Config](env.Options{Environment: variables})
	require.NoError(t, err)
	return c
}

func TestDirectHasNoSet(t *testing.T) {
	for _, provider := range []string{"", "Direct"} {
		s, err := Open(Config{Provider: provider, OpenAIURL: "left over"})
		require.NoError(t, err)
		assert.Nil(t, s)
	}
}

func TestABadSettingIsNamedFirst(t *testing.T) {
	vertex := "GOOGLE_GENAI_USE_VERTEXAI=true;GOOGLE_CLOUD_PROJECT=p;"
	for settings, want := range map[string]string{
		"DEFAULT_PROVIDER=ollama":                     "DEFAULT_PROVIDER: .*direct, openai, anthropic, gemini, inference, mock",
		"OPENAI_BASE_URL=":                            "DEFAULT_PROVIDER: openai needs OPENAI_API_KEY",
		"DEFAULT_PROVIDER=anthropic":                  "DEFAULT_PROVIDER: anthropic needs ANTHROPIC_API_KEY",
		"DEFAULT_PROVIDER=gemini":                     "DEFAULT_PROVIDER: gemini needs GEMINI_API_KEY",
		"DEFAULT_PROVIDER=inference":                  "DEFAULT_PROVIDER: inference needs INFERENCE_URL",
		"DEFAULT_PROVIDER=mock":                       "DEFAULT_PROVIDER: mock needs FORGE_MOCK_REPLIES",
		"DEFAULT_MODEL=a\nb":                          "DEFAULT_MODEL: ",
		"OPENAI_BASE_URL=localhost:11434":             "OPENAI_BASE_URL: .*http://",
		"OPENAI_BASE_URL=http://me:" + key + "@host":  "OPENAI_BASE_URL: ",
		"OPENAI_API_KEY=" + key + "\nX-Other: 1":      "OPENAI_API_KEY: ",
		"ANTHROPIC_API_KEY=k;ANTHROPIC_BASE_URL=/v1":  "ANTHROPIC_BASE_URL: ",
		"FORGE_API_KEY=k;INFERENCE_URL=inference":     "INFERENCE_URL: ",
		"FORGE_MOCK_REPLIES=missing.json":             "FORGE_MOCK_REPLIES: .*missing.json",
		"FORGE_FALLBACK_MODEL=anthropic/claude":       "FORGE_FALLBACK_MODEL: anthropic needs",
		"FORGE_AFTER_TOOL=read":                       "FORGE_AFTER_TOOL: .*tool:",
		"FORGE_MODEL_PRICES=m=3":                      "FORGE_MODEL_PRICES: ",
		"FORGE_MODEL_PRICES=m=NaN/1":                  "FORGE_MODEL_PRICES: ",
		"FORGE_MODEL_PRICES=m=1/-1":                   "FORGE_MODEL_PRICES: ",
		"FORGE_MODEL_CONTEXT=32":                      "FORGE_MODEL_CONTEXT: .*1024",
		"FORGE_MODEL_TOOLS=yes":                       "FORGE_MODEL_TOOLS: ",
		"FORGE_MODEL_TIMEOUT=-1s":                     "FORGE_MODEL_TIMEOUT: ",
		"GOOGLE_GENAI_USE_VERTEXAI=true":              "GOOGLE_CLOUD_PROJECT: ",
		vertex + "GOOGLE_CLOUD_LOCATION=a.example/":   "GOOGLE_CLOUD_LOCATION: ",
		vertex + "GOOGLE_APPLICATION_CREDENTIALS=nil": "GOOGLE_APPLICATION_CREDENTIALS: ",
	} {
		_, err := Open(configured(t, settings))
		require.Error(t, err, settings)
		assert.Equal(t, task.InvalidRequest, task.CodeOf(err), settings)
		assert.Regexp(t, "^"+want, err.Error())
		assert.NotContains(t, err.Error(), key)
	}
}

func TestSettingsAreRead(t *testing.T) {
	c := configured(t, "OPENAI_API_KEY=one;GEMINI_API_KEY=two;FORGE_MODEL_TIMEOUT=90s;FORGE_FALLBACK_MODEL=gemini;"+
		"DEFAULT_MODEL=openai/gpt-oss-20b;FORGE_MODEL_CONTEXT=4000;FORGE_MODEL_TOOLS=text;OPENAI_BASE_URL=http://127.0.0.1:1/v1/chat/completions/")
	assert.Equal(t, []string{"one", "two"}, c.Secrets())
	s := open(t, c)
	assert.Equal(t, 90*time.Second, s.wire.timeout)
	assert.Equal(t, "http://127.0.0.1:1/v1", s.providers["openai"].(*openAI).base)
	assert.Equal(t, Ref{"openai", "openai/gpt-oss-20b"}, s.Default())
	assert.Equal(t, Traits{Window: 4000, MaxOutput: 2000}, s.Traits(t.Context(), Ref{"openai", "gpt-4o"}))

	fallback, ok := s.Fallback()
	require.True(t, ok)
	assert.Equal(t, "gemini", fallback.Provider)
	assert.Equal(t, Traits{Window: 1_048_576, MaxOutput: 65_536, HasTools: true}, s.Traits(t.Context(), fallback), "the overrides are the default provider's")
	_, ok = open(t, configured(t, "")).Fallback()
	assert.False(t, ok)
}

func TestTheMockIsRefusedInProduction(t *testing.T) {
	c := configured(t, "FORGE_MOCK_REPLIES="+saved(t, "replies.json", `"a"`))
	c.Production = true
	s := open(t, c)
	_, err := s.Routes([]string{"read:mock/m"})
	require.ErrorContains(t, err, "mock is refused in production")
	_, _, err = s.Complete(t.Context(), Ref{"mock", "m"}, ask("Hi."))
	assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
	c.Provider = "mock"
	_, err = Open(c)
	assert.EqualError(t, err, "DEFAULT_PROVIDER: mock is refused in production")
}

func TestRoutes(t *testing.T) {
	s := open(t, configured(t, "ANTHROPIC_API_KEY=k;FORGE_AFTER_TOOL=read:qwen2.5-coder:7b, run : Qwen/Qwen2.5,check:small,"))
	routes, err := s.Routes([]string{"Check:Anthropic/claude-haiku-4-5", "edit:openai/openai/gpt-oss:20b"})
	require.NoError(t, err)
	assert.Equal(t, map[string]Ref{
		"read":  {"openai", "qwen2.5-coder:7b"},
		"run":   {"openai", "Qwen/Qwen2.5"},
		"check": {"anthropic", "claude-haiku-4-5"},
		"edit":  {"openai", "openai/gpt-oss:20b"},
	}, routes)
	for _, rule := range []string{"read", ":m", "read:", "read:gemini/gemini-2.5-pro", "read:a\x00b"} {
		_, err := s.Routes([]string{rule})
		assert.Equal(t, task.InvalidRequest, task.CodeOf(err), rule)
	}
}

func TestEveryRowOfThePriceTableIsWhole(t *testing.T) {
	for name, l := range listings() {
		assert.True(t, l.window > l.maxOutput && l.maxOutput >= 4096, name)
		assert.True(t, l.cached > 0 && l.cached <= l.input && l.input <= l.cacheWrite && l.input < l.output, name)
		assert.True(t, l.long == rates{} && l.longFrom == 0 || l.longFrom > 0 && l.long.input > l.input && l.long.output > l.output, name)
	}
	for _, provider := range []string{"openai", "anthropic", "gemini"} {
		s := open(t, Config{Provider: provider, Model: "direct-default", OpenAIKey: "k", AnthropicKey: "k", GeminiKey: "k"})
		assert.False(t, s.priceOf(s.Default()).isFree(), "the default model of %s has a price", provider)
	}
}

func TestPricesMatchSnapshotsAndCanBeOverridden(t *testing.T) {
	s := open(t, configured(t, "FORGE_MODEL_PRICES=gpt-4.1=$7/8, openai/Qwen/Qwen2.5:7b=0.5/1,gpt-4o-mini=0/0"))
	for model, input := range map[string]float64{
		"gpt-4o": 2.5, "gpt-4o-2024-11-20": 2.5, "gpt-4o-2024-05-13": 5, "claude-haiku-4-5@20251001": 1, "models/Gemini-2.5-Pro-preview-06-05": 1.25,
		"gpt-4.1-2025-04-14": 7, "Qwen/Qwen2.5:7b": 0.5, "gpt-4o-mini": 0, "gpt-4o-unheard-of": 0,
	} {
		assert.InDelta(t, input, s.priceOf(Ref{"openai", model}).input, 0, model)
	}
	assert.True(t, s.priceOf(Ref{"mock", "Qwen/Qwen2.5:7b"}).isFree())

	pro := s.priceOf(Ref{"gemini", "gemini-2.5-pro"})
	assert.InDelta(t, 0.25+0.01, pro.of(tokens{input: 200_000, output: 1000}).Dollars, 1e-9)
	assert.InDelta(t, 0.75+0.015, pro.of(tokens{input: 300_000, output: 1000}).Dollars, 1e-9, "a long prompt costs more")
}
