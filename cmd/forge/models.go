package main

import (
	"strings"
	"time"

	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/model"
	"forge/internal/origin"
	"forge/internal/packages"
)

// buildSettings are the variables that only builds read, besides those of the providers.
type buildSettings struct {
	Turns       int           `env:"FORGE_MAX_TURNS" envDefault:"30"`
	Tokens      int           `env:"FORGE_MAX_TOKENS" envDefault:"1000000"`
	Time        time.Duration `env:"FORGE_MAX_MODEL_TIME" envDefault:"30m"`
	Attempts    int           `env:"FORGE_MAX_REPAIR_ATTEMPTS" envDefault:"3"`
	Packages    string        `env:"FORGE_KNOWN_PACKAGES"`
	RepoHosts   []string      `env:"FORGE_REPO_HOSTS" envDefault:"github.com,gitlab.com"`
	ImportRoots []string      `env:"FORGE_IMPORT_ROOTS"`
}

// readBuildSettings fills in the parts of an engine's settings that concern models and existing code.
func readBuildSettings(common settings, config *engine.Config) error {
	s, err := parseEnv[buildSettings]()
	switch {
	case err != nil:
		return err
	case s.Turns < 1:
		return badSetting("FORGE_MAX_TURNS", "it must be 1 or more")
	case s.Tokens < 1:
		return badSetting("FORGE_MAX_TOKENS", "it must be 1 or more")
	case s.Attempts < 0 || s.Attempts > 20:
		return badSetting("FORGE_MAX_REPAIR_ATTEMPTS", "it must be from 0 to 20")
	case strings.ContainsAny(strings.Join(s.RepoHosts, ""), "/@*"):
		return badSetting("FORGE_REPO_HOSTS", "it takes host names, such as github.com, and no URL")
	case s.Time <= 0:
		return badSetting("FORGE_MAX_MODEL_TIME", "it must be a time such as 30m")
	}
	config.Imports = origin.Policy{RepoHosts: trimmed(s.RepoHosts), ImportRoots: trimmed(s.ImportRoots), Private: []string{common.DataDir, common.CacheDir}}
	config.RepairAttempts, config.Models.Providers = s.Attempts, common.Providers
	config.Models.Limits = agent.Limits{Turns: s.Turns, Tokens: s.Tokens, Time: s.Time}
	if config.Models.Set, err = model.Open(common.Providers); err != nil {
		return err
	}
	config.Models.Known, err = packages.Load(s.Packages)
	return err
}
