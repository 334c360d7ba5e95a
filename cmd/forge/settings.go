package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/caarlos0/env/v11"

	"forge/internal/advisories"
	"forge/internal/mesh"
	"forge/internal/model"
	"forge/internal/task"
)

// settings are the variables that every command reads. docs/settings.md describes them.
type settings struct {
	Env      string     `env:"FORGE_ENV" envDefault:"development"`
	DataDir  string     `env:"FORGE_DATA_DIR"`
	CacheDir string     `env:"FORGE_CACHE_DIR"`
	Python   string     `env:"FORGE_PYTHON"`
	Chromium string     `env:"FORGE_CHROMIUM"`
	AllowEnv []string   `env:"SAFE_HOST_ENV_ALLOWLIST"`
	LogLevel slog.Level `env:"FORGE_LOG_LEVEL" envDefault:"info"`

	DatabaseURL string `env:"FORGE_DATABASE_URL"`

	ForgeKey  string       `env:"FORGE_API_KEY"`
	FridayKey string       `env:"FRIDAY_API_KEY"`
	Providers model.Config `env:"-"`
	Mesh      mesh.Config  `env:"-"`
	// moreSecrets are masked too.
	moreSecrets []string
}

func readSettings() (settings, error) {
	s, err := parseEnv[settings]()
	if err != nil {
		return s, err
	}
	s.Env = strings.ToLower(s.Env)
	if !slices.Contains([]string{"development", "staging", "production"}, s.Env) {
		return s, badSetting("FORGE_ENV", "%q is not development, staging or production", s.Env)
	}
	for name, key := range map[string]string{"FORGE_API_KEY": s.ForgeKey, "FRIDAY_API_KEY": s.FridayKey} {
		if strings.ContainsFunc(key, unicode.IsControl) {
			return s, badSetting(name, "it has a line break or another control character, which no header can carry")
		}
	}
	if s.Providers, err = parseEnv[model.Config](); err != nil { // on its own, so that a fault is found by its field's name
		return s, err
	}
	if s.Mesh, err = parseEnv[mesh.Config](); err != nil {
		return s, err
	}
	s.Mesh.CallbackHosts, s.Mesh.CallbackSecret = trimmed(s.Mesh.CallbackHosts), cmp.Or(s.Mesh.CallbackSecret, s.ForgeKey, s.FridayKey)
	s.Providers.Production = s.production()
	s.AllowEnv = trimmed(s.AllowEnv)
	if s.DataDir, err = folderSetting("FORGE_DATA_DIR", s.DataDir, userDataDir); err != nil {
		return s, err
	}
	s.CacheDir, err = folderSetting("FORGE_CACHE_DIR", s.CacheDir, os.UserCacheDir)
	return s, err
}

// parseEnv fills a struct from the environment. Space around a value, such as the CR of a file saved on Windows, is
// no part of it, and an empty variable is an unset one.
func parseEnv[T any]() (T, error) {
	variables := env.ToMap(os.Environ())
	for name, value := range variables {
		if variables[name] = strings.TrimSpace(value); variables[name] == "" {
			delete(variables, name)
		}
	}
	parsed, err := env.ParseAsWithOptions[T](env.Options{Environment: variables, FuncMap: map[reflect.Type]env.ParserFunc{reflect.TypeFor[bool](): parseTruth}})
	if bad, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeFor[T]().FieldByName(bad.Name)
		if number, ok := errors.AsType[*strconv.NumError](bad.Err); ok {
			bad.Err = fmt.Errorf("%.40q is not a whole number, or is out of range", number.Num)
		}
		err = badSetting(field.Tag.Get("env"), "%v", bad.Err)
	}
	return parsed, err
}

func parseTruth(word string) (any, error) {
	switch strings.ToLower(word) {
	case "true", "t", "yes", "on", "1":
		return true, nil
	case "false", "f", "no", "off", "0":
		return false, nil
	}
	return nil, fmt.Errorf("%.40q is neither true nor false", word)
}

func (s settings) advisories() advisories.Database {
	return advisories.Database(filepath.Join(s.CacheDir, "advisories"))
}

func (s settings) production() bool { return s.Env == "production" }

func (s settings) apiKeys() []string { return nonEmpty(s.ForgeKey, s.FridayKey) }

func (s settings) secrets() []string {
	return nonEmpty(slices.Concat(s.Providers.Secrets(), s.moreSecrets, []string{s.ForgeKey, s.FridayKey, s.DatabaseURL, s.Mesh.CallbackSecret})...)
}

func nonEmpty(values ...string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func trimmed(values []string) []string {
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return nonEmpty(values...)
}

func folderSetting(name, value string, userDir func() (string, error)) (string, error) {
	if value == "" {
		base, err := userDir()
		if err != nil {
			return "", badSetting(name, "it is needed, because %v", err)
		}
		value = filepath.Join(base, "forge")
	}
	return filepath.Abs(value)
}

func userDataDir() (string, error) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" || err == nil {
		return cmp.Or(dir, filepath.Join(home, ".local", "share")), nil
	}
	return "", err
}

func badSetting(name, format string, args ...any) error {
	return task.Errorf(task.InvalidRequest, name+": "+format, args...)
}
