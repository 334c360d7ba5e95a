package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is the version of the source.
const release = "0.1.0"

// version adds the commit, if the build knows it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return release + "+" + setting.Value[:min(len(setting.Value), 7)]
			}
		}
	}
	return release
}

func versionCommand(c *console) *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if c.json {
			return c.printJSON(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform})
		}
		c.printf("forge %s (%s, %s)\n", version(), runtime.Version(), platform)
		return nil
	}}
}
