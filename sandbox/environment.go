package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	alwaysAllowed  = []string{"PATH", "LANG", "PYTHONPATH"}
	windowsAllowed = []string{"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS"}

	// networkSettings say how to reach a registry.
	networkSettings = []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_NO_INDEX", "PIP_TRUSTED_HOST", "PIP_PROXY", "PIP_DEFAULT_TIMEOUT",
		"PIP_TIMEOUT", "PIP_RETRIES", "NPM_CONFIG_REGISTRY", "npm_config_registry", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE",
	}
	// networkFiles are settings that name a file or folder, which the command must then be able to read.
	networkFiles = []string{
		"SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
		"PIP_CERT", "PIP_CLIENT_CERT", "PIP_CONFIG_FILE", "PIP_FIND_LINKS", "NPM_CONFIG_USERCONFIG",
	}
	// userConfigs are where tools look under the home folder, which a command does not get, for the same settings.
	userConfigs = map[string][]string{
		"PIP_CONFIG_FILE":       {".config/pip/pip.conf", "Library/Application Support/pip/pip.conf", ".pip/pip.conf"},
		"NPM_CONFIG_USERCONFIG": {".npmrc"},
	}
)

// environment returns the command's variables: nothing of Forge's own environment but what is allowed.
func (s *Sandbox) environment(command Command, temp string) map[string]string {
	variables := map[string]string{"LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/bin"}
	allowed := slices.Concat(alwaysAllowed, s.config.AllowEnv)
	private := []string{"HOME", "TMPDIR"}
	if runtime.GOOS == "windows" {
		allowed = append(allowed, windowsAllowed...)
		private = append(private, "USERPROFILE", "TEMP", "TMP", "APPDATA", "LOCALAPPDATA")
	}
	if command.Network {
		allowed = slices.Concat(allowed, networkSettings, networkFiles)
		addUserConfigs(variables)
	}
	for _, name := range allowed {
		if value := os.Getenv(name); value != "" && !s.holdsSecret(value) {
			variables[name] = value
		}
	}
	for _, name := range private {
		variables[name] = temp
	}
	variables["CI"] = "1" // tools that would prompt give up instead
	variables["PATH"] = strings.Join(append(slices.Clone(command.Path), variables["PATH"]), string(os.PathListSeparator))
	for _, pair := range command.Env {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	return variables
}

// holdsSecret reports whether value is one of Forge's secrets, or holds one too long to be there by chance.
func (s *Sandbox) holdsSecret(value string) bool {
	return slices.ContainsFunc(s.config.Secrets, func(secret string) bool {
		return value == secret || len(secret) >= 8 && strings.Contains(value, secret)
	})
}

func addUserConfigs(variables map[string]string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return
	}
	for name, candidates := range userConfigs {
		for _, candidate := range candidates {
			if _, err := os.Stat(filepath.Join(home, candidate)); err == nil {
				variables[name] = filepath.Join(home, candidate)
				break
			}
		}
	}
}
