package model

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"forge/internal/redact"
	"forge/internal/task"
)

// Config holds the settings that docs/providers.md describes. A zero field takes its default.
type Config struct {
	Provider  string `env:"DEFAULT_PROVIDER"`
	Model     string `env:"DEFAULT_MODEL"`
	Fallback  string `env:"FORGE_FALLBACK_MODEL"`
	AfterTool string `env:"FORGE_AFTER_TOOL"`
	Prices    string `env:"FORGE_MODEL_PRICES"`
	// Context and Tools override the Traits of the default provider's models.
	Context int    `env:"FORGE_MODEL_CONTEXT"`
	Tools   string `env:"FORGE_MODEL_TOOLS"`
	// Timeout is the longest that a server may stay silent.
	Timeout time.Duration `env:"FORGE_MODEL_TIMEOUT"`

	OpenAIKey    string `env:"OPENAI_API_KEY"`
	OpenAIURL    string `env:"OPENAI_BASE_URL"`
	AnthropicKey string `env:"ANTHROPIC_API_KEY"`
	AnthropicURL string `env:"ANTHROPIC_BASE_URL"`
	GeminiKey    string `env:"GEMINI_API_KEY"`
	GeminiURL    string `env:"GEMINI_BASE_URL"`

	Vertex            bool   `env:"GOOGLE_GENAI_USE_VERTEXAI"`
	VertexProject     string `env:"GOOGLE_CLOUD_PROJECT"`
	VertexLocation    string `env:"GOOGLE_CLOUD_LOCATION"`
	VertexCredentials string `env:"GOOGLE_APPLICATION_CREDENTIALS"`

	InferenceURL string `env:"INFERENCE_URL"`
	ForgeKey     string `env:"FORGE_API_KEY"`

	MockReplies string `env:"FORGE_MOCK_REPLIES"`

	// Production refuses the mock.
	Production bool
}

// The values of FORGE_MODEL_TOOLS.
const (
	toolsAuto   = "auto"
	toolsNative = "native"
	toolsText   = "text"
)

const (
	// defaultTimeout lets a server on a CPU read a long prompt.
	defaultTimeout = 10 * time.Minute
	leastWindow    = 1024
)

// Secrets returns the keys that are set.
func (c Config) Secrets() []string {
	keys := []string{c.OpenAIKey, c.AnthropicKey, c.GeminiKey, c.ForgeKey}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// Open checks the settings, without using the network. It returns no Set if the provider is direct.
func Open(c Config) (*Set, error) {
	c.Provider, c.Tools = strings.ToLower(c.Provider), strings.ToLower(cmp.Or(c.Tools, toolsAuto))
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	if c.Provider == "" || c.Provider == "direct" {
		return nil, nil
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	s := &Set{
		config: c, wire: newWire(c.Timeout), redactor: redact.New(c.Secrets()...), sleep: sleep, now: time.Now,
		providers: map[string]provider{}, profiles: map[Ref]*profile{},
	}
	var err error
	if s.prices, err = parsePrices(c.Prices); err != nil {
		return nil, badSetting("FORGE_MODEL_PRICES", "%v", err)
	}
	for _, k := range kinds {
		if k.lacks(c) != "" {
			continue
		}
		if s.providers[k.name], err = k.open(c, s.wire); err != nil {
			return nil, err
		}
	}
	if s.first, err = s.ref(c.Provider, c.Model); err != nil {
		return nil, badSetting("DEFAULT_PROVIDER", "%v", err)
	}
	if c.Fallback != "" {
		if s.fallback, err = s.parseRef(c.Fallback); err != nil {
			return nil, badSetting("FORGE_FALLBACK_MODEL", "%v", err)
		}
	}
	if _, err := s.Routes(nil); err != nil {
		return nil, badSetting("FORGE_AFTER_TOOL", "%v", err)
	}
	return s, nil
}

func (c Config) check() error {
	switch {
	case !isModelName(c.Model):
		return badSetting("DEFAULT_MODEL", "%q is not the name of a model", c.Model)
	case !slices.Contains([]string{toolsAuto, toolsNative, toolsText}, c.Tools):
		return badSetting("FORGE_MODEL_TOOLS", "%q is not auto, native or text", c.Tools)
	case c.Tools == toolsNative && c.Provider == "inference":
		return badSetting("FORGE_MODEL_TOOLS", "inference takes only text, so it cannot be native")
	case c.Context != 0 && c.Context < leastWindow:
		return badSetting("FORGE_MODEL_CONTEXT", "%d is under the least, %d tokens", c.Context, leastWindow)
	case c.Timeout < 0:
		return badSetting("FORGE_MODEL_TIMEOUT", "%s is negative", c.Timeout)
	}
	return nil
}

// checkKey refuses what cannot go in a header, and does not show it.
func checkKey(name, key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return badSetting(name, "it holds a line break, or another character that is not printable ASCII")
	}
	return nil
}

// baseURL checks an address, and trims from it the parts of a route that people paste with it. Its error does not show
// the value, which may hold a password.
func baseURL(name, value string, routes ...string) (string, error) {
	parsed, err := url.Parse(value)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return "", badSetting(name, "it is not an address that starts with http:// or https://")
	case parsed.User != nil || strings.ContainsAny(value, "?#"):
		return "", badSetting(name, "it may hold no user, password or query; a key has a setting of its own")
	}
	base := strings.TrimRight(parsed.String(), "/")
	for _, route := range routes {
		if strings.HasSuffix(base, parsed.Host) {
			break // in http://v1, that is the host
		}
		base = strings.TrimSuffix(base, route)
	}
	return base, nil
}

// endpoint checks a provider's key and address, whose settings start with prefix.
func endpoint(prefix, key, address string, routes ...string) (string, error) {
	base, err := baseURL(prefix+"_BASE_URL", address, routes...)
	return base, errors.Join(err, checkKey(prefix+"_API_KEY", key))
}

func badSetting(name, format string, args ...any) error {
	return task.Errorf(task.InvalidRequest, name+": "+format, args...)
}
