package kit

import (
	"cmp"
	"os"
	"strings"

	"forge/internal/model"
	"forge/internal/task"
)

// Endpoint is a model, and where it is served.
type Endpoint struct {
	Provider string `toml:"provider"`
	URL      string `toml:"url"`
	Model    string `toml:"model"`
	// KeyEnv names the variable that holds its key.
	KeyEnv  string `toml:"key_env"`
	Context int    `toml:"context"`
	Tools   string `toml:"tools"`
}

// Providers returns the environment's model settings, with those of the chosen endpoint in their place.
func (s Settings) Providers(c model.Config) (model.Config, error) {
	if s.Endpoint == "" {
		return c, nil
	}
	e, exists := s.Endpoints[s.Endpoint]
	for name, other := range s.Endpoints {
		if !exists && strings.EqualFold(name, s.Endpoint) {
			e, exists = other, true
		}
	}
	if !exists {
		return c, task.Invalidf("there is no endpoint %q; %s has %s", s.Endpoint, SettingsFile, cmp.Or(strings.Join(sortedKeys(s.Endpoints), ", "), "none"))
	}
	key, err := keyIn(e.KeyEnv)
	if err != nil {
		return c, task.Invalidf("the endpoint %s: %v", s.Endpoint, err)
	}
	// Nothing that was meant for another model carries over: no fallback, and no key to an address that it was not given for.
	c.Provider, c.Model, c.Context, c.Tools, c.Fallback, c.AfterTool = strings.ToLower(cmp.Or(e.Provider, "openai")), e.Model, e.Context, e.Tools, "", ""
	fields, isKnown := map[string][2]*string{
		"openai": {&c.OpenAIURL, &c.OpenAIKey}, "anthropic": {&c.AnthropicURL, &c.AnthropicKey}, "gemini": {&c.GeminiURL, &c.GeminiKey},
		"inference": {&c.InferenceURL, &c.ForgeKey}, "mock": {new(string), new(string)},
	}[c.Provider]
	if !isKnown {
		return c, task.Invalidf("the endpoint %s: its provider, %q, is not openai, anthropic, gemini, inference or mock", s.Endpoint, e.Provider)
	}
	if e.URL != "" {
		*fields[0], *fields[1], c.Vertex = e.URL, "", false
	}
	*fields[1] = cmp.Or(key, *fields[1])
	return c, nil
}

// Secrets returns the keys that the settings name, as far as they are set.
func (s Settings) Secrets() (keys []string) {
	for _, endpoint := range s.Endpoints {
		keys = append(keys, strings.TrimSpace(os.Getenv(endpoint.KeyEnv)))
	}
	for _, server := range s.Servers {
		keys = append(keys, strings.TrimSpace(os.Getenv(server.KeyEnv)))
	}
	return keys
}

// keyIn does not show the name in its error, since people paste the key itself there.
func keyIn(variable string) (string, error) {
	key := strings.TrimSpace(os.Getenv(variable))
	if variable != "" && key == "" {
		return "", task.Invalidf("the environment variable that its key_env names is not set")
	}
	return key, nil
}
