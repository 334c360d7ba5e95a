package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/sandbox"
)

// sandboxSettings are the variables that shape the sandbox. An unset limit is the sandbox's own default.
type sandboxSettings struct {
	Tier        string   `env:"FORGE_SANDBOX" envDefault:"auto"`
	Read        []string `env:"FORGE_SANDBOX_READ"`
	MaxCommands count    `env:"FORGE_MAX_COMMANDS"`
	Memory      size     `env:"FORGE_MAX_MEMORY"`
	Processes   count    `env:"FORGE_MAX_PROCESSES"`
	FileSize    size     `env:"FORGE_MAX_FILE_SIZE"`
	Workspace   size     `env:"FORGE_MAX_WORKSPACE_SIZE"`
}

// size is a number of bytes, written as "512MiB", "2g" or "1048576".
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := units.RAMInBytes(string(text))
	if *s = size(bytes); err != nil || bytes < units.MiB {
		return fmt.Errorf("%q is not a size such as 512MiB or 2GiB, of at least 1MiB", text)
	}
	return nil
}

type count int

func (c *count) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	if *c = count(number); err != nil || number < 1 || number > 1<<20 {
		return fmt.Errorf("%q is not a whole number from 1 to %d", text, 1<<20)
	}
	return nil
}

func openSandbox(common settings) (*sandbox.Sandbox, error) {
	s, err := parseEnv[sandboxSettings]()
	if err != nil {
		return nil, err
	}
	config := sandbox.Config{
		AllowEnv: common.AllowEnv, Secrets: common.secrets(), Private: []string{common.DataDir}, MaxCommands: int(s.MaxCommands),
		Limits: sandbox.Limits{Memory: int64(s.Memory), Processes: int(s.Processes), FileSize: int64(s.FileSize), Workspace: int64(s.Workspace)},
	}
	if tier := strings.ToLower(s.Tier); tier != "auto" {
		config.Tier = sandbox.Tier(tier)
	}
	home, _ := os.UserHomeDir() // without one, no path is it
	for _, path := range s.Read {
		path = strings.TrimSpace(path)
		switch _, err := os.Stat(path); {
		case path == "":
		case err != nil || !filepath.IsAbs(path):
			return nil, badSetting("FORGE_SANDBOX_READ", "%q is not the absolute path of a file or folder", path)
		case slices.Contains([]string{home, common.DataDir}, filepath.Clean(path)):
			return nil, badSetting("FORGE_SANDBOX_READ", "%s is never shown whole; name what is needed inside it", path)
		default:
			config.Read = append(config.Read, path)
		}
	}
	box, err := sandbox.New(config)
	if err != nil {
		return nil, task.Errorf(task.CodeOf(err), "FORGE_SANDBOX: %v", err)
	}
	if err := refuseUnconfined(common, config.Tier, box.Status()); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return box, nil
}

// refuseUnconfined keeps production from falling back on the process tier.
func refuseUnconfined(common settings, named sandbox.Tier, status sandbox.Status) error {
	if !common.production() || status.Tier != sandbox.ProcessGroup || named == sandbox.ProcessGroup {
		return nil
	}
	return task.Errorf(task.Unavailable, "FORGE_SANDBOX: production needs a tier that confines commands, and neither works here "+
		"(namespaces: %s; landlock: %s). To run them unconfined, set FORGE_SANDBOX=process",
		status.Unavailable[sandbox.Namespaces], status.Unavailable[sandbox.Landlock])
}

// warnIfFallenBack tells a person when commands run unconfined although nobody asked for that.
func (c *console) warnIfFallenBack(box *sandbox.Sandbox) {
	if status := box.Status(); status.Tier == sandbox.ProcessGroup && len(status.Unavailable) > 0 {
		c.progressf("forge: %s; see 'forge doctor'\n", engine.Unconfined)
	}
}
