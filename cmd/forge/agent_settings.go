package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"forge/internal/assistant/kit"
	"forge/internal/task"
)

// agentSettings are the variables that only `forge agent` reads.
type agentSettings struct {
	ConfigDir string `env:"FORGE_CONFIG_DIR"`
	Offline   bool   `env:"FORGE_OFFLINE"`
}

// readSettings lays the flags over the person's file, and returns the common settings with the chosen model in them.
func (a *agentCall) readSettings() (settings, error) {
	common, err := readSettings()
	if err != nil {
		return common, err
	}
	variables, err := parseEnv[agentSettings]()
	if err != nil {
		return common, err
	} else if a.config.ConfigDir, err = folderSetting("FORGE_CONFIG_DIR", variables.ConfigDir, os.UserConfigDir); err != nil {
		return common, err
	}
	file := filepath.Join(a.config.ConfigDir, kit.SettingsFile)
	own, err := kit.ReadSettings(file)
	if err != nil {
		return common, err
	} else if err := a.override(&own); err != nil {
		return common, task.Invalidf("%v", err)
	}
	own.Offline = own.Offline || variables.Offline || a.given.Offline // nothing turns it off again
	a.config.Settings, common.moreSecrets = own, append(common.Providers.Secrets(), own.Secrets()...)
	if common.Providers, err = own.Providers(common.Providers); err != nil {
		return common, err
	}
	common.Providers.Model = cmp.Or(a.model, common.Providers.Model)
	if provider := strings.ToLower(common.Providers.Provider); provider == "" || provider == "direct" {
		return common, task.Errorf(task.NeedsModel, "the agent needs a model: set DEFAULT_PROVIDER, or name an endpoint in %s, such as\n\n"+
			"  endpoint = \"local\"\n  [endpoints.local]\n  url = \"http://localhost:8080/v1\"\n", file)
	}
	return common, nil
}

func (a *agentCall) override(own *kit.Settings) error {
	if a.isGiven("accept-edits") {
		own.AcceptEdits = a.given.AcceptEdits
	}
	if a.isGiven("web-fetch") {
		own.WebFetch = a.given.WebFetch
	}
	if a.isGiven("budget") {
		own.Budget = a.given.Budget
	}
	own.Endpoint, own.DisabledTools = cmp.Or(a.given.Endpoint, own.Endpoint), append(own.DisabledTools, a.disabled...)
	for _, server := range a.servers {
		if err := own.AddServer(server); err != nil {
			return err
		}
	}
	return own.Check()
}
