package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"forge/api"
	"forge/internal/engine"
	"forge/internal/scratch"
	"forge/sandbox"
)

const (
	shortKey     = 32 // characters
	shutdownTime = time.Second
	// exitTime is the longest that stopping takes, whatever hangs. Sandboxed commands end with the process.
	exitTime = 4500 * time.Millisecond
	// spareThreads let a request be answered at once while builds keep every core busy. Go would have it wait its turn.
	spareThreads = 6
	quietTime    = time.Second
)

func serveCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Run the HTTP service", Args: cobra.NoArgs,
		Long: "Run the HTTP service on FORGE_HOST and PORT (127.0.0.1:8000). Its log goes to standard error, as lines of JSON.",
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), c) },
	}
}

func serve(ctx context.Context, c *console) (err error) {
	common, err := readSettings()
	if err != nil {
		return err
	}
	s, access, err := readServerSettings(common)
	if err != nil {
		return err
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
	}
	defer scratch.Claim(common.DataDir)()
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	log := p.logger(c.log, p.settings.LogLevel)
	warnOfWeakAccess(log, access)
	listener, err := net.Listen("tcp", net.JoinHostPort(s.Host, strconv.Itoa(int(s.Port))))
	if err != nil {
		return fmt.Errorf("%w; FORGE_HOST and PORT say where to listen", err)
	}
	defer listener.Close()
	if access.Open || len(access.Keys) == 0 { // or a command could ask Forge for what the sandbox keeps from it
		p.sandbox.ClosePort(listener.Addr().(*net.TCPAddr).Port)
	}
	logSandbox(log, p.sandbox.Status())
	forge, err := p.openEngine(ctx, engine.Config{MaxQueue: int(s.MaxQueue), Retention: time.Duration(s.Retention), Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, forge.Close()) }()
	noteWork := releaseMemoryWhenQuiet()
	forge.Listen(func(engine.Event) { noteWork() })
	access.Engine, access.Redactor, access.Log = forge, p.redactor, log
	server := &http.Server{
		Handler:           api.New(access),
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
	time.AfterFunc(exitTime, func() {
		log.Warn("not all work has ended in time; what is left goes on after the next start")
		os.Exit(0)
	})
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
	var refused []string
	for _, tier := range slices.Sorted(maps.Keys(status.Unavailable)) {
		refused = append(refused, string(tier)+": "+status.Unavailable[tier])
	}
	log.Log(context.Background(), level, "sandbox", "tier", status.Tier, "gaps", strings.Join(status.Gaps, "; "), "unavailable", strings.Join(refused, "; "))
}

func warnOfWeakAccess(log *slog.Logger, access api.Config) {
	if access.Open {
		log.Warn("API_KEY_REQUIRED is false: anyone who can reach this port can run commands")
	}
	for _, key := range access.Keys {
		if len(key) < shortKey {
			log.Warn("an API key is short, and may be guessed", "length", len(key), "advised", shortKey)
		}
	}
}
