package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"forge/api"
	"forge/internal/engine"
	"forge/sandbox"
)

const (
	shortKey     = 32 // characters
	shutdownTime = 3 * time.Second
	quietTime    = time.Second
)

// serverSettings are the variables that only `forge serve` reads.
type serverSettings struct {
	Host        string `env:"FORGE_HOST"`
	Port        uint16 `env:"PORT" envDefault:"8000"`
	KeyRequired *bool  `env:"API_KEY_REQUIRED"`
	Workers     uint8  `env:"FORGE_WORKERS"`
	Warm        *bool  `env:"FORGE_WARM"`
}

func readServerSettings(common settings) (serverSettings, error) {
	s, err := parseEnv[serverSettings]()
	if s.Host == "" {
		s.Host = map[bool]string{false: "127.0.0.1", true: "0.0.0.0"}[common.production()]
	}
	if s.Workers == 0 {
		s.Workers = uint8(min(max(runtime.NumCPU()/2, 2), 8)) // a build keeps two or three cores busy
	}
	switch {
	case err != nil || s.open() || len(common.apiKeys()) > 0:
	case s.KeyRequired != nil || common.production():
		err = badSetting("FORGE_API_KEY", "a key is required, and neither it nor FRIDAY_API_KEY is set")
	case !api.IsLoopback(s.Host):
		err = badSetting("FORGE_HOST", "without a key Forge listens on loopback only, not on %s; set FORGE_API_KEY", s.Host)
	}
	return s, err
}

// open reports whether the operator has turned keys off.
func (s serverSettings) open() bool { return s.KeyRequired != nil && !*s.KeyRequired }

func serveCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Run the HTTP service", Args: cobra.NoArgs,
		Long: "Run the HTTP service on FORGE_HOST and PORT (127.0.0.1:8000). Its log goes to standard error, as lines of JSON.",
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), c) },
	}
}

func serve(ctx context.Context, c *console) (err error) {
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	s, err := readServerSettings(p.settings)
	if err != nil {
		return err
	}
	log := p.logger(c.log, p.settings.LogLevel)
	warnOfWeakAccess(log, s, p.settings.apiKeys())
	listener, err := net.Listen("tcp", net.JoinHostPort(s.Host, strconv.Itoa(int(s.Port))))
	if err != nil {
		return fmt.Errorf("%w; FORGE_HOST and PORT say where to listen", err)
	}
	defer listener.Close()
	if s.open() || len(p.settings.apiKeys()) == 0 { // or a command could ask Forge for what the sandbox keeps from it
		p.sandbox.ClosePort(listener.Addr().(*net.TCPAddr).Port)
	}
	logSandbox(log, p.sandbox.Status())
	forge, err := p.openEngine(ctx, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, forge.Close()) }()
	noteWork := releaseMemoryWhenQuiet()
	forge.Listen(func(engine.Event) { noteWork() })
	server := &http.Server{
		Handler: api.New(api.Config{
			Engine: forge, Version: version(), Keys: p.settings.apiKeys(), Open: s.open(), Redactor: p.redactor, Log: log,
		}),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	if err := forge.StartWorkers(ctx, int(s.Workers), p.logger(c.log, max(p.settings.LogLevel, slog.LevelWarn))); err != nil {
		return err
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("listening", "url", "http://"+listener.Addr().String(), "data", p.settings.DataDir, "version", version())
	if *cmp.Or(s.Warm, new(p.settings.production())) {
		defer p.warmInBackground(ctx, log, noteWork)()
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	forge.Interrupt()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// releaseMemoryWhenQuiet returns a function to call at each piece of work, which gives memory back once the calls stop.
// Go alone takes minutes to.
func releaseMemoryWhenQuiet() func() {
	timer := time.AfterFunc(quietTime, func() {
		runtime.GC() // pools let go only at the second collection
		debug.FreeOSMemory()
	})
	return func() { timer.Reset(quietTime) }
}

func logSandbox(log *slog.Logger, status sandbox.Status) {
	level := slog.LevelInfo
	if status.Tier == sandbox.ProcessGroup {
		level = slog.LevelWarn
	}
	log.Log(context.Background(), level, "sandbox", "tier", status.Tier, "gaps", strings.Join(status.Gaps, "; "), "unavailable", status.Unavailable)
}

func warnOfWeakAccess(log *slog.Logger, s serverSettings, keys []string) {
	if s.open() {
		log.Warn("API_KEY_REQUIRED is false: anyone who can reach this port can run commands")
	}
	for _, key := range keys {
		if len(key) < shortKey {
			log.Warn("an API key is short, and may be guessed", "length", len(key), "advised", shortKey)
		}
	}
}
