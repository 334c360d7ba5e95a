package kit

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/shlex"
)

// Server is an MCP server: a program that speaks on its standard streams, or an address.
type Server struct {
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	URL     string            `toml:"url"`
	// KeyEnv names the variable that holds a bearer token for URL.
	KeyEnv string `toml:"key_env"`
	// Dir is where Command starts.
	Dir string `toml:"-"`
}

// Key returns the bearer token, if there is to be one.
func (s Server) Key() (string, error) { return keyIn(s.KeyEnv) }

// Line returns the program and its arguments. A Command with no Args is split as a shell would split it, and nothing is expanded.
func (s Server) Line() ([]string, error) {
	if s.Args != nil {
		return append([]string{s.Command}, s.Args...), nil
	}
	words, err := shlex.Split(s.Command)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("the command %q is empty, or has an open quote", s.Command)
	}
	return words, nil
}

var (
	// plainName is what every provider takes as part of a tool's name.
	plainName   = regexp.MustCompile(`^[A-Za-z][\w-]{0,39}$`)
	notInAName  = regexp.MustCompile(`[^\w-]+`)
	namedServer = regexp.MustCompile(`(?s)^([\w-]+)=(.*)$`)
	webAddress  = regexp.MustCompile(`(?i)^https?://`)
)

const nameRule = "must start with a letter, and have up to 40 letters, digits, _ and -"

// AddServer takes "[NAME=]COMMAND" or "[NAME=]URL". With no name, it is called mcp, mcp2 and so on.
func (s *Settings) AddServer(given string) error {
	name, given := "", strings.TrimSpace(given)
	if parts := namedServer.FindStringSubmatch(given); parts != nil {
		name, given = parts[1], parts[2]
	}
	for candidate, i := "mcp", 2; name == ""; candidate, i = fmt.Sprint("mcp", i), i+1 {
		if _, isTaken := s.Servers[candidate]; !isTaken {
			name = candidate
		}
	}
	here, err := filepath.Abs(".")
	server := Server{Command: given, Dir: here}
	if webAddress.MatchString(given) {
		server = Server{URL: given}
	}
	if s.Servers == nil {
		s.Servers = map[string]Server{}
	}
	if s.Servers[name] = server; err == nil {
		err = checkServers(s.Servers)
	}
	return err
}

// ToolName returns the name under which a model knows a server's tool.
func ToolName(server, tool string) string {
	return fmt.Sprintf("%.64s", server+"__"+notInAName.ReplaceAllString(tool, "_"))
}

func checkServers(servers map[string]Server) error {
	for _, name := range sortedKeys(servers) {
		server := servers[name]
		address, err := url.Parse(server.URL)
		switch {
		case !plainName.MatchString(name):
			return fmt.Errorf("the name of the MCP server %q %s", name, nameRule)
		case (server.Command == "") == (server.URL == ""):
			return fmt.Errorf("the MCP server %s needs either a command or a url", name)
		case server.URL != "" && (err != nil || !webAddress.MatchString(server.URL) || address.Hostname() == ""):
			return fmt.Errorf("the url of the MCP server %s must start with http:// or https://, and name a host", name)
		case server.Command != "":
			if _, err := server.Line(); err != nil {
				return fmt.Errorf("the MCP server %s: %w", name, err)
			}
		}
	}
	return nil
}
