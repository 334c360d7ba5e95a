package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"forge/internal/engine"
	"forge/internal/redact"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify"
)

// parts are what the commands work with, wired up from the settings.
type parts struct {
	settings settings
	redactor redact.Redactor
	sandbox  *sandbox.Sandbox
	battery  verify.Battery
	// isUsersOwn says that requests come from the user who runs Forge, who may name any folder.
	isUsersOwn bool
}

func openParts() (*parts, error) {
	s, err := readSettings()
	if err != nil {
		return nil, err
	}
	return partsFor(s)
}

func partsFor(s settings) (*parts, error) {
	box, err := openSandbox(s)
	if err != nil {
		return nil, err
	}
	p := &parts{settings: s, redactor: redact.New(s.secrets()...), sandbox: box}
	p.battery = verify.Battery{
		Sandbox: box, Tools: toolchain.New(box, s.CacheDir, s.Python), Redactor: p.redactor, Advisories: s.advisories(), Chromium: s.Chromium,
	}
	return p, nil
}

func (p *parts) Close() error { return p.sandbox.Close() }

// openEngine completes a config from the settings.
func (p *parts) openEngine(ctx context.Context, config engine.Config) (*engine.Engine, error) {
	config.DataDir, config.DatabaseURL, config.Battery, config.Mesh = p.settings.DataDir, p.settings.DatabaseURL, p.battery, p.settings.Mesh
	if scheme, _, _ := strings.Cut(config.DatabaseURL, "://"); !slices.Contains([]string{"", "postgres", "postgresql"}, scheme) {
		return nil, badSetting("FORGE_DATABASE_URL", "it must start with postgres://; leave it unset for SQLite in FORGE_DATA_DIR")
	}
	if err := readBuildSettings(p.settings, &config); err != nil {
		return nil, err
	}
	config.Imports.AnyPath = p.isUsersOwn
	return engine.Open(ctx, config)
}

// withEngine lends an engine to a command of the user's own.
func withEngine(ctx context.Context, c *console, use func(*engine.Engine) error) error {
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	return p.lendEngine(ctx, c, use)
}

func (p *parts) lendEngine(ctx context.Context, c *console, use func(*engine.Engine) error) error {
	c.warnIfFallenBack(p.sandbox)
	p.isUsersOwn = true
	forge, err := p.openEngine(ctx, engine.Config{Log: p.logger(c.log, slog.LevelWarn)})
	if err != nil {
		return err
	}
	err = use(forge)
	return errors.Join(forge.Close(), err)
}

// logger writes one line of JSON for each record at this level or above, with secrets masked.
func (p *parts) logger(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		switch attr.Value.Kind() {
		case slog.KindTime:
			return slog.Time(attr.Key, attr.Value.Time().UTC())
		case slog.KindString, slog.KindAny:
			return slog.String(attr.Key, p.redactor.String(fmt.Sprint(attr.Value)))
		}
		return attr
	}}))
}
