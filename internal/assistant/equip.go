package assistant

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/assistant/internal/servers"
	"forge/internal/assistant/kit"
	"forge/internal/task"
	"forge/workspaces"
)

// equip gathers the roles and tools. Where two have one name, Forge's goes before the person's, and theirs before the repository's.
func (c *Conversation) equip(ctx context.Context) error {
	builtIn, builtInErr := kit.BuiltIn()
	own, err := kit.Own(c.config.ConfigDir)
	if err = cmp.Or(builtInErr, err); err != nil {
		return err
	}
	repository, err := kit.OfRepository(c.config.Folder)
	if err != nil { // it is not the person's fault, and the agent may be the one to mend it
		c.noticef("the repository's own agents, tools and servers are left out: %v", err)
		repository = kit.Kit{}
	}
	if isTrusted, err := c.trusts(ctx, repository); err != nil {
		return err
	} else if !isTrusted {
		repository.Scripts, repository.Servers = nil, nil
	}
	for _, role := range slices.Concat(builtIn.Roles, own.Roles, repository.Roles) {
		if slices.ContainsFunc(c.roles, func(other kit.Role) bool { return other.Name == role.Name }) {
			c.noticef("a second agent named %s is left out", role.Name)
		} else {
			c.roles = append(c.roles, role)
		}
	}
	offered := c.ownTools()
	for _, script := range slices.Concat(own.Scripts, repository.Scripts) {
		offered = append(offered, scriptTool(script))
	}
	all := map[string]kit.Server{}
	maps.Copy(all, repository.Servers)
	maps.Copy(all, c.config.Servers)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		tools, err := c.connect(ctx, name, all[name])
		if offered = append(offered, tools...); err != nil {
			return task.Errorf(task.Unavailable, "the MCP server %s: %v", name, err)
		}
	}
	c.choose(offered)
	return nil
}

// choose keeps the tools that are not disabled, and tells of names that match nothing.
func (c *Conversation) choose(offered []tool) {
	names := []string{fetchName, childName}
	for _, tool := range offered {
		if slices.ContainsFunc(c.tools, tool.hasNameOf) {
			c.noticef("a second tool named %s is left out", tool.Name)
		} else if names = append(names, tool.Name); !kit.Matches(c.config.DisabledTools, tool.Name) {
			c.tools = append(c.tools, tool)
		}
	}
	check := func(patterns []string, owner string) {
		for _, pattern := range patterns {
			if !slices.ContainsFunc(names, func(name string) bool { return kit.Matches([]string{pattern}, name) }) {
				c.noticef("%s %q, but there is no such tool", owner, pattern)
			}
		}
	}
	check(c.config.DisabledTools, "you have disabled")
	for _, role := range c.roles {
		check(role.Tools, "the agent "+role.Name+" is to have")
	}
}

func (c *Conversation) connect(ctx context.Context, name string, config kit.Server) (tools []tool, _ error) {
	if c.config.Offline && config.URL != "" && !isLoopback(config.URL) {
		c.noticef("the MCP server %s is left out, since Forge is offline", name)
		return nil, nil
	}
	config.Dir = cmp.Or(config.Dir, string(c.config.Folder))
	server, err := servers.Connect(ctx, name, config, c.config.Battery.Redactor)
	if err != nil {
		return nil, err
	}
	c.servers = append(c.servers, server)
	for _, offered := range server.Tools {
		tools = append(tools, serverTool(offered))
	}
	return tools, nil
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host, err := netip.ParseAddr(parsed.Hostname())
	return err == nil && host.IsLoopback() || strings.EqualFold(parsed.Hostname(), "localhost")
}

// trusts reports whether the repository's tools and servers may be used. "Always" holds until one of their files changes.
func (c *Conversation) trusts(ctx context.Context, repository kit.Kit) (bool, error) {
	var offers []string
	for _, script := range repository.Scripts {
		offers = append(offers, fmt.Sprintf("tool %s (%s), in the sandbox: %s/tools/%s", script.Name, script.Kind, kit.RepositoryFolder, script.Script))
	}
	for _, name := range slices.Sorted(maps.Keys(repository.Servers)) {
		offers = append(offers, "server "+name+", "+describe(repository.Servers[name]))
	}
	state, record := workspaces.Folder(c.config.StateDir), fmt.Sprintf("trusted/%x", sha256.Sum256([]byte(c.config.Folder)))
	trusted, _ := state.Text(record) // with no record, nothing is trusted
	if offers == nil || c.config.Trust || trusted == repository.Hash {
		return true, nil
	}
	question := Question{Kind: AboutTrust, Text: "Trust this repository's own tools and servers?", Detail: strings.Join(offers, "\n"), Always: "until they change"}
	if trusted != "" {
		question.Warnings = []string{"They have changed since you trusted them."}
	}
	answer := c.ask(ctx, question)
	if answer.Choice == Always {
		return true, state.Write(record, []byte(repository.Hash))
	}
	if answer.Choice == Nobody {
		c.noticef("the repository's own tools and servers are left out, since nobody has trusted them; --trust does")
	}
	return answer.isYes(), context.Cause(ctx)
}

// describe shows all that a server's entry decides.
func describe(server kit.Server) string {
	if server.URL != "" && server.KeyEnv != "" {
		return fmt.Sprintf("at %q, which is sent the value of your variable %q", server.URL, server.KeyEnv)
	} else if server.URL != "" {
		return fmt.Sprintf("at %q", server.URL)
	}
	var words []string
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		words = append(words, name+"="+server.Env[name])
	}
	line, _ := server.Line() // it has been checked
	return "OUTSIDE the sandbox, with your rights: " + shellescape.QuoteCommand(append(words, line...))
}
