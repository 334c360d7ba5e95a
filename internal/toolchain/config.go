package toolchain

import (
	"errors"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/task"
	"forge/workspaces"
)

// ConfigFile is the name of a project's own settings.
const ConfigFile = "forge.toml"

// Commands are the shell lines that a project gives in its forge.toml. Each takes the place of what Forge would detect.
type Commands struct {
	Setup string `toml:"setup"`
	Lint  string `toml:"lint"`
	Build string `toml:"build"`
	Test  string `toml:"test"`
	Run   string `toml:"run"`
}

// ReadCommands returns a project's commands, which are empty if it has no forge.toml.
func ReadCommands(project workspaces.Folder) (Commands, error) {
	var config struct {
		Commands Commands `toml:"commands"`
	}
	err := readTOML(project, ConfigFile, &config)
	return config.Commands, err
}

// readTOML fills a value from a file, if there is one.
func readTOML(folder workspaces.Folder, name string, into any) error {
	source, err := folder.Text(name)
	if task.CodeOf(err) == task.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	return TOMLError(name, toml.Unmarshal([]byte(source), into))
}

// TOMLError words an error about a file of settings for the caller, with the line if the decoder gave one. It passes nil on.
func TOMLError(name string, err error) error {
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return task.Invalidf("%s:%d: %v", name, line, err)
	} else if err != nil {
		return task.Invalidf("%s: %v", name, err)
	}
	return nil
}
