package main

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

func backupCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Write all tasks, with their files and runs, to a zip; a server may be running",
		Example: "  forge backup forge-$(date +%F).zip",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, "give the file to write")
			}
			name := args[0]
			if info, err := os.Stat(name); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
				return task.Errorf(task.Conflict, "%s exists, and is not overwritten", name)
			}
			if s, err := readSettings(); err == nil && s.DatabaseURL == "" && !workspaces.Folder(s.DataDir).Has(store.FileName) {
				return badSetting("FORGE_DATA_DIR", "%s holds no database to back up", s.DataDir)
			}
			draft, err := os.CreateTemp(filepath.Dir(name), ".forge-backup-")
			if err != nil {
				return task.Errorf(task.InvalidRequest, "%s cannot be written: %v", name, errors.Unwrap(err))
			}
			defer os.Remove(draft.Name())
			defer draft.Close()
			return withEngine(cmd.Context(), c, func(forge *engine.Engine) error {
				tasks, err := forge.Backup(cmd.Context(), draft)
				if err = errors.Join(err, draft.Sync()); err == nil {
					err = os.Rename(draft.Name(), name)
				}
				if err != nil {
					return err
				} else if c.json {
					return c.printJSON(map[string]any{"file": name, "tasks": tasks})
				}
				c.printf("%s has %s\n", name, text.Count(tasks, "task"))
				return nil
			})
		},
	}
}

func restoreCommand(c *console) *cobra.Command {
	replace := false
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Add the tasks of a backup; a server may be running",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, "give the backup's file")
			}
			archive, err := zip.OpenReader(args[0])
			if err != nil {
				return task.Errorf(task.InvalidRequest, "%s cannot be read as a backup: %v", args[0], err)
			}
			defer archive.Close()
			return withEngine(cmd.Context(), c, func(forge *engine.Engine) error {
				done, err := forge.Restore(cmd.Context(), &archive.Reader, replace)
				if err != nil {
					return err
				} else if c.json {
					return c.printJSON(done)
				}
				c.printf("%s restored\n", text.Count(done.Restored, "task"))
				if done.Skipped > 0 {
					c.printf("%s left as found; --replace restores those too\n", text.Count(done.Skipped, "task"))
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "put the backup's tasks in the place of those that are here under the same ids")
	return cmd
}
