package toolchain

import (
	"bytes"
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/task"
	"forge/workspaces"
)

// ConfigFile is the name of a project's own settings.
const ConfigFile = "forge.toml"

const maxConfigBytes = 1 << 20

// Commands are the shell lines that a project gives in its forge.toml.
type Commands struct {
	Setup string `toml:"setup"`
	Test  string `toml:"test"`
	Run   string `toml:"run"`
}

// ReadCommands returns a project's commands, which are empty if it has no forge.toml.
func ReadCommands(project workspaces.Folder) (Commands, error) {
	data, err := readText(project, ConfigFile)
	if task.CodeOf(err) == task.NotFound {
		return Commands{}, nil
	} else if err != nil {
		return Commands{}, err
	}
	var config struct {
		Commands Commands `toml:"commands"`
	}
	if err := toml.Unmarshal(data, &config); err != nil {
		return Commands{}, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	return config.Commands, nil
}

func readText(project workspaces.Folder, name string) ([]byte, error) {
	data, err := project.Read(name, maxConfigBytes)
	return bytes.TrimPrefix(data, []byte("\uFEFF")), err
}
