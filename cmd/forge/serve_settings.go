package main

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"

	"forge/api"
)

// serverSettings are the variables that only `forge serve` reads.
type serverSettings struct {
	Host        string    `env:"FORGE_HOST"`
	Port        uint16    `env:"PORT" envDefault:"8000"`
	KeyRequired *bool     `env:"API_KEY_REQUIRED"`
	Workers     uint8     `env:"FORGE_WORKERS"`
	Warm        *bool     `env:"FORGE_WARM"`
	MaxQueue    uint32    `env:"FORGE_MAX_QUEUE" envDefault:"1000"`
	Retention   retention `env:"FORGE_RETENTION" envDefault:"30d"`
	IsLimited   *bool     `env:"RATE_LIMIT_ENABLED"`
	WorkLimit   uint32    `env:"DEFAULT_RATE_LIMIT" envDefault:"100"`
	ReadLimit   uint32    `env:"READ_RATE_LIMIT" envDefault:"3600"`
	Origins     []string  `env:"CORS_ORIGINS"`
	Proxies     []string  `env:"FORGE_TRUSTED_PROXIES"`
}

// retention is a duration that may be given in days.
type retention time.Duration

func (r *retention) UnmarshalText(text []byte) error {
	given := strings.ToLower(string(text))
	length, err := time.ParseDuration(given)
	if days, parseErr := strconv.ParseUint(strings.TrimSuffix(given, "d"), 10, 16); parseErr == nil && strings.HasSuffix(given, "d") {
		length, err = time.Duration(days)*24*time.Hour, nil
	}
	if *r = retention(length); err != nil || length < 0 {
		return errors.New("it must be a time such as 30d or 12h, or 0 to keep everything")
	}
	return nil
}

func readServerSettings(common settings) (serverSettings, api.Config, error) {
	s, err := parseEnv[serverSettings]()
	config := api.Config{Version: version(), Keys: common.apiKeys(), Open: s.KeyRequired != nil && !*s.KeyRequired}
	if s.Host == "" {
		s.Host = map[bool]string{false: "127.0.0.1", true: "0.0.0.0"}[common.production()]
	}
	if s.Workers == 0 {
		s.Workers = uint8(min(max(runtime.NumCPU()/2, 2), 8)) // a build keeps two or three cores busy
	}
	if *cmp.Or(s.IsLimited, new(common.production())) {
		config.Quotas = api.Quotas{Work: int64(s.WorkLimit), Reads: int64(s.ReadLimit)}
	}
	const turnOff = "it must be 1 or more; RATE_LIMIT_ENABLED=false turns the limits off"
	switch {
	case err != nil:
	case s.MaxQueue == 0:
		err = badSetting("FORGE_MAX_QUEUE", "it must be 1 or more")
	case s.WorkLimit == 0:
		err = badSetting("DEFAULT_RATE_LIMIT", turnOff)
	case s.ReadLimit == 0:
		err = badSetting("READ_RATE_LIMIT", turnOff)
	case config.Open || len(config.Keys) > 0:
	case s.KeyRequired != nil || common.production():
		err = badSetting("FORGE_API_KEY", "a key is required, and neither it nor FRIDAY_API_KEY is set")
	case !api.IsLoopback(s.Host):
		err = badSetting("FORGE_HOST", "without a key Forge listens on loopback only, not on %s; set FORGE_API_KEY", s.Host)
	}
	return s, config, cmp.Or(err, s.readOrigins(&config), s.readProxies(&config))
}

func (s serverSettings) readOrigins(config *api.Config) error {
	for _, origin := range trimmed(s.Origins) {
		origin = strings.TrimSuffix(origin, "/")
		address, err := url.Parse(origin)
		switch {
		case origin == "*" && len(config.Keys) == 0 && !config.Open:
			return badSetting("CORS_ORIGINS", "with no API key, * would let any web page run commands; name the origins, or set FORGE_API_KEY")
		case origin != "*" && (err != nil || address.Host == "" || strings.Contains(origin, "*") || !strings.EqualFold(origin, address.Scheme+"://"+address.Host)):
			return badSetting("CORS_ORIGINS", "%q is not *, or an origin such as https://example.com", origin)
		}
		config.Origins = append(config.Origins, origin)
	}
	return nil
}

func (s serverSettings) readProxies(config *api.Config) error {
	for _, proxy := range trimmed(s.Proxies) {
		network, err := netip.ParsePrefix(proxy)
		if address, addressErr := netip.ParseAddr(proxy); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return badSetting("FORGE_TRUSTED_PROXIES", "%q is not an address, or a range such as 10.0.0.0/8", proxy)
		}
		config.Proxies = append(config.Proxies, network)
	}
	return nil
}
