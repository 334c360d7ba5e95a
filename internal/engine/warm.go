package engine

import (
	"context"
	"errors"
	"os"
	"time"

	"forge/internal/toolchain"
	"forge/synth"
	"forge/verify"
	"forge/workspaces"
)

// Warmed is how filling the caches for one stack went.
type Warmed struct {
	Stack      string `json:"stack"`
	Ready      bool   `json:"ready"`
	DurationMS int64  `json:"duration_ms"`
	Error      string `json:"error,omitempty"`
}

// Warm installs and compiles all that the projects of a stack can depend on. It runs none of their code, and needs no
// database.
func Warm(ctx context.Context, battery verify.Battery, stack string, progress toolchain.Progress) Warmed {
	started := time.Now()
	samples, err := synth.Samples(stack)
	for _, files := range samples {
		if err == nil {
			err = install(ctx, battery, files, progress)
		}
	}
	warmed := Warmed{Stack: stack, Ready: err == nil, DurationMS: time.Since(started).Milliseconds()}
	if err != nil {
		warmed.Error = battery.Redactor.String(err.Error())
	}
	return warmed
}

func install(ctx context.Context, battery verify.Battery, files map[string][]byte, progress toolchain.Progress) (err error) {
	dir, err := os.MkdirTemp("", "forge-warm-")
	if err != nil {
		return err
	}
	folder := workspaces.Folder(dir)
	defer func() { err = errors.Join(err, folder.Destroy()) }()
	for name, data := range files {
		if err := folder.Write(name, data); err != nil {
			return err
		}
	}
	config, err := verify.ReadConfig(folder)
	if err != nil {
		return err
	}
	run, err := battery.Begin(ctx, folder, verify.Options{Config: config, IsNew: true, Progress: progress})
	if err != nil {
		return err
	}
	return errors.Join(run.Install(ctx), run.Close())
}
